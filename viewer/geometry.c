/* Uploads meshes, and draws those in view. */
#include "geometry.h"

#include <stddef.h>

typedef struct buffer {
    GLuint array, vertices;
    GLsizei quads;
    uint64_t digest;
} buffer;

/* A chunk's puffs, which stay off the GPU since each frame sorts them. */
typedef struct cloud {
    hex_puff *puffs;
    size_t count;
    hex_box box;
} cloud;

typedef struct sighting {
    int32_t chunk;
    float order;
} sighting;

struct hex_geometry {
    hex_grid grid;
    buffer (*buffers)[HEX_LAYERS]; /* by chunk */
    hex_box *boxes;                /* by chunk; valid where there is a buffer */
    cloud *clouds;                 /* by chunk */
    GLuint indices;                /* the same two triangles for each quad, shared by all */
    GLsizei indexed_quads;
    uint64_t revisions[HEX_LAYERS];
    float height;
    HEX_ARRAY(sighting) in_view;
};

hex_geometry *hex_geometry_create(void) {
    hex_geometry *geometry = hex_new(1, sizeof *geometry);
    glGenBuffers(1, &geometry->indices);
    return geometry;
}

static void drop_buffer(buffer *layer) {
    if (!layer->array) return;
    glDeleteVertexArrays(1, &layer->array);
    glDeleteBuffers(1, &layer->vertices);
    *layer = (buffer){0};
}

void hex_geometry_reset(hex_geometry *geometry, const hex_grid *grid) {
    for (int32_t chunk = 0; chunk < geometry->grid.count; chunk++) {
        for (int layer = 0; layer < HEX_LAYERS; layer++) drop_buffer(&geometry->buffers[chunk][layer]);
        free(geometry->clouds[chunk].puffs);
    }
    free(geometry->clouds);
    free(geometry->buffers);
    free(geometry->boxes);
    geometry->grid = *grid;
    geometry->boxes = hex_new((size_t)grid->count, sizeof *geometry->boxes);
    geometry->buffers = hex_new((size_t)grid->count, sizeof *geometry->buffers);
    geometry->clouds = hex_new((size_t)grid->count, sizeof *geometry->clouds);
    geometry->height = 0;
    for (int layer = 0; layer < HEX_LAYERS; layer++) geometry->revisions[layer]++;
}

void hex_geometry_destroy(hex_geometry *geometry) {
    if (!geometry) return;
    hex_geometry_reset(geometry, &(hex_grid){0});
    glDeleteBuffers(1, &geometry->indices);
    free(geometry->buffers);
    free(geometry->boxes);
    free(geometry->clouds);
    free(geometry->in_view.items);
    free(geometry);
}

/* A vertex array that uses the indices must be bound. */
static void index_quads(hex_geometry *geometry, GLsizei quads) {
    static const GLuint triangles[6] = {0, 1, 2, 0, 2, 3};
    if (quads <= geometry->indexed_quads) return;
    geometry->indexed_quads = 2 * quads;
    size_t count = 6 * (size_t)geometry->indexed_quads;
    GLuint *indices = hex_new(count, sizeof *indices);
    for (size_t i = 0; i < count; i++) indices[i] = (GLuint)(i / 6 * 4) + triangles[i % 6];
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *indices), indices, GL_STATIC_DRAW);
    free(indices);
}

static void make_buffer(const hex_geometry *geometry, buffer *layer) {
    static const size_t offsets[] = {offsetof(hex_vertex, x), offsetof(hex_vertex, color),
                                     offsetof(hex_vertex, corner)};
    glGenVertexArrays(1, &layer->array);
    glGenBuffers(1, &layer->vertices);
    glBindVertexArray(layer->array);
    glBindBuffer(GL_ARRAY_BUFFER, layer->vertices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, geometry->indices);
    for (GLuint i = 0; i < HEX_COUNT(offsets); i++) {
        glEnableVertexAttribArray(i);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer */
        glVertexAttribPointer(i, 4, GL_UNSIGNED_BYTE, GL_FALSE, sizeof(hex_vertex), (const void *)offsets[i]);
    }
}

/* With room for the prisms' corners, and for a wake beside or above them. */
static hex_box box_of(hex_point origin, hex_point low, hex_point high) {
    return (hex_box){
        {{(float)(origin.x + low.x) - 1.5F, (float)(origin.y + low.y), (float)(origin.z + low.z - 2) * HEX_ROW_SPACING},
         {(float)(origin.x + high.x + 2), (float)(origin.y + high.y + 2),
          (float)(origin.z + high.z + 2) * HEX_ROW_SPACING}}};
}

static void put_cloud(hex_geometry *geometry, cloud *kept, const hex_puffs *puffs) {
    free(kept->puffs);
    *kept = (cloud){.count = puffs->count};
    if (!kept->count) return;
    kept->puffs = hex_copy(puffs->items, kept->count * sizeof *kept->puffs);
    vec3 *corners = kept->box.corners;
    glm_aabb_invalidate(corners);
    for (const hex_puff *puff = kept->puffs; puff < kept->puffs + kept->count; puff++)
        for (int axis = 0; axis < 3; axis++) {
            float reach = puff->radius * (puff->glow && axis == 1 ? 2.5F : 1); /* a flame is drawn tall */
            corners[0][axis] = fminf(corners[0][axis], puff->middle[axis] - puff->radius);
            corners[1][axis] = fmaxf(corners[1][axis], puff->middle[axis] + reach);
        }
    geometry->height = fmaxf(geometry->height, ceilf(corners[1][1]));
}

