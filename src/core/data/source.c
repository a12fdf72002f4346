#include "core/data/source.h"

#include "core/data/copies.h"

#include <unistd.h>

enum { SMALL_BYTES = 64 << 20 }; /* which any machine can spare, so that it need not be asked */

enum { LEAST_BYTES = 1 << 20 }; /* so that small data is packed once, however it grows */

/* Of the budget, for the screens' lists, which are read far more often than the rest. */
enum { RESERVED_PART = 8 };

/* Mapped data may be larger than memory, and then so might a copy of a part of it. */
static size_t copy_budget(const matrix *x, size_t limit)
{
    const size_t bytes = smaller(larger(matrix_bytes(x), LEAST_BYTES), limit);
    if (bytes < SMALL_BYTES)
        return bytes;
    return smaller(bytes, (size_t)sysconf(_SC_PHYS_PAGES) / 4 * (size_t)sysconf(_SC_PAGESIZE));
}

void pla_source_start(source *s, sequence rows, size_t limit)
{
    limit = copy_budget(&rows.data.x, limit);
    *s = (source){rows, limit, limit, .lock = PTHREAD_MUTEX_INITIALIZER};
    pla_sequence_scale_once(&s->rows, &s->spare, &s->memory);
}

void pla_source_finish(source *s)
{
    pla_pool_release(&s->memory);
    pthread_mutex_destroy(&s->lock);
}

packed_rows pla_source_packed(source *s, packing p, keeping how)
{
    pthread_mutex_lock(&s->lock);
    packed_rows *packed = &s->copies[p];
    if (!packed->rows)
        *packed = pla_packed_rows(&s->rows, p);
    if (how != KEEP_NONE && !packed->kept_rows) {
        const size_t reserved =
            how == KEEP_ALL ? 0 : pla_budget_take(&s->spare, s->limit / RESERVED_PART, 0, 1);
        pla_packed_keep(packed, &s->spare, &s->memory);
        s->spare += reserved;
    }
    const packed_rows result = *packed;
    pthread_mutex_unlock(&s->lock);
    return result;
}
