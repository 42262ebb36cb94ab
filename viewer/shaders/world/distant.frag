// A distant face. An IMPOSTOR is cut down to its hexagon, with a little to spare so that no crack opens.

#include "distance_fade.glsl"

in vec3 shown;
#ifdef IMPOSTOR
in vec2 on_face;
#include "lighting.glsl"
#endif

out vec4 pixel;

void main() {
#ifdef IMPOSTOR
    vec2 blurs = fwidth(on_face);
    float rim = toward_rim(on_face, 1.0);
    if (rim > 1.0 + 0.01 * (blurs.x + blurs.y)) discard;
    pixel = vec4(into_sky(shown * (1.0 - outline(rim, blurs, 1.0))), 1.0);
#else
    pixel = vec4(into_sky(shown), 1.0);
#endif
}
