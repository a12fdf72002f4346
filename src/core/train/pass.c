#include "core/train/pass.h"

#include "core/base/options.h"
#include "core/base/parallel.h"
#include "core/train/job.h"

typedef struct shares {
    const single_pass *pass;
    experience before;
    monitor monitor;
} shares;

static void visit_share(void *context, size_t first, size_t end)
{
    shares *all = context;
    const single_pass *p = all->pass;
    pool memory = {0};
    trainer t;
    scanner s;
    pla_trainer_open(&t, p->options, p->classifiers + first, p->histories + first, end - first,
                     &all->monitor, (double)(end - first) / (double)p->count);
    pla_updater_attach(&t.updater, &p->source->rows, &memory);
    if (memory.refused) {
        pla_monitor_fail(&all->monitor, PLA_ERROR_MEMORY, memory.refused);
        return;
    }
    pla_scanner_open(&s, &t.updater, t.classifiers, t.count, p->source, p->order, pla_policy, NULL);
    pla_scanner_resume(&s, &all->before);
    pla_trainer_visit(&t, &s, p->passes);
    if (first == 0)
        *p->known = scanner_experience(&s);
    pla_scanner_close(&s);
    pla_pool_release(&memory);
}

pla_status pla_make_pass(const single_pass *p, pla_error *error)
{
    const pla_options *o = p->options;
    const matrix *x = &p->source->rows.data.x;
    const unsigned threads = is_joint(o, p->count) ? 1 : o->threads;
    shares all = {p, *p->known, MONITOR(o->progress, o->context)};
    pla_parallel(pla_useful_threads(threads, p->count, (double)x->rows * row_cost(x)), p->count,
                 visit_share, &all);
    return pla_explain_failure(&all.monitor, x, error);
}
