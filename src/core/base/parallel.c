#include "core/base/parallel.h"

#include <pthread.h>
#include <stdbool.h>

/* A few hundred microseconds, against a few tens to start and join a thread. */
static const double WORK_PER_THREAD = 2e6;

typedef struct share {
    unsigned threads;
    size_t first;
    size_t end;
    range_fn *work;
    void *context;
} share;

unsigned pla_useful_threads(unsigned threads, size_t count, double cost)
{
    if (threads > count)
        threads = (unsigned)count;
    const double paid_for = (double)count * cost / WORK_PER_THREAD;
    if (threads > paid_for)
        threads = (unsigned)paid_for;
    return threads ? threads : 1;
}

/* Hands half of its threads on, and keeps the rest. A new thread inherits the
 * floating-point mode. */
static void *run_share(void *argument) // NOLINT(misc-no-recursion): as deep as log2(threads)
{
    share mine = *(const share *)argument;
    if (mine.threads <= 1) {
        mine.work(mine.context, mine.first, mine.end);
        return NULL;
    }
    share other = mine;
    other.threads = mine.threads / 2;
    other.first = mine.end - (size_t)((unsigned long long)(mine.end - mine.first) * other.threads /
                                      mine.threads);
    mine.threads -= other.threads;
    mine.end = other.first;

    pthread_t thread;
    const bool started = pthread_create(&thread, NULL, run_share, &other) == 0;
    run_share(&mine);
    if (started)
        pthread_join(thread, NULL);
    else
        run_share(&other);
    return NULL;
}

void pla_parallel(unsigned threads, size_t count, range_fn *work, void *context)
{
    run_share(&(share){threads, 0, count, work, context});
}
