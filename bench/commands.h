/* The three things that pla-bench does, and what they share. */
#ifndef PLA_BENCH_COMMANDS_H
#define PLA_BENCH_COMMANDS_H

#include "results/table.h"
#include "support.h"

#include <getopt.h>

/* Each returns the exit status. */
int run_command(char **argv);
int compare_command(int argc, char **argv);
int report_command(int argc, char **argv);

/* A long option, and where its value goes. One that is `bare` takes none, and stores its name. */
typedef struct setting {
    const char *name;
    const char **value;
    bool bare;
} setting;

/* Leaves the other arguments from `optind` on. `letter` is empty, or a short form of the first
 * setting as getopt takes it. Bad usage ends the process. */
void take_settings(int argc, char **argv, const char *letter, const setting *settings,
                   size_t count);

/* The position of `name` in a list that ends in NULL. Any other name is bad usage of `option`. */
size_t choice_of(const char *option, const char *name, const char *const *choices);
format format_named(const char *name);

/* The one file that a command writes. A failure ends the process, and leaves any earlier file. */
FILE *open_output(const char *path);
void commit_output(void);
void abandon_output(void);

/* Ends the process if both paths lead to one file. `input` may be NULL. */
void refuse_to_replace(const char *input, const char *path);

#endif
