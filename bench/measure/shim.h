/* Google Benchmark, as seen from C. */
#ifndef PLA_BENCH_SHIM_H
#define PLA_BENCH_SHIM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct shim_job {
    void *context;
    void (*enter)(void *context);                    /* before each measurement, not timed */
    void (*run)(void *context, uint64_t iterations); /* one call is one measurement */
    void (*leave)(void *context, uint64_t iterations);
    int iterations, repetitions;
    double min_seconds; /* if `iterations` is 0 */
} shim_job;

/* Takes Google Benchmark's flags out of the arguments, and returns how many are left. */
int shim_start(char **argv);

/* The value of --benchmark_filter. */
const char *shim_filter(void);

/* Measures the jobs, and returns Google Benchmark's JSON, for `free`. A job's index is the
 * `family_index` of its entries. */
char *shim_measure(const shim_job *jobs, size_t count);

#ifdef __cplusplus
}
#endif

#endif
