/* The histogram of margins: how far each row is on the right side of the boundary. */
#include "cli/machine.h"
#include "cli/plot/plot.h"
#include "cli/plot/scored.h"
#include "cli/print.h"
#include "cli/rows.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_BINS = 64 };

typedef struct histogram {
    size_t bins;
    bool gathered; /* the end bins also hold outliers */
    double edges[MOST_BINS + 3];
    double counts[2][MOST_BINS + 2];
} histogram;

/* With several classes it is the lead of the row's own score over the best of the others. A label
 * that the model lacks has no margin. */
static double margin_of(const double *scores, size_t classes, size_t label)
{
    if (label >= classes)
        return NAN;
    if (classes == 2)
        return label ? scores[0] : -scores[0];
    double rival = -INFINITY;
    for (size_t k = 0; k < classes; k++)
        rival = k == label ? rival : fmax(rival, scores[k]);
    return scores[label] - rival;
}

static pla_status find_margins(const scored_file *file, unsigned threads, double *margins,
                               pla_error *error)
{
    const pla_matrix *all = &file->data->x;
    const size_t classes = pla_model_classes(file->model);
    const size_t width = pla_model_classifiers(file->model);
    const size_t step = MOST_SCORES / width;
    double *scores = allocate(MOST_SCORES, sizeof *scores);
    pla_status status = PLA_OK;
    for (size_t first = 0; status == PLA_OK && first < all->rows; first += step) {
        const pla_matrix x = slice_rows(all, first, step);
        status = (classes == 2 ? pla_distance : pla_score)(file->model, &x, threads, scores, error);
        for (size_t i = 0; status == PLA_OK && i < x.rows; i++)
            margins[first + i] =
                margin_of(scores + i * width, classes, (size_t)file->data->labels[first + i]);
    }
    free(scores);
    return status;
}

typedef struct range {
    double low, high;
} range;

static int by_value(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

/* A few far rows would squeeze all the others into one bin, so find where the middle 95% lie, and
 * allow half as much again on each side. Both sides of zero stay in reach. */
static range usual_range(const double *margins, size_t rows)
{
    enum { SAMPLE = 4000 };
    double sample[SAMPLE];
    size_t count = 0;
    for (size_t i = 0; i < rows; i += rows / SAMPLE + 1)
        if (isfinite(margins[i]))
            sample[count++] = margins[i];
    qsort(sample, count, sizeof *sample, by_value);
    const double low = count ? fmin(0, sample[count / 40]) : 0;
    const double high = count ? fmax(0, sample[count - 1 - count / 40]) : 0;
    const double reach = high > low ? high / 2 - low / 2 : INFINITY;
    return (range){low - reach, high + reach};
}

/* Zero is an edge, so that no bin straddles the boundary. Two classes get a series each; more are
 * split into the rows predicted rightly and wrongly. */
static histogram count_margins(const scored_file *file, const double *margins)
{
    const size_t rows = file->data->x.rows;
    const range usual = usual_range(margins, rows);
    double low = 0;
    double high = 0;
    for (size_t i = 0; i < rows; i++)
        if (isfinite(margins[i])) {
            low = fmin(low, fmax(margins[i], usual.low));
            high = fmax(high, fmin(margins[i], usual.high));
        }
    const double wanted = fmin(MOST_BINS - 1, fmax(8, floor(1.5 * sqrt((double)rows))));
    const double width = high / wanted - low / wanted > 1e-300 ? high / wanted - low / wanted : 1;
    const double first = floor(low / width);
    histogram h = {.bins = (size_t)(floor(high / width) - first) + 1};
    for (size_t bin = 0; bin <= h.bins; bin++)
        h.edges[bin] = (first + (double)bin) * width;

    const bool by_class = pla_model_classes(file->model) == 2;
    for (size_t i = 0; i < rows; i++) {
        const int32_t label = file->data->labels[i];
        if (!isfinite(margins[i]))
            continue;
        const double bin = floor(margins[i] / width) - first;
        const double nearest = fmax(0, fmin(bin, (double)h.bins - 1));
        h.gathered |= bin != nearest;
        h.counts[by_class ? label : label != file->predicted[i]][(size_t)nearest]++;
    }
    return h;
}

static void draw_margins(const settings *s, const scored_file *file, const histogram *h, FILE *out)
{
    static const char *const verdicts[] = {"predicted rightly", "mistakes"};
    const bool by_class = pla_model_classes(file->model) == 2;
    chart_series series[2];
    for (size_t k = 0; k < LENGTH(series); k++)
        series[k] = (chart_series){by_class ? pla_schema_class_name(file->schema, k) : verdicts[k],
                                   CHART_HISTOGRAM,
                                   (int)k,
                                   h->bins,
                                   h->edges,
                                   .y = h->counts[k]};
    const chart_guide boundary = {"boundary", 0, true};
    const phrase subtitle =
        phrased("Accuracy %s%s", accuracy(file->errors, file->data->x.rows).text,
                h->gathered ? "; outliers are counted in the end bins" : "");
    const chart figure = {
        title_or(s, "Margins"),
        subtitle.text,
        .x = {.label = by_class
                           ? "y \u00b7 score / |w|: distance to the plane, negative for a mistake"
                           : "score of the true class, less the best other score"},
        .y = {.label = "rows", .scale = CHART_COUNT},
        .series = series,
        .series_count = LENGTH(series),
        .guides = &boundary,
        .guide_count = 1};
    chart_write(out, &figure);
}

pla_status plot_margins(const settings *s, FILE *out, pla_error *error)
{
    scored_file file = {0};
    double *margins = NULL;
    pla_status status = score_file(&file, s, error);
    if (status == PLA_OK) {
        margins = allocate(file.data->x.rows, sizeof *margins);
        status = find_margins(&file, s->training.threads, margins, error);
    }
    if (status == PLA_OK) {
        const histogram h = count_margins(&file, margins);
        draw_margins(s, &file, &h, out);
    }
    free(margins);
    release_scored_file(&file);
    return status;
}
