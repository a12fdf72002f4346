/* Training with many seeds. */
#include "error.h"
#include "evaluate.h"
#include "float_mode.h"
#include "options.h"
#include "parallel.h"
#include "train.h"

typedef struct repetition {
    const pla_data *data;
    const pla_data *test;
    pla_options options;
    unsigned inner_threads;
    size_t count;
    pla_trial *trials;
    pla_model *first;

    pthread_mutex_t lock; /* guards the rest, and the caller's callback */
    double progress;
    size_t failed; /* the first trial that did, or `count` */
    pla_status status;
    pla_error error;
} repetition;

typedef struct trial_progress {
    repetition *all;
    size_t index;
    double reported;
} trial_progress;

/* Whether the trial should go on. */
static bool report_progress(void *context, double fraction)
{
    trial_progress *t = context;
    repetition *r = t->all;
    pthread_mutex_lock(&r->lock);
    r->progress += (fraction - t->reported) / (double)r->count;
    t->reported = fraction;
    const bool wanted =
        t->index < r->failed && r->status != PLA_ERROR_CANCELLED &&
        (!r->options.progress ||
         r->options.progress(r->options.context, r->progress < 1 ? r->progress : 1));
    pthread_mutex_unlock(&r->lock);
    return wanted;
}

static pla_status run_trial(repetition *r, size_t index, pla_error *error)
{
    trial_progress progress = {r, index, 0};
    pla_options options = r->options;
    options.seed += index;
    options.threads = r->inner_threads;
    options.progress = report_progress;
    options.context = &progress;
    pla_trial *trial = &r->trials[index];
    *trial = (pla_trial){0};

    pla_model *model;
    pla_status status =
        pla_train_with(r->data, &options, (hooks){0}, &model, &trial->report, error);
    if (!status)
        status =
            pla_count_errors(model, r->data, options.threads, &trial->train_errors, NULL, error);
    if (!status && r->test)
        status =
            pla_evaluate(model, r->test, options.threads, &trial->test_errors, NULL, NULL, error);
    if (!status && !report_progress(&progress, 1))
        status = FAIL(error, PLA_ERROR_CANCELLED, "%s", pla_status_message(PLA_ERROR_CANCELLED));
    if (index == 0)
        r->first = model;
    else
        pla_model_free(model);
    return status;
}

static void run_trials(void *context, size_t first, size_t end)
{
    repetition *r = context;
    pla_error error;
    for (size_t index = first; index < end; index++) {
        const pla_status status = run_trial(r, index, &error);
        if (!status)
            continue;
        pthread_mutex_lock(&r->lock);
        if (index < r->failed) {
            r->failed = index;
            r->status = status;
            r->error = error;
        }
        pthread_mutex_unlock(&r->lock);
        return;
    }
}

IN_DEFAULT_MODE pla_status repeat(repetition *r, const pla_options *options, pla_model **first,
                                  pla_error *error)
{
    if (first)
        *first = NULL;
    pla_status status = pla_options_read(options, &r->options, error);
    if (status)
        return status;
    if (!r->data || !r->trials || r->count == 0)
        return FAIL(error, PLA_ERROR_ARGUMENT, "repeating needs data and at least one trial");
    status = pla_matrix_check(&r->data->x, error);
    if (status)
        return status;

    const double cost = 2e4 + 4 * (double)r->data->x.rows * (double)row_cost(&r->data->x);
    const unsigned threads = pla_useful_threads(r->options.threads, r->count, cost);
    r->inner_threads = r->options.threads / threads;
    /* The trials that run together share the room for copies. */
    r->options.copy_limit = smaller(r->options.copy_limit, matrix_bytes(&r->data->x)) / threads;
    pla_parallel(threads, r->count, run_trials, r);
    pthread_mutex_destroy(&r->lock);
    if (first && !r->status)
        *first = r->first;
    else
        pla_model_free(r->first);
    return r->status ? FAIL(error, r->status, "%s", r->error.message) : PLA_OK;
}

pla_status pla_repeat(const pla_data *data, const pla_data *test, const pla_options *options,
                      size_t count, pla_trial *trials, pla_model **first, pla_error *error)
{
    repetition r = {.data = data,
                    .test = test,
                    .count = count,
                    .trials = trials,
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .failed = count};
    RETURN_IN_DEFAULT_MODE(repeat(&r, options, first, error));
}
