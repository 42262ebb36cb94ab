/* The table of the fields' passes. */
#include "fields/vector/passes.h"

const hex_field_passes *ISA(hex_field_passes)(void) {
    static const hex_field_passes passes = {ISA(hex_label_chunk),       ISA(hex_find_border_edges),
                                            ISA(hex_classify_minors),   ISA(hex_find_contacts),
                                            ISA(hex_gather_candidates), ISA(hex_diffuse_chunk)};
    return &passes;
}
