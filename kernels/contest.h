/* Many classifiers on the same rows, one in each lane, so that no sum crosses lanes. */
#ifndef PLA_KERNELS_CONTEST_H
#define PLA_KERNELS_CONTEST_H

#include "vocabulary.h"

enum { CONTEST_HEIGHT = 8 };

static void contest(const span *s, int32_t positive, const float *field, int32_t *wrong,
                    int32_t *right)
{
    typedef __typeof__((f32v){0} > 0) counts;
    static const float signs[2] = {-1, 1};
    const size_t n = s->features;
    const f32v bias = f32_load(field + n * F32_LANES);
    const f32v slack = f32_load(field + (n + 1) * F32_LANES);
    counts wrongs = (f32v){0} > 1; /* zeros: gcc allows this type no braces */
    counts rights = wrongs;
    for (size_t i = 0; i < s->count; i += CONTEST_HEIGHT) {
        const float *x = (const float *)s->values + i * n;
        f32v sums[CONTEST_HEIGHT];
        UNROLLED
        for (size_t r = 0; r < CONTEST_HEIGHT; r++)
            sums[r] = bias;
        for (size_t j = 0; j < n; j++) {
            f32v w = f32_load(field + j * F32_LANES);
            KEEP_IN_REGISTER(w);
            UNROLLED
            for (size_t r = 0; r < CONTEST_HEIGHT; r++)
                sums[r] = f32_mul_add(sums[r], x[r * n + j] - (f32v){0}, w);
        }
        UNROLLED
        for (size_t r = 0; r < CONTEST_HEIGHT; r++) {
            const f32v score = signs[s->labels[i + r] == positive] * sums[r];
            const f32v band = s->norms[i + r] * slack;
            wrongs += (score < -band) & 1;
            rights += (score > band) & 1;
        }
    }
    memcpy(wrong, &wrongs, sizeof wrongs);
    memcpy(right, &rights, sizeof rights);
}

#endif
