/* Setting a run's stages to its weights, and how far its scan may go before that is due again. */
#include "run.h"

#include <math.h>

/* 16-bit weights in units of eta. These are the rule's weights exactly, as long as they stay in
 * range, and their sums are exact too. Only the bias and the final floats are rounded. */
static bool follow_in_integers(run *r, double *length)
{
    const backend *b = r->job->feed.backend;
    const size_t n = r->job->feed.layout.features;
    const double scale = 1 / r->job->options.eta;
    scan *sc = &r->scan;
    int16_t *integers = (void *)r->shadow;
    if (!r->stale) {
        if (!(b->magnitude_bound(n, r->plane.w) * scale < INT16_MAX - UINT8_MAX))
            return false;
        b->f64_to_i16(n, r->plane.w, scale, integers);
    }
    const i16_extent extent = b->measure_i16(n, integers);
    const double steps_left = (INT16_MAX - extent.magnitude) / UINT8_MAX;
    const double path_left = pla_filter_i16_length(n) - extent.length;
    const double w_length = extent.length * r->job->options.eta;
    *length = sqrt(w_length * w_length + r->plane.bias * r->plane.bias);
    if (!(steps_left >= 1 && path_left > 0 && *length * scale < FILTER_MAX_LENGTH / 2))
        return false;

    r->arithmetic = ARITHMETIC_U8_I16;
    sc->filter.w = integers;
    sc->log_limit = smaller(sc->log_limit, (size_t)steps_left);
    sc->step_scale = scale;
    sc->path_limit = (float)path_left;
    sc->slack_per_path = pla_filter_precision(b->lanes, r->arithmetic, n, sc->log_limit);
    pla_filter_bound(&sc->filter, sc->slack_per_path, *length * scale, r->plane.bias * scale,
                     r->job->options.margin * scale);
    return true;
}

static bool follow_in_floats(run *r, double *length)
{
    const feed *f = &r->job->feed;
    scan *sc = &r->scan;
    r->arithmetic = r->floats ? ARITHMETIC_F32 : float_arithmetic(f->layout.type);
    sc->slack_per_path =
        pla_filter_precision(f->backend->lanes, r->arithmetic, f->layout.features, sc->log_limit);
    *length = pla_filter_follow(&sc->filter, f->backend, r->arithmetic, f->layout.features,
                                r->plane, r->job->options.margin, sc->slack_per_path, r->shadow);
    sc->path_limit = (float)(0.999 * (FILTER_MAX_LENGTH - *length));
    return *length < FILTER_MAX_LENGTH;
}

void pla_run_follow(run *r)
{
    const job *j = r->job;
    const pla_options *o = &j->options;
    scan *sc = &r->scan;
    const bool each_update_matters = r->pocket || j->hooks.observe || r->policy.sieve;
    sc->log_limit = each_update_matters ? 1 : LOG_CAPACITY;
    if (o->max_updates && o->max_updates - r->updates < sc->log_limit)
        sc->log_limit = (size_t)(o->max_updates - r->updates);
    sc->step_scale = 1;
    sc->path = 0;

    double length = 0;
    const bool in_integers = r->policy.filter && r->whole_steps && follow_in_integers(r, &length);
    if (!in_integers || r->policy.screen)
        widen_weights(r);
    r->filtering = in_integers || (r->policy.filter && follow_in_floats(r, &length));
    sc->bias_scale = o->no_bias ? 0 : sc->step_scale;
    r->screening = false;
    if (!r->filtering)
        return;

    if (r->policy.screen) {
        const double room = pla_screen_watch(&r->screen, r->plane, length, o->margin);
        r->screening = room > 0;
        /* Outside a list's reach, every update is watched, to see when the weights come back.
         * Before there is a list, a sample of them will do. */
        if (!r->screen.kept.places && r->policy.mistake_rate > 1.0 / 256) {
            sc->log_limit = smaller(sc->log_limit, 4);
        } else {
            const float limit = r->screening ? (float)(room * sc->step_scale) : 0;
            sc->path_limit = limit < sc->path_limit ? limit : sc->path_limit;
        }
    }
    if (r->policy.sieve)
        pla_sieve_follow(&r->sieve, j->feed.backend, r->bytes, &r->screen, r->plane, length,
                         o->margin);
}
