#include "core/train/trainer.h"

#include "core/base/options.h"
#include "core/scan/shrinkage.h"

#include <math.h>

void pla_trainer_start(const pla_options *o, pla_model *m, pla_model *sums, size_t k,
                       bool from_zero, classifier *c, history *h, pool *memory)
{
    const bool limited = o->max_updates && !is_joint(o, m->classifiers);
    *c = (classifier){.plane = classifier_plane(m, k),
                      .positive = positive_label(m, k),
                      .from_zero = from_zero,
                      .limit = limited ? o->max_updates : UINT64_MAX};
    *h = (history){.sums = sums ? classifier_plane(sums, k) : (plane){0},
                   .fewest_errors = UINT64_MAX};
    if (o->penalty)
        pla_shrinkage_open(c, m->features, o, h->sums.w, memory);
}

static void stop(classifier *c, history *h, pla_stop reason)
{
    c->limit = c->updates;
    h->stopped = true;
    h->stop = reason;
}

/* Straight after the last update allowed, which was the last of those `visits`. */
static void stop_at_limit(classifier *c, history *h, size_t visits)
{
    h->visits += visits;
    h->epochs++;
    stop(c, h, PLA_STOP_MAX_UPDATES);
}

static void show(trainer *t, bool ends_epoch, row x)
{
    if (t->observe && t->classifiers->shrinkage) {
        pla_trainer_weights(t->classifiers, t->histories, PLA_KEEP_LAST, 0, t->updater.log.features,
                            t->replayed.w);
        t->replayed.bias = t->classifiers->plane.bias;
    }
    if (t->observe && !has_failed(t->updater.monitor))
        t->observe(t->context,
                   &(sighting){t->histories->epochs + 1, t->shown, t->replayed, ends_epoch,
                               t->updater.log.form, x, (size_t)t->histories->last_row - 1, NULL});
}

/* A penalty keeps the weights' sums itself. */
static void add_to_average(const trainer *t, const classifier *c, history *h, const update_log *log)
{
    double steps[LOG_CAPACITY];
    for (size_t i = 0; i < log->count; i++)
        steps[i] = (double)(int64_t)(h->visits + log->places[i]) * log->steps[i];
    for (size_t i = 0; c->shrinkage && i < log->count; i++)
        h->sums.bias += steps[i] * t->updater.rule.bias_input;
    if (!c->shrinkage)
        pla_add_logged(&t->updater.rule, log, steps, 0, log->count, &h->sums);
}

static void note_row(const trainer *t, history *h, size_t place)
{
    h->last_row = 1 + (t->order ? t->order[place] : (uint32_t)place);
}

static void watch_updates(void *context, const classifier *c, const update_log *log)
{
    trainer *t = context;
    const size_t k = (size_t)(c - t->classifiers);
    history *h = &t->histories[k];
    for (size_t i = 0; h->marks && i < log->count; i++)
        pla_mark_pages(h->marks, log->form, logged_row(log, i));
    if (h->sums.w)
        add_to_average(t, c, h, log);
    h->reported_updates += log->count;
    for (size_t i = 0; t->updater.rule.joint && i < log->count; i++)
        h->reported_updates -= signbit(log->steps[i]) != 0;
    for (size_t i = 0; t->observe && i < log->count; i++) {
        pla_add_logged(&t->updater.rule, log, log->steps, i, i + 1, &t->replayed);
        t->shown++;
        note_row(t, h, log->places[i]);
        show(t, false, logged_row(log, i));
    }
    note_row(t, h, log->places[log->count - 1]);
    if (!is_running(c)) {
        show(t, true, (row){0});
        stop_at_limit(&t->classifiers[k], h, log->places[log->count - 1] + 1);
    }
}

void pla_trainer_open(trainer *t, const pla_options *o, classifier *classifiers, history *histories,
                      size_t count, monitor *progress, double share)
{
    /* Field by field, since clearing the log would take longer than a short row's update. */
    t->options = o;
    t->count = count;
    t->classifiers = classifiers;
    t->histories = histories;
    t->updater.rule = (rule){o->eta, o->margin, !o->no_bias, is_joint(o, count)};
    t->updater.joint_updates = o->max_updates ? o->max_updates : UINT64_MAX;
    for (size_t k = 0; t->updater.rule.joint && k < count; k++)
        t->updater.joint_updates -= histories[k].reported_updates;
    t->order = NULL;
    t->early = NULL;
    t->updater.watch = watch_updates;
    t->updater.context = t;
    t->updater.monitor = progress;
    t->updater.tally = (tally){0};
    t->observe = NULL;
    t->share = share;
    t->work = t->reported = 0;
}

void pla_trainer_observe(trainer *t, observe_fn *observe, void *context, double *room)
{
    t->observe = observe;
    t->context = context;
    t->replayed.w = room;
    t->replayed.bias = t->classifiers->plane.bias;
    t->shown = t->classifiers->updates;
    show(t, false, (row){0});
}

bool pla_trainer_is_running(const trainer *t)
{
    for (size_t k = 0; k < t->count; k++)
        if (!t->histories[k].stopped)
            return !has_failed(t->updater.monitor);
    return false;
}

