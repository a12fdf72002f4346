/* The scan. A visit passes through up to four stages, and the first that is sure of it decides:
 *
 *     screen  ->  sieve  ->  filter  ->  rule
 *
 * The first two only clear rows, and hand a shorter span to the next. Each function here returns
 * when its rows are done or the weights have been settled, since the earlier stages must then look
 * again. */
#include "indicator.h"
#include "run.h"

typedef enum progress { ROWS_DONE, SETTLED, NOT_FINITE } progress;

/* Leaves r->place after the last row visited, or at the one whose score is not finite. */
static progress visit_exactly(run *r, const span *s, size_t until)
{
    const size_t from = r->scan.at;
    const layout *l = &r->job->feed.layout;
    const double margin = r->job->options.margin;
    const scan_result result = r->tallies
                                   ? pla_indicator_scan(l, s, &r->scan, until, margin, r->tallies)
                                   : pla_rule_scan(l, s, &r->scan, until, margin, &r->plane);
    *(r->tallies ? &r->counts.in_integers : &r->counts.exact) += r->scan.at - from;
    if (result == SCAN_UNDECIDED) {
        r->place = span_place(s, r->scan.at);
        return NOT_FINITE;
    }
    r->place = span_place(s, r->scan.at - 1) + 1;
    if (result == SCAN_DONE && !r->filtering)
        return ROWS_DONE;
    pla_run_settle(r, BY_RULE);
    return SETTLED;
}

static span in_float_copy(const run *r, const span *s)
{
    span copy = *s;
    copy.values = r->floats->values;
    copy.pitch = r->floats->pitch;
    copy.features = r->floats->features;
    copy.rows = s->places;
    return copy;
}

static progress visit_filtered(run *r, const span *s, size_t until)
{
    const size_t from = r->scan.at;
    span copy;
    r->scan.source = s;
    if (r->floats)
        copy = in_float_copy(r, s);
    if (r->floats && r->job->feed.layout.type == PLA_F32 && !s->weights)
        r->scan.source = &copy; /* the same values, and already in cache */
    const scan_result result =
        r->job->feed.backend->filters[r->arithmetic].scan(r->floats ? &copy : s, &r->scan, until);
    r->counts.in_copy += r->floats ? r->scan.at - from : 0;
    *(r->arithmetic == ARITHMETIC_U8_I16 ? &r->counts.in_integers : &r->counts.in_floats) +=
        r->scan.at - from;
    if (result == SCAN_DONE)
        return ROWS_DONE;
    if (result == SCAN_FULL) {
        r->place = span_place(s, r->scan.at - 1) + 1;
        pla_run_settle(r, BY_FILTER);
        return SETTLED;
    }
    pla_run_settle(r, BY_FILTER);
    widen_weights(r);
    r->policy.undecided++;
    return visit_exactly(r, s, r->scan.at + 1) == NOT_FINITE ? NOT_FINITE : SETTLED;
}

static progress visit_sifted(run *r, const span *s, size_t until)
{
    /* What is sifted past the next update is wasted. */
    const size_t reach = (size_t)(0.25 / (r->policy.mistake_rate + 0x1p-16)) / 8 * 8 + 8;
    sifted left;
    for (size_t first = r->scan.at, end; first < until; first = end) {
        end = pla_sieve_sift(&r->sieve, r->job->feed.backend, r->bytes, s, first,
                             smaller(first + reach, until), &left);
        r->counts.sifted += end - first - left.span.count;
        r->scan.at = 0;
        const progress result = visit_filtered(r, &left.span, left.span.count);
        if (result != ROWS_DONE)
            return result;
    }
    r->scan.at = until;
    return ROWS_DONE;
}

static progress visit(run *r, const span *s, size_t until)
{
    if (!r->filtering)
        return visit_exactly(r, s, until);
    return r->policy.sieve ? visit_sifted(r, s, until) : visit_filtered(r, s, until);
}

static progress visit_screened(run *r, size_t places)
{
    const span *kept = &r->screen.kept;
    const size_t from = r->place;
    const size_t first = pla_screen_find(&r->screen, from, r->scan.at);
    r->scan.at = first;
    const progress result = visit(r, kept, kept->count);
    if (result == ROWS_DONE)
        r->place = places;
    const size_t end =
        result == ROWS_DONE ? kept->count : pla_screen_find(&r->screen, r->place, r->scan.at);
    r->scan.at = end;
    r->counts.screened += r->place - from - (end - first);
    return result;
}

bool pla_run_advance(run *r, const span *window, size_t until)
{
    progress result = ROWS_DONE;
    while (r->place < until && result != NOT_FINITE && is_running(r)) {
        if (r->screening) {
            result = visit_screened(r, window->count);
            continue;
        }
        r->scan.at = r->place;
        result = visit(r, window, r->policy.sieve ? window->count : until);
        if (result == ROWS_DONE)
            r->place = r->scan.at;
    }
    return result != NOT_FINITE;
}
