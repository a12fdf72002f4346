#include "options.h"

#include "error.h"
#include "predict.h"

#include <inttypes.h>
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

pla_status pla_options_read(const pla_options *given, pla_options *options, pla_error *error)
{
    if (given && given->size != sizeof *options)
        return FAIL(error, PLA_ERROR_ARGUMENT,
                    "the options did not start from PLA_OPTIONS_INIT, or are for a later release");
    *options = given ? *given : (pla_options)PLA_OPTIONS_INIT;
    const char *fault = fault_in(options);
    return fault ? FAIL(error, PLA_ERROR_ARGUMENT, "%s", fault) : PLA_OK;
}

static pla_status check_weights(const pla_data *data, pla_error *error)
{
    for (size_t i = 0; data->weights && i < data->x.rows; i++)
        if (!(data->weights[i] >= 0 && isfinite(data->weights[i])))
            return FAIL(error, PLA_ERROR_DATA, "the weight of row %zu is negative or not finite",
                        i + 1);
    return PLA_OK;
}

static pla_status check_classes(const pla_data *data, class_list present, const pla_model *init,
                                pla_error *error)
{
    if (!init && present.count == 1)
        return FAIL(error, PLA_ERROR_DATA, "there is only one class: training needs two or more");
    for (size_t k = 0; init && k < present.count; k++) {
        if (pla_class_index(init->classes, present.labels[k]) < init->classes.count)
            continue;
        size_t row = 0;
        while (data->labels[row] != present.labels[k])
            row++;
        return FAIL(error, PLA_ERROR_DATA,
                    "the label of row %zu, %" PRId32 ", is not a class of the starting model",
                    row + 1, present.labels[k]);
    }
    return PLA_OK;
}

pla_status pla_check_training_data(const pla_data *data, const pla_options *options, pool *memory,
                                   class_list *present, pla_error *error)
{
    if (data && data->x.rows == 0)
        return FAIL(error, PLA_ERROR_DATA, "there are no rows");
    if (!data || !data->labels)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the data or its labels are missing");
    pla_status status = options->init ? pla_check_rows(options->init, &data->x, error)
                                      : pla_matrix_check(&data->x, error);
    if (!status)
        status = check_weights(data, error);
    if (!status)
        status = pla_classes_find(data, memory, present, error);
    return status ? status : check_classes(data, *present, options->init, error);
}
