#include "oracle.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void *zeros(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory)
        abort();
    return memory;
}

static size_t draw_below(uint64_t *state, size_t n)
{
    for (;;) {
        *state += 0x9e3779b97f4a7c15U;
        uint64_t z = *state;
        z ^= z >> 30;
        z *= 0xbf58476d1ce4e5b9U;
        z ^= z >> 27;
        z *= 0x94d049bb133111ebU;
        z ^= z >> 31;
        const uint64_t product = (z >> 32) * n;
        if (product % 0x100000000U >= 0x100000000U % n)
            return product >> 32;
    }
}

double oracle_score(size_t features, const double *plane, const double *x)
{
    double s = 0;
    for (size_t j = 0; j < features; j++)
        s = s + plane[j] * x[j];
    return s + plane[features];
}

int32_t oracle_predict(const problem *p, const double *planes, size_t row)
{
    const size_t d = p->features;
    const double *x = p->x + row * d;
    if (p->classes == 2)
        return oracle_score(d, planes, x) > 0;
    size_t best = 0;
    for (size_t k = 1; k < p->classes; k++)
        if (oracle_score(d, planes + k * (d + 1), x) > oracle_score(d, planes + best * (d + 1), x))
            best = k;
    return (int32_t)best;
}

typedef struct learner {
    const problem *p;
    const pla_options *o;
    int32_t positive;
    double *w;
    double *a;
    double *pocket;
    double pocket_error;
    uint64_t random;
    uint64_t visits;
    pla_report report;
    bool overflowed;
} learner;

static double weight_of(const problem *p, size_t i)
{
    return p->weights ? p->weights[i] : 1;
}

static double y_of(const learner *l, size_t i)
{
    return l->p->labels[i] == l->positive ? 1 : -1;
}

static double step_for(const learner *l, size_t i)
{
    return l->o->eta * y_of(l, i) * weight_of(l->p, i);
}

static double checked_score(learner *l, size_t i)
{
    const double s = oracle_score(l->p->features, l->w, l->p->x + i * l->p->features);
    l->overflowed |= !isfinite(s);
    return s;
}

static bool is_mistake(learner *l, size_t i)
{
    return y_of(l, i) * checked_score(l, i) <= l->o->margin && weight_of(l->p, i) != 0;
}

static void offer_pocket(learner *l)
{
    if (l->o->keep != PLA_KEEP_POCKET)
        return;
    double error = 0;
    for (size_t i = 0; i < l->p->rows; i++)
        if ((checked_score(l, i) > 0) != (y_of(l, i) > 0))
            error += weight_of(l->p, i);
    if (l->pocket_error < 0 || error < l->pocket_error) {
        l->pocket_error = error;
        memcpy(l->pocket, l->w, (l->p->features + 1) * sizeof *l->w);
    }
}

/* Returns false at the limit on updates. */
static bool visit(learner *l, size_t i, bool mistake)
{
    const size_t d = l->p->features;
    const double t = (double)l->visits++;
    if (!mistake)
        return true;
    const double step = step_for(l, i);
    for (size_t j = 0; j < d + !l->o->no_bias; j++) {
        const double x = j < d ? l->p->x[i * d + j] : 1;
        l->w[j] = l->w[j] + step * x;
        l->a[j] = l->a[j] + t * step * x;
    }
    offer_pocket(l);
    return ++l->report.updates != l->o->max_updates;
}

static size_t random_mistake(learner *l, size_t *list)
{
    const size_t n = l->p->rows;
    for (size_t tries = 0; tries < 1 + n / 16; tries++) {
        const size_t i = draw_below(&l->random, n);
        if (is_mistake(l, i))
            return i;
    }
    size_t count = 0;
    for (size_t i = 0; i < n; i++)
        if (is_mistake(l, i))
            list[count++] = i;
    return count ? list[draw_below(&l->random, count)] : n;
}

