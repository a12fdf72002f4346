/* Sparse rows of unit length that stand in for short texts on several topics. */
#ifndef PLA_BENCH_TEXTS_H
#define PLA_BENCH_TEXTS_H

#include "workloads/dataset.h"

/* For a TF_IDF or HASHED recipe of doubles. */
void draw_texts(dataset *d, const recipe *r, int32_t *labels);

#endif
