/* How every stage makes its updates: through a log, which applies them together and reports them.
 */
#ifndef PLA_SCAN_UPDATES_H
#define PLA_SCAN_UPDATES_H

#include "core/base/monitor.h"
#include "core/data/sequence.h"
#include "core/scan/rule.h"

typedef struct classifier {
    plane plane; /* the rule's own, whenever no stage is at work on it */
    int32_t positive;
    bool from_zero; /* it started with no weights */
    uint64_t updates;
    uint64_t limit;              /* on the updates */
    struct shrinkage *shrinkage; /* NULL, or the penalty's part in its weights */
} classifier;

static inline bool is_running(const classifier *c)
{
    return c->updates < c->limit;
}

enum { LOG_CAPACITY = 64 };

/* Updates of one classifier, in order. The rows are as training sees them. */
typedef struct update_log {
    form form;
    size_t features;
    size_t count;
    const void *values[LOG_CAPACITY];
    const void *columns[LOG_CAPACITY]; /* these two are for sparse rows */
    size_t lengths[LOG_CAPACITY];
    double steps[LOG_CAPACITY];
    uint32_t places[LOG_CAPACITY];
} update_log;

INLINE row logged_row(const update_log *log, size_t i)
{
    return log->form.column_bytes ? (row){log->values[i], log->columns[i], log->lengths[i]}
                                  : (row){log->values[i], NULL, log->features};
}

/* Told of updates once they have reached the classifier. */
typedef void watch_fn(void *context, const classifier *c, const update_log *log);

/* The work of the stages so far. A visit is of one classifier to one row. */
typedef struct tally {
    uint64_t visits; /* that were scored */
    uint64_t mistakes;
    uint64_t checks;    /* that an estimate left to the rule */
    uint64_t reversals; /* those of them where its guess was wrong */
    uint64_t screened;  /* visits that needed no score */
} tally;

typedef struct updater {
    rule rule;
    watch_fn *watch;
    void *context;
    monitor *monitor; /* which learns of a score that is not finite */
    tally tally;
    uint64_t joint_updates; /* that may still be made */

    size_t capacity; /* of the log */
    size_t room;     /* doubles for each standardized row */
    double *scaled;  /* a row for each entry of the log */
    size_t applied;  /* entries that have reached the weights already */
    update_log log;
} updater;

/* Prepares the log for the rows of `q`. Only standardized rows need memory, and a lack of it shows
 * in the pool. */
void pla_updater_attach(updater *u, const sequence *q, pool *memory);

/* p += steps[i] * row i of the log, for each i from `first` to `end` - 1 in turn. */
void pla_add_logged(const rule *r, const update_log *log, const double *steps, size_t first,
                    size_t end, plane *p);

/* Brings the classifier's weights up to date, reports the updates and empties the log. */
void pla_updater_flush(updater *u, classifier *c);

/* The row of a visit. A standardized one lasts until the next call, or else while it is logged. */
INLINE row visited_row(updater *u, const sequence *q, size_t i)
{
    return seen_row(q, i, u->room ? u->scaled + u->log.count * u->room : NULL);
}

INLINE void log_update(updater *u, classifier *c, row x, double step, size_t place)
{
    update_log *log = &u->log;
    const size_t entry = log->count++;
    log->values[entry] = x.values;
    if (x.columns) {
        log->columns[entry] = x.columns;
        log->lengths[entry] = x.length;
    }
    log->steps[entry] = step;
    log->places[entry] = (uint32_t)place;
    c->updates++;
    if (log->count == u->capacity)
        pla_updater_flush(u, c);
}

/* Reports an update that has reached the classifier already. */
INLINE void report_update(updater *u, classifier *c, row x, double step, size_t place)
{
    u->applied++;
    log_update(u, c, x, step, place);
    pla_updater_flush(u, c);
}

/* Logs an update on a visit that is known to be a mistake. */
INLINE void log_mistake(updater *u, classifier *c, const sequence *q, size_t visit)
{
    const size_t i = row_of(q, visit);
    const double y = rule_y(q->data.labels[i], c->positive);
    log_update(u, c, visited_row(u, q, i), rule_step(&u->rule, y, weight_of(&q->data, i, y)),
               place_of(q, visit));
}

#endif