static pla_stop learn_at_random(learner *l, size_t *list)
{
    while (l->report.epochs < l->o->max_epochs) {
        const size_t i = random_mistake(l, list);
        if (i == l->p->rows)
            return PLA_STOP_SEPARATED;
        l->report.epochs++;
        if (!visit(l, i, true))
            return PLA_STOP_MAX_UPDATES;
    }
    return PLA_STOP_MAX_EPOCHS;
}

static pla_stop learn_in_epochs(learner *l, size_t *order, bool *marked)
{
    const size_t n = l->p->rows;
    const pla_options *o = l->o;
    for (size_t i = 0; i < n; i++)
        order[i] = i;
    while (l->report.epochs < o->max_epochs) {
        const bool first = l->report.epochs++ == 0;
        const bool shuffle =
            o->order == PLA_ORDER_RESHUFFLE || (o->order == PLA_ORDER_SHUFFLE && first);
        for (size_t i = 1; i < n && shuffle && !o->batch; i++) {
            const size_t other = draw_below(&l->random, i + 1);
            const size_t moved = order[other];
            order[other] = order[i];
            order[i] = moved;
        }
        for (size_t i = 0; i < n && o->batch; i++)
            marked[i] = is_mistake(l, i);
        const uint64_t before = l->report.updates;
        for (size_t i = 0; i < n; i++)
            if (!visit(l, order[i], o->batch ? marked[i] : is_mistake(l, order[i])))
                return PLA_STOP_MAX_UPDATES;
        if (l->report.updates == before)
            return PLA_STOP_SEPARATED;
    }
    return PLA_STOP_MAX_EPOCHS;
}

/* `kept` goes from the starting plane to the last or the pocket's. */
static void learn(const problem *p, const pla_options *o, size_t k, double *kept, double *average,
                  answer *result)
{
    const size_t size = p->features + 1;
    learner l = {.p = p, .o = o, .positive = p->classes == 2 ? 1 : (int32_t)k, .random = o->seed};
    l.w = memcpy(zeros(size, sizeof *l.w), kept, size * sizeof *kept);
    l.a = average;
    l.pocket = kept;
    l.pocket_error = -1;
    offer_pocket(&l);
    size_t *rows = zeros(p->rows, sizeof *rows);
    bool *marked = zeros(p->rows, sizeof *marked);
    const pla_stop stop = o->order == PLA_ORDER_RANDOM ? learn_at_random(&l, rows)
                                                       : learn_in_epochs(&l, rows, marked);
    for (size_t j = 0; j < size; j++) {
        average[j] = l.visits ? l.w[j] - l.a[j] / (double)l.visits : l.w[j];
        if (o->keep != PLA_KEEP_POCKET)
            kept[j] = l.w[j];
    }
    result->overflowed |= l.overflowed;
    result->report.updates += l.report.updates;
    if (stop > result->report.stop)
        result->report.stop = stop;
    if (l.report.epochs > result->report.epochs)
        result->report.epochs = l.report.epochs;
    free(marked);
    free(rows);
    free(l.w);
}

/* The sum of (x - mean)^2 over column j, in row order. It counts the values that it takes. */
static double deviations(const problem *p, size_t j, double mean, bool skip_zeros, size_t *count)
{
    double sum = 0;
    for (size_t i = 0; i < p->rows; i++) {
        const double x = p->x[i * p->features + j];
        if (x != 0 || !skip_zeros) {
            sum = sum + (x - mean) * (x - mean);
            ++*count;
        }
    }
    return sum;
}

static void column_statistics(const problem *p, size_t j, double *mean, double *sd)
{
    const double rows = (double)p->rows;
    double sum = 0;
    bool constant = true;
    for (size_t i = 0; i < p->rows; i++) {
        sum = sum + p->x[i * p->features + j];
        constant &= p->x[i * p->features + j] == p->x[j];
    }
    const double m = sum / rows;
    size_t summed = 0;
    double squares = deviations(p, j, m, p->uncentred, &summed);
    squares = squares + (double)(p->rows - summed) * (m * m);
    *sd = constant || sqrt(squares / rows) == 0 ? 1 : sqrt(squares / rows);
    *mean = p->uncentred ? 0 : m;
}

