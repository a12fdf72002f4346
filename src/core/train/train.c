#include "core/train/train.h"

#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/options.h"
#include "core/data/copies.h"
#include "core/data/order.h"
#include "core/model/evaluate.h"
#include "core/train/early.h"
#include "core/train/job.h"

#include <float.h>
#include <string.h>

typedef struct training {
    const task *task;
    samples data; /* with the weights that training uses */
    job job;
    pla_keep judged;    /* the weights that early stopping goes by */
    pla_model *last;    /* the weights in training, and then the last or the pocket's */
    pla_model *average; /* NULL if it is not wanted */
    pool memory;
} training;

static pla_status prepare_rows(training *t, sequence *rows, pla_error *error)
{
    const pla_options *o = t->job.options;
    const matrix *x = &t->data.x;
    const size_t bad =
        o->standardize ? pla_scaling_fit(x, &t->memory, &t->job.scaling) : x->features;
    if (bad < x->features)
        return FAIL(error, PLA_ERROR_OVERFLOW, STANDARDIZING_OVERFLOWS,
                    given_feature(t->task, bad) + 1);
    TRY(pla_weigh_samples(&t->data, t->task->classes, o, &t->memory, error));
    *rows = in_row_order(&t->data, t->job.scaling);
    uint32_t *order =
        o->order == PLA_ORDER_SHUFFLE && !o->batch ? pla_identity_order(x->rows, &t->memory) : NULL;
    if (order)
        pla_shuffle(&(generator){o->seed}, x->rows, order);
    rows->order = order;
    return pla_pool_status(&t->memory, error);
}

static pla_status prepare_classifiers(training *t, pla_error *error)
{
    job *j = &t->job;
    const pla_model *init = t->task->init;
    const size_t n = t->data.x.features;
    /* Starting weights, scaling and the pocket each write every weight. */
    const bool few_written = pla_writes_few(&t->data.x, t->task->classes.count) && !init &&
                             !j->scaling.sd && j->options->keep != PLA_KEEP_POCKET;
    TRY(pla_model_start(n, t->task->classes, few_written, &t->last, error));
    if (t->judged == PLA_KEEP_AVERAGE && (j->early || !j->hooks.gives_last))
        TRY(pla_model_start(n, t->task->classes, few_written, &t->average, error));
    j->count = t->last->classifiers;
    j->classifiers = pla_pool_array(&t->memory, j->count, sizeof *j->classifiers);
    j->histories = pla_pool_array(&t->memory, j->count, sizeof *j->histories);
    TRY(pla_pool_status(&t->memory, error));
    for (size_t k = 0; k < j->count; k++) {
        plane *p = &j->classifiers[k].plane;
        pla_trainer_start(j->options, t->last, t->average, k, !init, &j->classifiers[k],
                          &j->histories[k], &t->memory);
        if (few_written)
            j->histories[k].marks = t->last->written + k * t->last->pages;
        if (init)
            pla_scaling_unfold(j->scaling, n, classifier_plane(init, k), p);
    }
    return pla_pool_status(&t->memory, error);
}

/* A score shows up any NaN or infinity in its row, so most runs need no pass for that. */
static bool scored_every_row(const job *j)
{
    for (size_t k = 0; k < j->count; k++)
        if (j->histories[k].stop == PLA_STOP_SEPARATED ||
            (j->options->order != PLA_ORDER_RANDOM &&
             j->histories[k].visits >= j->source.rows.count))
            return true;
    return false;
}

/* The pocket adds up the weights of its errors in the caller's order, so it needs the rows so. */
static void start_source(job *j, sequence rows)
{
    source *s = &j->source;
    const double epochs = (double)j->options->max_epochs;
    pla_source_start(s, rows, j->options->copy_limit);
    if (pla_policy_narrows(&rows.data.x, epochs))
        pla_sequence_narrow(&s->rows, &s->spare, &s->memory);
    if (j->options->keep != PLA_KEEP_POCKET && pla_policy_reorders(&rows.data.x, epochs) &&
        pla_sequence_reorder(&s->rows, &s->spare, &s->memory))
        j->copied = rows.order;
}

static pla_status run_classifiers(training *t, sequence rows, pla_error *error)
{
    job *j = &t->job;
    start_source(j, rows);
    pla_job_run(j);
    pla_source_finish(&j->source);
    if (j->monitor.status == PLA_ERROR_OVERFLOW)
        j->monitor.detail = task_row(j, j->monitor.detail);
    TRY(pla_explain_failure(&j->monitor, &t->task->given, error));
    return scored_every_row(j) ? PLA_OK
                               : pla_matrix_check_finite(&t->task->given, 0, rows.count, error);
}

/* Gives `m` the weights to keep, for raw rows. The average must come before the last weights. */
static void fill_model(const training *t, pla_model *m, pla_keep keep)
{
    const job *j = &t->job;
    for (size_t k = 0; k < j->count; k++) {
        FOR_WRITTEN (s, t->last, k)
            pla_trainer_weights(&j->classifiers[k], &j->histories[k], keep, s.first, s.end,
                                classifier_plane(m, k).w);
        pla_trainer_record(&j->classifiers[k], &j->histories[k], keep, m, k);
        if (m->last_rows[k])
            m->last_rows[k] = 1 + (uint32_t)caller_row(j, m->last_rows[k] - 1);
    }
    pla_model_fold(m, j->scaling);
    memmove(m->written, t->last->written, j->count * m->pages);
}

