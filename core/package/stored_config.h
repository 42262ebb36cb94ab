/* Makes a config's file for a world that is merely kept, from the settings that it last ran with. */
#ifndef HEX_PACKAGE_STORED_CONFIG_H
#define HEX_PACKAGE_STORED_CONFIG_H

#include <jansson.h>

#include "config/document.h"

/* Such a world holds none of the files that its config named, so what needs one is left out, and `notes` says so. */
hex_bytes hex_stored_config_text(const hex_document *saved, const json_t *plugins, hex_texts *notes);

#endif
