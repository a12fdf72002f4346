/* One backend: the trainer's templates over one vocabulary. The build compiles this once for each
 * instruction set, and names it in BACKEND. */
#include "core/simd/floats.h"
#include "core/simd/lanes.h"
#include "core/simd/panels.h"
#include "core/simd/rounding.h"
#include "core/simd/truncation.h"
#include "core/simd/verdicts.h"
#include "core/simd/weights.h"

enum { WIDENED_ROWS = 16, WIDENED_COLUMNS = 256 }; /* floats that stay in the first cache */

#define PRECISION f64
#define VECTOR f64v
#define LANES F64_LANES

#define TYPE PLA_F64
#define FORMAT f64
#define ELEMENT double
#include "core/simd/type.inc"

#undef PRECISION
#undef VECTOR
#undef LANES

#define PRECISION f32
#define VECTOR f32v
#define LANES F32_LANES

#define TYPE PLA_F32
#define FORMAT f32
#define ELEMENT float
#include "core/simd/type.inc"

#define TYPE PLA_U8
#define FORMAT u8
#define ELEMENT uint8_t
#include "core/simd/type.inc"

#define WIDENED

#define TYPE PLA_F16
#define FORMAT f16
#define ELEMENT uint16_t
#include "core/simd/type.inc"

#define TYPE PLA_BF16
#define FORMAT bf16
#define ELEMENT uint16_t
#include "core/simd/type.inc"

#define TYPE PLA_I8
#define FORMAT i8
#define ELEMENT int8_t
#include "core/simd/type.inc"

#undef PRECISION
#undef VECTOR
#undef LANES
#undef WIDENED

#define PACKING AS_PANELS
#define FORMAT panels
#define TILES panels
#include "core/simd/scan.inc"

#define PACKING AS_FLOATS
#define FORMAT floats
#define TILES floats
#include "core/simd/scan.inc"

#define ROW_KERNELS(constant, type, ...)                                                           \
    [constant] = {{pack_panels_##type, pack_floats_##type, pack_bytes_##type, pack_shorts_##type}, \
                  measure_##type,                                                                  \
                  estimate_rows_##type,                                                            \
                  magnitude_##type,                                                                \
                  dot_##type,                                                                      \
                  add_row_##type,                                                                  \
                  add_rows_##type,                                                                 \
                  score_exactly_##type,                                                            \
                  to_bytes_##type,                                                                 \
                  add_values_##type,                                                               \
                  add_squares_##type,                                                              \
                  standardize_##type},

const simd PASTE(pla_simd, BACKEND) = {
    .lanes = F32_LANES,
    .rows = {ELEMENT_TYPES(ROW_KERNELS, )},
    .scans = {[AS_PANELS] = {scan_panels, scan_jointly_panels, estimate_panels},
              [AS_FLOATS] = {scan_floats, scan_jointly_floats, estimate_floats}},
    .to_floats = to_floats,
    .to_integers = to_integers,
    .from_integers = from_integers,
    .judge = judge,
    .rank = rank,
    .truncate = truncate_row,
    .rank_lanes = rank_lanes,
    .judge_lanes = judge_lanes,
};
