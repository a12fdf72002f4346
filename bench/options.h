/* Reading a command's options. */
#ifndef PLA_BENCH_OPTIONS_H
#define PLA_BENCH_OPTIONS_H

#include "results/table.h"

#include <getopt.h>

/* As getopt_long, except that bad usage ends the process. */
int next_option(int argc, char **argv, const char *letters, const struct option *options);

/* "text", "markdown", "csv", "html" or "json". */
format format_named(const char *name);

#endif
