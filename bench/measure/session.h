/* One run of the harness. It measures a trial at a time, so that only one set of data is in
 * memory, and gathers the result file. */
#ifndef PLA_BENCH_SESSION_H
#define PLA_BENCH_SESSION_H

#include "measure/machine.h"

/* Each suite holds what the one before it does, and more. */
typedef enum suite { SUITE_QUICK, SUITE_DEFAULT, SUITE_FULL, NO_SUITE } suite;

/* One way to do a trial's work: pla on some backend, or a peer. */
typedef struct contender {
    const char *name;
    bool peer;
    const char *backend; /* selected while it runs; a peer with one competes with that one only */
    unsigned threads;
    bool by_class;      /* a training loop that takes one class after another */
    const void *method; /* for the trial's own use */
} contender;

enum { MOST_CONTENDERS = 24 };

/* One piece of work, done by each contender. A row is named GROUP/POINT/CONTENDER, and a group's
 * name has two parts. */
typedef struct trial {
    const char *name; /* GROUP/POINT */
    suite from;       /* the first that has it; those of the scores are in every suite */
    contender contenders[MOST_CONTENDERS];
    size_t count;

    void *state;
    void (*run)(void *state, const contender *who, uint64_t iterations);
    /* Whether the run just made was right. It may set a checksum of the result. NULL for a probe,
     * which has no result. */
    bool (*verify)(void *state, const contender *who, uint64_t *checksum);
    /* If set, it makes the state one process's own, before all cores run a copy each. */
    void (*separate)(struct trial *t, const machine *m);

    double items, flops, bytes;   /* per iteration; read once every contender is verified */
    const char *bandwidth, *peak; /* the trials that measure this one's limits, or NULL */
} trial;

typedef struct session {
    suite suite;
    bool listing;
    int repetitions, iterations; /* from Google Benchmark's flags, or 0 */
    double min_seconds;
    machine machine;

    const char *backend; /* the best, or the one that PLA_BACKEND names */
    const char *filter;
    size_t selected, wrong;
    json_t *facts; /* an object of text, which the caller may add to */
    json_t *context, *entries, *rows;
} session;

/* The fields above `backend` are the caller's to set first. */
void session_open(session *s, const char *filter);

/* Ends the session, and returns the result file. */
json_t *session_close(session *s);

/* Adds all cores to a trial of the scores, and drops the contenders that the suite or the filter
 * leaves out. If it returns true, the caller makes the data and then measures or skips the trial.
 * Either ends the trial, and releases all that was kept. */
bool session_select(session *s, trial *t);
void session_measure(session *s, trial *t);
void session_skip(session *s, const trial *t, const char *reason);

void trial_enter(trial *t, contender who);

/* Enters pla on every available backend, or on the best alone unless the scores need the trial. */
void trial_enter_pla(const session *s, trial *t, bool every_backend);

/* Folds bytes into a checksum, which starts at 0. */
void checksum_add(uint64_t *checksum, const void *bytes, size_t size);

#endif
