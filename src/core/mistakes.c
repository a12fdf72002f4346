/* The two schedules that look for mistakes first, and update afterwards. */
#include "schedule.h"

#include <string.h>

/* Rows tried at random, per row of data, before all the mistakes are listed. */
enum { ROWS_PER_DRAW = 16 };

typedef struct search {
    run *run;
    sequence *rows;
    referee referee;
    uint64_t *marks; /* a bit for each row that is a mistake */
} search;

static bool open_search(search *s, run *r, sequence *q)
{
    *s = (search){.run = r, .rows = q};
    s->marks = pla_pool_array(&r->memory, q->all.count / BLOCK_ROWS + 2, sizeof *s->marks);
    pla_referee_open(&s->referee, q->feed, r->outcome->positive, r->job->options.margin, false,
                     &r->memory);
    if (r->memory.failed)
        pla_job_fail(r->job, PLA_ERROR_MEMORY, 0);
    return !r->memory.failed;
}

/* The mistakes among `count` rows from `first` in a window at `place`, less those of weight 0. */
static uint64_t find_mistakes(search *s, const span *window, size_t place, size_t first,
                              size_t count)
{
    uint64_t found = 0;
    const size_t judged = pla_referee_judge(&s->referee, window, first, count, &found);
    if (judged < count)
        pla_job_fail(s->run->job, PLA_ERROR_OVERFLOW, place + first + judged);
    for (size_t i = 0; window->weights && i < count; i++)
        found &= ~((uint64_t)(step_of(&s->run->scan, window, first + i) == 0) << i);
    return found;
}

static size_t mark_mistakes(search *s)
{
    const size_t rows = s->rows->all.count;
    memset(s->marks, 0, (rows / BLOCK_ROWS + 1) * sizeof *s->marks);
    pla_referee_follow(&s->referee, s->run->plane);
    size_t total = 0;
    const span *window;
    for (size_t place = 0; place < rows && is_running(s->run); place += window->count) {
        window = pla_sequence_window(s->rows, place, true);
        for (size_t i = 0, count; i < window->count; i += count) {
            const size_t bit = (place + i) % BLOCK_ROWS;
            count = smaller(BLOCK_ROWS - bit, window->count - i);
            const uint64_t found = find_mistakes(s, window, place, i, count);
            s->marks[(place + i) / BLOCK_ROWS] |= found << bit;
            total += (size_t)__builtin_popcountll(found);
        }
        pla_run_tick(s->run, window->count);
    }
    return total;
}

static void update_on(search *s, size_t row, uint64_t visit)
{
    run *r = s->run;
    const span *one = pla_sequence_row(s->rows, row);
    r->scan.first_visit = visit;
    log_update(&r->scan, one, 0, step_of(&r->scan, one, 0));
    if (r->scan.log.count == r->scan.log_limit || s->rows->values)
        pla_run_settle(r, BY_NOBODY_YET);
}

void pla_schedule_batches(run *r, sequence *q)
{
    search s;
    if (!open_search(&s, r, q))
        return;
    while (is_running(r)) {
        mark_mistakes(&s);
        for (size_t first = 0; first < q->all.count; first += BLOCK_ROWS) {
            uint64_t marks = s.marks[first / BLOCK_ROWS];
            for (; marks && is_running(r); marks &= marks - 1) {
                const size_t row = first + (size_t)__builtin_ctzll(marks);
                update_on(&s, row, r->visits + row);
            }
        }
        pla_run_settle(r, BY_NOBODY_YET);
        if (is_running(r))
            pla_run_end_epoch(r, q->all.count);
    }
}

static size_t nth_mark(const uint64_t *marks, size_t n)
{
    size_t word = 0;
    for (; n >= (size_t)__builtin_popcountll(marks[word]); word++)
        n -= (size_t)__builtin_popcountll(marks[word]);
    uint64_t bits = marks[word];
    for (; n > 0; n--)
        bits &= bits - 1;
    return word * BLOCK_ROWS + (size_t)__builtin_ctzll(bits);
}

/* A uniformly chosen mistake, or SIZE_MAX. The first mistake among rows drawn at random is as
 * uniform as one drawn from the full list, and is found much sooner. */
static size_t draw_mistake(search *s, generator *g)
{
    const size_t rows = s->rows->all.count;
    s->referee.plane = s->run->plane;
    for (size_t draws = 0; draws <= rows / ROWS_PER_DRAW; draws++) {
        const size_t row = random_below(g, (uint32_t)rows);
        pla_run_tick(s->run, 8);
        if (find_mistakes(s, pla_sequence_row(s->rows, row), row, 0, 1))
            return row;
    }
    const size_t mistakes = mark_mistakes(s);
    return mistakes ? nth_mark(s->marks, random_below(g, (uint32_t)mistakes)) : SIZE_MAX;
}

void pla_schedule_random(run *r, sequence *q)
{
    search s;
    if (!open_search(&s, r, q))
        return;
    generator g = {r->job->options.seed};
    while (is_running(r)) {
        const size_t row = draw_mistake(&s, &g);
        if (row == SIZE_MAX) {
            r->stopped = true;
            r->outcome->stop = PLA_STOP_SEPARATED;
            r->epoch--; /* only updates count */
            return;
        }
        update_on(&s, row, r->visits);
        pla_run_settle(r, BY_NOBODY_YET);
        if (is_running(r))
            pla_run_end_epoch(r, 1);
    }
}
