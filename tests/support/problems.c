#include "problems.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double uniform(generator *g)
{
    return (double)(random_bits(g) >> 11) * 0x1p-53;
}

float half_value(int exponent_bits, uint16_t bits)
{
    const int fraction_bits = 15 - exponent_bits;
    const int highest = (1 << exponent_bits) - 1;
    const int exponent = bits >> fraction_bits & highest;
    const int fraction = bits & ((1 << fraction_bits) - 1);
    const int digits = exponent ? (1 << fraction_bits) + fraction : fraction;
    float magnitude =
        ldexpf((float)digits, (exponent ? exponent : 1) - highest / 2 - fraction_bits);
    if (exponent == highest)
        magnitude = fraction ? NAN : INFINITY;
    return bits >> 15 ? -magnitude : magnitude;
}

static int exponent_bits_of(pla_type type)
{
    return type == PLA_F16 ? 5 : 8;
}

/* The nearest finite value towards zero, by bisection, since magnitudes order as their bits do. */
static uint16_t half_bits(int exponent_bits, double value)
{
    if (isnan(value))
        return UINT16_MAX;
    uint16_t bits = 0;
    for (uint16_t bit = 1 << 14; bit; bit /= 2)
        if (half_value(exponent_bits, bits | bit) <= fabs(value))
            bits |= bit;
    return (uint16_t)(signbit(value) ? bits | 0x8000 : bits);
}

static double fitted(pla_type type, double value)
{
    if (type == PLA_F16 || type == PLA_BF16)
        return half_value(exponent_bits_of(type), half_bits(exponent_bits_of(type), value));
    if (type == PLA_I8)
        return (int)fmin(fmax(value, INT8_MIN), INT8_MAX);
    return type == PLA_F64 ? value : (float)value;
}

const char *next_backend(const char *previous)
{
    size_t index = 0;
    while (previous && pla_backend_name(index++) != previous)
        continue;
    while (pla_backend_name(index) && !pla_backend_select(pla_backend_name(index)))
        index++;
    return pla_backend_name(index);
}

static double bell(generator *g)
{
    double sum = -2;
    for (int i = 0; i < 4; i++)
        sum += uniform(g);
    return sum * 1.7;
}

static double extreme_scale(generator *g, pla_type type)
{
    static const double doubles[] = {1e-310, 1e-150, 1e-40, 1e-20, 1, 1e17, 1e30, 1e150};
    static const double floats[] = {1e-43, 1e-40, 1e-30, 1e-20, 1, 1e17, 1e19, 1e30};
    static const double halves[] = {1e-7, 1e-6, 3e-5, 1e-2, 1, 40, 1e3, 2e4};
    return (type == PLA_F64                     ? doubles
            : type == PLA_F16 || type == PLA_I8 ? halves
                                                : floats)[random_below(g, 8)];
}

static double draw_value(generator *g, flavour kind, size_t j, size_t features)
{
    static const double column_scales[] = {1, 1e12, 1e-12, 1e3, 1e-5};
    const double small = (double)random_below(g, 7) - 3;
    switch (kind) {
    case TENTHS:
        return small / 10;
    case BELL:
        return bell(g);
    case OFF_CENTRE:
        return bell(g) + 100;
    case BYTES:
        return random_below(g, 256);
    case SMALL_BYTES:
        return fabs(small);
    case INDICATORS:
        return random_below(g, 4) == 0;
    case MOSTLY_ZERO:
        return random_below(g, 5) ? 0 : small;
    case COLUMN_SCALES:
        return small * column_scales[j % 5];
    case VERY_SPARSE: /* the first few features are common, as words are */
        return random_below(g, (uint32_t)(j < 8 ? 6 : features / 2)) ? 0 : bell(g);
    default:
        return small;
    }
}

