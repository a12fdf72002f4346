/* pla_update. A small batch that cannot fail is trained in place; any other on a copy. */
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/options.h"
#include "core/scan/exact.h"
#include "core/train/train.h"

#include <math.h>

enum { ENTRIES_TO_COPY = 8 }; /* for each feature: from there the faster stages repay a copy */

#define SAFE_SCORE 0x1p1000

/* The most that any weight can reach on this batch; infinite unless every score is then finite. */
static double safe_magnitude(const pla_model *m, const samples *data, const pla_options *o)
{
    const matrix *x = &data->x;
    const double value = pla_greatest_input(x);
    const double reached = m->magnitude + (double)x->rows * pla_greatest_step(data, o->eta) * value;
    return reached * value * (double)(x->features + 1) < SAFE_SCORE ? reached : INFINITY;
}

static bool suits_place(const pla_model *m, const matrix *x, const pla_options *o)
{
    const bool may_cancel =
        o->progress && (double)x->rows * row_cost(x) * (double)m->classifiers >= WORK_PER_REPORT;
    return m->no_negative_zero && !o->batch && !may_cancel &&
           x->entries < ENTRIES_TO_COPY * x->features;
}

static void update_in_place(pla_model *m, const samples *data, const pla_options *o)
{
    const sequence rows = in_row_order(data, (scaling){0});
    classifier c;
    history h;
    trainer t;
    pla_trainer_open(&t, o, &c, &h, 1, NULL, 1);
    pla_updater_attach(&t.updater, &rows, NULL);
    for (size_t k = 0; k < m->classifiers; k++) {
        pla_trainer_start(o, m, NULL, k, false, &c, &h);
        pla_exact_scan(&t.updater, &c, &rows, 0, rows.count, false);
        pla_trainer_finish_epoch(&t);
        m->bias[k] = c.plane.bias;
        m->reports[k] = pla_trainer_report(&c, &h, PLA_KEEP_LAST);
        if (c.updates)
            pla_model_touch(m, k, data->x.form, all_entries(&data->x));
    }
}

static pla_status update_copy(pla_model *m, const pla_data *batch, const pla_options *o,
                              pla_error *error)
{
    pla_model *next;
    TRY(pla_train_with(batch, o, (hooks){0}, &next, NULL, error));
    const pla_model previous = *m;
    *m = *next;
    *next = previous;
    pla_model_free(next);
    return PLA_OK;
}

IN_DEFAULT_MODE pla_status update(pla_model *m, const pla_data *batch, const pla_options *given,
                                  pla_report *report, pla_error *error)
{
    pla_options o;
    TRY(pla_options_read(given, &o, error));
    o.order = PLA_ORDER_CYCLIC;
    o.keep = PLA_KEEP_LAST;
    o.max_epochs = 1;
    o.init = m;
    TRY(pla_options_check(&o, error));
    if (!m || o.balanced || o.standardize)
        return FAIL(error, PLA_ERROR_ARGUMENT, "%s",
                    m ? "balancing and standardizing need all the rows at once"
                      : "the model is missing");
    samples data;
    TRY(pla_check_samples(batch, m, &data, error));
    const double magnitude = suits_place(m, &data.x, &o) ? safe_magnitude(m, &data, &o) : INFINITY;
    if (isfinite(magnitude)) {
        update_in_place(m, &data, &o);
        m->magnitude = magnitude;
    } else {
        TRY(update_copy(m, batch, &o, error));
    }
    if (report)
        *report = pla_model_total(m);
    return PLA_OK;
}

pla_status pla_update(pla_model *model, const pla_data *batch, const pla_options *options,
                      pla_report *report, pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(update(model, batch, options, report, error));
}
