/* The thresholds lie where the routes were measured to cross. */
#include "core/scan/policy.h"

#include "core/scan/estimator.h"

#include <math.h>

enum {
    REVIEW_ROWS = 4096, /* enough for steady rates */
    RETRY_FACTOR = 4,   /* a route that failed is tried again when the visits have grown by this */

    PANEL_FEATURES = 28,     /* past this, transposing costs more than summing across lanes, */
    MAX_PANEL_FEATURES = 64, /* though each classifier takes a share of it */
    SHORT_FEATURES = 32,  /* up to here one classifier gains by floats, even if it must pack them */
    LONG_FEATURES = 128,  /* from here, a row's bytes and arithmetic outweigh its branches */
    INTEGER_VECTORS = 24, /* of floats: from here integers save more than their updates add */
    SHORTS_CLASSIFIERS = 64, /* which repay rounding rows that are read only once */

    CACHED_BYTES = 16 << 20, /* larger data comes from memory */
    SMALL_WORK = 1 << 13,    /* multiply-adds, which take no longer than opening a route */
    PASSES_TO_COPY = 3,      /* which repay the page faults of a copy */

    SCREEN_ROWS = 512, /* with fewer rows or epochs, a screen does not repay its surveys */
    SCREEN_EPOCHS = 12,
    SNAPSHOT_PASSES = 10 /* beside which a survey is cheap */
};

/* Shares of the visits. Weights that move more often than the first outrun any snapshot. Past the
 * second, one classifier feels that the filter makes each update twice. */
#define SCREENED_MISTAKES (1.0 / 32)
#define LONE_MISTAKES (1.0 / 5)

/* The shares of checks at which the next route is quicker. That for rounded bytes is of the rows,
 * since a check fetches 4 or 8 times a row's bytes. A reversal has rows scanned again. */
#define BYTES_CHECKS (1.0 / 12)
#define SHORTS_CHECKS (1.0 / 20)
#define LONE_PANEL_CHECKS (1.0 / 12)
#define FLOATS_CHECKS (1.0 / 4)
#define REVERSALS (1.0 / 500)
#define SCREENED_PART (1.0 / 2)

static bool is_narrow(size_t features, size_t classifiers)
{
    return features <= smaller(PANEL_FEATURES + 3 * classifiers / 2, MAX_PANEL_FEATURES);
}

packing pla_policy_packing(const matrix *x, size_t classifiers)
{
    if (is_narrow(x->features, classifiers))
        return AS_PANELS;
    const bool bytes = x->form.type == PLA_U8 && x->features <= MAX_INTEGER_FEATURES;
    return bytes && classifiers > 1 ? AS_BYTES : AS_FLOATS;
}

bool pla_policy_narrows(const matrix *x, double epochs)
{
    return x->features >= LONG_FEATURES && epochs >= PASSES_TO_COPY;
}

bool pla_policy_reorders(const matrix *x, double epochs)
{
    return is_sparse(x) && epochs >= PASSES_TO_COPY;
}

/* Whether reading the rows takes longer than scoring them once. */
static bool waits_on_memory(const matrix *x)
{
    return x->features >= LONG_FEATURES && matrix_bytes(x) > CACHED_BYTES;
}

static bool has_bytes(const workload *w)
{
    return seen_form(w->rows).type == PLA_U8;
}

static bool has_failed_lately(const workload *w, const choice *c, route r)
{
    return w->visits < c->retries[r];
}

static double most_checks(route r, const workload *w)
{
    if (r == BY_BYTES && !has_bytes(w))
        return BYTES_CHECKS / (double)w->classifiers;
    if (r == BY_PANELS && w->classifiers == 1)
        return LONE_PANEL_CHECKS;
    return r == BY_SHORTS ? SHORTS_CHECKS : FLOATS_CHECKS;
}

/* Another route would have to build its screens again, so rows that they skip count for a part. */
static bool decides_too_little(route r, const workload *w, const tally *recent)
{
    const double visits = (double)recent->visits + SCREENED_PART * (double)recent->screened;
    return (double)recent->checks > most_checks(r, w) * visits ||
           (double)recent->reversals > REVERSALS * visits;
}

/* Whether rounding the rows to integers is repaid. */
static bool suits_integers(const workload *w, packing p, double mistakes)
{
    const matrix *x = &w->rows->data.x;
    const bool wide = x->features >= INTEGER_VECTORS * w->lanes;
    if (x->features > MAX_INTEGER_FEATURES)
        return false;
    if (has_bytes(w))
        return p == AS_BYTES;
    if (w->classifiers == 1 && mistakes > LONE_MISTAKES)
        return false;
    if (w->epochs < PASSES_TO_COPY || w->copy_bytes < x->entries * packed_size(p))
        return wide && p == AS_SHORTS && w->classifiers >= SHORTS_CLASSIFIERS;
    if (p == AS_SHORTS)
        return wide && (waits_on_memory(x) || w->classifiers > 1);
    return wide || waits_on_memory(x);
}

