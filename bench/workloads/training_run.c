#include "workloads/training_run.h"

#include "workloads/blas_loop.h"

#include <math.h>
#include <string.h>

typedef struct job {
    trial *trial;
    contest kind;
    const dataset *data;
    uint64_t max_epochs;
    outcome reference; /* the textbook loop's, in cyclic order; has no weights until it has run */
    outcome by_class;
    pla_model *model;
    pla_report report;
    uint64_t blas_first_epoch_updates;
} job;

/* A contender with no backend runs the BLAS loop on its method, or else the textbook loop. */
static bool is_textbook(const contender *who)
{
    return !who->backend && !who->method;
}

static bool is_reference(const contender *who)
{
    return is_textbook(who) && !who->by_class;
}

/* Which order of the loops is faster depends on the shape, so each peer so far runs in both. */
static void enter_other_order(trial *t)
{
    for (size_t i = 0, peers = t->count; i < peers; i++) {
        contender who = t->contenders[i];
        who.by_class = true;
        who.name = printed("%s-by-class", who.name);
        trial_enter(t, who);
    }
}

void enter_trainers(const session *s, trial *t, contest kind, bool sparse, size_t classes,
                    bool every_backend)
{
    /* The textbook loop comes first, so that its timed run is also the reference. */
    if (kind == AGAINST_LOOPS)
        trial_enter(t, (contender){"textbook", .peer = true});
    if (kind == AGAINST_CYCLIC || kind == AGAINST_ONE)
        trial_enter(t, (contender){printed("%s-%s", kind == AGAINST_ONE ? "one-thread" : "cyclic",
                                           s->backend),
                                   .peer = true, .backend = s->backend});
    else if (!sparse)
        blas_enter(t, s->suite == SUITE_FULL);
    if (kind == AGAINST_LOOPS && classes > 2)
        enter_other_order(t);
    trial_enter_pla(s, t, every_backend);
    if (!every_backend)
        t->contenders[t->count - 1].threads = kind == AGAINST_ONE ? 2 : 1;
}

static bool uses_defaults(const job *j, const contender *who)
{
    return j->kind == AGAINST_CYCLIC && !who->peer;
}

static void run_textbook(job *j)
{
    outcome_free(&j->reference);
    j->reference = j->kind == AGAINST_GEMV ? textbook_pocket(j->data, j->max_epochs)
                                           : textbook_train(j->data, j->max_epochs, NULL);
    j->trial->items = (double)j->data->data.x.rows * (double)j->reference.most_epochs;
}

static void run_by_class(job *j, const contender *who)
{
    if (is_textbook(who)) {
        outcome_free(&j->by_class);
        j->by_class = textbook_train_by_class(j->data, j->max_epochs);
    } else {
        j->blas_first_epoch_updates = blas_train_by_class(who->method, j->data, &j->reference);
    }
}

static void run_pla(job *j, const contender *who)
{
    pla_options options = PLA_OPTIONS_INIT;
    options.max_epochs = j->max_epochs;
    options.threads = who->threads;
    if (!uses_defaults(j, who)) {
        options.order = PLA_ORDER_CYCLIC;
        options.keep = j->kind == AGAINST_GEMV ? PLA_KEEP_POCKET : PLA_KEEP_LAST;
    }
    pla_error error;
    pla_model_free(j->model);
    if (pla_train(&j->data->data, &options, &j->model, &j->report, &error) != PLA_OK)
        die(EXIT_FAILURE, "%s: %s", j->trial->name, error.message);
}

static void run(void *state, const contender *who, uint64_t iterations)
{
    job *j = state;
    for (; iterations > 0; iterations--) {
        if (who->backend)
            run_pla(j, who);
        else if (who->by_class)
            run_by_class(j, who);
        else if (is_textbook(who))
            run_textbook(j);
        else
            j->blas_first_epoch_updates =
                blas_train(who->method, j->data, &j->reference, j->kind == AGAINST_GEMV);
    }
}

static bool outcomes_equal(const outcome *a, const outcome *b)
{
    const size_t bias_bytes = b->classifiers * sizeof(double);
    return a->updates == b->updates && a->most_epochs == b->most_epochs &&
           memcmp(a->weights, b->weights, bias_bytes * b->features) == 0 &&
           memcmp(a->bias, b->bias, bias_bytes) == 0;
}

static bool model_equals(const job *j, const outcome *expected, uint64_t *checksum)
{
    const outcome ours = {.weights = (double *)pla_model_weights(j->model),
                          .bias = (double *)pla_model_bias(j->model),
                          .most_epochs = j->report.epochs,
                          .updates = j->report.updates};
    const size_t bias_bytes = expected->classifiers * sizeof(double);
    checksum_add(checksum, ours.weights, bias_bytes * expected->features);
    checksum_add(checksum, ours.bias, bias_bytes);
    checksum_add(checksum, &ours.updates, sizeof ours.updates);
    return outcomes_equal(&ours, expected);
}

static bool verify(void *state, const contender *who, uint64_t *checksum)
{
    const job *j = state;
    if (is_textbook(who))
        return is_reference(who) || outcomes_equal(&j->by_class, &j->reference);
    if (!who->backend) {
        /* Its rounding soon sets it on a course of its own, but one with as many mistakes. */
        const double expected = (double)j->reference.first_epoch_updates;
        return fabs((double)j->blas_first_epoch_updates - expected) <= 0.25 * expected + 10;
    }
    if (!uses_defaults(j, who))
        return model_equals(j, &j->reference, checksum);
    outcome expected = textbook_defaults(j->data, j->max_epochs);
    const bool right = model_equals(j, &expected, checksum);
    outcome_free(&expected);
    return right;
}

void measure_trainers(session *s, trial *t, contest kind, const dataset *d, uint64_t max_epochs)
{
    job j = {t, kind, d, .max_epochs = max_epochs};
    if (!is_reference(&t->contenders[0]))
        run_textbook(&j);
    t->state = &j;
    t->run = run;
    t->verify = verify;
    session_measure(s, t);
    t->state = NULL;
    outcome_free(&j.reference);
    outcome_free(&j.by_class);
    pla_model_free(j.model);
}