void hex_geometry_put(hex_geometry *geometry, int32_t chunk, const hex_mesh *mesh) {
    put_cloud(geometry, &geometry->clouds[chunk], &mesh->puffs);
    hex_box box = geometry->boxes[chunk] = box_of(hex_grid_origin(&geometry->grid, chunk), mesh->low, mesh->high);
    if (mesh->digests[HEX_OPAQUE_LAYER] || mesh->digests[HEX_CLEAR_LAYER])
        geometry->height = fmaxf(geometry->height, box.corners[1][1]);
    for (int i = 0; i < HEX_LAYERS; i++) {
        buffer *layer = &geometry->buffers[chunk][i];
        const hex_vertices *vertices = &mesh->layers[i];
        if (layer->digest == mesh->digests[i]) continue;
        geometry->revisions[i]++;
        if (vertices->count == 0) {
            drop_buffer(layer);
            continue;
        }
        if (!layer->array) make_buffer(geometry, layer);
        layer->digest = mesh->digests[i];
        layer->quads = (GLsizei)(vertices->count / 4);
        glBindVertexArray(layer->array);
        glBindBuffer(GL_ARRAY_BUFFER, layer->vertices);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(vertices->count * sizeof(hex_vertex)), vertices->items,
                     GL_DYNAMIC_DRAW);
        index_quads(geometry, layer->quads);
    }
}

void hex_geometry_extent(const hex_geometry *geometry, vec3 extent) {
    hex_point size = geometry->grid.size;
    glm_vec3_copy((vec3){(float)size.x + 1, geometry->height, (float)size.z * HEX_ROW_SPACING + 1}, extent);
}

void hex_geometry_boxes(const hex_geometry *geometry, hex_boxes *boxes) {
    for (int32_t chunk = 0; chunk < geometry->grid.count; chunk++) {
        if (geometry->clouds[chunk].count) *HEX_PUSH(*boxes) = geometry->clouds[chunk].box;
        if (geometry->buffers[chunk][HEX_OPAQUE_LAYER].quads || geometry->buffers[chunk][HEX_CLEAR_LAYER].quads)
            *HEX_PUSH(*boxes) = geometry->boxes[chunk];
    }
}

void hex_geometry_puffs(const hex_geometry *geometry, mat4 to_clip, hex_puffs *puffs) {
    vec4 planes[6];
    glm_frustum_planes(to_clip, planes);
    for (int32_t chunk = 0; chunk < geometry->grid.count; chunk++) {
        cloud *kept = &geometry->clouds[chunk];
        if (!kept->count || !glm_aabb_frustum(kept->box.corners, planes)) continue;
        memcpy(HEX_RESERVE(*puffs, kept->count) + puffs->count, kept->puffs, kept->count * sizeof *kept->puffs);
        puffs->count += kept->count;
    }
}

uint64_t hex_geometry_revision(const hex_geometry *geometry, int layer) { return geometry->revisions[layer]; }

static int by_order(const void *a, const void *b) {
    float first = ((const sighting *)a)->order, second = ((const sighting *)b)->order;
    return (first > second) - (first < second);
}

static void find_in_view(hex_geometry *geometry, int layer, mat4 to_clip, vec3 eye) {
    vec4 planes[6];
    glm_frustum_planes(to_clip, planes);
    geometry->in_view.count = 0;
    for (int32_t chunk = 0; chunk < geometry->grid.count; chunk++) {
        if (!geometry->buffers[chunk][layer].quads) continue;
        vec3 *box = geometry->boxes[chunk].corners;
        if (!glm_aabb_frustum(box, planes)) continue;
        vec3 middle;
        glm_aabb_center(box, middle);
        float distance = glm_vec3_distance2(middle, eye);
        *HEX_PUSH(geometry->in_view) = (sighting){chunk, layer == HEX_OPAQUE_LAYER ? distance : -distance};
    }
    if (geometry->in_view.count) qsort(geometry->in_view.items, geometry->in_view.count, sizeof(sighting), by_order);
}

void hex_geometry_draw(hex_geometry *geometry, int layer, GLuint program, mat4 to_clip, vec3 eye) {
    find_in_view(geometry, layer, to_clip, eye);
    glUniformMatrix4fv(glGetUniformLocation(program, "to_clip"), 1, GL_FALSE, to_clip[0]);
    GLint origin = glGetUniformLocation(program, "chunk_origin");
    for (size_t i = 0; i < geometry->in_view.count; i++) {
        int32_t chunk = geometry->in_view.items[i].chunk;
        hex_point at = hex_grid_origin(&geometry->grid, chunk);
        glUniform3f(origin, (float)at.x, (float)at.y, (float)at.z);
        glBindVertexArray(geometry->buffers[chunk][layer].array);
        glDrawElements(GL_TRIANGLES, 6 * geometry->buffers[chunk][layer].quads, GL_UNSIGNED_INT, NULL);
    }
}
