#include "core/train/fed.h"

#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/options.h"
#include "core/train/pass.h"
#include "core/train/task.h"

#include <math.h>

void pla_trainer_free(pla_trainer *stream)
{
    if (!stream)
        return;
    pla_model_free(stream->last);
    pla_model_free(stream->sums);
    pool memory = stream->memory;
    pla_pool_release(&memory);
}

static pla_status start(pla_trainer *s, const pla_model *from, pla_error *error)
{
    s->classifiers = pla_pool_array(&s->memory, from->classifiers, sizeof *s->classifiers);
    s->histories = pla_pool_array(&s->memory, from->classifiers, sizeof *s->histories);
    TRY(pla_pool_status(&s->memory, error));
    TRY(pla_model_copy(from, &s->last, error));
    if (s->options.keep != PLA_KEEP_LAST)
        TRY(pla_model_start(from->features, from->classes, true, &s->sums, error));
    for (size_t k = 0; k < from->classifiers; k++)
        pla_trainer_start(&s->options, s->last, s->sums, k, false, &s->classifiers[k],
                          &s->histories[k], &s->memory);
    return pla_pool_status(&s->memory, error);
}

pla_status pla_fed_open(const pla_model *from, const pla_options *o, pla_trainer **stream,
                        pla_error *error)
{
    pool memory = {0};
    pla_trainer *s = pla_pool_array(&memory, 1, sizeof *s);
    if (!s)
        return pla_pool_status(&memory, error);
    *s = (pla_trainer){.options = *o, .memory = memory};
    const pla_status status = start(s, from, error);
    if (status)
        pla_trainer_free(s);
    else
        *stream = s;
    return status;
}

IN_DEFAULT_MODE pla_status create(const pla_model *from, const pla_options *given,
                                  pla_trainer **stream, pla_error *error)
{
    if (!stream || !from)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the model or the trainer pointer is missing");
    *stream = NULL;
    pla_options o;
    TRY(pla_options_read(given, &o, error));
    o.order = PLA_ORDER_CYCLIC;
    TRY(pla_options_check(&o, error));
    if (o.balanced || o.standardize || o.early_stopping > 0 || o.batch || o.keep == PLA_KEEP_POCKET)
        return FAIL(error, PLA_ERROR_ARGUMENT,
                    "balancing, standardizing, early stopping, batch steps and the pocket need all "
                    "the rows at once");
    return pla_fed_open(from, &o, stream, error);
}

pla_status pla_trainer_create(const pla_model *start, const pla_options *options,
                              pla_trainer **stream, pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(create(start, options, stream, error));
}

static pla_status check_usable(const pla_trainer *s, pla_error *error)
{
    if (!s)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the trainer is missing");
    return s->failure ? FAIL(error, s->failure, "the trainer has failed before: %s",
                             pla_status_message(s->failure))
                      : PLA_OK;
}

pla_status pla_fed_visit(pla_trainer *s, sequence rows, const pla_options *o, experience *known,
                         pla_error *error)
{
    const matrix *x = &rows.data.x;
    source from;
    pla_source_start(&from, rows, 0);
    const single_pass p = {o,     s->last->classifiers, s->classifiers, s->histories,
                           &from, .passes = 1,          .known = known};
    const uint64_t before = s->updates;
    s->failure = pla_make_pass(&p, error);
    pla_source_finish(&from);
    s->updates = 0;
    for (size_t k = 0; k < p.count; k++)
        s->updates += s->classifiers[k].updates;
    for (size_t k = 0; k < p.count && s->updates != before; k++)
        pla_model_touch(s->last, k, x->form, all_entries(x));
    return s->failure;
}

IN_DEFAULT_MODE pla_status feed(pla_trainer *s, const pla_data *batch, pla_error *error)
{
    samples data;
    TRY(check_usable(s, error));
    TRY(pla_check_samples(batch, s->last, &data, error));
    if (isinf(pla_matrix_magnitude(&data.x)))
        return pla_matrix_check_finite(&data.x, 0, data.x.rows, error);
    pool weights = {0};
    TRY(pla_weigh_samples(&data, s->last->classes, &s->options, &weights, error));
    const pla_status status =
        pla_fed_visit(s, in_row_order(&data, (scaling){0}), &s->options, &(experience){0}, error);
    pla_pool_release(&weights);
    return status;
}

pla_status pla_trainer_feed(pla_trainer *stream, const pla_data *batch, pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(feed(stream, batch, error));
}

IN_DEFAULT_MODE bool end_epoch(pla_trainer *stream)
{
    monitor none = MONITOR(NULL, NULL);
    trainer t;
    pla_trainer_open(&t, &stream->options, stream->classifiers, stream->histories,
                     stream->last->classifiers, &none, 1);
    pla_trainer_finish_epoch(&t);
    return pla_trainer_is_running(&t);
}

bool pla_trainer_end_epoch(pla_trainer *stream)
{
    const float_mode host_mode = enter_default_mode();
    const bool running = check_usable(stream, NULL) == PLA_OK && end_epoch(stream);
    restore_mode(host_mode);
    return running;
}

IN_DEFAULT_MODE pla_status make_model(const pla_trainer *s, pla_keep keep, pla_model **model,
                                      pla_report *report, pla_error *error)
{
    if (!model)
        return FAIL(error, PLA_ERROR_ARGUMENT, "there is nowhere to put the model");
    *model = NULL;
    TRY(check_usable(s, error));
    if (keep != PLA_KEEP_LAST && (keep != PLA_KEEP_AVERAGE || !s->sums))
        return FAIL(error, PLA_ERROR_ARGUMENT,
                    "a trainer gives its last weights, or its average if it keeps one");
    pla_model *m;
    TRY(pla_model_copy(s->last, &m, error));
    for (size_t k = 0; k < m->classifiers; k++) {
        FOR_WRITTEN (part, m, k)
            pla_trainer_weights(&s->classifiers[k], &s->histories[k], keep, part.first, part.end,
                                classifier_plane(m, k).w);
        pla_trainer_record(&s->classifiers[k], &s->histories[k], keep, m, k);
    }
    const pla_status status = pla_model_finish(m, error);
    if (status) {
        pla_model_free(m);
        return status;
    }
    *model = m;
    if (report)
        *report = pla_model_total(m);
    return PLA_OK;
}

pla_status pla_trainer_model(const pla_trainer *stream, pla_keep keep, pla_model **model,
                             pla_report *report, pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(make_model(stream, keep, model, report, error));
}