void pla_trainer_tick(trainer *t, double work, double done)
{
    t->work += work;
    if (t->work < WORK_PER_REPORT || !t->options->progress)
        return;
    t->work = 0;
    uint64_t fewest = t->options->max_updates;
    for (size_t k = 0; k < t->count; k++)
        if (!t->histories[k].stopped && t->classifiers[k].updates < fewest)
            fewest = t->classifiers[k].updates;
    const double by_updates = fewest ? (double)fewest / (double)t->options->max_updates : 0;
    done = fmax(fmax(done, by_updates), t->reported);
    pla_monitor_advance(t->updater.monitor, (done - t->reported) * t->share);
    t->reported = done;
}

void pla_trainer_count_visits(trainer *t, size_t visits)
{
    for (size_t k = 0; k < t->count; k++)
        t->histories[k].visits += t->histories[k].stopped ? 0 : visits;
}

void pla_trainer_reach(trainer *t, size_t place)
{
    for (size_t k = 0; !t->updater.joint_updates && k < t->count; k++)
        stop_at_limit(&t->classifiers[k], &t->histories[k], place);
}

void pla_trainer_visit(trainer *t, scanner *s, double passes)
{
    const size_t rows = s->rows.count;
    t->order = s->rows.order;
    for (size_t place = 0; place < rows && pla_trainer_is_running(t);) {
        const uint64_t before = t->updater.tally.visits;
        place = pla_scanner_advance(s, place, passes);
        pla_trainer_reach(t, place);
        if (t->options->progress)
            pla_trainer_tick(
                t, (double)(t->updater.tally.visits - before + 1) * row_cost(&s->rows.data.x),
                ((double)s->passes - 1 + (double)place / (double)rows) /
                    ((double)s->passes - 1 + passes));
    }
    pla_trainer_count_visits(t, rows);
}

/* For `count` classifiers that stop together, and made those updates in this epoch. */
static bool has_stalled(const trainer *t, const classifier *c, history *h, size_t count,
                        uint64_t updates)
{
    const pla_options *o = t->options;
    if (!o->patience)
        return false;
    const uint64_t errors = t->early ? t->early->errors(t->early->context, c, h, count) : updates;
    const uint64_t rows = t->early ? t->early->rows : h->visits - h->visits_before_epoch;
    const bool progress = h->fewest_errors == UINT64_MAX ||
                          (double)errors + o->tolerance * (double)rows < (double)h->fewest_errors;
    h->fewest_errors = errors < h->fewest_errors ? errors : h->fewest_errors;
    h->idle_epochs = progress ? 0 : h->idle_epochs + 1;
    h->idle_updates = progress ? 0 : h->idle_updates + updates;
    return h->idle_epochs >= o->patience && h->idle_updates >= o->patience_updates;
}

static void finish_together(trainer *t, classifier *c, history *h, size_t count)
{
    uint64_t updates = 0;
    for (size_t k = 0; k < count; k++)
        updates += h[k].reported_updates - h[k].updates_before_epoch;
    const bool separated = updates == 0 && !t->options->penalty;
    const bool stalled = !separated && has_stalled(t, c, h, count, updates);
    for (size_t k = 0; k < count; k++) {
        if (++h[k].epochs == t->options->max_epochs || separated || stalled)
            stop(&c[k], &h[k],
                 separated ? PLA_STOP_SEPARATED
                 : stalled ? PLA_STOP_STALLED
                           : PLA_STOP_MAX_EPOCHS);
        h[k].updates_before_epoch = h[k].reported_updates;
        h[k].visits_before_epoch = h[k].visits;
    }
}

void pla_trainer_finish_epoch(trainer *t)
{
    const size_t together = t->updater.rule.joint ? t->count : 1;
    for (size_t k = 0; k < t->count && !has_failed(t->updater.monitor); k += together) {
        if (t->histories[k].stopped)
            continue;
        show(t, true, (row){0});
        finish_together(t, &t->classifiers[k], &t->histories[k], together);
    }
}

void pla_trainer_separate(trainer *t, size_t k)
{
    stop(&t->classifiers[k], &t->histories[k], PLA_STOP_SEPARATED);
}

static double visits_of(const history *h)
{
    return h->visits ? (double)h->visits : 1;
}

void pla_trainer_weights(const classifier *c, const history *h, pla_keep keep, size_t first,
                         size_t end, double *out)
{
    const double *w = c->plane.w;
    const double visits = visits_of(h);
    const double scale = c->shrinkage ? c->shrinkage->state.scale : 1;
    if (keep != PLA_KEEP_AVERAGE || !h->visits) {
        for (size_t j = first; j < end && (c->shrinkage || out != w); j++)
            out[j] = w[j] * scale + 0;
    } else if (c->shrinkage) {
        const double scales = c->shrinkage->state.scales;
        for (size_t j = first; j < end; j++)
            out[j] = (scales * w[j] - h->sums.w[j]) / visits + 0;
    } else {
        for (size_t j = first; j < end; j++)
            out[j] = w[j] - h->sums.w[j] / visits;
    }
}

double pla_trainer_bias(const classifier *c, const history *h, pla_keep keep)
{
    return c->plane.bias - (keep == PLA_KEEP_AVERAGE ? h->sums.bias / visits_of(h) : 0);
}

void pla_trainer_record(const classifier *c, const history *h, pla_keep keep, pla_model *m,
                        size_t k)
{
    m->bias[k] = pla_trainer_bias(c, h, keep);
    m->last_rows[k] = h->last_row;
    m->reports[k] = (pla_report){h->stop, keep, h->epochs, h->reported_updates};
    if (!h->stopped) {
        m->reports[k].stop = PLA_STOP_MAX_EPOCHS;
        m->reports[k].epochs += h->visits > h->visits_before_epoch;
    }
}
