#include "core/select/tune.h"

#include "core/base/error.h"
#include "core/base/options.h"
#include "core/base/runs.h"
#include "core/data/sequence.h"

#include <math.h>

enum {
    ROUNDS = 3,
    MOST_SETTINGS = 4,   /* in one round */
    SAMPLED_ROWS = 1024, /* whose norms give the margin's scale */
    FACTOR = 4,          /* between margins or epochs that are tried; closer ones do much alike */

    /* An average has settled after about this many visits, in this range of epochs. */
    VISITS = 400000,
    LEAST_EPOCHS = 5,
    MOST_EPOCHS = 40
};

typedef struct search {
    const task *task;
    const pla_options *options;
    unsigned tuned;
    double margins[2]; /* to start from, for raw rows and for standardized ones */
    setting best;
    setting round[MOST_SETTINGS];
    size_t count;
} search;

/* A margin is felt against what an update adds to its own row's score, eta * |(x, 1)|^2. This is
 * the power of two that is 4 to 8 times the mean of that. */
static double usual_margin(const sequence *q, double eta, double *room)
{
    const size_t step = q->count / SAMPLED_ROWS + 1;
    double squares = 0;
    size_t rows = 0;
    for (size_t i = 0; i < q->count; i += step, rows++) {
        const row x = seen_row(q, i, room);
        for (size_t e = 0; e < x.length; e++) {
            const double value = value_at(seen_form(q).type, x.values, e);
            squares += value * value;
        }
    }
    int exponent;
    (void)frexp(fmin(eta * (squares / (double)rows + 1), 0x1p1000), &exponent);
    return ldexp(FACTOR, exponent);
}

static pla_status find_margins(search *s, pla_error *error)
{
    const samples *data = &s->task->data;
    pool memory = {0};
    sequence q = in_row_order(data, (scaling){0});
    s->margins[false] = usual_margin(&q, s->options->eta, NULL);
    if (s->tuned & PLA_TUNE_STANDARDIZE || s->options->standardize)
        (void)pla_scaling_fit(&data->x, &memory, &q.scaling);
    double *room = pla_pool_array(&memory, pla_sequence_room(&q), sizeof *room);
    const pla_status status = pla_pool_status(&memory, error);
    if (!status)
        s->margins[true] = usual_margin(&q, s->options->eta, room);
    pla_pool_release(&memory);
    return status;
}

/* What does well on most data. */
static setting first_setting(const search *s, bool standardize)
{
    setting first = setting_of(s->options);
    const uint64_t epochs = VISITS / s->task->data.x.rows;
    if (s->tuned & PLA_TUNE_STANDARDIZE)
        first.standardize = standardize;
    if (s->tuned & PLA_TUNE_MULTICLASS)
        first.multiclass = PLA_MULTICLASS_JOINT;
    if (s->tuned & PLA_TUNE_KEEP)
        first.keep = PLA_KEEP_AVERAGE;
    if (s->tuned & PLA_TUNE_MARGIN)
        first.margin = s->margins[first.standardize];
    if (s->tuned & PLA_TUNE_EPOCHS)
        first.max_epochs = smaller(larger(epochs, LEAST_EPOCHS), MOST_EPOCHS);
    return first;
}

/* Adds a copy of the best setting to the round, to be varied; or gives one that is not used. */
static setting *variant(search *s, pla_tuned what, setting *unused)
{
    setting *added = s->tuned & what ? &s->round[s->count++] : unused;
    *added = s->best;
    return added;
}

static void plan_round(search *s, unsigned round)
{
    setting unused;
    s->count = 0;
    if (round == 0) {
        s->round[s->count++] = first_setting(s, true);
        *variant(s, PLA_TUNE_STANDARDIZE, &unused) = first_setting(s, false);
    } else if (round == 1) {
        variant(s, PLA_TUNE_MARGIN, &unused)->margin *= FACTOR;
        variant(s, PLA_TUNE_MARGIN, &unused)->margin /= FACTOR;
        variant(s, PLA_TUNE_MARGIN, &unused)->margin /= FACTOR * FACTOR;
        variant(s, PLA_TUNE_MULTICLASS, &unused)->multiclass = PLA_MULTICLASS_OVR;
    } else {
        if (s->best.max_epochs == MOST_EPOCHS) /* others have had their visits */
            variant(s, PLA_TUNE_EPOCHS, &unused)->max_epochs *= FACTOR;
        variant(s, PLA_TUNE_EPOCHS, &unused)->max_epochs /= FACTOR;
        variant(s, PLA_TUNE_KEEP, &unused)->keep = PLA_KEEP_LAST;
    }
}

/* Two settings disagree on some of their errors by chance. Half a deviation of the count is asked,
 * so that little data keeps the usual setting. */
static bool is_better(const setting *challenger, const setting *best)
{
    const double errors = (double)best->result.errors;
    return errors > 0 &&
           challenger->weighted_error < best->weighted_error * (1 - 0.5 / sqrt(errors));
}

static unsigned tunable(const task *t, const pla_options *o, unsigned asked)
{
    if (t->classes.count == 2 || o->keep == PLA_KEEP_POCKET)
        asked &= ~(unsigned)PLA_TUNE_MULTICLASS;
    if (l1_share(o) > 0) /* an average would lose the zeros */
        asked &= ~(unsigned)PLA_TUNE_KEEP;
    return asked;
}

pla_status pla_tune_task(const task *t, const pla_split *split, pla_options *o, pla_holdout *result,
                         pla_error *error)
{
    if (!scans(o))
        return FAIL(error, PLA_ERROR_ARGUMENT,
                    "tuning takes neither batch steps nor the random order");
    search s = {t, o, .tuned = tunable(t, o, split->tuned)};
    if (s.tuned & PLA_TUNE_MARGIN)
        TRY(find_margins(&s, error));
    for (unsigned round = 0; round < ROUNDS; round++) {
        portion share = {*o, (double)round / ROUNDS, 1.0 / ROUNDS};
        pla_options within = *o;
        pla_options_within(&within, &share);
        plan_round(&s, round);
        if (s.count)
            TRY(pla_try_settings(t, &within, split, NULL, s.round, s.count, error));
        const setting standing = s.best = round ? s.best : s.round[0];
        for (const setting *tried = s.round; tried < s.round + s.count; tried++)
            if (is_better(tried, &standing) && tried->weighted_error < s.best.weighted_error)
                s.best = *tried;
    }
    apply_setting(&s.best, o);
    if (result)
        *result = s.best.result;
    return PLA_OK;
}
