// Once a step: carries the pigments along the flow, and smooths the film into the maps that glaze.glsl reads.

#include "film.glsl"

uniform sampler2D low_map, high_map;

layout(location = 0) out vec4 low;    // the shares of the first four pigments
layout(location = 1) out vec4 high;   // and of the others
layout(location = 2) out vec4 shift;  // x and z; and the root of how far down the wall is coated
layout(location = 3) out vec4 relief; // the slope along x and z; the cover; and the drip's share of its wall

ivec2 under;
ivec4 own;
vec3 tops = vec3(0.0);  // sums over the neighbours: the slope and the cover
vec3 walls = vec3(0.0); // what is hung, that with its sag toward a drip, and the weights
vec3 shifts = vec3(0.0);

// Glaze on another level counts for nothing on top, so a rim stays coated to its edge.
void gather(int x, int z, out ivec4 state, out ivec2 ground) {
    vec2 there = (gl_FragCoord.xy + vec2(x, z)) * texel;
    state = state_at(there);
    ground = floor_at(there);
    float weight = float((2 - abs(x)) * (2 - abs(z))) / 16.0;
    bool level = ground.x == under.x;
    float cover = min(float(level ? state.x : own.x) / float(COAT), 1.0);
    tops += weight * cover * vec3(x, z, 1.0);
    shifts += weight * cover * vec3(level ? state.zw : own.zw, 1.0);
    float sag = 0.9 + 0.025 * float(ground.y & 31);
    walls += (level && ground.y >= 32 ? weight : 0.0) * vec3(state.y, float(state.y) * sag, 1.0);
}

void carry_pigments(vec4 gained) {
    float amount = float(max(own.x, 1));
    vec2 upstream = clamp(4.0 * (gained.xz - gained.yw) / amount, -1.0, 1.0);
    vec2 from = (gl_FragCoord.xy + upstream) * texel;
    low = textureLod(low_map, from, 0.0);
    high = textureLod(high_map, from, 0.0);
    float sum = dot(low + high, vec4(1.0)), scale = sum > 0.0 ? 1.0 / sum : 0.0;
    low *= scale;
    high *= scale;
    for (int i = 0; i < SPLATS; i++) {
        // Near a splat the front can outrun the pigments, and then takes the nearest splat's.
        vec2 off = gl_FragCoord.xy - SPLAT(i).xy;
        float share = poured_by(SPLAT(i)) / amount + (sum > 0.0 ? 0.0 : 1.0 / (1.0 + dot(off, off) * dot(off, off)));
        low += share * vec4(equal(vec4(PIGMENT(i)), vec4(0, 1, 2, 3)));
        high += share * vec4(equal(vec4(PIGMENT(i)), vec4(4, 5, 6, 7)));
    }
    scale = own.x > 0 ? 1.0 / max(dot(low + high, vec4(1.0)), 1e-12) : 0.0;
    low *= scale;
    high *= scale;
}

void main() {
    own = state_at(gl_FragCoord.xy * texel);
    under = floor_at(gl_FragCoord.xy * texel);
    ivec4 east, west, south, north, other;
    ivec2 e, w, s, n, corner;
    gather(1, 0, east, e);
    gather(-1, 0, west, w);
    gather(0, 1, south, s);
    gather(0, -1, north, n);
    gather(0, 0, other, corner);
    gather(1, 1, other, corner);
    gather(-1, 1, other, corner);
    gather(1, -1, other, corner);
    gather(-1, -1, other, corner);
    carry_pigments(vec4(flux(texels_of(east, west, south, north, e, w, s, n), four_of(own, under))));

    vec2 hung = walls.xy / (float(HANGING) * max(walls.z, 0.01));
    vec2 cells = shifts.z > 0.0 ? (shifts.xy / shifts.z - 32768.0) / 256.0 : vec2(0.0);
    shift = vec4(cells / 64.0 + 0.5, sqrt(hung.y / 128.0), 1.0);
    relief = vec4(tops.xy + 128.0 / 255.0, tops.z, hung.x * float(under.y & 31) / float(4 * ((under.y >> 5) + 1)));
}
