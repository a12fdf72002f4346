/* The public kernels for one floating-point type.
 *
 *   FORMAT                   f32 or f64: the suffix of the names, and the prefix of the words
 *   REAL, VECTOR, LANES      the type, a vector of it, and that vector's length
 *   STORE_SUMS(out, vectors) stores the sum of each of GROUP_LANES vectors */

#define WORD(word) PASTE(FORMAT, word)

/* The next LANES of n > 0 elements, or all n if they are fewer. */
INLINE VECTOR NAME(load_up_to)(const REAL *p, size_t n)
{
    if (n >= LANES)
        return WORD(load)(p);
    return WORD(load_first)(p, n);
}

#include "axpy.inc"
#include "dot.inc"
#include "dot_rows.inc"

#undef WORD
#undef FORMAT
#undef REAL
#undef VECTOR
#undef LANES
#undef STORE_SUMS
