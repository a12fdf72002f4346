/* Which stages pay. These choices follow counts, never clocks, and cannot change a model. */
#include "run.h"

enum {
    REVIEW_VISITS = 2048,
    FAR_BYTES = 24 << 20, /* more than a last-level cache can be counted on to hold */
    COPY_EPOCHS = 8,
    SIEVE_MIN_FEATURES = 32,
    SIEVE_MIN_BYTES = 1 << 20,
    SCREEN_MIN_ROWS = 512,
    SCREEN_EPOCHS = 12,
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

/* Rows after a mistake in a tile are scored again, while a taller tile shares more of its loads.
 * Rows from memory arrive fastest when they are asked for steadily, a few at a time. */
static int tile_height(const run *r)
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

/* A copy is made once it has been missed for about as long as it takes, if as long is still to
 * come. */
static bool worth_a_copy(const run *r, uint64_t epochs)
{
    epochs /= smaller(r->job->classifiers, 4);
    return r->epoch > epochs / 2 && r->job->options.max_epochs - r->epoch >= epochs;
}

/* Floats halve the work on doubles, and spare a shuffled order its jumps through memory. Updates
 * still read doubles, so there must be few. */
static bool float_copy_pays(const run *r, const span *all)
{
    const pla_type type = r->job->feed.layout.type;
    if (type == PLA_U8 || r->job->hooks.eager)
        return type != PLA_U8 && r->epoch == 4;
    if (r->screening || r->policy.sieve)
        return false;
    const double rate = r->policy.mistake_rate;
    /* A copy of floats takes all the room, so it is for rows that the sieve will not want. */
    if (all->rows && all->count * all->pitch > FAR_BYTES / 2 &&
        rate > (type == PLA_F64 ? 0.02 : 0.1))
        return r->job->options.max_epochs - r->epoch >= COPY_EPOCHS / 2;
    return type == PLA_F64 && all->features >= 16 && rate < 0.15 &&
           worth_a_copy(r, 4 * (uint64_t)COPY_EPOCHS);
}

static bool sieve_pays(run *r, const span *all)
{
    const job *j = r->job;
    policy *p = &r->policy;
    if (j->feed.layout.type == PLA_U8 || j->hooks.eager)
        return j->feed.layout.type != PLA_U8 && r->epoch % 8 != 5;
    const uint64_t passed = r->counts.in_floats - p->reviewed.in_floats;
    if (p->sieve && passed > r->counts.sifted - p->reviewed.sifted)
        p->next_sieve_epoch = r->epoch + r->epoch / 2;
    const size_t bytes = (r->screen.kept.places ? r->screen.kept.count : all->count) * all->pitch;
    return all->features >= SIEVE_MIN_FEATURES && bytes >= SIEVE_MIN_BYTES &&
           p->mistake_rate < (bytes > FAR_BYTES ? 1.0 / 24 : 1.0 / 64) &&
           r->epoch >= p->next_sieve_epoch && (r->bytes || worth_a_copy(r, COPY_EPOCHS));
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
    pla_screen_open(&opened, all->features, r->job->classifiers, &trial);
    if (can_open(r, &trial))
        r->screen = opened;
    return r->screen.features;
}

static bool open_sieve(run *r, const span *all)
{
    if (r->bytes)
        return true;
    const byte_copy *bytes = open_screen(r, all) ? pla_job_byte_copy(r->job, all) : NULL;
    if (!bytes)
        return false;
    pool trial = {0};
    pla_sieve_open(&r->sieve, all->features, r->outcome->positive, &trial);
    float *anchors = pla_pool_array(&trial, all->count, sizeof *anchors);
    if (!can_open(r, &trial))
        return false;
    r->bytes = bytes;
    r->screen.anchors = anchors;
    return true;
}

static uint64_t rows_read(const run *r)
{
    return scored(&r->counts) - r->counts.sifted;
}

/* A snapshot that is in use costs about a pass, so one is taken after the work of a few. Sifted
 * rows count for less: they are shorter, and without a list a new snapshot would not spare them. */
static bool snapshot_is_due(const run *r, const span *all)
{
    const policy *p = &r->policy;
    const bool listed = r->screen.kept.places;
    const uint64_t sifted = (r->counts.sifted - p->sifted_at_snapshot) / (listed ? 4 : 12);
    const uint64_t passes = (listed || p->sieve) && !r->job->hooks.eager ? PASSES_PER_SNAPSHOT : 1;
    return rows_read(r) - p->read_at_snapshot + sifted >= passes * all->count;
}

static void take_snapshot(run *r, const span *all)
{
    const job *j = r->job;
    policy *p = &r->policy;
    pla_screen_rebuild(&r->screen, j->feed.backend, &j->feed.layout, all, r->outcome->positive,
                       j->options.margin);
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
    const span *floats =
        r->floats || !float_copy_pays(r, all) ? r->floats : pla_job_float_copy(r->job, all);
    const bool sieve = sieve_pays(r, all) && open_sieve(r, all);
    const bool screen = sieve || (screen_pays(r, all) && open_screen(r, all));
    const bool snapshot = screen && p->screen && snapshot_is_due(r, all);
    p->reviewed = r->counts;
    if (floats == r->floats && (sieve && r->screen.anchored) == p->sieve && screen == p->screen &&
        !snapshot)
        return;
    settle_scan(r);
    if (snapshot)
        take_snapshot(r, all);
    if (snapshot || screen != p->screen) {
        p->read_at_snapshot = rows_read(r);
        p->sifted_at_snapshot = r->counts.sifted;
    }
    r->floats = floats;
    p->sieve = sieve && r->screen.anchored;
    p->screen = screen;
    pla_run_follow(r);
    r->scan.height = tile_height(r);
}
