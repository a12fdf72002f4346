/* The L1 penalty of one visit; see scan/shrinkage.h. It has no branches, so that it vectorizes. */
#ifndef PLA_SIMD_TRUNCATION_H
#define PLA_SIMD_TRUNCATION_H

#include "core/simd/words.h"

INLINE void truncate_entries(form f, bool averaged, row x, truncation t, double *restrict w,
                             double *restrict paid, double *restrict sums)
{
    const double spared = t.eager && !f.column_bytes ? NAN : 0;
    for (size_t e = 0; e < x.length; e++) {
        const size_t j = column_at(f, x, e);
        const double before = w[j];
        const double sign = copysign(1, before);
        const double left = fabs(before) - (t.owed + sign * paid[j]) / t.scale;
        const double cut = left <= 0 ? 0 : sign * left;
        const double after =
            (before == 0) | (value_at(f.type, x.values, e) == spared) ? before : cut;
        w[j] = after;
        paid[j] += t.scale * (after - before);
        if (averaged)
            sums[j] += t.scales * (after - before);
    }
}

INLINE void truncate_form(form f, row x, const truncation *t)
{
    if (t->sums)
        truncate_entries(f, true, x, *t, t->w, t->paid, t->sums);
    else
        truncate_entries(f, false, x, *t, t->w, t->paid, NULL);
}

static void truncate_row(form f, row x, const truncation *t)
{
    WITH_FORM(f, truncate_form, x, t);
}

#endif
