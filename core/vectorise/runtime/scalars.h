/* The graph's operations on one value, where C's own could trap or read out of bounds. */

INLINE int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
INLINE int64_t most(int64_t a, int64_t b) { return a > b ? a : b; }
INLINE int64_t clamp(int64_t value, int64_t low, int64_t high) { return least(most(value, low), high); }

INLINE int64_t quotient_of(int64_t a, int64_t b) { return b == -1 ? -a : b ? a / b : a; }
INLINE int64_t remainder_of(int64_t a, int64_t b) { return b == -1 || !b ? 0 : a % b; }
INLINE int64_t unsigned_quotient_of(int64_t a, int64_t b) { return b ? (int64_t)((uint64_t)a / (uint64_t)b) : a; }

INLINE const char *record_of(const hex_kernel_settings *settings, int64_t block) {
    const uint32_t index = (uint32_t)block < settings->block_count ? (uint32_t)block : settings->block_count;
    return settings->blocks + (size_t)index * settings->block_stride;
}

INLINE int64_t property_of(const hex_kernel_settings *settings, int64_t block, int offset, int size) {
    const char *place = record_of(settings, block) + offset;
    return size == 1 ? (uint8_t)*place : *(const int32_t *)place;
}

INLINE int64_t tag_of(const hex_kernel_settings *settings, int64_t block, int64_t tag) {
    const int32_t *tags = (const int32_t *)(record_of(settings, block) + settings->tags_offset);
    return (uint32_t)tag < MOST_TAGS ? tags[(uint32_t)tag] : 0;
}

INLINE int64_t is_writable(const hex_kernel_settings *settings, int64_t block) {
    return block != OUTSIDE && record_of(settings, block)[settings->name_offset];
}
