/* Labelled rows to train on: generated, or read from a file. */
#ifndef PLA_BENCH_DATASET_H
#define PLA_BENCH_DATASET_H

#include <pla/io.h>

typedef enum origin {
    GAUSSIAN, /* labelled by a plane, or with more classes by the largest leading feature */
    ONE_HOT,  /* sparse rows of categorical answers, labelled by a plane */
    FASHION   /* Fashion-MNIST's training set */
} origin;

typedef struct recipe {
    origin origin;
    pla_type type; /* generated u8 values are centred on 128 */
    size_t rows, features;
    size_t classes; /* 0 means two */
    double gap, flip;
    double offset; /* added to every value once it is labelled */
} recipe;

#define FASHION_RECIPE(element_type)                                                               \
    {                                                                                              \
        FASHION, element_type, 60000, 784, .classes = 10                                           \
    }

typedef struct data_file {
    const char *path;
    pla_read_options options;
} data_file;

typedef struct dataset {
    pla_data data; /* labels are class indexes */
    size_t classes;
    pla_matrix for_blas; /* the same rows, but as f32 in place of u8, which BLAS does not take */
    pla_dataset *file;
    void *owned[5];
    size_t owned_count;
} dataset;

/* Such as "noisy10-1000x16-f32", for `free`. */
char *recipe_name(const recipe *r);

/* Returns NULL, or why the data is absent. */
const char *dataset_make(dataset *d, const recipe *r);
void dataset_read(dataset *d, const data_file *file);
void dataset_free(dataset *d);

/* Two classes need one classifier. */
static inline size_t classifiers_for(size_t classes)
{
    return classes == 2 ? 1 : classes;
}

/* The label, +1 or -1, that classifier k gives a class. No branch: labels are unpredictable. */
static inline int sign_for(size_t classifiers, size_t k, int32_t label)
{
    return 2 * ((size_t)label == (classifiers == 1 ? 1 : k)) - 1;
}

#endif
