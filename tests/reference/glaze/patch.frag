// A flat patch of a grey block's face, glazed by the real function.

#include "../../../viewer/shaders/glaze/glaze.glsl"

uniform vec3 origin, right, up, normal;

out vec4 pixel;

void main() {
    pixel = glazed(vec3(0.5), origin + gl_FragCoord.x * right + gl_FragCoord.y * up, normal, 1.0);
}
