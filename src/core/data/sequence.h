/* Rows as training sees them: in the order of their visits, and standardized if that is asked. */
#ifndef PLA_DATA_SEQUENCE_H
#define PLA_DATA_SEQUENCE_H

#include "core/data/scaling.h"

typedef struct sequence {
    samples data;
    scaling scaling;
    size_t count;           /* of visits */
    const uint32_t *order;  /* the row of each visit; NULL for 0, 1, 2 and so on */
    const uint32_t *places; /* for a part of an epoch: where in the epoch each visit falls */
} sequence;

static inline sequence in_row_order(const samples *data, scaling s)
{
    return (sequence){*data, s, data->x.rows, NULL, NULL};
}

INLINE size_t row_of(const sequence *q, size_t visit)
{
    return q->order ? q->order[visit] : visit;
}

INLINE size_t place_of(const sequence *q, size_t visit)
{
    return q->places ? q->places[visit] : visit;
}

enum { SHUFFLED_AHEAD = 8 }; /* visits, to hide the jump to each row */

/* A fixed number of lines, and the last, since a loop's length would be mispredicted. */
INLINE void prefetch_start(const void *start, size_t bytes, size_t lines)
{
    for (size_t line = 0; line < lines; line++)
        __builtin_prefetch((const char *)start + smaller(line * CACHE_LINE, bytes));
    __builtin_prefetch((const char *)start + bytes);
}

INLINE void prefetch_visit(form f, const sequence *q, size_t visit)
{
    if (!q->order || visit + (size_t)2 * SHUFFLED_AHEAD >= q->count)
        return;
    const matrix *x = &q->data.x;
    const size_t later = q->order[visit + (size_t)2 * SHUFFLED_AHEAD];
    const size_t soon = q->order[visit + SHUFFLED_AHEAD];
    const row next = rows_as(f, x, soon, soon + 1);
    __builtin_prefetch(q->data.labels + later);
    prefetch_start(next.values, next.length * type_size(f.type), f.column_bytes ? 4 : 2);
    if (f.column_bytes) {
        __builtin_prefetch((const char *)x->starts + later * x->start_bytes);
        prefetch_start(next.columns, next.length * f.column_bytes, 2);
    }
}

static inline form seen_form(const sequence *q)
{
    return (form){q->scaling.sd ? PLA_F64 : q->data.x.form.type, q->data.x.form.column_bytes};
}

/* The doubles that seen_row needs as room. */
size_t pla_sequence_room(const sequence *q);

/* Row i, in the seen form. */
INLINE row seen_row(const sequence *q, size_t i, double *room)
{
    row x = row_at(&q->data.x, i);
    if (q->scaling.sd) {
        pla_scaling_apply(q->scaling, q->data.x.form, x, room);
        x.values = room;
    }
    return x;
}

#endif
