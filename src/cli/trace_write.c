#include "cli/trace.h"

#include "cli/files.h"
#include "cli/print.h"
#include "cli/progress.h"
#include "cli/rows.h"

#include <csv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const TRACE_COLUMN_NAMES[TRACE_COLUMNS] = {
    "epoch", "updates", "errors", "loss", "norm", "cosine", "cosine_bound", "angle_grew"};

typedef struct tracer {
    training_run *run;
    FILE *out;
    progress_bar bar;
    pla_trace_point previous;
    uint64_t updates; /* so far, over all classifiers */
} tracer;

/* A spreadsheet would run a name such as "=1+1" as a formula; after an apostrophe it is text. */
static void write_class(FILE *out, const char *name)
{
    char *text = printable(name);
    char *end;
    (void)strtod(text, &end);
    const bool formula = *end && strchr("=+-@", text[strspn(text, " ")]);
    if (formula) { /* printable leaves room */
        memmove(text + 1, text, strlen(text) + 1);
        text[0] = '\'';
    }
    if (strpbrk(text, ",\" "))
        csv_fwrite(out, text, strlen(text));
    else
        fputs(text, out);
    free(text);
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
    const double values[TRACE_COLUMNS] = {(double)point->epoch,  (double)point->updates,
                                          (double)point->errors, point->loss,
                                          point->norm,           point->cosine,
                                          point->cosine_bound,   (double)point->angle_grew};
    for (size_t k = 0; k < TRACE_COLUMNS; k++) {
        char text[PLA_DOUBLE_TEXT] = "";
        if (values[k] == floor(values[k]) && fabs(values[k]) < 1e15) /* a count is never 1e+05 */
            snprintf(text, sizeof text, "%lld", (long long)values[k]);
        else if (!isnan(values[k]))
            pla_format_double(values[k], text);
        fprintf(t->out, ",%s", text);
    }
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

pla_status write_trace(training_run *run, pla_error *error)
{
    pla_output output;
    TRY(open_output(&output, run->s->trace, error));
    fputs("class", output.file);
    for (size_t k = 0; k < TRACE_COLUMNS; k++)
        fprintf(output.file, ",%s", TRACE_COLUMN_NAMES[k]);
    fputc('\n', output.file);

    tracer t = {.run = run, .out = output.file};
    start_progress(&t.bar, "Tracing", run->options);
    run->trace.by = choose_step(run);
    const pla_status status = pla_trace(pla_dataset_data(run->train), &run->options, run->trace.by,
                                        write_point, &t, error);
    end_progress(&t.bar);
    /* Only a failed write cancels, and the commit names its cause. */
    return close_output(&output, status == PLA_ERROR_CANCELLED ? PLA_OK : status, error);
}
