/* The public kernels for one floating-point type.
 *
 *   FORMAT                   f32 or f64: the suffix of the names, and the prefix of the words
 *   REAL, VECTOR, LANES      the type, a vector of it, and that vector's length
 *   STORE_SUMS(out, vectors) stores the sum of each of GROUP_LANES vectors */

#define WORD(word) PASTE(FORMAT, word)

/* The elements from p to the next multiple of a vector's size. */
INLINE size_t NAME(to_alignment)(const REAL *p)
{
    return (0 - (uintptr_t)p) % sizeof(VECTOR) / sizeof(REAL);
}

#include "lanes.inc"

#include "axpy.inc"
#include "dot.inc"
#include "dot_rows.inc"

#undef WORD
#undef FORMAT
#undef REAL
#undef VECTOR
#undef LANES
#undef STORE_SUMS
