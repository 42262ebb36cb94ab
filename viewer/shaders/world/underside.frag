// A liquid's open surface, from inside it. The world above shows through a round window overhead; beyond that the
// surface mirrors the depths. The result is premultiplied by its alpha.

#include "distance_fade.glsl"

uniform sampler2D exit_map;

in vec4 sight;
flat in vec4 surface;

out vec4 pixel;

void main() {
    const float CRITICAL = 0.66; // the cosine of the angle past which water lets no light out
    float exit = texelFetch(exit_map, ivec2(gl_FragCoord.xy), 0).r;
    // Another surface may lie beyond this liquid's. The slope allows for the many samples of a pixel.
    bool own = gl_FragCoord.z < exit + 0.01 * (depth_curve.x - exit) + fwidth(gl_FragCoord.z);

    vec3 toward = normalize(sight.xyz);
    vec2 at = eye.xz + sight.xz, ripple = ripples(at) + 0.5 * ripples(vec2(at.x + at.y, at.y - at.x) * 2.1 + 5.0);
    vec3 normal = normalize(vec3(0.09 * ripple.x, 1.0, 0.09 * ripple.y));
    float steep = dot(toward, normal), window = smoothstep(CRITICAL - 0.01, CRITICAL + 0.03, steep);
    vec3 mirrored = underwater_color(vec3(0.0, 0.25 + 0.22 * ripple.x - 0.14 * ripple.y + 0.7 * steep * steep, 0.0));

    // The horizon is squeezed into the window's rim, and the sun stands nearer its middle than it is.
    float rim = 1.0 - smoothstep(CRITICAL, 0.93, steep);
    vec3 bent = normalize(vec3(sun.x, 1.09, sun.z)) - toward + vec3(normal.x, 0.0, normal.z);
    float glare = 1.0 / (1.0 + 70.0 * dot(bent, bent));
    vec4 through = vec4(0.9, 0.98, 1.0, 1.0) * min(0.35 + 0.1 * ripple.x + 0.5 * rim * rim + 0.9 * glare, 1.0);
    vec4 shown = mix(vec4(mirrored, 1.0), through, window);
    pixel = mix(shown, vec4(0.8, 0.92, 0.97, 1.0), 0.6 * sight.w) * (own ? surface.x : 0.0);
    pixel = into_nothing(pixel);
}
