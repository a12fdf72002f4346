/* Labelled rows to train on: generated, or read from a file. */
#ifndef PLA_BENCH_DATASET_H
#define PLA_BENCH_DATASET_H

#include "measure/session.h"

#include <pla/io.h>

typedef enum origin {
    GAUSSIAN, /* labelled by a plane, or with more classes by the largest leading feature */
    ONE_HOT,  /* sparse rows of categorical answers, labelled by a plane */
    CLUSTERS, /* a standardized table, with a Gaussian cloud for each class */
    TF_IDF,   /* texts of Zipf-distributed words, weighted by their rarity */
    HASHED,   /* texts with their pairs of words too, as signed counts in shared columns */

    /* Fashion-MNIST's training set, and what people make of it */
    FASHION,
    FASHION_SCALED, /* pixels over 255 */
    FASHION_STANDARDIZED,
    FASHION_EMBEDDED /* random ReLU features, which like a network's have no structure to exploit */
} origin;

typedef struct recipe {
    origin origin;
    pla_type type; /* generated u8 values are centred on 128 */
    size_t rows, features;
    size_t classes; /* 0 means two */
    double gap, flip;
    double offset;    /* added to every value once it is labelled */
    const char *name; /* NULL names it by the fields above */
    double signal; /* the spread of the clouds' centres, or the share of words on a text's topic */
    double majority; /* the share of a table's rows that go to class 0 before the rest are dealt */
    unsigned positive; /* for two classes from Fashion-MNIST: a bit for each one that is +1 */
} recipe;

enum { FASHION_ROWS = 60000, FASHION_PIXELS = 784 };

#define FASHION_RECIPE(element_type)                                                               \
    {                                                                                              \
        FASHION, element_type, FASHION_ROWS, FASHION_PIXELS, .classes = 10                         \
    }

static inline bool is_sparse(const recipe *r)
{
    return r->origin == ONE_HOT || r->origin == TF_IDF || r->origin == HASHED;
}

typedef struct data_file {
    const char *path;
    pla_read_options options;
} data_file;

/* Its memory is kept. */
typedef struct dataset {
    pla_data data; /* labels are class indexes */
    size_t classes;
    pla_matrix for_blas; /* the same rows, packed, and in a type that BLAS takes */
} dataset;

/* Such as "noisy10-1000x16-f32". */
char *recipe_name(const recipe *r);

/* Makes the data if the session selects the trial, and returns whether it is then to be measured.
 * One whose data is absent is skipped. */
bool dataset_for(session *s, trial *t, const recipe *r, dataset *d);
dataset dataset_read(const data_file *file);

/* Two classes need one classifier. */
static inline size_t classifiers_for(size_t classes)
{
    return classes == 2 ? 1 : classes;
}

/* The class that classifier 0 calls +1. Each later classifier has the next class. */
static inline size_t first_positive(size_t classes)
{
    return classes == 2;
}

/* +1 or -1. No branch: labels are unpredictable. */
static inline int sign_for(size_t positive, int32_t label)
{
    return 2 * ((size_t)label == positive) - 1;
}

#endif
