/* Sharing a job's classifiers among threads. */
#ifndef PLA_CORE_CREW_H
#define PLA_CORE_CREW_H

#include "run.h"

/* Runs every classifier until it stops, or the job fails. */
void pla_crew_train(job *j, outcome *outcomes, pool *memory);

#endif
