/* The report of `pla train`, in plain words or as JSON. */
#include "cli/machine.h"
#include "cli/notes.h"
#include "cli/option_table.h"
#include "cli/print.h"
#include "cli/train/selection.h"
#include "cli/train/spread.h"
#include "cli/train/train.h"

#include <fenv.h>
#include <math.h>
#include <string.h>

static const char *const STOP_NAMES[] = {[PLA_STOP_SEPARATED] = "separated",
                                         [PLA_STOP_MAX_UPDATES] = "max-updates",
                                         [PLA_STOP_MAX_EPOCHS] = "max-epochs",
                                         [PLA_STOP_STALLED] = "stalled"};

/* Shown so that a misspelled label, which makes a class of its own, does not pass unseen. */
static void print_classes(FILE *out, const pla_schema *schema)
{
    enum { MOST = 30 };
    const size_t count = pla_schema_classes(schema);
    for (size_t k = 0; k < count && k < MOST; k++) {
        fputs(k ? ", " : "Classes: ", out);
        print_text(out, pla_schema_class_name(schema, k));
    }
    fputs(count > MOST ? ", ...\n" : "\n", out);
}

/* A table is expected to be centred, so say when its categories prevent that. */
static void print_uncentred(FILE *out, const training_run *run)
{
    if (run->options.standardize && run->train_facts.sparse &&
        pla_schema_columns(run->train_facts.schema))
        fputs("The rows are kept sparse, so --standardize scales them without centring.\n", out);
}

static void print_stop(FILE *out, const training_run *run)
{
    static const char *const kept[] = {[PLA_KEEP_LAST] = "the last weights",
                                       [PLA_KEEP_POCKET] = "the pocket weights, the best seen",
                                       [PLA_KEEP_AVERAGE] = "the average weights"};
    const pla_report *report = &run->trials->report;
    phrase work = counted(report->updates, "update");
    if (run->options.order != PLA_ORDER_RANDOM)
        work = phrased("%s in %s", work.text, counted(report->epochs, "epoch").text);
    if (report->stop == PLA_STOP_SEPARATED)
        fprintf(out, "The data was separated after %s.\n", work.text);
    else if (report->stop == PLA_STOP_STALLED)
        fprintf(out, "Training stalled after %s: %s.\n", work.text,
                run->options.early_stopping > 0
                    ? "the rows set aside gained no more"
                    : "the data was not separated, and the mistakes no longer fell");
    else
        fprintf(out, "%s after %s (--%s).\n",
                run->options.penalty || run->options.margin > 0 ? "Training stopped"
                                                                : "The data was not separated",
                work.text, STOP_NAMES[report->stop]);
    const bool chosen = run->options.keep == PLA_KEEP_AUTO && report->kept == PLA_KEEP_AVERAGE;
    fprintf(out, "Kept %s%s.\n", kept[report->kept],
            chosen ? ", which make fewer errors than the last" : "");
}

/* One classifier's weights and bias, or nothing if they are too many for a line. */
static phrase plane_text(const pla_model *model, size_t k)
{
    enum { LINE = 90 };
    const size_t features = pla_model_features(model);
    phrase text = {"w = ("};
    for (size_t j = 0; j < features && strlen(text.text) <= LINE; j++)
        text = phrased("%s%s%.6g", text.text, j ? ", " : "",
                       pla_model_weights(model)[k * features + j]);
    text = phrased("%s), b = %.6g", text.text, pla_model_bias(model)[k]);
    return strlen(text.text) <= LINE ? text : (phrase){""};
}

static void print_weights(FILE *out, const training_run *run)
{
    enum { MOST_LINES = 5 };
    const size_t count = pla_model_classifiers(run->model);
    for (size_t k = 0; k < count; k++)
        if (count > MOST_LINES || !*plane_text(run->model, k).text)
            return;
    for (size_t k = 0; k < count; k++) {
        fprintf(out, "  %s%s", plane_text(run->model, k).text, count > 1 ? " for " : "");
        print_text(out, count > 1 ? pla_schema_class_name(run->train_facts.schema, k) : "");
        fputc('\n', out);
    }
}

