// One substep of the classic glaze: a texel takes the average of its neighbourhood.

#include "film.glsl"

out uvec4 next;

void main() {
    int sum = 4;
    for (int z = -1; z <= 1; z++)
        for (int x = -1; x <= 1; x++) sum += state_at(beside(x, z)).x;
    next = uvec4(min(sum / 9 + poured(), MOST), 0, 0, 0);
}
