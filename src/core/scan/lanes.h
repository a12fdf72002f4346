/* Sparse rows against several classifiers, with one in each vector lane. An entry then reads
 * adjacent floats, and only the doubtful lanes go to the rule. simd/lanes.h has the bound. */
#ifndef PLA_SCAN_LANES_H
#define PLA_SCAN_LANES_H

#include "core/scan/lead.h"
#include "core/scan/updates.h"
#include "core/simd/kernels.h"

/* The classifiers in turn, in groups for one backend. All but the last group are full. */
typedef struct lane_groups {
    const simd *kernels;
    bool few_written;
    size_t count;
    lanes of[];
} lane_groups;

/* Lanes of zeros for `count` classifiers, or NULL if memory runs out. */
lane_groups *pla_lanes_open(size_t features, size_t count, bool few_written, pool *memory);

/* Sets the lane of classifier k, which holds zeros, to the bias of `p` and to its weights for the
 * features from `first` to `end` - 1. */
void pla_lanes_set(lane_groups *groups, size_t k, plane p, size_t first, size_t end);

/* Sets the lanes of zeros to the classifiers. */
void pla_lanes_follow(lane_groups *groups, size_t features, const classifier *classifiers,
                      size_t count);

/* Makes the visits from `first` to `end` - 1 with every classifier that is running. */
void pla_lanes_scan(lane_groups *groups, updater *u, classifier *classifiers, const sequence *q,
                    size_t first, size_t end);

/* Ranks every classifier but the one that is `apart`, which may be none of them. */
lead pla_lanes_lead(const lane_groups *groups, lanes_row r, size_t apart);

/* As pla_joint_scan. */
size_t pla_lanes_scan_jointly(lane_groups *groups, updater *u, classifier *set, size_t count,
                              const sequence *q, size_t visit, size_t end);

enum { ENTRIES_AHEAD = 24 }; /* whose weights are in flight from memory */

/* `length` columns, from `skipped` entries after the start of row i, or as near as there are. */
INLINE const void *columns_ahead(const matrix *x, size_t length, size_t i, size_t skipped)
{
    const size_t last = index_at(x->start_bytes, x->starts, x->rows) - length;
    const size_t start = smaller(index_at(x->start_bytes, x->starts, i) + skipped, last);
    return (const char *)x->columns + start * x->form.column_bytes;
}

#endif
