// A mark is blended over the floor. A shadow gives the floor's darkened colour,
// and the darkest is kept.
void main() {
	vec4 tint = data[0], start = data[1], along = data[2];
	bool shadow = data[3].x > 0.0;
	Ground g = ground();
	vec2 p = g.at - start.xy;
	float t = clamp(dot(p, along.xy) / (dot(along.xy, along.xy) + 1e-9), 0.0, 1.0);
	vec2 offset = p - t * along.xy;
	float away = length(offset) + 1e-6;
	float radius = start.z + t * along.z, blur = start.w + t * along.w + 0.5 * length(offset * g.span) / away + 1e-6;
	float cover = tint.a * smoothstep(-blur, blur, radius - away);
	color = shadow ? vec4(floorColor(g) * mix(vec3(1.0), tint.rgb, cover), 1.0) : vec4(tint.rgb, cover);
}
