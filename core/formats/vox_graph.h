/* The models and the scene graph of a .vox file, between reading its chunks and placing its parts. */
#ifndef HEX_FORMATS_VOX_GRAPH_H
#define HEX_FORMATS_VOX_GRAPH_H

#include "formats/vox_read.h"

#define HEX_VOX_IDENTITY ((hex_vox_map){{0, 1, 2}, {1, 1, 1}, {0, 0, 0}})

typedef struct hex_vox_model {
    int32_t size[3];
    const unsigned char *voxels;
    uint32_t count;
} hex_vox_model;

/* A transform has one child, a group any number, and a shape none. */
typedef struct hex_vox_node {
    int32_t id, layer, model; /* -1 for no layer or model */
    hex_vox_map map;
    const unsigned char *children; /* their ids, as in the file */
    uint32_t child_count;
    bool hidden, on_path;
} hex_vox_node;

typedef struct hex_vox_graph {
    HEX_ARRAY(hex_vox_model) models;
    HEX_ARRAY(hex_vox_node) nodes;
    HEX_ARRAY(int32_t) hidden_layers;
} hex_vox_graph;

/* vox_inflate.c. Appends a compressed model's voxels, as an XYZI chunk lists them. False if the data are damaged. */
bool hex_vox_inflate(const unsigned char *data, size_t data_size, const int32_t size[3], hex_bytes *voxels);

/* Fills in the parts and the size. */
bool hex_vox_place(hex_vox *vox, hex_vox_graph *graph, hex_error *error);

#endif
