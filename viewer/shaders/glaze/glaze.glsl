// `glazed` lays the glaze over a block's colour. Colours here are as on the screen. Each kind of wetness is compiled in
// only while there is some: SHEEN, and FLOW or CLASSIC, with a PATTERN or with MANY_PIGMENTS. IS_TOP, true
// or false, spares a program that draws only tops or only sides the work for the other.

#include "glaze_inputs.glsl"

uniform sampler2D glaze_beds;
uniform vec2 glaze_drying; // the time, and 1 over the time to dry

uniform sampler2D glaze_shift;
uniform sampler2D glaze_low, glaze_high; // the pigments' shares; or else the first is the pattern

// The middle of the column that holds a point: the nearer of one in an even row and one in an odd row.
vec2 column_middle(vec2 at) {
    const vec2 PERIOD = vec2(1.0, 2.0 * ROW_SPACING);
    vec2 even = floor(at / PERIOD + 0.5) * PERIOD, odd = (floor(at / PERIOD) + 0.5) * PERIOD;
    return dot(at - even, at - even) < dot(at - odd, at - odd) ? even : odd;
}

// Smooth, from 0 to 1, with a period of 1.
vec4 waves(vec4 phase) {
    vec4 t = abs(fract(phase) * 2.0 - 1.0);
    return t * t * (3.0 - 2.0 * t);
}

float ramp(float value) {
    return clamp(value, 0.0, 1.0);
}

#ifdef SHEEN
vec3 with_sheen(vec3 color, vec3 position, vec3 normal, vec2 middle, float sunny) {
    vec2 bed = textureLod(glaze_beds, column_place(middle), 0.0).xy, off = position.xz - middle;
    // It dries from the cell's edge inward, and reaches a little way down the sides.
    float left = (bed.y - glaze_drying.x) * glaze_drying.y;
    float wet = ramp(left * (1.8 - 2.0 * dot(off, off))) * ramp(1.5 - abs(bed.x - position.y)) * step(-0.5, normal.y);
    vec3 sight = normalize(position - eye), mirrored = reflect(sight, normal);
    float grazing = 1.0 + dot(sight, normal), glare = ramp(dot(mirrored, sun) * 5.0 - 4.0);
    vec3 shine = vec3(0.30, 0.34, 0.40) * (grazing * grazing * grazing) + 0.55 * glare * glare * sunny;
    return mix(color, color * (0.45 + 0.3 * color) + shine * DIMMING, wet);
}
#endif

#if defined(FLOW) || defined(CLASSIC)
// 1 for each of the four pigments from this one that has been poured.
vec4 in_use(float first) {
    return step(first + vec4(0.5, 1.5, 2.5, 3.5), vec4(glaze_pigments));
}

// Pigments that share a spot are not blended. Each has veins of its own, and shows where it is the strongest.
vec3 marble(vec2 at, vec4 low, vec4 high) {
    vec4 warp = waves(mat2x4(0.9, -0.5, 1.9, 1.3, 0.6, 1.1, -1.5, 2.3) * at);
    at += 0.34 * warp.yx + 0.085 * warp.wz;
    vec4 phase = mat2x4(4.3, 6.1, 10.7, 2.9, 3.7, 4.1, 7.6, 3.3) * at;
    float blur = 0.2 + 1.5 * fwidth(phase.y);
    vec4 veins = waves(phase) + 0.3 * waves(phase.yzwx * 2.7) / (1.0 + 9.0 * blur * blur);
    low = sqrt(low) * (0.08 + veins) + 1e-5 * in_use(0.0);
#ifdef MANY_PIGMENTS
    high = sqrt(high) * (1.4 - veins);
#else
    high = vec4(0.0);
#endif
    vec4 both = max(low, high);
    float least = max(max(both.x, both.y), max(both.z, both.w)) * max(1.0 - blur, 0.0);
    low = max(low - least, 0.0);
    high = max(high - least, 0.0);
    vec3 color = LOW_COLORS * low;
#ifdef MANY_PIGMENTS
    color += glaze_colors[1] * high;
#endif
    return color * (0.86 + 0.09 * (veins.x + veins.z)) / dot(low + high, vec4(1.0));
}
#endif

#ifdef CLASSIC
#include "glaze_classic.glsl"
#elif defined(FLOW)
#include "glaze_flow.glsl"
#endif

// `sunny` is the share of the sun that is not hidden. The alpha is how much of the block the glaze covers.
vec4 glazed(vec3 color, vec3 position, vec3 normal, float sunny) {
#ifdef ONE_COLUMN
    vec2 middle = face_middle.xy;
#else
    vec2 middle = column_middle(position.xz - 0.2 * normal.xz);
#endif
#ifdef SHEEN
    color = with_sheen(color, position, normal, middle, sunny);
#endif
#if defined(FLOW) || defined(CLASSIC)
    return with_film(color, position, normal, middle, sunny);
#else
    return vec4(color, 0.0);
#endif
}
