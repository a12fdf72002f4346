/* The public kernels for one floating-point type.
 *
 *   FORMAT, ELEMENT  the suffix of the names, and the type that is stored
 *   VALUE(element)   an element as a REAL
 *   IS_NARROW        1 for 16-bit elements, which have no axpy and no code for each short length
 *   EXACT_PRODUCTS   1 if no product of two elements is ever rounded
 *
 * These are for the precision of the sums, and are left defined:
 *
 *   PRECISION                f32 or f64: the prefix of the words
 *   REAL, VECTOR, LANES      the type, a vector of it, and that vector's length
 *   STORE_SUMS(out, vectors) stores the sum of each of GROUP_LANES vectors */

#define WORD(word) PASTE(PRECISION, word)
#define LOAD PASTE(WORD(load), FORMAT)
#define LOAD_FIRST PASTE(LOAD, first)

/* The elements from p to the next multiple of a load's size. */
INLINE size_t NAME(to_alignment)(const ELEMENT *p)
{
    return (0 - (uintptr_t)p) % sizeof(ELEMENT[LANES]) / sizeof(ELEMENT);
}

#include "lanes.inc"

#if !IS_NARROW
#include "axpy.inc"
#endif
#include "dot.inc"
#include "dot_rows.inc"

#undef WORD
#undef LOAD
#undef LOAD_FIRST
#undef FORMAT
#undef ELEMENT
#undef VALUE
#undef IS_NARROW
#undef EXACT_PRODUCTS
