#include "cli/train/train.h"

#include "cli/cluster.h"
#include "cli/files.h"
#include "cli/machine.h"
#include "cli/options.h"
#include "cli/print.h"
#include "cli/progress.h"
#include "cli/train/measure.h"
#include "cli/train/mixing.h"
#include "cli/train/selection.h"
#include "cli/train/trace.h"
#include "core/base/options.h"

#include <stdlib.h>

static bool stdout_is_taken(const settings *s)
{
    return is_standard_output(s->output) || is_standard_output(s->trace);
}

static pla_status check_streamable(const settings *s, pla_error *error)
{
    const pla_options *o = &s->training;
    const struct {
        bool asked;
        const char *option, *reason;
    } needs[] = {
        {o->order != PLA_ORDER_CYCLIC, "any --order but cyclic",
         "it reads the rows as they come; shuffle the file beforehand"},
        {o->keep == PLA_KEEP_POCKET, "--keep pocket", "that reads every row after each update"},
        {o->batch, "--batch", "that holds an epoch's mistakes"},
        {s->trace != NULL, "--trace", "that reads every row for each line"},
        {s->repeat > 0, "--repeat", "the order has no seed"},
        {s->split.fraction > 0, "--holdout", "that draws rows from the whole file; use --test"},
        {s->split.folds > 0, "--folds", "that draws rows from the whole file; use --test"},
        {o->early_stopping > 0, "--early-stopping", "that draws rows from the whole file"},
        {s->tune, "--tune", "that draws rows from the whole file; tune on a part that fits"},
    };
    for (size_t i = 0; i < LENGTH(needs); i++)
        if (needs[i].asked)
            return MISUSE(error, "--stream cannot take %s, since %s", needs[i].option,
                          needs[i].reason);
    return PLA_OK;
}

static pla_status check_files(const settings *s, pla_error *error)
{
    const char *others[] = {s->init, s->reading.labels_file, s->test, s->test_labels};
    const char *outputs[] = {s->trace, s->checkpoint, s->output};
    const size_t count = LENGTH(others) + s->operand_count;
    const char **inputs = (const char **)allocate(count, sizeof *inputs);
    for (size_t i = 0; i < count; i++)
        inputs[i] = i < LENGTH(others) ? others[i] : s->operands[i - LENGTH(others)];
    /* The starting model may be replaced by the new model, but by nothing else. */
    pla_status status = check_paths(inputs + 1, count - 1, outputs, LENGTH(outputs), error);
    if (status == PLA_OK)
        status = check_paths(inputs, count, outputs, LENGTH(outputs) - 1, error);
    free((void *)inputs);
    return status;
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

    TRY(check_mixable(s, error));
    if (s->stream)
        TRY(check_streamable(s, error));
    return is_first_rank() ? check_files(s, error) : PLA_OK;
}

static pla_read_options reading_options(const settings *s)
{
    pla_read_options reading = s->reading;
    reading.storage = s->stream ? PLA_STORAGE_SPOOL : PLA_STORAGE_MEMORY;
    return reading;
}

