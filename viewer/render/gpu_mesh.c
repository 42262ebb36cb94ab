/* Uploads a layer's vertices and indices, and draws groups of them. */
#include "render/gpu_mesh.h"

#include "mesh/depth_sort.h"

#include <stddef.h>

enum { RISE_ATTRIBUTE = 3, MOTION_ATTRIBUTE, SHIFT_ATTRIBUTE }; /* as in shaders/world/relief.glsl */

static void make_array(hex_gpu_mesh *gpu) {
    static const size_t offsets[] = {offsetof(hex_vertex, x), offsetof(hex_vertex, color),
                                     offsetof(hex_vertex, corner)};
    glGenVertexArrays(1, &gpu->array);
    glGenBuffers(1, &gpu->vertices);
    glGenBuffers(1, &gpu->indices);
    glBindVertexArray(gpu->array);
    glBindBuffer(GL_ARRAY_BUFFER, gpu->vertices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, gpu->indices);
    for (GLuint i = 0; i < HEX_COUNT(offsets); i++) {
        glEnableVertexAttribArray(i);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer */
        glVertexAttribPointer(i, 4, GL_UNSIGNED_BYTE, GL_FALSE, sizeof(hex_vertex), (const void *)offsets[i]);
    }
}

static void upload_indices(const hex_gpu_mesh *gpu, const hex_index_array *indices, GLenum usage) {
    glBindVertexArray(gpu->array);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(indices->count * sizeof(uint32_t)), indices->items, usage);
}

/* Puts them at `start` in the bound buffer, one for each of a mesh's own vertices and its extra ones. */
static void upload_reliefs(const hex_vertices *own, const hex_vertices *extra, size_t start) {
    hex_relief *all = hex_new(own->count + extra->count, sizeof *all);
    memcpy(all, own->reliefs.items, own->reliefs.count * sizeof *all);
    if (extra->reliefs.count) memcpy(all + own->count, extra->reliefs.items, extra->reliefs.count * sizeof *all);
    glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)start, (GLsizeiptr)((own->count + extra->count) * sizeof *all), all);
    free(all);
    /* NOLINTBEGIN(performance-no-int-to-ptr): GL takes an offset as a pointer */
    glVertexAttribPointer(RISE_ATTRIBUTE, 2, GL_SHORT, GL_FALSE, sizeof *all, (const void *)start);
    glVertexAttribPointer(MOTION_ATTRIBUTE, 4, GL_BYTE, GL_FALSE, sizeof *all,
                          (const void *)(start + offsetof(hex_relief, normal)));
    glVertexAttribPointer(SHIFT_ATTRIBUTE, 4, GL_BYTE, GL_FALSE, sizeof *all,
                          (const void *)(start + offsetof(hex_relief, shift)));
    /* NOLINTEND(performance-no-int-to-ptr) */
}

void hex_gpu_mesh_fill(hex_gpu_mesh *gpu, const hex_mesh *mesh, int layer) {
    const hex_vertices *faces = &mesh->layers[layer];
    if (faces->count == 0) {
        hex_gpu_mesh_finish(gpu);
        return;
    }
    if (!gpu->array) make_array(gpu);
    gpu->digest = mesh->digests[layer];
    gpu->sorted = false;
    hex_wet_partition_finish(&gpu->partition);
    hex_draw_list *list = &gpu->list;
    hex_draw_list_finish(list);
    (layer == HEX_OPAQUE_LAYER ? hex_draw_list_opaque : hex_draw_list_translucent)(list, faces);

    GLsizeiptr own = (GLsizeiptr)(faces->count * sizeof(hex_vertex));
    GLsizeiptr extra_vertices = (GLsizeiptr)(list->extra_vertices.count * sizeof(hex_vertex));
    gpu->has_reliefs = faces->reliefs.count > 0;
    const size_t reliefs = gpu->has_reliefs ? faces->count + list->extra_vertices.count : 0;
    glBindVertexArray(gpu->array);
    glBindBuffer(GL_ARRAY_BUFFER, gpu->vertices);
    glBufferData(GL_ARRAY_BUFFER, own + extra_vertices + (GLsizeiptr)(reliefs * sizeof(hex_relief)), NULL,
                 GL_DYNAMIC_DRAW);
    glBufferSubData(GL_ARRAY_BUFFER, 0, own, faces->items);
    if (extra_vertices) glBufferSubData(GL_ARRAY_BUFFER, own, extra_vertices, list->extra_vertices.items);
    if (reliefs) upload_reliefs(faces, &list->extra_vertices, (size_t)(own + extra_vertices));
    for (GLuint i = RISE_ATTRIBUTE; i <= SHIFT_ATTRIBUTE; i++)
        (reliefs ? glEnableVertexAttribArray : glDisableVertexAttribArray)(i);
    if (layer != HEX_OPAQUE_LAYER) return;
    gpu->shape = 1;
    for (size_t i = 0; i < faces->count; i += HEX_QUAD)
        gpu->shape = hex_mix(gpu->shape, hex_pack_vertex(faces->items[i])[0]);
    for (size_t i = 0; i < faces->reliefs.count; i++)
        gpu->shape = hex_mix(gpu->shape, (uint16_t)faces->reliefs.items[i].rise |
                                             (uint64_t)faces->reliefs.items[i].shift.bits << 16);
    memcpy(gpu->starts, list->starts, sizeof gpu->starts);
    upload_indices(gpu, &list->indices, GL_DYNAMIC_DRAW);
    hex_draw_list_finish(list);
}

