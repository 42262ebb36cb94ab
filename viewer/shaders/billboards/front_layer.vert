// A see-through block's corner, with no more than its colour.

layout(location = 0) in vec4 place;
layout(location = 1) in vec4 paint;
layout(location = 2) in vec4 detail; // corner, material, shade, glow

#include "../world/relief.glsl"

flat out vec4 color;

void main() {
    gl_Position = to_clip * vec4(flown_position(place.xyz, detail.y), 1.0);
    color = paint / 255.0 * vec4(DIMMING, 1.0);
}
