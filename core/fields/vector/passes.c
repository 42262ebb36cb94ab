/* The table of the fields' passes. */
#include "fields/vector/passes.h"

const hex_field_passes *ISA(hex_field_passes)(void) {
    static const hex_field_passes passes = {ISA(hex_label_chunk),   ISA(hex_find_joints),   ISA(hex_find_motes),
                                            ISA(hex_find_contacts), ISA(hex_gather_offers), ISA(hex_spread_chunk)};
    return &passes;
}
