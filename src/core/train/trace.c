/* Following a run, update by update, against the weights that it ends with. */
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/options.h"
#include "core/base/runs.h"
#include "core/model/evaluate.h"
#include "core/train/train.h"

#include <math.h>
#include <string.h>

/* A smaller fall in the cosine may be rounding. */
static const double COSINE_NOISE = 1e-12;

/* Sums that are kept by differences are formed afresh once they have lost so much of their size. */
static const double CANCELLATION = 0.25;

typedef struct tracer {
    task task;
    pla_trace_by by;
    pla_trace_fn *visit;
    void *context;
    pla_options options;
    pla_model *last;
    pla_convergence *bounds; /* zeros unless the rule is the plain one */
    double *direction;       /* the last weights of the classifier being traced, at length 1 */
    double *wide;            /* NULL, or room for the weights at the caller's width */

    double *pocket; /* room for its weights, for raw rows */

    /* The weights for raw rows, and their sums without the bias. */
    plane raw;
    double squares;
    double along;
    double peak;    /* of the squares, since they were last formed afresh */
    size_t entries; /* that have changed them since */

    pla_trace_point point;
    pla_status status;
    pla_error *error;
} tracer;

static void set_cosine(tracer *t, double norm, double along)
{
    const double previous = t->point.cosine;
    const double cosine = (along + t->raw.bias * t->direction[t->last->features]) / norm;
    t->point.norm = norm;
    t->point.cosine = cosine > 1 ? 1 : cosine < -1 ? -1 : cosine;
    t->point.angle_grew += t->point.cosine < previous - COSINE_NOISE;
}

static void measure_afresh(tracer *t, scaling s, plane p)
{
    const size_t n = t->last->features;
    memcpy(t->raw.w, p.w, n * sizeof *p.w);
    t->raw.bias = p.bias;
    pla_scaling_fold(s, n, &t->raw);
    t->peak = t->squares = pla_dot_f64(n, t->raw.w, t->raw.w);
    t->along = pla_dot_f64(n, t->raw.w, t->direction);
    t->entries = 0;
    set_cosine(t, pla_norm(PLA_F64, n, t->raw.w, t->raw.bias), t->along);
}

/* A sparse update costs by its entries. The sums are formed afresh as often as that pays for. */
static void measure_update(tracer *t, scaling s, const sighting *seen)
{
    const row x = seen->row;
    t->entries += x.length;
    const bool by_entries =
        seen->updates > 1 && !t->options.penalty && t->entries < t->last->features;
    for (size_t e = 0; by_entries && e < x.length; e++) {
        const size_t j = column_at(seen->form, x, e);
        const double before = t->raw.w[j];
        t->raw.w[j] = s.sd ? seen->plane.w[j] / s.sd[j] : seen->plane.w[j];
        t->squares += (t->raw.w[j] - before) * (t->raw.w[j] + before);
        t->along += (t->raw.w[j] - before) * t->direction[j];
    }
    t->raw.bias = seen->plane.bias;
    t->peak = fmax(t->peak, t->squares);
    const double squares = t->squares + t->raw.bias * t->raw.bias;
    if (by_entries && t->squares >= CANCELLATION * t->peak && safe_scale(squares) == 1)
        set_cosine(t, sqrt(squares), t->along);
    else
        measure_afresh(t, s, seen->plane);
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
    if (t->task.init)
        measure_afresh(t, (scaling){0}, classifier_plane(t->task.init, k));
}

static bool sum_margins(tracer *t, plane *raw, margins *sums)
{
    /* The classifier alone, as a model of two classes. Only its positive label matters. */
    const int32_t labels[2] = {0, positive_label(t->last, t->point.classifier)};
    const pla_model alone = {.features = t->last->features,
                             .classifiers = 1,
                             .classes = {2, labels},
                             .weights = raw->w,
                             .bias = &raw->bias};
    t->status = pla_sum_margins(&alone, &t->task.data, t->options.threads, sums, t->error);
    return t->status == PLA_OK;
}

