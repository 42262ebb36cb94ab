// One substep of the glaze that flows: it levels, runs downhill and down walls, and takes its pattern along.

#include "film.glsl"

flat in vec2 fresh_shift; // in cells

out uvec4 next;

// The pattern keeps this share of the glaze's pace. At 1, all of it would come from the splat's few texels.
const float CARRIED = 0.45;

void main() {
    vec2 at = beside(0, 0), e = beside(1, 0), w = beside(-1, 0), s = beside(0, 1), n = beside(0, -1);
    ivec2 under = floor_at(at);
    ivec4 own = state_at(at), east = state_at(e), west = state_at(w), south = state_at(s), north = state_at(n);
    Texels here = four_of(own, under);
    Texels around = texels_of(east, west, south, north, floor_at(e), floor_at(w), floor_at(s), floor_at(n));
    ivec4 gained = flux(around, here), net = gained - flux(here, around);

    // A wall's coat creeps as far down as the glaze above pushes it. What an edit leaves no room for comes back.
    int room = (under.y >> 5) * HANGING - own.y, free = max(own.x - COAT, 0);
    int creep = clamp(HANGING + free / 2 - own.y, 0, min((free + 31) >> 6, 3));
    int hung = clamp(room, -((MOST - own.x) >> 3), creep);
    int amount = own.x + net.x + net.y + net.z + net.w - hung;
    int fresh = under.x == BEYOND ? 0 : min(poured(), MOST - amount);
    amount += fresh;

    const float STRIDE = CARRIED * 256.0 / 3.0;
    vec4 share = vec4(gained);
    vec2 shift = vec2(own.zw);
    vec2 pull = mat4x2(east.zw, west.zw, south.zw, north.zw) * share + STRIDE * (share.xz - share.yw) +
                (fresh_shift * 256.0 + 32768.0) * float(fresh) - shift * (dot(share, vec4(1.0)) + float(fresh));
    next = uvec4(amount, own.y + hung, clamp(shift + pull / float(max(amount, 1)) + 0.5, 0.0, 65535.0));
}
