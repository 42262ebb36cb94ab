/* The world on show, without the interface: its streamer, its meshes, the camera and the renderer. */
#ifndef HEX_VIEWER_RENDER_WORLD_VIEW_H
#define HEX_VIEWER_RENDER_WORLD_VIEW_H

#include "client/streamer.h"
#include "glaze/glaze.h"
#include "render/renderer.h"

typedef struct hex_world_view_setup {
    const char *socket_path;
    void (*wake)(void); /* called on another thread when there is an update */
    int width, height, samples;
    int32_t distance;
    hex_view_settings settings;
    const hex_camera *camera; /* null: frame the first world that comes */
    double head_start;        /* as in hex_world_view */
    int bench_frames;         /* in each orbit of --bench, or 0 */
    bool log_meshes;
} hex_world_view_setup;

typedef struct hex_world_view {
    hex_renderer *renderer;
    hex_geometry *geometry;
    hex_glow_atlas *glows;
    hex_observer *observer;
    hex_streamer *streamer;
    hex_profiler *profiler; /* only with --bench */
    hex_world_update update;

    float since_noon; /* as in hex_frame */
    hex_agent_list agents;
    bool cells_changed, agents_changed, time_changed; /* by the last update */

    hex_glaze *glaze;
    double head_start;   /* seconds that the glaze runs before a world's first frame */
    double idle_seconds; /* seconds until hex_world_view_advance has something to do; infinite while all is still */
    bool exact;          /* the glaze and the point lights must be up to date, however slow that is */
    bool glazed;         /* the scene is made for pouring on */
    hex_error warning;   /* a failure of the glaze, which the view survives; whoever shows it empties it */

    hex_view_settings settings;
    hex_camera camera;
    int32_t distance;            /* the view distance, in cells */
    hex_view_range meshed_range; /* in which all is on the GPU */
    bool landing;                /* the camera waits for the ground in the middle of a wide world */
    bool filling;                /* a new world has yet to come as far as the distance */
    hex_point size;              /* of the world that the camera was set for */
    int width, height;           /* of a frame, in pixels */
    bool has_camera, has_world;
    bool only_shown; /* as in hex_frame */
    bool stale;      /* the last frame no longer shows what there is to see */
} hex_world_view;

/* Needs a current GL context. Finish it even if this fails. */
bool hex_world_view_init(hex_world_view *view, const hex_world_view_setup *setup, hex_error *error);
void hex_world_view_finish(hex_world_view *view);

void hex_world_view_take_update(hex_world_view *view);
void hex_world_view_set_settings(hex_world_view *view, hex_view_settings settings);
/* It is kept within the limits. */
void hex_world_view_set_distance(hex_world_view *view, int32_t distance);
hex_rim hex_world_view_rim(const hex_world_view *view);
/* How much of the distance can be shown, up to 1. It is less while chunks are on their way. */
float hex_world_view_loaded_share(const hex_world_view *view);
/* The cells that the eye is in, and that it orbits. */
hex_viewpoint hex_world_view_viewpoint(const hex_world_view *view);
/* Moves the camera so that it sees the whole world, or the middle of one that is wider than the distance. */
void hex_world_view_frame_world(hex_world_view *view);
/* Lets time pass for what moves in the viewer alone. Returns whether anything still does. */
bool hex_world_view_advance(hex_world_view *view, double seconds);
/* Leaves the frame in the framebuffer that is bound, which is not the window's. */
bool hex_world_view_draw(hex_world_view *view, hex_error *error);
/* Call it once the frame is shown. Returns whether that was the last of a --bench. */
bool hex_world_view_end_frame(hex_world_view *view);

#endif
