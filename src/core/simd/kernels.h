/* The vector code of training and prediction: its table, and the types that it takes. */
#ifndef PLA_SIMD_KERNELS_H
#define PLA_SIMD_KERNELS_H

#include "core/base/row.h"

enum {
    MAX_LANES = 16,   /* floats in the widest vector, and so rows in the tallest tile */
    STRIP = 64,       /* rows or classes with one bit each in a mask */
    MAX_SET = 32,     /* classifiers that a kernel takes at once */
    MAX_BLOCK = 1024, /* rows */
    LANE_VECTORS = 8, /* of scores, which stay in registers through a sparse row */
    EXACT_ROWS = 8    /* that `score_exactly` takes */
};

/* How rows are laid out for estimates. */
typedef enum packing {
    AS_PANELS, /* floats, scored with a row in each lane, so that no sum crosses lanes */
    AS_FLOATS, /* floats, scored along the features */
    AS_BYTES,  /* a byte for each value, against 16-bit weights */
    AS_SHORTS, /* likewise, with 11 bits in two bytes */
    PACKINGS
} packing;

static inline bool has_integers(packing p)
{
    return p >= AS_BYTES;
}

/* A packed integer's magnitude is below this. */
static inline int integer_limit(packing p)
{
    return p == AS_BYTES ? 1 << 8 : 1 << 10;
}

static inline size_t packed_size(packing p)
{
    return p == AS_BYTES ? sizeof(uint8_t) : p == AS_SHORTS ? sizeof(int16_t) : sizeof(float);
}

/* What follows a row of integers. Each stands for scale * (integer - zero). */
typedef struct row_tail {
    float norm;
    float residual; /* at least the distance from the row that was packed */
    float scale;
    float zero;
} row_tail;

/* Where a block's rows came from. That of position i is row order[first + i], or first + i. */
typedef struct origin {
    const char *values;
    size_t pitch;
    const double *weights; /* may be NULL */
    size_t own_offset;     /* as in `samples` */
    const uint32_t *order;
    const uint32_t *places; /* likewise, of the visits in the epoch */
    size_t first;

    size_t cold_bytes; /* of a row that is updated on, to prefetch; 0 if it is in cache */
    const char *next;  /* NULL, or the rows that the next block will read, to prefetch */
    size_t next_pitch;
} origin;

INLINE size_t origin_index(const origin *o, size_t position)
{
    return o->order ? o->order[o->first + position] : o->first + position;
}

INLINE double origin_weight(const origin *o, size_t position, bool positive)
{
    return o->weights ? o->weights[origin_index(o, position) + positive * o->own_offset] : 1;
}

INLINE const char *origin_row(const origin *o, size_t position)
{
    return o->values + origin_index(o, position) * o->pitch;
}

/* Packed rows. The arrays have room for a multiple of MAX_LANES, and `values` a line more. */
typedef struct block {
    size_t features;
    size_t pitch; /* bytes from one row to the next */
    size_t count;
    char *values;  /* a row's last vector may run into the next */
    bool in_place; /* those are the caller's, and so have no tails */
    bool lossless; /* they are the same as the caller's */
    float *norms;  /* for floats, or in place: at least |(x, 1)|, or not finite */
    int32_t *labels;
    const float *anchors; /* NULL, or for bytes a part of each score; see scan/anchor.h */
    origin origin;
} block;

/* A stand-in for a classifier. Its score for a packed row is within
 *
 *     error * norm + length * (residual + precision * norm)
 *
 * of the rule's, which is the row's band. scan/estimator.c has the proof. */
typedef struct estimator {
    void *w;          /* floats or 16-bit integers, padded with zeros to whole vectors */
    float unit;       /* what an integer of 1 stands for */
    float least_unit; /* 0, or one that loses nothing, and so leaves the most range */
    int32_t total;    /* of the integers */
    bool exact;       /* they were the weights themselves, and have missed no update since */
    float bias;
    float error;
    float length;
    int32_t positive; /* the label that has y = +1 */

    float room;    /* how much further a scan may move it */
    int32_t range; /* and how much more each integer may grow */
    uint32_t end;  /* the row that a scan ends before; it lowers this when it runs out of either */
    uint32_t noted;
    uint16_t *notes; /* one for each row that a scan did not find surely right */
} estimator;