static pla_status load_test_data(training_run *run, pla_error *error)
{
    /* The training file's schema places the columns, wherever the test file has them. */
    pla_read_options reading = reading_options(run->s);
    reading.label = reading.ignore = reading.numeric = reading.categorical = NULL;
    reading.labels_file = run->s->test_labels;
    const pla_status status =
        pla_dataset_read(run->s->test, &reading, run->train_facts.schema, &run->test, error);
    if (status != PLA_OK && status != PLA_ERROR_IO && run->s->reading.labels_file &&
        !reading.labels_file)
        add_advice(error, " (for test data, the option is --test-labels)");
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

static pla_status load_table(training_run *run, pla_error *error)
{
    const settings *s = run->s;
    const pla_read_options reading = reading_options(s);
    TRY(pla_dataset_read_files((const char *const *)s->operands, s->operand_count, &reading,
                               run->init_schema, s->init ? &run->init : NULL, &run->train, error));
    run->train_facts.schema = pla_dataset_schema(run->train);
    run->rows = pla_dataset_rows(run->train);
    return pla_schema_classes(run->train_facts.schema) == 1 ? refuse_one_class(run, error) : PLA_OK;
}

static pla_status load(training_run *run, pla_error *error)
{
    const settings *s = run->s;
    const double start = now();
    if (s->init)
        TRY(settle_status(pla_model_load(s->init, &run->init, &run->init_schema, error), error));
    TRY((s->mix ? load_shards : load_table)(run, error));
    run->options.init = run->init;
    run->load_seconds = now() - start;
    return s->test && is_first_rank() ? load_test_data(run, error) : PLA_OK;
}

/* Fewer rows reach the limit on epochs soon enough, and often gain by them. A run that separates in
 * the end may go long without progress, but makes few updates meanwhile: under 100,000, over all
 * its classifiers, on 280 generated sets. A lone classifier can afford to wait for twice that. */
enum { LEAST_ROWS_TO_STALL = 10000, IDLE_UPDATES = 100000 };

static void stall_by_default(training_run *run)
{
    const settings *s = run->s;
    pla_options *o = &run->options;
    if (was_given(s, "max-epochs") || was_given(s, "patience") || o->max_updates || o->patience ||
        s->tune || !scans(o) || run->rows < LEAST_ROWS_TO_STALL)
        return;
    const size_t classes = pla_schema_classes(run->train_facts.schema);
    const bool alone = classes > 2 && o->multiclass == PLA_MULTICLASS_OVR;
    o->patience = USUAL_PATIENCE;
    o->patience_updates = alone ? IDLE_UPDATES / classes : (size_t)2 * IDLE_UPDATES;
}

static pla_status next_batch(void *dataset, pla_data *batch, pla_error *error)
{
    return pla_dataset_next(dataset, batch, error);
}

static pla_status find_model(training_run *run, const pla_options *options, pla_error *error)
{
    if (run->shards)
        return mix_shards(run, options, error);
    const pla_schema *schema = run->train_facts.schema;
    const pla_stream stream = {sizeof stream, pla_schema_features(schema),
                               pla_schema_classes(schema), next_batch, run->train};
    const pla_data *data = pla_dataset_data(run->train);
    if (run->s->stream)
        return pla_train_stream(&stream, options, &run->model, &run->trials->report, error);
    if (run->s->repeat)
        return pla_repeat(data, run->test ? pla_dataset_data(run->test) : NULL, options,
                          (size_t)run->s->repeat, run->trials, &run->model, error);
    return pla_train(data, options, &run->model, &run->trials->report, error);
}

static pla_status fit(training_run *run, pla_error *error)
{
    run->trials = allocate((size_t)run->s->repeat, sizeof *run->trials);
    progress_bar bar;
    const pla_options options = start_progress(&bar, "Training", run->options);
    const double start = now();
    const pla_status status = find_model(run, &options, error);
    run->train_seconds = now() - start;
    end_progress(&bar);
    if (status == PLA_ERROR_MEMORY && !run->s->stream && !run->shards)
        add_advice(error, "; --stream keeps the rows on disk");
    return blame(run->train_facts.name, status, error);
}

/* The model is saved last, so that a run that fails or is stopped leaves the earlier one. */
static pla_status train(training_run *run, pla_error *error)
{
    const settings *s = run->s;
    TRY(settle_status(check_settings(s, error), error));
    run->shard_count = s->mix ? share_shards(s->operand_count, &run->mixing) : 0;
    if (s->mix && !run->shard_count)
        return PLA_OK;
    TRY(settle_status(load(run, error), error));
    if (s->trace)
        TRY(check_trace(run, error));
    stall_by_default(run);
    if (run->train)
        TRY(select_settings(run, error));
    TRY(fit(run, error));
    TRY(measure_model(run, error));
    if (!is_first_rank())
        return PLA_OK;
    if (s->trace)
        TRY(write_trace(run, error));
    if (s->output)
        TRY(save_model(s->output, run->model, run->train_facts.schema, error));
    if (s->json)
        print_train_json(run);
    else
        print_train_summary(stdout_is_taken(s) ? stderr : stdout, run);
    /* The report may be the job's only result. */
    if (s->checkpoint && fflush(stdout) == 0 && !ferror(stdout))
        remove(s->checkpoint);
    return PLA_OK;
}

static pla_status run_train(const settings *s, pla_error *error)
{
    const phrase several =
        phrased("%.130s and %zu more", input_name(s->operands[0]), s->operand_count - 1);
    training_run run = {.s = s,
                        .options = s->training,
                        .train_facts.name = s->operand_count > 1 ? several.text : s->operands[0],
                        .test_facts.name = s->test};
    const pla_status status = train(&run, error);
    free(run.trials);
    free_facts(&run.train_facts);
    free_facts(&run.test_facts);
    pla_dataset_free(run.test);
    pla_dataset_free(run.train);
    pla_shards_free(run.shards);
    free((void *)run.mixing.resume);
    pla_schema_free(run.init_schema);
    pla_model_free(run.model);
    pla_model_free(run.init);
    return status;
}

const command train_command = {
    .name = "train",
    .operands = "DATA...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .groups = OPTIONS_TRAIN | OPTIONS_JSON | OPTIONS_RULE | OPTIONS_READING | OPTIONS_MACHINE,
    .summary = "learn a model from labelled rows",
    .description =
        "Trains a perceptron, with one classifier per class if there are more than two.\n"
        "DATA is delimited text, ARFF, LIBSVM, .npy or IDX, gzipped or not, or - for\n"
        "standard input. A column of words becomes one feature for each value, and\n"
        "identifiers and empty columns are left out. The summary says which.\n"
        "Several files are read as one table, or with --mix as shards.\n",
    .examples = "  pla train data.csv -o model.json\n"
                "  pla train data.csv --tune -o model.json\n"
                "  pla train data.csv --standardize --multiclass joint --folds 5\n"
                "  pla train data.csv --order cyclic --keep last --trace trace.csv\n"
                "  pla train data.csv --order random --keep pocket --max-updates 50 --repeat 200\n"
                "  pla train data.csv --stream --max-epochs 5\n"
                "  split -n r/4 data.csv part- && pla train --mix part-* -o model.json\n"
                "  pla train data.csv --init model.json -o model.json --max-epochs 10\n",
    .run = run_train,
};
