// What a see-through liquid's faces share with the open sea: their light, and their surface from above and from below.

uniform vec4 sea_sides; // where the open sea starts: low x and z, and high x and z. Out of reach at a closed side.
uniform float sea_top;

// How far a place is from the open sea, along x and along z. It is negative past the world's side.
vec2 to_open_sea(vec2 at) {
    return min(at - sea_sides.xy, sea_sides.zw - at);
}

// Value noise from -1 to 1, with a value at each pair of whole numbers.
float noise(vec2 at) {
    vec2 low = floor(at), share = at - low;
    uvec4 bits = uvec4(ivec4(0, 1, 4096, 4097) + int(low.x) + 4096 * int(low.y)) * 0x9e3779b1u;
    vec4 values = vec4(ivec4((bits ^ bits >> 15) * 0x85ebca6bu)) / 2147483648.0;
    share *= share * (3.0 - 2.0 * share);
    vec2 rows = mix(values.xz, values.yw, share.x);
    return mix(rows.x, rows.y, share.y);
}

vec3 liquid_light(vec3 color, vec3 facing, float glow) {
    vec3 lit = mix(GROUNDLIGHT, SKYLIGHT, 0.75 + 0.25 * facing.y) +
               SUNLIGHT * (0.35 + 0.45 * max(dot(facing, sun), 0.0));
    return color * color * mix(lit, vec3(1.6), glow);
}

// That of a great depth, for the screen. `own` is the share of the light that does not turn blue.
vec3 deep_color(vec3 light, float own, float glow, float haze) {
    vec3 scattered = light * mix(vec3(0.22, 0.36, 0.46), vec3(mix(0.75, 1.0, glow)), own);
    return to_screen(mix(scattered, HORIZON, haze)) * underwater_filter();
}

// Lays the sky and the sun over a premultiplied colour, as far as the face is `open`. `lean` is x and z of its normal.
vec4 mirrored(vec4 body, vec3 toward, float far, vec2 ripple, vec2 lean, float open) {
    vec2 tilt = ripple * (0.1 / (1.0 + far * (0.004 + far * 0.00002))) + lean;
    float rising = min(abs(toward.y + dot(toward.xz, tilt)), 1.0), grazing = (1.0 - rising) * (1.0 - rising);
    float mirror = (0.03 + 0.6 * grazing * grazing + 0.75 * max(dot(lean, toward.xz), 0.0)) * open;
    vec3 to_sun = vec3(toward.x - toward.y * tilt.x, rising, toward.z - toward.y * tilt.y) - sun;
    float glint = max(1.0 - 25.0 * dot(to_sun, to_sun), 0.0);
    glint *= glint * glint * open;
#ifdef DAY
    vec3 sky = mix(sqrt(HORIZON), 0.9 * sqrt(ZENITH), rising);
    glint *= smoothstep(0.0, 0.05, SUNLIGHT.g);
#else
    vec3 sky = mix(vec3(0.84, 0.89, 0.94), vec3(0.3, 0.5, 0.82), rising);
#endif
    return mix(body, vec4(sky, 1.0), mirror) + vec4(vec3(0.7, 0.62, 0.45) * DIMMING, 0.3) * glint;
}

// The world above shows through a round window overhead; beyond that the surface mirrors the depths. Premultiplied.
vec4 underside(vec3 toward, vec2 at) {
    const float CRITICAL = 0.66; // the cosine of the angle past which water lets no light out
    vec2 ripple = ripples(at) + 0.5 * ripples(vec2(at.x + at.y, at.y - at.x) * 2.1 + 5.0);
    vec3 normal = normalize(vec3(0.09 * ripple.x, 1.0, 0.09 * ripple.y));
    float steep = dot(toward, normal), window = smoothstep(CRITICAL - 0.01, CRITICAL + 0.03, steep);
    vec3 depths = underwater_color(vec3(0.0, 0.25 + 0.22 * ripple.x - 0.14 * ripple.y + 0.7 * steep * steep, 0.0));

    // The horizon is squeezed into the window's rim, and the sun stands nearer its middle than it is.
    float rim = 1.0 - smoothstep(CRITICAL, 0.93, steep);
    vec3 bent = normalize(vec3(sun.x, 1.09, sun.z)) - toward + vec3(normal.x, 0.0, normal.z);
    float glare = 1.0 / (1.0 + 70.0 * dot(bent, bent));
    vec4 through = vec4(vec3(0.9, 0.98, 1.0) * DIMMING, 1.0) * min(0.35 + 0.1 * ripple.x + 0.5 * rim * rim + 0.9 * glare, 1.0);
    return mix(vec4(depths, 1.0), through, window);
}
