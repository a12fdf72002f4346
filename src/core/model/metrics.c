/* The evaluator: counts by class over batches of rows, and the metrics that follow from them. */
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/model/evaluate.h"
#include "core/model/predict.h"

#include <math.h>
#include <stdlib.h>

typedef struct score_list {
    double *values;
    size_t count;
    size_t capacity;
} score_list;

struct pla_evaluator {
    const pla_model *model;
    size_t rows;
    size_t *support; /* these three are for each class */
    size_t *predictions;
    size_t *hits;
    size_t *confusion;
    margins *margins;     /* for each classifier */
    score_list scores[2]; /* of the rows of each of two classes */

    size_t chunk; /* rows, that there is room for here */
    int32_t *chunk_classes;
    double *chunk_scores;

    double *ratios; /* the precision, the recall and F1 */
    pla_metrics metrics;
    pool memory;
};

void pla_evaluator_free(pla_evaluator *evaluator)
{
    if (!evaluator)
        return;
    free(evaluator->scores[0].values);
    free(evaluator->scores[1].values);
    pool memory = evaluator->memory;
    pla_pool_release(&memory);
}

pla_status pla_evaluator_create(const pla_model *model, bool confusion, pla_evaluator **evaluator,
                                pla_error *error)
{
    if (!model || !evaluator)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the model or the evaluator pointer is missing");
    const size_t classes = model->classes.count;
    pla_evaluator e = {model, .chunk = larger(CHUNK_VALUES / model->classifiers, 8)};
    e.support = pla_pool_zeros(&e.memory, classes, sizeof *e.support);
    e.predictions = pla_pool_zeros(&e.memory, classes, sizeof *e.predictions);
    e.hits = pla_pool_zeros(&e.memory, classes, sizeof *e.hits);
    e.confusion =
        confusion ? pla_pool_zeros(&e.memory, classes, classes * sizeof *e.confusion) : NULL;
    e.margins = pla_pool_zeros(&e.memory, classes, sizeof *e.margins);
    e.chunk_classes = pla_pool_array(&e.memory, e.chunk, sizeof *e.chunk_classes);
    e.chunk_scores = pla_pool_array(&e.memory, e.chunk, model->classifiers * sizeof(double));
    e.ratios = pla_pool_array(&e.memory, classes, 3 * sizeof *e.ratios);
    *evaluator = pla_pool_array(&e.memory, 1, sizeof e);
    const pla_status status = pla_pool_status(&e.memory, error);
    if (status) {
        *evaluator = NULL;
        pla_pool_release(&e.memory);
    } else {
        **evaluator = e;
    }
    return status;
}

static bool make_room(score_list *list, size_t more)
{
    if (list->count + more <= list->capacity)
        return true;
    const size_t capacity = list->count + list->count / 2 + more;
    double *values = realloc(list->values, capacity * sizeof *values);
    if (!values)
        return false;
    list->values = values;
    list->capacity = capacity;
    return true;
}

static void count_chunk(pla_evaluator *e, const int32_t *labels, size_t count)
{
    const pla_model *m = e->model;
    const size_t classes = m->classes.count;
    e->rows += count;
    for (size_t k = 0; k < m->classifiers; k++)
        pla_add_margins(&e->margins[k], positive_label(m, k), count, labels, e->chunk_scores + k,
                        m->classifiers);
    for (size_t i = 0; i < count; i++) {
        const size_t actual = pla_class_index(m->classes, labels[i]);
        const size_t predicted = (size_t)e->chunk_classes[i];
        e->predictions[predicted]++;
        if (actual == classes)
            continue;
        e->support[actual]++;
        e->hits[actual] += actual == predicted;
        if (e->confusion)
            e->confusion[actual * classes + predicted]++;
        if (classes == 2)
            e->scores[actual].values[e->scores[actual].count++] = e->chunk_scores[i];
    }
}

IN_DEFAULT_MODE pla_status add(pla_evaluator *e, const pla_data *batch, unsigned threads,
                               pla_error *error)
{
    samples data;
    TRY(pla_check_labelled(e ? e->model : NULL, batch, e, &data, error));
    for (size_t first = 0; first < data.x.rows; first += e->chunk) {
        const size_t count = smaller(e->chunk, data.x.rows - first);
        if (e->model->classifiers == 1 &&
            !(make_room(&e->scores[0], count) && make_room(&e->scores[1], count)))
            return out_of_memory(error);
        TRY(pla_predict_rows(e->model, &data.x,
                             (outputs){first, first + count, e->chunk_classes, e->chunk_scores},
                             threads, NULL, error));
        count_chunk(e, data.labels + first, count);
    }
    return PLA_OK;
}

pla_status pla_evaluator_add(pla_evaluator *evaluator, const pla_data *batch, unsigned threads,
                             pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(add(evaluator, batch, threads, error));
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* A tie counts as half a pair. */
static double area_under_curve(const score_list *low, const score_list *high)
{
    if (!low->count || !high->count)
        return NAN;
    qsort(low->values, low->count, sizeof(double), by_value);
    qsort(high->values, high->count, sizeof(double), by_value);
    double halves = 0;
    for (size_t i = 0, below = 0, not_above = 0; i < high->count; i++) {
        while (below < low->count && low->values[below] < high->values[i])
            below++;
        while (not_above < low->count && low->values[not_above] <= high->values[i])
            not_above++;
        halves += (double)(below + not_above);
    }
    return halves / (2 * (double)low->count * (double)high->count);
}

static double ratio(size_t part, size_t whole)
{
    return whole ? (double)part / (double)whole : NAN;
}

static double mean_of_defined(const double *values, size_t count)
{
    double sum = 0;
    size_t defined = 0;
    for (size_t k = 0; k < count; k++) {
        sum += isnan(values[k]) ? 0 : values[k];
        defined += isnan(values[k]) ? 0 : 1;
    }
    return defined ? sum / (double)defined : NAN;
}

IN_DEFAULT_MODE pla_status measure(pla_evaluator *e, const pla_metrics **metrics, pla_error *error)
{
    if (!e || !metrics)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the evaluator or the output is missing");
    const size_t classes = e->model->classes.count;
    double *precision = e->ratios;
    double *recall = precision + classes;
    double *f1 = recall + classes;
    pla_metrics *m = &e->metrics;
    *m =
        (pla_metrics){e->rows, e->rows, .support = e->support, precision, recall, f1, e->confusion};
    for (size_t k = 0; k < classes; k++) {
        m->errors -= e->hits[k];
        m->loss += e->margins[k].loss;
        m->majority = e->support[k] > e->support[m->majority] ? k : m->majority;
        precision[k] = ratio(e->hits[k], e->predictions[k]);
        recall[k] = ratio(e->hits[k], e->support[k]);
        f1[k] = ratio(2 * e->hits[k], e->support[k] + e->predictions[k]);
    }
    m->baseline_errors = e->rows - e->support[m->majority];
    m->balanced_accuracy = mean_of_defined(recall, classes);
    m->macro_f1 = mean_of_defined(f1, classes);
    m->auc = area_under_curve(&e->scores[0], &e->scores[1]);
    *metrics = m;
    return isfinite(m->loss) ? PLA_OK : FAIL(error, PLA_ERROR_OVERFLOW, "the loss overflows");
}

pla_status pla_evaluator_metrics(pla_evaluator *evaluator, const pla_metrics **metrics,
                                 pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(measure(evaluator, metrics, error));
}
