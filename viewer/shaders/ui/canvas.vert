// The interface's triangles, from pixels with y down.

layout(location = 0) in vec4 pixel_and_texel;
layout(location = 1) in vec4 straight_color;
uniform vec2 canvas_size;
out vec2 canvas_texel;
out vec4 canvas_tint;

void main() {
    canvas_texel = pixel_and_texel.zw;
    canvas_tint = vec4(straight_color.rgb * straight_color.a, straight_color.a);
    gl_Position = vec4((pixel_and_texel.xy / canvas_size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