/* What an update's own roundings add to the error, per unit of length. */
#define UPDATE_ROUNDING 0x1p-22F

/* A note is a row's position in its block, with these flags. */
enum { NOTE_UPDATED = MAX_BLOCK, NOTE_SURE = 2 * MAX_BLOCK };

/* What a scan needs beside its block and its estimators. */
typedef struct scan_rule {
    double eta;
    float margin;
    float bias_input; /* 1, or 0 if the bias never moves */
    float precision;
    float *columns;   /* room for MAX_LANES rows of panels, and 4 more columns */
    float *scores;    /* for a joint scan, room for MAX_LANES rows of each estimator's */
    bool *contenders; /* and for which of them could be the rival in its doubt */
} scan_rule;

/* Estimated scores for up to STRIP rows. */
typedef struct estimates {
    _Alignas(CACHE_LINE) float norms[STRIP];
    float slacks[STRIP]; /* residual + precision * norm */
    float scores[MAX_SET][STRIP];
} estimates;

typedef struct verdicts {
    uint64_t doubtful; /* those that are not surely right */
    uint64_t mistakes; /* those of them that are surely mistakes */
} verdicts;

/* For each row, the class with the highest score so far, and bounds that tell if that is sure. */
typedef struct ranking {
    _Alignas(CACHE_LINE) float best[STRIP];
    float second[STRIP];
    float leader[STRIP]; /* the winner, as it is chosen */
    int32_t winner[STRIP];
} ranking;

/* Classifiers as floats, with one in each lane: at most STRIP, and LANE_VECTORS whole vectors. */
typedef struct lanes {
    size_t count;
    size_t width; /* that, in whole vectors */
    float *w;     /* [feature][width] */
    float *bias;
    float *magnitude; /* at least each one's greatest |w[j]| */
    int32_t *positive;
} lanes;

/* A sparse row, and as many columns of later entries, whose weights are to be prefetched. */
typedef struct lanes_row {
    form form;
    row row;
    const void *ahead;
    size_t apart; /* a lane that is not to be ranked, or STRIP */
} lanes_row;

typedef struct lane_ranks {
    float best;
    float second;
    float band;  /* the widest, or NaN */
    float apart; /* that lane's score */
    uint32_t winner;
} lane_ranks;

/* Products that were added in any order, and the sum of their squares. */
typedef struct summed {
    double sum;
    double squares;
} summed;

/* One visit's L1 penalty on the weights `scale` * w; see scan/shrinkage.h. */
typedef struct truncation {
    double *w;
    double *paid;
    double *sums; /* may be NULL */
    double scale;
    double scales;
    double owed;
    bool eager; /* it falls on the features whose value is 0 too */
} truncation;

#define NO_RIVAL SIZE_MAX

/* Where a joint scan starts, and then where it has stopped. */
typedef struct joint_scan {
    size_t next;      /* row */
    size_t rival;     /* NO_RIVAL, unless that row is known to be a mistake against this class */
    uint64_t updates; /* that may still be made */
    bool in_doubt;    /* about that row */
    bool followed;    /* the estimators have made every update that it noted */
} joint_scan;

typedef struct packed_kernels {
    /* Runs the rule on the estimators, each from row `first` to its own end. */
    void (*scan)(const block *b, size_t first, const scan_rule *r, estimator *set, size_t count);

    /* Runs the joint rule for as long as every verdict is sure. */
    void (*scan_jointly)(const block *b, const scan_rule *r, estimator *set, size_t count,
                         joint_scan *at);

    /* Scores the rows from `first`, a multiple of STRIP. */
    void (*estimate)(const block *b, size_t first, const scan_rule *r, const estimator *set,
                     size_t count, estimates *out);
} packed_kernels;

