#include "core/base/options.h"

#include "core/base/error.h"
#include "core/base/sized.h"

#include <math.h>

static const char *fault_in(const pla_options *o)
{
    if (!(o->eta > 0 && isfinite(o->eta)))
        return "eta must be a finite number above 0";
    if (!(o->margin >= 0 && isfinite(o->margin)))
        return "the margin must be a finite number, at least 0";
    if (o->max_epochs == 0)
        return "max_epochs must be at least 1";
    if ((unsigned)o->order > PLA_ORDER_RANDOM || (unsigned)o->keep > PLA_KEEP_AVERAGE)
        return "the order, or the weights to keep, is not one of those known";
    if ((unsigned)o->multiclass > PLA_MULTICLASS_JOINT ||
        (unsigned)o->penalty > PLA_PENALTY_ELASTICNET)
        return "the way to train several classes, or the penalty, is not one of those known";
    if (!(o->alpha >= 0 && isfinite(o->alpha * o->eta) && o->l1_ratio >= 0 && o->l1_ratio <= 1))
        return "alpha must be at least 0, with eta * alpha finite, and l1_ratio from 0 to 1";
    if (!(o->tolerance >= 0 && o->early_stopping >= 0 && o->early_stopping < 1))
        return "the tolerance must be at least 0, and the share for early stopping from 0 to under "
               "1";
    return NULL;
}

static const char *clash_in(const pla_options *o)
{
    if (o->batch && o->order == PLA_ORDER_RANDOM)
        return "a batch step takes all the mistakes, so it cannot take one at random";
    if (o->patience && o->order == PLA_ORDER_RANDOM)
        return "the random order has no passes over the rows, so it cannot stall";
    if (o->early_stopping > 0 && !o->patience)
        return "early stopping needs a patience of at least 1";
    if (o->penalty && !scans(o))
        return "a penalty acts on each visit, so it takes neither batch steps nor the random order";
    if (o->multiclass == PLA_MULTICLASS_JOINT && (!scans(o) || o->keep == PLA_KEEP_POCKET))
        return "batch steps, the random order and the pocket take each classifier alone, so they "
               "do not apply to joint classes";
    return NULL;
}

pla_status pla_options_check(const pla_options *options, pla_error *error)
{
    const char *fault = fault_in(options);
    fault = fault ? fault : clash_in(options);
    return fault ? FAIL(error, PLA_ERROR_ARGUMENT, "%s", fault) : PLA_OK;
}

HAS_NO_TAIL_PADDING(pla_options, class_weights);
static const pla_options DEFAULTS = PLA_OPTIONS_INIT;

void pla_options_init(pla_options *options, size_t size)
{
    write_sized(options, size, &DEFAULTS, sizeof DEFAULTS);
}

pla_status pla_options_read(const pla_options *given, pla_options *options, pla_error *error)
{
    *options = DEFAULTS;
    if (given && !read_sized(given, options, sizeof *options))
        return FAIL(error, PLA_ERROR_ARGUMENT,
                    "the options did not start from PLA_OPTIONS_INIT, or are for a later release");
    return PLA_OK;
}
