// A see-through block's corner, with no more than its colour.

layout(location = 0) in vec4 place;
layout(location = 1) in vec4 paint;

#include "../world/relief.glsl"

flat out vec4 color;

void main() {
    gl_Position = to_clip * vec4(raised_position(place.xyz), 1.0);
    color = paint / 255.0;
}