void hex_gpu_mesh_finish(hex_gpu_mesh *gpu) {
    if (!gpu->array) return;
    glDeleteVertexArrays(1, &gpu->array);
    glDeleteBuffers(2, (GLuint[]){gpu->vertices, gpu->indices});
    hex_draw_list_finish(&gpu->list);
    hex_wet_partition_finish(&gpu->partition);
    *gpu = (hex_gpu_mesh){0};
}

void hex_gpu_mesh_sort(hex_gpu_mesh *gpu, const float eye[3], bool on_floor, hex_index_array *scratch) {
    float *last = gpu->sorted_for;
    if (gpu->sorted && last[0] == eye[0] && last[1] == eye[1] && last[2] == eye[2]) return;
    gpu->sorted = true;
    memcpy(last, eye, sizeof gpu->sorted_for);
    hex_draw_list_sort(&gpu->list, eye, on_floor, scratch, gpu->starts);
    upload_indices(gpu, scratch, GL_STREAM_DRAW);
}

static const void *map_to_read(GLenum target, GLuint name) {
    GLint size = 0;
    glBindBuffer(target, name);
    glGetBufferParameteriv(target, GL_BUFFER_SIZE, &size);
    return glMapBufferRange(target, 0, size, GL_MAP_READ_BIT);
}

void hex_gpu_mesh_partition(hex_gpu_mesh *gpu, const hex_glaze *glaze, hex_point origin, hex_index_array *scratch) {
    /* Few chunks are ever glazed, so their triangles are read back, and no copy is kept of the others'. */
    if (!gpu->partition.runs.count) {
        const hex_vertex *vertices = map_to_read(GL_ARRAY_BUFFER, gpu->vertices);
        const uint32_t *indices = map_to_read(GL_COPY_READ_BUFFER, gpu->indices);
        if (vertices && indices) hex_wet_partition_init(&gpu->partition, vertices, indices, gpu->starts, origin);
        glUnmapBuffer(GL_ARRAY_BUFFER);
        glUnmapBuffer(GL_COPY_READ_BUFFER);
    }
    if (hex_wet_partition_update(&gpu->partition, glaze, gpu->starts, scratch))
        upload_indices(gpu, scratch, GL_DYNAMIC_DRAW);
}

bool hex_gpu_mesh_has(const hex_gpu_mesh *gpu, unsigned groups) {
    FOR_BITS (group, groups)
        if (gpu->starts[group + 1] > gpu->starts[group]) return true;
    return false;
}

static void draw_between(size_t start, size_t end) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer */
    const void *offset = (const void *)(start * sizeof(uint32_t));
    if (end > start) glDrawElements(GL_TRIANGLES, (GLsizei)(end - start), GL_UNSIGNED_INT, offset);
}

/* GL may forget an attribute's constant value whenever it draws from an array for it. */
static void bind_to_draw(const hex_gpu_mesh *gpu) {
    glBindVertexArray(gpu->array);
    for (GLuint i = RISE_ATTRIBUTE; !gpu->has_reliefs && i <= SHIFT_ATTRIBUTE; i++) glVertexAttrib4f(i, 0, 0, 0, 0);
}

void hex_gpu_mesh_draw(const hex_gpu_mesh *gpu, unsigned groups) {
    bind_to_draw(gpu);
    for (int first = 0, end = 0; groups >> first; first = end + 1) {
        for (end = first; groups >> end & 1;) end++;
        draw_between(gpu->starts[first], gpu->starts[end]);
    }
}

void hex_gpu_mesh_draw_part(const hex_gpu_mesh *gpu, unsigned groups, bool wet) {
    bind_to_draw(gpu);
    FOR_BITS (group, groups) {
        const uint32_t between = gpu->partition.wet_starts[group];
        draw_between(wet ? between : gpu->starts[group], wet ? gpu->starts[group + 1] : between);
    }
}
