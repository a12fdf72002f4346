#include "cli/train/measure.h"

#include "cli/cluster.h"
#include "cli/files.h"
#include "cli/machine.h"
#include "cli/rows.h"
#include "core/base/options.h"

#include <math.h>
#include <stdlib.h>

/* What only the training rows are asked for. Either may be NULL. */
typedef struct extras {
    double *sizes;           /* of each feature */
    pla_convergence *bounds; /* of each classifier, and then room for a batch's */
} extras;

static pla_status widen_bounds(training_run *run, const pla_data *batch, bool first,
                               pla_convergence *bounds, pla_error *error)
{
    const size_t classifiers = pla_model_classifiers(run->model);
    pla_convergence *more = bounds + classifiers;
    const pla_status status =
        pla_convergence_bound(run->model, batch, run->options.no_bias, more, error);
    run->theorem_applies &= status == PLA_OK;
    for (size_t k = 0; status == PLA_OK && k < classifiers; k++) {
        bounds[k].radius = fmax(bounds[k].radius, more[k].radius);
        bounds[k].margin = first ? more[k].margin : fmin(bounds[k].margin, more[k].margin);
    }
    return status == PLA_ERROR_OVERFLOW ? PLA_OK : status;
}

static void sum_bounds(training_run *run, const pla_convergence *bounds)
{
    pla_convergence *all = &run->theorem;
    *all = (pla_convergence){bounds->radius, INFINITY, 0};
    for (size_t k = 0; k < pla_model_classifiers(run->model); k++) {
        const double ratio = all->radius / bounds[k].margin;
        const double bound = ratio * ratio * (1 + 0x1p-50); /* more than the three roundings */
        all->margin = fmin(all->margin, bounds[k].margin);
        all->bound = k ? nextafter(all->bound + bound, INFINITY) : bound;
    }
    /* Pocket or average weights need not be a separator. */
    run->theorem_applies = all->margin > 0 && isfinite(all->bound);
}

static pla_status measure_rows(training_run *run, pla_dataset *dataset, extras wanted,
                               row_facts *facts, size_t *errors, pla_error *error)
{
    facts->classes = pla_model_classes(run->model);
    count_cells(facts, dataset);
    for (pla_data batch;; count_rows(facts, &batch)) {
        size_t wrong = 0;
        TRY(pla_dataset_next(dataset, &batch, error));
        if (!batch.x.rows)
            return PLA_OK;
        if (!run->s->repeat) /* pla_repeat has counted them */
            TRY(blame_batch(
                facts->name, facts->rows,
                pla_evaluate(run->model, &batch, run->options.threads, &wrong, NULL, NULL, error),
                error));
        *errors += wrong;
        if (wanted.sizes)
            sample_sizes(&batch.x, facts->rows, pla_dataset_rows(dataset), wanted.sizes);
        if (wanted.bounds)
            TRY(widen_bounds(run, &batch, facts->rows == 0, wanted.bounds, error));
    }
}

static pla_status measure_shards(training_run *run, pla_error *error)
{
    row_facts *facts = &run->train_facts;
    size_t *errors = &run->trials->train_errors;
    facts->classes = pla_model_classes(run->model);
    for (size_t i = 0; i < run->shard_count; i++) {
        const pla_data *shard = &pla_shards_data(run->shards)[i];
        size_t wrong;
        TRY(blame(run->s->operands[run->mixing.first_shard + i],
                  pla_evaluate(run->model, shard, run->options.threads, &wrong, NULL, NULL, error),
                  error));
        *errors += wrong;
        count_rows(facts, shard);
        count_cells(facts, pla_shards_dataset(run->shards, i));
    }
    facts->schema = pla_shards_schema(run->shards);
    size_t *const counts[] = {errors, &facts->rows, &facts->dropped, &facts->filled,
                              &facts->unseen};
    for (size_t i = 0; i < LENGTH(counts); i++)
        sum_counts(counts[i], 1);
    sum_counts(facts->sizes, facts->classes);
    return PLA_OK;
}

static pla_status measure_table(training_run *run, pla_error *error)
{
    const size_t features = pla_model_features(run->model);
    const size_t classifiers = pla_model_classifiers(run->model);
    const bool separated = run->trials->report.stop == PLA_STOP_SEPARATED;
    run->theorem_applies = separated && is_plain_rule(&run->options, NULL, classifiers);
    const extras wanted = {
        separated || run->options.standardize ? NULL : allocate(features, sizeof(double)),
        run->theorem_applies ? allocate(2 * classifiers, sizeof(pla_convergence)) : NULL};
    const pla_status status =
        measure_rows(run, run->train, wanted, &run->train_facts, &run->trials->train_errors, error);
    run->train_facts.scales_differ = wanted.sizes && scales_differ_widely(wanted.sizes, features);
    if (run->theorem_applies && wanted.bounds)
        sum_bounds(run, wanted.bounds);
    free(wanted.sizes);
    free(wanted.bounds);
    return status;
}

pla_status measure_model(training_run *run, pla_error *error)
{
    TRY((run->shards ? measure_shards : measure_table)(run, error));
    if (!run->test)
        return PLA_OK;
    return measure_rows(run, run->test, (extras){0}, &run->test_facts, &run->trials->test_errors,
                        error);
}
