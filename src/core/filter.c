/* The bound.
 *
 * Write u = 2^-24, n for the width, W for the length of (w, b), and N >= |(x, 1)| >= 1 for the
 * row's norm. By Cauchy-Schwarz the terms of a score have magnitudes that sum to at most W N, so a
 * relative error of e in each of them moves the score by at most e W N. Against the true w . x + b:
 *
 *   the rule's own score is off by (n + 2) 2^-53, and n <= 2^20               under 1 u
 *   narrowing w and b to float                                                      1 u
 *   narrowing x, or a double or integer sum                                         1 u
 *   a float sum in which a product meets at most D roundings, fused or not          D u
 *   moving the bias across the comparison, and adding the band to it                2 u
 *   three roundings of the margin, which above 1.3 W N no score can come near       4 u
 *
 * A filter that makes k updates by itself, along a path of length P, keeps within W + P of the
 * origin. It drifts from the rule's weights by 3 u P for its rounded steps, rows and products, and
 * by u (W + P) for each of its k sums. So all is within (D + k + 12) u (W + P) N to first order.
 * Since (D + k + 12) u < 1/15, a quarter more covers the higher orders, and the rounding of W, P
 * and the slack itself.
 *
 * Underflow adds up to 2^-149 to an operation, where the above allows only a relative error. For a
 * weight that is multiplied by at most N, and for a step by at most 2^64 N: under 2^-70 N in all.
 *
 * Overflow: a finite float norm has N < 2^64, and W + P < 2^60 is enforced, so no sum passes 2^125,
 * in the filter or in the rule. Any other norm, as of a row with NaN or infinity, makes the band
 * infinite or NaN, and the filter decides nothing. */
#include "filter.h"

#include <math.h>

float pla_filter_precision(size_t lanes, arithmetic a, size_t features, size_t updates)
{
    const bool sums_floats = a == ARITHMETIC_F32 || a == ARITHMETIC_U8_F32;
    const size_t roundings = (sums_floats ? summation_depth(features, lanes) : 0) + updates + 12;
    return 1.25F * (float)roundings * 0x1p-24F;
}

void pla_filter_bound(filter *f, float precision, double length, double bias, double margin)
{
    f->bias = (float)bias;
    f->margin = (float)margin;
    f->slack = precision * (float)length + 0x1p-70F;
}

double pla_filter_follow(filter *f, const backend *b, arithmetic a, size_t features, plane p,
                         double margin, float precision, float *shadow)
{
    const double length = sqrt(pla_dot_f64(features, p.w, p.w) + p.bias * p.bias);
    if (a == ARITHMETIC_F64) {
        f->w = p.w;
    } else {
        b->rows[PLA_F64].to_floats(features, p.w, shadow);
        f->w = shadow;
    }
    pla_filter_bound(f, precision, length, p.bias, margin);
    return length;
}

double pla_filter_i16_length(size_t features)
{
    return 0.999 * INT32_MAX / (UINT8_MAX * sqrt((double)features));
}

double pla_filter_i16_scale(size_t features, double magnitude, double length)
{
    /* Rounding lengthens the weights by at most sqrt(n) / 2. The floors are for zero weights. */
    const double room = pla_filter_i16_length(features) - 0.5 * sqrt((double)features);
    const double by_magnitude = INT16_MAX / (magnitude + 0x1p-400);
    const double by_length = room / (length + 0x1p-400);
    return by_magnitude < by_length ? by_magnitude : by_length;
}
