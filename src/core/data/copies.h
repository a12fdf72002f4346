/* Whole copies of the rows, which stand in for the caller's. */
#ifndef PLA_DATA_COPIES_H
#define PLA_DATA_COPIES_H

#include "core/data/sequence.h"

/* Standardizes sparse rows once and for all, in a copy of their values, if there is room. */
void pla_sequence_scale_once(sequence *q, budget *spare, pool *memory);

/* Replaces dense rows by bytes, if there is room and that changes no value, as for raw pixels. */
void pla_sequence_narrow(sequence *q, budget *spare, pool *memory);

/* The rows with those numbers, in that order. A lack of memory shows in the pool. */
samples pla_copy_rows(const samples *data, const uint32_t *numbers, size_t count, pool *memory);

/* Replaces the rows by a copy in the order of their visits, if there is room. */
bool pla_sequence_reorder(sequence *q, budget *spare, pool *memory);

#endif
