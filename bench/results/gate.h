/* Whether pla is slower in B than in A, on what should be one machine. */
#ifndef PLA_BENCH_GATE_H
#define PLA_BENCH_GATE_H

#include "results/pairing.h"

typedef enum gate_status { GATE_PASSED, GATE_INCONCLUSIVE, GATE_FAILED } gate_status;

typedef struct ruling {
    gate_status status;
    const char *reason;
} ruling;

/* Marks the matches that are slower by more than `percent`. */
ruling gate_judge(pairing *p, double percent);

#endif
