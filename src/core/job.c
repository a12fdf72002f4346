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

const byte_copy *pla_job_byte_copy(job *j, const span *all)
{
    pthread_mutex_lock(&j->lock);
    const size_t size = pla_byte_copy_size(all);
    if (!j->byte_copy_tried && (size <= j->feed.spare_bytes || j->hooks.eager))
        (void)pla_byte_copy_make(&j->byte_copy, j->feed.backend, j->feed.layout.type, all,
                                 j->options.threads, &j->copies);
    j->byte_copy_tried = true;
    pthread_mutex_unlock(&j->lock);
    return j->byte_copy.rows.values ? &j->byte_copy : NULL;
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
    total->exact += counts->exact;
    pthread_mutex_unlock(&j->lock);
}
