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

/* The weights of a row: in its own class's classifier, and in the others. */
typedef struct row_weights {
    double own;
    double other;
} row_weights;

/* What all the classifiers of a run share. */
typedef struct setup {
    const problem *p; /* as training sees it */
    const pla_options *o;
    row_weights *weights;
    const problem *held; /* NULL without early stopping */
    double *mean;
    double *sd;
} setup;

typedef struct classifier {
    int32_t positive;
    double *w;
    double *a;
    double *paid;
} classifier;

/* One classifier, or all of them if they are joint. */
typedef struct learner {
    const setup *s;
    size_t count;
    classifier *c;
    double scale;
    double scales;
    double owed;
    double *pocket;
    double pocket_error;
    uint64_t random;
    uint64_t visits;
    double fewest;
    uint64_t idle_epochs;
    uint64_t idle_updates;
    pla_report report;
    bool overflowed;
} learner;

static double weight_of(const problem *p, size_t i)
{
    return p->weights ? p->weights[i] : 1;
}

static double y_of(const learner *l, size_t k, size_t i)
{
    return l->s->p->labels[i] == l->c[k].positive ? 1 : -1;
}

static double weight_in(const learner *l, size_t k, size_t i)
{
    return y_of(l, k, i) > 0 ? l->s->weights[i].own : l->s->weights[i].other;
}

static double dot(size_t d, const double *a, const double *b)
{
    double sum = 0;
    for (size_t j = 0; j < d; j++)
        sum += a[j] * b[j];
    return sum;
}

static double checked(learner *l, double value)
{
    l->overflowed |= !isfinite(value);
    return value;
}

static double checked_score(learner *l, size_t k, size_t i)
{
    const size_t d = l->s->p->features;
    return checked(l, dot(d, l->c[k].w, l->s->p->x + i * d) * l->scale + l->c[k].w[d]);
}

static bool is_mistake(learner *l, size_t i)
{
    return y_of(l, 0, i) * checked_score(l, 0, i) <= l->s->o->margin && weight_in(l, 0, i) != 0;
}

/* The rival that a visit moves, or the row's own class if it moves none. */
static size_t beaten_by(learner *l, size_t i)
{
    const size_t own = (size_t)l->s->p->labels[i];
    size_t rival = own == 0;
    double best = checked_score(l, rival, i);
    for (size_t k = 0; k < l->count; k++) {
        const double score = checked_score(l, k, i);
        if (k != own && score > best) {
            best = score;
            rival = k;
        }
    }
    return checked_score(l, own, i) - best <= l->s->o->margin && weight_in(l, own, i) != 0 ? rival
                                                                                           : own;
}

static void weights_of(const learner *l, size_t k, bool average, double *out)
{
    const size_t d = l->s->p->features;
    const classifier *c = &l->c[k];
    const double visits = (double)l->visits;
    for (size_t j = 0; j <= d; j++) {
        const bool penalized = l->s->o->penalty && j < d;
        if (!average || !l->visits)
            out[j] = penalized ? c->w[j] * l->scale + 0 : c->w[j];
        else
            out[j] = penalized ? (l->scales * c->w[j] - c->a[j]) / visits + 0
                               : c->w[j] - c->a[j] / visits;
    }
}

static void offer_pocket(learner *l)
{
    const problem *p = l->s->p;
    if (l->s->o->keep != PLA_KEEP_POCKET)
        return;
    double *now = zeros(p->features + 1, sizeof *now);
    double error = 0;
    weights_of(l, 0, false, now);
    for (size_t i = 0; i < p->rows; i++)
        if ((checked(l, oracle_score(p->features, now, p->x + i * p->features)) > 0) !=
            (y_of(l, 0, i) > 0))
            error += weight_in(l, 0, i);
    if (l->pocket_error < 0 || error < l->pocket_error) {
        l->pocket_error = error;
        memcpy(l->pocket, now, (p->features + 1) * sizeof *now);
    }
    free(now);
}

static double l1_part(const pla_options *o)
{
    return o->penalty == PLA_PENALTY_L1           ? 1
           : o->penalty == PLA_PENALTY_ELASTICNET ? o->l1_ratio
                                                  : 0;
}

static void shrink(learner *l)
{
    const pla_options *o = l->s->o;
    l->scale *= fmax(0, 1 - (1 - l1_part(o)) * o->eta * o->alpha);
    if (l->scale >= 1e-9)
        return;
    for (classifier *c = l->c; c < l->c + l->count; c++) {
        for (size_t j = 0; j < l->s->p->features; j++) {
            c->a[j] = c->a[j] - l->scales * c->w[j];
            c->w[j] = c->w[j] * l->scale + 0;
        }
    }
    l->scale = 1;
    l->scales = 0;
}

