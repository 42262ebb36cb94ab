// How the glaze that flows looks: a glossy coat on tops, and drips on walls. Part of glaze.glsl.

// How much white it mirrors: the sky at a low angle, the sun, and a ring of windows, each a bright bar beside a fading
// one. Where it is `curved` those would crowd into noise.
float gloss(vec3 sight, vec3 facing, float curved, float sunny) {
    float incidence = dot(sight, facing), grazing = ramp(1.0 + incidence);
    vec3 mirrored = sight - 2.0 * incidence * facing;
    grazing *= grazing;
    float turns = mirrored.x * 3.4 - mirrored.z * 1.5 + mirrored.y * 1.2 + 0.35, turn = fract(turns);
    float height = abs(mirrored.y);
    float sharp = 1.0 / (0.008 + fwidth(turns));
    float window = 0.66 * ramp((0.04 - abs(turn - 0.1)) * sharp) +
                   ramp((turn - 0.19) * sharp) * ramp(0.72 - 1.4 * turn);
    window *= ramp(height * 4.0 - 0.6) * ramp(5.5 - height * 6.0);
    return (window + 0.4 * grazing * grazing) * ramp(1.0 - 3.0 * curved) +
           ramp((dot(mirrored, sun) - 0.99) * 200.0) * sunny;
}

// A bright line where `value` is 0, which fades where it is thinner than a pixel.
float streak(float value, float width, float pixel) {
    return ramp((width - abs(value)) / (pixel + 0.4 * width) + 0.5) * ramp(4.0 * width / pixel);
}

// Moves a point of a column away from the sides that have their bit set, so that no texel beyond them is read.
vec2 clear_of(vec2 off, uint sides) {
    const vec2 AXES[3] = vec2[](vec2(1.0, 0.0), vec2(0.5, ROW_SPACING), vec2(-0.5, ROW_SPACING));
    for (int i = 0; i < 3; i++) {
        float along = dot(off, AXES[i]);
        float kept = clamp(along, (sides & 8u << i) != 0u ? -0.18 : -1.0, (sides & 1u << i) != 0u ? 0.18 : 1.0);
        off += (kept - along) * AXES[i];
    }
    return off;
}

// A point of the glaze's surface.
struct Coat {
    float inside; // the distance from its edge, in cells
    vec3 facing;
    float curved, highlight, shadow;
};

// `off` is from the column's middle.
Coat on_top(vec4 relief, vec2 off, vec2 outward, float pixel) {
    vec2 slope = (relief.xy - 128.0 / 255.0) * ramp(2.0 - 2.0 * relief.z * relief.z);
    float inside = (relief.z - 0.5) * 0.8, shoulder = ramp(dot(off, outward) * 2.2 - 0.2), lee = dot(slope, sun.xz);
    vec2 tilt = shoulder * shoulder * outward - 3.2 * slope;
    return Coat(inside, vec3(tilt.x, 1.0, tilt.y), max(shoulder, ramp(1.0 - 2.6 * inside)),
                streak(inside - 0.17, 0.05, pixel) * ramp(-9.0 * lee), ramp(4.4 * (inside + lee) + 0.9));
}

// A wall is coated down to `coated`, and its column's drip goes on down to `drip`, with a bead at its end.
Coat on_wall(float along, float down, float coated, float drip, vec2 outward, vec3 sight, float pixel) {
    float bead = ramp(1.3 - 0.7 * (drip - down));
    float radius = min(0.27 + 0.13 * bead * bead * (3.0 - 2.0 * bead), 0.5 * drip);
    vec2 from_drip = vec2(along, max(down - drip + radius, 0.0)), tangent = vec2(-outward.y, outward.x);
    float in_drip = radius - length(from_drip), in_coat = coated - down;
    float share = ramp(0.5 + (in_drip - in_coat) * 1.1); // a fillet joins the two
    float inside = mix(in_coat, in_drip, share) + 0.45 * share * (1.0 - share);
    float bulge = ramp(1.0 - 2.4 * in_coat), shoulder = ramp(1.0 - 2.2 * down);
    vec2 bend = bulge * mix(vec2(0.0, 1.0), clamp(from_drip * 4.2, -1.5, 1.5), share);
    vec2 level = outward + bend.x * tangent;
    vec2 crest = vec2(-0.1 - 0.16 * dot(sight.xz, tangent), -0.02);
    float on_drip = streak(distance(from_drip, crest), 0.05 + 0.03 * bead, pixel);
    float on_rim = streak(down - 0.13, 0.045, pixel) * ramp(0.2 - 0.9 * dot(sight.xz, outward));
    return Coat(inside, vec3(level.x, shoulder * shoulder - bend.y, level.y), max(max(bulge, shoulder), 0.18),
                max(on_drip * ramp(-1.5 * in_coat) * (0.55 + 0.45 * bead), on_rim),
                ramp(6.0 * inside + 0.6 + 0.4 * bend.y));
}

