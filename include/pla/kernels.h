/* Vector kernels that return the same bits on every CPU, backend and address.
 *
 * The kernels take any length and any alignment, touch nothing outside their arrays, allocate
 * nothing, keep no pointer, cannot fail and need no set-up call. Any thread may call them at any
 * time. Equal bits assume the default floating-point mode, which the kernels do not set, and leave
 * out a NaN's sign and payload. */
#ifndef PLA_KERNELS_H
#define PLA_KERNELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define PLA_API __attribute__((visibility("default")))
#else
#define PLA_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The sum of x[i] * y[i]. Each rounded product is added to lane i mod L, where L is 64 for float
 * and 32 for double. Then the upper half of the lanes is added to the lower until one is left. */
PLA_API float pla_dot_f32(size_t n, const float *x, const float *y);
PLA_API double pla_dot_f64(size_t n, const double *x, const double *y);

/* The bits of pla_dot_f32 on the widened values. Each element holds the bits of an IEEE binary16
 * number, or of a bfloat16, which is the upper half of a float. */
PLA_API float pla_dot_f16(size_t n, const uint16_t *x, const uint16_t *y);
PLA_API float pla_dot_bf16(size_t n, const uint16_t *x, const uint16_t *y);

/* The exact sum, at any length. */
PLA_API int64_t pla_dot_i8(size_t n, const int8_t *x, const int8_t *y);

/* y[i] += a * x[i], with the product rounded before the sum. x and y may be the same array, but
 * may not otherwise overlap. */
PLA_API void pla_axpy_f32(size_t n, float a, const float *x, float *y);
PLA_API void pla_axpy_f64(size_t n, double a, const double *x, double *y);

/* Scores a block of rows against one or more weight vectors of n elements each:
 *
 *     out[i * vectors + k] = (x + i * stride) . (w + k * n)
 *
 * Sums are formed as in pla_dot, with L = 16 for float and 8 for double. `out` may not overlap
 * the inputs. */
PLA_API void pla_dot_rows_f32(size_t rows, size_t n, const float *x, size_t stride, size_t vectors,
                              const float *w, float *out);
PLA_API void pla_dot_rows_f64(size_t rows, size_t n, const double *x, size_t stride, size_t vectors,
                              const double *w, double *out);

/* The bits of pla_dot_rows_f32 on the widened values, and for int8 the exact sums. */
PLA_API void pla_dot_rows_f16(size_t rows, size_t n, const uint16_t *x, size_t stride,
                              size_t vectors, const uint16_t *w, float *out);
PLA_API void pla_dot_rows_bf16(size_t rows, size_t n, const uint16_t *x, size_t stride,
                               size_t vectors, const uint16_t *w, float *out);
PLA_API void pla_dot_rows_i8(size_t rows, size_t n, const int8_t *x, size_t stride, size_t vectors,
                             const int8_t *w, int64_t *out);

/* Backends. The best one that the CPU and the OS support is used, unless the environment variable
 * PLA_BACKEND names another. All names returned are static strings, and all four calls are
 * thread-safe. */

/* The name of backend `index`, or NULL past the last. Every build lists every name. */
PLA_API const char *pla_backend_name(size_t index);

/* Whether `name` is a backend that this build can run on this machine. */
PLA_API bool pla_backend_available(const char *name);

/* Makes the whole process use `name`, or the best backend if it is NULL. Returns false, and changes
 * nothing, if that backend is not available. */
PLA_API bool pla_backend_select(const char *name);

/* The backend in use, or NULL while PLA_BACKEND names one that is not available. The kernels then
 * use the best backend, and training and prediction fail with PLA_ERROR_BACKEND. */
PLA_API const char *pla_backend(void);

#ifdef __cplusplus
}
#endif

#endif
