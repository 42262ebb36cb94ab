/* A column's top belongs to the chunk of its top cell, wherever the surface lies. Its sides are cut into layers, and
 * each chunk has its own layers; that one has all above too. */
#include "mesh/surface_faces.h"

#include <math.h>

#include "mesh/draw_list.h"
#include "mesh/natural_vertex.h"

enum { EIGHTH = HEX_FINE_STEPS / HEX_FULL_HEIGHT };
enum { THIN = HEX_FINE_STEPS * 3 / 4 };             /* the depth under which a sheet starts to fade */
enum { STILL_OPACITY = 70, CURRENT_OPACITY = 250 }; /* in the motion mode */

enum { LONGEST_NAPPE = 10 }; /* in cells */

/* In cells a tick over each cell of a brink: the discharge at which a nappe is thickest. */
static const float FULL_DISCHARGE = 0.05F;
/* The speed past which it starts to fade, since what goes over is a jet. */
static const float JET_SPEED = 0.35F;
/* How far out a fast nappe has flown once it has fallen a cell. */
static const float NAPPE_FLIGHT = 0.6F;

/* The places in and round a chunk that have a record at some height, with a bit for each x from -HEX_SURFACE_REACH. */
typedef uint64_t plan[CHUNK_Z + 2 * HEX_SURFACE_REACH];

static void add_records(plan places, const uint8_t *records, hex_point step) {
    for (int z = 0; z < CHUNK_Z; z++) {
        const int row = z + step.z * CHUNK_Z + HEX_SURFACE_REACH, shift = step.x * CHUNK_X + HEX_SURFACE_REACH;
        if (row < 0 || row >= CHUNK_Z + 2 * HEX_SURFACE_REACH) continue;
        uint8_t any[CHUNK_X] = {0};
        for (int y = 0; y < CHUNK_Y; y++)
            for (int x = 0; x < CHUNK_X; x++) any[x] |= records[hex_cell_index(x, y, z)];
        uint64_t bits = 0;
        for (int x = 0; x < CHUNK_X; x++) bits |= (uint64_t)(any[x] != 0) << x;
        places[row] |= shift < 0 ? bits >> -shift : bits << shift;
    }
}

static void find_records(plan places, const hex_padded_chunk *padded) {
    const hex_grid *grid = &padded->replica->grid;
    const hex_point own = hex_grid_place(grid, padded->index);
    for (int i = 0; i < 9 * grid->chunks.y; i++) {
        const hex_point step = {i % 3 - 1, 0, i / 3 % 3 - 1};
        const int32_t chunk = hex_grid_index(grid, (hex_point){own.x + step.x, i / 9, own.z + step.z});
        const uint8_t *records = chunk < 0 ? NULL : padded->replica->chunks[chunk].planes[HEX_PLANE_LIQUID];
        if (records) add_records(places, records, step);
    }
}

static bool is_in_chunk(hex_point at) { return hex_around_of(at) == AROUND_SELF; }

static void add_cell(hex_mask *mask, hex_point at) {
    if (is_in_chunk(at)) mask->rows[at.y * CHUNK_Z + at.z] |= 1U << at.x;
}

