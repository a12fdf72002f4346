/* From a caller's data and options to a model. */
#include "train.h"

#include "crew.h"
#include "error.h"
#include "evaluate.h"
#include "float_mode.h"
#include "options.h"

typedef struct training {
    const pla_data *data;
    job job;
    outcome *outcomes;
    pla_model *kept;
    pla_model *average; /* NULL if it is not wanted */
    pla_report report;
    pool memory;
} training;

static pla_status prepare_rows(training *t, class_list present, pla_error *error)
{
    job *j = &t->job;
    const backend *b;
    pla_status status = pla_require_backend(&b, error);
    pla_data data = *t->data;
    if (!status && j->options.standardize)
        status = pla_scaling_fit(&data.x, &t->memory, &j->scaling, error);
    if (status)
        return status;
    if (j->options.balanced)
        data.weights = pla_classes_balance(t->data, present, &t->memory);

    const pla_options *o = &j->options;
    const bool soon_over =
        o->order == PLA_ORDER_RANDOM || (o->max_updates && o->max_updates < data.x.rows / 16);
    const double passes = soon_over ? 1 : (double)o->max_epochs * (double)j->classifiers;
    return !t->memory.failed && pla_feed_open(&j->feed, b, &data, j->scaling, o, passes, &t->memory)
               ? PLA_OK
               : out_of_memory(error);
}

static pla_status prepare_models(training *t, class_list present, pla_error *error)
{
    const pla_options *o = &t->job.options;
    const size_t n = t->data->x.features;
    const class_list classes = o->init ? o->init->classes : present;
    const bool averaged = o->keep == PLA_KEEP_AUTO || o->keep == PLA_KEEP_AVERAGE;
    t->kept = pla_model_start(n, classes);
    t->average = averaged ? pla_model_start(n, classes) : NULL;
    t->outcomes = pla_pool_array(&t->memory, classes.count, sizeof *t->outcomes);
    if (!t->kept || (averaged && !t->average) || !t->outcomes)
        return out_of_memory(error);
    t->job.classifiers = t->kept->classifiers;
    return PLA_OK;
}

static void set_starting_weights(training *t)
{
    const pla_model *init = t->job.options.init;
    const size_t n = t->kept->features;
    for (size_t k = 0; k < t->job.classifiers; k++) {
        outcome *out = &t->outcomes[k];
        *out =
            (outcome){.positive = positive_label(t->kept, k), .kept = classifier_plane(t->kept, k)};
        if (t->average)
            out->average = classifier_plane(t->average, k);
        if (!init)
            continue;
        pla_copy_weights(n, classifier_plane(init, k).w, out->kept.w);
        out->kept.bias = init->bias[k];
        pla_scaling_unfold(t->job.scaling, n, &out->kept);
    }
}

static pla_status run_classifiers(training *t, pla_error *error)
{
    job *j = &t->job;
    set_starting_weights(t);
    pla_crew_train(j, t->outcomes, &t->memory);
    if (j->status == PLA_ERROR_OVERFLOW)
        return pla_matrix_blame(&t->data->x, j->bad_row, error);
    if (j->status)
        return FAIL(error, j->status, "%s", pla_status_message(j->status));

    bool scored_every_row = false;
    for (size_t k = 0; k < j->classifiers; k++) {
        const outcome *out = &t->outcomes[k];
        t->report.stop = out->stop > t->report.stop ? out->stop : t->report.stop;
        t->report.epochs = out->epochs > t->report.epochs ? out->epochs : t->report.epochs;
        t->report.updates += out->updates;
        scored_every_row |= out->stop == PLA_STOP_SEPARATED ||
                            (j->options.order != PLA_ORDER_RANDOM &&
                             (out->epochs > 1 || out->stop == PLA_STOP_MAX_EPOCHS));
    }
    /* A score shows up any NaN or infinity in its row, so most runs need no pass for this. */
    return scored_every_row ? PLA_OK
                            : pla_matrix_check_finite(&t->data->x, 0, t->data->x.rows, error);
}

