// A point light on the opaque blocks near it, and its halo in the air. The result is premultiplied by its alpha.

uniform sampler2D depth_map;

in vec2 slope;
flat in vec4 light;
flat in vec4 body;

out vec4 pixel;

void main() {
    float depth = eye_depth(texelFetch(depth_map, ivec2(gl_FragCoord.xy) * billboard_scale, 0).r) * body.w;
    vec3 to_ground = vec3(slope, 1.0) * depth - body.xyz;
    vec2 on_disc = slope * body.z - body.xy;
    float in_air = max(1.0 - dot(on_disc, on_disc), 0.0), on_ground = max(1.0 - dot(to_ground, to_ground), 0.0);
    // The halo fades as the eye comes near, or it would fog the view.
    float halo = in_air * in_air * in_air * clamp(0.5 + to_ground.z, 0.0, 1.0) * smoothstep(1.0, 3.0, body.z);
    float amount = light.a * (0.13 * halo + 0.15 * on_ground * on_ground);
    pixel = vec4(light.rgb, 0.55) * amount;
}