/* `at` is the lowest cell of the padded chunk that leads to the column. Returns the next that may not. */
static int take_column(hex_shaped_columns *shaped, hex_padded_chunk *padded, hex_point at) {
    const hex_point origin = padded->origin;
    hex_surface_column *column =
        hex_surface_column_at(&shaped->surface, (hex_point){origin.x + at.x, origin.y + at.y, origin.z + at.z});
    if (!column) return at.y + 1;
    const hex_liquid_column *liquid = &column->liquid;
    const int top = liquid->top - origin.y, next = HEX_MAX(top, at.y + 1);
    const uint16_t block = hex_surface_block(&shaped->surface, column);
    const bool opaque = hex_block_look(padded, block)->visibility == HEX_OPAQUE;
    if (!block || hex_block_look(padded, block)->visibility == HEX_FACELESS) return next;

    const bool has_part = liquid->floor < origin.y + CHUNK_Y && hex_top_cell(liquid).y >= origin.y;
    const size_t count = shaped->list.count;
    if (has_part && is_in_chunk((hex_point){at.x, 0, at.z}) &&
        !(count && shaped->list.items[count - 1].column == column))
        *HEX_PUSH(shaped->list) = (hex_shaped_column){column, block};
    for (; at.y <= CHUNK_Y && *hex_block_at(padded, at) == block; at.y++) {
        add_cell(at.y < top ? &shaped->cells : &shaped->aloft, at);
        if (at.y >= top) continue;
        const uint64_t bit = UINT64_C(2) << (at.x + 1) >> 1;
        padded->opaque[hex_pad_row(at.y, at.z)] &= ~bit;
        if (!opaque) padded->translucent[hex_pad_row(at.y, at.z)] |= bit;
    }
    return HEX_MAX(next, at.y);
}

/* Of the padding, only an opaque liquid matters. */
static void take_shaft(hex_shaped_columns *shaped, hex_padded_chunk *padded, int x, int z) {
    const bool own = is_in_chunk((hex_point){x, 0, z});
    for (hex_point at = {x, -1, z}; at.y <= CHUNK_Y;) {
        const uint16_t *block = hex_block_at(padded, at);
        const hex_appearance *look = hex_block_look(padded, *block);
        const bool on_floor = own && at.y >= 0 && *block != HEX_OUTSIDE && look->visibility == HEX_FACELESS &&
                              block[-PAD_LAYER] != *block;
        const bool counts = on_floor || (look->liquid && (own || look->visibility == HEX_OPAQUE));
        at.y = counts ? take_column(shaped, padded, at) : at.y + 1;
    }
}

bool hex_shaped_columns_init(hex_shaped_columns *shaped, hex_padded_chunk *padded) {
    const hex_mode mode = padded->mode_data->settings.mode;
    if (!hex_shows_surfaces(mode) || !hex_replica_has_records_near(padded->replica, padded->index)) return false;
    plan places = {0};
    find_records(places, padded);
    memset(shaped, 0, offsetof(hex_shaped_columns, surface));
    hex_surface_init(&shaped->surface, padded->replica, padded->origin, mode ? 0 : HEX_SURFACE_INSET);
    for (int z = -1; z <= CHUNK_Z; z++) {
        const uint64_t *row = &places[z + HEX_SURFACE_REACH], near = row[-1] | row[0] | row[1];
        for (int x = -1; x <= CHUNK_X; x++)
            if (near >> (x + HEX_SURFACE_REACH - 1) & 7) take_shaft(shaped, padded, x, z);
    }
    return true;
}

void hex_shaped_columns_finish(hex_shaped_columns *shaped) {
    hex_surface_finish(&shaped->surface);
    free(shaped->list.items);
}

/* One corner of a column, for the faces that meet there. */
typedef struct corner {
    hex_vertex paint;
    hex_relief relief;
    int32_t height;
    uint8_t foam;
} corner;

/* A column as its faces are written. */
typedef struct drawing {
    const hex_padded_chunk *padded;
    hex_surface *surface;
    hex_mesh *mesh;
    hex_vertices *to;
    hex_surface_column *column;
    const hex_appearance *look;
    uint16_t block;
    hex_point middle; /* on the lattice */
    int32_t lowest;   /* the first layer that the cut leaves */
    int32_t highest;  /* the fine height past which it leaves nothing */
    corner corners[HEX_SIDES];
    uint64_t painted_key; /* the last colour that was worked out, as neighbours are mostly alike */
    hex_vertex painted;
} drawing;

static bool is_opaque(const drawing *self) { return self->look->visibility == HEX_OPAQUE; }

