// For each tile of 8 by 8 texels: whether the last substep moved any glaze there.

#include "film.glsl"

uniform highp usampler2D earlier_map;

out vec4 changed;

void main() {
    uvec2 differences = uvec2(0);
    for (int i = 0; i < 64; i++) {
        vec2 at = (gl_FragCoord.xy * 8.0 - 3.5 + vec2(i & 7, i >> 3)) * texel;
        differences |= textureLod(state_map, at, 0.0).xy ^ textureLod(earlier_map, at, 0.0).xy;
    }
    changed = vec4(differences != uvec2(0));
}
