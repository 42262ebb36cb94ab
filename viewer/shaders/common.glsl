// What every shader can use: the lattice of corners, the light and the sky. Light is linear until to_screen.

uniform mat4 to_clip;
uniform mat4 to_shadow;
uniform vec3 chunk_origin;
uniform vec3 eye;
uniform vec3 sun;
uniform float haze_distance;
uniform vec2 depth_curve;
uniform float upright; // -1 if to_clip turns the frame upside down, or else 1
uniform int billboard_scale; // the frame's pixels across one of the billboards' buffer
uniform bool false_color;
uniform vec4 underwater;      // the colour and opacity of the block that the eye is in, or 0
uniform vec2 underwater_kind; // 1 if that is a liquid, and its glow
uniform sampler2DShadow shadow_map;

// As in mesh/prism_faces.h.
const float TOP_FACE = 6.0;
const float GLASSY = 1.0;
const float LIQUID_SURFACE = 3.0;
const float STREAK = 5.0;
const float NAPPE = 6.0;
const float ROW_SPACING = 0.8660254;

// Without DAY it is always noon, and these cost nothing. As in render/sky.c.
#ifdef DAY
uniform vec3 sky_colors[8];
uniform float darkness;
#define SUNLIGHT sky_colors[0]
#define SKYLIGHT sky_colors[1]
#define GROUNDLIGHT sky_colors[2]
#define HORIZON sky_colors[3]
#define ZENITH sky_colors[4]
#define NADIR sky_colors[5]
#define GLARE sky_colors[6]
#define DIMMING sky_colors[7]
#else
const vec3 SUNLIGHT = vec3(1.12, 0.98, 0.78);
const vec3 SKYLIGHT = vec3(0.36, 0.45, 0.62);
const vec3 GROUNDLIGHT = vec3(0.24, 0.21, 0.18);
const vec3 HORIZON = vec3(0.70, 0.81, 0.92);
const vec3 ZENITH = vec3(0.14, 0.33, 0.74);
const vec3 NADIR = vec3(0.27, 0.42, 0.62);
const vec3 GLARE = 0.3 * SUNLIGHT;
const vec3 DIMMING = vec3(1.0);
#endif

// Whole numbers are added first, so that two chunks give a shared corner exactly the same place.
vec3 corner_position(vec3 lattice) {
    vec3 steps = vec3(2.0, 8.0, 3.0);
    return ((chunk_origin - 2.0) * steps + lattice) * (vec3(1.0, 1.0, ROW_SPACING) / steps);
}

// From a hexagon's middle to one of its corners, 0 to 6, in x and z. The tables have four bits a corner.
vec2 to_corner(float corner) {
    return vec2(ivec2(0x3211233, 0x1013431) >> 4 * int(corner) & 15) * vec2(0.5, ROW_SPACING / 3.0) -
           vec2(1.0, ROW_SPACING * 2.0 / 3.0);
}

vec3 normal_of(float face) {
    vec2 outward = to_corner(min(face, 5.0)) + to_corner(min(face, 5.0) + 1.0);
    return face < TOP_FACE ? vec3(outward.x, 0.0, outward.y) : vec3(0.0, face == TOP_FACE ? 1.0 : -1.0, 0.0);
}

// Which corner of its hexagon a vertex is at, by a hex_vertex's `face` and `corner`.
float corner_of(float face, float tag) {
    return face < TOP_FACE ? face + float(int(tag) & 1) : tag;
}

// Each solid cell is a little lighter or darker than the next, so that flat ground still reads as cells. This scales
// a colour for the screen. `middle` is the cell's.
float tone_of(vec3 middle) {
    ivec3 cell = ivec3(middle * vec3(2.0, 1.0, 1.0 / ROW_SPACING) + vec3(8.5, 8.0, 8.5));
    uint bits = uint(cell.x + (cell.z << 12) + (cell.y << 23)) * 0x9e3779b1u;
    return 0.96 + 0.08 / 256.0 * float(int((bits ^ bits >> 15) * 0x85ebca6bu >> 24));
}

// How far in front of the eye a value of the depth buffer lies.
float eye_depth(float stored) {
    return depth_curve.y / (depth_curve.x - stored);
}

// The share of haze in what is seen at a place.
float haze_at(vec3 position) {
    vec3 sight = (position - eye) / haze_distance;
    float thickness = 1.5 * dot(sight, sight);
    return thickness / (1.0 + thickness);
}

// How far what is at a place has faded out: 0 well within the view distance, and 1 from its rim on.
#ifdef RIM
uniform vec3 rim_circle; // x and z of its middle, and 1 over its radius

float rim_at(vec3 position) {
    vec2 outward = (position.xz - rim_circle.xy) * rim_circle.z;
    return smoothstep(0.3, 1.0, dot(outward, outward));
}
#else
#define rim_at(position) 0.0
#endif

vec3 sky_color(vec3 toward) {
    float height = abs(toward.y);
    vec3 far = toward.y > 0.0 ? ZENITH : NADIR;
    float near_sun = max(dot(toward, sun), 0.0);
    near_sun *= near_sun;
    near_sun *= near_sun;
    return mix(HORIZON, far, height / (height + 0.3) * 1.3) + GLARE * near_sun * near_sun;
}

// Where a place lies in the shadow map.
vec3 shadow_place(vec3 position) {
    return (to_shadow * vec4(position, 1.0)).xyz;
}

float sunshine(vec3 in_shadow_map) {
    return texture(shadow_map, in_shadow_map);
}

// A square root is near enough to sRGB, and much cheaper. Bright colours are rolled off rather than cut.
vec3 to_screen(vec3 light) {
    return sqrt(light * 1.18 / (1.0 + 0.25 * light));
}

// A smooth wave from -1 to 1 with a period of 1, cheaper than a sine.
vec2 wave(vec2 phase) {
    vec2 t = abs(fract(phase) * 2.0 - 1.0);
    return t * t * (6.0 - 4.0 * t) - 1.0;
}

// The slope of a liquid's surface, from -1 to 1.
vec2 ripples(vec2 at) {
    vec2 swell = wave(vec2(dot(at, vec2(0.083, 0.047)), dot(at, vec2(-0.041, 0.109))));
    return 0.4 * swell + 0.6 * wave(vec2(dot(at, vec2(0.31, -0.19)), dot(at, vec2(0.13, 0.43))) + 0.45 * swell.yx);
}

// What the block round the eye lets through of each colour, for the screen.
vec3 underwater_filter() {
    vec3 hue = underwater.rgb / max(max(underwater.r, underwater.g), max(underwater.b, 0.2));
    return mix(vec3(1.0), hue, min(0.9 * underwater.a, 0.7));
}

// What that block looks like where there is no end to it, for the screen. A liquid is brighter toward its surface.
vec3 underwater_color(vec3 toward) {
    vec3 own = underwater.rgb * underwater.rgb;
    vec3 deep = own * vec3(0.22, 0.36, 0.40), high = own + own.gbb * vec3(0.04, 0.22, 0.0);
    vec3 scattered = mix(deep, high, clamp(0.36 + 0.8 * toward.y, 0.0, 1.0));
    return to_screen(mix(mix(own, scattered, underwater_kind.x) * DIMMING * DIMMING, own * 1.4, underwater_kind.y));
}

// A corner of a triangle round a disc of radius 1.
vec2 around_disc(int corner) {
    return corner == 0 ? vec2(0.0, 2.0) : vec2(corner == 1 ? -1.7321 : 1.7321, -1.0);
}
