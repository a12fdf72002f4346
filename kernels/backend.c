/* One backend: the public floating-point kernels over one vocabulary. The build compiles this once
 * for each instruction set, and names it in BACKEND. */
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

#define PRECISION f32
#define REAL float
#define VECTOR f32v
#define LANES F32_LANES
#define STORE_SUMS(out, vectors) group_store(out, f32_sums(vectors))

#define FORMAT f32
#define ELEMENT float
#define VALUE
#define IS_NARROW 0
#define EXACT_PRODUCTS 0
#include "real.inc"

#define FORMAT f16
#define ELEMENT uint16_t
#define VALUE f16_value
#define IS_NARROW 1
#define EXACT_PRODUCTS 1
#include "real.inc"

/* These products have few enough digits, but may overflow or underflow. */
#define FORMAT bf16
#define ELEMENT uint16_t
#define VALUE bf16_value
#define IS_NARROW 1
#define EXACT_PRODUCTS 0
#include "real.inc"

#undef PRECISION
#undef REAL
#undef VECTOR
#undef LANES
#undef STORE_SUMS

#define PRECISION f64
#define REAL double
#define VECTOR f64v
#define LANES F64_LANES
#define STORE_SUMS(out, vectors) f64_sums(vectors, out)

#define FORMAT f64
#define ELEMENT double
#define VALUE
#define IS_NARROW 0
#define EXACT_PRODUCTS 0
#include "real.inc"
