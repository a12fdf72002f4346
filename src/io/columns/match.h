/* Finding a model's columns in a table. */
#ifndef PLA_IO_COLUMNS_MATCH_H
#define PLA_IO_COLUMNS_MATCH_H

#include "io/columns/plan.h"

/* Completes a plan so that its slots are the schema's inputs. It must find a label if `labelled`,
 * and otherwise passes over any. */
pla_status pla_plan_match(plan *p, const table *t, const pla_schema *known, bool labelled);

#endif
