/* One backend: every template over one vocabulary. The build compiles this once for each
 * instruction set, and names the table in TABLE. */
#include "backend.h"

#include "contest.h"
#include "rank.h"
#include "tile.h"
#include "vocabulary.h"
#include "weights.h"

#include <math.h>

enum {
    DOT_BYTES = 256,          /* the lanes of pla_dot; part of the results, so never to change */
    DOT_ROWS_BYTES = 64,      /* and those of pla_dot_rows */
    PEEL_BYTES = 2048,        /* from this length, aligning the loads pays */
    STREAM_BYTES = 256 << 10, /* and from this one, prefetching does */
    AHEAD_BYTES = 1024,
    AXPY_UNROLL = 4
};

#define NAME(name) PASTE(name, FORMAT)

INLINE group f64_sums_as_floats(const f64v *v)
{
    double sums[GROUP_LANES];
    f64_sums(v, sums);
    return group_load_f64(sums);
}

#define FORMAT f32
#define REAL float
#define VECTOR f32v
#define LANES F32_LANES
#define STORE_SUMS(out, vectors) group_store(out, f32_sums(vectors))
#include "real.inc"

#define FORMAT f64
#define REAL double
#define VECTOR f64v
#define LANES F64_LANES
#define STORE_SUMS(out, vectors) f64_sums(vectors, out)
#include "real.inc"

#define FORMAT f64
#define ELEMENT double
#define WEIGHT double
#define WORD(word) f64_##word
#define VECTOR f64v
#define LANES F64_LANES
#define SUM f64v
#define LOAD f64_load
#define LOAD_FIRST f64_load_first
#define SUMS f64_sums_as_floats
#define UPDATE(w, step, x) ((w) + (step) * (x))
#include "filter.inc"

#define FORMAT f32
#define ELEMENT float
#define WEIGHT float
#define WORD(word) f32_##word
#define VECTOR f32v
#define LANES F32_LANES
#define SUM f32v
#define LOAD f32_load
#define LOAD_FIRST f32_load_first
#define SUMS f32_sums
#define UPDATE(w, step, x) f32_mul_add(w, (step) - (f32v){0}, x)
#include "filter.inc"

#define FORMAT u8_f32
#define ELEMENT uint8_t
#define WEIGHT float
#define WORD(word) f32_##word
#define VECTOR f32v
#define LANES F32_LANES
#define SUM f32v
#define LOAD f32_load_u8
#define LOAD_FIRST f32_load_u8_first
#define SUMS f32_sums
#define UPDATE(w, step, x) f32_mul_add(w, (step) - (f32v){0}, x)
#include "filter.inc"

#define FORMAT u8_i16
#define ELEMENT uint8_t
#define WEIGHT int16_t
#define WORD(word) i16_##word
#define VECTOR i16v
#define LANES I16_LANES
#define SUM i32v
#define LOAD i16_load_u8
#define LOAD_FIRST i16_load_u8_first
#define SUMS i16_sums
#define UPDATE(w, step, x) ((i16v)((w) + (step) * (x)))
#include "filter.inc"

#define FORMAT f64
#define ELEMENT double
#define REAL double
#define LOAD f64_load
#include "rows.inc"

#define FORMAT f32
#define ELEMENT float
#define REAL float
#define LOAD f64_load_f32
#include "rows.inc"

#define FORMAT u8
#define ELEMENT uint8_t
#define REAL float
#define LOAD f64_load_u8
#include "rows.inc"

#define DOT_F32(length) dot_f32_##length,
#define DOT_F64(length) dot_f64_##length,
#define AXPY_F32(length) axpy_f32_##length,
#define AXPY_F64(length) axpy_f64_##length,
#define FILTER_KERNELS(format)                                                                     \
    {                                                                                              \
        scan_##format, judge_##format, estimate_##format, measure_##format                         \
    }
#define ROW_KERNELS(format)                                                                        \
    {                                                                                              \
        add_rows_##format, score_panel_##format, standardize_##format, to_floats_##format,         \
            to_bytes_##format, quantize_##format                                                   \
    }

const backend TABLE = {
    .dot_f32 = {UP_TO_32(DOT_F32) dot_f32},
    .dot_f64 = {UP_TO_32(DOT_F64) dot_f64},
    .axpy_f32 = {UP_TO_32(AXPY_F32) axpy_f32},
    .axpy_f64 = {UP_TO_32(AXPY_F64) axpy_f64},
    .dot_rows_f32 = dot_rows_f32,
    .dot_rows_f64 = dot_rows_f64,
    .lanes = F32_LANES,
    .filters = {[ARITHMETIC_F64] = FILTER_KERNELS(f64),
                [ARITHMETIC_F32] = FILTER_KERNELS(f32),
                [ARITHMETIC_U8_F32] = FILTER_KERNELS(u8_f32),
                [ARITHMETIC_U8_I16] = FILTER_KERNELS(u8_i16)},
    .rows =
        {[PLA_F64] = ROW_KERNELS(f64), [PLA_F32] = ROW_KERNELS(f32), [PLA_U8] = ROW_KERNELS(u8)},

    .f64_to_i16 = f64_to_i16,
    .i16_to_f64 = i16_to_f64,
    .measure_i16 = measure_i16,
    .magnitude_bound = magnitude_bound,
    .contest = contest,
    .rank_start = rank_start,
    .rank = rank,
    .rank_finish = rank_finish,
};
