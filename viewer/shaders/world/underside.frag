// A liquid's open surface, from inside it. The result is premultiplied by its alpha.

#include "distance_fade.glsl"
#include "liquid.glsl"

uniform sampler2D exit_map;

in vec4 sight;
flat in vec4 surface;

out vec4 pixel;

void main() {
    float exit = texelFetch(exit_map, ivec2(gl_FragCoord.xy), 0).r;
    // Another surface may lie beyond this liquid's. The slope allows for the many samples of a pixel.
    bool own = gl_FragCoord.z < exit + 0.01 * (depth_curve.x - exit) + fwidth(gl_FragCoord.z);
    vec4 shown = underside(normalize(sight.xyz), eye.xz + sight.xz);
    pixel = mix(shown, vec4(vec3(0.8, 0.92, 0.97) * DIMMING, 1.0), 0.6 * sight.w) * (own ? surface.x : 0.0);
    pixel = into_nothing(pixel);
}
