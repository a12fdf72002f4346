/* Running pla-bench in a folder of the test's own, on recorded results and altered copies. */
#ifndef PLA_TESTS_BENCH_COMMAND_H
#define PLA_TESTS_BENCH_COMMAND_H

#include <criterion/criterion.h>
#include <jansson.h>

#include <string.h>

extern const char x86_file[], aarch64_file[];

/* A suite's .init and .fini. */
void enter_folder(void);
void remove_folder(void);

/* Returns the exit status. What it wrote, to either stream, is then in "out". */
#define BENCH(...) run_bench((const char *[]){"pla-bench", __VA_ARGS__, NULL})
int run_bench(const char **arguments);

/* With each run of spaces as one. Valid until the next call. */
const char *contents(const char *path);
void write_file(const char *path, const char *text);

#define EXPECT_IN(path, text)                                                                      \
    cr_expect(strstr(contents(path), text), "no '%s' in:\n%.4000s", text, contents(path))
#define EXPECT_NOT_IN(path, text)                                                                  \
    cr_expect_not(strstr(contents(path), text), "'%s' in:\n%.4000s", text, contents(path))

json_t *load(const char *path);

/* Writes a document, and releases it. */
void save(json_t *document, const char *path);

/* document.pla[key] */
json_t *member(const json_t *document, const char *key);
json_t *row_named(const json_t *document, const char *name);

/* Gives a row's measurements the times `first`, `first + step` and so on, in ns. */
void set_times(json_t *document, const char *name, double first, double step);

/* Multiplies the times of the rows whose names hold `part`. */
void scale_times(json_t *document, const char *part, double factor);

/* The recorded x86-64 result as an idle machine would give it: each run is its row's fastest. */
json_t *load_calm(void);

/* Whether a file has no more lines and columns than one screen. */
bool fits_a_screen(const char *path);

#endif
