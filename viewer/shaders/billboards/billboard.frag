// A soft ball of gas, or a tongue of flame. The result is premultiplied by its alpha.

uniform sampler2D depth_map;
uniform sampler2D front_layer_map;
uniform sampler2D front_layer_depth_map;

in vec2 on_disc;
in vec3 color;
flat in vec4 body;  // depth, radius, thickness, immersed
flat in vec3 flame; // glow, taper, lean

out vec4 pixel;

void main() {
    float rise = max(on_disc.y + 0.35, 0.0);
    vec2 at = vec2((on_disc.x - 0.5 * flame.z * rise * rise) * (1.0 + 0.8 * flame.y * rise), on_disc.y);
    float middle = max(1.0 - dot(at, at), 0.0);
    float thickness = body.z * middle * middle * (1.0 + 1.2 * flame.x);

    // Only the part of the ball that is in front of the opaque blocks counts.
    ivec2 place = ivec2(gl_FragCoord.xy);
    float opaque_depth = eye_depth(texelFetch(depth_map, place * billboard_scale, 0).r);
    thickness *= clamp((opaque_depth - body.x) / body.y + 0.6, 0.0, 1.0);

    // A flame is cooler at its edge.
    vec3 shown = mix(color, color * color * vec3(1.0, 0.6, 0.6), flame.x * (1.0 - middle * middle));

    // Behind a see-through face it fades into that block's colour. An impurity in the block itself carries farther.
    vec4 front_layer = texelFetch(front_layer_map, place, 0);
    float behind = max(body.x - eye_depth(texelFetch(front_layer_depth_map, place, 0).r), 0.0);
    float murk = front_layer.a * front_layer.a *
                 mix(4.0 * min(behind, 1.0) + 0.7 * min(behind, 30.0), 0.2 * behind, body.w);
    float clarity = 1.0 / (1.0 + murk * (1.0 + murk * front_layer.a));
    shown = mix(front_layer.rgb * 0.8, shown, 0.2 + 0.8 * clarity);
    thickness *= clarity;

    // A flame gives more light than it hides, so that many together make a brighter core.
    float alpha = 1.0 - 1.0 / (1.0 + thickness * (1.0 + 0.5 * thickness));
    pixel = vec4(shown, 1.0 - 0.3 * flame.x * middle) * alpha;
}
