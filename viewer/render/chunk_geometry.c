/* Uploads meshes, culls chunks against the frustum and the rim, and draws the rest. */
#include "render/chunk_geometry.h"

#include "mesh/point_lights.h"
#include "render/gpu_mesh.h"

/* A chunk's billboards or point lights, which stay off the GPU since each frame sorts them. */
typedef struct billboard_set {
    hex_billboard *billboards;
    size_t count;
    hex_box box;
} billboard_set;

/* All that there is to draw of a chunk. */
typedef struct chunk_data {
    hex_gpu_mesh buffers[HEX_LAYERS];
    hex_box box; /* valid if there is a buffer */
    billboard_set sets[HEX_BILLBOARD_KINDS];
} chunk_data;

typedef struct visible_chunk {
    int32_t chunk;
    float order;
    bool partitioned;
} visible_chunk;

struct hex_geometry {
    hex_grid grid;
    chunk_data **chunks; /* by chunk; null where there is nothing */
    hex_rim rim;
    hex_span span; /* of the rim */
    hex_box changed;
    float height;
    HEX_ARRAY(visible_chunk) in_view;
    hex_index_array scratch;
};

hex_geometry *hex_geometry_create(void) { return hex_new(1, sizeof(hex_geometry)); }

static void destroy_chunk(chunk_data *own) {
    if (!own) return;
    for (int layer = 0; layer < HEX_LAYERS; layer++) hex_gpu_mesh_finish(&own->buffers[layer]);
    for (int kind = 0; kind < HEX_BILLBOARD_KINDS; kind++) free(own->sets[kind].billboards);
    free(own);
}

void hex_geometry_set_rim(hex_geometry *geometry, const hex_rim *rim) {
    geometry->rim = *rim;
    geometry->span = hex_rim_span(rim, &geometry->grid);
}

void hex_geometry_reset(hex_geometry *geometry, const hex_grid *grid) {
    for (int32_t chunk = 0; chunk < geometry->grid.count; chunk++) destroy_chunk(geometry->chunks[chunk]);
    free(geometry->chunks);
    geometry->grid = *grid;
    geometry->chunks = hex_new((size_t)grid->count, sizeof(chunk_data *));
    hex_geometry_set_rim(geometry, &(hex_rim){0});
    geometry->height = 0;
    geometry->changed = (hex_box){{{-1e6F, -1e6F, -1e6F}, {1e6F, 1e6F, 1e6F}}};
}

void hex_geometry_destroy(hex_geometry *geometry) {
    if (!geometry) return;
    hex_geometry_reset(geometry, &(hex_grid){0});
    free(geometry->chunks);
    free(geometry->in_view.items);
    free(geometry->scratch.items);
    free(geometry);
}

/* With room for the prisms' corners, and for a flow streak beside or above them. */
static hex_box box_of(hex_point origin, hex_point low, hex_point high) {
    return (hex_box){
        {{(float)(origin.x + low.x) - 1.5F, (float)(origin.y + low.y), (float)(origin.z + low.z - 2) * HEX_ROW_SPACING},
         {(float)(origin.x + high.x + 2), (float)(origin.y + high.y + 2),
          (float)(origin.z + high.z + 2) * HEX_ROW_SPACING}}};
}

static void put_billboards(billboard_set *kept, const hex_billboards *billboards) {
    free(kept->billboards);
    *kept = (billboard_set){.count = billboards->count};
    if (!kept->count) return;
    kept->billboards = hex_copy(billboards->items, kept->count * sizeof *kept->billboards);
    vec3 *corners = kept->box.corners;
    glm_aabb_invalidate(corners);
    for (const hex_billboard *billboard = kept->billboards; billboard < kept->billboards + kept->count; billboard++)
        for (int axis = 0; axis < 3; axis++) {
            float reach = billboard->radius * (billboard->glow && axis == 1 ? HEX_FLAME_HEIGHT : 1);
            corners[0][axis] = fminf(corners[0][axis], billboard->middle[axis] - billboard->radius);
            corners[1][axis] = fmaxf(corners[1][axis], billboard->middle[axis] + reach);
        }
}