static int32_t planted_label(const problem *p, const double *planes, size_t row, double centre)
{
    int32_t best = 0;
    double best_score = -INFINITY;
    for (size_t k = 0; k < p->classes; k++) {
        double score = 0;
        for (size_t j = 0; j < p->features; j++)
            score += planes[k * p->features + j] * (p->x[row * p->features + j] - centre);
        if (score > best_score) {
            best_score = score;
            best = (int32_t)k;
        }
    }
    return best;
}

problem make_problem(generator *g, size_t rows, size_t features, size_t classes, flavour kind,
                     pla_type type, double noise)
{
    problem p = {.rows = rows, .features = features, .classes = classes};
    p.x = zeros(rows * features, sizeof *p.x);
    p.labels = zeros(rows, sizeof *p.labels);
    double *planes = zeros(classes * features, sizeof *planes);
    for (size_t j = 0; j < classes * features; j++)
        planes[j] = bell(g);
    const double shift = type == PLA_I8 && kind == BYTES ? 128 : 0;
    const double centre = (kind == BYTES         ? 127
                           : kind == OFF_CENTRE  ? 100
                           : kind == SMALL_BYTES ? 1.6
                                                 : 0) -
                          shift;
    double scale = kind == ONE_SCALE ? extreme_scale(g, type) : 1;
    for (size_t i = 0; i < rows; i++) {
        if (kind == ROW_SCALES)
            scale = extreme_scale(g, type);
        for (size_t j = 0; j < features; j++) {
            const double value = draw_value(g, kind, j, features) * scale;
            p.x[i * features + j] = fitted(type, value - shift);
        }
        p.labels[i] = uniform(g) < noise ? (int32_t)random_below(g, (uint32_t)classes)
                                         : planted_label(&p, planes, i, centre);
    }
    for (size_t k = 0; k < classes; k++) {
        size_t i = 0;
        while (i < rows && p.labels[i] != (int32_t)k)
            i++;
        if (i == rows)
            for (i = 0; i < classes; i++)
                p.labels[i] = (int32_t)i;
    }
    free(planes);
    return p;
}

static void put(pla_type type, void *values, size_t i, double value)
{
    if (type == PLA_F64)
        ((double *)values)[i] = value;
    else if (type == PLA_F32)
        ((float *)values)[i] = (float)value;
    else if (type == PLA_F16 || type == PLA_BF16)
        ((uint16_t *)values)[i] = half_bits(exponent_bits_of(type), value);
    else if (type == PLA_I8)
        ((int8_t *)values)[i] = (int8_t)(isnan(value) ? INT8_MAX : value);
    else
        ((uint8_t *)values)[i] = isnan(value) ? UINT8_MAX : (uint8_t)value;
}

pla_data make_view(const problem *p, pla_type type, bool sparse, size_t padding)
{
    const size_t d = p->features;
    const size_t stride = sparse ? d : d + padding;
    /* No byte to spare after the last row, so that a sanitizer sees any read past it. */
    const size_t elements = (p->rows - 1) * stride + d;
    void *values = malloc(elements * type_size(type));
    size_t *starts = sparse ? zeros(p->rows + 1, sizeof *starts) : NULL;
    uint32_t *columns = sparse ? zeros(elements, sizeof *columns) : NULL;
    if (!values)
        abort();
    size_t used = 0;
    for (size_t e = 0; e < elements; e++) {
        const size_t j = e % stride;
        const double value = j < d ? p->x[e / stride * d + j] : NAN;
        if (!sparse || value != 0) {
            if (sparse)
                columns[used] = (uint32_t)j;
            put(type, values, used++, value);
        }
        if (sparse)
            starts[e / stride + 1] = used;
    }
    return (pla_data){{type, values, p->rows, d, sparse || !padding ? 0 : stride, starts, columns},
                      p->labels,
                      p->weights};
}

static void put_index(size_t size, void *indexes, size_t i, size_t value)
{
    if (size == sizeof(int32_t))
        ((int32_t *)indexes)[i] = (int32_t)value;
    else
        ((int64_t *)indexes)[i] = (int64_t)value;
}

