/* The programs of a frame's passes, and the uniforms that they share. */
#ifndef HEX_VIEWER_RENDER_PASS_PROGRAMS_H
#define HEX_VIEWER_RENDER_PASS_PROGRAMS_H

#include "render/renderer.h"
#include "render/sky.h"

typedef enum hex_program_name {
    HEX_DEPTH_PROGRAM,
    HEX_FACE_PROGRAM,
    HEX_MERGED_PROGRAM,
    HEX_FAR_SIDE_PROGRAM,
    HEX_IMPOSTOR_PROGRAM,
    HEX_MOLTEN_PROGRAM,
    HEX_AGENT_PROGRAM,
    HEX_OPEN_SEA_PROGRAM,
    HEX_SUNKEN_SEA_PROGRAM,
    HEX_SKY_PROGRAM,
    HEX_TRANSLUCENT_PROGRAM,
    HEX_CALM_PROGRAM,
    HEX_UNDERSIDE_PROGRAM,
    HEX_UNDERWATER_PROGRAM,
    HEX_FRONT_LAYER_PROGRAM,
    HEX_LIGHT_PROGRAM,
    HEX_BILLBOARD_PROGRAM,
    HEX_COMPOSITE_PROGRAM,
    HEX_PROGRAMS
} hex_program_name;

/* The programs that draw the glaze, in a variant for each state that it has been in. */
typedef enum hex_wet_name {
    HEX_WET_SIDE,
    HEX_WET_TOP,
    HEX_WET_MERGED,
    HEX_WET_MOLTEN,
    HEX_WET_TRANSLUCENT,
    HEX_WET_FAR_SIDE,
    HEX_WET_IMPOSTOR
} hex_wet_name;
typedef struct hex_wet_variant {
    const char *defines;
    hex_wet_name name;
    GLuint program;
} hex_wet_variant;

typedef struct hex_pass_programs {
    GLuint programs[HEX_PROGRAMS];
    HEX_ARRAY(hex_wet_variant) wet;
    bool has_rim; /* the programs are compiled with the fade toward the rim */
    bool has_sea; /* and with the open sea */
    bool has_day; /* and with a sky that changes */
    bool refused; /* the driver has refused a wet variant, and `refusal` says why */
    hex_error refusal;
    /* Of the frame that is being drawn: */
    const hex_frame *frame;
    hex_view view;
    hex_sky sky;
    mat4 to_shadow;
    bool inverted;       /* `view` turns it upside down */
    int billboard_scale; /* the frame's pixels across one of the billboards' buffer */
    float haze_distance;
    vec3 extent;        /* of the world */
    float detail_reach; /* chunks farther from the eye than this are drawn more plainly; 0 if none are */
} hex_pass_programs;

/* Finish it even if this fails. */
bool hex_pass_programs_init(hex_pass_programs *passes, bool has_rim, bool has_sea, bool has_day, hex_error *error);
void hex_pass_programs_finish(hex_pass_programs *passes);

/* Makes the program current, and gives it the frame's uniforms. */
GLuint hex_pass_programs_use(hex_pass_programs *passes, hex_program_name name);
/* The same with the glaze's uniforms too. It is built when first needed, and is 0 if that fails. */
GLuint hex_pass_programs_use_wet(hex_pass_programs *passes, hex_wet_name name);
/* The frame's glaze, if anything is wet and this program has a wet variant; else null. */
const hex_glaze *hex_pass_programs_glaze(const hex_pass_programs *passes, hex_program_name name);

#endif
