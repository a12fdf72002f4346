#include "feed.h"

#include "indicator.h"
#include "parallel.h"

#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum {
    MIN_PASSES_TO_COPY = 4,
    MIN_PASSES_TO_REORDER_BYTES = 32,
    MIN_FEATURES_AS_BYTES = 32,
    MAX_BYTES_TO_REORDER = 128, /* wider rows stream well enough from wherever they are */
    MIN_BYTES_TO_REORDER = 1 << 19,
    LARGE_BYTES = 64 << 20,
    PREFETCH_ROWS = 16
};

uint32_t *pla_identity_order(size_t count, pool *memory)
{
    uint32_t *order = pla_pool_array(memory, count, sizeof *order);
    for (size_t i = 0; order && i < count; i++)
        order[i] = (uint32_t)i;
    return order;
}

void pla_shuffle(generator *g, size_t count, uint32_t *order)
{
    generator local = *g;
    for (size_t i = 1; i < count; i++) {
        const uint32_t other = random_below(&local, (uint32_t)i + 1);
        const uint32_t row = order[i];
        order[i] = order[other];
        order[other] = row;
    }
    *g = local;
}

/* Mapped data may be larger than memory, and then so might a copy of a part of it. */
static size_t copy_budget(const pla_matrix *x, size_t limit)
{
    const size_t budget = smaller(matrix_bytes(x), limit);
    if (budget < LARGE_BYTES)
        return budget;
    return smaller(budget, (size_t)sysconf(_SC_PHYS_PAGES) / 4 * (size_t)sysconf(_SC_PAGESIZE));
}

typedef struct copy_job {
    const feed *feed;
    pla_type type;
    char *values;
    atomic_bool lossy;
} copy_job;

static void copy_dense_rows(void *context, size_t first, size_t end)
{
    copy_job *job = context;
    const feed *f = job->feed;
    const size_t n = f->data.x.features;
    const size_t bytes = n * type_size(f->data.x.type);
    const row_kernels *kernels = &f->backend->rows[f->data.x.type];
    span from = pla_matrix_span(&f->data.x);
    from.rows = f->order;
    for (size_t i = first; i < end && !job->lossy; i++) {
        if (f->order && i + PREFETCH_ROWS < end)
            prefetch_bytes(span_values(&from, i + PREFETCH_ROWS), smaller(bytes, 1024));
        void *to = job->values + i * n * type_size(job->type);
        if (f->pending.sd)
            kernels->standardize(n, span_values(&from, i), f->pending.mean, f->pending.sd, to);
        else if (job->type == f->data.x.type)
            memcpy(to, span_values(&from, i), bytes);
        else if (!kernels->to_bytes(n, span_values(&from, i), to))
            job->lossy = true;
    }
}

static bool copy_dense(const feed *f, pla_type type, unsigned threads, pool *memory, pla_matrix *to)
{
    const pla_matrix *x = &f->data.x;
    copy_job job = {f, type, pla_pool_optional(memory, stored_values(x), type_size(type)), false};
    if (!job.values)
        return false;
    pla_parallel(pla_useful_threads(threads, x->rows, 4.0 * (double)row_cost(x)), x->rows,
                 copy_dense_rows, &job);
    *to =
        (pla_matrix){.type = type, .values = job.values, .rows = x->rows, .features = x->features};
    return !job.lossy;
}

static bool copy_sparse(const pla_matrix *x, const uint32_t *order, pool *memory, pla_matrix *to)
{
    const size_t size = type_size(x->type);
    char *values = pla_pool_optional(memory, stored_values(x), size);
    uint32_t *columns = pla_pool_optional(memory, stored_values(x), sizeof *columns);
    size_t *starts = pla_pool_optional(memory, x->rows + 1, sizeof *starts);
    if (!values || !columns || !starts)
        return false;
    starts[0] = 0;
    for (size_t i = 0; i < x->rows; i++) {
        const size_t row = order[i];
        const size_t length = row_length(x, row);
        starts[i + 1] = starts[i] + length;
        if (length == 0)
            continue;
        memcpy(values + starts[i] * size, row_values(x, row), length * size);
        memcpy(columns + starts[i], x->columns + x->starts[row], length * sizeof *columns);
    }
    *to = (pla_matrix){x->type, values, x->rows, x->features, 0, starts, columns};
    return true;
}

