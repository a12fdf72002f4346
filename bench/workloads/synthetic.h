/* Generated rows and derived features. They have the same bits on every machine. */
#ifndef PLA_BENCH_SYNTHETIC_H
#define PLA_BENCH_SYNTHETIC_H

#include "workloads/dataset.h"

/* For an origin before FASHION. It leaves `for_blas` unset. */
dataset synthesize(const recipe *r);

/* Gives each column mean 0 and variance 1. None may be constant. */
void standardize(double *values, size_t rows, size_t features);

/* Centres rows of bytes, projects them on `width` Gaussian directions and clips at 0. */
void embed(const pla_matrix *pixels, size_t width, float *out);

#endif
