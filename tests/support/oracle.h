/* The rule of docs/training.md as plain loops. It shares no code with the library. */
#ifndef PLA_TESTS_ORACLE_H
#define PLA_TESTS_ORACLE_H

#include <pla/pla.h>

/* Dense doubles, with labels from 0 to classes - 1. */
typedef struct problem {
    size_t rows;
    size_t features;
    size_t classes;
    double *x;
    int32_t *labels;
    double *weights; /* may be NULL */
    bool uncentred;  /* the rows are sparse, for standardizing and an eager L1 */
    size_t shards;   /* 0, or how many to mix: shard s starts at row s * rows / shards */
} problem;

/* Each classifier is `features` weights and then the bias. */
typedef struct answer {
    bool overflowed;
    size_t classifiers;
    double *planes;
    pla_report report;
} answer;

/* The caller frees `planes`. */
answer oracle_train(const problem *p, const pla_options *options);

/* The rows on either side of one of the split's folds, or of its fraction. */
void oracle_split(const problem *p, uint64_t seed, const pla_split *split, size_t fold,
                  problem *kept, problem *held);

void free_problem(problem *p);

double oracle_score(size_t features, const double *plane, const double *x);
int32_t oracle_predict(const problem *p, const double *planes, size_t row);

/* calloc that ends the program if it fails. */
void *zeros(size_t count, size_t size);

#endif