/* The rule reads rows as fast as memory gives them, with nothing prepared. For one classifier,
 * floats must be ready made and near, or else be read many times. */
static bool suits_floats(const workload *w, double mistakes)
{
    const matrix *x = &w->rows->data.x;
    if (w->classifiers > 1 || x->features <= SHORT_FEATURES ||
        (x->form.type != PLA_F64 && !waits_on_memory(x)))
        return true;
    if (mistakes > LONE_MISTAKES && x->features >= LONG_FEATURES)
        return false;
    const bool shrinks = x->form.type == PLA_F64 && w->copy_bytes >= matrix_bytes(x) / 2;
    return w->epochs > SCREEN_EPOCHS ||
           (w->epochs >= PASSES_TO_COPY && (shrinks || w->rows->scaling.sd));
}

/* The coarsest route that pays, and has not failed. */
static route dense_route(const workload *w, const choice *c, double mistakes)
{
    /* One classifier alone repays transposing only rows that would leave a vector half empty. */
    const size_t features = w->rows->data.x.features;
    if (w->classifiers > 1 ? is_narrow(features, w->classifiers) : features <= w->lanes / 2)
        return has_failed_lately(w, c, BY_PANELS) ? BY_RULE : BY_PANELS;
    for (packing p = AS_BYTES; p <= AS_SHORTS; p++)
        if (!has_failed_lately(w, c, (route)p) && suits_integers(w, p, mistakes))
            return (route)p;
    return !has_failed_lately(w, c, BY_FLOATS) && suits_floats(w, mistakes) ? BY_FLOATS : BY_RULE;
}

/* Training starts by erring on every row. */
static double mistake_rate(const tally *recent)
{
    const double visits = (double)(recent->visits + recent->screened);
    return visits > 0 ? (double)recent->mistakes / visits : 1;
}

static route route_for(const workload *w, const choice *c, const tally *recent)
{
    const matrix *x = &w->rows->data.x;
    if (is_sparse(x)) /* lanes must first be cleared */
        return w->classifiers > 1 && (double)x->entries * w->epochs >= (double)x->features
                   ? BY_LANES
                   : BY_RULE;
    if (w->visits == 0 && (double)x->rows * row_cost(x) * (double)w->classifiers < SMALL_WORK)
        return BY_RULE;
    return dense_route(w, c, mistake_rate(recent));
}

static bool suits_anchor(const workload *w, const tally *recent)
{
    return w->classifiers == 1 && w->epochs > SCREEN_EPOCHS &&
           mistake_rate(recent) < SCREENED_MISTAKES && !has_bytes(w);
}

/* Rows that are narrow to save memory are not copied to more than their size, unless they are
 * small. */
static bool outgrows_rows(const workload *w, route r)
{
    const pla_type type = seen_form(w->rows).type;
    return type >= PLA_F16 && packed_size((packing)r) > type_size(type) &&
           matrix_bytes(&w->rows->data.x) > CACHED_BYTES;
}

choice pla_policy(const workload *w, const choice *last, const tally *recent)
{
    choice next = *last;
    if (last->route < BY_LANES && decides_too_little(last->route, w, recent))
        next.retries[last->route] = RETRY_FACTOR * w->visits;

    if (!last->anchor && suits_anchor(w, recent)) {
        next.anchor = true;
        next.retries[BY_BYTES] = 0;
    }

    /* What has been prepared is worth using to the end. */
    workload whole = *w;
    next.epochs = whole.epochs = fmax(last->epochs, w->epochs);
    next.route = route_for(&whole, &next, recent);
    if (next.route != last->route) {
        next.route = route_for(w, &next, recent);
        next.epochs = w->epochs;
    }
    next.copy =
        next.route < BY_LANES && next.epochs >= PASSES_TO_COPY && !outgrows_rows(w, next.route);
    /* A route that failed before is likely to fail again, so one block must show that it pays. */
    const bool retried =
        next.route != last->route && next.route < BY_LANES && next.retries[next.route];
    next.review = w->visits && !retried ? REVIEW_ROWS * w->classifiers : 1;
    next.screen_rate =
        w->rows->count >= SCREEN_ROWS && w->epochs > SCREEN_EPOCHS ? SCREENED_MISTAKES : 0;
    next.snapshot_passes = SNAPSHOT_PASSES;
    return next;
}