void free_view(pla_data *view)
{
    free((void *)view->x.values);
    free((void *)view->x.starts);
    free((void *)view->x.columns);
}

void use_indexes(pla_data *view, size_t size)
{
    const pla_matrix x = view->x;
    void *starts = zeros(x.rows + 1, size);
    void *columns = zeros(x.starts[x.rows], size);
    for (size_t i = 0; i <= x.rows; i++)
        put_index(size, starts, i, x.starts[i]);
    for (size_t e = 0; e < x.starts[x.rows]; e++)
        put_index(size, columns, e, x.columns[e]);
    free((void *)x.starts);
    free((void *)x.columns);
    view->x = pla_matrix_csr(x.type, x.rows, x.features, x.values, size, starts, columns);
}

pla_data slice_view(const pla_data *view, size_t first, size_t count)
{
    pla_data part = {view->x, view->labels + first, view->weights ? view->weights + first : NULL};
    const size_t stride = view->x.stride ? view->x.stride : view->x.features;
    part.x.rows = count;
    if (part.x.starts)
        part.x.starts += first;
    else
        part.x.values = (const char *)part.x.values + first * stride * type_size(part.x.type);
    return part;
}

static bool same_bits(const double *a, const double *b, size_t count)
{
    return memcmp(a, b, count * sizeof *a) == 0; // NOLINT(bugprone-suspicious-memory-comparison)
}

static const char *predictions_differ(const problem *p, const pla_data *view, const answer *right,
                                      const pla_model *model, unsigned threads)
{
    const size_t d = p->features;
    const size_t total = p->rows * right->classifiers;
    int32_t *labels = zeros(p->rows, sizeof *labels);
    double *scores = zeros(2 * total, sizeof *scores);
    pla_status expected = PLA_OK;
    for (size_t e = 0; e < total; e++) {
        scores[e] = oracle_score(d, right->planes + e % right->classifiers * (d + 1),
                                 p->x + e / right->classifiers * d);
        expected = isfinite(scores[e]) ? expected : PLA_ERROR_OVERFLOW;
    }
    const char *fault = NULL;
    if (pla_predict(model, &view->x, threads, labels, NULL) != expected ||
        pla_score(model, &view->x, threads, scores + total, NULL) != expected)
        fault = "the status of prediction";
    else if (!expected && !same_bits(scores, scores + total, total))
        fault = "a score";
    for (size_t i = 0; !fault && !expected && i < p->rows; i++)
        if (labels[i] != oracle_predict(p, right->planes, i))
            fault = "a prediction";
    free(scores);
    free(labels);
    return fault;
}

static const char *model_differs(size_t d, const answer *right, const pla_model *model,
                                 const pla_report *report)
{
    if (report->updates != right->report.updates || report->epochs != right->report.epochs)
        return "the updates or the epochs";
    if (report->stop != right->report.stop || report->kept != right->report.kept)
        return "the reason to stop, or which weights were kept";
    for (size_t k = 0; k < right->classifiers; k++)
        if (!same_bits(pla_model_weights(model) + k * d, right->planes + k * (d + 1), d) ||
            !same_bits(pla_model_bias(model) + k, right->planes + k * (d + 1) + d, 1))
            return "a weight";
    return NULL;
}

const char *differs_from_oracle(const problem *p, const pla_data *view, const pla_options *options,
                                hooks h)
{
    problem as_viewed = *p;
    as_viewed.uncentred = view->x.starts != NULL;
    const answer right = oracle_train(&as_viewed, options);
    pla_model *model;
    pla_report report;
    const pla_status status = pla_train_with(view, options, h, &model, &report, NULL);
    const char *fault = NULL;
    if (status != (right.overflowed ? PLA_ERROR_OVERFLOW : PLA_OK))
        fault = "the status";
    if (!fault && !status)
        fault = model_differs(p->features, &right, model, &report);
    if (!fault && !status)
        fault = predictions_differ(p, view, &right, model, options->threads);
    pla_model_free(model);
    free(right.planes);
    return fault;
}
