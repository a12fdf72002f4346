/* Choosing settings by a short search, which docs/training.md lays out. */
#ifndef PLA_SELECT_TUNE_H
#define PLA_SELECT_TUNE_H

#include "core/select/holdout.h"

choose_fn pla_tune_task;

#endif
