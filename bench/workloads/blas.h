/* BLAS libraries, loaded at run time so that none is needed to build or to run. */
#ifndef PLA_BENCH_BLAS_H
#define PLA_BENCH_BLAS_H

#include "measure/session.h"

#include <pla/pla.h>

/* The CBLAS interface. */
typedef struct blas {
    float (*sdot)(int n, const float *x, int x_step, const float *y, int y_step);
    double (*ddot)(int n, const double *x, int x_step, const double *y, int y_step);
    void (*saxpy)(int n, float a, const float *x, int x_step, float *y, int y_step);
    void (*daxpy)(int n, double a, const double *x, int x_step, double *y, int y_step);
    void (*sgemv)(int, int, int, int, float, const float *, int, const float *, int, float, float *,
                  int);
    void (*dgemv)(int, int, int, int, double, const double *, int, const double *, int, double,
                  double *, int);
    void (*sgemm)(int, int, int, int, int, int, float, const float *, int, const float *, int,
                  float, float *, int);
    void (*dgemm)(int, int, int, int, int, int, double, const double *, int, const double *, int,
                  double, double *, int);
} blas;

/* Loads those that are installed, each on one thread, and adds a fact about every one. */
void blas_load(json_t *facts);

/* Enters each loaded library as a peer whose method is a `blas`, or only the usually fastest. */
void blas_enter(trial *t, bool every);

/* As pla_dot_rows on packed rows of f32 or f64, by ?gemv or ?gemm. */
void blas_dot_rows(const blas *library, const pla_matrix *x, size_t vectors, const void *w,
                   void *out);

#endif
