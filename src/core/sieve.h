/* The sieve: a copy of the rows in one byte per value, which clears most of them at a quarter or an
 * eighth of the memory traffic. */
#ifndef PLA_CORE_SIEVE_H
#define PLA_CORE_SIEVE_H

#include "screen.h"

/* x[j] = shift[j] + (byte + residual) / scale[j] */
typedef struct byte_copy {
    span rows; /* by place in the epoch; `norms` bound the residuals */
    double *shift;
    double *step; /* 1 / scale */
    double shift_length;
} byte_copy;

typedef struct sieve {
    size_t features;
    filter filter;
    const float *anchors;
    float anchor_factor;
    float residual_factor;
    double *scaled; /* room for the weights, before they are rounded */
} sieve;

enum { SIFTED_ENOUGH = 2, SIFTED_CAPACITY = SIFTED_ENOUGH + BLOCK_ROWS };

/* The rows that a sieve could not clear. */
typedef struct sifted {
    span span;
    uint32_t rows[SIFTED_CAPACITY];
    uint32_t places[SIFTED_CAPACITY];
    int32_t labels[SIFTED_CAPACITY];
    float norms[SIFTED_CAPACITY];
} sifted;

/* What pla_byte_copy_make takes, beside a word per row. */
size_t pla_byte_copy_size(const span *all);

/* Returns false if memory runs out. */
bool pla_byte_copy_make(byte_copy *copy, const backend *b, pla_type type, const span *all,
                        unsigned threads, pool *memory);

void pla_sieve_open(sieve *sv, size_t features, int32_t positive, pool *memory);

/* Sets the sieve to `p`, whose |(w, bias)| is `length`. The screen is anchored, and has
 * seen `p`. */
void pla_sieve_follow(sieve *sv, const backend *b, const byte_copy *copy, const screen *sc, plane p,
                      double length, double margin);

/* Sifts some of the visits of `s` from `first`, at most to `end`. Returns where it stopped. */
size_t pla_sieve_sift(const sieve *sv, const backend *b, const byte_copy *copy, const span *s,
                      size_t first, size_t end, sifted *out);

#endif
