// See-through blocks. A liquid hides and darkens what is behind it by how thick it is, and its open surface ripples
// and mirrors the sky. The result is premultiplied by its alpha. CALM is for liquid that is level and still.

#include "distance_fade.glsl"
#include "liquid.glsl"

uniform sampler2D depth_map;
uniform sampler2D exit_map;
uniform vec2 world_span; // along x and z

in vec4 sight;
in vec4 shallow;
in vec4 deep;
flat in vec4 surface;
in float skirt_depth;
#ifndef CALM
const float DRIFT_TICKS = 16.0; // as in render/pass_programs.c
uniform float drift; // the tick, within DRIFT_TICKS
in vec4 swell;
in float thinness;
#endif
#ifdef GLAZE
flat in vec3 face_normal;
#include "../glaze/glaze.glsl"
#endif

out vec4 pixel;

#define FOAM (vec3(0.93, 0.97, 1.0) * DIMMING)

// The cells of liquid along the line of sight. That is known for the nearest liquid. One behind it is taken to reach
// the ground if this is its top, and else to be a few cells thick. `last` is x and z of where it ends.
float thickness(float far, float descent, out vec2 last) {
    ivec2 at = ivec2(gl_FragCoord.xy);
    float ground = texelFetch(depth_map, at, 0).r, exit = texelFetch(exit_map, at, 0).r;
    float own = depth_curve.x - gl_FragCoord.z;
    bool nearest = exit > gl_FragCoord.z + 0.0004 * own;
    float end = nearest ? min(ground, exit) : ground;
    float most = nearest || (surface.y == 0.0 && ground < 1.0) ? (eye.y + sight.y) / max(descent, 0.001) : 3.0;
    float stretch = own / (depth_curve.x - end);
    last = eye.xz + sight.xz * stretch;
    // A sea does not grow shallow where the world ends, so a line from its top that leaves by the side goes on down.
    vec2 margin = 0.5 * world_span - abs(last + 0.25 - 0.5 * world_span);
    bool leaves = surface.x > 0.0 && ground == 1.0 && min(margin.x, margin.y) < 1.5;
    return clamp(max((stretch - 1.0) * far, leaves ? skirt_depth / max(descent, 0.001) : 0.0), 0.0, most);
}

// A falling cell: a bead with a gleam if it is alone, and among others a soft bundle of white threads.
vec4 falling() {
    float density = min(2.5 * sight.w, 1.0);
    vec2 at = vec2(deep.x * (1.0 + (1.0 - density) * 0.9 * max(deep.y + 0.4, 0.0) * (deep.y + 0.4)), deep.y);
    float inside = max(1.0 - dot(at, at), 0.0);
    vec2 gleam = at - vec2(0.35, -0.3);
    vec2 threads = wave(deep.x * vec2(1.3, 2.9) + deep.z * vec2(3.0, 7.0) + deep.y * vec2(0.05, -0.1));
    float thread = 0.5 + 0.3 * threads.x + 0.2 * threads.y;
    float white = mix(0.1 + 0.9 * max(1.0 - 9.0 * dot(gleam, gleam), 0.0), 0.3 + 0.3 * thread + 0.45 * deep.w, density);
    float alpha = mix(min(5.0 * inside, 0.8), min(1.5 * inside, 1.0) * inside * (0.7 + 0.25 * thread), density);
    return vec4(mix(shallow.rgb, FOAM, white * surface.z), 1.0) * alpha;
}

#ifndef CALM
// Ripples, and the grain of foam, as the current carries them. Two sets take turns, and each starts again while it is
// faded out, so that neither is drawn out far. In still water they are one.
vec3 carried_ripples(vec3 position) {
    vec2 ages = fract(drift / DRIFT_TICKS + vec2(0.0, 0.5)) - 0.5;
    vec2 way = swell.zw * DRIFT_TICKS / (1.0 + 2.0 * length(swell.zw));
    vec2 first = position.xz - way * ages.x, second = position.xz - way * ages.y;
    const mat2 TURN = mat2(1.6, 0.9, -0.9, 1.6); // off the noise's axes
    vec2 rise = position.y * vec2(0.35, 0.2);
    return mix(vec3(ripples(first), noise(TURN * first + rise)), vec3(ripples(second), noise(TURN * second + rise)),
               2.0 * abs(ages.x));
}
#endif

