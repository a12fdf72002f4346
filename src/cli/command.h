/* What a command is, and the settings that the command line gives it. */
#ifndef PLA_CLI_COMMAND_H
#define PLA_CLI_COMMAND_H

#include <pla/generate.h>
#include <pla/io.h>

#include "core/base/error.h"

#define LENGTH(array) (sizeof(array) / sizeof *(array))

#define MISUSE(error, ...) FAIL(error, PLA_ERROR_ARGUMENT, __VA_ARGS__)

/* Each option is in one group, and each command takes a set of groups. */
enum {
    OPTIONS_TRAIN = 1 << 0,
    OPTIONS_PREDICT = 1 << 1,
    OPTIONS_PLOT = 1 << 2,
    OPTIONS_PLANE = 1 << 3,
    OPTIONS_FRAMES = 1 << 4,
    OPTIONS_GENERATE = 1 << 5,
    OPTIONS_JSON = 1 << 6,
    OPTIONS_RULE = 1 << 7,
    OPTIONS_READING = 1 << 8,
    OPTIONS_MACHINE = 1 << 9,
    OPTIONS_HELP = 1 << 10,
    OPTIONS_BOUNDARY = 1 << 11
};

enum { MAX_OPTIONS = 96 };

typedef enum trace_by { TRACE_AUTO, TRACE_BY_UPDATE, TRACE_BY_EPOCH } trace_by;
typedef enum file_format { FORMAT_AUTO, FORMAT_CSV, FORMAT_NPY } file_format;

typedef struct settings {
    char *const *operands;
    size_t operand_count;
    bool given[MAX_OPTIONS]; /* for each entry of the option table */
    bool help, json;
    const char *output, *backend;
    pla_read_options reading;
    pla_options training;

    const char *test, *test_labels, *init, *trace, *checkpoint;
    trace_by trace_by;
    bool trace_weights, tune, stream, mix;
    uint64_t repeat;
    pla_split split;

    bool scores, distance;

    const char *title, *columns, *overlay;
    uint64_t frames;

    pla_recipe recipe; /* its gap and flip are NaN until given */
    uint64_t rows;
    file_format format;
    const char *labels_output, *separator;
} settings;

typedef struct command {
    const char *name;
    const char *operands; /* as the usage line shows them */
    size_t least_operands, most_operands;
    unsigned groups;
    const char *summary, *description, *examples;
    pla_status (*run)(const settings *s, pla_error *error);
} command;

extern const command train_command, predict_command, eval_command, plot_command, generate_command,
    backends_command;

#endif
