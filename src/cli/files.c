#include "cli/files.h"

#include "cli/machine.h"
#include "cli/signals.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_dash(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

/* Pipes and devices get no temporary file, and using one may wait for ever. */
static bool is_stream(const char *path)
{
    struct stat file;
    return is_dash(path) ||
           (stat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode));
}

/* A stream leaves nothing to clean up, and the user must be able to interrupt a wait for it. */
static void hold_signals_for(const char *path)
{
    if (!is_stream(path))
        hold_signals();
}

pla_status open_output(pla_output *output, const char *path, pla_error *error)
{
    path = path ? path : "-";
    hold_signals_for(path);
    const pla_status status = pla_output_open(output, path, error);
    add_unfinished_file(output->draft.name);
    release_signals();
    return status;
}

pla_status close_output(pla_output *output, pla_status status, pla_error *error)
{
    if (!output->file)
        return status;
    const int cause = errno; /* of a failed write, for the commit to report */
    hold_signals_for(output->path);
    errno = cause;
    forget_unfinished_file(output->draft.name);
    if (status == PLA_OK)
        status = pla_output_commit(output, error);
    pla_output_abandon(output);
    release_signals();
    return status;
}

pla_status save_model(const char *path, const pla_model *model, const pla_schema *schema,
                      pla_error *error)
{
    hold_signals_for(path);
    const pla_status status = pla_model_save(path, model, schema, error);
    release_signals();
    return status;
}

/* `dash` is the descriptor that "-" stands for. */
static bool examine(const char *path, int dash, struct stat *file)
{
    return path && (is_dash(path) ? fstat(dash, file) : stat(path, file)) == 0;
}

/* Devices such as a terminal or /dev/null can be shared. */
static bool same_file(const char *path, int dash, const char *output)
{
    struct stat one;
    struct stat other;
    return examine(path, dash, &one) && examine(output, STDOUT_FILENO, &other) &&
           one.st_dev == other.st_dev && one.st_ino == other.st_ino && !S_ISCHR(one.st_mode) &&
           !(S_ISSOCK(one.st_mode) && dash == STDIN_FILENO);
}

bool is_standard_output(const char *path)
{
    return is_dash(path) || same_file("-", STDOUT_FILENO, path);
}

/* Files that do not exist yet are told apart by their folders and names. */
static bool same_output(const char *one, const char *other)
{
    if (same_file(one, STDOUT_FILENO, other) || (is_dash(one) && is_dash(other)))
        return true;
    char *parts[] = {copy_text(one), copy_text(other), copy_text(one), copy_text(other)};
    const bool same = !is_stream(one) && strcmp(basename(parts[0]), basename(parts[1])) == 0 &&
                      same_file(dirname(parts[2]), STDOUT_FILENO, dirname(parts[3]));
    for (size_t i = 0; i < LENGTH(parts); i++)
        free(parts[i]);
    return same;
}

static pla_status check_writable(const char *path, pla_error *error)
{
    if (is_stream(path))
        return PLA_OK;
    pla_output trial;
    TRY(open_output(&trial, path, error));
    close_output(&trial, PLA_ERROR_CANCELLED, error);
    return PLA_OK;
}

static pla_status check_output(const char *const *inputs, size_t input_count,
                               const char *const *outputs, size_t index, pla_error *error)
{
    const char *path = outputs[index];
    const char *name = is_dash(path) ? "standard output" : path;
    for (size_t i = 0; i < input_count; i++)
        if (same_file(inputs[i], STDIN_FILENO, path))
            return MISUSE(error, "writing %s would overwrite the input %s", name,
                          input_name(inputs[i]));
    for (size_t i = 0; i < index; i++)
        if (outputs[i] && same_output(outputs[i], path))
            return MISUSE(error, "two outputs cannot both go to %s", name);
    return check_writable(path, error);
}

pla_status check_paths(const char *const *inputs, size_t input_count, const char *const *outputs,
                       size_t output_count, pla_error *error)
{
    size_t dashes = 0;
    for (size_t i = 0; i < input_count; i++)
        dashes += is_dash(inputs[i]);
    if (dashes > 1)
        return MISUSE(error, "only one input can be standard input");
    for (size_t i = 0; i < output_count; i++)
        if (outputs[i])
            TRY(check_output(inputs, input_count, outputs, i, error));
    return PLA_OK;
}

const char *input_name(const char *path)
{
    return is_dash(path) ? "standard input" : path;
}

void add_advice(pla_error *error, const char *advice)
{
    const pla_error cause = *error;
    describe(error, "%.900s%s", cause.message, advice);
}

pla_status blame(const char *path, pla_status status, pla_error *error)
{
    if (status == PLA_ERROR_DATA || status == PLA_ERROR_OVERFLOW || status == PLA_ERROR_LIMIT) {
        const pla_error cause = *error;
        describe(error, "%.400s: %.600s", input_name(path), cause.message);
    }
    return status;
}

pla_status blame_batch(const char *path, size_t before, pla_status status, pla_error *error)
{
    if (status == PLA_ERROR_OVERFLOW && before) {
        const pla_error cause = *error;
        describe(error, "counting on from row %zu: %.600s", before, cause.message);
    }
    return blame(path, status, error);
}
