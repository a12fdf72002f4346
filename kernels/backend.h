/* The public kernels that each instruction set supplies. */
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

/* Each kernel has its own array of entries in each backend, so that a linker can leave out those
 * that a program never calls. It has one entry, or one for each length_class(n). */
#define ENTRIES_OF(kernel, backend) pla_##kernel##_##backend
#define DEFINE_ENTRIES(kernel, backend) kernel##_fn *const ENTRIES_OF(kernel, backend)[]
#define EXPAND_ENTRIES(kernel, backend) DEFINE_ENTRIES(kernel, backend)
#define ENTRIES(kernel) EXPAND_ENTRIES(kernel, BACKEND)

#define DECLARE_KERNELS(format, element, sum)                                                      \
    typedef sum dot_##format##_fn(size_t n, const element x[], const element y[]);                 \
    typedef void dot_rows_##format##_fn(size_t rows, size_t n, const element x[], size_t stride,   \
                                        size_t vectors, const element w[], sum out[]);

DECLARE_KERNELS(f32, float, float)
DECLARE_KERNELS(f64, double, double)
DECLARE_KERNELS(f16, uint16_t, float)
DECLARE_KERNELS(bf16, uint16_t, float)
DECLARE_KERNELS(i8, int8_t, int64_t)
typedef void axpy_f32_fn(size_t n, float a, const float *x, float *y);
typedef void axpy_f64_fn(size_t n, double a, const double *x, double *y);

/* From the least preferred to the most. */
enum { SCALAR, SSE2, AVX2, AVX512, NEON, BACKEND_COUNT };

/* The backends in this build, as `each(index, name, ...)`. */
#if defined(PLA_HAVE_X86)
#define BUILT_BACKENDS(each, ...)                                                                  \
    each(SCALAR, scalar, __VA_ARGS__) each(SSE2, sse2, __VA_ARGS__) each(AVX2, avx2, __VA_ARGS__)  \
        each(AVX512, avx512, __VA_ARGS__)
#elif defined(PLA_HAVE_NEON)
#define BUILT_BACKENDS(each, ...) each(SCALAR, scalar, __VA_ARGS__) each(NEON, neon, __VA_ARGS__)
#else
#define BUILT_BACKENDS(each, ...) each(SCALAR, scalar, __VA_ARGS__)
#endif

/* The backend that the kernels use. */
size_t pla_backend_index(void);

/* Whether it uses an integer dot product. */
bool pla_has_integer_dot(void);

#endif
