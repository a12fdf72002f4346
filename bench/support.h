/* The harness has nothing to save when it fails, so a failure ends the process. */
#ifndef PLA_BENCH_SUPPORT_H
#define PLA_BENCH_SUPPORT_H

#include <regex.h>
#include <stdbool.h>
#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { EXIT_USAGE = 2 };

__attribute__((noreturn, format(printf, 2, 3))) void die(int status, const char *format, ...);

/* Zeroed memory, for `free`. */
void *allocate(size_t count, size_t size);

/* Returns `pointer`, the result of some allocation, unless it is NULL. */
void *allocated(void *pointer);

/* Formatted text, for `free`. Control codes and bytes that are not UTF-8 become '?'. */
__attribute__((format(printf, 1, 2))) char *printed(const char *format, ...);

/* A regular expression for the names of rows. As in Google Benchmark, a leading '-' inverts it. */
typedef struct row_filter {
    regex_t pattern; /* for `regfree` */
    bool excludes;
} row_filter;

row_filter filter_from(const char *text);
bool filter_selects(const row_filter *filter, const char *name);

#endif
