/* The keys of [task], [reward.NAME] and [end.NAME]. */
#ifndef HEX_CONFIG_TASK_KEYS_H
#define HEX_CONFIG_TASK_KEYS_H

#include "agents/task.h"
#include "config/document.h"

/* With no registry, as when not all of a world's names are known, it leaves out the rewards and the ends. */
bool hex_read_task(const hex_document *document, const hex_registry *registry, hex_task *task, hex_error *error);

#endif
