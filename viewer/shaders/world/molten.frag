// A molten block has no bevel: as it cools, a dark crust grows from the middle of each face.

#include "lighting.glsl"
#include "distance_fade.glsl"

in vec4 shaded;
in vec4 sunlit;
in vec4 in_shadow_map;
in vec4 crust;
#ifdef GLAZE
centroid in vec3 position;
flat in vec3 normal;
#define GLAZE_RELAY_IN
#include "../glaze/glaze.glsl"
#endif

out vec4 pixel;

void main() {
    vec2 on_face = vec2(shaded.w, sunlit.w), blurs = fwidth(on_face);
    float edge = toward_rim(on_face, in_shadow_map.w);
    float blur = blurs.x + blurs.y;
    vec3 shown = mix(shaded.rgb, sunlit.rgb, sunshine(in_shadow_map.xyz));
    pixel = vec4(mix(shown, crust.rgb, crust.a * (1.0 - smoothstep(0.62 - blur, 1.0 + blur, edge))), 1.0);
#ifdef GLAZE
    pixel.rgb = glazed(pixel.rgb, position, normal, 1.0).rgb;
#endif
    pixel.rgb = into_sky(pixel.rgb);
}
