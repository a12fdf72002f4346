/* The core that the benchmarks run on. */
#ifndef PLA_BENCH_MACHINE_H
#define PLA_BENCH_MACHINE_H

#include "results/results.h"

#include <sched.h>
#include <stdint.h>

typedef struct machine {
    int cpu;                     /* the one that the thread is pinned to, or -1 */
    cpu_set_t allowed;           /* before pinning */
    size_t caches[CACHE_LEVELS]; /* bytes; 0 for a level that the core lacks */
    size_t all_caches;           /* L2 and L3, summed over the machine */
    bool caches_assumed;
    bool emulated;
    int cycle_counter; /* a file descriptor, or -1 */
} machine;

/* Pins the thread where it runs, and inspects that core. */
void machine_open(machine *m);
void machine_close(machine *m);

/* Moves the calling thread. */
bool pin_to(int cpu);

/* New threads inherit the pinning, so a row with several has to lift it. */
void machine_pin(const machine *m, bool pinned);

/* Cycles so far, or 0 without hardware counters. */
uint64_t machine_cycles(const machine *m);

/* Adds facts for a reader to a JSON object. None of them identifies the host. */
void machine_describe(const machine *m, json_t *facts);

#endif
