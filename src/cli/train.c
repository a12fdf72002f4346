#include "cli/train.h"

#include "cli/files.h"
#include "cli/machine.h"
#include "cli/options.h"
#include "cli/print.h"
#include "cli/progress.h"
#include "cli/rows.h"
#include "cli/selection.h"
#include "cli/trace.h"
#include "core/base/options.h"

#include <math.h>
#include <stdlib.h>

static bool stdout_is_taken(const settings *s)
{
    return is_standard_output(s->output) || is_standard_output(s->trace);
}

static pla_status check_settings(const settings *s, pla_error *error)
{
    if (s->test_labels && !s->test)
        return MISUSE(error, "--test-labels needs --test");
    if (s->trace_by != TRACE_AUTO && !s->trace)
        return MISUSE(error, "--trace-by needs --trace");
    if (s->trace_weights && !s->trace)
        return MISUSE(error, "--trace-weights needs --trace");
    if (s->split.folds && s->split.fraction > 0)
        return MISUSE(error, "--folds contradicts --holdout");
    if (s->trace && s->training.multiclass == PLA_MULTICLASS_JOINT)
        return MISUSE(error,
                      "--trace follows each classifier alone, so it takes no --multiclass joint");
    if (s->json && stdout_is_taken(s))
        return MISUSE(error, "--json needs standard output to itself");

    const char *data[] = {s->operands[0], s->reading.labels_file, s->test, s->test_labels};
    const char *outputs[] = {s->output, s->trace};
    TRY(check_paths(data, LENGTH(data), outputs, LENGTH(outputs), error));
    /* The starting model may be replaced by the new model, but by nothing else. */
    const char *inputs[] = {s->init, data[0], data[1], data[2], data[3]};
    return check_paths(inputs, LENGTH(inputs), &s->trace, 1, error);
}

static pla_status load_test_data(training_run *run, pla_error *error)
{
    /* The training file's schema places the columns, wherever the test file has them. */
    pla_read_options reading = run->s->reading;
    reading.label = reading.ignore = reading.numeric = reading.categorical = NULL;
    reading.labels_file = run->s->test_labels;
    const pla_status status =
        pla_dataset_read(run->s->test, &reading, pla_dataset_schema(run->train), &run->test, error);
    if (status != PLA_OK && status != PLA_ERROR_IO && run->s->reading.labels_file &&
        !reading.labels_file) {
        const pla_error cause = *error;
        describe(error, "%.900s (for test data, the option is --test-labels)", cause.message);
    }
    return status;
}

static pla_status refuse_one_class(const training_run *run, pla_error *error)
{
    const size_t likelier = pla_dataset_likelier_label(run->train);
    const phrase advice =
        likelier ? phrased("column %zu is likelier: try --label %zu", likelier, likelier)
                 : phrased("if those are not the labels, choose them with --label or --labels");
    return FAIL(error, PLA_ERROR_DATA, "%.400s: there is only one class, \"%.200s\"; %s",
                input_name(run->train_facts.name),
                pla_schema_class_name(pla_dataset_schema(run->train), 0), advice.text);
}

static pla_status load(training_run *run, pla_error *error)
{
    const settings *s = run->s;
    const double start = now();
    if (s->init) {
        TRY(pla_model_load(s->init, &run->init, &run->init_schema, error));
        TRY(pla_dataset_read_more(s->operands[0], &s->reading, run->init_schema, &run->init,
                                  &run->train, error));
    } else {
        TRY(pla_dataset_read(s->operands[0], &s->reading, NULL, &run->train, error));
    }
    const pla_schema *schema = pla_dataset_schema(run->train);
    if (pla_schema_classes(schema) == 1)
        return refuse_one_class(run, error);
    run->options.init = run->init;
    run->load_seconds = now() - start;
    return s->test ? load_test_data(run, error) : PLA_OK;
}

/* Fewer rows reach the limit on epochs soon enough, and often gain by them. A run that separates in
 * the end may go long without progress, but makes few updates meanwhile; classifiers that stop
 * alone share those. */
enum { LEAST_ROWS_TO_STALL = 10000, USUAL_PATIENCE_UPDATES = 200000 };

static void stall_by_default(training_run *run)
{
    const settings *s = run->s;
    pla_options *o = &run->options;
    if (was_given(s, "max-epochs") || was_given(s, "patience") || o->max_updates || o->patience ||
        s->tune || !scans(o) || pla_dataset_data(run->train)->x.rows < LEAST_ROWS_TO_STALL)
        return;
    const size_t classes = pla_schema_classes(pla_dataset_schema(run->train));
    const bool alone = classes > 2 && o->multiclass == PLA_MULTICLASS_OVR;
    o->patience = USUAL_PATIENCE;
    o->patience_updates = USUAL_PATIENCE_UPDATES / (alone ? classes : 1);
}

