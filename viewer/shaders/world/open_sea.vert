// A face of the open sea. That reaches past the far plane, so a second instance lies behind all else, and fills in.

uniform vec3 corners[4];

out vec3 sight;

void main() {
    sight = corners[gl_VertexID] - eye;
    gl_Position = to_clip * vec4(corners[gl_VertexID], 1.0);
    if (gl_InstanceID == 1) gl_Position.z = 0.9999995 * gl_Position.w;
}
