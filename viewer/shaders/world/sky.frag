// The sky, and the sun in it, or the moon and the stars.

in vec3 toward;

out vec4 pixel;

#ifdef DAY
// A few of the cubes that a sphere passes through have a star in their middle.
float stars(vec3 direction) {
    vec3 at = direction * 110.0, cube = floor(at);
    uint bits = uint(int(cube.x) + 256 * int(cube.y) + 65536 * int(cube.z) + (1 << 24)) * 0x9e3779b1u;
    float rank = float(int((bits ^ bits >> 15) * 0x85ebca6bu >> 20)), off = length(at - cube - 0.5);
    return max(1.0 - rank / 110.0, 0.0) * max(1.0 - 3.6 * off, 0.0) * clamp(6.0 * direction.y, 0.0, 1.0);
}
#endif

void main() {
    vec3 direction = normalize(toward);
    float disc = smoothstep(0.9994, 0.9997, dot(direction, sun));
#ifdef DAY
    vec3 bodies = GLARE * (6.67 + 30.0 * darkness * darkness * darkness) * disc * smoothstep(-0.01, 0.01, direction.y) +
                  0.8 * smoothstep(0.7, 1.0, darkness) * stars(direction);
#else
    vec3 bodies = SUNLIGHT * 2.0 * disc;
#endif
    pixel = vec4(to_screen(sky_color(direction) + bodies) * underwater_filter(), 1.0);
}
