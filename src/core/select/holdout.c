#include "core/select/holdout.h"

#include "core/base/error.h"
#include "core/base/runs.h"
#include "core/model/evaluate.h"
#include "core/train/job.h"

#include <math.h>

enum {
    USUAL_FOLDS = 5,
    ENOUGH_HELD_ROWS = 4000, /* which measure an accuracy to about half a point */
    SMALL_BYTES = 64 << 20   /* of data, of which each thread can have a copy */
};

/* Of one setting on one part. */
typedef struct outcome {
    double weighted_error;
    size_t rows;
    size_t errors;
    size_t baseline_errors;
} outcome;

typedef struct experiment {
    const task *task;
    pla_split split;
    const uint32_t *list;
    choose_fn *choose;
    const setting *settings;
    size_t count;
    outcome *outcomes; /* [part][setting] */
} experiment;

typedef struct part {
    const experiment *all;
    task task;
    samples held;
    samples weighted;
    outcome *outcomes;
} part;

/* Tuning is taken to be nine tenths of the work. */
static pla_status fit(const part *p, pla_options *o, pla_model **model, pla_error *error)
{
    portion first = {*o, 0, 0.9};
    portion second = {*o, 0.9, 0.1};
    if (p->all->choose) {
        pla_options_within(o, &first);
        TRY(p->all->choose(&p->task, &(pla_split){.tuned = p->all->split.tuned}, o, NULL, error));
        pla_options_within(o, &second);
    }
    return pla_train_task(&p->task, o, (hooks){0}, model, error);
}

static pla_status try_setting(void *context, size_t index, const pla_options *options,
                              pla_error *error)
{
    const part *p = context;
    const size_t rows = p->held.x.rows;
    outcome *out = &p->outcomes[index];
    pla_options o = *options;
    pla_model *model;
    apply_setting(&p->all->settings[index], &o);
    TRY(fit(p, &o, &model, error));
    pla_status status =
        pla_sum_errors(model, &p->held, 0, rows, o.threads, &out->weighted_error, NULL, error);
    out->rows = rows;
    out->errors = (size_t)out->weighted_error;
    if (!status && p->weighted.weights) {
        out->weighted_error = 0;
        status = pla_sum_errors(model, &p->weighted, 0, rows, o.threads, &out->weighted_error, NULL,
                                error);
    }
    pla_model_free(model);
    return status;
}

static size_t baseline_errors(const division *parts, class_list classes, double *sizes)
{
    size_t largest = 0;
    size_t errors = 0;
    pla_classes_count(&parts->kept, classes, sizes);
    for (size_t k = 1; k < classes.count; k++)
        largest = sizes[k] > sizes[largest] ? k : largest;
    for (size_t i = 0; i < parts->held.x.rows; i++)
        errors += parts->held.labels[i] != classes.labels[largest];
    return errors;
}

static pla_status try_on_part(const experiment *e, size_t index, const pla_options *o, pool *memory,
                              pla_error *error)
{
    const task *t = e->task;
    division parts;
    double *sizes = pla_pool_zeros(memory, t->classes.count, sizeof *sizes);
    TRY(pla_split_rows(&t->data, e->list, &e->split, index, memory, &parts, error));
    part p = {e, pla_task_part(t, &parts.kept), parts.held, parts.held,
              e->outcomes + index * e->count};
    p.held.weights = NULL;
    TRY(pla_weigh_samples(&p.weighted, t->classes, o, memory, error));
    const size_t baseline = baseline_errors(&parts, t->classes, sizes);
    for (size_t s = 0; s < e->count; s++)
        p.outcomes[s].baseline_errors = baseline;
    return pla_run_each(o, e->count, pla_runs_together(o, e->count, &parts.kept.x),
                        matrix_bytes(&parts.kept.x), try_setting, &p, error);
}

static pla_status run_part(void *context, size_t index, const pla_options *o, pla_error *error)
{
    pool memory = {0};
    const pla_status status = try_on_part(context, index, o, &memory, error);
    pla_pool_release(&memory);
    return pla_part_status(status, error);
}

static void sum_outcomes(const outcome *outcomes, size_t parts, size_t stride, setting *s)
{
    pla_holdout *total = &s->result;
    *total = (pla_holdout){.parts = parts};
    s->weighted_error = 0;
    for (const outcome *out = outcomes; out < outcomes + parts * stride; out += stride) {
        s->weighted_error += out->weighted_error;
        total->rows += out->rows;
        total->errors += out->errors;
        total->baseline_errors += out->baseline_errors;
        total->mean_error += (double)out->errors / (double)out->rows;
    }
    total->mean_error /= (double)parts;
    for (size_t i = 0; i < parts; i++) {
        const outcome *out = &outcomes[i * stride];
        const double difference = (double)out->errors / (double)out->rows - total->mean_error;
        total->deviation += difference * difference;
    }
    total->deviation = parts > 1 ? sqrt(total->deviation / (double)(parts - 1)) : NAN;
}

pla_status pla_try_settings(const task *t, const pla_options *o, const pla_split *split,
                            choose_fn *choose, setting *settings, size_t count, pla_error *error)
{
    const matrix *x = &t->data.x;
    experiment e = {t, *split, .choose = choose, .settings = settings, .count = count};
    size_t parts = larger(split->folds, 1);
    if (!split->folds && split->fraction == 0) {
        e.split.folds = smaller(USUAL_FOLDS, x->rows);
        parts = smaller(e.split.folds, ((size_t)USUAL_FOLDS * ENOUGH_HELD_ROWS - 1) / x->rows + 1);
    }
    if (e.split.folds > x->rows || x->rows == 1)
        return FAIL(error, PLA_ERROR_DATA, "%zu rows are too few for %zu folds", x->rows,
                    larger(e.split.folds, 2));
    pool memory = {0};
    e.list = pla_split_list(&t->data, t->classes, o->seed, &memory);
    e.outcomes = pla_pool_zeros(&memory, parts, (count + 1) * sizeof *e.outcomes);
    pla_status status = pla_pool_status(&memory, error);
    const unsigned together = matrix_bytes(x) < SMALL_BYTES ? pla_runs_together(o, parts, x) : 1;
    if (!status)
        status = pla_run_each(o, parts, together, matrix_bytes(x), run_part, &e, error);
    for (size_t s = 0; !status && s < count; s++)
        sum_outcomes(e.outcomes + s, parts, count, &settings[s]);
    pla_pool_release(&memory);
    return status;
}
