/* Keeps a session in a world's file: journals its inputs, saves it in the background, and holds its checkpoints.
 * All of it is for the session's thread, between ticks. */
#ifndef HEX_SESSION_KEEPER_H
#define HEX_SESSION_KEEPER_H

#include "session/session.h"
#include "store/writer.h"

enum { HEX_MOST_CHECKPOINTS = 1000, HEX_LONGEST_CHECKPOINT_NAME = 80 };

typedef struct hex_keeper hex_keeper;

/* Gives a session's prepared scene its world: the file's, with what the journal adds, or else a new one. It is the
 * session's journal from then on. With no path nothing is kept but checkpoints, in memory. `wake` is the writer's.
 * Null after an error, and then the file is untouched. */
hex_keeper *hex_keeper_create(hex_session *session, const char *path, void (*wake)(void *context), void *context,
                              hex_error *error);
/* Saves first. False if that fails. */
bool hex_keeper_destroy(hex_keeper *keeper, hex_error *error);

/* Gives a prepared scene the file's world as a keeper would, but only reads the file, which a daemon may have open. */
bool hex_visit_world(hex_scene *scene, const char *path, hex_error *error);
/* The same for a session's scene. Its `dormant` must be set, and gains the tweaks that wait. */
bool hex_visit_in_session(hex_session *session, const char *path, hex_error *error);
/* The same with no config, for the file that the options name; or a checkpoint of it, unless that is null. Its blocks
 * are as they looked. */
hex_world *hex_read_world(const hex_scene_options *options, const char *checkpoint, hex_error *error);

/* All of a save's `settings` but `config`. The session's `dormant` must be set. */
json_t *hex_live_settings_json(const hex_session *session);

/* Does nothing if all is saved. */
void hex_keeper_save(hex_keeper *keeper);
bool hex_keeper_has_unsaved(hex_keeper *keeper);
/* All that has been applied is durable once `durable` reaches `given`. */
void hex_keeper_progress(hex_keeper *keeper, hex_progress *progress);
void hex_keeper_wait(hex_keeper *keeper);

/* An array of each one's `name` and `tick`: those that are `automatic`, and then the others, each oldest first. */
json_t *hex_keeper_checkpoints(const hex_keeper *keeper);
/* "tick-N", or the like if that is taken. Free it. */
char *hex_keeper_free_name(const hex_keeper *keeper);
/* It takes the place of any with that name. */
bool hex_keeper_checkpoint(hex_keeper *keeper, const char *name, hex_error *error);
bool hex_keeper_forget(hex_keeper *keeper, const char *name, hex_error *error);
/* Makes the input that rewinds to a checkpoint. It borrows the name. */
bool hex_keeper_load(hex_keeper *keeper, const char *name, hex_input *input, hex_error *error);

#endif
