// One triangle over the whole window, behind everything.

out vec3 toward; // from the eye, to one cell in front of it

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    corner.y *= upright;
    gl_Position = vec4(corner, 1.0, 1.0);
    mat4 axes = transpose(to_clip);
    vec3 right = axes[0].xyz, up = axes[1].xyz;
    toward = axes[3].xyz + right * corner.x / dot(right, right) + up * corner.y / dot(up, up);
}
