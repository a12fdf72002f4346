#include "job.h"

#include <string.h>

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

static void make_float_copy(job *j, const span *all, size_t width)
{
    const size_t n = all->features;
    const pla_type type = j->feed.layout.type;
    float *values = pla_pool_optional(&j->copies, all->count, width * sizeof *values);
    for (size_t i = 0; values && i < all->count; i++) {
        if (all->rows && i + all->lookahead < all->count)
            prefetch_bytes(span_values(all, i + all->lookahead), n * type_size(type));
        j->feed.backend->rows[type].to_floats(n, span_values(all, i), values + i * width);
        memset(values + i * width + n, 0, (width - n) * sizeof *values);
    }
    j->float_copy = (span){.values = values, .pitch = width * sizeof *values, .features = width};
}

const span *pla_job_float_copy(job *j, const span *all)
{
    /* Rows of doubles leave room for padding, which spares the kernel a partial load. */
    const size_t unit = j->feed.layout.type == PLA_F64 ? j->feed.backend->lanes : 1;
    const size_t width = (all->features + unit - 1) / unit * unit;
    pthread_mutex_lock(&j->lock);
    if (take_room(j, &j->float_copy_tried, all->count * width * sizeof(float)))
        make_float_copy(j, all, width);
    pthread_mutex_unlock(&j->lock);
    return j->float_copy.values ? &j->float_copy : NULL;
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