/* By the best evidence that the run has. */
static void print_baseline(FILE *out, const training_run *run)
{
    const pla_holdout *h = run->holdout.parts ? &run->holdout : &run->tuning;
    if (run->s->test)
        print_baseline_note(out, "the test", run->trials->test_errors,
                            baseline_errors(&run->test_facts), run->test_facts.rows);
    else if (h->parts)
        print_baseline_note(out, "the held-out", h->errors, h->baseline_errors, h->rows);
    else
        print_baseline_note(out, "the training", run->trials->train_errors,
                            baseline_errors(&run->train_facts), run->train_facts.rows);
}

/* printf follows the rounding mode, so the digits shown are bounds too. */
static phrase rounded(double value, int direction)
{
    fesetround(direction);
    const phrase text = phrased("%.4g", value);
    fesetround(FE_TONEAREST);
    return text;
}

static void print_theorem(FILE *out, const training_run *run)
{
    const pla_convergence *t = &run->theorem;
    const bool several = pla_model_classifiers(run->model) > 1;
    /* Updates are whole, so a fraction above the bound allows no more. */
    const phrase bound =
        t->bound < 1e15 ? grouped((uint64_t)t->bound) : rounded(t->bound, FE_UPWARD);
    fprintf(out, "Convergence theorem: radius R = %s and %smargin gamma = %s, so\n",
            rounded(t->radius, FE_UPWARD).text, several ? "least " : "",
            rounded(t->margin, FE_DOWNWARD).text);
    fprintf(out, "  the bound (R / gamma)^2%s allows %s updates; training made %s.\n",
            several ? ", summed over classes," : "", bound.text,
            grouped(run->trials->report.updates).text);
}

static void print_advice(FILE *out, const training_run *run)
{
    const pla_trial *first = run->trials;
    if (first->report.stop == PLA_STOP_SEPARATED || run->s->tune)
        return;
    if (first->train_errors == 0)
        fputs("The kept weights classify every training row correctly all the same.\n", out);
    if (run->s->stream && sorted_by_class(&run->train_facts))
        fputs("The rows are grouped by class, and --stream takes them in that order, which trains\n"
              "  badly. Shuffle them beforehand.\n",
              out);
    if (!run->options.standardize && run->train_facts.scales_differ)
        fputs("The columns differ widely in scale, so --standardize is likely to help.\n", out);
    if (!run->s->stream && !run->shards)
        fputs("For a more accurate model, try --tune, which chooses the settings from the data.\n",
              out);
}

static size_t separated_runs(const training_run *run)
{
    size_t count = 0;
    for (size_t i = 0; i < run->s->repeat; i++)
        count += run->trials[i].report.stop == PLA_STOP_SEPARATED;
    return count;
}

static void print_repeats(FILE *out, const training_run *run)
{
    const size_t seeds = (size_t)run->s->repeat;
    fprintf(out, "\n%s of %s separated the data.\n", grouped(separated_runs(run)).text,
            counted(seeds, "run").text);
    if (run->options.order == PLA_ORDER_CYCLIC)
        fputs("Cyclic order uses no seed, so the runs are all the same.\n", out);
    print_spread(out, "Updates", spread_of(run->trials, seeds, MEASURE_UPDATES, 0));
    if (run->s->test)
        print_spread(out, "Test error",
                     spread_of(run->trials, seeds, MEASURE_TEST_ERRORS, run->test_facts.rows));
}

static void print_path(FILE *out, const char *lead, const char *path)
{
    fputs(lead, out);
    print_text(out, path[0] == '-' && !path[1] ? "standard output" : path);
    fputs(".\n", out);
}

static void print_files(FILE *out, const training_run *run)
{
    if (run->s->trace) {
        fprintf(out, "The angle to the final weights grew at %s of %s.\n",
                grouped(run->trace.angle_grew).text,
                counted(run->trials->report.updates, "update").text);
        print_path(out,
                   run->trace.by == PLA_TRACE_BY_UPDATE ? "Wrote a trace by update to "
                                                        : "Wrote a trace by epoch to ",
                   run->s->trace);
    }
    if (run->s->output)
        print_path(out, "Saved the model to ", run->s->output);
    else
        fputs("The model was not saved; -o MODEL saves it.\n", out);
}

