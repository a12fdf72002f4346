/* The screen: while the weights stay near a snapshot, rows far on the right side need no score. */
#ifndef PLA_SCAN_SCREEN_H
#define PLA_SCAN_SCREEN_H

#include "core/scan/judge.h"

typedef struct screen {
    size_t features;
    plane snapshot;
    double snapshot_squared; /* |(w, bias)|^2 of the snapshot; 0 before the first */
    double radius;           /* rows are left out if their margin under the snapshot passes this */
    double room; /* how far the weights may move while that holds; the list needs some */

    bool listed;
    sequence near; /* the rest */
    packed_rows packed;
    budget *spare;
    pool list;

    /* What the weights have done since the snapshot, from which the next is chosen. */
    plane sum;
    size_t sightings;
    double widest; /* the radius that would have held at every sighting */
} screen;

/* A lack of memory shows in the pool. */
void pla_screen_open(screen *sc, size_t features, budget *spare, pool *memory);

/* Drops the list. This must be done before the screen or the packed rows go. */
void pla_screen_clear(screen *sc);

/* Notes new weights, and sets the room. */
void pla_screen_watch(screen *sc, plane p, double margin);

/* Takes a new snapshot, and lists the judge's rows near its plane unless they are more than `most`.
 * `e` is room for an estimator. The screen must then see the weights again. */
void pla_screen_rebuild(screen *sc, judge *j, estimator *e, size_t most);

/* The first listed visit at or after `place`. */
size_t pla_screen_find(const screen *sc, size_t place);

#endif
