/* Scratch files, and what the library makes of them, as text that is easy to compare. */
#ifndef TESTS_IO_FILES_H
#define TESTS_IO_FILES_H

#include <criterion/criterion.h>
#include <pla/io.h>

#define OPTIONS(...) (&(pla_read_options){.size = sizeof(pla_read_options), __VA_ARGS__})
#define COUNT(array) (sizeof(array) / sizeof *(array))

/* A suite's fixtures: each test runs in an empty folder of its own. */
void enter_scratch(void);
void leave_scratch(void);

/* These return `path`. */
const char *put_bytes(const char *path, const void *bytes, size_t size);
const char *put(const char *path, const char *text);
const char *put_gzip(const char *path, const void *bytes, size_t size);

/* A small file's bytes, followed by a NUL and valid until the next call. `size` may be NULL. */
const char *contents(const char *path, size_t *size);

size_t count_files(void);

/* Such as "1 2 cat|3 4 dog", or "error: " and the message. Valid until the next call. */
const char *rows_of(const char *path, const pla_read_options *options, const pla_schema *schema);

/* As rows_of, through a reader and so without labels. A dropped row is "-". */
const char *stream_of(const char *path, const pla_read_options *options, const pla_schema *schema);

pla_dataset *must_read(const char *path, const pla_read_options *options);

/* The schema of a file with this text, after saving and loading. Valid until the next call. */
const pla_schema *schema_of(const char *text, const pla_read_options *options);

void expect_text(const char *actual, const char *expected, const char *input);
void expect_error(const char *actual, const char *part, const char *input);

/* As those two, for what rows_of makes of a file with this text. */
void reads(const char *text, const pla_read_options *options, const char *rows);
void refuses(const char *text, const pla_read_options *options, const char *part);

#endif
