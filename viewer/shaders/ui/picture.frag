// The picture in the interface.

uniform sampler2D canvas_atlas;
in vec2 canvas_texel;
in vec4 canvas_tint;
out vec4 canvas_color;

void main() {
    canvas_color = canvas_tint * vec4(texelFetch(canvas_atlas, ivec2(canvas_texel), 0).rgb, 1.0);
}
