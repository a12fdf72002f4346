/* Choosing a backend, and the public kernels that jump to its entries. */
#include "backend.h"

#include <pla/kernels.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define IS_BUILT(index, ...) [index] = true,
static const bool built[BACKEND_COUNT] = {BUILT_BACKENDS(IS_BUILT, )};

static const char *const names[BACKEND_COUNT] = {"scalar", "sse2", "avx2", "avx512", "neon"};

/* Where the CPU has an integer dot product, the WIDEST backend takes its int8 kernels from bytes.c
 * as it is compiled under the name WIDEST_DOT. */
#if defined(PLA_HAVE_X86)
#include <cpuid.h>

#define WIDEST avx512
#define WIDEST_DOT avx512_dot

/* The builtins check that the OS saves the registers, too. Clang's does not know F16C. */
static bool has_avx2(void)
{
    unsigned eax = 0;
    unsigned ebx = 0;
    unsigned ecx = 0;
    unsigned edx = 0;
    __builtin_cpu_init();
    __cpuid(1, eax, ebx, ecx, edx);
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && (ecx & bit_F16C);
}

static bool has_avx512(void)
{
    return has_avx2() && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl");
}

static bool has_integer_dot(size_t index)
{
    return index == AVX512 && __builtin_cpu_supports("avx512vnni");
}
#elif defined(PLA_HAVE_NEON) && defined(__linux__)
#include <sys/auxv.h>

#define WIDEST neon
#define WIDEST_DOT neon_dot

static bool has_integer_dot(size_t index)
{
    return index == NEON && (getauxval(AT_HWCAP) & HWCAP_ASIMDDP);
}
#else
#define WIDEST scalar
#define WIDEST_DOT scalar

static bool has_integer_dot(size_t index)
{
    (void)index;
    return false;
}
#endif

/* Whether this build, the CPU and the OS all support the backend. */
static bool is_usable(size_t index)
{
#ifdef PLA_HAVE_X86
    if ((index == AVX2 && !has_avx2()) || (index == AVX512 && !has_avx512()))
        return false;
#endif
    return built[index]; /* the others are part of their calling conventions */
}

/* The best usable backend of that name, or of any name if it is NULL; BACKEND_COUNT if none. */
static size_t find(const char *name)
{
    for (size_t i = BACKEND_COUNT; i-- > 0;)
        if ((!name || strcmp(name, names[i]) == 0) && is_usable(i))
            return i;
    return BACKEND_COUNT;
}

/* The choice is one atomic word, and `active` follows it, so there is no lock to hold at a fork.
 * Every backend gives the same bits, so a thread that still sees the old slot does no harm. */
enum { REFUSED = BACKEND_COUNT, UNCHOSEN };
static _Atomic size_t choice = UNCHOSEN;

/* The slot of each kernel's table that is in use: a backend's, or one of these. */
enum { WITH_INTEGER_DOT = BACKEND_COUNT, FIRST_CALL, SLOTS };
static _Atomic size_t active = FIRST_CALL;

static void activate(void)
{
    size_t chosen = UNCHOSEN;
    if (choice == UNCHOSEN) {
        const char *name = getenv("PLA_BACKEND");
        atomic_compare_exchange_strong(&choice, &chosen, find(name && *name ? name : NULL));
    }
    do {
        chosen = choice;
        const size_t index = chosen == REFUSED ? find(NULL) : chosen;
        active = has_integer_dot(index) ? WITH_INTEGER_DOT : index;
    } while (chosen != choice);
}

static size_t settled_choice(void)
{
    if (active == FIRST_CALL)
        activate();
    return choice;
}

size_t pla_backend_index(void)
{
    const size_t chosen = settled_choice();
    return chosen == REFUSED ? find(NULL) : chosen;
}

bool pla_has_integer_dot(void)
{
    return has_integer_dot(pla_backend_index());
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

#define DECLARE(index, name, kernel) extern DEFINE_ENTRIES(kernel, name);
#define SLOT(index, name, kernel) [index] = ENTRIES_OF(kernel, name),

/* Defines a public kernel with so many `entries`, and the stub that stands in for them until a
 * backend is chosen. `widest` names the entries for WITH_INTEGER_DOT. */
#define DISPATCH(type, give, kernel, entries, widest, parameters, arguments)                       \
    BUILT_BACKENDS(DECLARE, kernel)                                                                \
    static type first_##kernel parameters                                                          \
    {                                                                                              \
        activate();                                                                                \
        give pla_##kernel arguments;                                                               \
    }                                                                                              \
    type pla_##kernel parameters                                                                   \
    {                                                                                              \
        static kernel##_fn *const stubs[] = {[0 ...(entries) - 1] = first_##kernel};               \
        static kernel##_fn *const *const table[SLOTS] = {                                          \
            BUILT_BACKENDS(SLOT, kernel) SLOT(WITH_INTEGER_DOT, widest, kernel)[FIRST_CALL] =      \
                stubs};                                                                            \
        const size_t slot = atomic_load_explicit(&active, memory_order_relaxed);                   \
        const size_t entry = (entries) > 1 ? length_class(n) : 0;                                  \
        kernel##_fn *const call = table[slot][entry];                                              \
        give call arguments;                                                                       \
    }

#define DOTS(format, element, sum, entries, widest)                                                \
    DISPATCH(sum, return, dot_##format, entries, widest,                                           \
             (size_t n, const element x[], const element y[]), (n, x, y))                          \
    DISPATCH(void, , dot_rows_##format, 1, widest,                                                 \
             (size_t rows, size_t n, const element x[], size_t stride, size_t vectors,             \
              const element w[], sum out[]),                                                       \
             (rows, n, x, stride, vectors, w, out))

#define AXPY(format, real)                                                                         \
    DISPATCH(void, , axpy_##format, LENGTH_CLASSES, WIDEST,                                        \
             (size_t n, real a, const real x[], real y[]), (n, a, x, y))

extern EXPAND_ENTRIES(dot_i8, WIDEST_DOT);
extern EXPAND_ENTRIES(dot_rows_i8, WIDEST_DOT);

DOTS(f32, float, float, LENGTH_CLASSES, WIDEST)
DOTS(f64, double, double, LENGTH_CLASSES, WIDEST)
DOTS(f16, uint16_t, float, 1, WIDEST)
DOTS(bf16, uint16_t, float, 1, WIDEST)
DOTS(i8, int8_t, int64_t, 1, WIDEST_DOT)
AXPY(f32, float)
AXPY(f64, double)
