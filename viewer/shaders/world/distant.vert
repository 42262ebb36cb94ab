// An opaque hex_vertex so far off that its face is a few pixels, and can take its shadow and sheen from its corners.
// With IMPOSTOR, it is a corner of one triangle round a top.

layout(location = 0) in vec4 place;  // x, y, z, face
layout(location = 1) in vec4 paint;
layout(location = 2) in vec4 detail; // corner, material, shade, glow

#include "lighting.glsl"
#include "shift.glsl"
#ifdef GLAZE
#include "../glaze/glaze.glsl"
#endif

out vec3 shown;
#ifdef IMPOSTOR
out vec2 on_face;
#endif

void main() {
    vec3 position = corner_position(place.xyz + lattice_shift());
    gl_Position = to_clip * vec4(position, 1.0);
#ifdef IMPOSTOR
    vec3 normal = vec3(0.0, 1.0, 0.0), outward = normal_of(detail.x);
    vec3 middle = position - outward - 0.5 * normal;
    on_face = on_hexagon(outward.xz);
    position -= 0.55 * outward;
    float occlusion = detail.z / 12.0 - 4.0; // as in mesh/draw_list.c
#else
    vec3 normal = normal_of(place.w);
    vec2 outward = to_corner(corner_of(place.w, detail.x));
    vec3 middle = position - vec3(outward.x, detail.x < 2.0 ? -0.5 : 0.5, outward.y);
    position.y = mix(position.y, middle.y, 0.3);
    float occlusion = detail.z;
#endif
    vec3 own = paint.rgb / 255.0, shaded, sunlit;
    light_up(position, normal, own, 1.0 - 0.24 * occlusion, own * own * 1.6, detail.w / 255.0, shaded, sunlit);
    float sunny = sunshine(shadow_place(position + normal * 0.12));
    shown = to_screen(mix(shaded, sunlit, sunny)) * underwater_filter() * steady_tone(middle);
#ifdef GLAZE
    shown = glazed(shown, position, normal, sunny).rgb;
#endif
}
