/* The trace file: CSV with a line for each update or epoch of each classifier. */
#ifndef PLA_CLI_TRAIN_TRACE_H
#define PLA_CLI_TRAIN_TRACE_H

#include "cli/train/train.h"

/* The numeric columns, in the file's order. The column "class" comes before them, and the row and
 * the weights may follow. */
typedef enum trace_column {
    TRACE_EPOCH,
    TRACE_UPDATES,
    TRACE_ERRORS,
    TRACE_LOSS,
    TRACE_NORM,
    TRACE_COSINE,
    TRACE_COSINE_BOUND,
    TRACE_ANGLE_GREW,
    TRACE_POCKET_ERRORS, /* only if the pocket is kept */
    TRACE_COLUMNS
} trace_column;

extern const char *const TRACE_COLUMN_NAMES[TRACE_COLUMNS];

/* Whether the rows of a run can be traced as it asks. It need not have been trained. */
pla_status check_trace(const training_run *run, pla_error *error);

/* Writes the trace of a run that has been checked and trained, and fills in run->trace. */
pla_status write_trace(training_run *run, pla_error *error);

#endif
