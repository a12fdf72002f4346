#include "core/large/checkpoint.h"

#include "core/base/error.h"
#include "core/base/random.h"

#include <string.h>

static void mix_in(generator *hash, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    hash->state ^= bits;
    hash->state = random_bits(hash);
}

static void mix_in_all(generator *hash, const double *values, size_t count)
{
    for (size_t j = 0; values && j < count; j++)
        mix_in(hash, values[j]);
}

static generator hash_options(const large_rows *r)
{
    const pla_options *o = &r->options;
    const pla_model *start = r->start;
    const double numbers[] = {o->eta,
                              (double)o->max_epochs,
                              o->margin,
                              o->order,
                              o->keep,
                              o->no_bias,
                              o->balanced,
                              o->standardize,
                              o->multiclass,
                              o->penalty,
                              o->alpha,
                              o->l1_ratio,
                              o->eager_l1,
                              (double)o->patience,
                              (double)o->patience_updates,
                              o->tolerance};
    generator hash = {o->seed};
    mix_in_all(&hash, numbers, sizeof numbers / sizeof *numbers);
    mix_in_all(&hash, o->class_weights, start->classes.count);
    mix_in_all(&hash, o->init ? start->weights : NULL, start->classifiers * start->features);
    mix_in_all(&hash, start->bias, start->classifiers);
    return hash;
}

/* The entries of a row are hashed apart and added, so that none waits for the last. */
static pla_status add_hash(void *context, batch b, pla_error *error)
{
    const large_rows *r = context;
    const matrix *x = &b.data->x;
    generator hash = hash_options(r);
    (void)error;
    mix_in(&hash, (double)(r->mixing.first_shard + b.shard));
    for (size_t i = 0; i < x->rows; i++) {
        const row values = row_at(x, i);
        for (size_t e = 0; e < values.length; e++) {
            generator entry = {column_at(x->form, values, e)};
            mix_in(&entry, value_at(x->form.type, values.values, e));
            hash.state += entry.state;
        }
        mix_in(&hash, b.data->labels[i]);
        mix_in(&hash, weight_of(b.data, i, 1));
    }
    *b.sums = (double)(hash.state >> 24);
    return PLA_OK;
}

pla_status pla_fingerprint_run(const large_rows *r, double *fingerprint, pla_error *error)
{
    return pla_large_sum(r, add_hash, (void *)r, 0, fingerprint, 1, error);
}

void pla_history_save(const history *h, double *numbers)
{
    const double all[HISTORY_NUMBERS] = {(double)h->visits,
                                         (double)h->epochs,
                                         (double)h->reported_updates,
                                         h->stopped ? (double)h->stop : -1,
                                         h->fewest_errors == UINT64_MAX ? -1
                                                                        : (double)h->fewest_errors,
                                         (double)h->idle_epochs,
                                         (double)h->idle_updates};
    memcpy(numbers, all, sizeof all);
}

static uint64_t count_or(double number, uint64_t otherwise)
{
    return number >= 0 && number < 0x1p64 ? (uint64_t)number : otherwise;
}

void pla_history_restore(const double *numbers, history *h)
{
    h->visits = h->visits_before_epoch = count_or(numbers[0], 0);
    h->epochs = count_or(numbers[1], 0);
    h->reported_updates = h->updates_before_epoch = count_or(numbers[2], 0);
    h->stopped = numbers[3] >= 0;
    h->stop = (pla_stop)smaller(count_or(numbers[3], 0), PLA_STOP_STALLED);
    h->fewest_errors = count_or(numbers[4], UINT64_MAX);
    h->idle_epochs = count_or(numbers[5], 0);
    h->idle_updates = count_or(numbers[6], 0);
}
