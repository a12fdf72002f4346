#include "job.h"

void pla_job_fail(job *j, pla_status status, size_t row)
{
    pla_status none = PLA_OK;
    if (atomic_compare_exchange_strong(&j->status, &none, status))
        j->bad_row = row;
}

void pla_job_progress(job *j, double gained)
{
    pthread_mutex_lock(&j->lock);
    j->progress += gained / (double)j->classifiers;
    if (!j->status && !j->options.progress(j->options.context, j->progress < 1 ? j->progress : 1))
        pla_job_fail(j, PLA_ERROR_CANCELLED, 0);
    pthread_mutex_unlock(&j->lock);
}

static bool take_room(job *j, bool *tried, size_t bytes)
{
    const bool fits = !*tried && bytes <= j->feed.spare_bytes;
    const bool granted = fits || (!*tried && j->hooks.eager);
    j->feed.spare_bytes -= fits ? bytes : 0;
    *tried = true;
    return granted;
}

const byte_copy *pla_job_byte_copy(job *j, const span *all)
{
    const size_t further_anchors = (j->classifiers - 1) * all->count * sizeof(float);
    pthread_mutex_lock(&j->lock);
    if (take_room(j, &j->byte_copy_tried, pla_byte_copy_size(all) + further_anchors))
        (void)pla_byte_copy_make(&j->byte_copy, j->feed.backend, j->feed.layout.type, all,
                                 j->options.threads, &j->copies);
    pthread_mutex_unlock(&j->lock);
    return j->byte_copy.rows.values ? &j->byte_copy : NULL;
}

const float *pla_job_float_copy(job *j, const span *all)
{
    const size_t n = all->features;
    const pla_type type = j->feed.layout.type;
    pthread_mutex_lock(&j->lock);
    if (take_room(j, &j->float_copy_tried, all->count * n * sizeof(float))) {
        j->float_copy = pla_pool_optional(&j->copies, all->count, n * sizeof(float));
        for (size_t i = 0; j->float_copy && i < all->count; i++) {
            if (all->rows && i + all->lookahead < all->count)
                prefetch_bytes(span_values(all, i + all->lookahead), n * type_size(type));
            j->feed.backend->rows[type].to_floats(n, span_values(all, i), j->float_copy + i * n);
        }
    }
    pthread_mutex_unlock(&j->lock);
    return j->float_copy;
}

void pla_job_count(job *j, const stage_counts *counts)
{
    stage_counts *total = j->hooks.counts;
    if (!total)
        return;
    pthread_mutex_lock(&j->lock);
    total->screened += counts->screened;
    total->sifted += counts->sifted;
    total->in_integers += counts->in_integers;
    total->in_floats += counts->in_floats;
    total->in_copy += counts->in_copy;
total->exact += counts->exact;
    pthread_mutex_unlock(&j->lock);
}