void hex_geometry_put(hex_geometry *geometry, int32_t chunk, const hex_mesh *mesh) {
    hex_point origin = hex_grid_origin(&geometry->grid, chunk);
    if (!geometry->chunks[chunk]) geometry->chunks[chunk] = hex_new(1, sizeof(chunk_data));
    chunk_data *own = geometry->chunks[chunk];
    billboard_set *sets = own->sets;
    hex_billboards lights = {0};
    hex_point_lights_add(&lights, mesh, origin);
    put_billboards(&sets[HEX_LIGHTS], &lights);
    free(lights.items);
    put_billboards(&sets[HEX_BILLBOARDS], &mesh->billboards);
    if (mesh->billboards.count)
        geometry->height = fmaxf(geometry->height, ceilf(sets[HEX_BILLBOARDS].box.corners[1][1]));

    hex_gpu_mesh *buffers = own->buffers;
    hex_box box = box_of(origin, mesh->low, mesh->high), *changed = &geometry->changed;
    const uint64_t shape = buffers[HEX_OPAQUE_LAYER].shape;
    for (int layer = 0; layer < HEX_LAYERS; layer++) {
        if (buffers[layer].digest != mesh->digests[layer]) hex_gpu_mesh_fill(&buffers[layer], mesh, layer);
        if (buffers[layer].array) geometry->height = fmaxf(geometry->height, box.corners[1][1]);
    }
    if (buffers[HEX_OPAQUE_LAYER].shape != shape) {
        if (shape) glm_aabb_merge(changed->corners, own->box.corners, changed->corners);
        if (buffers[HEX_OPAQUE_LAYER].shape) glm_aabb_merge(changed->corners, box.corners, changed->corners);
    }
    own->box = box;
    if (hex_mesh_size(mesh)) return;
    destroy_chunk(own);
    geometry->chunks[chunk] = NULL;
}

void hex_geometry_extent(const hex_geometry *geometry, vec3 extent) {
    hex_point size = geometry->grid.size;
    glm_vec3_copy((vec3){(float)size.x + 1, geometry->height, (float)size.z * HEX_ROW_SPACING + 1}, extent);
}

void hex_geometry_boxes(const hex_geometry *geometry, hex_boxes *boxes) {
    FOR_CHUNKS (chunk, &geometry->span, &geometry->grid) {
        const chunk_data *own = geometry->chunks[chunk];
        if (!own) continue;
        if (own->sets[HEX_BILLBOARDS].count) *HEX_PUSH(*boxes) = own->sets[HEX_BILLBOARDS].box;
        if (own->buffers[HEX_OPAQUE_LAYER].array || own->buffers[HEX_TRANSLUCENT_LAYER].array)
            *HEX_PUSH(*boxes) = own->box;
    }
}

static bool is_in_view(const hex_geometry *geometry, hex_box *box, vec4 planes[6]) {
    const hex_rim *rim = &geometry->rim;
    return hex_rim_holds(rim, glm_clamp(rim->x, box->corners[0][0], box->corners[1][0]),
                         glm_clamp(rim->z, box->corners[0][2], box->corners[1][2])) &&
           glm_aabb_frustum(box->corners, planes);
}

void hex_geometry_billboards(const hex_geometry *geometry, int kind, mat4 to_clip, hex_billboards *billboards) {
    vec4 planes[6];
    glm_frustum_planes(to_clip, planes);
    FOR_CHUNKS (chunk, &geometry->span, &geometry->grid) {
        billboard_set *kept = geometry->chunks[chunk] ? &geometry->chunks[chunk]->sets[kind] : NULL;
        if (!kept || !kept->count || !is_in_view(geometry, &kept->box, planes)) continue;
        memcpy(HEX_RESERVE(*billboards, kept->count) + billboards->count, kept->billboards,
               kept->count * sizeof *kept->billboards);
        billboards->count += kept->count;
    }
}

bool hex_geometry_take_changes(hex_geometry *geometry, hex_box *changed) {
    *changed = geometry->changed;
    glm_aabb_invalidate(geometry->changed.corners);
    return glm_aabb_isvalid(changed->corners);
}

static int by_order(const void *a, const void *b) {
    float first = ((const visible_chunk *)a)->order, second = ((const visible_chunk *)b)->order;
    return (first > second) - (first < second);
}

/* The eye, from the middle of the bottom of the chunk's first cell. */
static void eye_in_chunk(const hex_geometry *geometry, int32_t chunk, const vec3 eye, vec3 local) {
    hex_point at = hex_grid_origin(&geometry->grid, chunk);
    glm_vec3_copy((vec3){eye[0] - (float)at.x, eye[1] - (float)at.y, eye[2] - (float)at.z * HEX_ROW_SPACING}, local);
}

