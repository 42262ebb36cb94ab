// Makes a lamp a triangle that faces the eye and holds a disc as wide as its light reaches.

layout(location = 0) in vec4 ball; // middle, radius
layout(location = 1) in float strength;
layout(location = 2) in vec4 paint;

out vec2 on_disc;    // 1 is at its edge
flat out vec4 light; // its colour for the screen, and its strength
flat out vec2 body;  // depth, radius

void main() {
    on_disc = around_disc(gl_VertexID % 3);
    mat4 axes = transpose(to_clip);
    vec3 offset = normalize(axes[0].xyz) * on_disc.x + normalize(axes[1].xyz) * on_disc.y * upright;
    gl_Position = to_clip * vec4(ball.xyz + offset * ball.w, 1.0);
    body = vec2(gl_Position.w, ball.w);
    light = vec4(paint.rgb / 255.0, strength * (1.0 - haze_at(ball.xyz)));
}
