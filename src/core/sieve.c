/* The bound.
 *
 * Bytes are coarse, so they are only asked about the small part of the weights that has changed
 * since the screen's snapshot v. With w = t v + d, and the bias counted as a weight,
 *
 *     y (w . x)  =  t y (v . x) + y (d . x)  >=  t anchor + y (d . x).
 *
 * A row is x = m + s (q + r), element by element: q its bytes, r its residuals, and m and s the
 * columns' shifts and steps. Take g = c d s, for a scale c > 0, and round it to 16-bit integers h:
 *
 *     c (d . x)  =  h . q  +  c (d . m)  +  (g - h) . q  +  g . r.
 *
 * The kernel forms h . q exactly, and the second term is its bias. The third is at most 255 n / 2,
 * and goes on its margin. The last is at most |g| |r|, and with the anchor makes the row's band.
 *
 * A computed residual is off by at most 4 u (255 + |r[j]|), with u = 2^-24, and the sum of their
 * squares by (n + 1) u of itself; the stored norm allows for both. The kernel's floats round
 * |h . q| < 2^31, the bias and the margin by u each, at most three times. The anchor is rounded
 * under 8 times, which its own slack allows for. Where t > 0 it also covers the rule's rounding, as
 * |w| <= 2 t |v| then. The doubles here, and the rule's where t = 0, are off by (n + 4) 2^-53 of
 * c |w| |(m, 1)| + |g| (|q| + |r|). The first part goes on the margin, and the rest is far below u.
 *
 * A row whose float norm is not finite is never cleared, so the filter's bound on
 * overflow holds. */
#include "sieve.h"

#include "parallel.h"

#include <math.h>
#include <string.h>

enum {
    SAMPLE_ROWS = 512,
    CHUNK = 1024,
    ROW_ALIGNMENT = 16,
    LOOKAHEAD_BYTES = 2048,
    SIFT_BYTES = 16 << 10
};

/* Added to each end of a sample's range. It takes a normal column from 3 to 4 deviations, about
 * where clipping and coarseness balance. */
static const float TAIL = 1.0F / 6;

typedef struct copy_job {
    const backend *backend;
    pla_type type;
    const span *all;
    size_t pitch;
    float *shift;
    float *scale;
    uint8_t *bytes;
    float *norms;
} copy_job;

