// What the fragment shaders share. Names are those of package scene.
flat in vec4 data[6];
uniform vec2 size;
uniform vec4 stage[7];
uniform sampler2D mask;
out vec4 color;

vec2 pixel() { return vec2(gl_FragCoord.x, size.y - gl_FragCoord.y); }

// The point of the floor that this pixel sees, and the ground that it spans.
struct Ground { vec2 at; vec2 span; float depth; };

Ground ground() {
	vec2 centre = stage[0].xy;
	float focal = stage[0].z, height = stage[0].w, sine = stage[1].x, cosine = stage[1].y;
	vec2 ray = (pixel() - centre) / focal;
	float depth = height / max(sine + ray.y * cosine, 1e-4);
	return Ground(depth * vec2(ray.x, cosine - ray.y * sine), depth / focal * vec2(1.0, depth / height), depth);
}

vec3 floorColor(Ground g) {
	vec2 right = stage[2].xy, ahead = stage[2].zw;
	vec2 tiles = stage[3].xy + g.at.x * right + g.at.y * ahead;
	vec2 fromEdge = 0.5 - abs(2.0 * fract(tiles / 2.0) - 1.0);
	vec2 stripes = clamp(2.0 * fromEdge / (g.span.x * abs(right) + g.span.y * abs(ahead)), -1.0, 1.0);
	vec3 tile = mix(stage[6].rgb, stage[5].rgb, 0.5 + 0.5 * stripes.x * stripes.y);
	return mix(tile, stage[4].rgb, smoothstep(stage[1].z, stage[1].w, g.depth));
}
