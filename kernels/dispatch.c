/* Choosing a backend, and the public kernels that jump through its table. */
#include "backend.h"

#include <pla/kernels.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define DECLARE(index, name) extern const backend pla_table_##name;
BUILT_BACKENDS(DECLARE)
#define ENTRY(index, name) [index] = &pla_table_##name,
static const backend *const tables[BACKEND_COUNT] = {BUILT_BACKENDS(ENTRY)};

static const char *const names[BACKEND_COUNT] = {"scalar", "sse2", "avx2", "avx512", "neon"};

#ifdef PLA_HAVE_X86
/* The builtins check that the OS saves the registers, too. */
static bool has_avx2(void)
{
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

static bool has_avx512(void)
{
    return has_avx2() && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl");
}
#endif

/* NULL unless this build, the CPU and the OS all support the backend. */
static const backend *usable_table(size_t index)
{
#ifdef PLA_HAVE_X86
    if ((index == AVX2 && !has_avx2()) || (index == AVX512 && !has_avx512()))
        return NULL;
#endif
    return tables[index]; /* the others are part of their calling conventions */
}

/* The best usable backend of that name, or of any name if it is NULL; BACKEND_COUNT if none. */
static size_t find(const char *name)
{
    for (size_t i = BACKEND_COUNT; i-- > 0;)
        if ((!name || strcmp(name, names[i]) == 0) && usable_table(i))
            return i;
    return BACKEND_COUNT;
}

/* The choice is one atomic word, and `active` follows it, so there is no lock to hold at a fork.
 * Every backend gives the same bits, so a thread that still sees the old table does no harm. */
enum { REFUSED = BACKEND_COUNT, UNCHOSEN };
static _Atomic size_t choice = UNCHOSEN;
static const backend first_call;
static const backend *_Atomic active = &first_call;

static const backend *activate(void)
{
    size_t chosen = UNCHOSEN;
    if (choice == UNCHOSEN) {
        const char *name = getenv("PLA_BACKEND");
        atomic_compare_exchange_strong(&choice, &chosen, find(name && *name ? name : NULL));
    }
    const backend *table;
    do {
        chosen = choice;
        table = usable_table(chosen == REFUSED ? find(NULL) : chosen);
        active = table;
    } while (chosen != choice);
    return table;
}

static size_t settled_choice(void)
{
    if (active == &first_call)
        (void)activate();
    return choice;
}

size_t pla_backend_index(void)
{
    const size_t chosen = settled_choice();
    return chosen == REFUSED ? find(NULL) : chosen;
}

const char *pla_backend(void)
{
    const size_t chosen = settled_choice();
    return chosen == REFUSED ? NULL : names[chosen];
}

const char *pla_backend_name(size_t index)
{
    return index < BACKEND_COUNT ? names[index] : NULL;
}

bool pla_backend_available(const char *name)
{
    return name && find(name) != BACKEND_COUNT;
}

bool pla_backend_select(const char *name)
{
    const size_t index = find(name);
    if (index == BACKEND_COUNT)
        return false;
    choice = index;
    activate();
    return true;
}

/* Defines a public kernel, and the stub that stands in for it until a backend is chosen. */
#define DISPATCH(type, give, kernel, entry, parameters, arguments)                                 \
    static type first_##kernel parameters                                                          \
    {                                                                                              \
        give activate()->entry arguments;                                                          \
    }                                                                                              \
    type pla_##kernel parameters                                                                   \
    {                                                                                              \
        give atomic_load_explicit(&active, memory_order_relaxed)->entry arguments;                 \
    }

/* clang-format off */
DISPATCH(float, return, dot_f32, dot_f32[length_class(n)],
         (size_t n, const float *x, const float *y), (n, x, y))
DISPATCH(double, return, dot_f64, dot_f64[length_class(n)],
         (size_t n, const double *x, const double *y), (n, x, y))
DISPATCH(void, , axpy_f32, axpy_f32[length_class(n)],
         (size_t n, float a, const float *x, float *y), (n, a, x, y))
DISPATCH(void, , axpy_f64, axpy_f64[length_class(n)],
         (size_t n, double a, const double *x, double *y), (n, a, x, y))
DISPATCH(void, , dot_rows_f32, dot_rows_f32,
         (size_t rows, size_t n, const float *x, size_t stride, size_t vectors, const float *w,
          float *out),
         (rows, n, x, stride, vectors, w, out))
DISPATCH(void, , dot_rows_f64, dot_rows_f64,
         (size_t rows, size_t n, const double *x, size_t stride, size_t vectors, const double *w,
          double *out),
         (rows, n, x, stride, vectors, w, out))
/* clang-format on */

static const backend first_call = {
    .dot_f32 = {[0 ... ANY_LENGTH] = first_dot_f32},
    .dot_f64 = {[0 ... ANY_LENGTH] = first_dot_f64},
    .axpy_f32 = {[0 ... ANY_LENGTH] = first_axpy_f32},
    .axpy_f64 = {[0 ... ANY_LENGTH] = first_axpy_f64},
    .dot_rows_f32 = first_dot_rows_f32,
    .dot_rows_f64 = first_dot_rows_f64,
};
