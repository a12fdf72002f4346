/* A saved model applied to a labelled file: where the plots of a model start. */
#ifndef PLA_CLI_PLOT_SCORED_H
#define PLA_CLI_PLOT_SCORED_H

#include "cli/command.h"

typedef struct scored_file {
    pla_model *model;
    pla_dataset *dataset;
    const pla_data *data;
    const pla_schema *schema; /* the dataset's: the model's classes, then any others */
    int32_t *predicted;
    size_t errors;
} scored_file;

/* Of the operands KIND MODEL DATA. `file` starts as zeros, and is to be released whether or not
 * this succeeds. */
pla_status score_file(scored_file *file, const settings *s, pla_error *error);

/* As score_file, but leaving the model to the caller, who then calls predict_rows. `schema` may be
 * NULL. */
pla_status read_rows(scored_file *file, const char *path, const pla_schema *schema,
                     const settings *s, pla_error *error);

pla_status predict_rows(scored_file *file, const settings *s, pla_error *error);

void release_scored_file(scored_file *file);

#endif
