// Spreads the blended puffs, which are at half size, over the frame.

uniform sampler2D cloud_map;

out vec4 pixel;

void main() {
    pixel = texture(cloud_map, (gl_FragCoord.xy + 0.5) / vec2(2 * textureSize(cloud_map, 0)));
}
