/* Weighs a chunk by what is in it. The costs are fitted to the peak memory of real runs: see test_config_memory.py. */
#include "scene/chunk_footprint.h"

#include "tick/kernel.h"

/* In bytes. */
enum {
    PLANE = CHUNK_CELLS + 128,
    AWAKE = 3600,                 /* a chunk with a cell that has a rule */
    MOVING = 3 * PLANE,           /* one in which cells fall: their claims, and the planes that replace its own */
    FALL = 70,                    /* for each of those cells, if its writes are listed */
    DELTAS = 4 * PLANE,           /* the most that they take together if a kernel keeps them in rows */
    FLYING = 5 * PLANE,           /* and if the host may drop them: their motion records, and their stress */
    SPREADING = 1400 + 3 * PLANE, /* one in which heat or an impurity moves: its envelope, and new values for both */
    LABELLED = 640,               /* any chunk, if a liquid is levelled */
    RUNS = 2500,                  /* then also: one with several fluids, or a fluid and walls */
    PIECE = 150,                  /* each drop or bubble in it */
    FACE = 3,                     /* and each face between unlike fluids */
    SHEET = 34000,     /* one in which a flowing liquid is not level: for each of its columns over one place */
    WAVES = 19 * PLANE /* and unless that is a mist, its records and the cells that it moves */
};

enum { WALL = UINT16_MAX };

typedef struct traits {
    uint16_t fluid; /* a levelled liquid's block, HEX_AIR for every gas, or WALL */
    bool gas, ruled;
    bool eager; /* a rule of its own is called in every tick, so over a gap it is likely to fall */
    bool listed, flows, drops;
} traits;

struct hex_footprint_model {
    traits blocks[HEX_NO_BLOCK];
    bool levelled;
    uint16_t cells[CHUNK_CELLS],
        parents[CHUNK_CELLS]; /* scratch: the chunk's blocks, and the components that they make */
};

static bool keeps_writes_in_rows(const hex_kernel *kernel, const hex_engine *engine) {
    return kernel && !kernel->lists && engine->row_kernels &&
           hex_kernel_runs_on(kernel, hex_simd_available(engine->simd));
}

hex_footprint_model *hex_footprint_model_create(const hex_registry *registry, const hex_rules *rules,
                                                const hex_engine *engine) {
    hex_footprint_model *model = hex_new(1, sizeof *model);
    for (int32_t id = 0; id < registry->block_count; id++) {
        bool gas = registry->blocks[id].properties.phase == HEX_GAS;
        model->blocks[id] = (traits){.fluid = gas ? HEX_AIR : WALL, .gas = gas};
    }
    for (size_t i = 0; i < rules->count; i++) {
        const hex_bound_rule *rule = &rules->items[i];
        for (uint32_t k = 0; k < rule->block_count; k++) {
            uint16_t id = rule->blocks[k];
            traits *block = &model->blocks[id];
            block->ruled = true;
            block->listed |= rule->owner.text[0] && !keeps_writes_in_rows(rule->kernel, engine);
            block->eager |= !block->gas && rule->owner.text[0] && rule->near < 0 && rule->chance == HEX_ONE;
            block->drops |= rule->requests.solid != HEX_FIXED || rule->requests.levels;
            if (!rule->requests.levels || registry->blocks[id].properties.phase != HEX_LIQUID) continue;
            block->fluid = id;
            block->flows |= rule->requests.flows;
            model->levelled = true;
        }
    }
    for (size_t i = 0; i < rules->reactions.count; i++)
        for (int32_t id = 0; id < registry->block_count; id++)
            model->blocks[id].ruled |= hex_reactant_picks(&rules->reactions.items[i].reactants[0], registry, id);
    return model;
}

static int root_of(uint16_t *parents, int cell) {
    while (parents[cell] != cell) cell = parents[cell] = parents[parents[cell]];
    return cell;
}

/* Joins a cell to those before it that it touches, and gives what that adds, or takes back for components that merge.
 */
