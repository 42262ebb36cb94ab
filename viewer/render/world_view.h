/* The world on show, without the interface: its link to the daemon, its meshes, the camera and the renderer. */
#ifndef HEX_VIEWER_RENDER_WORLD_VIEW_H
#define HEX_VIEWER_RENDER_WORLD_VIEW_H

#include "app/options.h"
#include "client/streamer.h"
#include "glaze/glaze.h"
#include "render/renderer.h"

typedef struct hex_stage {
    hex_renderer *renderer;
    hex_geometry *geometry;
    hex_observer *observer;
    hex_link *link;
    hex_bench *bench; /* only with --bench */
    hex_news news;

    hex_crew crew;
    bool cells_changed, crew_changed; /* by the last news */

    hex_glaze *glaze;
    double head_start; /* seconds that the glaze runs before a world's first frame */
    double lull;       /* seconds until hex_stage_advance has something to do; infinite while all is still */
    bool exact;        /* the glaze must take all the time that it is given, however slow that is */
    bool glazed;       /* the scene is made for pouring on */
    hex_error trouble; /* with the glaze, which goes on without; whoever shows it empties it */

    hex_lens lens;
    hex_camera camera;
    int32_t distance;   /* the view distance, in cells */
    hex_range clearing; /* in which all is on the GPU */
    bool landing;       /* the camera waits for the ground in the middle of a wide world */
    bool filling;       /* a new world has yet to come as far as the distance */
    hex_point size;     /* of the world that the camera was set for */
    int width, height;  /* of a frame, in pixels */
    bool has_camera, has_world;
    bool only_shown; /* as in hex_frame */
    bool stale;      /* the last frame no longer shows what there is to see */
} hex_stage;

/* Needs a current GL context. `wake` is called on another thread when there is news. Finish it even if this fails. */
bool hex_stage_init(hex_stage *stage, const hex_view_options *options, const char *socket_path, int samples,
                    void (*wake)(void), hex_error *error);
void hex_stage_finish(hex_stage *stage);

void hex_stage_take_news(hex_stage *stage);
void hex_stage_set_lens(hex_stage *stage, hex_lens lens);
/* It is kept within the limits. */
void hex_stage_set_distance(hex_stage *stage, int32_t distance);
hex_rim hex_stage_rim(const hex_stage *stage);
/* How much of the distance can be shown, up to 1. It is less while chunks are on their way. */
float hex_stage_openness(const hex_stage *stage);
/* The cells that the eye is in, and that it orbits. */
hex_standpoint hex_stage_standpoint(const hex_stage *stage);
/* Moves the camera so that it sees the whole world, or the middle of one that is wider than the distance. */
void hex_stage_frame_world(hex_stage *stage);
/* Lets time pass for what moves in the viewer alone. Returns whether anything still does. */
bool hex_stage_advance(hex_stage *stage, double seconds);
/* Leaves the frame in the framebuffer that is bound, which is not the window's. */
bool hex_stage_draw(hex_stage *stage, hex_error *error);
/* Call it once the frame is shown. Returns whether that was the last of a --bench. */
bool hex_stage_end_frame(hex_stage *stage);

#endif