static hex_vertex paint_of(drawing *self, uint8_t impurity, uint8_t heat, uint8_t state) {
    if (!self->look->by_state) state = 0;
    const uint64_t key = (uint64_t)state << 32 | (uint32_t)impurity << 24 | (uint32_t)heat << 16 | self->block;
    if (key == self->painted_key) return self->painted;
    self->painted_key = key;
    self->painted = hex_natural_vertex(self->padded->replica,
                                       hex_look_in_state(self->padded->replica, self->block, state), impurity, heat);
    if (is_opaque(self)) self->painted.material = HEX_MOLTEN; /* which is smooth, and is drawn from every side */
    return self->painted;
}

/* The mean of the members' top cells. A film has no cell to take a dye or a heat from. */
static hex_vertex natural_paint(drawing *self, const hex_surface_corner *shared) {
    const int unit = is_opaque(self) ? 1 : HEX_MOST_FOAM + 1;
    int sums[5] = {0}, count = 0;
    hex_vertex paint;
    for (int i = 0; i < 3; i++) {
        const hex_liquid_column *member = shared->members[i] ? &shared->members[i]->liquid : NULL;
        if (!member || member->top == member->floor) continue;
        paint = paint_of(self, member->impurity, member->heat, member->state);
        for (int k = 0; k < 3; k++) sums[k] += paint.color[k];
        sums[3] += paint.glow;
        sums[4] += paint.shade / unit;
        count++;
    }
    if (!count) return paint_of(self, 0, HEX_AMBIENT_HEAT, 0);
    for (int k = 0; k < 3; k++) paint.color[k] = (uint8_t)(sums[k] / count);
    paint.glow = (uint8_t)(sums[3] / count);
    paint.shade = (uint8_t)(sums[4] / count * unit);
    return paint;
}

/* Still liquid is as faint as its cells would be. */
static hex_vertex current_paint(const drawing *self, const hex_surface_corner *shared) {
    hex_vertex paint = {.color[3] = UINT8_MAX, .material = is_opaque(self) ? HEX_MOLTEN : HEX_GLASSY};
    const float shown = fminf(5 * hex_current_color(paint.color, shared->current), 1);
    if (is_opaque(self)) return paint;
    for (int i = 0; i < 3; i++)
        paint.color[i] =
            (uint8_t)(paint.color[i] + (int)((1 - shown) * (float)(self->look->color[i] - paint.color[i]) / 2));
    paint.color[3] = (uint8_t)(STILL_OPACITY + shown * (CURRENT_OPACITY - STILL_OPACITY));
    return paint;
}

static int8_t to_signed_byte(float value) {
    return (int8_t)HEX_CLAMP(value + (value < 0 ? -0.5F : 0.5F), -INT8_MAX, INT8_MAX);
}

static corner corner_of(drawing *self, int number) {
    const hex_surface_corner *shared = hex_surface_corner_of(self->surface, self->column, number);
    corner made = {.height = HEX_CLAMP(shared->height, self->lowest * HEX_FINE_STEPS, self->highest)};
    made.relief.thinness = (int16_t)(HEX_MAX(THIN - shared->depth, 0) * UINT8_MAX / THIN);
    if (self->padded->mode_data->settings.mode) {
        made.paint = current_paint(self, shared);
        return made;
    }
    made.paint = natural_paint(self, shared);
    const float *slope = shared->slope, scale = INT8_MAX / sqrtf(1 + slope[0] * slope[0] + slope[1] * slope[1]);
    for (int axis = 0; axis < 2; axis++) {
        if (shared->height <= self->highest) made.relief.normal[axis] = to_signed_byte(-slope[axis] * scale);
        made.relief.current[axis] = to_signed_byte(shared->current[axis] * HEX_CURRENT_STEPS);
    }
    if (!is_opaque(self) && !self->look->glow && shared->height <= self->highest) made.foam = hex_surface_foam(shared);
    return made;
}

