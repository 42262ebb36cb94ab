// For each column: 0 if `glazed` would leave it as it is, or else 1 plus the cells of its wall that it may colour.

uniform highp usampler2D column_map;
uniform sampler2D shift_map, relief_map;
uniform int first_row; // the world's, at the first texel
uniform bool classic;

flat in vec2 texel;

out vec4 reach;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    vec2 cell = 3.0 * texel;
    vec2 middle = vec2(float(at.x) + 0.5 * float((at.y + first_row) & 1), float(at.y - 1) * ROW_SPACING + 1.0) * cell;
    vec2 spread = cell * (classic ? 1.0 : 0.5);
    float cover = 0.0, root = 0.0;
    for (int z = -1; z <= 1; z++)
        for (int x = -1; x <= 1; x++) {
            cover = max(cover, textureLod(relief_map, middle + spread * vec2(x, z), 0.0).z);
            root = max(root, textureLod(shift_map, middle + spread * vec2(x, z), 0.0).z);
        }
    float drip = textureLod(relief_map, middle, 0.0).w * float((texelFetch(column_map, at, 0).y >> 5) + 1u);
    // The half is for the fillet and the shadow.
    float down = root > 0.0 ? ceil(max(132.0 * root * root, drip) + 0.5) : 0.0;
    reach = vec4(cover + root > 0.0 ? (classic ? 1.0 : (1.0 + down) / 255.0) : 0.0);
}
