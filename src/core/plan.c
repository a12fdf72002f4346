/* Before each epoch: whether the screen, the sieve and the copies pay for what they cost to set up.
 */
#include "run.h"

enum {
    COPY_EPOCHS = 8,
    SIEVE_MIN_FEATURES = 32,
    SIEVE_MIN_BYTES = 1 << 20,
    SCREEN_MIN_ROWS = 512,
    SCREEN_EPOCHS = 12,
    PASSES_PER_SNAPSHOT = 4
};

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

void pla_plan_epoch(run *r, const span *all)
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
    r->scan.height = pla_policy_tile_height(r);
}
