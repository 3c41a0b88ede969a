void main() { color = vec4(floorColor(ground()), 1.0); }