/* The lattice takes as much of the height as it can, so that level tops are alike whatever cells they belong to. */
static void add_vertex(drawing *self, hex_vertex vertex, hex_relief relief, int number, int32_t height) {
    const int32_t local = height - self->padded->origin.y * HEX_FINE_STEPS;
    const int32_t lattice = local + HEX_LATTICE_MARGIN * HEX_FINE_STEPS;
    vertex.x = (uint8_t)(self->middle.x + hex_corner_x[number]);
    vertex.y = (uint8_t)HEX_CLAMP(lattice / EIGHTH, 0, UINT8_MAX);
    vertex.z = (uint8_t)(self->middle.z + hex_corner_z[number]);
    relief.rise = (int16_t)HEX_CLAMP(lattice - vertex.y * EIGHTH, INT16_MIN, INT16_MAX);
    hex_add_vertex(self->to, vertex, relief);
    self->mesh->low.y = HEX_MIN(self->mesh->low.y, height / HEX_FINE_STEPS - self->padded->origin.y);
    self->mesh->high.y = HEX_MAX(self->mesh->high.y, height / HEX_FINE_STEPS - self->padded->origin.y - 1);
}

static void add_cap(drawing *self, int face) {
    const bool is_top = face == HEX_TOP_FACE;
    for (size_t i = 0; i < hex_vertices_of(face); i++) {
        const int number = hex_cap_corners[!is_top][i];
        const corner *at = &self->corners[number];
        hex_vertex vertex = at->paint;
        vertex.face = (uint8_t)face;
        vertex.corner = (uint8_t)number;
        if (is_top && vertex.material == HEX_LIQUID_BODY) vertex.material = HEX_LIQUID_SURFACE;
        if (is_top) vertex.shade += at->foam;
        add_vertex(self, vertex, is_top ? at->relief : (hex_relief){0}, number,
                   is_top ? at->height : self->lowest * HEX_FINE_STEPS);
    }
}

static bool is_hidden_by(const drawing *self, hex_point at) {
    const hex_replica *replica = self->padded->replica;
    return !hex_is_cut_away(&self->padded->mode_data->settings.cut, at) &&
           hex_hides(replica, hex_replica_block(replica, at), self->block);
}

/* One layer of a side, from the fine heights `least` at its two ends up to the surface. */
static void add_side_layer(drawing *self, int side, int32_t y, const int32_t least[2]) {
    static const uint8_t tags[4] = {0, 2, 3, 1};
    const hex_liquid_column *liquid = &self->column->liquid;
    const hex_point origin = self->padded->origin, cell = {liquid->x - origin.x, y - origin.y, liquid->z - origin.z};
    int32_t heights[4];
    for (int tag = 0; tag < 4; tag++)
        heights[tag] = HEX_MIN(HEX_MAX((y + tag / 2) * HEX_FINE_STEPS, least[tag % 2]),
                               self->corners[hex_next_side(side, tag % 2)].height);
    if (heights[0] == heights[2] && heights[1] == heights[3]) return;
    const bool is_buried = y < liquid->top - 1 && !self->padded->mode_data->settings.mode;
    for (int i = 0; i < 4; i++) {
        const int number = hex_next_side(side, tags[i] % 2);
        const corner *at = &self->corners[number];
        hex_vertex vertex = is_buried ? paint_of(self, hex_plane_at(self->padded, HEX_PLANE_IMPURITY, cell),
                                                 hex_plane_at(self->padded, HEX_PLANE_HEAT, cell),
                                                 hex_plane_at(self->padded, HEX_PLANE_STATE, cell))
                                      : at->paint;
        vertex.face = (uint8_t)side;
        vertex.corner = tags[i];
        if (heights[tags[i]] == at->height) vertex.shade += at->foam;
        add_vertex(self, vertex, (hex_relief){.thinness = at->relief.thinness}, number, heights[tags[i]]);
    }
}

/* The sheet that pours over a brink, down to the fine heights `below`. The cells that go over are too few to show it.
 */
