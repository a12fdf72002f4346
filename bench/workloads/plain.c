/* The loops that anyone would write, left to a compiler that may reorder, fuse and unroll. */
#include "workloads/per_backend.h"

#define DEFINE_LOOPS(suffix, type)                                                                 \
    static type dot_##suffix(size_t n, const type x[], const type y[])                             \
    {                                                                                              \
        type sum = 0;                                                                              \
        for (size_t i = 0; i < n; i++)                                                             \
            sum += x[i] * y[i];                                                                    \
        return sum;                                                                                \
    }                                                                                              \
    static void axpy_##suffix(size_t n, type a, const type x[restrict], type y[restrict])          \
    {                                                                                              \
        for (size_t i = 0; i < n; i++)                                                             \
            y[i] += a * x[i];                                                                      \
    }

DEFINE_LOOPS(f32, float)
DEFINE_LOOPS(f64, double)

const vector_calls JOIN(plain_, BACKEND) = {dot_f32, dot_f64, axpy_f32, axpy_f64};
