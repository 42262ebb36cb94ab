/* Reads which senses an agent has, and their sizes. */
#include "config/sense_keys.h"

void hex_key_sensing(hex_keys *keys, hex_sensing *sensing) {
    bool on = false;
    for (int kind = HEX_BODY_SENSE; kind < HEX_SENSE_KINDS; kind++)
        if (hex_key_boolean(keys, hex_sense_names[kind], &on))
            sensing->kinds = (sensing->kinds & ~(1U << kind)) | (uint32_t)on << kind;
    if (hex_key_boolean(keys, "position", &on)) sensing->position = on;
    hex_key_integer(keys, "radius", 1, HEX_MAX_REACH, &sensing->radius);
    hex_key_integer(keys, "width", 1, HEX_MAX_EYE_SIDE, &sensing->optics.width);
    hex_key_integer(keys, "height", 1, HEX_MAX_EYE_SIDE, &sensing->optics.height);
    hex_key_integer(keys, "fov", HEX_MIN_FOV, HEX_MAX_FOV, &sensing->optics.fov);
    hex_key_integer(keys, "range", 1, HEX_MAX_RANGE, &sensing->optics.range);
}

bool hex_read_senses(const hex_document *document, hex_sensing *sensing, hex_error *error) {
    hex_keys keys = {.section = hex_document_find(document, HEX_SENSES_SECTION, ""), .error = error};
    *sensing = (hex_sensing){.kinds = 1U << HEX_TICK_SENSE | 1U << HEX_BODY_SENSE | 1U << HEX_TOUCH_SENSE,
                             .radius = 1,
                             .optics = {.width = 64, .height = 64, .fov = 90, .range = 32}};
    hex_key_sensing(&keys, sensing);
    return hex_keys_finish(&keys);
}
