/* Writes the rules' graphs as C, with clang's vector types. */
#ifndef HEX_VECTORISE_GENERATE_H
#define HEX_VECTORISE_GENERATE_H

#include <stdio.h>

#include "vectorise/translate/translate.h"

/* One source serves every instruction set. With -DVARIANT=N it gives the kernels for the Nth of a kernel's variants,
 * and with -DEXPORTS the hex_kernel_list, named `symbol`, which holds the set of variants in `variants`. */
void hex_generate(FILE *file, const hex_translated_rules *rules, const char *symbol, unsigned variants);

#endif
