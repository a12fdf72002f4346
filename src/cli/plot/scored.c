#include "cli/plot/scored.h"

#include "cli/files.h"
#include "cli/machine.h"

#include <stdlib.h>

pla_status read_rows(scored_file *file, const char *path, const pla_schema *schema,
                     const settings *s, pla_error *error)
{
    TRY(pla_dataset_read(path, &s->reading, schema, &file->dataset, error));
    file->data = pla_dataset_data(file->dataset);
    file->schema = pla_dataset_schema(file->dataset);
    file->predicted = allocate(file->data->x.rows, sizeof *file->predicted);
    return PLA_OK;
}

pla_status predict_rows(scored_file *file, const settings *s, pla_error *error)
{
    TRY(pla_predict(file->model, &file->data->x, s->training.threads, file->predicted, error));
    file->errors = 0;
    for (size_t i = 0; i < file->data->x.rows; i++)
        file->errors += file->predicted[i] != file->data->labels[i];
    return PLA_OK;
}

pla_status score_file(scored_file *file, const settings *s, pla_error *error)
{
    const char *data_path = s->operands[2];
    pla_schema *schema;
    TRY(pla_model_load(s->operands[1], &file->model, &schema, error));
    const pla_status status = read_rows(file, data_path, schema, s, error);
    pla_schema_free(schema);
    return status == PLA_OK ? blame(data_path, predict_rows(file, s, error), error) : status;
}

void release_scored_file(scored_file *file)
{
    free(file->predicted);
    pla_dataset_free(file->dataset);
    pla_model_free(file->model);
}
