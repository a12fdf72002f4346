/* The perceptron as a good C programmer would write it on BLAS, with weights in the precision of
 * the rows. */
#ifndef PLA_BENCH_BLAS_LOOP_H
#define PLA_BENCH_BLAS_LOOP_H

#include "workloads/blas.h"
#include "workloads/textbook.h"

/* Runs each classifier for as many epochs as it had in `course`, and returns the number of updates
 * in the first. With `pocket`, it counts the errors by ?gemv after each update. */
uint64_t blas_train(const blas *library, const dataset *d, const outcome *course, bool pocket);

/* The same, with each class trained to its end before the next. */
uint64_t blas_train_by_class(const blas *library, const dataset *d, const outcome *course);

/* By ?gemv or ?gemm, and then a sign or the highest score. */
void blas_predict(const blas *library, const pla_matrix *x, const outcome *model, int32_t *labels);

#endif
