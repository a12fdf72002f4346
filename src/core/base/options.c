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
    if (o->batch && o->order == PLA_ORDER_RANDOM)
        return "a batch step takes all the mistakes, so it cannot take one at random";
    return NULL;
}

pla_status pla_options_check(const pla_options *options, pla_error *error)
{
    const char *fault = fault_in(options);
    return fault ? FAIL(error, PLA_ERROR_ARGUMENT, "%s", fault) : PLA_OK;
}

HAS_NO_TAIL_PADDING(pla_options, context);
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
