/* Code that is compiled once for each backend, with its flags. */
#ifndef PLA_BENCH_PER_BACKEND_H
#define PLA_BENCH_PER_BACKEND_H

#include "support.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct vector_calls {
    float (*dot_f32)(size_t n, const float *x, const float *y);
    double (*dot_f64)(size_t n, const double *x, const double *y);
    void (*axpy_f32)(size_t n, float a, const float *x, float *y);
    void (*axpy_f64)(size_t n, double a, const double *x, double *y);
} vector_calls;

/* The probes stream whole blocks of this many bytes, aligned to a cache line. */
enum { PROBE_BLOCK = 512 };

typedef struct probes {
    void (*load)(const void *x, void *y, size_t bytes);   /* reads both */
    void (*update)(const void *x, void *y, size_t bytes); /* reads both and writes y */
    void (*peak_f32)(uint64_t rounds);
    void (*peak_f64)(uint64_t rounds);
    size_t round_flops_f32, round_flops_f64;
} probes;

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)

/* The build defines BACKENDS as X(scalar) X(sse2) and so on. */
#define X(name)                                                                                    \
    extern const vector_calls plain_##name;                                                        \
    extern const probes probes_##name;
BACKENDS
#undef X

typedef struct backend_code {
    const char *name;
    const vector_calls *plain;
    const probes *probes;
} backend_code;

/* The code of a backend that this build has. */
static inline const backend_code *code_for(const char *backend)
{
#define X(name) {#name, &plain_##name, &probes_##name},
    static const backend_code compiled[] = {BACKENDS};
#undef X
    for (size_t i = 0; i < COUNT(compiled); i++)
        if (strcmp(compiled[i].name, backend) == 0)
            return &compiled[i];
    die(EXIT_FAILURE, "libpla has a backend, %s, that this pla-bench was not built with", backend);
}

#endif
