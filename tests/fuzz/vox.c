/* Fuzzes the .vox reader. A file that it takes must have each voxel within the size that it gives. */
#include "formats/vox_read.h"

#include "target.h"

/* A small file can place a model very many times. */
enum { MOST_CHECKED = 1 << 16 };

void fuzz_start(void) {}

static void require_within(const hex_vox *vox) {
    size_t checked = 0;
    for (size_t i = 0; i < vox->parts.count; i++) {
        const hex_vox_part *part = &vox->parts.items[i];
        for (size_t k = 0; k < part->count && checked++ < MOST_CHECKED; k++) {
            const hex_point at = hex_vox_cell(part, part->voxels + 4 * k);
            FUZZ_REQUIRE(at.x >= 0 && at.y >= 0 && at.z >= 0);
            FUZZ_REQUIRE(at.x < vox->size.x && at.y < vox->size.y && at.z < vox->size.z);
        }
    }
}

void fuzz_one(const uint8_t *data, size_t size) {
    hex_vox vox;
    hex_error error = {""};
    if (hex_vox_read(&vox, data, size, &error))
        require_within(&vox);
    else
        FUZZ_REQUIRE(error.text[0]);
    hex_vox_finish(&vox);
}
