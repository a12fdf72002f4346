/* The bound.
 *
 * Count the bias as a weight on an input of 1, and write u = 2^-24. Let w be the rule's weights and
 * x a row, and v and p what stand for them: the estimator and the packed row. These hold:
 *
 *     error >= |v - w|      length >= |v|, |w|      norm >= |x|, |p|, 1
 *
 * and `residual` covers what rounding to integers took from the row. By Cauchy-Schwarz,
 *
 *     |v . p - w . x|  <=  |v - w| |p| + |w| |p - x|,
 *
 * and a relative error of e in each term of a score moves it by at most e * length * norm:
 *
 *     the rule's own sum, (n + 2) 2^-53 for n <= 2^20                          under 1 u
 *     narrowing x to float, and the two roundings in a residual                      3 u
 *     a sum in which a product meets at most D roundings, fused or not               D u
 *     for integers, converting their exact sums and their two scales                 3 u
 *     adding the bias                                                                1 u
 *     three roundings of the margin, which above 1.3 length * norm no score nears    4 u
 *
 * Since (D + 12) u < 1/15, a quarter more covers the higher orders. That is the `precision`.
 *
 * An update by a step s adds |s| |p - x| to the error, and 3 u |s| norm for rounding s, its
 * products and the sums that they lengthen: both are within |s| (residual + precision * norm).
 * Rounding the new v and w also adds under UPDATE_ROUNDING of their former length. Integers round
 * the step and the products too, which integers_add counts. The length grows by |s| norm and by all
 * of that.
 *
 * The bound is itself kept in floats, through at most 2 MAX_BLOCK updates, and so may fall short by
 * 2^-11 of itself. Every term is stated a hundredth or more too large for that.
 *
 * Underflow adds up to 2^-149 to an operation, where the above allows only a relative error. For a
 * weight that is multiplied by at most the norm, and for a step by 2^64 times that: under 2^-70 in
 * all, which is the least error.
 *
 * Overflow: a finite norm is under 2^65, and a scan stops before the length passes about 2^60, so
 * no sum passes 2^126, here or in the rule. Any other norm, as of a row with NaN or infinity, makes
 * the band infinite or NaN, and nothing is sure. */
#include "core/scan/estimator.h"

#include <math.h>

#define LEAST_ERROR 0x1p-70
#define HEADROOM 1.5 /* weights that are to move at all may grow by this, as after a heavy row */
#define LEAST_UNIT 0x1p-60 /* times a row's scale, this does not underflow */

estimator *pla_estimators_open(packing p, size_t features, size_t count, pool *memory)
{
    const size_t bytes =
        round_up(features * (has_integers(p) ? sizeof(int16_t) : sizeof(float)), CACHE_LINE);
    estimator *set = pla_pool_zeros(memory, count, sizeof *set);
    char *weights = pla_pool_zeros(memory, count, bytes);
    for (size_t k = 0; set && weights && k < count; k++)
        set[k].w = weights + k * bytes;
    return weights ? set : NULL;
}

static double power_at_least(double value)
{
    int exponent;
    return frexp(value, &exponent) == 0.5 ? value : ldexp(1, exponent);
}

/* Returns how far the weights moved, at most. Three roundings of a float of under 2^15 come first,
 * and add under a hundredth of a unit. With a power of two for the unit, rows that were bytes to
 * begin with usually give whole numbers, and then nothing is lost. */
static double set_integers(estimator *e, packing p, size_t features, const double *w, double growth)
{
    const double magnitude = pla_magnitude(PLA_F64, features, w);
    const double reach = (growth > 0 && p != AS_BYTES ? HEADROOM : 1) * magnitude + growth;
    const double unit = fmax(fmax(LEAST_UNIT, e->least_unit), reach / (INT16_MAX - 2));
    e->unit = (float)(p == AS_BYTES ? power_at_least(unit) : unit);
    e->range = INT16_MAX - 1 - (int32_t)(magnitude / e->unit);
    const bool rounded = pla_simd()->to_integers(features, w, e);
    return (rounded || p != AS_BYTES ? 0.51 * e->unit : 0) * sqrt((double)features);
}

void pla_estimator_set(estimator *e, packing p, size_t features, plane weights, double growth)
{
    const double length =
        sqrt(pla_dot_f64(features, weights.w, weights.w) + weights.bias * weights.bias);
    if (!(length < MAX_ESTIMATED_LENGTH)) {
        e->error = INFINITY;
        e->room = -1;
        return;
    }
    double error = 0x1p-24 * length;
    if (has_integers(p))
        error += set_integers(e, p, features, weights.w, fmin(growth, MAX_ESTIMATED_LENGTH));
    else
        pla_simd()->to_floats(features, weights.w, e->w);
    e->bias = (float)weights.bias;
    e->error = (float)(1.01 * error + LEAST_ERROR);
    e->length = (float)length + e->error;
    e->room = MAX_ESTIMATED_LENGTH - e->length;
}

scan_rule pla_scan_rule(const rule *r, const packed_rows *p, pool *memory)
{
    const matrix *x = &p->rows->data.x;
    const size_t roundings = summation_depth(p->packing, x->features, pla_simd()->lanes) + 12;
    return (scan_rule){
        .eta = r->eta,
        .margin = (float)r->margin,
        .bias_input = (float)r->bias_input,
        .precision = 1.25F * (float)roundings * 0x1p-24F,
        .columns = p->packing == AS_PANELS
                       ? pla_pool_array(memory, MAX_LANES, (x->features + 4) * sizeof(float))
                       : NULL};
}
