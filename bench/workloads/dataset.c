#include "workloads/dataset.h"

#include "support.h"
#include "workloads/chance.h"
#include "workloads/elements.h"
#include "workloads/prepare.h"
#include "workloads/texts.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { ANSWERS_PER_ROW = 14 };

char *recipe_name(const recipe *r)
{
    char kind[48] = "fashion";
    if (r->name)
        snprintf(kind, sizeof kind, "%s", r->name);
    else if (r->origin == GAUSSIAN && r->gap > 0)
        snprintf(kind, sizeof kind, "separable");
    else if (r->origin == GAUSSIAN && r->classes > 2)
        snprintf(kind, sizeof kind, "classes%zu", r->classes);
    else if (r->origin != FASHION)
        snprintf(kind, sizeof kind, "%snoisy%.0f", r->origin == ONE_HOT ? "sparse-" : "",
                 100 * r->flip);
    return printed("%s%s-%zux%zu-%s", kind, r->offset != 0 ? "-offset" : "", r->rows, r->features,
                   type_name(r->type));
}

static void widen_for_blas(dataset *d)
{
    const pla_matrix *x = &d->data.x;
    d->for_blas = *x;
    if (x->starts || (x->type == blas_type(x->type) && x->stride <= x->features))
        return;
    const pla_type type = blas_type(x->type);
    const size_t stride = x->stride ? x->stride : x->features;
    void *values = dataset_own(d, x->rows * x->features, type_size(type));
    for (size_t i = 0; i < x->rows; i++)
        for (size_t j = 0; j < x->features; j++)
            set_element(type, values, i * x->features + j,
                        value_at(x->type, x->values, i * stride + j));
    d->for_blas = (pla_matrix){type, values, x->rows, .features = x->features};
}

static void read_file(dataset *d, const data_file *file)
{
    pla_error error;
    *d = (dataset){0};
    if (pla_dataset_read(file->path, &file->options, NULL, &d->file, &error) != PLA_OK)
        die(EXIT_FAILURE, "%s", error.message);
    d->data = *pla_dataset_data(d->file);
    d->classes = pla_schema_classes(pla_dataset_schema(d->file));
    if (d->classes < 2)
        die(EXIT_FAILURE, "%s has one class, and training needs two", file->path);
}

void dataset_read(dataset *d, const data_file *file)
{
    read_file(d, file);
    widen_for_blas(d);
}

static void merge_classes(dataset *d, unsigned positive)
{
    int32_t *labels = dataset_own(d, d->data.x.rows, sizeof *labels);
    for (size_t i = 0; i < d->data.x.rows; i++)
        labels[i] = (positive >> d->data.labels[i] & 1) != 0;
    d->data.labels = labels;
    d->classes = 2;
}

static void prepare_pixels(dataset *d, const recipe *r)
{
    const pla_matrix pixels = d->data.x;
    void *values = dataset_own(d, r->rows * r->features, type_size(r->type));
    if (r->origin == FASHION_EMBEDDED) {
        embed(&pixels, r->features, values);
    } else {
        const double divisor = r->origin == FASHION_SCALED ? UINT8_MAX : 1;
        for (size_t i = 0; i < r->rows * r->features; i++)
            set_element(r->type, values, i, value_at(PLA_U8, pixels.values, i) / divisor);
    }
    if (r->origin == FASHION_STANDARDIZED)
        standardize(values, r->rows, r->features);
    d->data.x = (pla_matrix){r->type, values, r->rows, .features = r->features};
}

static const char *read_fashion(dataset *d, const recipe *r)
{
    const char *chosen = getenv("PLA_FASHION_MNIST");
    const char *folder = chosen ? chosen : "/usr/share/datasets/fashion-mnist";
    char images[4096];
    char labels[4096];
    snprintf(images, sizeof images, "%s/train-images-idx3-ubyte.gz", folder);
    snprintf(labels, sizeof labels, "%s/train-labels-idx1-ubyte.gz", folder);
    if (access(images, F_OK) != 0)
        return "Fashion-MNIST is absent: install dataset-fashion-mnist or set PLA_FASHION_MNIST";
    data_file file = {images, PLA_READ_OPTIONS_INIT};
    file.options.labels_file = labels;
    read_file(d, &file);
    const pla_matrix *x = &d->data.x;
    if (x->type != PLA_U8 || x->rows != FASHION_ROWS || x->features != FASHION_PIXELS ||
        d->classes != 10)
        die(EXIT_FAILURE, "%s is not Fashion-MNIST's training set", images);
    if (r->type != PLA_U8)
        prepare_pixels(d, r);
    if (r->positive)
        merge_classes(d, r->positive);
    widen_for_blas(d);
    return NULL;
}

