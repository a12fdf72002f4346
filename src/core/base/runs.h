/* Several training runs as one call: they share its threads, its room for copies and its callback.
 */
#ifndef PLA_BASE_RUNS_H
#define PLA_BASE_RUNS_H

#include <pla/pla.h>

/* The part of a call's progress that one of its steps makes. */
typedef struct portion {
    pla_options whole;
    double from;
    double share;
} portion;

/* Makes the callback of `o` report to the whole, for as long as the portion lasts. */
void pla_options_within(pla_options *o, portion *p);

/* `options` are the call's, with this run's share of each. */
typedef pla_status run_fn(void *context, size_t index, const pla_options *options,
                          pla_error *error);

/* Makes `count` runs, `together` at a time, on data of that many bytes. A failure is that of the
 * first run that fails, whatever the threads. */
pla_status pla_run_each(const pla_options *options, size_t count, unsigned together,
                        size_t data_bytes, run_fn *run, void *context, pla_error *error);

#endif