static void add_nappe(drawing *self, int side, const int32_t below[2]) {
    static const uint8_t tags[4] = {0, 2, 3, 1};
    static const float FALLS[] = {0, 0.15F, 0.5F, 1}; /* where its parts meet, as shares of its length */
    const hex_cut *cut = &self->padded->mode_data->settings.cut;
    const int32_t lowest =
        HEX_MAX(self->column->liquid.floor - LONGEST_NAPPE, cut->axis == HEX_AXIS_Y && cut->keeps_high ? cut->at : 0) *
        HEX_FINE_STEPS;
    const hex_surface_corner *ends[2];
    float strengths[2], outward = 0;
    for (int i = 0; i < 2; i++) {
        ends[i] = hex_surface_corner_of(self->surface, self->column, hex_next_side(side, i));
        const float *current = ends[i]->current, speed = hypotf(current[0], current[1]);
        const float discharge = speed * (float)ends[i]->depth / HEX_FINE_STEPS;
        strengths[i] = fminf(sqrtf(discharge / FULL_DISCHARGE), 1) * HEX_CLAMP(2 - speed / JET_SPEED, 0, 1);
        outward += current[0] * hex_normals[side][0] + current[1] * hex_normals[side][2];
    }
    if (outward <= 0 || strengths[0] + strengths[1] < 0.3F) return;
    for (size_t i = 0; i < 4 * (HEX_COUNT(FALLS) - 1); i++) {
        const int tag = tags[i % 4], end = tag % 2, number = hex_next_side(side, end);
        const corner *lip = &self->corners[number];
        const float share = FALLS[i / 4 + (tag < 2)], *current = ends[end]->current;
        const float fall = share * (float)HEX_MAX(lip->height - HEX_MAX(below[end], lowest), 0) / HEX_FINE_STEPS;
        const float flight = 32 * NAPPE_FLIGHT * sqrtf(fall) / (hypotf(current[0], current[1]) + 0.1F);
        const float left = strengths[end] * (below[end] < lowest ? 1 - share : 1 - 0.3F * share);
        hex_relief relief = lip->relief;
        relief.thinness = (int16_t)(UINT8_MAX * (1 - 0.6F * left));
        for (int axis = 0; axis < 2; axis++) relief.normal[axis] = to_signed_byte(current[axis] * flight);
        hex_vertex vertex = lip->paint;
        vertex.face = (uint8_t)side;
        vertex.corner = (uint8_t)tag;
        vertex.material = HEX_NAPPE;
        vertex.shade += (uint8_t)HEX_MAX(lip->foam, (int)fminf(2 + 2 * fall, HEX_MOST_FOAM / 2.0F));
        add_vertex(self, vertex, relief, number, lip->height - (int32_t)(fall * HEX_FINE_STEPS));
    }
}

