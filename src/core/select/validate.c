/* The public calls that hold rows out. */
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/options.h"
#include "core/base/sized.h"
#include "core/select/tune.h"

HAS_NO_TAIL_PADDING(pla_split, filled_count);

typedef struct request {
    pla_options options;
    pla_split split;
    task task;
} request;

static pla_status open_request(request *r, const pla_data *data, const pla_options *options,
                               const pla_split *split, pla_error *error)
{
    const pla_split *s = &r->split;
    TRY(pla_options_read(options, &r->options, error));
    TRY(pla_options_check(&r->options, error));
    if (split && !read_sized(split, &r->split, sizeof r->split))
        return FAIL(error, PLA_ERROR_ARGUMENT,
                    "the split did not start from PLA_SPLIT_INIT, or is for a later release");
    if (s->folds ? s->folds == 1 || s->fraction != 0 : !(s->fraction >= 0 && s->fraction < 1))
        return FAIL(error, PLA_ERROR_ARGUMENT,
                    "a split has either 2 or more folds, or a fraction between 0 and 1");
    TRY(pla_task_open(&r->task, data, r->options.init, error));
    return pla_matrix_check_finite(&r->task.given, 0, r->task.given.rows, error);
}

IN_DEFAULT_MODE pla_status validate(const pla_data *data, const pla_options *options,
                                    const pla_split *split, pla_holdout *result, pla_error *error)
{
    if (!result)
        return FAIL(error, PLA_ERROR_ARGUMENT, "there is nowhere to put the result");
    request r = {.split = PLA_SPLIT_INIT};
    pla_status status = open_request(&r, data, options, split, error);
    setting given = setting_of(&r.options);
    if (!status)
        status = pla_try_settings(&r.task, &r.options, &r.split,
                                  r.split.tuned ? pla_tune_task : NULL, &given, 1, error);
    *result = given.result;
    pla_task_close(&r.task);
    return status;
}

pla_status pla_validate(const pla_data *data, const pla_options *options, const pla_split *split,
                        pla_holdout *result, pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(validate(data, options, split, result, error));
}

IN_DEFAULT_MODE pla_status tune(const pla_data *data, pla_options *options, const pla_split *split,
                                pla_holdout *result, pla_error *error)
{
    if (!options || options->size <= offsetof(pla_options, multiclass))
        return FAIL(error, PLA_ERROR_ARGUMENT,
                    "tuning needs options that have every field it sets");
    request r = {.split = {.tuned = split ? 0 : PLA_TUNE_ALL}};
    pla_status status = open_request(&r, data, options, split, error);
    if (!status)
        status = pla_tune_task(&r.task, &r.split, &r.options, result, error);
    const setting chosen = setting_of(&r.options);
    if (!status)
        apply_setting(&chosen, options);
    pla_task_close(&r.task);
    return status;
}

pla_status pla_tune(const pla_data *data, pla_options *options, const pla_split *split,
                    pla_holdout *result, pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(tune(data, options, split, result, error));
}