vec4 with_film(vec3 color, vec3 position, vec3 normal, vec2 middle, float sunny) {
#ifdef ONE_COLUMN
    uvec4 column = face_column;
#else
    uvec4 column = textureLod(glaze_columns, column_place(middle), 0.0);
#endif
    vec2 off = position.xz - middle, outward = (vec2(column.w & 255u, column.w >> 8) - 128.0) / 127.0;
#ifdef IS_TOP
    const bool is_top = IS_TOP;
#else
    bool is_top = normal.y > 0.5;
#endif
    float down = float(column.x) - position.y, drop = float(column.y >> 5);
    // Further down, a zigzag of faces takes its pattern as one flat wall would, and draws it out.
    float below = is_top ? 0.0 : down, out_of_line = dot(off, outward) - 0.45;
    vec2 flattened = off - outward * out_of_line * ramp(2.0 * below);
    vec2 place = film_place(middle + clear_of(flattened, column.z | column.z >> 6));
    vec4 shift = textureLod(glaze_shift, place, 0.0);
#ifdef ONE_COLUMN
    vec4 relief = is_top ? textureLod(glaze_relief, place, 0.0) : face_middle.zzzz;
#else
    vec4 relief = textureLod(glaze_relief, is_top ? place : film_place(middle), 0.0);
#endif
    vec2 at = (middle + flattened + outward * 0.2 * below + (shift.xy - 0.5) * 64.0) * glaze_repeats;
#ifdef PATTERN
    vec3 paint = texture(glaze_low, at).rgb;
#else
    vec3 paint = marble(at, textureLod(glaze_low, place, 0.0), textureLod(glaze_high, place, 0.0));
#endif

    vec3 sight = normalize(position - eye);
    float pixel = 0.6 * (fwidth(position.y) + fwidth(position.x)) + 1e-4, coated = 128.0 * shift.z * shift.z;
    Coat coat;
    if (is_top)
        coat = on_top(relief, off, outward, pixel);
    else
        coat = on_wall(dot(off, vec2(-outward.y, outward.x)), down, 1.03 * coated - 0.1, relief.w * (drop + 1.0),
                       outward, sight, pixel);
    float exposed = float(is_top ? down < 0.75 : normal.y > -0.5 && coated > 0.01 && down < drop + 0.1);
    float cover = ramp(0.5 + coat.inside / min(pixel, 0.3)) * exposed;

    // It is never quite flat.
    const mat3x4 SWELLS = mat3x4(0.071, -0.043, 0.19, 0.11, 0.05, 0.07, 0.13, 0.17, 0.037, 0.083, -0.12, 0.21);
    vec4 swell = waves(SWELLS * position) - 0.5;
    vec3 facing = normalize(coat.facing + 0.075 * swell.xyw + 0.02 * swell.wzz);
    float lit = 0.72 + 0.06 * facing.y + 0.34 * ramp(dot(facing, sun) + 0.15) * (0.15 + 0.85 * sunny);
    paint *= mix(lit * (0.75 + 0.25 * paint), vec3(lit), ramp(lit * 3.0 - 2.0));
    float white = gloss(sight, facing, coat.curved, sunny) + coat.highlight * (0.75 + 0.5 * swell.z);
    paint = mix(paint, vec3(0.98, 0.98, 1.0), min(white, 0.92));
    return vec4(mix(color * (1.0 - 0.3 * coat.shadow * exposed), paint * DIMMING, cover), cover);
}
