/* Whether the filter pays, and in what tiles. These choices follow counts, never clocks, and cannot
 * change a model. */
#include "run.h"

enum { REVIEW_VISITS = 2048 };

/* Rough cycles per visit. A mistake ends the overlap between rows, so it costs a
 * score's latency. */
static bool filter_pays(const run *r)
{
    const double n = (double)r->job->feed.layout.features;
    const double lanes = (double)r->job->feed.backend->lanes;
    const double mistakes = r->policy.mistake_rate;
    const double exact = 2 + 1.5 * n + mistakes * (30 + 4 * n);
    const double filtered =
        3 + n / lanes + mistakes * (65 + 3 * n / lanes) + r->policy.undecided_rate * (200 + 4 * n);
    return r->job->hooks.eager || filtered < exact;
}

/* Rows after a mistake in a tile are scored again, while a taller tile shares more of its loads.
 * Rows from memory arrive fastest when they are asked for steadily, a few at a time. */
int pla_policy_tile_height(const run *r)
{
    const feed *f = &r->job->feed;
    const size_t bytes =
        f->layout.features * (r->floats ? sizeof(float) : type_size(f->layout.type));
    const size_t vectors = f->layout.features / (f->backend->lanes * (r->whole_steps ? 2 : 1));
    const double waste =
        r->policy.mistake_rate * (double)vectors * (r->arithmetic == ARITHMETIC_F64 ? 2 : 1);
    const bool streamed = r->job->classifiers == 1 && !r->screening && !r->policy.sieve &&
                          bytes * f->data.x.rows > FAR_BYTES;
    if (waste > 24 || (streamed && bytes > 512))
        return 1;
    return waste > 1.2 || r->policy.sieve || (streamed && bytes > 128) ? 4 : 8;
}

void pla_policy_start(run *r)
{
    r->policy.mistake_rate = 0.25;
    r->policy.filter =
        scans(&r->job->options) && can_filter(&r->job->feed.layout) && filter_pays(r);
    r->policy.wants_norms = r->policy.filter;
    r->scan.height = pla_policy_tile_height(r);
}

void pla_policy_review(run *r, const span *window)
{
    policy *p = &r->policy;
    const uint64_t visits = scored(&r->counts) - p->reviewed_visits;
    if (visits < (r->job->hooks.eager ? 1 : REVIEW_VISITS))
        return;
    const double weight = (double)visits / ((double)visits + 0.5 * REVIEW_VISITS);
    const double mistakes = (double)(updates_made(r) - p->reviewed_updates);
    p->mistake_rate += weight * (mistakes / (double)visits - p->mistake_rate);
    /* While the filter is off nothing is undecided, so the rate fades and it is tried again. */
    p->undecided_rate += (p->filter ? weight : 1.0 / 32) *
                         ((double)p->undecided / (double)visits - p->undecided_rate);
    p->reviewed_visits += visits;
    p->reviewed_updates = updates_made(r);
    p->undecided = 0;
    r->scan.height = pla_policy_tile_height(r);

    p->wants_norms = can_filter(&r->job->feed.layout) && filter_pays(r);
    if (p->filter != (p->wants_norms && window->norms)) {
        settle_scan(r);
        p->filter = !p->filter;
        p->sieve = p->screen = false;
        pla_run_follow(r);
    }
}
