/* The three things that pla-bench does. Each returns the exit status. */
#ifndef PLA_BENCH_COMMANDS_H
#define PLA_BENCH_COMMANDS_H

#include "results/table.h"

#include <getopt.h>

int run_command(int argc, char **argv);
int compare_command(int argc, char **argv);
int report_command(int argc, char **argv);

/* As getopt_long, except that bad usage ends the process. */
int next_option(int argc, char **argv, const char *letters, const struct option *options);

/* "text", "markdown", "csv" or "html". */
format format_named(const char *name);

/* These end the process on failure, which leaves any earlier file whole. */
FILE *open_output(const char *path);
void commit_output(void);
void abandon_output(void);

/* Ends the process if both paths lead to one file. `input` may be NULL. */
void refuse_to_replace(const char *input, const char *path);

#endif
