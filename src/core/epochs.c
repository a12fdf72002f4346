#include "schedule.h"

enum { SHARED_BLOCK_BYTES = 13 << 10, MIN_SHARED_ROWS = 12, LONE_BLOCK_ROWS = 4096 };

/* A loop of `r` over the runs that have not stopped. */
#define FOR_RUNNING(runs, count)                                                                   \
    for (run *r = (runs); r < (runs) + (count); r++)                                               \
        if (is_running(r))

static size_t block_rows(const feed *f, size_t runs)
{
    if (runs == 1)
        return LONE_BLOCK_ROWS;
    const size_t row_bytes =
        row_cost(&f->data.x) * (f->layout.sparse ? 1 : type_size(f->layout.type));
    return larger(SHARED_BLOCK_BYTES / row_bytes, larger(MIN_SHARED_ROWS, smaller(runs, 256)));
}

/* Returns the number of rows in the window that starts at `first`. */
static size_t visit_window(run *runs, size_t count, sequence *q, size_t first, size_t block)
{
    bool measured = false;
    FOR_RUNNING (runs, count)
        measured |= r->policy.wants_norms;
    span rows = *pla_sequence_window(q, first, measured);
    const span *window = &rows;

    FOR_RUNNING (runs, count) {
        r->place = 0;
        r->scan.first_visit = r->visits + first;
        if (window->count == q->kept.count && window->count == q->all.count && r->epoch > 1)
            pla_plan_epoch(r, window);
    }
    const bool sharing = count > 1 && q->all.lookahead && !q->values;
    const size_t row_bytes = rows.features * type_size(q->feed->layout.type);
    rows.lookahead = sharing ? 0 : rows.lookahead;
    for (size_t start = 0; start < window->count; start += block) {
        const size_t until = smaller(start + block, window->count);
        FOR_RUNNING (runs, count) {
            if (r->place >= until)
                continue;
            if (sharing)
                pla_prefetch_part(window, row_bytes, until, block, (size_t)(r - runs), count);
            const size_t from = r->place;
            if (!pla_run_advance(r, window, until)) {
                pla_job_fail(r->job, PLA_ERROR_OVERFLOW, pla_sequence_origin(q, first + r->place));
                break;
            }
            pla_policy_review(r, window);
            pla_run_tick(r, r->place - from);
        }
    }
    /* The log points into the window, which the next one may overwrite. */
    if (q->values) {
        FOR_RUNNING (runs, count)
            settle_scan(r);
    }
    return window->count;
}

static size_t count_running(run *runs, size_t count)
{
    size_t running = 0;
    FOR_RUNNING (runs, count)
        running++;
    return running;
}

void pla_schedule_epochs(run *runs, size_t count, sequence *q, uint32_t *order)
{
    const size_t rows = q->all.count;
    const size_t block = block_rows(q->feed, count);
    generator g = {runs->job->options.seed};
    while (count_running(runs, count)) {
        if (order)
            pla_shuffle(&g, rows, order);
        for (size_t first = 0; first < rows && count_running(runs, count);)
            first += visit_window(runs, count, q, first, block);
        FOR_RUNNING (runs, count)
            pla_run_end_epoch(r, rows);
    }
}
