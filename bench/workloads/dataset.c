#include "workloads/dataset.h"

#include "workloads/elements.h"
#include "workloads/synthetic.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

char *recipe_name(const recipe *r)
{
    const char *kind = "fashion";
    if (r->name)
        kind = r->name;
    else if (r->origin == GAUSSIAN && r->gap > 0)
        kind = "separable";
    else if (r->origin == GAUSSIAN && r->classes > 2)
        kind = printed("classes%zu", r->classes);
    else if (r->origin != FASHION)
        kind = printed("%snoisy%.0f", r->origin == ONE_HOT ? "sparse-" : "", 100 * r->flip);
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
    void *values = allocate(x->rows * x->features, type_size(type));
    for (size_t i = 0; i < x->rows; i++)
        for (size_t j = 0; j < x->features; j++)
            set_element(type, values, i * x->features + j,
                        value_at(x->type, x->values, i * stride + j));
    d->for_blas = (pla_matrix){type, values, x->rows, .features = x->features};
}

static void release_file(void *file)
{
    pla_dataset_free(file);
}

static dataset read_file(const data_file *file)
{
    pla_error error;
    pla_dataset *read = NULL;
    if (pla_dataset_read(file->path, &file->options, NULL, &read, &error) != PLA_OK)
        die(EXIT_FAILURE, "%s", error.message);
    keep(read, release_file);
    const size_t classes = pla_schema_classes(pla_dataset_schema(read));
    if (classes < 2)
        die(EXIT_FAILURE, "%s has one class, and training needs two", file->path);
    return (dataset){*pla_dataset_data(read), .classes = classes};
}

dataset dataset_read(const data_file *file)
{
    dataset d = read_file(file);
    widen_for_blas(&d);
    return d;
}

static void merge_classes(dataset *d, unsigned positive)
{
    int32_t *labels = allocate(d->data.x.rows, sizeof *labels);
    for (size_t i = 0; i < d->data.x.rows; i++)
        labels[i] = (positive >> d->data.labels[i] & 1) != 0;
    d->data.labels = labels;
    d->classes = 2;
}

static void prepare_pixels(dataset *d, const recipe *r)
{
    const pla_matrix pixels = d->data.x;
    void *values = allocate(r->rows * r->features, type_size(r->type));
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

/* Returns whether it is installed. */
static bool read_fashion(dataset *d, const recipe *r)
{
    const char *chosen = getenv("PLA_FASHION_MNIST");
    const char *folder = chosen ? chosen : "/usr/share/datasets/fashion-mnist";
    char images[4096];
    char labels[4096];
    snprintf(images, sizeof images, "%s/train-images-idx3-ubyte.gz", folder);
    snprintf(labels, sizeof labels, "%s/train-labels-idx1-ubyte.gz", folder);
    if (access(images, F_OK) != 0)
        return false;
    data_file file = {images, PLA_READ_OPTIONS_INIT};
    file.options.labels_file = labels;
    *d = read_file(&file);
    const pla_matrix *x = &d->data.x;
    if (x->type != PLA_U8 || x->rows != FASHION_ROWS || x->features != FASHION_PIXELS ||
        d->classes != 10)
        die(EXIT_FAILURE, "%s is not Fashion-MNIST's training set", images);
    if (r->type != PLA_U8)
        prepare_pixels(d, r);
    if (r->positive)
        merge_classes(d, r->positive);
    return true;
}

bool dataset_for(session *s, trial *t, const recipe *r, dataset *d)
{
    if (!session_select(s, t))
        return false;
    if (r->origin < FASHION) {
        *d = synthesize(r);
    } else if (!read_fashion(d, r)) {
        session_skip(
            s, t,
            "Fashion-MNIST is absent: install dataset-fashion-mnist or set PLA_FASHION_MNIST");
        return false;
    }
    widen_for_blas(d);
    return true;
}
