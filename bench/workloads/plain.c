/* The loops that anyone would write, left to a compiler that may reorder, fuse and unroll. */
#include "workloads/per_backend.h"

static float dot_f32(size_t n, const float *x, const float *y)
{
    float sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum;
}

static double dot_f64(size_t n, const double *x, const double *y)
{
    double sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum;
}

static void axpy_f32(size_t n, float a, const float *restrict x, float *restrict y)
{
    for (size_t i = 0; i < n; i++)
        y[i] += a * x[i];
}

static void axpy_f64(size_t n, double a, const double *restrict x, double *restrict y)
{
    for (size_t i = 0; i < n; i++)
        y[i] += a * x[i];
}

const vector_calls JOIN(plain_, BACKEND) = {dot_f32, dot_f64, axpy_f32, axpy_f64};
