// The open sea, as a liquid with no end to its depth. SUNKEN is for an eye under its surface.

#include "distance_fade.glsl"
#include "liquid.glsl"

uniform vec4 sea_paint; // colour and glow
uniform vec3 outward;

in vec3 sight;

out vec4 pixel;

void main() {
    float far = length(sight), open = max(outward.y, 0.0);
    vec3 toward = sight / far, position = eye + sight;
#ifdef SUNKEN
    vec4 under = underside(toward, position.xz) * open;
    vec3 shown = under.rgb + (1.0 - under.a) * (open > 0.0 ? to_screen(sky_color(toward)) * underwater_filter()
                                                           : underwater_color(toward));
#else
    vec3 light = liquid_light(sea_paint.rgb, mix(outward, vec3(0.0, 1.0, 0.0), 0.5), sea_paint.a);
    vec3 deep = deep_color(light, sea_paint.a, sea_paint.a, haze_at(position));
    vec3 shown = mirrored(vec4(deep, 1.0), toward, far, ripples(position.xz), vec2(0.0), open).rgb;
#endif
    pixel = vec4(into_sky(shown), 1.0);
}
