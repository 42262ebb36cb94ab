// How the classic glaze looks: a threshold, a shifted pattern, a shadow and a highlight. Part of glaze.glsl.

float liquid_at(vec2 at, float sharpness) {
    return ramp((textureLod(glaze_relief, film_place(at), 0.0).z - 0.5) * sharpness + 0.5);
}

vec4 with_film(vec3 color, vec3 position, vec3 normal, vec2 middle, float sunny) {
    const float RELIEF = 0.6, SHIFT = 3.0; // in cells, and in repeats for the greatest amount
    vec2 at = position.xz - 0.05 * normal.xz;
    float top = float(textureLod(glaze_columns, column_place(middle), 0.0).x);
    // It lies on the tops that are seen from above, and is drawn down the sides below them.
    float exposed = step(-0.5, normal.y) * step(top - (normal.y > 0.5 ? 0.75 : 20000.0), position.y);
    float liquid = liquid_at(at, 60.0) * exposed;
    float toward_light = liquid_at(at + RELIEF * normalize(sun.xz), 30.0) * exposed;
    vec2 shifted = at * glaze_repeats + SHIFT * textureLod(glaze_shift, film_place(at), 0.0).x;
#ifdef PATTERN
    vec3 paint = texture(glaze_low, shifted).rgb;
#else
    vec3 paint = marble(shifted, in_use(0.0), in_use(4.0));
#endif
    paint *= 0.72 + 0.28 * ramp(1.6 * dot(normal, sun)) * sunny;
    paint = mix(mix(paint, vec3(1.0), 0.55), paint, toward_light);
    return vec4(mix(color * (1.0 - 0.4 * toward_light), paint * DIMMING, liquid), liquid);
}
