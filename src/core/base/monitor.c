#include "core/base/monitor.h"

void pla_monitor_fail(monitor *m, pla_status status, size_t detail)
{
    pla_status none = PLA_OK;
    if (atomic_compare_exchange_strong(&m->status, &none, status))
        m->detail = detail;
}

void pla_monitor_advance(monitor *m, double gained)
{
    if (!m->report)
        return;
    pthread_mutex_lock(&m->lock);
    m->done += gained;
    if (!has_failed(m) && !m->report(m->context, m->done < 1 ? m->done : 1))
        pla_monitor_fail(m, PLA_ERROR_CANCELLED, 0);
    pthread_mutex_unlock(&m->lock);
}
