/* The glaze's steps and the classic picture in plain C, one texel at a time, over the whole film. */
#ifndef HEX_TESTS_PLAIN_GLAZE_H
#define HEX_TESTS_PLAIN_GLAZE_H

#include "gl_fixture.h"

enum { THRESHOLD = 128 };

void model_average(sheet *state, int steps);
/* The shift is left alone. It takes the heights from the fixture's cells, and only each drip's luck from its glaze. */
void model_flow(sheet *state, const fixture *world, int steps);

/* Between texels, whose middles are at halves. It is a half at the threshold, and at most 1. */
double model_wetness(const sheet *state, double x, double z);

#endif
