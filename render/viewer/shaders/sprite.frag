void main() {
	vec2 low = data[1].xy, high = data[1].zw, p = pixel();
	float radius = data[2].x, cover = 1.0;
	vec2 corner = radius - min(p - low, high - p);
	if (data[2].y > 0.0) {
		cover = texelFetch(mask, ivec2(p - low), 0).r;
	} else if (corner.x > 0.0 && corner.y > 0.0) {
		cover = clamp(radius + 0.5 - length(corner), 0.0, 1.0);
	}
	color = vec4(data[0].rgb, data[0].a * cover);
}
