/* How wide the vectors of backends and of BLAS libraries are, in bits. */
#ifndef PLA_BENCH_WIDTHS_H
#define PLA_BENCH_WIDTHS_H

#include "results/results.h"

enum { SCALAR_BITS = 64, BACKEND_KINDS = 4 };

typedef struct blas_name {
    const char *contender, *fact;
} blas_name;

/* Ends in NULLs. */
extern const blas_name blas_names[];

double vector_bits(const char *backend);

/* By the core that the library chose, or 0 if it was absent. */
double blas_bits(const results *r, const blas_name *library);

/* Lists those that the machine has, narrowest first, and returns how many. */
size_t vector_backends(const results *r, const char *names[BACKEND_KINDS]);

#endif
