// An agent's model. It is too small to need fading into the sky, so near the rim it is left out.

in vec3 shaded;
in vec3 sunlit;
in vec3 in_shadow_map;
in float faded;

out vec4 pixel;

void main() {
    if (faded > 0.5) discard;
    pixel = vec4(to_screen(mix(shaded, sunlit, sunshine(in_shadow_map))), 1.0);
}
