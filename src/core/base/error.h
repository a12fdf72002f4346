/* Filling in a pla_error. Header-only, so that libpla-io can share it without a new export. */
#ifndef PLA_BASE_ERROR_H
#define PLA_BASE_ERROR_H

#include <pla/pla.h>

#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 2, 3))) static inline void describe(pla_error *error,
                                                                  const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

/* A macro, so that static analysis sees which status comes back. */
#define FAIL(error, status, ...) (describe(error, __VA_ARGS__), (pla_status)(status))

/* For a status that says all there is to say. */
#define FAIL_WITH(error, status) FAIL(error, status, "%s", pla_status_message(status))

/* Passes a failure up. Resources live in a struct that the caller releases either way. */
#define TRY(step)                                                                                  \
    do {                                                                                           \
        const pla_status tried = (step);                                                           \
        if (tried != PLA_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

#define MEMORY_CURE "allow more memory, or use fewer rows, features or classes"
#define OUT_OF_MEMORY_BY "out of memory: %.1f MiB more were needed; " MEMORY_CURE

static inline pla_status out_of_memory(pla_error *error)
{
    return FAIL(error, PLA_ERROR_MEMORY, "out of memory; " MEMORY_CURE);
}

#endif
