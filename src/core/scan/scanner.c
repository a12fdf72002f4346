#include "core/scan/scanner.h"

#include "core/data/support.h"
#include "core/scan/joint.h"
#include "core/scan/penalty.h"

void pla_scanner_open(scanner *s, updater *u, classifier *classifiers, size_t count, source *from,
                      const uint32_t *order, policy_fn *policy, tally *totals)
{
    s->updater = u;
    s->classifiers = classifiers;
    s->count = count;
    s->source = from;
    s->rows = from->rows;
    s->rows.order = order ? order : from->rows.order;
    s->reordered = order != NULL;
    s->exact_sums = pla_sums_are_exact(&s->rows, &u->rule);
    s->passes = 0;
    s->one_pass = false;
    s->policy = policy;
    s->choice = (choice){.route = BY_RULE};
    s->reviewed = u->tally;
    s->totals = totals;
    s->route = BY_RULE;
    s->screens.count = 0;
    s->screens.memory = s->memory = (pool){0};
}

static void leave_route(scanner *s)
{
    pla_screens_close(&s->screens);
    pla_pool_release(&s->memory);
    s->route = BY_RULE;
}

static void open_filter(scanner *s, packing p)
{
    const bool copy = s->choice.copy && (!s->reordered || has_integers(p));
    const bool lists = s->choice.screen_rate > 0 && !s->reordered && !s->one_pass;
    s->packed = s->whole = pla_source_packed(s->source, p,
                                             !copy   ? KEEP_NONE
                                             : lists ? KEEP_BESIDE_LISTS
                                                     : KEEP_ALL);
    s->packer = pla_packer_open(&s->whole, &s->memory);
    pla_filter_open(&s->filter, s->updater, s->classifiers, s->count, &s->whole, &s->memory);
    if (!s->reordered || s->memory.refused)
        return;
    s->packed = pla_packed_picks(&s->rows, &s->whole, s->rows.order);
    for (size_t first = 0; s->packed.whole && first < s->rows.count; first += s->whole.block_rows)
        (void)pla_packed_block(&s->whole, first, &s->packer);
}

static void take_route(scanner *s, route r)
{
    const matrix *x = &s->rows.data.x;
    leave_route(s);
    if (r == BY_LANES && is_sparse(x)) {
        s->lanes = pla_lanes_open(x->features, s->count, pla_writes_few(x, s->count), &s->memory);
        if (s->lanes)
            pla_lanes_follow(s->lanes, x->features, s->classifiers, s->count);
    } else if (r < BY_LANES && can_estimate(x) &&
               (!has_integers((packing)r) || x->features <= MAX_INTEGER_FEATURES)) {
        open_filter(s, (packing)r);
    } else {
        return;
    }
    if (s->memory.refused)
        leave_route(s);
    else
        s->route = r;
}

void pla_scanner_resume(scanner *s, const experience *e)
{
    s->one_pass = true;
    if (!e->choice.review)
        return;
    s->choice = e->choice;
    s->updater->tally = e->done;
    s->reviewed = e->reviewed;
    take_route(s, s->choice.route);
}

static tally recent_work(scanner *s)
{
    const tally *now = &s->updater->tally;
    const tally recent = {now->visits - s->reviewed.visits, now->mistakes - s->reviewed.mistakes,
                          now->checks - s->reviewed.checks, now->reversals - s->reviewed.reversals,
                          now->screened - s->reviewed.screened};
    s->reviewed = *now;
    if (s->totals) {
        tally *total = &s->totals[s->route];
        *total = (tally){total->visits + recent.visits, total->mistakes + recent.mistakes,
                         total->checks + recent.checks, total->reversals + recent.reversals,
                         total->screened + recent.screened};
    }
    return recent;
}

void pla_scanner_close(scanner *s)
{
    (void)recent_work(s);
    leave_route(s);
}

static void review(scanner *s, double passes)
{
    if (s->updater->tally.visits - s->reviewed.visits < s->choice.review)
        return;
    const tally *now = &s->updater->tally;
    workload w = {&s->rows, pla_simd()->lanes,           0,
                  passes,   now->visits + now->screened, s->source->limit};
    for (size_t k = 0; k < s->count; k++)
        w.classifiers += is_running(&s->classifiers[k]);
    const choice last = s->choice;
    const tally recent = recent_work(s);
    s->choice = s->policy(&w, &last, &recent);
    if (s->choice.route != last.route || (s->choice.copy && !last.copy))
        take_route(s, s->choice.route);
}