static bool report_point(tracer *t, scaling s, const sighting *seen)
{
    const size_t n = t->last->features;
    margins sums = {.errors = SIZE_MAX};
    if (seen->pocket) {
        plane raw = {memcpy(t->pocket, seen->pocket->w, n * sizeof *raw.w), seen->pocket->bias};
        pla_scaling_fold(s, n, &raw);
        if (!sum_margins(t, &raw, &sums))
            return false;
    }
    t->point.pocket_errors = sums.errors;
    if (!sum_margins(t, &t->raw, &sums))
        return false;
    for (size_t j = 0; t->wide && j < n; j++)
        t->wide[given_feature(&t->task, j)] = t->raw.w[j];

    const pla_convergence *bound = &t->bounds[t->point.classifier];
    t->point.row = seen->row_number;
    t->point.epoch = seen->epoch;
    t->point.updates = seen->updates;
    t->point.errors = sums.errors;
    t->point.loss = sums.loss;
    t->point.cosine_bound =
        bound->margin > 0 ? sqrt((double)seen->updates) * bound->margin / bound->radius : NAN;
    t->point.weights = t->wide ? t->wide : t->raw.w;
    t->point.bias = t->raw.bias;
    return t->visit(t->context, &t->point);
}

static bool observe(void *context, size_t k, scaling s, const sighting *seen)
{
    tracer *t = context;
    const bool wanted = seen->ends_epoch == (t->by == PLA_TRACE_BY_EPOCH);
    if (!seen->ends_epoch && seen->updates == 0) {
        start_classifier(t, k);
        return true;
    }
    if (!seen->ends_epoch)
        measure_update(t, s, seen);
    /* A point costs a pass anyway, and so has no rounding from earlier ones. */
    if (wanted && (t->entries || seen->updates == 0 || t->options.penalty))
        measure_afresh(t, s, seen->plane);
    return !wanted || report_point(t, s, seen);
}

/* The first training is taken to be a tenth of the work. */
static pla_status trace(tracer *t, const pla_data *data)
{
    pla_options o = t->options;
    portion first = {o, 0, 0.1};
    portion second = {o, 0.1, 0.9};
    pla_options_within(&o, &first);
    TRY(pla_task_open(&t->task, data, o.init, t->error));
    if (t->task.classes.count > 2 && o.multiclass == PLA_MULTICLASS_JOINT)
        return FAIL(t->error, PLA_ERROR_ARGUMENT,
                    "a trace follows each classifier alone, so it does not apply to joint classes");
    TRY(pla_train_task(&t->task, &o, (hooks){.gives_last = true}, &t->last, t->error));
    pool *memory = &t->task.memory;
    t->bounds = pla_pool_zeros(memory, t->last->classifiers, sizeof *t->bounds);
    t->direction = pla_pool_array(memory, t->last->features + 1, sizeof *t->direction);
    t->raw.w = pla_pool_array(memory, t->last->features, sizeof *t->raw.w);
    t->pocket = pla_pool_array(memory, t->last->features, sizeof *t->pocket);
    if (t->task.support.features)
        t->wide = pla_pool_sparse_zeros(memory, t->task.given.features, sizeof *t->wide);
    TRY(pla_pool_status(memory, t->error));
    if (is_plain_rule(&o, data->weights, t->last->classifiers))
        TRY(pla_bound_updates(t->last, &t->task.data, o.no_bias, t->bounds, t->error));

    pla_options_within(&o, &second);
    pla_model *again;
    pla_error stopped;
    const pla_status status = pla_train_task(&t->task, &o,
                                             (hooks){.observe = observe,
                                                     .context = t,
                                                     .at_epochs = t->by == PLA_TRACE_BY_EPOCH,
                                                     .gives_last = o.keep != PLA_KEEP_POCKET},
                                             &again, &stopped);
    pla_model_free(again);
    TRY(t->status);
    return status ? FAIL(t->error, status, "%s", stopped.message) : PLA_OK;
}

IN_DEFAULT_MODE pla_status check_and_trace(tracer *t, const pla_data *data,
                                           const pla_options *options)
{
    if (!t->visit || (unsigned)t->by > PLA_TRACE_BY_EPOCH)
        return FAIL(t->error, PLA_ERROR_ARGUMENT,
                    "a trace needs a callback, by update or by epoch");
    TRY(pla_options_read(options, &t->options, t->error));
    TRY(pla_options_check(&t->options, t->error));
    const pla_status status = trace(t, data);
    pla_model_free(t->last);
    pla_task_close(&t->task);
    return status;
}

pla_status pla_trace(const pla_data *data, const pla_options *options, pla_trace_by by,
                     pla_trace_fn *visit, void *context, pla_error *error)
{
    tracer t = {.by = by, .visit = visit, .context = context, .error = error};
    RETURN_IN_DEFAULT_MODE(check_and_trace(&t, data, options));
}
