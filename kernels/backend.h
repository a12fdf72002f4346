/* The table of public kernels that each instruction set fills in. */
#ifndef PLA_KERNELS_BACKEND_H
#define PLA_KERNELS_BACKEND_H

#include "common.h"

/* Branches are most of a short call's time. So each length up to 32 has code of its own, which the
 * jump that picks the backend picks too, and the last class takes any length. */
enum { ANY_LENGTH = 33, LENGTH_CLASSES };

static inline size_t length_class(size_t n)
{
    return smaller(n, ANY_LENGTH);
}

typedef struct backend {
    /* By length_class(n). */
    float (*dot_f32[LENGTH_CLASSES])(size_t n, const float *x, const float *y);
    double (*dot_f64[LENGTH_CLASSES])(size_t n, const double *x, const double *y);
    void (*axpy_f32[LENGTH_CLASSES])(size_t n, float a, const float *x, float *y);
    void (*axpy_f64[LENGTH_CLASSES])(size_t n, double a, const double *x, double *y);

    void (*dot_rows_f32)(size_t rows, size_t n, const float *x, size_t stride, size_t vectors,
                         const float *w, float *out);
    void (*dot_rows_f64)(size_t rows, size_t n, const double *x, size_t stride, size_t vectors,
                         const double *w, double *out);
} backend;

/* From the least preferred to the most. */
enum { SCALAR, SSE2, AVX2, AVX512, NEON, BACKEND_COUNT };

/* The backends in this build, as `each(index, name)`. */
#if defined(PLA_HAVE_X86)
#define BUILT_BACKENDS(each)                                                                       \
    each(SCALAR, scalar) each(SSE2, sse2) each(AVX2, avx2) each(AVX512, avx512)
#elif defined(PLA_HAVE_NEON)
#define BUILT_BACKENDS(each) each(SCALAR, scalar) each(NEON, neon)
#else
#define BUILT_BACKENDS(each) each(SCALAR, scalar)
#endif

/* The backend that the kernels use. */
size_t pla_backend_index(void);

#endif
