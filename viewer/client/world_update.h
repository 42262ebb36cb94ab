/* What the streaming thread has for the render thread. */
#ifndef HEX_VIEWER_CLIENT_WORLD_UPDATE_H
#define HEX_VIEWER_CLIENT_WORLD_UPDATE_H

#include "mesh/mesher.h"
#include "model/agent_list.h"
#include "model/glaze_update.h"
#include "model/view_distance.h"

typedef struct hex_new_mesh {
    int32_t chunk;
    hex_mesh *mesh;
} hex_new_mesh;

/* What has happened since the render thread last asked. */
typedef struct hex_world_update {
    bool new_world;                 /* drop all meshes; these are all of another world's */
    HEX_ARRAY(hex_new_mesh) meshes; /* the newest of each chunk; but for a new world, no more than a frame can upload */
    HEX_ARRAY(int32_t) changed;     /* the chunks whose cells changed, each once; and those that have come */
    hex_glaze_update glaze;
    bool has_agents; /* or else it is as it was */
    hex_agent_list agents;
    /* These describe the present, whether or not they changed. */
    hex_grid grid;
    hex_view_range meshed_range; /* once no more meshes are waiting, all within it are there */
    bool unfinished;             /* more meshes are waiting, and until they come a frame may have cracks */
    bool connected;
    bool broken; /* `message` says why the streamer has given up */
    uint64_t tick;
    float since_noon;  /* the time of day in hours, from -12 to 12 */
    bool has_day;      /* it moves */
    uint64_t synced;   /* the last ticket of hex_streamer_sync whose meshes have all been handed over */
    hex_error message; /* why it is not connected, or else the daemon's problem or last notice */
} hex_world_update;

/* Frees the arrays and the meshes, and leaves what describes the present. */
void hex_world_update_finish(hex_world_update *update);

#endif
