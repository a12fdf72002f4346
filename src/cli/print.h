/* Putting text, numbers and JSON before the user. */
#ifndef PLA_CLI_PRINT_H
#define PLA_CLI_PRINT_H

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

/* Returned by value, so that it can be an argument of printf. */
typedef struct phrase {
    char text[160];
} phrase;

__attribute__((format(printf, 1, 2))) phrase phrased(const char *format, ...);

/* "12,345" */
phrase grouped(uint64_t count);

/* "1 row", "2 rows", "3 classes" */
phrase counted(uint64_t count, const char *noun);

/* "97.50% (10 errors in 400 rows)"; it reads 100% only when there is no error. */
phrase accuracy(size_t errors, size_t rows);

/* "3.1 ms", "12 s", "4 min" */
phrase duration(double seconds);

/* A copy, for the caller to free, in which control characters and bytes that are not UTF-8 are
 * spelled \xNN. It stays on one line and cannot steer a terminal. */
char *printable(const char *text);

void print_text(FILE *out, const char *text);

json_t *json_count(uint64_t count);

/* JSON has no NaN or infinity, so these become null. */
json_t *json_measure(double value);

/* These add a member to a JSON object. */
void add_count(json_t *report, const char *key, uint64_t count);
void add_measure(json_t *report, const char *key, double value);
void add_text(json_t *report, const char *key, const char *text);

/* Prints `value` on standard output, and releases it. */
void print_json(json_t *value);

#endif
