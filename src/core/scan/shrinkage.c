#include "core/scan/shrinkage.h"

#include "core/base/options.h"

#include <math.h>

void pla_shrinkage_open(classifier *c, size_t features, const pla_options *o, double *sums,
                        pool *memory)
{
    shrinkage *s = c->shrinkage = pla_pool_array(memory, 1, sizeof *s);
    if (!s)
        return;
    *s = (shrinkage){{c->plane.w, .scale = 1, .eager = o->eager_l1},
                     pla_simd(),
                     .decay = fmax(0, 1 - (1 - l1_share(o)) * o->eta * o->alpha),
                     .charge = l1_share(o) * o->eta * o->alpha,
                     .features = features,
                     .has_list = c->from_zero};
    s->state.sums = sums;
    if (s->charge > 0)
        s->state.paid = pla_pool_sparse_zeros(memory, features, sizeof *s->state.paid);
    s->list = pla_pool_sparse_zeros(memory, features, sizeof *s->list);
    s->is_listed = pla_pool_sparse_zeros(memory, features, sizeof *s->is_listed);
}

static void list_feature(shrinkage *s, size_t j)
{
    if (!s->is_listed[j])
        s->list[s->listed++] = (uint32_t)j;
    s->is_listed[j] = true;
}

/* A weight underflows, and leaves the list, within 70 of these after its last update. */
void pla_shrinkage_multiply_in(shrinkage *s)
{
    truncation *t = &s->state;
    for (size_t j = 0; !s->has_list && j < s->features; j++)
        if (t->w[j] != 0)
            list_feature(s, j);
    const size_t count = s->listed;
    s->listed = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t j = s->list[i];
        if (t->sums)
            t->sums[j] -= t->scales * t->w[j];
        t->w[j] = t->w[j] * t->scale + 0;
        s->is_listed[j] = false;
        if (t->w[j] != 0)
            list_feature(s, j);
    }
    s->has_list = true;
    t->scale = 1;
    t->scales = 0;
}

INLINE void add_entries(form f, row x, double factor, double *w)
{
    for (size_t e = 0; f.column_bytes && e < x.length; e++)
        w[column_at(f, x, e)] += factor * value_at(f.type, x.values, e);
}

static void add_row(const shrinkage *s, form f, row x, double factor, double *w)
{
    if (f.column_bytes)
        WITH_FORM(f, add_entries, x, factor, w);
    else
        s->kernels->rows[f.type].add_rows(1, &x.values, &factor, x.length, w);
}

bool pla_shrinkage_update(classifier *c, const rule *r, form f, row x, double step)
{
    shrinkage *s = c->shrinkage;
    const truncation *t = &s->state;
    const double factor = step / t->scale;
    add_row(s, f, x, factor, t->w);
    if (t->sums)
        add_row(s, f, x, t->scales * factor, t->sums);
    c->plane.bias += step * r->bias_input;
    s->has_list &= f.column_bytes != 0;
    for (size_t e = 0; s->has_list && s->decay < 1 && e < x.length; e++)
        list_feature(s, column_at(f, x, e));
    return isfinite(factor);
}