static void pay(learner *l, classifier *c, const double *x)
{
    for (size_t j = 0; j < l->s->p->features; j++) {
        const double z = c->w[j];
        if (!isfinite(z) || (x[j] == 0 && !(l->s->o->eager_l1 && !l->s->p->uncentred)))
            continue;
        if (z > 0)
            c->w[j] = fmax(0, z - (l->owed + c->paid[j]) / l->scale);
        if (z < 0)
            c->w[j] = fmin(0, z + (l->owed - c->paid[j]) / l->scale);
        c->paid[j] = c->paid[j] + l->scale * (c->w[j] - z);
        c->a[j] = c->a[j] + l->scales * (c->w[j] - z);
    }
}

static void move(learner *l, size_t k, size_t i)
{
    const size_t d = l->s->p->features;
    const double *x = l->s->p->x + i * d;
    const double step = l->s->o->eta * y_of(l, k, i) * weight_in(l, k, i);
    const double factor = checked(l, step / l->scale);
    classifier *c = &l->c[k];
    for (size_t j = 0; j < d; j++) {
        c->w[j] = c->w[j] + factor * x[j];
        c->a[j] = c->a[j] + l->scales * factor * x[j];
    }
    if (l->s->o->no_bias)
        return;
    c->w[d] = c->w[d] + step;
    c->a[d] = c->a[d] + (double)l->visits * step;
}

/* `mistake` is the verdict for a single classifier. Returns false at the limit on updates. Without
 * a penalty the scale is 1, and so the sum of the scales is the number of visits. */
static bool visit(learner *l, size_t i, bool mistake)
{
    const pla_options *o = l->s->o;
    const size_t own = l->count > 1 ? (size_t)l->s->p->labels[i] : 0;
    const size_t rival = l->count > 1 ? beaten_by(l, i) : 0;
    mistake |= rival != own;
    if (o->penalty)
        shrink(l);
    if (mistake)
        move(l, own, i);
    if (rival != own)
        move(l, rival, i);
    l->owed += l1_part(o) * o->eta * o->alpha;
    for (size_t k = 0; l->owed > 0 && k < l->count; k++)
        pay(l, &l->c[k], l->s->p->x + i * l->s->p->features);
    l->scales += l->scale;
    l->visits++;
    if (!mistake)
        return true;
    offer_pocket(l);
    return ++l->report.updates != o->max_updates;
}

static size_t random_mistake(learner *l, size_t *list)
{
    const size_t n = l->s->p->rows;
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
    while (l->report.epochs < l->s->o->max_epochs) {
        const size_t i = random_mistake(l, list);
        if (i == l->s->p->rows)
            return PLA_STOP_SEPARATED;
        l->report.epochs++;
        if (!visit(l, i, true))
            return PLA_STOP_MAX_UPDATES;
    }
    return PLA_STOP_MAX_EPOCHS;
}

static void fold(const setup *s, double *plane)
{
    const size_t d = s->p->features;
    for (size_t j = 0; j < d; j++)
        plane[j] /= s->sd[j];
    plane[d] -= dot(d, plane, s->mean);
}

static double held_out_errors(learner *l)
{
    problem held = *l->s->held;
    const size_t size = held.features + 1;
    const pla_keep keep = l->s->o->keep;
    double *planes = zeros(l->count * size, sizeof *planes);
    double errors = 0;
    held.classes = l->count > 1 ? l->count : 2;
    for (size_t k = 0; k < l->count; k++) {
        weights_of(l, k, keep == PLA_KEEP_AUTO || keep == PLA_KEEP_AVERAGE, planes + k * size);
        fold(l->s, planes + k * size);
        for (size_t i = 0; i < held.rows; i++)
            (void)checked(
                l, oracle_score(held.features, planes + k * size, held.x + i * held.features));
    }
    for (size_t i = 0; i < held.rows; i++) {
        const int32_t right = l->count > 1 ? held.labels[i] : held.labels[i] == l->c->positive;
        errors += oracle_predict(&held, planes, i) != right && weight_of(&held, i) != 0;
    }
    free(planes);
    return errors;
}

static bool stalls(learner *l, uint64_t updates)
{
    const setup *s = l->s;
    const double errors = s->held ? held_out_errors(l) : (double)updates;
    if (errors + s->o->tolerance * (double)(s->held ? s->held : s->p)->rows < l->fewest) {
        l->idle_epochs = l->idle_updates = 0;
    } else {
        l->idle_epochs++;
        l->idle_updates += updates;
    }
    l->fewest = fmin(l->fewest, errors);
    return l->idle_epochs >= s->o->patience && l->idle_updates >= s->o->patience_updates;
}

