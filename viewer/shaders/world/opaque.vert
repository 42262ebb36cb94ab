// Unpacks and lights an opaque hex_vertex. A face is a few pixels as a rule, and software GL shades 16 at a time, so
// all that can be done here is. MERGED is for many tops in one; MELT is for a molten block, and for the true
// surface of any opaque liquid.

layout(location = 0) in vec4 place;  // x, y, z, face
layout(location = 1) in vec4 paint;
layout(location = 2) in vec4 detail; // corner, material, shade, glow

#include "lighting.glsl"
#ifdef MELT
#include "relief.glsl"
#else
#include "shift.glsl"
#endif

// Colours for the screen. Their fourth parts are the place on the face: how far it is toward two edges, up to 1. On a
// merged top, they are x and z in the world.
out vec4 shaded;
out vec4 sunlit;
out vec4 in_shadow_map; // and 1 on a hexagon or 0 on a side; on a merged top, y in the world, or -9 if it moves
#ifdef MELT
out vec4 crust; // its colour for the screen, and how far it has grown
#endif
#ifdef GLAZE
centroid out vec3 position;
flat out vec3 normal;
#define GLAZE_RELAY_OUT
#include "../glaze/glaze_inputs.glsl"
#else
vec3 position, normal;
#endif

void main() {
#ifdef MELT
    position = raised_position(place.xyz);
    normal = raised_normal(place.w);
#else
    position = corner_position(place.xyz + lattice_shift());
    normal = normal_of(place.w);
#endif
    gl_Position = to_clip * vec4(position, 1.0);
    bool is_side = place.w < TOP_FACE;
    vec2 outward = to_corner(corner_of(place.w, detail.x));
    vec2 on_face = is_side ? vec2(ivec2(detail.xx) >> ivec2(0, 1) & 1) * 2.0 - 1.0 : on_hexagon(outward);
    in_shadow_map = vec4(shadow_place(position + normal * 0.12), is_side ? 0.0 : 1.0);
#ifdef GLAZE
    relay_glaze(position.xz - outward);
#endif

    vec3 own = paint.rgb / 255.0;
#ifdef MELT
    // Slow swirls, and sides that are darker than the top, since no light shapes what glows.
    vec2 swirl = wave(position.xz * 0.127 + 0.27 * wave(position.zx * 0.059 + position.y * 0.033));
    float open = 0.8 - 0.13 * (swirl.x + swirl.y) - 0.15 * (1.0 - abs(normal.y));
    vec3 shine = own * own * vec3(0.35 + 1.3 * open, vec2(0.1 + 1.9 * open * open * open));
    float cooled = detail.z / 255.0;
    crust = vec4(to_screen(mix(shine * 0.05, HORIZON, haze_at(position))),
                 min(cooled * cooled * (1.45 - 0.7 * open), 0.9));
#else
    float open = 1.0 - 0.24 * detail.z;
    vec3 shine = own * own * 1.6;
#endif
    vec3 dark, bright, filtered = underwater_filter();
    light_up(position, normal, own, open, shine, detail.w / 255.0, dark, bright);
#ifdef MERGED
    on_face = corner_position(place.xyz).xz;
    in_shadow_map.w = shift.w > 0.0 ? -9.0 : position.y - 0.5;
#elif !defined(MELT)
    float to_middle = is_side ? -0.5 * on_face.y : -0.5 * normal.y;
    filtered *= steady_tone(position + vec3(-outward.x, to_middle, -outward.y));
#endif
    shaded = vec4(to_screen(dark) * filtered, on_face.x);
    sunlit = vec4(to_screen(bright) * filtered, on_face.y);
    if (false_color) {
        sunlit.rgb = own * (normal.y > 0.0 ? 1.0 : 0.8 + 0.1 * dot(normal, sun)) * (1.0 - 0.05 * detail.z);
#ifdef MELT
        sunlit.rgb = own; // a wind's arrow has its own shades
#endif
        shaded.rgb = sunlit.rgb * 0.94;
    }
}
