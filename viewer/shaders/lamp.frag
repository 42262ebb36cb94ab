// A lamp's light on the opaque blocks near it, and its halo in the air. The result is premultiplied by its alpha.

uniform sampler2D depth_map;

in vec2 on_disc;
flat in vec4 light;
flat in vec2 body;

out vec4 pixel;

void main() {
    float behind = (eye_depth(texelFetch(depth_map, ivec2(gl_FragCoord.xy) * cloud_scale, 0).r) - body.x) / body.y;
    float in_air = max(1.0 - dot(on_disc, on_disc), 0.0), on_ground = max(in_air - behind * behind, 0.0);
    float halo = in_air * in_air * in_air * clamp(0.5 + behind, 0.0, 1.0);
    float amount = light.a * (0.13 * halo + 0.15 * on_ground * on_ground);
    pixel = vec4(light.rgb, 0.55) * amount;
}
