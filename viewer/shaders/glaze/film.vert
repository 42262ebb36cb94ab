// One triangle over the viewport. It hands on the uniforms of film.glsl, which llvmpipe would load for each pixel.

uniform vec2 film_texel, film_fresh_shift;
uniform vec4 film_moving, film_splats[16], film_pigments[4];
uniform float film_rounding;

flat out vec2 texel, fresh_shift;
flat out vec4 moving, first_splats[4], first_pigments;
flat out float rounding;

void main() {
    gl_Position = vec4(float(gl_VertexID & 1) * 4.0 - 1.0, float(gl_VertexID & 2) * 2.0 - 1.0, 0.0, 1.0);
    texel = film_texel;
    fresh_shift = film_fresh_shift;
    moving = film_moving;
    for (int i = 0; i < 4; i++) first_splats[i] = film_splats[i];
    first_pigments = film_pigments[0];
    rounding = film_rounding;
}
