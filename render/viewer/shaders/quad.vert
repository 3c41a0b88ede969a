// A corner in pixels, from the top left, and its rectangle's data.
layout(location = 0) in vec4 corner;
layout(location = 1) in vec4 given[6];
uniform vec2 size;
flat out vec4 data[6];

void main() {
	data = given;
	gl_Position = vec4((2.0 * corner.xy / size - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
