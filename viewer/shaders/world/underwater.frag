// With the eye in a see-through block: fog as far as that block goes, and on what lies in a liquid, the net of light
// that ripples cast. The result is premultiplied by its alpha.

#include "liquid.glsl"

uniform sampler2D depth_map;
uniform sampler2D exit_map;

in vec3 toward;

out vec4 pixel;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    float ground = texelFetch(depth_map, at, 0).r, exit = texelFetch(exit_map, at, 0).r;
#ifdef SEA
    // The liquid does not end at an open side.
    vec3 leaving = eye + toward * eye_depth(exit);
    if (any(lessThan(to_open_sea(leaving.xz), vec2(0.1))) && leaving.y < sea_top) exit = 1.0;
#endif
    vec3 sight = toward * eye_depth(min(ground, exit)), position = eye + sight;
    float far = length(sight);
    float clarity = (1.0 - 0.15 * underwater.a) * exp(-far * underwater.a * underwater.a * 0.11 / (1.2 - underwater.a));

    vec2 lit_at = position.xz - sun.xz * position.y, ripple = ripples(lit_at * 1.3 + 0.5 * ripples(lit_at * 0.7));
    float net = max(1.0 - 3.0 * min(abs(ripple.x), abs(ripple.y)), 0.0);
    net *= net * sunshine(shadow_place(position + sun * 0.3)) * (ground < exit ? underwater_kind.x : 0.0);
#ifdef SEA
    if (any(lessThan(to_open_sea(position.xz), vec2(0.0))) && position.y > sea_top - 0.05) net = 0.0;
#endif
    pixel = vec4(underwater_color(sight / far), 1.0) * (1.0 - clarity) +
            vec4(underwater_filter() * DIMMING * 0.16 * net * clarity, 0.0);
}
