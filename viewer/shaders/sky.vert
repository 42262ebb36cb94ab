// One triangle over the whole window, behind everything.

uniform mat4 from_clip;

out vec3 toward;

void main() {
    gl_Position = vec4(float(gl_VertexID & 1) * 4.0 - 1.0, float(gl_VertexID & 2) * 2.0 - 1.0, 1.0, 1.0);
    vec4 point = from_clip * gl_Position;
    toward = point.xyz / point.w - eye;
}
