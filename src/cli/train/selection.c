#include "cli/train/selection.h"

#include "cli/files.h"
#include "cli/machine.h"
#include "cli/option_table.h"
#include "cli/options.h"
#include "cli/print.h"
#include "cli/progress.h"

#include <inttypes.h>

static unsigned left_to_tune(const settings *s)
{
    return (was_given(s, "standardize") ? 0 : PLA_TUNE_STANDARDIZE) |
           (was_given(s, "multiclass") || s->trace ? 0 : PLA_TUNE_MULTICLASS) |
           (was_given(s, "keep") ? 0 : PLA_TUNE_KEEP) |
           (was_given(s, "margin") ? 0 : PLA_TUNE_MARGIN) |
           (was_given(s, "max-epochs") ? 0U : PLA_TUNE_EPOCHS);
}

static pla_status validate(training_run *run, const pla_split *split, pla_error *error)
{
    progress_bar bar;
    const pla_options options = start_progress(&bar, "Validating", run->options);
    const pla_status status =
        pla_validate(pla_dataset_data(run->train), &options, split, &run->holdout, error);
    end_progress(&bar);
    return status;
}

static pla_status tune(training_run *run, const pla_split *split, pla_error *error)
{
    progress_bar bar;
    run->options = start_progress(&bar, "Tuning", run->options);
    const double start = now();
    const pla_status status =
        pla_tune(pla_dataset_data(run->train), &run->options, split, &run->tuning, error);
    run->tune_seconds = now() - start;
    end_progress(&bar);
    run->options.progress = NULL;
    return status;
}

pla_status select_settings(training_run *run, pla_error *error)
{
    const settings *s = run->s;
    pla_split split = s->split;
    split.tuned = s->tune ? left_to_tune(s) : 0;
    split.filled = pla_dataset_filled_places(run->train);
    split.filled_count = split.filled ? pla_dataset_filled(run->train) : 0;
    if (split.folds || split.fraction > 0)
        TRY(blame(run->train_facts.name, validate(run, &split, error), error));
    split.folds = 0;
    split.fraction = 0;
    return s->tune ? blame(run->train_facts.name, tune(run, &split, error), error) : PLA_OK;
}

/* What to give in place of --tune. */
static phrase tuned_options(const training_run *run)
{
    const pla_options *o = &run->options;
    char margin[PLA_DOUBLE_TEXT];
    pla_format_double(o->margin, margin);
    return phrased("%s%s--keep %s --margin %s --max-epochs %" PRIu64,
                   o->standardize ? "--standardize " : "",
                   o->multiclass == PLA_MULTICLASS_JOINT ? "--multiclass joint " : "",
                   KEEP_NAMES[o->keep], margin, o->max_epochs);
}

void print_tuning(FILE *out, const training_run *run)
{
    if (!run->tuning.parts)
        return;
    fprintf(out, "Tuned in %s. These options, in place of --tune, give the same model:\n  %s\n",
            duration(run->tune_seconds).text, tuned_options(run).text);
    fprintf(out, "Held-out accuracy while tuning: %s\n",
            accuracy(run->tuning.errors, run->tuning.rows).text);
}

void print_holdout(FILE *out, const training_run *run)
{
    const pla_holdout *h = &run->holdout;
    if (h->parts > 1)
        fprintf(out, "Accuracy in %s: %s; their deviation is %.2f points\n",
                counted(h->parts, "fold").text, accuracy(h->errors, h->rows).text,
                100 * h->deviation);
    else if (h->parts)
        fprintf(out, "Held-out accuracy: %s, from a run without those rows\n",
                accuracy(h->errors, h->rows).text);
}

void add_selection(json_t *report, const training_run *run)
{
    const pla_holdout *h = &run->holdout;
    if (h->parts) {
        add_measure(report, h->parts > 1 ? "mean_fold_error" : "holdout_error", h->mean_error);
        add_count(report, "holdout_rows", h->rows);
        add_count(report, "holdout_errors", h->errors);
        add_count(report, "holdout_baseline_errors", h->baseline_errors);
    }
    if (h->parts > 1) {
        add_count(report, "folds", h->parts);
        add_measure(report, "fold_error_deviation", h->deviation);
    }
    if (run->tuning.parts) {
        add_text(report, "tuned_options", tuned_options(run).text);
        add_measure(report, "tuned_error", run->tuning.mean_error);
        add_measure(report, "tune_seconds", run->tune_seconds);
    }
}
