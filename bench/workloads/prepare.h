/* What people do to packed dense rows before they train. */
#ifndef PLA_BENCH_PREPARE_H
#define PLA_BENCH_PREPARE_H

#include <pla/pla.h>

/* Gives each column mean 0 and variance 1. None may be constant. */
void standardize(double *values, size_t rows, size_t features);

/* Centres rows of bytes, projects them on `width` Gaussian directions and clips at 0. */
void embed(const pla_matrix *pixels, size_t width, float *out);

#endif
