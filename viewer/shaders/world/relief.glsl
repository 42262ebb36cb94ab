// A vertex's hex_relief, which is all zero but on a flowing liquid.

#include "shift.glsl"

layout(location = 3) in vec2 relief; // rise, thinness
layout(location = 4) in vec4 motion; // normal, current

// The rise joins the whole numbers, so that two chunks still agree exactly.
vec3 raised_position(vec3 lattice) {
    return corner_position(lattice + lattice_shift() + vec3(0.0, relief.x / 32.0, 0.0));
}

// A nappe has also flown out from its lip.
vec3 flown_position(vec3 lattice, float material) {
    return raised_position(lattice) + (material == NAPPE ? vec3(motion.x, 0.0, motion.y) / 32.0 : vec3(0.0));
}

vec3 raised_normal(float face) {
    vec2 tilt = motion.xy / 127.0;
    return face == TOP_FACE ? vec3(tilt.x, sqrt(max(1.0 - dot(tilt, tilt), 0.0)), tilt.y) : normal_of(face);
}
