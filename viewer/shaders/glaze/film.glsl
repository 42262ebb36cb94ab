// What the film's passes share. Amounts are whole numbers, so that none is lost and every GPU gets the same.

// The amount on top, the amount on the wall below, and x and z of the pattern's shift in 256ths of a cell.
uniform highp usampler2D state_map;
// `top` and `wall` of a hex_column_texel.
uniform highp usampler2D floor_map;
flat in vec2 texel;     // 1 over the maps' size
flat in vec4 moving;    // the middles of the first and the last texel that this pass covers
flat in float rounding; // from 0 to 1, and different in each substep, so that a trickle adds up

// A splat is x, z, 1 over the radius squared, and the amount at the middle. One that is not in use has the pigment -1.
#ifdef MANY_SPLATS
const int SPLATS = 16;
uniform vec4 film_splats[16], film_pigments[4];
#define SPLAT(i) film_splats[i]
#define PIGMENT(i) film_pigments[i / 4][i % 4]
#else
const int SPLATS = 4;
flat in vec4 first_splats[4], first_pigments;
#define SPLAT(i) first_splats[i]
#define PIGMENT(i) first_pigments[i]
#endif

const int COAT = 1024;   // this much clings to a texel, and the rest can run
const int CELL = 16384;  // this much is as deep as a cell
const int HANGING = 512; // this much on a texel's wall reaches a cell down
const int MOST = 65535;
const int BEYOND = 65535;
const int THRESHOLD = 128; // the classic style shows where there is more

// Nothing crosses the edge of what moves: past it, a texel finds itself.
vec2 beside(int x, int z) {
    return clamp(gl_FragCoord.xy + vec2(x, z), moving.xy, moving.zw) * texel;
}

// Not texelFetch, for which llvmpipe looks up the level's size and place anew for each pixel.
ivec4 state_at(vec2 at) {
    return ivec4(textureLod(state_map, at, 0.0));
}

ivec2 floor_at(vec2 at) {
    return ivec2(textureLod(floor_map, at, 0.0).xy);
}

float poured_by(vec4 splat) {
    vec2 off = gl_FragCoord.xy - splat.xy;
    return splat.w * max(1.0 - dot(off, off) * splat.z, 0.0);
}

int poured() {
    float sum = rounding;
    for (int i = 0; i < SPLATS; i++) sum += poured_by(SPLAT(i));
    return int(sum);
}

// Four texels, one in each component.
struct Texels {
    ivec4 amount, hung, top, stretch;
};

Texels texels_of(ivec4 a, ivec4 b, ivec4 c, ivec4 d, ivec2 under_a, ivec2 under_b, ivec2 under_c, ivec2 under_d) {
    return Texels(ivec4(a.x, b.x, c.x, d.x), ivec4(a.y, b.y, c.y, d.y),
                  ivec4(under_a.x, under_b.x, under_c.x, under_d.x),
                  ivec4(under_a.y, under_b.y, under_c.y, under_d.y) & 31);
}

Texels four_of(ivec4 state, ivec2 under) {
    return Texels(state.xxxx, state.yyyy, under.xxxx, under.yyyy & 31);
}

// What runs from one texel to the next in a substep. Both work it out alike. It passes a wall once the drip is down.
ivec4 flux(Texels from, Texels to) {
    ivec4 fall = clamp(from.top - to.top, -120, 120), free = max(from.amount - COAT, 0);
    ivec4 head = free - max(to.amount - COAT, 0) + fall * CELL;
    ivec4 passes = ivec4(greaterThanEqual(from.hung * from.stretch, fall * (4 * HANGING)));
    return (max(min(min(head, free), MOST - to.amount), 0) * 7 >> 5) * passes;
}
