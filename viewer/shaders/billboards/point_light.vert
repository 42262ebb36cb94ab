// Makes a point light a triangle that faces the eye and holds all that it reaches. A near light's holds the window.

layout(location = 0) in vec4 ball; // middle, radius
layout(location = 1) in float strength;
layout(location = 2) in vec4 paint;

out vec2 slope;      // of the line of sight: right and up, for each cell of depth
flat out vec4 light; // its colour for the screen, and its strength
flat out vec4 body;  // right, up and depth from the eye, in radii; and 1 over the radius

void main() {
    mat4 axes = transpose(to_clip);
    vec2 zoom = vec2(length(axes[0].xyz), length(axes[1].xyz)), corner = around_disc(gl_VertexID % 3);
    vec4 middle = to_clip * vec4(ball.xyz, 1.0);
    body = vec4(middle.xy / zoom, middle.w, 1.0) / ball.w;
    corner.y *= upright;
    // As in render/billboard_pass.c.
    slope = body.z < 1.5 ? 1.5 * corner / zoom : body.xy / body.z + corner / (body.z - 0.5);
    gl_Position = vec4(slope * zoom, 0.0, 1.0);
    light = vec4(paint.rgb / 255.0, strength * (1.0 - haze_at(ball.xyz)) * (1.0 - rim_at(ball.xyz)));
}