static void shuffle(uint64_t *state, size_t n, size_t *order)
{
    for (size_t i = 1; i < n; i++) {
        const size_t other = draw_below(state, i + 1);
        const size_t moved = order[other];
        order[other] = order[i];
        order[i] = moved;
    }
}

static pla_stop learn_in_epochs(learner *l, size_t *order, bool *marked)
{
    const size_t n = l->s->p->rows;
    const pla_options *o = l->s->o;
    for (size_t i = 0; i < n; i++)
        order[i] = i;
    while (l->report.epochs < o->max_epochs) {
        const bool first = l->report.epochs++ == 0;
        if (!o->batch &&
            (o->order == PLA_ORDER_RESHUFFLE || (o->order == PLA_ORDER_SHUFFLE && first)))
            shuffle(&l->random, n, order);
        for (size_t i = 0; i < n && o->batch; i++)
            marked[i] = is_mistake(l, i);
        const uint64_t before = l->report.updates;
        for (size_t i = 0; i < n; i++)
            if (!visit(l, order[i],
                       o->batch ? marked[i] : l->count == 1 && is_mistake(l, order[i])))
                return PLA_STOP_MAX_UPDATES;
        if (l->report.updates == before && !o->penalty)
            return PLA_STOP_SEPARATED;
        if (o->patience && stalls(l, l->report.updates - before))
            return PLA_STOP_STALLED;
    }
    return PLA_STOP_MAX_EPOCHS;
}

static void add_report(answer *result, const learner *l, pla_stop stop)
{
    static const int lowness[] = {
        [PLA_STOP_STALLED] = 1, [PLA_STOP_MAX_UPDATES] = 2, [PLA_STOP_MAX_EPOCHS] = 3};
    result->overflowed |= l->overflowed;
    result->report.updates += l->report.updates;
    if (lowness[stop] > lowness[result->report.stop])
        result->report.stop = stop;
    if (l->report.epochs > result->report.epochs)
        result->report.epochs = l->report.epochs;
}

static learner start_learner(const setup *s, size_t first, size_t count, double *planes)
{
    const size_t size = s->p->features + 1;
    double *room = zeros(3 * count * size, sizeof *room);
    learner l = {s,
                 count,
                 zeros(count, sizeof *l.c),
                 .scale = 1,
                 .pocket = planes,
                 .pocket_error = -1,
                 .random = s->o->seed,
                 .fewest = INFINITY};
    for (size_t k = 0; k < count; k++) {
        double *own = memcpy(room + 3 * k * size, planes + k * size, size * sizeof *planes);
        l.c[k] = (classifier){s->p->classes == 2 ? 1 : (int32_t)(first + k), own, own + size,
                              own + 2 * size};
    }
    return l;
}

static void free_learner(learner *l)
{
    free(l->c->w);
    free(l->c);
}

/* Trains `count` classifiers from `first`. `kept` goes from their starting planes to the last or
 * the pocket's. */
static void learn(const setup *s, size_t first, size_t count, double *kept, double *average,
                  answer *result)
{
    const size_t size = s->p->features + 1;
    learner l = start_learner(s, first, count, kept);
    offer_pocket(&l);
    size_t *rows = zeros(s->p->rows, sizeof *rows);
    bool *marked = zeros(s->p->rows, sizeof *marked);
    add_report(result, &l,
               s->o->order == PLA_ORDER_RANDOM ? learn_at_random(&l, rows)
                                               : learn_in_epochs(&l, rows, marked));
    for (size_t k = 0; k < count; k++) {
        weights_of(&l, k, true, average + k * size);
        if (s->o->keep != PLA_KEEP_POCKET)
            weights_of(&l, k, false, kept + k * size);
    }
    free(marked);
    free(rows);
    free_learner(&l);
}

static size_t shard_count(const problem *p)
{
    return p->shards ? p->shards : 1;
}

static size_t shard_start(const problem *p, size_t shard)
{
    return shard * p->rows / shard_count(p);
}

