// A block's corner, for its depth alone.

layout(location = 0) in vec4 place;

#include "relief.glsl"

void main() {
    gl_Position = to_clip * vec4(raised_position(place.xyz), 1.0);
}