void main() {
    float far = length(sight.xyz);
    vec3 toward = sight.xyz / far, position = eye + sight.xyz;
    vec2 last;
    // Under a top, mostly the true depth counts.
    float depth = thickness(far, -toward.y, last) * mix(0.25 + 0.75 * abs(toward.y), 0.5, surface.y) + surface.y;
#ifndef CALM
    depth = min(depth, (1.0 - thinness) / max(thinness, 0.001));
    depth = mix(depth, 3.5, min(3.0 * sight.w, 1.0));
#endif
    depth *= deep.a;
    float murk = 1.0 - 1.0 / (1.0 + depth * (1.0 + depth * (0.5 + 0.25 * depth)));
#ifdef SEA
    // Toward an open side the bed fades from sight, since the sea past it has none.
    vec2 inland = to_open_sea(position.xz), room = max(min(inland, to_open_sea(last)), 0.001);
    float shelf = room.x * room.y / ((room.x + room.y) * (2.0 + min(10.0 * depth, 12.0))); // round at a corner
    murk = mix(murk, 1.0, (1.0 - smoothstep(0.0, 1.0, shelf)) * clamp(sea_top + 5.0 - position.y, 0.0, 1.0));
#endif
    float alpha = mix(shallow.a, 1.0, murk);
    vec3 shown = mix(shallow.rgb, deep.rgb, murk * murk * (0.4 + 0.6 * murk));
    float open = surface.x;

#ifdef CALM
    vec2 ripple = ripples(position.xz), lean = vec2(0.0);
#else
    // A gentle slope is made to look steeper, or a swell would hardly show.
    vec3 carried = carried_ripples(position);
    vec2 ripple = carried.xy, lean = swell.xy * 5.0 / (1.0 + 8.0 * length(swell.xy));
    // But not so steep that it would face away from the eye.
    float away = max(dot(lean, toward.xz), 0.0);
    lean *= (abs(toward.y) + 0.001) / (abs(toward.y) + 0.001 + away);
    shown *= 1.0 + 0.4 * dot(lean, sun.xz) + 0.25 * dot(lean, toward.xz);
    // On a top, foam is a lace along the ripples. On a side it is streaks, which run on from cell to cell.
    vec2 streaks = wave(position.xz * vec2(1.9, 1.3) + position.zx * vec2(0.7, -0.9) +
                        position.y * vec2(0.05, -0.07) + 0.3 * ripple);
    vec2 off = abs(ripple + vec2(0.35, -0.35) * carried.z);
    float net = 0.6 - 1.5 * min(off.x, off.y) + 0.4 * carried.z;
    float lace = mix(net, 0.4 * (streaks.x + streaks.y), surface.y);
    float foam = smoothstep(0.03, 0.45, sight.w) * surface.z;
    foam *= 0.2 + 0.8 * smoothstep(0.0, 0.9, 0.8 * lace + 1.5 * sight.w - 0.45);
    shown = mix(shown, FOAM, foam * (0.86 + 0.14 * min(lace + 0.5 * carried.z, 1.0)));
    alpha = mix(alpha, 1.0, foam);
    open *= 1.0 - foam;
#endif

    pixel = mirrored(vec4(shown, 1.0) * alpha, toward, far, ripple, lean, open);
#ifdef SEA
    // The world's side is no face where the sea goes on.
    if (min(inland.x, inland.y) < 0.0 && surface.y > 0.0 && position.y < sea_top) pixel = vec4(0.0);
#endif
#ifndef CALM
    pixel *= (1.0 - 0.45 * thinness) * (1.0 - smoothstep(0.9, 1.0, thinness));
#endif
#ifdef GLAZE
    vec4 coat = glazed(pixel.rgb, position, face_normal, sunshine(shadow_place(position + face_normal * 0.12)));
    pixel = vec4(coat.rgb, mix(pixel.a, 1.0, coat.a));
#endif
#ifndef CALM
    if (surface.w > 0.0) pixel = falling();
#endif
    pixel = into_nothing(pixel);
}
