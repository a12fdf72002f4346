/* The most that a backend's registers can load and compute. They use the compiler's own vector
 * types, so that a slow operation in the kernels' vocabulary cannot lower the limit as well. */
#include "workloads/elements.h"
#include "workloads/per_backend.h"

#if defined(SCALAR)
#define VECTOR
#elif defined(__AVX512F__)
#define VECTOR __attribute__((vector_size(64)))
#elif defined(__AVX__)
#define VECTOR __attribute__((vector_size(32)))
#else
#define VECTOR __attribute__((vector_size(16)))
#endif

typedef float floats VECTOR;
typedef double doubles VECTOR;

/* As many chains as the registers hold. Each takes products and sums in turn, so that none is held
 * to the longer latency of products. */
#if defined(__AVX512F__) || defined(__aarch64__)
enum { CHAINS = 28 };
#else
enum { CHAINS = 14 };
#endif

enum { BLOCK = PROBE_BLOCK / sizeof(doubles) };

#define UNROLLED _Pragma("GCC unroll 64")

/* Makes the compiler produce a value in a vector register, which then goes unused. */
#if defined(__x86_64__)
#define USE(value) __asm__ volatile("" : : "v"(value))
#elif defined(__aarch64__)
#define USE(value) __asm__ volatile("" : : "w"(value))
#else
#define USE(value) __asm__ volatile("" : : "g"(value))
#endif

SPECIALIZED void stream(const volatile doubles *x, volatile doubles *y, size_t bytes, bool write)
{
    for (size_t blocks = bytes / PROBE_BLOCK; blocks > 0; blocks--, x += BLOCK, y += BLOCK) {
        UNROLLED
        for (size_t i = 0; i < BLOCK; i++) {
            const doubles from = x[i];
            const doubles to = y[i];
            USE(from);
            USE(to);
            if (write)
                y[i] = from;
        }
    }
}

static void load(const void *x, void *y, size_t bytes)
{
    stream(x, y, bytes, false);
}

static void update(const void *x, void *y, size_t bytes)
{
    stream(x, y, bytes, true);
}

/* Products and sums stay apart, as they must in the kernels. */
#define DEFINE_PEAK(name, type)                                                                    \
    static void name(uint64_t rounds)                                                              \
    {                                                                                              \
        const volatile type unknown = (type){0} + 1;                                               \
        const type one = unknown;                                                                  \
        type chains[CHAINS];                                                                       \
        UNROLLED                                                                                   \
        for (int i = 0; i < CHAINS; i++)                                                           \
            chains[i] = unknown;                                                                   \
        for (; rounds > 0; rounds--) {                                                             \
            UNROLLED                                                                               \
            for (int i = 0; i < 2 * CHAINS; i++) {                                                 \
                const int k = i % CHAINS;                                                          \
                chains[k] = i < CHAINS ? chains[k] * one : chains[k] + one;                        \
                USE(chains[k]);                                                                    \
            }                                                                                      \
        }                                                                                          \
    }

DEFINE_PEAK(peak_f32, floats)
DEFINE_PEAK(peak_f64, doubles)

enum { FLOAT_BYTES = sizeof(float), DOUBLE_BYTES = sizeof(double) };

const probes JOIN(probes_, BACKEND) = {load,
                                       update,
                                       peak_f32,
                                       peak_f64,
                                       sizeof(floats) / FLOAT_BYTES * 2 * CHAINS,
                                       sizeof(doubles) / DOUBLE_BYTES * 2 * CHAINS};
