// The light on an opaque block.

// Gives its light, out of the sun and in it. `open` is the share of the sky that it sees, and `shine`
// is what it would give off at full glow.
void light_up(vec3 position, vec3 normal, vec3 own, float open, vec3 shine, float glow,
              out vec3 shaded, out vec3 sunlit) {
    float haze = haze_at(position), facing = max(dot(normal, sun), 0.0);
    vec3 ambient = mix(GROUNDLIGHT, SKYLIGHT, 0.5 + 0.5 * normal.y) * open;
    shaded = mix(mix(own * own * ambient, shine, glow), HORIZON, haze);
    sunlit = shaded + own * own * SUNLIGHT * (facing * (0.5 + 0.5 * open) * (1.0 - glow) * (1.0 - haze));
}

// The place on a hexagon, as how far it is toward two of its edges, up to 1.
vec2 on_hexagon(vec2 outward) {
    return vec2(2.0 * outward.x, outward.x + 2.0 * ROW_SPACING * outward.y);
}

// 1 at the rim of a face. `hexagon` is 1 for one, and 0 for a side.
float toward_rim(vec2 on_face, float hexagon) {
    return max(max(abs(on_face.x), abs(on_face.y)), hexagon * abs(on_face.x - on_face.y));
}

// How much the line round a face darkens it. The line widens and fades where cells are too small to show it.
float outline(float rim, vec2 blurs, float hexagon) {
    float blur = blurs.x + blurs.y;
    return clamp((rim - 0.92 + blur) / (0.06 + blur), 0.0, 1.0) * clamp(1.1 - blur, 0.0, 1.0) * (0.05 + 0.06 * hexagon);
}
