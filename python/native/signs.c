/* Sorting unsorted rows takes several times as long as predicting two classes on them, and only a
 * score near 0 has a sign that depends on the order of its sum.
 *
 * Any order, with repeated columns added up first or not, is within (n + 1) 2^-53 of the sum of the
 * products' magnitudes, and underflow adds under DBL_MIN. The band is twice what two orders need.
 */
#include "signs.h"

#include <float.h>
#include <math.h>

enum { SHORT_ROW = 256 }; /* entries, which are put in order by comparing each pair */

static bool lies_within(const pla_matrix *x, size_t entries)
{
    const uint32_t *starts = (const void *)x->starts;
    const uint32_t features = (uint32_t)x->features;
    uint32_t outside = 0;
    for (size_t i = 0; i < x->rows; i++)
        outside |= starts[i] > starts[i + 1];
    for (size_t e = 0; e < entries; e++)
        outside |= x->columns[e] >= features;
    return !outside;
}

/* The sum in the order of the columns, or NaN if one repeats or the row is long. */
static double ordered_sum(size_t n, const uint32_t *columns, const double *values, const double *w)
{
    double products[SHORT_ROW] = {0};
    size_t ranks = 0;
    for (size_t e = 0; e < n && n <= SHORT_ROW; e++) {
        size_t rank = 0;
        for (size_t other = 0; other < n; other++)
            rank += columns[other] < columns[e];
        products[rank] = w[columns[e]] * values[e];
        ranks += rank;
    }
    double sum = ranks == n * (n - 1) / 2 ? 0 : NAN;
    for (size_t rank = 0; rank < n && !isnan(sum); rank++)
        sum += products[rank];
    return sum;
}

bool find_signs(const pla_model *model, const pla_matrix *x, size_t entries, int32_t *above)
{
    if (x->type != (PLA_F64 | PLA_INDEX_32) || pla_model_classifiers(model) != 1 ||
        pla_model_features(model) != x->features || !lies_within(x, entries))
        return false;
    const uint32_t *starts = (const void *)x->starts;
    const uint32_t *columns = x->columns;
    const double *values = x->values;
    const double *w = pla_model_weights(model);
    const double bias = *pla_model_bias(model);
    for (size_t i = 0; i < x->rows; i++) {
        double sum = 0;
        double size = 0;
        for (size_t e = starts[i]; e < starts[i + 1]; e++) {
            sum += w[columns[e]] * values[e];
            size += fabs(w[columns[e]] * values[e]);
        }
        const uint32_t n = starts[i + 1] - starts[i];
        if (!(fabs(sum + bias) > 4 * size * (n + 1.0) * 0x1p-53 + DBL_MIN))
            sum = ordered_sum(n, columns + starts[i], values + starts[i], w);
        if (!isfinite(sum + bias))
            return false;
        above[i] = sum + bias > 0;
    }
    return true;
}
