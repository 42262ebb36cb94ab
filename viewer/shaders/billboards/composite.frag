// Spreads the blended puffs, which are drawn small, over the frame.

uniform sampler2D cloud_map;

out vec4 pixel;

void main() {
    vec2 at = gl_FragCoord.xy + 0.5 * float(cloud_scale - 1);
    pixel = texture(cloud_map, at / vec2(cloud_scale * textureSize(cloud_map, 0)));
}