static void plan_screens(scanner *s)
{
    if (s->route >= BY_LANES || s->reordered || s->one_pass || s->updater->rule.joint)
        return;
    if (s->screens.count ||
        (s->choice.screen_rate > 0 && pla_screens_open(&s->screens, &s->filter, s->count, s->packed,
                                                       &s->packer, &s->source->spare)))
        pla_screens_plan(&s->screens, &s->choice);
}

static size_t next_place(const scanner *s, size_t k, size_t place)
{
    if (!is_running(&s->classifiers[k]))
        return s->rows.count;
    return s->screens.count ? s->screens.of[k].next : place;
}

static size_t least_place(const scanner *s, size_t place)
{
    size_t least = s->rows.count;
    for (size_t k = 0; k < s->count && least > place; k++)
        least = smaller(least, next_place(s, k, place));
    return least;
}

/* Those that are at the start of the block share it, in sets of like size. */
static void visit_block(scanner *s, const placed_block *b)
{
    const size_t end = b->first + b->block.count;
    const size_t sets = (s->count + MAX_SET - 1) / MAX_SET;
    const size_t most = (s->count + sets - 1) / sets;
    size_t set[MAX_SET];
    size_t members = 0;
    for (size_t k = 0; k < s->count; k++) {
        const size_t next = next_place(s, k, b->first);
        if (next == b->first)
            set[members++] = k;
        else if (next < end)
            pla_filter_finish(&s->filter, b, k, next - b->first);
        if (members == most || (members && k + 1 == s->count)) {
            pla_filter_visit(&s->filter, b, set, members);
            members = 0;
        }
    }
    for (size_t k = 0; k < s->screens.count; k++)
        pla_screens_passed(&s->screens, k, end);
}

static size_t advance_filtered(scanner *s, size_t place)
{
    for (size_t k = 0; k < s->screens.count; k++)
        if (next_place(s, k, place) < s->rows.count)
            pla_screens_advance(&s->screens, k);
    place = least_place(s, place);
    if (place == s->rows.count)
        return place;
    const size_t first = place & ~(s->packed.block_rows - 1);
    const placed_block b = pla_filter_block(&s->filter, &s->packed, first, &s->packer);
    visit_block(s, &b);
    return first + b.block.count;
}

static size_t advance_jointly(scanner *s, size_t place, size_t end)
{
    if (s->route == BY_RULE)
        return pla_joint_scan(s->updater, s->classifiers, s->count, &s->rows, place, end);
    if (s->route == BY_LANES)
        return pla_lanes_scan_jointly(s->lanes, s->updater, s->classifiers, s->count, &s->rows,
                                      place, end);
    const placed_block b = pla_filter_block(&s->filter, &s->packed, place, &s->packer);
    return place + pla_filter_visit_jointly(&s->filter, &b, s->count);
}

size_t pla_scanner_advance(scanner *s, size_t place, double passes)
{
    const size_t end = smaller(place + MAX_BLOCK, s->rows.count);
    s->passes += place == 0;
    if (s->classifiers->shrinkage)
        return pla_penalized_scan(s->updater, s->classifiers, s->count, &s->rows, place);
    /* Every route's blocks meet at these places, and screened classifiers only at the first. */
    if (place == 0 || (place % MAX_BLOCK == 0 && !s->screens.count))
        review(s, passes);
    if (s->choice.anchor && s->route == BY_BYTES && s->count == 1 && !s->reordered &&
        !s->one_pass && s->rows.data.x.features >= MAX_LANES)
        pla_filter_anchor(&s->filter, &s->rows, &s->memory);
    if (place == 0)
        plan_screens(s);
    if (s->updater->rule.joint)
        return advance_jointly(s, place, end);
    if (s->route < BY_LANES)
        return advance_filtered(s, place);
    if (s->route == BY_LANES)
        pla_lanes_scan(s->lanes, s->updater, s->classifiers, &s->rows, place, end);
    for (size_t k = 0; s->route == BY_RULE && k < s->count; k++)
        if (is_running(&s->classifiers[k]))
            pla_exact_scan(s->updater, &s->classifiers[k], &s->rows, place, end, s->exact_sums);
    return end;
}
