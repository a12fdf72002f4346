/* The processes of one job, which are its ranks. `pla` is a job of one, and links cluster_alone.c;
 * `pla-mpi` links cluster_mpi.c. Every rank makes each of these calls, in the same order. */
#ifndef PLA_CLI_CLUSTER_H
#define PLA_CLI_CLUSTER_H

#include <pla/pla.h>

/* Whether this is `pla-mpi`, which only trains, and always mixes. */
extern const bool IS_CLUSTER;

void join_cluster(void);

/* The first rank speaks and writes for the job. */
bool is_first_rank(void);
unsigned ranks_on_this_machine(void);

/* Shares out `count` shards, and sets the fields of `mixing` that reach the other ranks. Returns
 * how many are this rank's; one that gets none takes no part in the next three calls. */
size_t share_shards(size_t count, pla_mixing *mixing);

/* The ranks' bytes, joined in order and followed by a NUL. The caller frees them. */
void *gather_bytes(const void *own, size_t *size);

/* Replaces each count by the sum of the ranks'. */
void sum_counts(size_t *counts, size_t length);

/* Waits for the others, and gives all the failure of the first that has failed. A rank that has
 * failed does not wait long: it then returns its own, and leave_cluster ends the job. */
pla_status settle_status(pla_status status, pla_error *error);

/* Whether this rank is the one to report that failure. */
bool reports_failure(void);

/* Returns the exit status. */
int leave_cluster(int status);

#endif
