// A vertex's hex_shift, which is all zero but on a displaced cell, or on a liquid that meets one.

layout(location = 5) in vec4 shift; // toward side 0, up, toward side 1; and 1 on the displaced cell itself

// In steps of the lattice. It is exact, so that two chunks still agree on a corner.
vec3 lattice_shift() {
    return vec3(2.0 * shift.x + shift.z, 8.0 * shift.y, 3.0 * shift.z) / 128.0;
}

// A tone goes by the place, so on a cell that moves it would flicker.
float steady_tone(vec3 middle) {
    return shift.w > 0.0 ? 1.0 : tone_of(middle);
}
