// Spreads the blended billboards, which are drawn small, over the frame.

uniform sampler2D billboard_map;

out vec4 pixel;

void main() {
    vec2 at = gl_FragCoord.xy + 0.5 * float(billboard_scale - 1);
    pixel = texture(billboard_map, at / vec2(billboard_scale * textureSize(billboard_map, 0)));
}
