// Toward the rim of the view distance, all fades into the sky behind it. Without RIM there is none, and no cost.

#ifdef RIM
uniform mat3 to_sight; // from a place in the frame to the line of sight through it, one cell deep

vec3 sight_of_pixel() {
    return to_sight * vec3(gl_FragCoord.xy, 1.0) / gl_FragCoord.w;
}

// What lies past the rim must not hide the land from an eye that is outside it too.
vec3 into_sky(vec3 shown) {
    vec3 sight = sight_of_pixel();
    float share = rim_at(eye + sight);
    if (share >= 1.0) discard;
    return mix(shown, to_screen(sky_color(normalize(sight))) * underwater_filter(), share);
}

// For a premultiplied colour.
vec4 into_nothing(vec4 shown) {
    return shown * (1.0 - rim_at(eye + sight_of_pixel()));
}
#else
#define into_sky(shown) (shown)
#define into_nothing(shown) (shown)
#endif
