/* The passes over large rows that come before and after their epochs. */
#ifndef PLA_LARGE_SURVEY_H
#define PLA_LARGE_SURVEY_H

#include "core/large/rows.h"

/* Finds the balance and the scaling that the options ask for, and puts the starting weights in that
 * scale. */
pla_status pla_large_prepare(large_rows *r, scaling *found, pla_error *error);

/* Makes a finished model of the last weights or of the average, for scaled rows. */
typedef pla_status model_fn(void *context, pla_keep keep, pla_model **model, pla_error *error);

/* Gives the model that the options keep, for raw rows. `report` may be NULL. */
pla_status pla_large_keep(const large_rows *r, scaling s, model_fn *make, void *context,
                          pla_model **model, pla_report *report, pla_error *error);

#endif
