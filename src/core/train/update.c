/* pla_update. A small batch that cannot fail is trained in place; any other on a copy. */
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/options.h"
#include "core/scan/joint.h"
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
    return m->no_negative_zero && !o->batch && !o->penalty && !may_cancel &&
           x->entries < ENTRIES_TO_COPY * x->features;
}

/* Joint classes are trained together, and any others in turn. */
static pla_status update_in_place(pla_model *m, const samples *data, const pla_options *o,
                                  pool *memory, pla_error *error)
{
    const sequence rows = in_row_order(data, (scaling){0});
    const size_t together = is_joint(o, m->classifiers) ? m->classifiers : 1;
    classifier alone;
    history its_history;
    classifier *c = together > 1 ? pla_pool_array(memory, together, sizeof *c) : &alone;
    history *h = together > 1 ? pla_pool_array(memory, together, sizeof *h) : &its_history;
    if (!c || !h)
        return pla_pool_status(memory, error);
    monitor none = MONITOR(NULL, NULL);
    for (size_t first = 0; first < m->classifiers; first += together) {
        trainer t;
        for (size_t k = 0; k < together; k++)
            pla_trainer_start(o, m, NULL, first + k, false, &c[k], &h[k], NULL);
        pla_trainer_open(&t, o, c, h, together, &none, 1);
        pla_updater_attach(&t.updater, &rows, NULL);
        if (together > 1)
            pla_trainer_reach(&t, pla_joint_scan(&t.updater, c, together, &rows, 0, rows.count));
        else
            pla_exact_scan(&t.updater, c, &rows, 0, rows.count, false);
        pla_trainer_finish_epoch(&t);
        for (size_t k = 0; k < together; k++) {
            pla_trainer_record(&c[k], &h[k], PLA_KEEP_LAST, m, first + k);
            if (c[k].updates)
                pla_model_touch(m, first + k, data->x.form, all_entries(&data->x));
        }
    }
    return PLA_OK;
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
    o.patience = o.early_stopping > 0;
    TRY(pla_options_check(&o, error));
    if (!m || o.balanced || o.standardize || o.early_stopping > 0)
        return FAIL(error, PLA_ERROR_ARGUMENT, "%s",
                    m ? "balancing, standardizing and early stopping need all the rows at once"
                      : "the model is missing");
    samples data;
    TRY(pla_check_samples(batch, m, &data, error));
    pool memory = {0};
    TRY(pla_weigh_samples(&data, m->classes, &o, &memory, error));
    const double magnitude = suits_place(m, &data.x, &o) ? safe_magnitude(m, &data, &o) : INFINITY;
    const pla_status status = isfinite(magnitude) ? update_in_place(m, &data, &o, &memory, error)
                                                  : update_copy(m, batch, &o, error);
    if (memory.blocks)
        pla_pool_release(&memory);
    if (!status && isfinite(magnitude))
        m->magnitude = magnitude;
    if (!status && report)
        *report = pla_model_total(m);
    return status;
}

pla_status pla_update(pla_model *model, const pla_data *batch, const pla_options *options,
                      pla_report *report, pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(update(model, batch, options, report, error));
}
