/* The harness has nothing to save when it fails, so a failure ends the process. */
#ifndef PLA_BENCH_SUPPORT_H
#define PLA_BENCH_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { EXIT_USAGE = 2 };

__attribute__((noreturn, format(printf, 2, 3))) void die(int status, const char *format, ...);

/* Returns `pointer`, the result of some allocation, unless it is NULL. */
void *allocated(void *pointer);

/* Zeroed memory, for `free`: for timed work, which has to pay for releasing it too. */
void *zeroed(size_t count, size_t size);

/* All else is kept until `release_kept`, with which each trial ends, and so needs no owner. */
void *keep(void *pointer, void (*release)(void *pointer));
void release_kept(void);

/* Zeroed memory, kept. */
void *allocate(size_t count, size_t size);

/* Formatted text, kept. Control codes and bytes that are not UTF-8 become '?'. */
__attribute__((format(printf, 1, 2))) char *printed(const char *format, ...);

bool starts_with(const char *text, const char *prefix);

/* Whether a regular expression matches a row's name. As in Google Benchmark, a leading '-' inverts
 * it. A bad one ends the process. */
bool filter_selects(const char *filter, const char *name);

#endif
