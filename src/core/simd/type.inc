/* The row_kernels for one type.
 *
 *   TYPE, FORMAT, ELEMENT  its constant, the suffix of its loads, and its C type
 *
 * These are for the precision that it needs no narrowing to, and are left defined:
 *
 *   PRECISION              the prefix of the vocabulary's words
 *   VECTOR, LANES          its vector
 *   WIDENED                defined for the types that share the loops of f32, which comes first */

#include "core/simd/direct.inc"
#include "core/simd/pack.inc"
#include "core/simd/rows.inc"

#undef TYPE
#undef FORMAT
#undef ELEMENT
