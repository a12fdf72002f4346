/* The families of rows. Each measures those of its rows that the suite and the filter select. */
#ifndef PLA_BENCH_WORKLOADS_H
#define PLA_BENCH_WORKLOADS_H

#include "measure/session.h"
#include "workloads/dataset.h"

void measure_limits(session *s);
void measure_kernels(session *s);
void measure_training(session *s);
void measure_prediction(session *s);

/* Training on the user's data, for at most `epochs`. */
void measure_file(session *s, const data_file *file, uint64_t epochs);

#endif
