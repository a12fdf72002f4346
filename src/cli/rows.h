/* Looking into a matrix of any type and layout. */
#ifndef PLA_CLI_ROWS_H
#define PLA_CLI_ROWS_H

#include <pla/pla.h>

size_t stored_values(const pla_matrix *x);

/* Rows are scored in slices with this many scores, so that many classes take no more memory. */
enum { MOST_SCORES = 1 << 18 };

/* The rows from `first` on, but no more than `most`. */
pla_matrix slice_rows(const pla_matrix *x, size_t first, size_t most);

double cell_value(const pla_matrix *x, size_t row, size_t feature);

/* Sets each feature's mean. `means` starts as zeros. */
void find_means(const pla_matrix *x, double *means);

/* Raises each feature's size to the largest in a sample of all `total` rows, of which these start
 * with row `first`. */
void sample_sizes(const pla_matrix *x, size_t first, size_t total, double *sizes);

/* Whether many features are tiny beside the largest. */
bool scales_differ_widely(const double *sizes, size_t features);

#endif
