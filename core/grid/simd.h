/* The instruction sets for which vector code is compiled, and the choice among its variants. */
#ifndef HEX_GRID_SIMD_H
#define HEX_GRID_SIMD_H

#include "variants.h" /* made by Meson */

/* In the order of a kernel's variants. */
typedef enum hex_simd { HEX_SIMD_SCALAR, HEX_SIMD_AVX2, HEX_SIMD_AVX512, HEX_SIMD_AUTO } hex_simd;

/* A `vector` folder is compiled once for each set, and defines its table of functions as ISA(name). The first macro
 * declares those tables, and the second gives the address of the one for a set that this machine has. */
#define HEX_DECLARE_VARIANTS(type, name) extern const type name##_scalar, name##_avx2, name##_avx512

#if HEX_HAS_AVX512
#define HEX_VARIANT(name, simd) \
    ((simd) == HEX_SIMD_AVX512 ? &name##_avx512 : (simd) == HEX_SIMD_AVX2 ? &name##_avx2 : &name##_scalar)
#elif defined(__x86_64__)
#define HEX_VARIANT(name, simd) ((simd) == HEX_SIMD_AVX2 ? &name##_avx2 : &name##_scalar)
#else
#define HEX_VARIANT(name, simd) (&name##_scalar)
#endif

#endif
