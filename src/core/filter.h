/* The float filter: estimated scores with a proven bound on their distance from the rule's. */
#ifndef PLA_CORE_FILTER_H
#define PLA_CORE_FILTER_H

#include "rule.h"

/* Past this width a float sum has too few good bits to be worth trying. */
#define FILTER_MAX_FEATURES ((size_t)1 << 20)

/* Weights at least this long go to the exact stage. */
#define FILTER_MAX_LENGTH 0x1p60

static inline bool can_filter(const layout *l)
{
    return !l->sparse && l->features <= FILTER_MAX_FEATURES;
}

/* The arithmetic that suits any weights on rows of `type`. */
static inline arithmetic float_arithmetic(pla_type type)
{
    return type == PLA_F64 ? ARITHMETIC_F64 : type == PLA_F32 ? ARITHMETIC_F32 : ARITHMETIC_U8_F32;
}

/* The slack per unit of the weights' length, for a filter that sums in that many lanes and makes up
 * to `updates` by itself. */
float pla_filter_precision(size_t lanes, arithmetic a, size_t features, size_t updates);

/* A filter's bias, margin and slack. The arguments are in the unit of the filter's weights. */
void pla_filter_bound(filter *f, float precision, double length, double bias, double margin);

/* Points `f` at `p` for a floating-point arithmetic, narrowed into `shadow` where that is needed.
 * Returns |(w, bias)|. Unless that is below FILTER_MAX_LENGTH, the filter may not be used. */
double pla_filter_follow(filter *f, const backend *b, arithmetic a, size_t features, plane p,
                         double margin, float precision, float *shadow);

/* The greatest |w| for which a sum of 16-bit weights times bytes cannot leave 32 bits. */
double pla_filter_i16_length(size_t features);

/* The factor that makes the most of 16 bits, for weights of that largest magnitude and length. */
double pla_filter_i16_scale(size_t features, double magnitude, double length);

#endif
