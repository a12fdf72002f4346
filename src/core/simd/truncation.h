/* The L1 penalty of one visit; see scan/shrinkage.h. It has no branches, so that it vectorizes. */
#ifndef PLA_SIMD_TRUNCATION_H
#define PLA_SIMD_TRUNCATION_H

#include "core/simd/words.h"

enum { GATHERED = 64 }; /* weights of a sparse row, which are truncated side by side */

/* Weights that meet the value `spared` are left alone. */
INLINE void truncate_weights(pla_type type, size_t n, const void *values, double spared,
                             bool averaged, truncation t, double *restrict w, double *restrict paid,
                             double *restrict sums)
{
    for (size_t j = 0; j < n; j++) {
        const double before = w[j];
        const double sign = copysign(1, before);
        const double left = fabs(before) - (t.owed + sign * paid[j]) / t.scale;
        const double cut = left <= 0 ? 0 : sign * left;
        const double moved = before == 0 ? before : cut;
        const double after = values && value_at(type, values, j) == spared ? before : moved;
        w[j] = after;
        paid[j] += t.scale * (after - before);
        if (averaged)
            sums[j] += t.scales * (after - before);
    }
}

/* Most weights are 0, and have nothing to pay with. */
INLINE void truncate_entries(form f, row x, const truncation *t)
{
    for (size_t e = 0; e < x.length;) {
        size_t features[GATHERED];
        double w[GATHERED];
        double paid[GATHERED];
        size_t count = 0;
        for (const size_t end = smaller(e + GATHERED, x.length); e < end; e++) {
            features[count] = column_at(f, x, e);
            count +=
                (size_t)(t->w[features[count]] != 0) & (size_t)(value_at(f.type, x.values, e) != 0);
        }
        const size_t padded = round_up(count, F64_LANES);
        for (size_t i = 0; i < padded; i++) {
            w[i] = t->w[features[smaller(i, count - 1)]];
            paid[i] = t->paid[features[smaller(i, count - 1)]];
        }
        for (size_t i = 0; i < padded; i += F64_LANES)
            truncate_weights(PLA_F64, F64_LANES, NULL, 0, false, *t, w + i, paid + i, NULL);
        for (size_t i = 0; i < count; i++) {
            if (t->sums)
                t->sums[features[i]] += t->scales * (w[i] - t->w[features[i]]);
            t->w[features[i]] = w[i];
            t->paid[features[i]] = paid[i];
        }
    }
}

INLINE void truncate_form(form f, row x, const truncation *t)
{
    const double spared = t->eager ? NAN : 0;
    if (f.column_bytes)
        truncate_entries(f, x, t);
    else if (t->sums)
        truncate_weights(f.type, x.length, x.values, spared, true, *t, t->w, t->paid, t->sums);
    else
        truncate_weights(f.type, x.length, x.values, spared, false, *t, t->w, t->paid, NULL);
}

static void truncate_row(form f, const row *x, const truncation *t)
{
    WITH_FORM(f, truncate_form, *x, t);
}

#endif
