/* Refuses a world that the memory cannot hold, before any of it is made. */
#ifndef HEX_CONFIG_BUDGET_H
#define HEX_CONFIG_BUDGET_H

#include "config/binding.h"
#include "config/settings.h"

/* Call it after hex_bind has succeeded, while the binding still has its registry and rules. */
bool hex_check_memory(const hex_binding *binding, const hex_settings *settings, hex_error *error);

#endif
