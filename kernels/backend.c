/* One backend: the public kernels over one vocabulary. The build compiles this once for each
 * instruction set, and names it in BACKEND. */
#include "backend.h"

#include "vocabulary.h"

enum {
    DOT_BYTES = 256,          /* the lanes of pla_dot; part of the results, so never to change */
    DOT_ROWS_BYTES = 64,      /* and those of pla_dot_rows */
    PEEL_BYTES = 2048,        /* from this length, aligning the loads pays */
    STREAM_BYTES = 256 << 10, /* and from this one, prefetching does */
    AHEAD_BYTES = 1024,
    AXPY_UNROLL = 4,
    LEAST_TILED = 3,              /* rows and vectors; with fewer, too much of a tile is repeats */
    CACHED_ROW_BYTES = 128 << 10, /* that stay in the second cache while the weights pass */
    TILE_ROWS = GROUP_LANES == 1  ? 8
                : REGISTERS >= 32 ? 5
                                  : 2 /* as the registers allow */
};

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

#define DOT_F32(length) dot_f32_##length,
#define DOT_F64(length) dot_f64_##length,
#define AXPY_F32(length) axpy_f32_##length,
#define AXPY_F64(length) axpy_f64_##length,

const backend PASTE(pla_table, BACKEND) = {
    .dot_f32 = {UP_TO_32(DOT_F32) dot_f32},
    .dot_f64 = {UP_TO_32(DOT_F64) dot_f64},
    .axpy_f32 = {UP_TO_32(AXPY_F32) axpy_f32},
    .axpy_f64 = {UP_TO_32(AXPY_F64) axpy_f64},
    .dot_rows_f32 = dot_rows_f32,
    .dot_rows_f64 = dot_rows_f64,
};
