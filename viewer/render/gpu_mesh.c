/* Uploads a layer's vertices and indices, and draws groups of them. */
#include "render/gpu_mesh.h"

#include <stddef.h>

static void make_array(hex_buffer *buffer) {
    static const size_t offsets[] = {offsetof(hex_vertex, x), offsetof(hex_vertex, color),
                                     offsetof(hex_vertex, corner)};
    glGenVertexArrays(1, &buffer->array);
    glGenBuffers(1, &buffer->vertices);
    glGenBuffers(1, &buffer->indices);
    glBindVertexArray(buffer->array);
    glBindBuffer(GL_ARRAY_BUFFER, buffer->vertices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer->indices);
    for (GLuint i = 0; i < HEX_COUNT(offsets); i++) {
        glEnableVertexAttribArray(i);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer */
        glVertexAttribPointer(i, 4, GL_UNSIGNED_BYTE, GL_FALSE, sizeof(hex_vertex), (const void *)offsets[i]);
    }
}

static void upload_indices(const hex_buffer *buffer, const hex_indices *indices, GLenum usage) {
    glBindVertexArray(buffer->array);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(indices->count * sizeof(uint32_t)), indices->items, usage);
}

void hex_buffer_fill(hex_buffer *buffer, const hex_mesh *mesh, int layer) {
    const hex_vertices *faces = &mesh->layers[layer];
    if (faces->count == 0) {
        hex_buffer_finish(buffer);
        return;
    }
    if (!buffer->array) make_array(buffer);
    buffer->digest = mesh->digests[layer];
    buffer->sorted = false;
    hex_parting_finish(&buffer->parting);
    hex_batch *batch = &buffer->batch;
    hex_batch_finish(batch);
    (layer == HEX_OPAQUE_LAYER ? hex_batch_opaque : hex_batch_clear)(batch, faces);

    GLsizeiptr own = (GLsizeiptr)(faces->count * sizeof(hex_vertex));
    GLsizeiptr more = (GLsizeiptr)(batch->more.count * sizeof(hex_vertex));
    glBindBuffer(GL_ARRAY_BUFFER, buffer->vertices);
    glBufferData(GL_ARRAY_BUFFER, own + more, NULL, GL_DYNAMIC_DRAW);
    glBufferSubData(GL_ARRAY_BUFFER, 0, own, faces->items);
    if (more) glBufferSubData(GL_ARRAY_BUFFER, own, more, batch->more.items);
    if (layer != HEX_OPAQUE_LAYER) return;
    buffer->shape = 1;
    for (size_t i = 0; i < faces->count; i += HEX_QUAD)
        buffer->shape = hex_mix(buffer->shape, hex_stamp_of(faces->items[i])[0]);
    memcpy(buffer->starts, batch->starts, sizeof buffer->starts);
    upload_indices(buffer, &batch->indices, GL_DYNAMIC_DRAW);
    hex_batch_finish(batch);
}

void hex_buffer_finish(hex_buffer *buffer) {
    if (!buffer->array) return;
    glDeleteVertexArrays(1, &buffer->array);
    glDeleteBuffers(2, (GLuint[]){buffer->vertices, buffer->indices});
    hex_batch_finish(&buffer->batch);
    hex_parting_finish(&buffer->parting);
    *buffer = (hex_buffer){0};
}

void hex_buffer_sort(hex_buffer *buffer, const float eye[3], bool on_floor, hex_indices *scratch) {
    float *last = buffer->sorted_for;
    if (buffer->sorted && last[0] == eye[0] && last[1] == eye[1] && last[2] == eye[2]) return;
    buffer->sorted = true;
    memcpy(last, eye, sizeof buffer->sorted_for);
    hex_batch_sort(&buffer->batch, eye, on_floor, scratch, buffer->starts);
    upload_indices(buffer, scratch, GL_STREAM_DRAW);
}

static const void *map_to_read(GLenum target, GLuint name) {
    GLint size = 0;
    glBindBuffer(target, name);
    glGetBufferParameteriv(target, GL_BUFFER_SIZE, &size);
    return glMapBufferRange(target, 0, size, GL_MAP_READ_BIT);
}

void hex_buffer_part(hex_buffer *buffer, const hex_glaze *glaze, hex_point origin, hex_indices *scratch) {
    /* Few chunks are ever glazed, so their triangles are read back, and no copy is kept of the others'. */
    if (!buffer->parting.shards.count) {
        const hex_vertex *vertices = map_to_read(GL_ARRAY_BUFFER, buffer->vertices);
        const uint32_t *indices = map_to_read(GL_COPY_READ_BUFFER, buffer->indices);
        if (vertices && indices) hex_parting_init(&buffer->parting, vertices, indices, buffer->starts, origin);
        glUnmapBuffer(GL_ARRAY_BUFFER);
        glUnmapBuffer(GL_COPY_READ_BUFFER);
    }
    if (hex_parting_update(&buffer->parting, glaze, buffer->starts, scratch))
        upload_indices(buffer, scratch, GL_DYNAMIC_DRAW);
}

bool hex_buffer_has(const hex_buffer *buffer, unsigned groups) {
    FOR_BITS (group, groups)
        if (buffer->starts[group + 1] > buffer->starts[group]) return true;
    return false;
}

static void draw_between(size_t start, size_t end) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer */
    const void *offset = (const void *)(start * sizeof(uint32_t));
    if (end > start) glDrawElements(GL_TRIANGLES, (GLsizei)(end - start), GL_UNSIGNED_INT, offset);
}

void hex_buffer_draw(const hex_buffer *buffer, unsigned groups) {
    glBindVertexArray(buffer->array);
    for (int first = 0, end = 0; groups >> first; first = end + 1) {
        for (end = first; groups >> end & 1;) end++;
        draw_between(buffer->starts[first], buffer->starts[end]);
    }
}

void hex_buffer_draw_part(const hex_buffer *buffer, unsigned groups, bool wet) {
    glBindVertexArray(buffer->array);
    FOR_BITS (group, groups) {
        const uint32_t between = buffer->parting.wet_starts[group];
        draw_between(wet ? between : buffer->starts[group], wet ? buffer->starts[group + 1] : between);
    }
}
