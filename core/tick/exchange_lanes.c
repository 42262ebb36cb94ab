/* The constant vectors of the resolve and commit passes, in a file of their own so that the compiler must load them. */
#include "tick/state.h"

#define FOUR(n) n, n, n, n
#define LANES(n) \
    { FOUR(n), FOUR(n), FOUR(n), FOUR(n), FOUR(n), FOUR(n), FOUR(n), FOUR(n) }

#define PICK(n) \
    { [n] = 255, [(n) + 16] = 255 }
#define OTHERS 0, 128, 160, 192, 32, 64, 96, 0, 224, 32, 64, 96, 128, 160, 192, 224
const struct hex_exchange_lanes hex_exchange_lanes = {
    .flip = LANES(WINNER_FLIP),
    .picks = {PICK(0), PICK(1), PICK(2), PICK(3), PICK(4), PICK(5), PICK(6), PICK(7), PICK(8)},
    .others = {OTHERS, OTHERS}};
