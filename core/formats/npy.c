/* Writes one field as a NumPy array, indexed [x, y, z]. */
#include "formats/export.h"

/* The text is padded so that the data starts at a multiple of 64. */
static void write_header(hex_point size, const char *type, FILE *file) {
    enum { PREFIX = 10, TOTAL = 128 };
    char *text =
        hex_format("{'descr': '%s', 'fortran_order': False, 'shape': (%d, %d, %d), }", type, size.x, size.y, size.z);
    fwrite((unsigned char[PREFIX]){0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, TOTAL - PREFIX, 0}, PREFIX, 1, file);
    fprintf(file, "%-*s\n", TOTAL - PREFIX - 1, text);
    free(text);
}

void hex_export_npy(const hex_world *world, hex_stress_reader stress, hex_field field, FILE *file) {
    const hex_point size = world->grid.size;
    const size_t width = field == HEX_BLOCK_FIELD ? 2 : 1;
    const bool derived = stress.read && field == HEX_STRESS_FIELD;
    unsigned char *row = hex_new((size_t)size.z, width);
    write_header(size, width == 2 ? "<u2" : "|u1", file);
    for (hex_point at = {0}; at.x < size.x && !ferror(file); at.x++)
        for (at.y = 0; at.y < size.y; at.y++) {
            unsigned char *next = row;
            for (at.z = 0; at.z < size.z; at.z++) {
                const int value =
                    derived ? stress.read(stress.context, at) : hex_cell_field(hex_world_get(world, at), field);
                *next++ = (unsigned char)value;
                if (width == 2) *next++ = (unsigned char)(value >> 8);
            }
            fwrite(row, width, (size_t)size.z, file);
        }
    free(row);
}

/* Names hold nothing that JSON would need escaped. */
void hex_export_ids(const hex_world *world, hex_field field, FILE *file) {
    const hex_registry *registry = world->registry;
    const bool of_blocks = field == HEX_BLOCK_FIELD;
    const char *comma = "";
    fputc('{', file);
    for (int32_t id = 0; id < (of_blocks ? registry->block_count : HEX_MAX_IMPURITIES + 1); id++) {
        const char *name = of_blocks ? registry->blocks[id].name.text : registry->impurities[id].name.text;
        if (!name[0] || id == HEX_OUTSIDE) continue;
        fprintf(file, "%s\n  \"%s\": %d", comma, name, id);
        comma = ",";
    }
    fputs("\n}\n", file);
}
