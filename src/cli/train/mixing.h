/* `train --mix`: the shards of this rank, and the checkpoint. */
#ifndef PLA_CLI_TRAIN_MIXING_H
#define PLA_CLI_TRAIN_MIXING_H

#include "cli/train/train.h"

pla_status check_mixable(const settings *s, pla_error *error);

/* Reads the shards, agrees on their schema with the other ranks, and reads any checkpoint. */
pla_status load_shards(training_run *run, pla_error *error);

pla_status mix_shards(training_run *run, const pla_options *options, pla_error *error);

#endif