/* Adds the shard's last weights to `sums`, and its weights summed over its visits after those. */
static void learn_shard(learner *all, size_t first, size_t shard, double *common, double *sums)
{
    const pla_options *o = all->s->o;
    const size_t size = all->s->p->features + 1;
    const size_t start = shard_start(all->s->p, shard);
    const size_t rows = shard_start(all->s->p, shard + 1) - start;
    learner l = start_learner(all->s, first, all->count, common);
    size_t *order = zeros(rows, sizeof *order);
    double *plane = zeros(size, sizeof *plane);
    uint64_t state = o->seed + shard;
    for (size_t i = 0; i < rows; i++)
        order[i] = start + i;
    for (size_t i = 0;
         i < (o->order == PLA_ORDER_RESHUFFLE ? all->report.epochs : o->order == PLA_ORDER_SHUFFLE);
         i++)
        shuffle(&state, rows, order);
    for (size_t i = 0; i < rows; i++)
        (void)visit(&l, order[i], l.count == 1 && is_mistake(&l, order[i]));
    for (size_t i = 0; i < 2 * l.count; i++) {
        weights_of(&l, i % l.count, i >= l.count, plane);
        for (size_t j = 0; j < size; j++)
            sums[i * size + j] += plane[j] * (i >= l.count ? (double)rows : 1);
    }
    all->report.updates += l.report.updates;
    all->overflowed |= l.overflowed;
    free(plane);
    free(order);
    free_learner(&l);
}

static void learn_mixed(const setup *s, size_t first, size_t count, double *kept, double *average,
                        answer *result)
{
    const size_t values = count * (s->p->features + 1);
    learner all = {s, count, .fewest = INFINITY};
    pla_stop stop = PLA_STOP_MAX_EPOCHS;
    while (stop == PLA_STOP_MAX_EPOCHS && all.report.epochs < s->o->max_epochs) {
        const uint64_t before = all.report.updates;
        double *sums = zeros(2 * values, sizeof *sums);
        all.report.epochs++;
        for (size_t shard = 0; shard < s->p->shards; shard++)
            learn_shard(&all, first, shard, kept, sums);
        if (all.report.updates == before && !s->o->penalty)
            stop = PLA_STOP_SEPARATED;
        else if (s->o->patience && stalls(&all, all.report.updates - before))
            stop = PLA_STOP_STALLED;
        for (size_t j = 0; j < values; j++) {
            kept[j] = stop == PLA_STOP_SEPARATED ? kept[j] : sums[j] / (double)s->p->shards + 0;
            average[j] += sums[values + j];
        }
        free(sums);
    }
    for (size_t j = 0; j < values; j++)
        average[j] = average[j] / (double)(all.report.epochs * s->p->rows) + 0;
    add_report(result, &all, stop);
}

/* Each shard's sum in row order, and then those in theirs. */
static double sum_rows(const problem *p, const double *terms)
{
    double total = 0;
    for (size_t shard = 0; shard < shard_count(p); shard++) {
        double sum = 0;
        for (size_t i = shard_start(p, shard); i < shard_start(p, shard + 1); i++)
            sum = sum + terms[i];
        total = total + sum;
    }
    return total;
}

static void column_statistics(const problem *p, size_t j, double *mean, double *sd)
{
    const double rows = (double)p->rows;
    double *terms = zeros(p->rows, sizeof *terms);
    double skipped = 0;
    bool constant = true;
    for (size_t i = 0; i < p->rows; i++) {
        terms[i] = p->x[i * p->features + j];
        constant &= terms[i] == p->x[j];
    }
    const double m = sum_rows(p, terms) / rows;
    for (size_t i = 0; i < p->rows; i++) {
        skipped += p->uncentred && terms[i] == 0;
        terms[i] = p->uncentred && terms[i] == 0 ? 0 : (terms[i] - m) * (terms[i] - m);
    }
    const double squares = sum_rows(p, terms) + skipped * (m * m);
    *sd = constant || sqrt(squares / rows) == 0 ? 1 : sqrt(squares / rows);
    *mean = p->uncentred ? 0 : m;
    free(terms);
}

static double training_error(const problem *p, const row_weights *weights, const double *planes,
                             answer *result)
{
    const size_t d = p->features;
    double *terms = zeros(p->rows, sizeof *terms);
    for (size_t i = 0; i < p->rows; i++) {
        for (size_t k = 0; k < result->classifiers; k++)
            result->overflowed |= !isfinite(oracle_score(d, planes + k * (d + 1), p->x + i * d));
        if (oracle_predict(p, planes, i) != p->labels[i])
            terms[i] = weights[i].own;
    }
    const double error = sum_rows(p, terms);
    free(terms);
    return error;
}

static pla_keep choose(const problem *p, const row_weights *weights, const double *last,
                       const double *average, answer *result)
{
    const double error = training_error(p, weights, last, result);
    return error > 0 && training_error(p, weights, average, result) < error ? PLA_KEEP_AVERAGE
                                                                            : PLA_KEEP_LAST;
}

