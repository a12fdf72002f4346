#include "core/scan/updates.h"

#include "core/simd/kernels.h"

enum { SCALED_DOUBLES = 4096 }; /* of logged rows: they stay in the first cache */

void pla_updater_attach(updater *u, const sequence *q, pool *memory)
{
    u->log.form = seen_form(q);
    u->log.features = q->data.x.features;
    u->log.count = u->applied = 0;
    u->capacity = LOG_CAPACITY;
    u->room = q->scaling.sd ? larger(pla_sequence_room(q), 1) : 0;
    if (u->room) {
        u->capacity = smaller(larger(SCALED_DOUBLES / u->room, 1), LOG_CAPACITY);
        u->scaled = pla_pool_array(memory, u->capacity * u->room, sizeof *u->scaled);
    }
}

INLINE void add_each(form f, const rule *r, const update_log *log, const double *steps,
                     size_t first, size_t end, plane *p)
{
    for (size_t i = first; i < end && f.column_bytes; i++)
        rule_update(f, r, logged_row(log, i), steps[i], p);
}

void pla_add_logged(const rule *r, const update_log *log, const double *steps, size_t first,
                    size_t end, plane *p)
{
    if (log->form.column_bytes) {
        WITH_FORM(log->form, add_each, r, log, steps, first, end, p);
        return;
    }
    pla_simd()->rows[log->form.type].add_rows(end - first, log->values + first, steps + first,
                                              log->features, p->w);
    double bias = p->bias;
    for (size_t i = first; i < end; i++)
        bias += steps[i] * r->bias_input;
    p->bias = bias;
}

void pla_updater_flush(updater *u, classifier *c)
{
    update_log *log = &u->log;
    if (log->count == 0)
        return;
    if (u->applied < log->count)
        pla_add_logged(&u->rule, log, log->steps, u->applied, log->count, &c->plane);
    u->tally.mistakes += log->count;
    u->watch(u->context, c, log);
    log->count = u->applied = 0;
}
