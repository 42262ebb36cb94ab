// The numbers that glaze.glsl needs. llvmpipe loads a fragment shader's uniforms anew for each pixel, so a program may
// hand them on from its vertex shader, which defines GLAZE_RELAY_OUT and calls `relay_glaze`; its fragment shader then
// defines GLAZE_RELAY_IN.

uniform vec4 glaze_ground; // the column at the first texel of the columns' and beds' maps, and 1 over their size
uniform vec4 glaze_film;   // its corner, and 1 over its size
uniform highp usampler2D glaze_columns;
uniform sampler2D glaze_relief;
uniform mat4x3 glaze_colors[2];
uniform float glaze_pigments; // how many of those are in use
uniform float glaze_repeats;  // of the pattern, in a cell

#ifdef GLAZE_RELAY_IN
flat in vec4 relayed[7];
#define glaze_ground relayed[0]
#define glaze_film relayed[1]
#define eye relayed[2].xyz
#define glaze_repeats relayed[2].w
#define sun relayed[3].xyz
#define glaze_pigments relayed[3].w
#define LOW_COLORS transpose(mat3x4(relayed[4], relayed[5], relayed[6]))
#else
#define LOW_COLORS glaze_colors[0]
#endif

// For textureLod, which in llvmpipe is far cheaper than texelFetch.
vec2 column_place(vec2 middle) {
    return (middle * vec2(1.0, 1.0 / ROW_SPACING) + 0.25 - glaze_ground.xy) * glaze_ground.zw;
}

vec2 film_place(vec2 at) {
    return (at - glaze_film.xy) * glaze_film.zw;
}

// A face that lies in one column takes that from its vertices too.
#if defined(FLOW) && defined(IS_TOP) && !defined(MERGED)
#define ONE_COLUMN
#endif

#ifdef GLAZE_RELAY_OUT
flat out vec4 relayed[7];
#ifdef ONE_COLUMN
flat out uvec4 face_column;
flat out vec3 face_middle; // and the drip's share of its wall
#endif

// `middle` is that of the vertex's column.
void relay_glaze(vec2 middle) {
    mat3x4 channels = transpose(glaze_colors[0]);
    relayed = vec4[](glaze_ground, glaze_film, vec4(eye, glaze_repeats), vec4(sun, glaze_pigments), channels[0],
                     channels[1], channels[2]);
#ifdef ONE_COLUMN
    face_column = textureLod(glaze_columns, column_place(middle), 0.0);
    face_middle = vec3(middle, IS_TOP ? 0.0 : textureLod(glaze_relief, film_place(middle), 0.0).w);
#endif
}
#elif defined(ONE_COLUMN)
flat in uvec4 face_column;
flat in vec3 face_middle;
#endif