static int join_cell(hex_footprint_model *model, int cell) {
    const uint16_t fluid = model->blocks[model->cells[cell]].fluid;
    if (fluid == WALL) return 0;
    const hex_point at = hex_cell_place(cell);
    const hex_point before[] = {{at.x - 1, at.y, at.z},
                                {at.x, at.y - 1, at.z},
                                {at.x, at.y, at.z - 1},
                                {at.x + (at.z % 2 ? 1 : -1), at.y, at.z - 1}};
    int bytes = PIECE;
    model->parents[cell] = (uint16_t)cell;
    for (size_t i = 0; i < HEX_COUNT(before); i++) {
        if (hex_around_of(before[i]) != AROUND_SELF) continue;
        int other = hex_wrapped_index(before[i]);
        uint16_t other_fluid = model->blocks[model->cells[other]].fluid;
        if (other_fluid != fluid) {
            bytes += other_fluid == WALL ? 0 : FACE;
            continue;
        }
        int root = root_of(model->parents, cell), other_root = root_of(model->parents, other);
        model->parents[root] = (uint16_t)other_root;
        bytes -= root == other_root ? 0 : PIECE;
    }
    return bytes;
}

static size_t bodies_footprint(hex_footprint_model *model) {
    int bytes = 0;
    bool mixed = false;
    for (int cell = 0; cell < CHUNK_CELLS; cell++) {
        bytes += join_cell(model, cell);
        mixed |= model->blocks[model->cells[cell]].fluid != model->blocks[model->cells[0]].fluid;
    }
    return mixed ? (size_t)(RUNS + bytes) : 0;
}

static uint16_t block_under(const hex_footprint_model *model, const hex_chunk *below, int cell) {
    return cell < CHUNK_LAYER ? hex_chunk_block(below, cell + CHUNK_CELLS - CHUNK_LAYER)
                              : model->cells[cell - CHUNK_LAYER];
}

static size_t rules_footprint(const hex_footprint_model *model, const hex_chunk *below) {
    size_t falls = 0, listed = 0;
    bool drops = false;
    for (int cell = 0; cell < CHUNK_CELLS; cell++) {
        const traits *block = &model->blocks[model->cells[cell]];
        if (!block->eager || !model->blocks[block_under(model, below, cell)].gas) continue;
        ++*(block->listed ? &listed : &falls);
        drops |= block->drops;
    }
    return falls || listed ? MOVING + HEX_MIN(falls * FALL, DELTAS) + listed * FALL + (drops ? FLYING : 0) : 0;
}

/* A liquid that has gas beside it will flow. One that has gas under it falls first, and has no record meanwhile. */
static size_t flow_footprint(const hex_footprint_model *model, const hex_chunk *below) {
    uint8_t surfaces[CHUNK_LAYER] = {0}, most = 0;
    size_t standing = 0;
    bool is_level = true;
    for (int cell = 0; cell < CHUNK_CELLS - CHUNK_LAYER; cell++) {
        if (!model->blocks[model->cells[cell]].flows) continue;
        is_level &= !(cell % CHUNK_X && model->blocks[model->cells[cell - 1]].gas) &&
                    !((cell + 1) % CHUNK_X && model->blocks[model->cells[cell + 1]].gas);
        if (!model->blocks[model->cells[cell + CHUNK_LAYER]].gas) continue;
        surfaces[cell % CHUNK_LAYER]++;
        most = HEX_MAX(most, surfaces[cell % CHUNK_LAYER]);
        standing += !model->blocks[block_under(model, below, cell)].gas;
    }
    return is_level ? 0 : (size_t)SHEET * most + (most == 1 && standing ? WAVES : 0);
}

size_t hex_chunk_footprint(hex_footprint_model *model, const hex_chunk *chunk, const hex_chunk *below) {
    size_t bytes = HEX_LIGHTEST_CHUNK + (model->levelled ? LABELLED : 0);
    bytes += (size_t)hex_chunk_count_planes(chunk) * PLANE;
    if (chunk->planes[HEX_PLANE_HEAT]) bytes += SPREADING;
    if (chunk->planes[HEX_PLANE_IMPURITY]) bytes += SPREADING;
    const bool one_block = hex_chunk_has_one_block(chunk);
    if (one_block && !model->blocks[hex_chunk_block(chunk, 0)].ruled) return bytes;
    for (int cell = 0; cell < CHUNK_CELLS; cell++) model->cells[cell] = hex_chunk_block(chunk, cell);
    bytes += AWAKE + rules_footprint(model, below);
    return bytes + (model->levelled && !one_block ? bodies_footprint(model) + flow_footprint(model, below) : 0);
}
