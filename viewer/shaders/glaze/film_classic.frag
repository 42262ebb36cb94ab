// Puts the classic glaze's amount in maps that can be filtered, as film_show.frag does for the other style.

#include "film.glsl"

layout(location = 2) out vec4 shift;  // the root of the amount
layout(location = 3) out vec4 relief; // its third component passes a half at the threshold

void main() {
    float amount = float(state_at(beside(0, 0)).x);
    shift = vec4(sqrt(amount / float(MOST)));
    relief = vec4(0.5 * amount / float(THRESHOLD));
}
