/* How far the threads of one call have come, and the first failure, which stops them all. */
#ifndef PLA_BASE_MONITOR_H
#define PLA_BASE_MONITOR_H

#include <pla/pla.h>

#include <pthread.h>
#include <stdatomic.h>

/* The multiply-adds between two reports: a few milliseconds. */
#define WORK_PER_REPORT 2e7

typedef struct monitor {
    pla_progress_fn *report; /* may be NULL */
    void *context;
    _Atomic pla_status status;
    size_t detail;        /* of the failure: the row that overflowed, or the bytes refused */
    pthread_mutex_t lock; /* guards `done`, and the callback */
    double done;
} monitor;

#define MONITOR(report, context) ((monitor){report, context, .lock = PTHREAD_MUTEX_INITIALIZER})

static inline bool has_failed(const monitor *m)
{
    return atomic_load_explicit(&m->status, memory_order_relaxed) != PLA_OK;
}

void pla_monitor_fail(monitor *m, pla_status status, size_t detail);

/* Adds to the fraction that is done and tells the caller, who may cancel. */
void pla_monitor_advance(monitor *m, double gained);

#endif
