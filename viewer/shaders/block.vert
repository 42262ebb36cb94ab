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
flat out vec3 surface; // material, glow, haze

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
    shade = detail.z;
    float far = distance(position, eye) / haze_distance;
    surface = vec3(detail.y, detail.w / 255.0, 1.0 - exp(-far * far * 1.5));
}