static double dot(size_t d, const double *a, const double *b)
{
    double sum = 0;
    for (size_t j = 0; j < d; j++)
        sum += a[j] * b[j];
    return sum;
}

static void fold(size_t d, const double *mean, const double *sd, double *plane)
{
    for (size_t j = 0; j < d; j++)
        plane[j] /= sd[j];
    plane[d] -= dot(d, plane, mean);
}

static double training_error(const problem *p, const double *planes, answer *result)
{
    const size_t d = p->features;
    double error = 0;
    for (size_t i = 0; i < p->rows; i++) {
        for (size_t k = 0; k < result->classifiers; k++)
            result->overflowed |= !isfinite(oracle_score(d, planes + k * (d + 1), p->x + i * d));
        if (oracle_predict(p, planes, i) != p->labels[i])
            error += weight_of(p, i);
    }
    return error;
}

static pla_keep choose(const problem *p, const double *last, const double *average, answer *result)
{
    const double error = training_error(p, last, result);
    return error > 0 && training_error(p, average, result) < error ? PLA_KEEP_AVERAGE
                                                                   : PLA_KEEP_LAST;
}

static double *balanced_weights(const problem *p)
{
    double *weights = zeros(p->rows, sizeof *weights);
    double *members = zeros(p->classes, sizeof *members);
    for (size_t i = 0; i < p->rows; i++)
        members[p->labels[i]]++;
    for (size_t i = 0; i < p->rows; i++)
        weights[i] =
            (double)p->rows / ((double)p->classes * members[p->labels[i]]) * weight_of(p, i);
    free(members);
    return weights;
}

static void unfold(const pla_model *init, size_t k, const double *mean, const double *sd,
                   double *plane)
{
    const size_t d = pla_model_features(init);
    const double *w = pla_model_weights(init) + k * d;
    plane[d] = pla_model_bias(init)[k] + dot(d, w, mean);
    for (size_t j = 0; j < d; j++)
        plane[j] = w[j] * sd[j];
    for (size_t j = 0; j <= d; j++)
        plane[j] = plane[j] == 0 ? 0 : plane[j];
}

answer oracle_train(const problem *p, const pla_options *options)
{
    const size_t d = p->features;
    double *mean = zeros(d, sizeof *mean);
    double *sd = zeros(d, sizeof *sd);
    answer result = {.classifiers = p->classes == 2 ? 1 : p->classes};
    problem seen = *p;
    seen.x = zeros(p->rows * d, sizeof *seen.x);
    for (size_t j = 0; j < d; j++) {
        sd[j] = 1;
        if (options->standardize)
            column_statistics(p, j, &mean[j], &sd[j]);
        result.overflowed |= !isfinite(sd[j]);
        for (size_t i = 0; i < p->rows; i++)
            seen.x[i * d + j] = (p->x[i * d + j] - mean[j]) / sd[j];
    }
    double *balanced = options->balanced ? balanced_weights(p) : NULL;
    seen.weights = balanced ? balanced : p->weights;

    const size_t values = result.classifiers * (d + 1);
    double *kept = zeros(values, sizeof *kept);
    double *average = zeros(values, sizeof *average);
    for (size_t k = 0; k < result.classifiers; k++) {
        double *plane = kept + k * (d + 1);
        if (options->init)
            unfold(options->init, k, mean, sd, plane);
        learn(&seen, options, k, plane, average + k * (d + 1), &result);
        fold(d, mean, sd, plane);
        fold(d, mean, sd, average + k * (d + 1));
    }

    result.report.kept = options->keep;
    problem raw = *p;
    raw.weights = seen.weights;
    if (options->keep == PLA_KEEP_AUTO)
        result.report.kept = choose(&raw, kept, average, &result);
    const bool averaged = result.report.kept == PLA_KEEP_AVERAGE;
    result.planes = averaged ? average : kept;
    for (size_t j = 0; j < values; j++)
        result.overflowed |= !isfinite(result.planes[j]);
    free(averaged ? kept : average);
    free(balanced);
    free(seen.x);
    free(sd);
    free(mean);
    return result;
}
