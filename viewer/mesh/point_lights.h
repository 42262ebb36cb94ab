/* What glows in a chunk, gathered into a few point lights that light what is near them. */
#ifndef HEX_VIEWER_MESH_POINT_LIGHTS_H
#define HEX_VIEWER_MESH_POINT_LIGHTS_H

#include "mesh/mesher.h"

/* A light is stored as a billboard: its radius is its reach, and its thickness its strength, up to 1. */
/* In cells. A light is seen farther in the dark, which is from 0 to 1. Those below are made with the longest. */
float hex_point_light_radius(float strength, float darkness);
void hex_point_lights_add(hex_billboards *lights, const hex_mesh *mesh, hex_point origin);

#endif
