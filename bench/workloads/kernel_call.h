/* One call of a public kernel, with its data and its right answer. */
#ifndef PLA_BENCH_KERNEL_CALL_H
#define PLA_BENCH_KERNEL_CALL_H

#include "measure/session.h"

#include <pla/pla.h>

typedef enum kernel { KERNEL_DOT, KERNEL_AXPY, KERNEL_ROWS } kernel;

typedef struct kernel_call {
    kernel kernel;
    pla_type type;
    size_t n;
    size_t rows, vectors; /* for KERNEL_ROWS; 0 means a block that stays in cache, and one */
    size_t shift;         /* as in pair_map */
    bool sized_to_fit;    /* n differs between machines, so a checksum would too */
    const char *level;    /* whose bandwidth is its limit, if it is to be shown against that */
    suite from;
} kernel_call;

/* Measures the trial KERNEL-TYPE/`point`, if it is selected. */
void measure_call(session *s, kernel_call call, const char *point);

#endif