/* A side shows where it stands above the neighbour's surface. Below the neighbour's floor, it goes by the cells. */
static void add_side(drawing *self, int side, int32_t first, int32_t end) {
    const hex_replica *replica = self->padded->replica;
    const hex_liquid_column *liquid = &self->column->liquid;
    hex_point at = hex_point_plus((hex_point){liquid->x, first, liquid->z}, hex_side(side));
    hex_surface_column *other = hex_surface_neighbour(self->surface, self->column, side);
    for (int i = 0; !other && i < 2; i++) { /* a corner may be drawn up to a higher step than the column looks out on */
        const int32_t level = (self->corners[hex_next_side(side, i)].height - 1) / HEX_FINE_STEPS;
        if (level * HEX_FINE_STEPS > liquid->surface)
            other = hex_surface_column_at(self->surface, (hex_point){at.x, level, at.z});
    }
    if (other && (hex_is_cut_away(&self->padded->mode_data->settings.cut, at) ||
                  (other->liquid.block && replica->marks[other->liquid.block] != replica->marks[self->block])))
        other = NULL;
    int32_t covered[2] = {0}, shown_to = 0;
    for (int i = 0; i < 2; i++) {
        const int32_t own = self->corners[hex_next_side(side, i)].height;
        if (other) covered[i] = hex_surface_corner_of(self->surface, other, hex_next_side(side, 4 - i))->height;
        shown_to =
            HEX_MAX(shown_to, covered[i] < own ? own : HEX_MIN(own, other ? other->liquid.floor * HEX_FINE_STEPS : 0));
    }
    if (other && end == INT32_MAX && HEX_MIN(covered[0], covered[1]) < liquid->floor * HEX_FINE_STEPS &&
        !is_opaque(self) && !self->padded->mode_data->settings.mode)
        add_nappe(self, side, covered);
    for (; at.y < end && at.y * HEX_FINE_STEPS < shown_to; at.y++)
        if (other && at.y >= other->liquid.floor)
            add_side_layer(self, side, at.y, covered);
        else if (!is_hidden_by(self, at))
            add_side_layer(self, side, at.y, (int32_t[2]){0});
}

static void add_column(drawing *self) {
    const hex_liquid_column *liquid = &self->column->liquid;
    const hex_point origin = self->padded->origin;
    const hex_cut *cut = &self->padded->mode_data->settings.cut;
    hex_point top = hex_top_cell(liquid);
    self->lowest = cut->axis == HEX_AXIS_Y && cut->keeps_high ? HEX_MAX(liquid->floor, cut->at) : liquid->floor;
    self->highest = INT32_MAX;
    if (cut->axis == HEX_AXIS_Y && !cut->keeps_high) {
        top.y = HEX_MAX(HEX_MIN(top.y, cut->at), liquid->floor);
        self->highest =
            (HEX_MIN(cut->at, HEX_MAX_SIDE) + 1) * HEX_FINE_STEPS - (is_opaque(self) ? 0 : self->surface->inset);
    }
    if (hex_is_cut_away(cut, top) || top.y < origin.y) return;

    const hex_point place = {liquid->x - origin.x, 0, liquid->z - origin.z};
    const hex_vertex middle = hex_unpack_vertex(hex_packed_position(place));
    hex_point *low = &self->mesh->low, *high = &self->mesh->high;
    *low = (hex_point){HEX_MIN(low->x, place.x), low->y, HEX_MIN(low->z, place.z)};
    *high = (hex_point){HEX_MAX(high->x, place.x), high->y, HEX_MAX(high->z, place.z)};
    self->middle = (hex_point){middle.x, 0, middle.z};
    for (int number = 0; number < HEX_SIDES; number++) self->corners[number] = corner_of(self, number);

    const bool has_top = top.y < origin.y + CHUNK_Y;
    for (int side = 0; side < HEX_SIDES; side++)
        add_side(self, side, HEX_MAX(self->lowest, origin.y), has_top ? INT32_MAX : origin.y + CHUNK_Y);
    if (has_top) add_cap(self, HEX_TOP_FACE);
    if (liquid->block && self->lowest >= origin.y && self->lowest < origin.y + CHUNK_Y &&
        !is_hidden_by(self, (hex_point){liquid->x, self->lowest - 1, liquid->z}))
        add_cap(self, HEX_BOTTOM_FACE);
}

void hex_add_surface_faces(hex_mesh *mesh, hex_shaped_columns *shaped, const hex_padded_chunk *padded) {
    drawing self = {.padded = padded, .surface = &shaped->surface, .mesh = mesh};
    for (size_t i = 0; i < shaped->list.count; i++) {
        self.column = shaped->list.items[i].column;
        self.block = shaped->list.items[i].block;
        self.look = hex_block_look(padded, self.block);
        self.to = &mesh->layers[is_opaque(&self) ? HEX_OPAQUE_LAYER : HEX_TRANSLUCENT_LAYER];
        add_column(&self);
    }
}
