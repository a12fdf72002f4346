/* Training with many seeds. */
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/options.h"
#include "core/base/runs.h"
#include "core/model/evaluate.h"
#include "core/train/job.h"
#include "core/train/train.h"

typedef struct repetition {
    task task;
    const pla_data *test;
    pla_trial *trials;
    pla_model *first;
} repetition;

static pla_status count_errors(repetition *r, size_t index, unsigned threads, pla_model **model,
                               pla_error *error)
{
    const samples counted = {r->task.data.x, r->task.data.labels, NULL, 0};
    double errors = 0;
    TRY(pla_sum_errors(*model, &counted, 0, counted.x.rows, threads, &errors, NULL, error));
    pla_trial *trial = &r->trials[index];
    *trial = (pla_trial){pla_model_total(*model), .train_errors = (size_t)errors};
    if (r->test || index == 0)
        TRY(pla_task_widen(&r->task, model, error));
    return r->test ? pla_evaluate(*model, r->test, threads, &trial->test_errors, NULL, NULL, error)
                   : PLA_OK;
}

static pla_status run_trial(void *context, size_t index, const pla_options *options,
                            pla_error *error)
{
    repetition *r = context;
    pla_options o = *options;
    pla_model *model;
    o.seed += index;
    TRY(pla_train_task(&r->task, &o, (hooks){0}, &model, error));
    const pla_status status = count_errors(r, index, o.threads, &model, error);
    if (index == 0)
        r->first = model;
    else
        pla_model_free(model);
    return status;
}

IN_DEFAULT_MODE pla_status repeat(repetition *r, const pla_data *data, const pla_options *options,
                                  size_t count, pla_model **first, pla_error *error)
{
    pla_options o;
    if (first)
        *first = NULL;
    TRY(pla_options_read(options, &o, error));
    TRY(pla_options_check(&o, error));
    if (!data || !r->trials || count == 0)
        return FAIL(error, PLA_ERROR_ARGUMENT, "repeating needs data and at least one trial");
    const matrix *x = &r->task.data.x;
    pla_status status = pla_task_open(&r->task, data, o.init, error);
    if (!status)
        status = pla_run_each(&o, count, pla_runs_together(&o, count, x), matrix_bytes(x),
                              run_trial, r, error);
    pla_task_close(&r->task);
    if (first && !status)
        *first = r->first;
    else
        pla_model_free(r->first);
    return status;
}

pla_status pla_repeat(const pla_data *data, const pla_data *test, const pla_options *options,
                      size_t count, pla_trial *trials, pla_model **first, pla_error *error)
{
    repetition r = {.test = test, .trials = trials};
    RETURN_IN_DEFAULT_MODE(repeat(&r, data, options, count, first, error));
}
