/* Keeping the user's files safe from mistakes on the command line and from interruptions. */
#ifndef PLA_CLI_FILES_H
#define PLA_CLI_FILES_H

#include "cli/command.h"
#include "io/output.h"

/* Fails, before any work is done, if an output cannot be written, is an input or is given twice,
 * or if two inputs are standard input. Paths may be NULL. */
pla_status check_paths(const char *const *inputs, size_t input_count, const char *const *outputs,
                       size_t output_count, pla_error *error);

/* Whether writing to `path`, which may be NULL, would mix with what is printed. */
bool is_standard_output(const char *path);

/* As pla_output_open, with removal on a fatal signal. NULL is standard output. At most two outputs
 * are open at a time. */
pla_status open_output(pla_output *output, const char *path, pla_error *error);

/* Commits the output if `status` is PLA_OK, and otherwise discards it. It need not be open. */
pla_status close_output(pla_output *output, pla_status status, pla_error *error);

/* As pla_model_save, with signals put off until the file is in place. */
pla_status save_model(const char *path, const pla_model *model, const pla_schema *schema,
                      pla_error *error);

/* Adds to the end of a failure's message. */
void add_advice(pla_error *error, const char *advice);

/* Puts the name of the file in front of a failure's message, and returns `status`. */
pla_status blame(const char *path, pla_status status, pla_error *error);

/* As that, for a batch that follows `before` rows, since the message counts from its start. */
pla_status blame_batch(const char *path, size_t before, pla_status status, pla_error *error);

/* What messages call an input. */
const char *input_name(const char *path);

#endif
