// A point light on the opaque blocks near it, and its halo in the air. The result is premultiplied by its alpha.

uniform sampler2D depth_map;
uniform highp usampler2D glow_map; // see model/glow_reach.h
#ifdef DAY
uniform sampler2D scene_map;
#endif

in vec2 slope;
in vec3 sight; // the same in the world's cells and rows
flat in vec4 light;
flat in vec4 body;
flat in vec4 from_brick; // the eye, from the middle of the bottom of its brick's first cell; and the radius
flat in ivec2 tile;

out vec4 pixel;

// How far the light goes round what is opaque to get to a depth, in radii and squared.
float detour(float depth) {
    vec3 at = from_brick.xyz + sight * (depth * from_brick.w);
    // Of the two rows beside it, the one with the nearer middle.
    float row = floor(at.z), across = at.x - 0.5 * mod(row, 2.0), off = abs(fract(across) - 0.5);
    float next = step(0.5 + (off - 0.25) / 1.5, at.z - row);
    row += next;
    vec3 cell = vec3(floor(at.x + 0.5 - 0.5 * mod(row, 2.0)), floor(at.y), row);
    ivec3 within = ivec3(clamp(cell, 0.0, 31.0));
    uvec4 bits = texelFetch(glow_map, tile + within.zy, 0) >> uint(within.x) & 1u;
    float steps = 14.0 - float(int(bits.x | bits.y << 1 | bits.z << 2 | bits.w << 3));
    float length = max(steps, 0.0) * ROW_SPACING * body.w;
    return length * length;
}

float depth_at(ivec2 by) {
    return eye_depth(texelFetch(depth_map, ivec2(gl_FragCoord.xy) * billboard_scale + by, 0).r) * body.w;
}

#ifdef DAY
// The cosine between the way to the light and the normal of the face at a depth.
float facing(float depth, vec3 to_ground) {
    vec2 by = vec2(dFdx(slope.x), dFdy(slope.y)) / float(billboard_scale);
    vec2 tilt = (vec2(depth_at(ivec2(1, 0)), depth_at(ivec2(0, 1))) - depth) / by;
    return dot(normalize(vec3(-tilt, depth + dot(tilt, slope))), normalize(to_ground));
}
#endif

void main() {
    float depth = depth_at(ivec2(0));
    vec3 to_ground = vec3(slope, 1.0) * depth - body.xyz;
    vec2 on_disc = slope * body.z - body.xy;
    // A face has the light of the cell in front of it, and a halo ends there.
    float in_front = depth - 0.3 * body.w;
    float on_ground = max(1.0 - max(dot(to_ground, to_ground), detour(in_front)), 0.0);
    float in_air = max(1.0 - max(dot(on_disc, on_disc), detour(min(in_front, body.z))), 0.0);
    // The halo fades as the eye comes near, or it would fog the view.
    float halo = in_air * in_air * in_air * clamp(0.5 + to_ground.z, 0.0, 1.0) * smoothstep(1.0, 3.0, body.z);
#ifdef DAY
    // By night it brings back the colours that the ground has by day. What is too bright for that glows itself.
    vec3 seen = texelFetch(scene_map, ivec2(gl_FragCoord.xy), 0).rgb, by_day = seen / DIMMING;
    // What is turned away, such as the outside of a hut, gets only what is scattered.
    on_ground *= mix(0.45, 1.0, smoothstep(-0.4, 0.1, facing(depth, to_ground)) * darkness + 1.0 - darkness);
    float restored = darkness * on_ground * on_ground * min(2.2 * light.a, 0.9) *
                     (1.0 - smoothstep(1.1, 1.5, max(by_day.r, max(by_day.g, by_day.b))));
    vec3 lit = max(by_day * mix(light.rgb, vec3(1.0), 0.12), seen);
    float amount = light.a * (0.13 * halo + 0.15 * on_ground * on_ground * (1.0 - 0.7 * darkness));
    pixel = vec4(light.rgb, 0.55) * amount + vec4(lit - 0.2 * seen, 0.8) * restored;
#else
    float amount = light.a * (0.13 * halo + 0.15 * on_ground * on_ground);
    pixel = vec4(light.rgb, 0.55) * amount;
#endif
}
