// Unpacks and lights a see-through hex_vertex.

layout(location = 0) in vec4 place;  // x, y, z, face
layout(location = 1) in vec4 paint;
layout(location = 2) in vec4 detail; // corner, material, shade, glow

#include "liquid.glsl"
#include "relief.glsl"

const int SKIRT_SAMPLES = 17; // these are a hex_sea_skirt
uniform vec4 skirt_span;
uniform vec4 skirt_depths[SKIRT_SAMPLES];

out float skirt_depth;
out vec4 sight;   // from the eye, and foam up to 1
out vec4 shallow; // the colour of a film, for the screen, and its opacity
out vec4 deep;    // the colour of a great depth, and how fast a cell of depth leads to it; of a drop, the place on it,
                  // its grain and its whiteness
flat out vec4 surface; // 1 if it is open to the sky, 1 for a side, how well it foams, and 1 for a drop
#ifndef CALM
out vec4 swell; // x and z of the normal, and of the current in cells a tick
out float thinness;
#endif
#ifdef GLAZE
flat out vec3 face_normal;
#endif

// The depth of the liquid at the world's sides, by how near each is.
float skirt_depth_at(vec2 at) {
    vec2 share = clamp((at - skirt_span.xy) / (skirt_span.zw - skirt_span.xy), 0.0, 0.999);
    vec2 along = share * float(SKIRT_SAMPLES - 1);
    ivec2 first = ivec2(along);
    vec4 depths = vec4(mix(skirt_depths[first.y].xy, skirt_depths[first.y + 1].xy, fract(along.y)),
                       mix(skirt_depths[first.x].zw, skirt_depths[first.x + 1].zw, fract(along.x)));
    vec4 away = vec4(share.x, 1.0 - share.x, share.y, 1.0 - share.y) + 0.02, weights = 1.0 / (away * away * away);
    return dot(depths, weights) / dot(vec4(1.0), weights);
}

// Spreads a falling cell's quad to face the eye, and draws it out along its way: the more so, the denser the fall is.
vec3 streak_corner(vec3 middle, vec2 corner, float density) {
    // Cells fly along the grid's sides, so in a dense fall their slants would cross.
    vec3 back = normalize(vec3(-motion.z, 24.0 + 200.0 * max(density - 0.6, 0.0), -motion.w));
    vec3 ahead = normalize(middle - eye), rising = back - ahead * dot(ahead, back);
    float aslant = length(rising);
    vec3 along = aslant > 0.001 ? rising / aslant : vec3(1.0, 0.0, 0.0);
    // A distant drop is drawn larger than it is, or rain would not show.
    float bead = clamp(0.0024 * distance(middle, eye), 0.27, 0.5);
    float radius = mix(bead, 0.95, density), reach = max(mix(2.6 * bead, 2.7, density) * aslant, radius);
    // A thrown cell has little behind it, or it would stand out over the lip that it has left.
    if (motion.zw != vec2(0.0)) middle -= back * 0.7 * (reach - radius);
    return middle - ahead * 0.7 * density + along * reach * corner.y + cross(along, ahead) * radius * corner.x;
}

void main() {
    vec3 position = flown_position(place.xyz, detail.y), normal = normal_of(place.w);
#ifndef CALM
    swell = motion / vec4(127.0, 127.0, 64.0, 64.0);
    if (detail.y == NAPPE) swell.xy = vec2(0.0);
    thinness = relief.y / 255.0;
#endif
#ifdef GLAZE
    face_normal = normal;
#endif

    vec4 color = paint / 255.0;
    float ratio = floor(detail.z / 16.0), foam = (detail.z - 16.0 * ratio) / 15.0, glow = detail.w / 255.0;
    bool solid = detail.y == GLASSY, drop = detail.y == STREAK;
    vec2 corner = vec2(ivec2(detail.xx) >> ivec2(0, 1) & 1) * 2.0 - 1.0;
    float grain = fract(dot(position.xz, vec2(0.618, 0.435)));
    // A fall is white in long ropes.
    vec2 on_fall = vec2(0.55 * (position.x + position.z), 0.13 * position.y + 0.3 * position.z);
    float rope = smoothstep(-0.7, 0.5, noise(on_fall));
    // The cells of a dense fall lie in rows, and their streaks should not.
    vec2 jitter = fract(vec2(7.0, 13.0) * (grain + 0.37 * position.y)) - 0.5;
    vec3 shift = jitter.xyx * vec3(0.7, 1.0, -0.5) * max(2.0 * foam - 1.0, 0.0);
    if (drop) position = streak_corner(position + shift, corner, sqrt(foam));
    gl_Position = to_clip * vec4(position, 1.0);
    // Churned water scatters light, so its faces are lit alike and merge into one mass.
    vec3 facing = mix(normal, vec3(0.0, 1.0, 0.0), solid ? 0.0 : drop ? 1.0 : min(0.5 + 1.5 * foam, 0.92));
    vec3 light = liquid_light(color.rgb, facing, glow);

    // A dye or a glow is in the face itself, and does not turn blue with depth. The dye's share is as in
    // model/cell_color.c.
    float own = max(1.25 * ratio / (ratio + 6.0), glow), haze = haze_at(position);
    // Only what is blue turns green in the shallows.
    vec3 film = light * 0.9 + vec3(0.10 * light.g, vec2(0.34, 0.06) * max(light.b - light.r, 0.0));
    vec3 plain = light * mix(0.75, 1.0, glow);
    film = solid ? light : mix(film, plain, drop ? max(own, 0.7 - 2.0 * foam) : own);
    shallow = vec4(to_screen(mix(film, HORIZON, haze)) * underwater_filter(),
                   solid ? color.a : mix(color.a * 0.85, 1.0, 0.8 * own * color.a));
    deep = vec4(deep_color(light, own, glow, haze), solid ? 0.0 : 0.5 * color.a);
    if (drop) deep = vec4(corner, grain + jitter.x, rope);
    if (false_color) shallow = color;
    sight = vec4(position - eye, foam);
    skirt_depth = skirt_depth_at(position.xz);
    surface = vec4(detail.y == LIQUID_SURFACE, place.w < TOP_FACE && detail.y != LIQUID_SURFACE,
                   min(2.0 - 2.0 * color.a, 1.0) * (1.0 - 0.6 * own) * (1.0 - glow), drop);
}
