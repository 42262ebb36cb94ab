// What every shader can use: the lattice of corners, the light and the sky. Light is linear until to_screen.

uniform vec3 eye;
uniform vec3 sun;
uniform float haze_distance;
uniform vec2 near_far;
uniform sampler2DShadow shadow_map;

// As in mesher.h.
const float TOP_FACE = 6.0;
const float MATTE = 0.0;
const float GLASSY = 1.0;
const float LIQUID_SURFACE = 3.0;
const float MOLTEN = 4.0;
const float ROW_SPACING = 0.8660254;

const vec3 SUNLIGHT = vec3(1.12, 0.98, 0.78);
const vec3 SKYLIGHT = vec3(0.36, 0.45, 0.62);
const vec3 GROUNDLIGHT = vec3(0.24, 0.21, 0.18);
const vec3 HORIZON = vec3(0.70, 0.81, 0.92);

// Whole numbers are added first, so that two chunks give a shared corner exactly the same place.
vec3 corner_position(vec3 chunk_origin, vec3 lattice) {
    vec3 steps = vec3(2.0, 8.0, 3.0);
    return ((chunk_origin - 2.0) * steps + lattice) / steps * vec3(1.0, 1.0, ROW_SPACING);
}

// How far in front of the eye a value of the depth buffer lies.
float eye_depth(float stored) {
    return near_far.x * near_far.y / (near_far.y - stored * (near_far.y - near_far.x));
}

vec3 sky_color(vec3 toward) {
    float height = abs(toward.y);
    vec3 far = toward.y > 0.0 ? vec3(0.14, 0.33, 0.74) : vec3(0.27, 0.42, 0.62);
    float near_sun = max(dot(toward, sun), 0.0);
    near_sun *= near_sun;
    near_sun *= near_sun;
    return mix(HORIZON, far, height / (height + 0.3) * 1.3) + SUNLIGHT * 0.3 * near_sun * near_sun;
}

// `at` is in the shadow map's cube. Past the map's edge there are no shadows.
float sunshine(vec3 at) {
    vec2 from_middle = abs(at.xy - 0.5);
    return max(texture(shadow_map, at), step(0.5, max(from_middle.x, from_middle.y)));
}

// A square root is near enough to sRGB, and much cheaper. Bright colours are rolled off rather than cut.
vec3 to_screen(vec3 light) {
    return sqrt(light * 1.18 / (1.0 + 0.25 * light));
}