static int32_t largest_of(const double *row, size_t count)
{
    size_t largest = 0;
    for (size_t j = 1; j < count; j++)
        if (row[j] > row[largest])
            largest = j;
    return (int32_t)largest;
}

static void draw_gaussian(dataset *d, const recipe *r, int32_t *labels)
{
    pla_generator *source = gaussian_rows(r->features, r->gap, r->flip);
    void *values = dataset_own(d, r->rows * r->features, type_size(r->type));
    double *row = allocate(r->features, sizeof *row);
    for (size_t i = 0; i < r->rows; i++) {
        pla_generator_draw(source, 1, row, &labels[i]);
        labels[i] = r->classes > 2 ? largest_of(row, r->classes) : labels[i] > 0;
        for (size_t j = 0; j < r->features; j++)
            set_element(r->type, values, i * r->features + j,
                        r->type == PLA_U8 ? fmin(fmax(128.5 + 32 * row[j], 0), 255)
                                          : row[j] + r->offset);
    }
    d->data.x.values = values;
    free(row);
    pla_generator_free(source);
}

static void draw_clusters(dataset *d, const recipe *r, int32_t *labels)
{
    pla_generator *source = gaussian_rows(r->features, 0, 0);
    double *centres = allocate(d->classes * r->features, sizeof *centres);
    double *values = dataset_own(d, r->rows * r->features, sizeof *values);
    pla_generator_draw(source, d->classes, centres, labels);
    pla_generator_draw(source, r->rows, values, labels);
    generator g = {SEED};
    for (size_t i = 0; i < r->rows; i++) {
        const size_t k = happens(&g, r->majority) ? 0 : random_below(&g, (uint32_t)d->classes);
        labels[i] = (int32_t)k;
        for (size_t j = 0; j < r->features; j++)
            values[i * r->features + j] += r->signal * centres[k * r->features + j];
    }
    standardize(values, r->rows, r->features);
    d->data.x.values = values;
    free(centres);
    pla_generator_free(source);
}

/* Each row has one entry in each of a few equal runs of columns, as a coded census form does. */
static void draw_one_hot(dataset *d, const recipe *r, int32_t *labels)
{
    size_t *starts = dataset_own(d, r->rows + 1, sizeof *starts);
    uint32_t *columns = dataset_own(d, r->rows * ANSWERS_PER_ROW, sizeof *columns);
    void *values = dataset_own(d, r->rows * ANSWERS_PER_ROW, type_size(r->type));
    generator g = {SEED};
    size_t entry = 0;
    for (size_t i = 0; i < r->rows; i++) {
        double side = 0;
        for (size_t answer = 0; answer < ANSWERS_PER_ROW; answer++, entry++) {
            const size_t first = answer * r->features / ANSWERS_PER_ROW;
            const size_t end = (answer + 1) * r->features / ANSWERS_PER_ROW;
            columns[entry] = (uint32_t)first + random_below(&g, (uint32_t)(end - first));
            set_element(r->type, values, entry, 1);
            generator weight = {columns[entry]};
            side += (double)random_below(&weight, 2001) - 1000;
        }
        starts[i + 1] = entry;
        labels[i] = (side > 0) != happens(&g, r->flip);
    }
    d->data.x.values = values;
    d->data.x.starts = starts;
    d->data.x.columns = columns;
}

const char *dataset_make(dataset *d, const recipe *r)
{
    *d = (dataset){.data.x = {.type = r->type, .rows = r->rows, .features = r->features},
                   .classes = r->classes ? r->classes : 2};
    if (r->origin >= FASHION)
        return read_fashion(d, r);
    int32_t *labels = dataset_own(d, r->rows, sizeof *labels);
    static void (*const draw[])(dataset *, const recipe *, int32_t *) = {[GAUSSIAN] = draw_gaussian,
                                                                         [ONE_HOT] = draw_one_hot,
                                                                         [CLUSTERS] = draw_clusters,
                                                                         [TF_IDF] = draw_texts,
                                                                         [HASHED] = draw_texts};
    draw[r->origin](d, r, labels);
    d->data.labels = labels;
    widen_for_blas(d);
    return NULL;
}

void dataset_free(dataset *d)
{
    pla_dataset_free(d->file);
    for (size_t i = 0; i < d->owned_count; i++)
        free(d->owned[i]);
}
