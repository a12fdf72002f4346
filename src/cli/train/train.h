/* A run of `pla train`: what it read, and what it found. */
#ifndef PLA_CLI_TRAIN_TRAIN_H
#define PLA_CLI_TRAIN_TRAIN_H

#include "cli/command.h"
#include "cli/facts.h"

#include <pla/shards.h>
#include <stdio.h>

typedef struct trace_summary {
    pla_trace_by by;
    uint64_t angle_grew; /* summed over classifiers */
} trace_summary;

typedef struct training_run {
    const settings *s;
    pla_options options;
    pla_model *init, *model;
    pla_schema *init_schema;
    pla_dataset *train, *test;
    size_t rows;        /* to train on */
    pla_shards *shards; /* with --mix, this rank's, in place of `train` */
    size_t shard_count;
    pla_mixing mixing;
    row_facts train_facts, test_facts; /* the report knows the rows only from these */
    pla_trial *trials;                 /* one for each seed; the model is the first's */
    pla_holdout tuning, holdout;       /* each has no parts unless it was asked for */
    double load_seconds, tune_seconds, train_seconds;
    bool theorem_applies;
    pla_convergence theorem; /* over all classifiers: the least margin, and the bounds' sum */
    trace_summary trace;
} training_run;

void print_train_summary(FILE *out, const training_run *run);

void print_train_json(const training_run *run);

#endif