static pla_status finish_model(const training *t, pla_model *m, pla_error *error)
{
    for (size_t k = 0; k < m->classifiers; k++) {
        plane p = m == t->kept ? t->outcomes[k].kept : t->outcomes[k].average;
        pla_scaling_fold(t->job.scaling, m->features, &p);
        m->bias[k] = p.bias;
    }
    return pla_model_finish(m, error);
}

static pla_status choose_by_errors(training *t, pla_error *error)
{
    const job *j = &t->job;
    t->report.kept = PLA_KEEP_LAST;
    if (t->report.stop == PLA_STOP_SEPARATED && !j->scaling.sd && !j->feed.data.weights)
        return PLA_OK;
    /* A copy of raw rows gives the same count, and may be smaller. */
    const pla_data *rows = j->scaling.sd ? t->data : &j->feed.data;
    size_t last = 0;
    size_t average = 0;
    pla_status status = finish_model(t, t->average, error);
    if (!status)
        status = pla_count_errors(t->kept, rows, j->options.threads, &last, NULL, NULL);
    if (!status && last > 0)
        status = pla_count_errors(t->average, rows, j->options.threads, &average, NULL, NULL);
    if (average < last)
        t->report.kept = PLA_KEEP_AVERAGE;
    return status ? FAIL(error, status, "%s", pla_status_message(status)) : PLA_OK;
}

static pla_status train(training *t, pla_error *error)
{
    class_list present;
    pla_status status =
        pla_check_training_data(t->data, &t->job.options, &t->memory, &present, error);
    if (!status)
        status = prepare_models(t, present, error);
    if (status)
        return status;
    status = prepare_rows(t, present, error);
    if (!status)
        status = run_classifiers(t, error);

    t->report.kept = t->job.options.keep;
    if (!status)
        status = finish_model(t, t->report.kept == PLA_KEEP_AVERAGE ? t->average : t->kept, error);
    if (!status && t->report.kept == PLA_KEEP_AUTO)
        status = choose_by_errors(t, error);

    /* Whichever row a thread or a shuffle met first, name the first bad value in the data. */
    if (status == PLA_ERROR_OVERFLOW || status == PLA_ERROR_DATA) {
        const pla_status cause = pla_matrix_check_finite(&t->data->x, 0, t->data->x.rows, error);
        status = cause ? cause : status;
    }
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
    training t = {.data = data, .job = {.hooks = h, .lock = PTHREAD_MUTEX_INITIALIZER}};
    pla_status status = pla_options_read(options, &t.job.options, error);
    if (!status)
        status = train(&t, error);
    if (!status) {
        pla_model **chosen = t.report.kept == PLA_KEEP_AVERAGE ? &t.average : &t.kept;
        *model = *chosen;
        *chosen = NULL;
        if (report)
            *report = t.report;
    }
    pla_model_free(t.kept);
    pla_model_free(t.average);
    pla_pool_release(&t.job.copies);
    pla_pool_release(&t.memory);
    pthread_mutex_destroy(&t.job.lock);
    return status;
}

pla_status pla_train(const pla_data *data, const pla_options *options, pla_model **model,
                     pla_report *report, pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(pla_train_with(data, options, (hooks){0}, model, report, error));
}

IN_DEFAULT_MODE pla_status update(pla_model *model, const pla_data *batch, const pla_options *given,
                                  pla_report *report, pla_error *error)
{
    pla_options options;
    pla_status status = pla_options_read(given, &options, error);
    if (status)
        return status;
    if (!model || options.balanced || options.standardize)
        return FAIL(error, PLA_ERROR_ARGUMENT, "%s",
                    model ? "balancing and standardizing need all the rows at once"
                          : "the model is missing");
    options.order = PLA_ORDER_CYCLIC;
    options.keep = PLA_KEEP_LAST;
    options.max_epochs = 1;
    options.init = model;
    pla_model *next;
    status = pla_train_with(batch, &options, (hooks){0}, &next, report, error);
    if (status)
        return status;
    const pla_model previous = *model;
    *model = *next;
    *next = previous;
    pla_model_free(next);
    return PLA_OK;
}

pla_status pla_update(pla_model *model, const pla_data *batch, const pla_options *options,
                      pla_report *report, pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(update(model, batch, options, report, error));
}
