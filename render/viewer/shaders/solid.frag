// A ball that slides along a limb; scene.Canvas explains the mathematics.
void main() {
	vec3 tint = data[0].rgb, start = data[1].xyz, axis = data[2].xyz, W = data[4].xyz;
	vec2 U = data[3].xy, V = data[3].zw;
	float radius = data[1].w, growth = data[2].w, focal = data[5].y;
	bool edges = data[5].x > 0.0;

	vec2 d = pixel() - start.xy, p = vec2(dot(U, d), dot(V, d));
	float curve = dot(axis.xy, axis.xy) - growth * growth;
	float peak = (radius * growth + dot(p, axis.xy)) / curve, t = clamp(peak, 0.0, 1.0);
	float cover = radius + t * growth + 0.5 - length(p - t * axis.xy);
	if (cover <= (edges ? 0.0 : 1.0)) discard;

	float thickest = max(0.0, radius * radius - dot(p, p) + peak * peak * curve);
	t = clamp(peak + axis.z * sqrt(thickest / (curve * (curve + axis.z * axis.z))), 0.0, 1.0);
	vec2 n = p - t * axis.xy;
	float r = radius + t * growth, nw = sqrt(max(0.0, r * r - dot(n, n)));
	float depth = start.z + (t * axis.z + nw - dot(W.xy, d)) / W.z;
	vec3 normal = normalize(vec3(n.x * U + n.y * V, 1e-6) + nw * W);
	float light = textureLod(mask, 0.5 + 0.495 * normal.xy, 0.0).r;
	vec3 lit = light < 0.75 ? tint * light / 0.75 : mix(tint, vec3(1.0), 2.0 * (light - 0.75));

	// The second pass also lays each limb, at half strength and a little nearer,
	// over those that it meets, which smooths the line between them.
	gl_FragDepth = 0.5 - (depth + (edges ? 0.6 : 0.0)) / (12.0 * focal);
	color = vec4(lit, !edges ? 1.0 : cover <= 1.0 ? cover : 0.5);
}
