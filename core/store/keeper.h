/* Keeps a running scene in a world's file: journals its inputs, and saves it in the background.
 * All of it is for the scene's thread, between ticks. */
#ifndef HEX_STORE_KEEPER_H
#define HEX_STORE_KEEPER_H

#include "config/scene.h"
#include "store/writer.h"

enum { HEX_MOST_CHECKPOINTS = 1000, HEX_LONGEST_CHECKPOINT_NAME = 80 };

typedef struct hex_keeper hex_keeper;

/* Gives a prepared scene its world: the file's, with what the journal adds, or else a new one. With no path nothing
 * is kept but checkpoints, in memory. `wake` is the writer's. Null after an error, and then the file is untouched. */
hex_keeper *hex_keeper_create(hex_scene *scene, const char *path, void (*wake)(void *context), void *context,
                              hex_error *error);
/* Gives a prepared scene the file's world as a keeper would, but only reads the file, which a daemon may have open. */
bool hex_visit_world(hex_scene *scene, const char *path, hex_error *error);
/* Saves first. False if that fails. */
bool hex_keeper_destroy(hex_keeper *keeper, hex_error *error);

/* Journals any change of the scene's config, tweaks, plugins or observers. Call it before every tick. */
void hex_keeper_notice(hex_keeper *keeper);
/* Call after an edit by a shape's keys. */
void hex_keeper_note_paint(hex_keeper *keeper, const hex_section *keys);
void hex_keeper_note_action(hex_keeper *keeper, int32_t agent, hex_action action);
/* Call after any other change to the cells from outside, such as an undo. */
void hex_keeper_note_jump(hex_keeper *keeper);

/* Does nothing if all is saved. */
void hex_keeper_save(hex_keeper *keeper);
bool hex_keeper_has_unsaved(const hex_keeper *keeper);
/* All that has been noted is durable once `durable` reaches `given`. */
void hex_keeper_progress(hex_keeper *keeper, hex_progress *progress);
void hex_keeper_wait(hex_keeper *keeper);

/* An array of each one's `name` and `tick`, oldest first. It is the keeper's. */
const json_t *hex_keeper_checkpoints(const hex_keeper *keeper);
bool hex_keeper_has_checkpoint(const hex_keeper *keeper, const char *name, hex_error *error);
/* It takes the place of any with that name. */
bool hex_keeper_checkpoint(hex_keeper *keeper, const char *name, hex_error *error);
bool hex_keeper_forget(hex_keeper *keeper, const char *name, hex_error *error);
/* Brings back the cells, the agents, the tick and the counters; the rules stay as they are. It replaces the scene's
 * world and sim.
 */
bool hex_keeper_rewind(hex_keeper *keeper, const char *name, hex_error *error);

#endif
