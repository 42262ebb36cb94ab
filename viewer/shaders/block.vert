// Unpacks a hex_vertex, and does the lighting that need not be done for each pixel.

layout(location = 0) in vec4 place;  // x, y, z, face
layout(location = 1) in vec4 paint;
layout(location = 2) in vec4 detail; // corner, material, shade, glow

uniform mat4 to_clip;
uniform mat4 to_shadow;
uniform vec3 chunk_origin;

out vec3 position;
out vec3 in_shadow_map;
out vec2 on_face; // from the face's middle; 1 is at its edge
out float shade;
flat out vec4 color;
flat out vec3 normal;
flat out vec4 surface; // material, glow, haze, and the share of a dye or of a crust

void main() {
    const float SIXTH = 1.0471976;
    position = corner_position(chunk_origin, place.xyz);
    gl_Position = to_clip * vec4(position, 1.0);

    if (place.w < TOP_FACE) {
        normal = vec3(cos(place.w * SIXTH), 0.0, sin(place.w * SIXTH));
        on_face = vec2(mod(detail.x, 2.0), floor(detail.x / 2.0)) * 2.0 - 1.0;
    } else {
        normal = vec3(0.0, place.w == TOP_FACE ? 1.0 : -1.0, 0.0);
        on_face = vec2(cos((detail.x - 0.5) * SIXTH), sin((detail.x - 0.5) * SIXTH)) / ROW_SPACING;
    }

    in_shadow_map = (to_shadow * vec4(position + normal * 0.12, 1.0)).xyz * 0.5 + 0.5;
    color = paint / 255.0;
    color.rgb *= color.rgb;
    float ratio = floor(detail.z / 16.0), share = 1.25 * ratio / (ratio + 6.0); // as in tint.c
    shade = detail.y == MATTE ? detail.z : mod(detail.z, 16.0) / 15.0;
    if (detail.y == MOLTEN) {
        // Slow swirls, and sides that are darker than the top, since no light shapes what glows.
        vec3 swirl = sin(position.xzy * 0.8 + 1.7 * sin(position.zxx * 0.37 + position.yyz * 0.21));
        shade = 0.9 + 0.55 * (swirl.x + swirl.y) + 0.7 * (1.0 - abs(normal.y));
        share = detail.z / 255.0;
    }
    float far = distance(position, eye) / haze_distance;
    surface = vec4(detail.y, detail.w / 255.0, 1.0 - exp(-far * far * 1.5), share);
}
