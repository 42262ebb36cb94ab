/* Reads [senses]. */
#ifndef HEX_CONFIG_SENSE_KEYS_H
#define HEX_CONFIG_SENSE_KEYS_H

#include "agents/senses.h"
#include "config/keys.h"

/* Lays the keys that are there, of the section or of a call, over `sensing`. The caller finishes the keys. */
void hex_key_sensing(hex_keys *keys, hex_sensing *sensing);
bool hex_read_senses(const hex_document *document, hex_sensing *sensing, hex_error *error);

#endif
