/* A process on each other CPU, with its own copy of a trial's state. */
#ifndef PLA_BENCH_WORKERS_H
#define PLA_BENCH_WORKERS_H

#include "measure/session.h"

typedef struct workers {
    const trial *trial;
    const contender *who;
    int sockets[CPU_SETSIZE];
    size_t count;
    double wall, cpu; /* seconds, summed over the worker that waited longest in each run */
} workers;

void workers_start(workers *w, const machine *m, trial *t, const contender *who);
void workers_stop(workers *w);

/* The caller and each worker run that many iterations. Returns when the last has finished. */
void workers_run(workers *w, uint64_t iterations);

#endif
