/* Vectors, as generated kernels use them. Only clang compiles this folder, as the start of each kernel's source.
 *
 * A value that is N bytes wide takes N vectors, of which vector `i` holds the lanes whose number is `i` modulo N. So
 * widening and narrowing never move a byte out of its word. */

#ifdef __AVX2__
#define LANES 32
#define TABLE(...) ((u8v){__VA_ARGS__, __VA_ARGS__})
#else
#define LANES 16
#define TABLE(...) ((u8v){__VA_ARGS__})
#endif

#define INLINE static inline __attribute__((always_inline, unused))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

#define VECTORS(bits)                                                      \
    typedef uint##bits##_t u##bits##v __attribute__((vector_size(LANES))); \
    typedef int##bits##_t i##bits##v __attribute__((vector_size(LANES)))
VECTORS(8);
VECTORS(16);
VECTORS(32);
VECTORS(64);

/* What a kernel has thousands of is a macro, which compiles sooner than a function. */
#define splat8(value) ((u8v){0} + (uint8_t)(value))
#define splat16(value) ((u16v){0} + (uint16_t)(value))
#define splat32(value) ((u32v){0} + (uint32_t)(value))
#define splat64(value) ((u64v){0} + (uint64_t)(value))

typedef char chars __attribute__((vector_size(LANES)));

typedef u8v unaligned __attribute__((aligned(1)));
#define load(bytes) ((u8v) * (const unaligned *)(bytes))
#define store(bytes, lanes) (*(unaligned *)(bytes) = (lanes))

/* Hides from LLVM how a vector was made. It would keep a comparison as bits, and rebuild the bytes in each block that
 * uses it. */
INLINE u8v as_mask(u8v mask) {
#ifdef __x86_64__
    __asm__("" : "+v"(mask));
#else
    __asm__("" : "+w"(mask));
#endif
    return mask;
}

INLINE uint32_t bits_of(u8v mask) {
#if defined(__AVX2__)
    return (uint32_t)__builtin_ia32_pmovmskb256((chars)mask);
#elif defined(__x86_64__)
    return (uint32_t)__builtin_ia32_pmovmskb128((chars)mask);
#else
    const u64v own_bits = (u64v)mask & 0x8040201008040201U;
    const uint64_t sum = 0x0101010101010101U;
    return (uint32_t)(own_bits[0] * sum >> 56 | own_bits[1] * sum >> 56 << 8);
#endif
}

INLINE bool any(u8v mask) {
#ifdef __x86_64__
    return bits_of(mask);
#else
    return ((u64v)mask)[0] | ((u64v)mask)[1];
#endif
}

INLINE u8v is_zero(u8v lanes) { return as_mask((u8v)(lanes == 0)); }

#if defined(__AVX2__) && !defined(__AVX512VL__)
#define blend(mask, yes, no) ((u8v)__builtin_ia32_pblendvb256((chars)(no), (chars)(yes), (chars)(mask)))
#else
INLINE u8v blend(u8v mask, u8v yes, u8v no) { return (mask & yes) | (~mask & no); }
#endif

/* Each lane's entry of 16. A place past those may give anything. */
INLINE u8v shuffle(u8v table, u8v places) {
#if defined(__AVX2__)
    return (u8v)__builtin_ia32_pshufb256((chars)table, (chars)places);
#elif defined(__aarch64__)
    __asm__("tbl %0.16b, {%1.16b}, %2.16b" : "=w"(places) : "w"(table), "w"(places));
    return places;
#else /* for tests: the tick runs it only with `simd = scalar`, and only if it was asked for. It does as NEON does. */
    __asm__("pshufb %1, %0" : "+x"(table) : "x"(places));
    return table & (u8v)(places < 16);
#endif
}

/* The same, but such a place gives 0. */
INLINE u8v page(u8v table, u8v places) {
#if defined(__AVX2__) && __has_builtin(__builtin_elementwise_add_sat)
    return shuffle(table, __builtin_elementwise_add_sat(places, splat8(0x70)));
#elif defined(__AVX2__)
    return shuffle(table, (u8v)__builtin_ia32_paddusb256((chars)places, (chars)splat8(0x70)));
#else
    return shuffle(table, places);
#endif
}

INLINE u8v mask_of(uint32_t bits) {
    const uint64_t each = 0x0101010101010101U;
#ifdef __AVX2__
    const u8v spread = shuffle(as_mask((u8v)splat32(bits)), (u8v)(u64v){0, each, 2 * each, 3 * each});
#else
    const u8v spread = (u8v)(u64v){(bits & 255) * each, (bits >> 8 & 255) * each};
#endif
    const u8v own_bit = (u8v)splat64((int64_t)0x8040201008040201U);
    return as_mask((u8v)((spread & own_bit) == own_bit));
}

INLINE u8v lane_numbers(void) {
    static const uint8_t numbers[32] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                                        16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    return load(numbers);
}

INLINE u8v page_at(const uint8_t *entries) {
    typedef uint8_t sixteen __attribute__((vector_size(16)));
    const sixteen one = *(const sixteen *)entries;
#ifdef __AVX2__
    return __builtin_shufflevector(one, one, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6,
                                   7, 8, 9, 10, 11, 12, 13, 14, 15);
#else
    return one;
#endif
}

INLINE u8v look_up_blocks(const hex_block_table *table, u8v blocks) {
    u8v entries = page(page_at(table->entries), blocks) ^ load(table->outside) ^
                  page(page_at(table->entries + table->second[0]), blocks ^ load(table->second));
    for (uint32_t pages = table->further_pages; RARELY(pages); pages &= pages - 1) {
        const int first = __builtin_ctz(pages) * TABLE_PAGE;
        entries ^= page(page_at(table->entries + first), blocks ^ splat8(first));
    }
    return entries;
}

INLINE u16v multiply_high(u16v a, u16v b) {
#ifdef __AVX2__
    return (u16v)__builtin_ia32_pmulhuw256((i16v)a, (i16v)b);
#else
    typedef uint32_t products __attribute__((vector_size(2 * LANES)));
    return __builtin_convertvector(__builtin_convertvector(a, products) * __builtin_convertvector(b, products) >> 16,
                                   u16v);
#endif
}

/* Of signed words. With more bits than they have, a quotient never rounds across a whole number. */
#define DIVIDE_AS(type)                                                                                  \
    INLINE u32v divide_as_##type##s(u32v a, u32v b) {                                                    \
        typedef type reals __attribute__((vector_size(LANES / 4 * sizeof(type))));                       \
        const reals divisors = __builtin_convertvector((i32v)b - (b == 0), reals);                       \
        return (u32v) __builtin_convertvector(__builtin_convertvector((i32v)a, reals) / divisors, i32v); \
    }
DIVIDE_AS(float)
DIVIDE_AS(double)