static pla_status fit(training_run *run, pla_error *error)
{
    const pla_data *data = pla_dataset_data(run->train);
    const pla_data *test = run->test ? pla_dataset_data(run->test) : NULL;
    const size_t seeds = (size_t)run->s->repeat;
    run->trials = allocate(seeds, sizeof *run->trials);

    progress_bar bar;
    const pla_options options = start_progress(&bar, "Training", run->options);
    const double start = now();
    const pla_status status =
        seeds ? pla_repeat(data, test, &options, seeds, run->trials, &run->model, error)
              : pla_train(data, &options, &run->model, &run->trials->report, error);
    run->train_seconds = now() - start;
    end_progress(&bar);
    return blame(run->train_facts.name, status, error);
}

/* Gathers the facts of a dataset's rows, and counts the model's errors on them. */
static pla_status measure(const training_run *run, const pla_dataset *dataset, row_facts *facts,
                          size_t *errors, pla_error *error)
{
    const pla_data *data = pla_dataset_data(dataset);
    facts->classes = pla_model_classes(run->model);
    count_rows(facts, data);
    count_cells(facts, dataset);
    if (run->s->repeat) /* pla_repeat has counted them */
        return PLA_OK;
    return blame(facts->name,
                 pla_evaluate(run->model, data, run->options.threads, errors, NULL, NULL, error),
                 error);
}

static pla_status apply_theorem(training_run *run, pla_error *error)
{
    if (run->trials->report.stop != PLA_STOP_SEPARATED ||
        !is_plain_rule(&run->options, NULL, pla_model_classifiers(run->model)))
        return PLA_OK;
    const size_t classifiers = pla_model_classifiers(run->model);
    pla_convergence *each = allocate(classifiers, sizeof *each);
    const pla_status status = pla_convergence_bound(run->model, pla_dataset_data(run->train),
                                                    run->options.no_bias, each, error);
    run->theorem = each[0];
    for (size_t k = 1; k < classifiers; k++) {
        run->theorem.margin = fmin(run->theorem.margin, each[k].margin);
        run->theorem.bound = nextafter(run->theorem.bound + each[k].bound, INFINITY);
    }
    /* Pocket or average weights need not be a separator. */
    run->theorem_applies = status == PLA_OK && isfinite(run->theorem.bound);
    free(each);
    return status == PLA_ERROR_OVERFLOW ? PLA_OK : status;
}

/* The model is saved last, so that a run that fails or is stopped leaves the earlier one. */
static pla_status train(training_run *run, pla_error *error)
{
    const settings *s = run->s;
    TRY(check_settings(s, error));
    TRY(load(run, error));
    stall_by_default(run);
    TRY(select_settings(run, error));
    TRY(fit(run, error));
    TRY(measure(run, run->train, &run->train_facts, &run->trials->train_errors, error));
    run->train_facts.scales_differ = scales_differ_widely(&pla_dataset_data(run->train)->x);
    if (s->test)
        TRY(measure(run, run->test, &run->test_facts, &run->trials->test_errors, error));
    TRY(apply_theorem(run, error));
    if (s->trace)
        TRY(write_trace(run, error));
    if (s->output)
        TRY(save_model(s->output, run->model, run->train_facts.schema, error));
    if (s->json)
        print_train_json(run);
    else
        print_train_summary(stdout_is_taken(s) ? stderr : stdout, run);
    return PLA_OK;
}

static pla_status run_train(const settings *s, pla_error *error)
{
    training_run run = {.s = s,
                        .options = s->training,
                        .train_facts.name = s->operands[0],
                        .test_facts.name = s->test};
    const pla_status status = train(&run, error);
    free(run.trials);
    free_facts(&run.train_facts);
    free_facts(&run.test_facts);
    pla_dataset_free(run.test);
    pla_dataset_free(run.train);
    pla_schema_free(run.init_schema);
    pla_model_free(run.model);
    pla_model_free(run.init);
    return status;
}

const command train_command = {
    .name = "train",
    .operands = "DATA",
    .least_operands = 1,
    .most_operands = 1,
    .groups = OPTIONS_TRAIN | OPTIONS_JSON | OPTIONS_RULE | OPTIONS_READING | OPTIONS_MACHINE,
    .summary = "learn a model from labelled rows",
    .description =
        "Trains a perceptron, with a classifier for each class if there are more than two.\n"
        "DATA is delimited text, ARFF, LIBSVM, .npy or IDX, gzipped or not, or - for\n"
        "standard input. A column of words becomes one feature for each value, and\n"
        "identifiers and empty columns are left out. The summary says which.\n",
    .examples = "  pla train data.csv -o model.json\n"
                "  pla train data.csv --tune -o model.json\n"
                "  pla train data.csv --standardize --multiclass joint --folds 5\n"
                "  pla train data.csv --order cyclic --keep last --trace trace.csv\n"
                "  pla train data.csv --order random --keep pocket --max-updates 50 --repeat 200\n"
                "  pla train data.csv --init model.json -o model.json --max-epochs 10\n",
    .run = run_train,
};
