/* Which stages pay. These choices follow counts, never clocks, and cannot change a model. */
#include "run.h"

enum {
    REVIEW_VISITS = 2048,
    SIEVE_MIN_FEATURES = 32,
    SIEVE_MIN_BYTES = 1 << 20,
    SIEVE_EPOCHS = 8, /* its copy is made after this many, and only if as many may follow */
    SCREEN_MIN_ROWS = 512,
    SCREEN_EPOCHS = 4,
    PASSES_PER_SNAPSHOT = 4
};

/* Rough cycles per visit. A mistake ends the overlap between rows, so it costs a score's latency.
 */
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

/* Rows after a mistake in a tile are scored again, while a taller tile shares more of its loads. */
static int tile_height(const run *r)
{
    const layout *l = &r->job->feed.layout;
    const size_t vectors = l->features * type_size(l->type) / (4 * r->job->feed.backend->lanes);
    const double waste = r->policy.sieve ? 1 : r->policy.mistake_rate * (double)vectors;
    return waste < 0.8 ? 8 : waste < 6 ? 4 : 2;
}

static bool scans(const pla_options *o)
{
    return !o->batch && o->order != PLA_ORDER_RANDOM;
}

void pla_policy_start(run *r)
{
    r->policy.mistake_rate = 0.25;
    r->policy.filter =
        scans(&r->job->options) && can_filter(&r->job->feed.layout) && filter_pays(r);
    r->policy.wants_norms = r->policy.filter;
    r->scan.height = tile_height(r);
}

static uint64_t scored(const stage_counts *c)
{
    return c->sifted + c->in_integers + c->in_floats + c->exact;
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
    r->scan.height = tile_height(r);

    p->wants_norms = can_filter(&r->job->feed.layout) && filter_pays(r);
    if (p->filter != (p->wants_norms && window->norms)) {
        settle_scan(r);
        p->filter = !p->filter;
        p->sieve = p->screen = false;
        pla_run_follow(r);
    }
}

static bool can_open(run *r, pool *trial)
{
    const bool opened = !trial->failed;
    if (opened)
        pla_pool_adopt(&r->memory, trial);
    pla_pool_release(trial);
    return opened;
}

static bool sieve_pays(run *r, const span *all)
{
    const job *j = r->job;
    policy *p = &r->policy;
    if (j->feed.layout.type == PLA_U8 || j->hooks.eager)
        return j->feed.layout.type != PLA_U8;
    const uint64_t passed = r->counts.in_floats - p->reviewed.in_floats;
    if (p->sieve && 2 * passed > r->counts.sifted - p->reviewed.sifted)
        p->next_sieve_epoch = 2 * r->epoch;
    const size_t rows = r->screening ? r->screen.kept.count : all->count;
    const uint64_t epochs = SIEVE_EPOCHS / smaller(j->classifiers, SIEVE_EPOCHS / 2);
    return all->features >= SIEVE_MIN_FEATURES && rows * all->pitch >= SIEVE_MIN_BYTES &&
           p->mistake_rate < 1.0 / 64 && r->epoch >= p->next_sieve_epoch &&
           (r->bytes || (r->epoch > epochs / 2 && j->options.max_epochs - r->epoch >= epochs));
}

static bool open_sieve(run *r, const span *all)
{
    if (r->bytes)
        return true;
    const byte_copy *bytes = pla_job_byte_copy(r->job, all);
    pool trial = {0};
    if (bytes)
        pla_sieve_open(&r->sieve, all->features, r->outcome->positive, &trial);
    r->bytes = can_open(r, &trial) ? bytes : NULL;
    return r->bytes;
}

static bool screen_pays(const run *r, const span *all)
{
    return r->job->hooks.eager ||
           (all->count >= SCREEN_MIN_ROWS && r->epoch >= r->policy.next_screen_epoch &&
            (r->policy.screen || (r->policy.mistake_rate < 1.0 / 32 &&
                                  r->job->options.max_epochs - r->epoch >= SCREEN_EPOCHS)));
}

static bool open_screen(run *r, const span *all)
{
    if (r->screen.features)
        return true;
    pool trial = {0};
    screen opened;
    pla_screen_open(&opened, all->features, &trial);
    if (can_open(r, &trial))
        r->screen = opened;
    return r->screen.features;
}

/* A snapshot costs about a pass, so one is taken after the work of a few. */
static bool snapshot_is_due(const run *r, const span *all)
{
    const uint64_t passes = r->screen.kept.places && !r->job->hooks.eager ? PASSES_PER_SNAPSHOT : 1;
    return scored(&r->counts) - r->policy.scored_at_snapshot >= passes * all->count;
}

static void take_snapshot(run *r, const span *all)
{
    const job *j = r->job;
    policy *p = &r->policy;
    /* All classifiers' lists together stay within a few words per row. */
    const size_t most = j->hooks.eager ? all->count : 3 * all->count / larger(j->classifiers, 5);
    pla_screen_rebuild(&r->screen, j->feed.backend, &j->feed.layout, all, r->outcome->positive,
                       j->options.margin, most);
    p->scored_at_snapshot = scored(&r->counts);
    p->failed_screens = r->screen.kept.places ? 0 : p->failed_screens + 1;
    if (p->failed_screens == 3) {
        p->failed_screens = 0;
        p->next_screen_epoch = r->epoch + r->epoch / 2;
    }
}

void pla_policy_plan_epoch(run *r, const span *all)
{
    policy *p = &r->policy;
    if (!p->filter)
        return;
    const bool sieve = sieve_pays(r, all) && open_sieve(r, all);
    const bool screen = screen_pays(r, all) && open_screen(r, all);
    const bool snapshot = screen && p->screen && snapshot_is_due(r, all);
    p->reviewed = r->counts;
    if (sieve == p->sieve && screen == p->screen && !snapshot)
        return;
    settle_scan(r);
    if (snapshot)
        take_snapshot(r, all);
    else if (screen != p->screen)
        p->scored_at_snapshot = scored(&r->counts);
    p->sieve = sieve;
    p->screen = screen;
    r->scan.height = tile_height(r);
    pla_run_follow(r);
}
