// Opaque blocks: a shadow, and a bevel that shows each cell's outline.

#include "lighting.glsl"
#include "distance_fade.glsl"

in vec4 shaded;
in vec4 sunlit;
in vec4 in_shadow_map;
#ifdef GLAZE
centroid in vec3 position;
flat in vec3 normal;
#define GLAZE_RELAY_IN
#include "../glaze/glaze.glsl"
#endif

out vec4 pixel;

void main() {
    vec2 on_face = vec2(shaded.w, sunlit.w);
    float hexagon = in_shadow_map.w, tone = 1.0;
#ifdef MERGED
    // The middles of the even rows are one grid of rectangles, and those of the odd rows another.
    const vec2 PERIOD = vec2(1.0, 2.0 * ROW_SPACING);
    vec2 even = (fract(on_face / PERIOD + 0.5) - 0.5) * PERIOD, odd = (fract(on_face / PERIOD) - 0.5) * PERIOD;
    vec2 outward = dot(even, even) < dot(odd, odd) ? even : odd, middle = on_face - outward;
    tone = false_color || in_shadow_map.w < -5.0 ? 1.0 : tone_of(vec3(middle.x, in_shadow_map.w, middle.y));
    hexagon = 1.0;
    vec2 blurs = fwidth(on_hexagon(on_face));
    on_face = on_hexagon(outward);
#else
    vec2 blurs = fwidth(on_face);
#endif
    float sunny = sunshine(in_shadow_map.xyz);
    vec3 shown = mix(shaded.rgb, sunlit.rgb, sunny) * (tone - outline(toward_rim(on_face, hexagon), blurs, hexagon));
#ifdef GLAZE
    shown = glazed(shown, position, normal, sunny).rgb;
#endif
    pixel = vec4(into_sky(shown), 1.0);
}
