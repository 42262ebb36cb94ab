/* Turns and mirrors in axial coordinates, in which odd and even rows are alike. */
#include "shapes/cell_list.h"

/* So many steps toward side 0 and toward side 1. */
typedef struct axial {
    int32_t q, r;
} axial;

static axial axial_of(hex_point at) { return (axial){at.x - (at.z >> 1), at.z}; }

static axial orient(axial way, const hex_placement *placement) {
    if (placement->mirror == HEX_MIRROR_X) way.q = -way.q - way.r;
    if (placement->mirror == HEX_MIRROR_Z) way = (axial){way.q + way.r, -way.r};
    for (int32_t turn = 0; turn < placement->turn; turn++) way = (axial){-way.r, way.q + way.r};
    return way;
}

static uint8_t orient_direction(uint8_t direction, const hex_placement *placement) {
    if (direction == HEX_STILL || direction > HEX_TO_DOWN) return direction;
    if (direction >= HEX_TO_UP)
        return placement->mirror == HEX_MIRROR_Y ? (uint8_t)(HEX_TO_UP + HEX_TO_DOWN - direction) : direction;
    int side = direction - HEX_TO_SIDE;
    if (placement->mirror == HEX_MIRROR_X) side = HEX_SIDES / 2 - side;
    if (placement->mirror == HEX_MIRROR_Z) side = -side;
    return (uint8_t)(HEX_TO_SIDE + (side + placement->turn + HEX_SIDES) % HEX_SIDES);
}

void hex_place_cells(hex_cell_list *cells, hex_point origin, const hex_placement *placement) {
    const axial from = axial_of(origin), to = axial_of(placement->at);
    hex_point low, high;
    hex_measure_cells(cells, placement->air, &low, &high);
    size_t kept = 0;
    for (size_t i = 0; i < cells->count; i++) {
        hex_cell_edit own = cells->items[i];
        if (own.cell.block == HEX_AIR && !placement->air) continue;
        const axial was = axial_of(own.at), way = orient((axial){was.q - from.q, was.r - from.r}, placement);
        const int32_t y = placement->mirror == HEX_MIRROR_Y ? low.y + high.y - own.at.y : own.at.y, z = to.r + way.r;
        own.at = (hex_point){to.q + way.q + (z >> 1), y - origin.y + placement->at.y, z};
        own.cell.direction = orient_direction(own.cell.direction, placement);
        cells->items[kept++] = own;
    }
    cells->count = kept;
}

size_t hex_measure_cells(const hex_cell_list *cells, bool air, hex_point *low, hex_point *high) {
    size_t count = 0;
    *low = *high = (hex_point){0};
    for (size_t i = 0; i < cells->count; i++) {
        const hex_point at = cells->items[i].at;
        if (cells->items[i].cell.block == HEX_AIR && !air) continue;
        if (!count++) *low = *high = at;
        *low = (hex_point){HEX_MIN(low->x, at.x), HEX_MIN(low->y, at.y), HEX_MIN(low->z, at.z)};
        *high = (hex_point){HEX_MAX(high->x, at.x), HEX_MAX(high->y, at.y), HEX_MAX(high->z, at.z)};
    }
    return count;
}

size_t hex_run_length(const hex_cell_list *cells, size_t first) {
    const hex_cell_edit *run = cells->items + first;
    size_t length = 1;
    while (first + length < cells->count && run[length].at.x == run->at.x + (int32_t)length &&
           run[length].at.y == run->at.y && run[length].at.z == run->at.z &&
           hex_cell_bits(run[length].cell) == hex_cell_bits(run->cell))
        length++;
    return length;
}