static row_weights *weigh_rows(const problem *p, const pla_options *o)
{
    row_weights *weights = zeros(p->rows, sizeof *weights);
    double *members = zeros(p->classes, sizeof *members);
    double present = 0;
    for (size_t i = 0; i < p->rows; i++)
        present += members[p->labels[i]]++ == 0;
    for (size_t i = 0; i < p->rows; i++) {
        const double balance =
            o->balanced ? (double)p->rows / (present * members[p->labels[i]]) : 1;
        const double given = balance * weight_of(p, i);
        const double own = o->class_weights ? o->class_weights[p->labels[i]] * given : given;
        weights[i] =
            (row_weights){own, p->classes > 2 && o->multiclass == PLA_MULTICLASS_OVR ? given : own};
    }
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

static answer train(const problem *p, const problem *held, const pla_options *options)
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
    const setup s = {&seen, options, weigh_rows(p, options), held, mean, sd};

    const size_t values = result.classifiers * (d + 1);
    const size_t together = options->multiclass == PLA_MULTICLASS_JOINT ? result.classifiers : 1;
    double *kept = zeros(values, sizeof *kept);
    double *average = zeros(values, sizeof *average);
    for (size_t k = 0; options->init && k < result.classifiers; k++)
        unfold(options->init, k, mean, sd, kept + k * (d + 1));
    for (size_t k = 0; k < result.classifiers; k += together)
        (p->shards ? learn_mixed : learn)(&s, k, together, kept + k * (d + 1),
                                          average + k * (d + 1), &result);
    for (size_t k = 0; k < result.classifiers; k++) {
        fold(&s, kept + k * (d + 1));
        fold(&s, average + k * (d + 1));
    }

    result.report.kept = options->keep;
    if (options->keep == PLA_KEEP_AUTO)
        result.report.kept = choose(p, s.weights, kept, average, &result);
    const bool averaged = result.report.kept == PLA_KEEP_AVERAGE;
    result.planes = averaged ? average : kept;
    for (size_t j = 0; j < values; j++)
        result.overflowed |= !isfinite(result.planes[j]);
    free(averaged ? kept : average);
    free(s.weights);
    free(seen.x);
    free(sd);
    free(mean);
    return result;
}

static problem rows_marked(const problem *p, const bool *marks, bool wanted)
{
    problem part = {0,
                    p->features,
                    p->classes,
                    zeros(p->rows * p->features, sizeof *p->x),
                    zeros(p->rows, sizeof *p->labels),
                    zeros(p->rows, sizeof *p->weights),
                    .uncentred = p->uncentred};
    for (size_t i = 0; i < p->rows; i++) {
        if (marks[i] != wanted)
            continue;
        memcpy(part.x + part.rows * p->features, p->x + i * p->features,
               p->features * sizeof *p->x);
        part.labels[part.rows] = p->labels[i];
        part.weights[part.rows++] = weight_of(p, i);
    }
    return part;
}

void oracle_split(const problem *p, uint64_t seed, const pla_split *split, size_t fold,
                  problem *kept, problem *held)
{
    size_t *order = zeros(p->rows, sizeof *order);
    bool *marks = zeros(p->rows, sizeof *marks);
    for (size_t i = 0; i < p->rows; i++)
        order[i] = i;
    shuffle(&seed, p->rows, order);
    size_t place = 0;
    for (size_t k = 0; k < p->classes; k++) {
        for (size_t i = 0; i < p->rows; i++) {
            if ((size_t)p->labels[order[i]] != k)
                continue;
            const double before = floor((double)place * split->fraction + 0.5);
            marks[order[i]] = split->folds
                                  ? place % split->folds == fold
                                  : floor((double)(place + 1) * split->fraction + 0.5) > before;
            place++;
        }
    }
    *kept = rows_marked(p, marks, false);
    *held = rows_marked(p, marks, true);
    free(marks);
    free(order);
}

void free_problem(problem *p)
{
    free(p->x);
    free(p->labels);
    free(p->weights);
}

answer oracle_train(const problem *p, const pla_options *options)
{
    pla_options o = *options;
    if (o.keep == PLA_KEEP_AUTO && l1_part(&o) > 0)
        o.keep = PLA_KEEP_LAST;
    if (o.early_stopping == 0)
        return train(p, NULL, &o);
    problem kept;
    problem held;
    oracle_split(p, o.seed, &(pla_split){.fraction = o.early_stopping}, 0, &kept, &held);
    const answer result = train(&kept, &held, &o);
    free_problem(&kept);
    free_problem(&held);
    return result;
}
