// The interface: a colour times the atlas's coverage.

uniform sampler2D canvas_atlas;
in vec2 canvas_texel;
in vec4 canvas_tint;
out vec4 canvas_color;

void main() {
    canvas_color = canvas_tint * texelFetch(canvas_atlas, ivec2(canvas_texel), 0).r;
}
