// The sky, and the sun in it.

in vec3 toward;

out vec4 pixel;

void main() {
    vec3 direction = normalize(toward);
    float disc = smoothstep(0.9994, 0.9997, dot(direction, sun));
    pixel = vec4(to_screen(sky_color(direction) + SUNLIGHT * 2.0 * disc) * underwater_filter(), 1.0);
}
