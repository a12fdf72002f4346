#include "cli/files.h"
#include "cli/machine.h"
#include "cli/notes.h"
#include "cli/print.h"
#include "cli/rows.h"

#include <stdlib.h>
#include <string.h>

typedef struct predictor {
    const settings *s;
    pla_model *model;
    pla_schema *schema;
    pla_reader *reader;
    pla_output output;
    char **names;
    const char *no_label; /* for a row that is left out; never the name of a class */
    size_t width;         /* numbers after each label */
    size_t capacity;      /* rows in `labels` and `numbers` */
    int32_t *labels;
    double *numbers;
    size_t dropped, filled;
} predictor;

static pla_status compute(predictor *p, const pla_matrix *x, pla_error *error)
{
    const unsigned threads = p->s->training.threads;
    TRY(pla_predict(p->model, x, threads, p->labels, error));
    if (p->s->distance)
        return pla_distance(p->model, x, threads, p->numbers, error);
    return p->s->scores ? pla_score(p->model, x, threads, p->numbers, error) : PLA_OK;
}

/* The library counts rows from the start of a slice, which would mislead, so find the line. */
static pla_status locate_failure(predictor *p, const pla_batch *batch, size_t first,
                                 pla_status status, pla_error *error)
{
    for (size_t i = first; status == PLA_ERROR_OVERFLOW && i < batch->x.rows; i++) {
        const pla_matrix row = slice_rows(&batch->x, i, 1);
        if (compute(p, &row, NULL) != PLA_OK)
            return FAIL(error, status, "%s, line %zu: the score overflows",
                        input_name(p->s->operands[1]), batch->lines[i]);
    }
    return status;
}

static void write_text(const char *text, FILE *out)
{
    for (; *text; text++)
        putc_unlocked(*text, out);
}

static void write_prediction(const predictor *p, size_t row, bool dropped)
{
    FILE *out = p->output.file;
    write_text(dropped ? p->no_label : p->names[p->labels[row]], out);
    for (size_t k = 0; k < p->width; k++) {
        char number[PLA_DOUBLE_TEXT] = "NA";
        if (!dropped)
            pla_format_double(p->numbers[row * p->width + k], number);
        putc_unlocked('\t', out);
        write_text(number, out);
    }
    putc_unlocked('\n', out);
}

static pla_status predict_batch(predictor *p, const pla_batch *batch, pla_error *error)
{
    for (size_t first = 0; first < batch->x.rows; first += p->capacity) {
        const pla_matrix x = slice_rows(&batch->x, first, p->capacity);
        TRY(locate_failure(p, batch, first, compute(p, &x, error), error));
        for (size_t i = 0; i < x.rows; i++) {
            write_prediction(p, i, batch->dropped[first + i]);
            p->dropped += batch->dropped[first + i];
        }
    }
    p->filled += batch->filled;
    return PLA_OK;
}

static pla_status prepare(predictor *p, pla_error *error)
{
    const settings *s = p->s;
    const char *inputs[] = {s->operands[0], s->operands[1], s->reading.labels_file};
    const char *output = s->output ? s->output : "-";
    if (s->scores && s->distance)
        return MISUSE(error, "give --scores or --distance, not both");
    TRY(check_paths(inputs, LENGTH(inputs), &output, 1, error));
    TRY(pla_model_load(s->operands[0], &p->model, &p->schema, error));

    p->width = s->scores || s->distance ? pla_model_classifiers(p->model) : 0;
    p->capacity = MOST_SCORES / (p->width + 1);
    p->labels = allocate(p->capacity, sizeof *p->labels);
    p->numbers = allocate(p->capacity * p->width, sizeof *p->numbers);
    p->names = allocate(pla_model_classes(p->model) + 1, sizeof *p->names);
    p->no_label = "NA";
    for (size_t i = 0; i < pla_model_classes(p->model); i++) {
        p->names[i] = printable(pla_schema_class_name(p->schema, i));
        if (strcmp(p->names[i], "NA") == 0)
            p->no_label = "";
    }

    TRY(pla_reader_open(s->operands[1], &s->reading, p->schema, &p->reader, error));
    return open_output(&p->output, output, error);
}

/* A failed write ends the stream, and closing the output reports it. */
static pla_status predict_stream(predictor *p, pla_error *error)
{
    TRY(prepare(p, error));
    pla_batch batch;
    do {
        TRY(pla_reader_next(p->reader, &batch, error));
        TRY(predict_batch(p, &batch, error));
    } while (batch.x.rows && fflush(p->output.file) == 0 && !ferror(p->output.file));
    return PLA_OK;
}

static pla_status run_predict(const settings *s, pla_error *error)
{
    predictor p = {.s = s};
    const pla_status status = close_output(&p.output, predict_stream(&p, error), error);
    if (status == PLA_OK)
        print_cell_notes(stderr, s->operands[1], p.dropped, p.filled, pla_reader_unseen(p.reader));
    for (size_t i = 0; p.names && p.names[i]; i++)
        free(p.names[i]);
    free(p.names);
    free(p.labels);
    free(p.numbers);
    pla_reader_close(p.reader);
    pla_schema_free(p.schema);
    pla_model_free(p.model);
    return status;
}

const command predict_command = {
    .name = "predict",
    .operands = "MODEL DATA",
    .least_operands = 2,
    .most_operands = 2,
    .groups = OPTIONS_PREDICT | OPTIONS_READING | OPTIONS_MACHINE,
    .summary = "print a label for each row",
    .description =
        "Prints one label a line, for each row of DATA in turn. DATA need not have\n"
        "labels, and may be - for standard input. Scores follow the label after tabs.\n"
        "A row left out by --missing drop gets NA, so that the lines stay in step, or an\n"
        "empty label if a class is named NA.\n",
    .examples = "  pla predict model.json data.csv\n"
                "  pla predict model.json data.csv --distance -o predictions.tsv\n"
                "  printf '0.5,-1\\n' | pla predict model.json -\n",
    .run = run_predict,
};
