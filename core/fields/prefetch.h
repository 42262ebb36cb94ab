/* Prefetches a range of memory. Cache lines that are asked for together arrive together. */
#ifndef HEX_FIELDS_PREFETCH_H
#define HEX_FIELDS_PREFETCH_H

#include "grid/lanes.h"

HEX_INLINE void fetch(const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += 64) __builtin_prefetch((const char *)bytes + at);
}

#endif