/* Moves the feed to a copy of `type` in the order of visits, if there is room and nothing
 * is lost. */
static bool try_copy(feed *f, pla_type type, unsigned threads, pool *memory)
{
    pla_data copy = f->data;
    copy.x.type = type;
    const size_t bytes = matrix_bytes(&copy.x);
    const size_t rows = copy.x.rows;
    if (bytes > f->spare_bytes)
        return false;

    pool trial = {0};
    int32_t *labels = f->order ? pla_pool_array(&trial, rows, sizeof *labels) : NULL;
    double *weights =
        f->order && copy.weights ? pla_pool_array(&trial, rows, sizeof *weights) : NULL;
    if (trial.failed ||
        !(copy.x.starts ? f->order && copy_sparse(&f->data.x, f->order, &trial, &copy.x)
                        : copy_dense(f, type, threads, &trial, &copy.x))) {
        pla_pool_release(&trial);
        return false;
    }
    pla_pool_adopt(memory, &trial);
    for (size_t i = 0; labels && i < rows; i++)
        labels[i] = copy.labels[f->order[i]];
    for (size_t i = 0; weights && i < rows; i++)
        weights[i] = copy.weights[f->order[i]];
    if (labels)
        copy = (pla_data){copy.x, labels, weights};

    f->data = copy;
    f->origin = f->order;
    f->order = NULL;
    f->pending = (scaling){0};
    f->spare_bytes -= bytes;
    return true;
}

/* A quick look, which spares most real-valued data the attempt. */
static bool might_be_bytes(const pla_matrix *x)
{
    if (x->starts || x->type == PLA_U8 || x->features < MIN_FEATURES_AS_BYTES)
        return false;
    for (size_t j = 0; j < x->features; j++) {
        const double value = value_at(x->type, x->values, j);
        if (!(value >= 0 && value <= UINT8_MAX && value == (int)value))
            return false;
    }
    return true;
}

static void copy_if_it_pays(feed *f, double passes, unsigned threads, pool *memory)
{
    const pla_matrix *x = &f->data.x;
    if (f->pending.sd) {
        try_copy(f, PLA_F64, threads, memory);
        return;
    }
    if (might_be_bytes(x) && try_copy(f, PLA_U8, threads, memory))
        return;
    const bool short_rows = x->starts || x->features * type_size(x->type) <= MAX_BYTES_TO_REORDER;
    /* Long rows of floats leave the room free, for whichever copy the policy finds that
     * it needs. */
    const bool long_run_on_bytes = x->type == PLA_U8 && passes >= MIN_PASSES_TO_REORDER_BYTES;
    if (f->order && (short_rows || long_run_on_bytes) && matrix_bytes(x) >= MIN_BYTES_TO_REORDER)
        try_copy(f, x->type, threads, memory);
}

bool pla_feed_open(feed *f, const backend *b, const pla_data *data, scaling s,
                   const pla_options *options, double passes, pool *memory)
{
    *f = (feed){.backend = b, .data = *data};
    f->spare_bytes = copy_budget(&data->x, options->copy_limit);
    if (!data->x.starts)
        f->pending = s;
    if (options->order == PLA_ORDER_SHUFFLE && !options->batch) {
        uint32_t *order = pla_identity_order(data->x.rows, memory);
        if (!order)
            return false;
        pla_shuffle(&(generator){options->seed}, data->x.rows, order);
        f->order = order;
    }
    if (passes >= MIN_PASSES_TO_COPY)
        copy_if_it_pays(f, passes, options->threads, memory);

    f->layout = layout_of(&f->data.x);
    if (f->pending.sd)
        f->layout.type = PLA_F64;
    if (f->layout.sparse)
        f->layout.divisor = s.sd;
    f->indicators = !s.sd && pla_are_indicators(&f->data.x, options->max_epochs);
    return true;
}
