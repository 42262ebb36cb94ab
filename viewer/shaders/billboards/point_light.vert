// Makes a point light a triangle that faces the eye and holds all that it reaches. A near light's holds the window.

layout(location = 0) in vec4 ball; // middle, radius
layout(location = 1) in float strength;
layout(location = 2) in vec4 paint;
layout(location = 3) in vec4 detail; // the column of its tile, its row in its cube, and the tile's row

uniform vec2 frame_size;

out vec2 slope;      // of the line of sight: right and up, for each cell of depth
flat out vec4 light; // its colour for the screen, and its strength
flat out vec4 body;  // right, up and depth from the eye, in radii; and 1 over the radius
out vec3 sight;
flat out vec4 from_brick;
flat out ivec2 tile;

// As in model/glow_reach.h.
const float CUBE = 8.0, MARGIN = 12.0;
const int BRICK = 32;

void main() {
    mat4 axes = transpose(to_clip);
    vec2 zoom = vec2(length(axes[0].xyz), length(axes[1].xyz)), corner = around_disc(gl_VertexID % 3);
    vec4 middle = to_clip * vec4(ball.xyz, 1.0);
    body = vec4(middle.xy / zoom, middle.w, 1.0) / ball.w;
    corner.y *= upright;
    // As in render/billboard_pass.c.
    slope = body.z < 1.5 ? 1.5 * corner / zoom : body.xy / body.z + corner / (body.z - 0.5);
    gl_Position = vec4(slope * zoom, 0.0, 1.0);
    // A pixel takes the depth of the first of the frame's that it covers, so it must look along that one's line.
    vec2 aim = slope - float(billboard_scale - 1) / (frame_size * zoom);
    vec3 to_rows = vec3(1.0, 1.0, 1.0 / ROW_SPACING);
    sight = (axes[3].xyz + axes[0].xyz / zoom.x * aim.x + axes[1].xyz / zoom.y * aim.y) * to_rows;
    vec3 cube = floor(vec3(ball.xy, ball.z / ROW_SPACING - detail.y + 4.0) / CUBE) * CUBE;
    from_brick = vec4(eye * to_rows - cube + MARGIN, ball.w);
    tile = ivec2(detail.xz) * BRICK;
    light = vec4(paint.rgb / 255.0, strength * (1.0 - haze_at(ball.xyz)) * (1.0 - rim_at(ball.xyz)));
}