/* Wide sparse rows are quicker to read than their model, and bound it well enough. The
 * average's sums are under 2^64 times the bound. */
static pla_status finish(const training *t, pla_model *m, pla_error *error)
{
    const job *j = &t->job;
    if (t->task->init || j->scaling.sd || j->options->penalty ||
        t->data.x.entries >= m->features * m->classifiers)
        return pla_model_finish(m, error);
    const double updates = (double)pla_model_total(m).updates;
    m->magnitude =
        2 * updates * pla_greatest_step(&t->data, j->options->eta) * pla_greatest_input(&t->data.x);
    return m->magnitude * 0x1p64 < DBL_MAX ? PLA_OK : pla_model_finish(m, error);
}

static pla_status average_errs_less(const training *t, bool *less, pla_error *error)
{
    const matrix *x = &t->data.x;
    const unsigned threads = t->job.options->threads;
    *less = false;
    if (pla_model_total(t->last).stop == PLA_STOP_SEPARATED && !t->job.scaling.sd)
        return PLA_OK;
    double last = 0;
    double average = 0;
    TRY(pla_sum_errors(t->last, &t->data, 0, x->rows, threads, &last, NULL, error));
    if (last == 0)
        return PLA_OK;
    TRY(finish(t, t->average, error));
    TRY(pla_sum_errors(t->average, &t->data, 0, x->rows, threads, &average, NULL, error));
    *less = average < last;
    return PLA_OK;
}

static pla_status train(training *t, pla_model **model, pla_error *error)
{
    const pla_keep keep = t->job.options->keep;
    sequence rows;
    TRY(pla_require_backend(error));
    TRY(prepare_rows(t, &rows, error));
    TRY(prepare_classifiers(t, error));
    TRY(run_classifiers(t, rows, error));
    if (t->average)
        fill_model(t, t->average, PLA_KEEP_AVERAGE);
    fill_model(t, t->last, keep == PLA_KEEP_POCKET ? keep : PLA_KEEP_LAST);
    bool averaged = t->average && keep == PLA_KEEP_AVERAGE;
    TRY(finish(t, averaged ? t->average : t->last, error));
    if (t->average && keep == PLA_KEEP_AUTO)
        TRY(average_errs_less(t, &averaged, error));
    pla_model **kept = averaged ? &t->average : &t->last;
    *model = *kept;
    *kept = NULL;
    return PLA_OK;
}

static pla_status train_with_early_stopping(training *t, pla_model **model, pla_error *error)
{
    const task *whole = t->task;
    job *j = &t->job;
    const pla_split split = {.fraction = j->options->early_stopping};
    division parts;
    TRY(pla_matrix_check_finite(&whole->given, 0, whole->given.rows, error));
    const uint32_t *list =
        pla_split_list(&whole->data, whole->classes, j->options->seed, &t->memory);
    TRY(pla_split_rows(&whole->data, list, &split, 0, &t->memory, &parts, error));
    const task part = pla_task_part(whole, &parts.kept);
    held_out held = {parts.held, t->judged, &j->scaling, &j->monitor};
    const early_stopping early = {pla_early_errors, &held, parts.held.x.rows};
    t->task = &part;
    t->data = parts.kept;
    j->early = &early;
    j->row_numbers = parts.numbers;
    const pla_status status = pla_part_status(train(t, model, error), error);
    t->task = whole;
    j->early = NULL;
    return status;
}

pla_status pla_train_task(const task *given, const pla_options *options, hooks h, pla_model **model,
                          pla_error *error)
{
    pla_options o = *options;
    const bool averages = wants_average(&o);
    if (h.gives_last || (o.keep == PLA_KEEP_AUTO && !averages))
        o.keep = PLA_KEEP_LAST;
    training t = {given, given->data, .judged = averages ? PLA_KEEP_AVERAGE : PLA_KEEP_LAST,
                  .job = {&o, h, .monitor = MONITOR(options->progress, options->context)}};
    *model = NULL;
    const pla_status status =
        (o.early_stopping > 0 ? train_with_early_stopping : train)(&t, model, error);
    pla_model_free(t.last);
    pla_model_free(t.average);
    pla_pool_release(&t.memory);
    /* Whichever row a thread or a shuffle met first, name the first bad value in the data. */
    if (status == PLA_ERROR_OVERFLOW || status == PLA_ERROR_DATA)
        TRY(pla_matrix_check_finite(&given->given, 0, given->given.rows, error));
    return status;
}

__attribute__((noinline)) pla_status pla_train_with(const pla_data *data,
                                                    const pla_options *options, hooks h,
                                                    pla_model **model, pla_report *report,
                                                    pla_error *error)
{
    if (!model)
        return FAIL(error, PLA_ERROR_ARGUMENT, "there is nowhere to put the model");
    *model = NULL;
    pla_options o;
    TRY(pla_options_read(options, &o, error));
    TRY(pla_options_check(&o, error));
    task t;
    pla_status status = pla_task_open(&t, data, o.init, error);
    if (!status)
        status = pla_train_task(&t, &o, h, model, error);
    if (!status)
        status = pla_task_widen(&t, model, error);
    if (!status && report)
        *report = pla_model_total(*model);
    pla_task_close(&t);
    return status;
}

pla_status pla_train(const pla_data *data, const pla_options *options, pla_model **model,
                     pla_report *report, pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(pla_train_with(data, options, (hooks){0}, model, report, error));
}
