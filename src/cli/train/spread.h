/* How a count varies over the seeds of --repeat. */
#ifndef PLA_CLI_TRAIN_SPREAD_H
#define PLA_CLI_TRAIN_SPREAD_H

#include <pla/pla.h>

#include <jansson.h>

typedef enum measure { MEASURE_UPDATES, MEASURE_TEST_ERRORS } measure;

enum { MOST_BINS = 12 };

/* Bins hold equal runs of whole counts, so that none is favoured. */
typedef struct spread {
    size_t whole; /* what the counts are fractions of; 0 if they stand alone */
    double mean, median;
    uint64_t least, most, bin_width;
    size_t bin_count;
    size_t bins[MOST_BINS];
} spread;

spread spread_of(const pla_trial *trials, size_t count, measure what, size_t whole);

void print_spread(FILE *out, const char *name, spread s);

/* Adds mean_NAME, median_NAME and NAME_histogram. */
void add_spread(json_t *report, const char *name, spread s);

#endif