/* These take dense rows of one type. Of a list of rows, those up to `ahead` places further on are
 * prefetched, and so must be listed too. */
typedef struct row_kernels {
    /* Packs `count` rows, a multiple of 4, from position `first` of the block. */
    void (*pack[PACKINGS])(const void *const *rows, size_t count, size_t ahead, const block *b,
                           size_t first);

    /* Only the norms, for rows that need no packing. */
    void (*measure)(const void *const *rows, size_t count, size_t ahead, const block *b);

    /* Estimates for one classifier on up to STRIP rows as they lie, for n >= MAX_LANES. */
    void (*estimate)(const void *const *rows, size_t count, size_t ahead, size_t n, float precision,
                     const estimator *e, estimates *out);

    /* max |x[j]|, or a millionth more; infinite if some value is not finite. */
    double (*magnitude)(size_t n, const void *x);

    /* For n >= MAX_LANES: w . x, while the row `later` is prefetched, and w += step * x. */
    summed (*dot)(size_t n, const void *x, const void *later, const double *w);
    void (*add_row)(size_t n, const void *x, double step, double *w);

    /* w += steps[i] * rows[i] for each i in turn, rounded as the rule does. */
    void (*add_rows)(size_t count, const void *const *rows, const double *steps, size_t n,
                     double *w);

    /* The rule's sums, without the bias: out[k * EXACT_ROWS + i] = rows[i] . (w + k * n). */
    void (*score_exactly)(const void *const *rows, size_t n, size_t vectors, const double *w,
                          double *out);

    /* Copies x, and returns true, if each value is a whole number from 0 to 255. */
    bool (*to_bytes)(size_t n, const void *x, uint8_t *out);
    /* sums += x, and spread += |x - first|. */
    void (*add_values)(size_t n, const void *x, const double *first, double *sums, double *spread);

    /* squares += (x - mean)^2. */
    void (*add_squares)(size_t n, const void *x, const double *mean, double *squares);

    /* out = (x - mean) / sd. */
    void (*standardize)(size_t n, const void *x, const double *mean, const double *sd, double *out);
} row_kernels;

typedef struct simd {
    size_t lanes; /* floats in a vector */
    row_kernels rows[TYPE_COUNT];
    packed_kernels scans[AS_BYTES]; /* of floats; see pla_scans */

    void (*to_floats)(size_t n, const double *w, float *out);
    /* Sets the integers and their total, for the unit that `e` has. Returns whether any was
     * rounded, once it was a float. */
    bool (*to_integers)(size_t n, const double *w, estimator *e);
    void (*from_integers)(size_t n, const estimator *e, double *w);

    /* Judges the scores of estimator k of a set. Bits past the rows that were scored are unset. */
    verdicts (*judge)(const estimates *all, size_t k, size_t rows, const int32_t *labels,
                      const estimator *e, float margin);

    /* Adds `count` estimators, which are the classes from `first`, to a ranking. A `first` of 0
     * starts one, and so does 1, with a score of 0 for class 0. Returns a bit for each row whose
     * winner does not lead by more than twice the band of `worst`. */
    uint64_t (*rank)(const estimates *all, size_t count, size_t rows, size_t first,
                     const estimator *worst, ranking *r);

    void (*truncate)(form f, const row *x, const truncation *t);

    lane_ranks (*rank_lanes)(const lanes *l, const lanes_row *r);
    verdicts (*judge_lanes)(const lanes *l, const lanes_row *r, int32_t label, float margin);
} simd;

/* The most roundings between a product and its packed row's sum of floats. */
static inline size_t summation_depth(packing p, size_t n, size_t lanes)
{
    return (p == AS_PANELS ? n : n / lanes) + 8;
}

/* The table of the backend in use. */
const simd *pla_simd(void);

/* Its kernels for that packing, with an integer dot product where the CPU has one. */
const packed_kernels *pla_scans(packing p);

/* Fails if PLA_BACKEND names none that can be used. */
pla_status pla_require_backend(pla_error *error);

#endif
