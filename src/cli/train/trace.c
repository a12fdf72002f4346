#include "cli/train/trace.h"

#include "cli/files.h"
#include "cli/print.h"
#include "cli/progress.h"
#include "cli/rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const TRACE_COLUMN_NAMES[TRACE_COLUMNS] = {
    "epoch",  "updates",      "errors",     "loss",         "norm",
    "cosine", "cosine_bound", "angle_grew", "pocket_errors"};

/* Some spreadsheets end at 1,024 columns. */
enum { MOST_TRACED_WEIGHTS = 1000 };

typedef struct tracer {
    training_run *run;
    FILE *out;
    progress_bar bar;
    pla_trace_point previous;
    uint64_t updates; /* so far, over all classifiers */
} tracer;

/* Writes a cell that holds `prefix` and then a user's text. */
static void write_name(FILE *out, const char *prefix, const char *name)
{
    char *text = printable(name);
    const char *quote = strpbrk(text, ",;\" ") ? "\"" : "";
    fprintf(out, "%s%s", quote, prefix);
    for (const char *c = text; *c; c++) {
        if (*c == '"')
            fputc('"', out);
        fputc(*c, out);
    }
    fputs(quote, out);
    free(text);
}

/* A spreadsheet would run a name such as "=1+1" as a formula; after an apostrophe it is text. */
static void write_class(FILE *out, const char *name)
{
    char *end;
    (void)strtod(name, &end);
    write_name(out, *end && strchr("=+-@", name[strspn(name, " ")]) ? "'" : "", name);
}

static void write_number(FILE *out, double value)
{
    char text[PLA_DOUBLE_TEXT] = "";
    if (value == floor(value) && fabs(value) < 1e15) /* a count is never 1e+05 */
        snprintf(text, sizeof text, "%lld", (long long)value);
    else if (!isnan(value))
        pla_format_double(value, text);
    fprintf(out, ",%s", text);
}

static size_t column_count(const training_run *run)
{
    return run->options.keep == PLA_KEEP_POCKET ? TRACE_COLUMNS : TRACE_POCKET_ERRORS;
}

/* After "w_", a feature's name is neither a formula nor the name of an earlier column. */
static void write_heading(FILE *out, const training_run *run)
{
    const pla_schema *schema = pla_dataset_schema(run->train);
    fputs("class", out);
    for (size_t k = 0; k < column_count(run); k++)
        fprintf(out, ",%s", TRACE_COLUMN_NAMES[k]);
    if (run->s->trace_weights) {
        fputs(",row,bias", out);
        for (size_t j = 0; j < pla_schema_features(schema); j++) {
            const char *name = pla_schema_feature_name(schema, j);
            const phrase number = phrased("%zu", pla_schema_feature_number(schema, j));
            fputc(',', out);
            write_name(out, "w_", name ? name : number.text);
        }
    }
    fputc('\n', out);
}

static void write_weights(FILE *out, const pla_trace_point *point, size_t features)
{
    write_number(out, point->row == SIZE_MAX ? NAN : (double)point->row + 1);
    write_number(out, point->bias);
    for (size_t j = 0; j < features; j++)
        write_number(out, point->weights[j]);
}

static bool write_point(void *context, const pla_trace_point *point)
{
    tracer *t = context;
    training_run *run = t->run;
    if (point->classifier != t->previous.classifier)
        t->previous = (pla_trace_point){0};
    run->trace.angle_grew += point->angle_grew - t->previous.angle_grew;
    t->updates += point->updates - t->previous.updates;
    t->previous = *point;

    const size_t positive = point->classifier + (pla_model_classes(run->model) == 2);
    write_class(t->out, pla_schema_class_name(pla_dataset_schema(run->train), positive));
    const double values[TRACE_COLUMNS] = {(double)point->epoch,
                                          (double)point->updates,
                                          (double)point->errors,
                                          point->loss,
                                          point->norm,
                                          point->cosine,
                                          point->cosine_bound,
                                          (double)point->angle_grew,
                                          (double)point->pocket_errors};
    for (size_t k = 0; k < column_count(run); k++)
        write_number(t->out, values[k]);
    if (run->s->trace_weights)
        write_weights(t->out, point, pla_model_features(run->model));
    fputc('\n', t->out);
    show_progress(&t->bar, (double)t->updates / (double)run->trials->report.updates);
    return !ferror(t->out);
}

/* Each line costs a pass over the rows, so a long run is traced by epoch unless told otherwise. */
static pla_trace_by choose_step(const training_run *run)
{
    const pla_matrix *x = &pla_dataset_data(run->train)->x;
    const double values = (double)stored_values(x);
    const double updates = (double)run->trials->report.updates;
    const bool is_short = updates <= 1e5 && updates * values <= 1e9;
    const trace_by asked = run->s->trace_by;
    return asked == TRACE_BY_UPDATE || (asked == TRACE_AUTO && is_short) ? PLA_TRACE_BY_UPDATE
                                                                         : PLA_TRACE_BY_EPOCH;
}

pla_status check_trace(const training_run *run, pla_error *error)
{
    const size_t features = pla_dataset_data(run->train)->x.features;
    if (run->s->trace_weights && features > MOST_TRACED_WEIGHTS)
        return MISUSE(error, "--trace-weights takes at most %s, and the data has %s",
                      counted(MOST_TRACED_WEIGHTS, "feature").text, grouped(features).text);
    return PLA_OK;
}

pla_status write_trace(training_run *run, pla_error *error)
{
    pla_output output;
    TRY(open_output(&output, run->s->trace, error));
    write_heading(output.file, run);

    tracer t = {.run = run, .out = output.file};
    start_progress(&t.bar, "Tracing", run->options);
    run->trace.by = choose_step(run);
    const pla_status status = pla_trace(pla_dataset_data(run->train), &run->options, run->trace.by,
                                        write_point, &t, error);
    end_progress(&t.bar);
    /* Only a failed write cancels, and the commit names its cause. */
    return close_output(&output, status == PLA_ERROR_CANCELLED ? PLA_OK : status, error);
}