/* Chunks are ordered by the steps to them along the three axes, so none can hide one that comes before it. */
size_t hex_geometry_cull(hex_geometry *geometry, int layer, mat4 to_clip, const vec3 eye) {
    vec4 planes[6];
    glm_frustum_planes(to_clip, planes);
    geometry->in_view.count = 0;
    FOR_CHUNKS (chunk, &geometry->span, &geometry->grid) {
        chunk_data *own = geometry->chunks[chunk];
        if (!own || !own->buffers[layer].array || !is_in_view(geometry, &own->box, planes)) continue;
        vec3 local;
        eye_in_chunk(geometry, chunk, eye, local);
        float steps = fabsf(local[0] + 0.25F - CHUNK_X / 2.0F) + fabsf(local[1] - CHUNK_Y / 2.0F) +
                      fabsf(local[2] / HEX_ROW_SPACING + 0.5F - CHUNK_Z / 2.0F);
        *HEX_PUSH(geometry->in_view) =
            (visible_chunk){.chunk = chunk, .order = layer == HEX_OPAQUE_LAYER ? steps : -steps};
        if (layer == HEX_TRANSLUCENT_LAYER)
            hex_gpu_mesh_sort(&own->buffers[layer], local, hex_grid_origin(&geometry->grid, chunk).y == 0,
                              &geometry->scratch);
    }
    if (geometry->in_view.count)
        qsort(geometry->in_view.items, geometry->in_view.count, sizeof(visible_chunk), by_order);
    return geometry->in_view.count;
}

void hex_geometry_partition(hex_geometry *geometry, const hex_glaze *glaze) {
    for (size_t i = 0; i < geometry->in_view.count; i++) {
        visible_chunk *seen = &geometry->in_view.items[i];
        hex_point at = hex_grid_origin(&geometry->grid, seen->chunk);
        seen->partitioned = hex_glaze_has_film_on(glaze, at) && !hex_glaze_has_sheen_on(glaze, at);
        if (seen->partitioned)
            hex_gpu_mesh_partition(&geometry->chunks[seen->chunk]->buffers[HEX_OPAQUE_LAYER], glaze, at,
                                   &geometry->scratch);
    }
}

static bool is_all_wet(const hex_draw_pass *pass, hex_point origin) {
    return pass->glaze &&
           (pass->layer == HEX_OPAQUE_LAYER ? hex_glaze_has_sheen_on : hex_glaze_has_film_on)(pass->glaze, origin);
}

/* A bit for each direction in which a face in the box may be turned to the eye, and for the other groups. */
static unsigned groups_facing(const hex_box *box, const vec3 eye) {
    unsigned groups = 1U << HEX_MOLTEN_GROUP;
    for (int face = 0; face <= HEX_BOTTOM_FACE; face++) {
        const float *normal = hex_normals[face];
        float ahead = 0;
        for (int axis = 0; axis < 3; axis++) ahead += normal[axis] * (eye[axis] - box->corners[normal[axis] < 0][axis]);
        if (ahead >= 0)
            groups |= 1U << face | (face == HEX_TOP_FACE ? 1U << HEX_MERGED_GROUP | 1U << HEX_IMPOSTOR_GROUP : 0);
    }
    return groups;
}

static bool is_in_reach(const hex_draw_pass *pass, const hex_box *box, const vec3 eye) {
    if (pass->reach == 0) return true;
    vec3 gap;
    for (int axis = 0; axis < 3; axis++)
        gap[axis] = eye[axis] - glm_clamp(eye[axis], box->corners[0][axis], box->corners[1][axis]);
    return (glm_vec3_norm(gap) > pass->reach) == pass->beyond;
}

void hex_geometry_draw(const hex_geometry *geometry, const hex_draw_pass *pass, const vec3 eye) {
    GLuint current = 0;
    GLint origin = -1;
    for (size_t i = 0; i < geometry->in_view.count; i++) {
        int32_t chunk = geometry->in_view.items[i].chunk;
        const chunk_data *own = geometry->chunks[chunk];
        const hex_gpu_mesh *buffer = &own->buffers[pass->layer];
        unsigned groups = pass->groups;
        if (pass->layer == HEX_OPAQUE_LAYER) groups &= groups_facing(&own->box, eye);
        if (!hex_gpu_mesh_has(buffer, groups) || !is_in_reach(pass, &own->box, eye)) continue;
        GLuint program = buffer->list.calm && pass->calm_program ? pass->calm_program : pass->program;
        hex_point at = hex_grid_origin(&geometry->grid, chunk);
        bool partitioned = pass->glaze && geometry->in_view.items[i].partitioned;
        if (partitioned ? !program : is_all_wet(pass, at)) program = pass->wet_program;
        if (!program) continue;
        if (program != current) {
            glUseProgram(current = program);
            origin = glGetUniformLocation(program, "chunk_origin");
        }
        glUniform3f(origin, (float)at.x, (float)at.y, (float)at.z);
        if (partitioned)
            hex_gpu_mesh_draw_part(buffer, groups, !pass->program);
        else
            hex_gpu_mesh_draw(buffer, groups);
    }
}
