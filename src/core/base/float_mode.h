/* Running in the default floating-point mode, whatever the host program has set.
 *
 * Compilers may move arithmetic across these calls, so the work between them belongs in a function
 * marked IN_DEFAULT_MODE. */
#ifndef PLA_BASE_FLOAT_MODE_H
#define PLA_BASE_FLOAT_MODE_H

#define IN_DEFAULT_MODE static __attribute__((noinline))

#ifdef __x86_64__

/* <fenv.h> would also save the x87 unit's state, which takes longer than predicting a row. */
#include <xmmintrin.h>

typedef unsigned float_mode;
enum { MXCSR_DEFAULT = 0x1f80, MXCSR_FLAGS = 0x3f };

static inline float_mode enter_default_mode(void)
{
    const float_mode saved = _mm_getcsr();
    if ((saved | MXCSR_FLAGS) != (MXCSR_DEFAULT | MXCSR_FLAGS))
        _mm_setcsr(MXCSR_DEFAULT);
    return saved;
}

static inline void restore_mode(float_mode saved)
{
    if ((saved | MXCSR_FLAGS) != (MXCSR_DEFAULT | MXCSR_FLAGS))
        _mm_setcsr(saved);
}

#else

#include <fenv.h>

typedef fenv_t float_mode;

static inline float_mode enter_default_mode(void)
{
    float_mode saved;
    (void)fegetenv(&saved);
    (void)fesetenv(FE_DFL_ENV);
    return saved;
}

static inline void restore_mode(float_mode saved)
{
    (void)fesetenv(&saved);
}

#endif

/* Returns the status of `call`, which is to an IN_DEFAULT_MODE function. */
#define RETURN_IN_DEFAULT_MODE(call)                                                               \
    do {                                                                                           \
        const float_mode host_mode = enter_default_mode();                                         \
        const pla_status outcome = (call);                                                         \
        restore_mode(host_mode);                                                                   \
        return outcome;                                                                            \
    } while (0)

#endif
