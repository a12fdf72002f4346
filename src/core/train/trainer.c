#include "core/train/trainer.h"

#include <math.h>

void pla_trainer_start(const pla_options *o, pla_model *m, pla_model *sums, size_t k,
                       bool from_zero, classifier *c, history *h)
{
    *c = (classifier){.plane = classifier_plane(m, k),
                      .positive = positive_label(m, k),
                      .from_zero = from_zero,
                      .limit = o->max_updates ? o->max_updates : UINT64_MAX};
    *h = (history){.sums = sums ? classifier_plane(sums, k) : (plane){0}};
}

static void stop(classifier *c, history *h, pla_stop reason)
{
    c->limit = c->updates;
    h->stopped = true;
    h->stop = reason;
}

static void show(trainer *t, bool ends_epoch, row x)
{
    if (t->observe && !has_failed(t->updater.monitor))
        t->observe(t->context, &(sighting){t->histories->epochs + 1, t->shown, t->replayed,
                                           ends_epoch, t->updater.log.form, x});
}

static void add_to_average(const trainer *t, history *h, const update_log *log)
{
    double steps[LOG_CAPACITY];
    for (size_t i = 0; i < log->count; i++)
        steps[i] = (double)(int64_t)(h->visits + log->places[i]) * log->steps[i];
    pla_add_logged(&t->updater.rule, log, steps, 0, log->count, &h->sums);
}

static void watch_updates(void *context, const classifier *c, const update_log *log)
{
    trainer *t = context;
    const size_t k = (size_t)(c - t->classifiers);
    history *h = &t->histories[k];
    for (size_t i = 0; h->marks && i < log->count; i++)
        pla_mark_pages(h->marks, log->form, logged_row(log, i));
    if (h->sums.w)
        add_to_average(t, h, log);
    for (size_t i = 0; t->observe && i < log->count; i++) {
        pla_add_logged(&t->updater.rule, log, log->steps, i, i + 1, &t->replayed);
        t->shown++;
        show(t, false, logged_row(log, i));
    }
    if (!is_running(c)) {
        show(t, true, (row){0});
        h->visits += log->places[log->count - 1] + 1;
        h->epochs++;
        stop(&t->classifiers[k], h, PLA_STOP_MAX_UPDATES);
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
    t->updater.rule = (rule){o->eta, o->margin, !o->no_bias};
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

void pla_trainer_visit(trainer *t, scanner *s, double passes)
{
    const size_t rows = s->rows.count;
    for (size_t place = 0; place < rows && pla_trainer_is_running(t);) {
        const uint64_t before = t->updater.tally.visits;
        place = pla_scanner_advance(s, place, passes);
        if (t->options->progress)
            pla_trainer_tick(
                t, (double)(t->updater.tally.visits - before + 1) * row_cost(&s->rows.data.x),
                ((double)s->passes - 1 + (double)place / (double)rows) /
                    ((double)s->passes - 1 + passes));
    }
    pla_trainer_count_visits(t, rows);
}

void pla_trainer_finish_epoch(trainer *t)
{
    for (size_t k = 0; k < t->count; k++) {
        classifier *c = &t->classifiers[k];
        history *h = &t->histories[k];
        if (h->stopped)
            continue;
        show(t, true, (row){0});
        h->epochs++;
        if (c->updates == h->updates_before_epoch)
            stop(c, h, PLA_STOP_SEPARATED);
        else if (h->epochs == t->options->max_epochs)
            stop(c, h, PLA_STOP_MAX_EPOCHS);
        h->updates_before_epoch = c->updates;
        h->visits_before_epoch = h->visits;
    }
}

void pla_trainer_separate(trainer *t, size_t k)
{
    stop(&t->classifiers[k], &t->histories[k], PLA_STOP_SEPARATED);
}

pla_report pla_trainer_report(const classifier *c, const history *h, pla_keep kept)
{
    if (h->stopped)
        return (pla_report){h->stop, kept, h->epochs, c->updates};
    return (pla_report){PLA_STOP_MAX_EPOCHS, kept, h->epochs + (h->visits > h->visits_before_epoch),
                        c->updates};
}

static double visits_of(const history *h)
{
    return h->visits ? (double)h->visits : 1;
}

void pla_trainer_average(const classifier *c, const history *h, size_t first, size_t end,
                         double *out)
{
    const double visits = visits_of(h);
    for (size_t j = first; j < end; j++)
        out[j] = c->plane.w[j] - h->sums.w[j] / visits;
}

double pla_trainer_average_bias(const classifier *c, const history *h)
{
    return c->plane.bias - h->sums.bias / visits_of(h);
}