static size_t byte_pitch(const span *all)
{
    return (all->features + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT * ROW_ALIGNMENT;
}

size_t pla_byte_copy_size(const span *all)
{
    return all->count * byte_pitch(all);
}

/* Spreads the bytes over the range of a sample. A value outside it only leaves a
 * larger residual. */
static void choose_ranges(const copy_job *job)
{
    const span *all = job->all;
    float *low = job->shift;
    float *high = job->scale;
    for (size_t j = 0; j < all->features; j++) {
        low[j] = 0x1p60F;
        high[j] = -0x1p60F;
    }
    for (size_t i = 0; i < all->count; i += all->count / SAMPLE_ROWS + 1) {
        const void *row = span_values(all, i);
        for (size_t j = 0; j < all->features && all->norms[i] < 0x1p60F; j++) {
            const float value = (float)value_at(job->type, row, j);
            low[j] = value < low[j] ? value : low[j];
            high[j] = value > high[j] ? value : high[j];
        }
    }
    for (size_t j = 0; j < all->features; j++) {
        const float range = high[j] - low[j];
        const bool varies = range > 0x1p-60F;
        job->shift[j] = varies ? low[j] - TAIL * range : low[j];
        job->scale[j] = varies ? UINT8_MAX / ((1 + 2 * TAIL) * range) : 1;
    }
}

static void copy_rows(void *context, size_t first, size_t end)
{
    const copy_job *job = context;
    const span *all = job->all;
    const size_t n = all->features;
    const size_t size = type_size(job->type);
    const float inflation = 1 + (float)(n + 16) * 0x1p-24F;
    const float allowance = 0x1p-13F * sqrtf((float)n);
    for (size_t i = first; i < end; i++) {
        if (all->lookahead && i + all->lookahead < end)
            prefetch_bytes(span_values(all, i + all->lookahead), n * size);
        float squares = 0;
        for (size_t j = 0; j < n; j += CHUNK) {
            _Alignas(CACHE_LINE) float residuals[CHUNK];
            const size_t count = smaller(CHUNK, n - j);
            job->backend->rows[job->type].quantize(
                count, (const char *)span_values(all, i) + j * size, job->shift + j, job->scale + j,
                job->bytes + i * job->pitch + j, residuals);
            squares += pla_dot_f32(count, residuals, residuals);
        }
        for (size_t j = n; j < job->pitch; j++)
            job->bytes[i * job->pitch + j] = 0;
        job->norms[i] = isfinite(all->norms[i]) ? sqrtf(squares) * inflation + allowance : INFINITY;
    }
}

bool pla_byte_copy_make(byte_copy *copy, const backend *b, pla_type type, const span *all,
                        unsigned threads, pool *memory)
{
    const size_t n = all->features;
    copy_job job = {.backend = b, .type = type, .all = all, .pitch = byte_pitch(all)};
    job.shift = pla_pool_array(memory, n, sizeof *job.shift);
    job.scale = pla_pool_array(memory, n, sizeof *job.scale);
    job.bytes = pla_pool_array(memory, all->count, job.pitch);
    job.norms = pla_pool_array(memory, all->count, sizeof *job.norms);
    copy->shift = pla_pool_array(memory, n, sizeof *copy->shift);
    copy->step = pla_pool_array(memory, n, sizeof *copy->step);
    if (memory->failed)
        return false;

    choose_ranges(&job);
    pla_parallel(pla_useful_threads(threads, all->count, 4.0 * (double)n), all->count, copy_rows,
                 &job);
    for (size_t j = 0; j < n; j++) {
        copy->shift[j] = job.shift[j];
        copy->step[j] = 1.0 / job.scale[j];
    }
    copy->shift_length = pla_norm(PLA_F64, n, copy->shift, 1);
    copy->rows = (span){.values = job.bytes,
                        .pitch = job.pitch,
                        .features = job.pitch, /* the padding spares the kernel a partial load */
                        .count = all->count,

                        .norms = job.norms,
                        .lookahead = larger(8, LOOKAHEAD_BYTES / job.pitch),
                        .extent = all->count};
    return true;
}

void pla_sieve_open(sieve *sv, size_t features, int32_t positive, pool *memory)
{
    *sv = (sieve){
        .features = features,
        .filter = {.w = pla_pool_zeros(memory, features, sizeof(int16_t)), .positive = positive},
        .scaled = pla_pool_array(memory, features, sizeof(double))};
}

void pla_sieve_follow(sieve *sv, const backend *b, const byte_copy *copy, const screen *sc, plane p,
                      double length, double margin)
{
    const size_t n = sv->features;
    const double t = sc->multiple;
    double *restrict g = sv->scaled;
    memcpy(g, p.w, n * sizeof *g);
    pla_axpy_f64(n, -t, sc->snapshot.w, g);
    const double offset = pla_dot_f64(n, g, copy->shift) + (p.bias - t * sc->snapshot.bias);
    for (size_t j = 0; j < n; j++)
        g[j] *= copy->step[j];
    /* The floor is for squares that underflow, and the ceiling keeps every float here finite. */
    const double g_length = sqrt(pla_dot_f64(n, g, g)) + 0x1p-500;
    const double c =
        fmin(pla_filter_i16_scale(n, b->magnitude_bound(n, g), g_length), 0x1p50 / length);
    b->f64_to_i16(n, g, c, sv->filter.w);

    const double in_doubles = (double)(n + 4) * 0x1p-51 * c * length * copy->shift_length;
    const double in_floats = 0x1p-22 * (0x1p31 + fabs(c * offset));
    sv->filter.bias = (float)(c * offset);
    sv->filter.margin = (float)(1.001 * (c * margin + 128 * (double)n + in_doubles + in_floats));
    sv->filter.slack = 1;
    sv->residual_factor = (float)(1.001 * c * g_length);
    sv->anchor_factor = (float)(c * t);
    sv->anchors = sc->anchors;
}

static uint64_t doubtful_rows(const sieve *sv, const backend *b, const byte_copy *copy,
                              const span *s, size_t first, size_t count)
{
    float bands[BLOCK_ROWS];
    for (size_t i = 0; i < count; i++) {
        const size_t place = span_place(s, first + i);
        bands[i] =
            sv->residual_factor * copy->rows.norms[place] - sv->anchor_factor * sv->anchors[place];
    }
    span block = copy->rows;
    block.count = count;
    block.extent = s->count - first;
    block.labels = s->labels + first;
    block.norms = bands;
    if (s->places)
        block.rows = s->places + first;
    else
        block.values = span_values(&copy->rows, first);
    return b->filters[ARITHMETIC_U8_I16].judge(&block, 0, count, &sv->filter, NULL).doubtful;
}

size_t pla_sieve_sift(const sieve *sv, const backend *b, const byte_copy *copy, const span *s,
                      size_t first, size_t end, sifted *out)
{
    /* What is sifted past a mistake is wasted, and a row that is not cleared may well be one. */
    const size_t most = smaller(BLOCK_ROWS, larger(8, SIFT_BYTES / copy->rows.pitch / 8 * 8));
    size_t count = 0;
    while (first < end && count < SIFTED_ENOUGH) {
        const size_t block = smaller(most, end - first);
        for (uint64_t left = doubtful_rows(sv, b, copy, s, first, block); left; left &= left - 1) {
            const size_t i = first + (size_t)__builtin_ctzll(left);
            prefetch_bytes(span_values(s, i), smaller(s->pitch, 512));
            out->rows[count] = (uint32_t)span_row(s, i);
            out->places[count] = (uint32_t)span_place(s, i);
            out->labels[count] = s->labels[i];
            out->norms[count++] = s->norms[i];
        }
        first += block;
    }
    out->span = (span){.values = s->values,
                       .pitch = s->pitch,
                       .features = s->features,
                       .count = count,
                       .rows = out->rows,
                       .places = out->places,
                       .labels = out->labels,
                       .norms = out->norms,
                       .weights = s->weights};
    return first;
}
