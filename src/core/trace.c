/* Following a run, update by update, against the weights that it ends with. */
#include "error.h"
#include "evaluate.h"
#include "float_mode.h"
#include "options.h"
#include "train.h"

#include <math.h>
#include <stdlib.h>

/* A smaller fall in the cosine may be rounding. */
static const double COSINE_NOISE = 1e-12;

typedef struct tracer {
    const pla_data *data;
    pla_trace_by by;
    pla_trace_fn *visit;
    void *context;
    pla_options options;
    pla_model *last;
    pla_convergence *bounds; /* zeros unless the rule is the plain one */
    double *direction;       /* the last weights of the classifier being traced, at length 1 */
    pla_trace_point point;
    pla_status status;
    pla_error *error;
} tracer;

static void measure_angle(tracer *t, plane p)
{
    const size_t n = t->last->features;
    const double previous = t->point.cosine;
    t->point.norm = pla_norm(PLA_F64, n, p.w, p.bias);
    const double cosine =
        (pla_dot_f64(n, p.w, t->direction) + p.bias * t->direction[n]) / t->point.norm;
    t->point.cosine = cosine > 1 ? 1 : cosine < -1 ? -1 : cosine;
    t->point.angle_grew += t->point.cosine < previous - COSINE_NOISE;
}

static void start_classifier(tracer *t, size_t k)
{
    const size_t n = t->last->features;
    const plane last = classifier_plane(t->last, k);
    const double length = pla_norm(PLA_F64, n, last.w, last.bias);
    for (size_t j = 0; j < n; j++)
        t->direction[j] = last.w[j] / length;
    t->direction[n] = last.bias / length;
    t->point = (pla_trace_point){.classifier = k, .cosine = NAN};
    if (t->options.init)
        measure_angle(t, classifier_plane(t->options.init, k));
}

static bool observe(void *context, const sighting *seen)
{
    tracer *t = context;
    if (seen->classifier != t->point.classifier)
        start_classifier(t, seen->classifier);
    if (!seen->ends_epoch)
        measure_angle(t, seen->plane);
    if (seen->ends_epoch != (t->by == PLA_TRACE_BY_EPOCH))
        return true;

    /* The classifier alone, as a model of two classes. Only its positive label matters. */
    const int32_t labels[2] = {0, positive_label(t->last, seen->classifier)};
    double bias = seen->plane.bias;
    const pla_model alone = {.features = t->last->features,
                             .classifiers = 1,
                             .classes = {2, labels},
                             .weights = seen->plane.w,
                             .bias = &bias};
    margins sums;
    t->status = pla_sum_margins(&alone, t->data, t->options.threads, &sums, t->error);
    if (t->status)
        return false;

    const pla_convergence *bound = &t->bounds[seen->classifier];
    t->point.epoch = seen->epoch;
    t->point.updates = seen->updates;
    t->point.errors = sums.errors;
    t->point.loss = sums.loss;
    t->point.cosine_bound =
        bound->margin > 0 ? sqrt((double)seen->updates) * bound->margin / bound->radius : NAN;
    t->point.weights = seen->plane.w;
    t->point.bias = bias;
    return t->visit(t->context, &t->point);
}

static bool is_plain_rule(const pla_data *data, const pla_options *o)
{
    return !data->weights && !o->balanced && !o->standardize && !o->batch && !o->init &&
           o->margin == 0;
}

/* The first training is taken to be a tenth of the work. */
static bool first_progress(void *context, double fraction)
{
    const pla_options *o = &((const tracer *)context)->options;
    return o->progress(o->context, 0.1 * fraction);
}

static bool second_progress(void *context, double fraction)
{
    return first_progress(context, 1 + 9 * fraction);
}

static pla_status trace(tracer *t)
{
    pla_options options = t->options;
    options.keep = PLA_KEEP_LAST;
    options.progress = t->options.progress ? first_progress : NULL;
    options.context = t;
    pla_status status = pla_train_with(t->data, &options, (hooks){0}, &t->last, NULL, t->error);
    if (status)
        return status;
    t->bounds = calloc(t->last->classifiers, sizeof *t->bounds);
    t->direction = calloc(t->last->features + 1, sizeof *t->direction);
    if (!t->bounds || !t->direction)
        return out_of_memory(t->error);
    if (is_plain_rule(t->data, &options))
        status = pla_convergence_bound(t->last, t->data, options.no_bias, t->bounds, t->error);
    if (status)
        return status;

    start_classifier(t, 0);
    options.progress = t->options.progress ? second_progress : NULL;
    pla_model *again;
    pla_error stopped;
    status = pla_train_with(t->data, &options, (hooks){.observe = observe, .context = t}, &again,
                            NULL, &stopped);
    pla_model_free(again);
    if (t->status)
        return t->status;
    return status ? FAIL(t->error, status, "%s", stopped.message) : PLA_OK;
}

IN_DEFAULT_MODE pla_status check_and_trace(tracer *t, const pla_options *options)
{
    if (!t->visit || (unsigned)t->by > PLA_TRACE_BY_EPOCH)
        return FAIL(t->error, PLA_ERROR_ARGUMENT,
                    "a trace needs a callback, by update or by epoch");
    pla_status status = pla_options_read(options, &t->options, t->error);
    if (!status)
        status = trace(t);
    free(t->direction);
    free(t->bounds);
    pla_model_free(t->last);
    return status;
}

pla_status pla_trace(const pla_data *data, const pla_options *options, pla_trace_by by,
                     pla_trace_fn *visit, void *context, pla_error *error)
{
    tracer t = {.data = data, .by = by, .visit = visit, .context = context, .error = error};
    RETURN_IN_DEFAULT_MODE(check_and_trace(&t, options));
}
