/* Screening: while the weights stay near a snapshot, rows far on the right side need no score. */
#ifndef PLA_CORE_SCREEN_H
#define PLA_CORE_SCREEN_H

#include "filter.h"
#include "pool.h"

typedef struct screen {
    size_t features;
    size_t sharers; /* the screens whose lists must together stay within a few words per row */
    plane snapshot;
    double snapshot_squared; /* |(w, bias)|^2 of the snapshot; 0 before the first */
    double radius;           /* rows are left out if their margin under the snapshot passes this */
    span kept;               /* the rest; `places` is NULL while there is no such list */

    /* For a sieve: at most y (v . x) under the snapshot v, by place. NULL unless it is
     * asked for. */
    float *anchors;
    bool anchored;
    double multiple; /* of the snapshot that lies nearest to the weights; 0 if it is far off */

    /* What the weights have done since the snapshot, from which the next is chosen. */
    plane sum;
    size_t sightings;
    double widest; /* the radius that would have held at every sighting */

    float *shadow;
    pool lists;
} screen;

void pla_screen_open(screen *sc, size_t features, size_t sharers, pool *memory);
void pla_screen_close(screen *sc);

/* Notes new weights of the given |(w, bias)|. Returns how far they may move before a row that is
 * left out could be a mistake; unless that is above 0, the list may not be used. */
double pla_screen_watch(screen *sc, plane p, double length, double margin);

/* Takes a new snapshot, and lists the rows of `all` near its plane unless they are too many. It
 * fills `anchors` if there is such an array. */
void pla_screen_rebuild(screen *sc, const backend *b, const layout *l, const span *all,
                        int32_t positive, double margin);

/* The first kept row at or after `place`. It is quick if that is `guess`. */
size_t pla_screen_find(const screen *sc, size_t place, size_t guess);

#endif
