/* The world's agents, as the daemon tells of them. */
#ifndef HEX_VIEWER_MODEL_AGENT_LIST_H
#define HEX_VIEWER_MODEL_AGENT_LIST_H

#include "base/text.h"
#include "model/cell_shift.h"

enum { HEX_MOST_LISTED_AGENTS = 64, HEX_FULL_GAUGE = 100 };

typedef struct hex_agent_info {
    hex_name name;
    hex_name carried; /* empty without a load */
    uint32_t carried_color;
    hex_point at;
    hex_shift shift; /* of its body, on a piece that carries it */
    int32_t facing, pitch;
    int32_t health, breath; /* up to HEX_FULL_GAUGE */
    int32_t blocked;
} hex_agent_info;

typedef struct hex_agent_list {
    int32_t count;
    hex_agent_info items[HEX_MOST_LISTED_AGENTS];
} hex_agent_list;

/* Reads the parameters of an `agents` notification. `blocks` is the daemon's list, or null. */
bool hex_agent_list_read(hex_agent_list *agents, const json_t *params, const json_t *blocks, const hex_grid *grid,
                         hex_error *error);

bool hex_agent_list_equals(const hex_agent_list *one, const hex_agent_list *other);

/* Whether the replica has each body where the list says, as far as it has those places at all. */
bool hex_agent_list_is_in_place(const hex_agent_list *agents, const hex_replica *replica);

/* Gives each agent the shift of its body. Returns whether any has changed. */
bool hex_agent_list_take_shifts(hex_agent_list *agents, const hex_replica *replica);

/* The cell that an agent would dig or fill. */
hex_point hex_agent_info_target(const hex_agent_info *agent);

#endif
