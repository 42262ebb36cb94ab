// Opaque blocks: sun, sky, shaded corners and a bevel that shows each cell's outline. A molten block has no bevel:
// as it cools, a dark crust grows from the middle of each face.

in vec3 in_shadow_map;
in vec2 on_face;
in float shade;
flat in vec4 color;
flat in vec3 normal;
flat in vec4 surface;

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
    if (surface.x == MOLTEN) {
        float crust = surface.w * (1.0 - smoothstep(0.62 - blur, 1.0 + blur, edge)) * (1.45 - 0.7 * open);
        vec3 shine = color.rgb * vec3(0.35 + 1.3 * open, vec2(0.1 + 1.9 * open * open * open));
        light = mix(light, shine, surface.y) * (1.0 - min(surface.w * crust, 0.95));
    }
    pixel = vec4(to_screen(mix(light, HORIZON, surface.z)), 1.0);
}
