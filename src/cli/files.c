#include "cli/files.h"

#include "cli/machine.h"

#include <errno.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const int FATAL_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

/* These change only while the fatal signals are blocked and no other thread runs. */
static const char *volatile unfinished[2];

void remove_unfinished_files(void)
{
    for (size_t i = 0; i < LENGTH(unfinished); i++)
        if (unfinished[i])
            unlink(unfinished[i]);
}

/* Dying of the signal itself tells a calling shell to stop its script too. */
static void die_cleanly(int number)
{
    remove_unfinished_files();
    signal(number, SIG_DFL);
    raise(number);
}

void handle_signals(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < LENGTH(FATAL_SIGNALS); i++)
        if (signal(FATAL_SIGNALS[i], die_cleanly) == SIG_IGN)
            signal(FATAL_SIGNALS[i], SIG_IGN);
}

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

static void mask_signals(int how, const char *path)
{
    sigset_t fatal;
    sigemptyset(&fatal);
    for (size_t i = 0; i < LENGTH(FATAL_SIGNALS); i++)
        sigaddset(&fatal, FATAL_SIGNALS[i]);
    if (how == SIG_UNBLOCK || !is_stream(path))
        sigprocmask(how, &fatal, NULL);
}

pla_status open_output(pla_output *output, const char *path, pla_error *error)
{
    path = path ? path : "-";
    mask_signals(SIG_BLOCK, path);
    const pla_status status = pla_output_open(output, path, error);
    if (output->temporary)
        unfinished[unfinished[0] != NULL] = output->temporary;
    mask_signals(SIG_UNBLOCK, path);
    return status;
}

pla_status close_output(pla_output *output, pla_status status, pla_error *error)
{
    if (!output->file)
        return status;
    const char *path = output->path;
    const int cause = errno; /* of a failed write, for the commit to report */
    mask_signals(SIG_BLOCK, path);
    errno = cause;
    if (output->temporary)
        unfinished[unfinished[0] != output->temporary] = NULL;
    if (status == PLA_OK)
        status = pla_output_commit(output, error);
    pla_output_abandon(output);
    mask_signals(SIG_UNBLOCK, path);
    return status;
}

pla_status save_model(const char *path, const pla_model *model, const pla_schema *schema,
                      pla_error *error)
{
    mask_signals(SIG_BLOCK, path);
    const pla_status status = pla_model_save(path, model, schema, error);
    mask_signals(SIG_UNBLOCK, path);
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

pla_status blame(const char *path, pla_status status, pla_error *error)
{
    if (status == PLA_ERROR_DATA || status == PLA_ERROR_OVERFLOW || status == PLA_ERROR_LIMIT) {
        const pla_error cause = *error;
        describe(error, "%.400s: %.600s", input_name(path), cause.message);
    }
    return status;
}
