/* The table of the components' vector code. */
#include "fields/components/vector/passes.h"

const hex_components_code ISA(hex_components_code) = {ISA(hex_label_chunk), ISA(hex_find_border_edges),
                                                      ISA(hex_classify_minors), ISA(hex_find_contacts)};