void print_train_summary(FILE *out, const training_run *run)
{
    const size_t rows = run->train_facts.rows;
    fprintf(out, "Trained on %s, %s and %s in %s (%s, %s).\n", counted(rows, "row").text,
            counted(pla_model_features(run->model), "feature").text,
            counted(pla_model_classes(run->model), "class").text, duration(run->train_seconds).text,
            pla_backend(), counted(run->options.threads, "thread").text);
    print_classes(out, run->train_facts.schema);
    print_columns(out, run->train_facts.schema, run->s->reading.labels_file);
    print_uncentred(out, run);
    print_row_notes(out, &run->train_facts);
    if (run->s->test)
        print_row_notes(out, &run->test_facts);
    if (run->s->repeat)
        fprintf(out, "That is the time for %s. With the first:\n",
                counted(run->s->repeat, "seed").text);
    if (run->shards)
        fprintf(out, "Mixed %s.\n", counted(run->mixing.all_shards, "shard").text);
    print_tuning(out, run);
    print_stop(out, run);
    print_weights(out, run);
    fprintf(out, "Training accuracy: %s\n", accuracy(run->trials->train_errors, rows).text);
    if (run->s->test)
        fprintf(out, "Test accuracy: %s\n",
                accuracy(run->trials->test_errors, run->test_facts.rows).text);
    print_holdout(out, run);
    print_baseline(out, run);
    if (run->theorem_applies)
        print_theorem(out, run);
    print_files(out, run);
    print_advice(out, run);
    if (run->s->repeat)
        print_repeats(out, run);
}

static void add_test(json_t *report, const training_run *run)
{
    add_count(report, "test_rows", run->test_facts.rows);
    add_count(report, "test_errors", run->trials->test_errors);
    add_count(report, "test_baseline_errors", baseline_errors(&run->test_facts));
    add_count(report, "test_unknown_labels", unknown_labels(&run->test_facts));
    add_cell_notes(report, "test_", &run->test_facts);
}

static void add_repeats(json_t *report, const training_run *run)
{
    const size_t seeds = (size_t)run->s->repeat;
    add_count(report, "repeat", seeds);
    add_count(report, "separated_runs", separated_runs(run));
    add_spread(report, "updates", spread_of(run->trials, seeds, MEASURE_UPDATES, 0));
    if (run->s->test)
        add_spread(report, "test_error",
                   spread_of(run->trials, seeds, MEASURE_TEST_ERRORS, run->test_facts.rows));
}

void print_train_json(const training_run *run)
{
    const pla_report *first = &run->trials->report;
    json_t *report = json_object();
    add_count(report, "rows", run->train_facts.rows);
    add_count(report, "features", pla_model_features(run->model));
    add_classes(report, &run->train_facts);
    add_columns(report, run->train_facts.schema);
    add_cell_notes(report, "", &run->train_facts);
    add_text(report, "order", ORDER_NAMES[run->options.order]);
    add_text(report, "multiclass", MULTICLASS_NAMES[run->options.multiclass]);
    add_text(report, "stop", STOP_NAMES[first->stop]);
    add_text(report, "kept", KEEP_NAMES[first->kept]);
    add_count(report, "epochs", first->epochs);
    add_count(report, "updates", first->updates);
    add_count(report, "train_errors", run->trials->train_errors);
    add_count(report, "baseline_errors", baseline_errors(&run->train_facts));
    if (run->s->test)
        add_test(report, run);
    add_selection(report, run);
    if (run->shards)
        add_count(report, "shards", run->mixing.all_shards);
    if (run->theorem_applies) {
        add_measure(report, "radius", run->theorem.radius);
        add_measure(report, "gamma", run->theorem.margin);
        add_measure(report, "bound", run->theorem.bound);
    }
    if (run->s->trace)
        add_count(report, "angle_grew", run->trace.angle_grew);
    if (run->s->repeat)
        add_repeats(report, run);
    add_text(report, "backend", pla_backend());
    add_count(report, "threads", run->options.threads);
    add_measure(report, "load_seconds", run->load_seconds);
    add_measure(report, "train_seconds", run->train_seconds);
    print_json(report);
}
