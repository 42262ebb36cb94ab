// A block's corner as the sun sees it.

layout(location = 0) in vec4 place;

uniform mat4 to_clip;
uniform vec3 chunk_origin;

void main() {
    gl_Position = to_clip * vec4(corner_position(chunk_origin, place.xyz), 1.0);
}
