/* Which code each rule section runs, and which it can go back to. */
#ifndef HEX_SCENE_PLUGIN_VERSIONS_H
#define HEX_SCENE_PLUGIN_VERSIONS_H

#include "scene/load.h"

/* One [rule.NAME] section. */
typedef struct hex_slot {
    hex_name name;
    hex_module *module;   /* shared */
    hex_module *previous; /* shared; what takes over if that faults; or null */
    uint64_t newest;      /* the stamp of the last file that was taken, whose code may have faulted since */
    uint32_t generation;  /* how many times its code was loaded */
    bool enabled;
    bool has_later_kernels; /* as its module had, when its rules were bound */
    bool stopped;           /* it faulted with nothing to go back to */
    char *fault;   /* what went wrong as it ran, or null. It stands until the file or the rules' settings change. */
    char *refusal; /* why the file is not the code in force, or null */
} hex_slot;

typedef HEX_ARRAY(hex_slot) hex_slots;

/* Why the last attempt failed, or null. */
static inline const char *hex_slot_error(const hex_slot *slot) { return slot->refusal ? slot->refusal : slot->fault; }

/* Null if there is none. */
hex_slot *hex_slots_find(const hex_slots *slots, const char *name);
void hex_slots_finish(hex_slots *slots);

/* Adds a slot for each offer. One with no code keeps the running slot's; if there is none, this fails, with that
 * slot as the last. With `forgive`, code that has faulted gets another try, unless `play` has banned it. */
bool hex_slots_fill(hex_slots *slots, const hex_offers *offers, const hex_slots *running, bool forgive,
                    hex_error *error);

/* Puts the running code back in a slot that has newer. False if there is nothing to go back to. */
bool hex_slot_refuse(hex_slot *slot, const hex_slots *running, const hex_error *cause);

#endif
