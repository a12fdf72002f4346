/* Training on a stream: the trainer is fed a pass for each epoch. */
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/sized.h"
#include "core/large/survey.h"
#include "core/train/fed.h"

#include <math.h>

HAS_NO_TAIL_PADDING(pla_stream, context);

typedef struct stream_run {
    pla_stream stream;
    large_rows rows;
    scaling scaling;
    pla_trainer *trainer;
    experience known;
    uint64_t epoch;
} stream_run;

static pla_status visit_batch(void *context, batch b, pla_error *error)
{
    stream_run *s = context;
    const matrix *x = &b.data->x;
    if (s->epoch == 0 && isinf(pla_matrix_magnitude(x)))
        return pla_matrix_check_finite(x, 0, x->rows, error);
    return pla_fed_visit(s->trainer, in_row_order(b.data, s->scaling), b.options, &s->known, error);
}

static pla_status make_model(void *context, pla_keep keep, pla_model **model, pla_error *error)
{
    return pla_trainer_model(context, keep, model, NULL, error);
}

static pla_status train(stream_run *s, const pla_options *options, pla_model **model,
                        pla_report *report, pla_error *error)
{
    large_rows *r = &s->rows;
    TRY(pla_large_open(r, options, s->stream.features, s->stream.classes, error));
    if (r->options.order != PLA_ORDER_CYCLIC)
        return FAIL(error, PLA_ERROR_ARGUMENT,
                    "a stream cannot be shuffled: its order must be cyclic");
    TRY(pla_large_prepare(r, &s->scaling, error));
    TRY(pla_fed_open(r->start, &r->options, &s->trainer, error));
    do {
        TRY(pla_large_sum(r, visit_batch, s, (double)s->epoch / (double)r->options.max_epochs, NULL,
                          0, error));
        s->epoch++;
    } while (pla_trainer_end_epoch(s->trainer));
    return pla_large_keep(r, s->scaling, make_model, s->trainer, model, report, error);
}

IN_DEFAULT_MODE pla_status check_and_train(const pla_stream *stream, const pla_options *options,
                                           pla_model **model, pla_report *report, pla_error *error)
{
    stream_run s = {.rows = {.stream = &s.stream, .count = 1}};
    if (model)
        *model = NULL;
    if (!model || !stream || !read_sized(stream, &s.stream, sizeof s.stream) || !s.stream.next)
        return FAIL(error, PLA_ERROR_ARGUMENT,
                    "the stream, its size, its callback or the model pointer is missing");
    const pla_status status = train(&s, options, model, report, error);
    pla_trainer_free(s.trainer);
    pla_large_close(&s.rows);
    return status;
}

pla_status pla_train_stream(const pla_stream *stream, const pla_options *options, pla_model **model,
                            pla_report *report, pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(check_and_train(stream, options, model, report, error));
}
