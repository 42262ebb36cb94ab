// Makes a hex_billboard a triangle that faces the eye and holds a disc, and lights it.

layout(location = 0) in vec4 ball;   // middle, radius
layout(location = 1) in float thickness;
layout(location = 2) in vec4 paint;  // colour, glow
layout(location = 3) in vec4 detail; // immersed, grain, cover

uniform sampler2D front_layer_map;

out vec2 on_disc; // 1 is at its edge
out vec3 color;   // for the screen
flat out vec4 body;  // depth, radius, thickness, immersed
flat out vec3 flame; // glow, taper, lean

void main() {
    on_disc = around_disc(gl_VertexID % 3);
    vec3 across = vec3(to_clip[0].x, to_clip[1].x, to_clip[2].x);
    vec3 along = vec3(to_clip[0].y, to_clip[1].y, to_clip[2].y);
    vec3 right = normalize(across), up = normalize(along) * upright;
    float depth = (to_clip * vec4(ball.xyz, 1.0)).w, glow = paint.a / 255.0, grain = detail.y / 255.0;

    // One that would fall between the pixels is spread thinner.
    float pixel_size = 2.0 * depth / (length(along) * float(textureSize(front_layer_map, 0).y));
    float radius = max(ball.w, 1.5 * pixel_size);
    float fade = (ball.w * ball.w) / (radius * radius);

    // A flame stands up, as seen from the side.
    float taper = glow * up.y;
    vec2 offset = vec2(on_disc.x, on_disc.y * (1.0 + taper * (0.35 + 0.7 * grain)) + 0.45 * taper) * radius;
    gl_Position = to_clip * vec4(ball.xyz + right * offset.x + up * offset.y, 1.0);

    float sunny = sunshine(shadow_place(ball.xyz));
    float facing = dot(right * on_disc.x + up * on_disc.y, sun);
    vec3 lit = SKYLIGHT + 0.1 * DIMMING * DIMMING + SUNLIGHT * (0.3 + 0.7 * sunny) * (0.72 - 0.55 * detail.z / 255.0);
    vec3 own = paint.rgb / 255.0;
    vec3 shown = to_screen(mix(own * own * lit, HORIZON, haze_at(ball.xyz)));
    color = mix(shown * 0.96 + (0.5 * DIMMING + 0.5 * shown) * (0.09 * grain - 0.04 + 0.16 * facing), own,
                false_color ? 1.0 : glow);
    body = vec4(depth, radius, thickness * fade * (1.0 - rim_at(ball.xyz)), detail.x);
    flame = vec3(glow, taper, (fract(grain * 16.0) - 0.5) * taper);
}
