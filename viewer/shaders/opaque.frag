// Opaque blocks: sun, sky, shaded corners and a bevel that shows each cell's outline.

in vec3 in_shadow_map;
in vec2 on_face;
in float shade;
flat in vec4 color;
flat in vec3 normal;
flat in vec3 surface;

out vec4 pixel;

void main() {
    vec2 off = abs(on_face);
    bool is_side = normal.y == 0.0;
    float edge = is_side ? max(off.x, off.y) : max(off.x, 0.5 * off.x + ROW_SPACING * off.y);
    // The line fades where cells are too small to show it.
    float blur = fwidth(on_face.x) + fwidth(on_face.y);
    float outline = smoothstep(0.92 - blur, 0.98, edge) * clamp(1.1 - blur, 0.0, 1.0) * (is_side ? 0.10 : 0.22);

    float open = 1.0 - 0.24 * shade;
    vec3 ambient = mix(GROUNDLIGHT, SKYLIGHT, 0.5 + 0.5 * normal.y) * open;
    vec3 direct = SUNLIGHT * max(dot(normal, sun), 0.0) * sunshine(in_shadow_map) * (0.5 + 0.5 * open);
    vec3 light = color.rgb * mix(ambient + direct, vec3(1.6), surface.y) * (1.0 - outline);
    pixel = vec4(to_screen(mix(light, HORIZON, surface.z)), 1.0);
}
