/* What bodies and levelling should come to, worked out the plain way. */
#ifndef HEX_TESTS_PLAIN_COMPONENTS_H
#define HEX_TESTS_PLAIN_COMPONENTS_H

#include "support.h"

/* A liquid's density; 0 for a gas, and -1 for a solid. */
int weight_at(const hex_world *world, hex_point at);
void assert_stress_is_depth(hex_sim *sim, const hex_world *world);
/* Whether some ring of trades between bodies would lower the world's weight. */
bool has_ring_that_pays(const hex_world *world);

#endif
