/* The perceptron: the same model as the textbook loop, bit for bit, on every CPU.
 *
 * These hold for every function unless its comment says otherwise.
 *
 * Ownership: arguments are borrowed for the call only. A model belongs to the caller, who releases
 * it with pla_model_free.
 * Errors: a function that can fail returns a status and, if `error` is not NULL, describes the
 * failure there. It then leaks nothing, returns no model and leaves output arrays unspecified.
 * Threads: calls may run at the same time, and share data and models, as long as none changes what
 * another reads. No thread outlives the call that started it, so `fork` is safe.
 * Arithmetic: results do not depend on the caller's floating-point mode, which is restored on
 * return. Callbacks run in the default mode. */
#ifndef PLA_PLA_H
#define PLA_PLA_H

#include <pla/kernels.h>

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PLA_MAX_ROWS ((size_t)INT32_MAX)
#define PLA_MAX_FEATURES ((size_t)1 << 27)
#define PLA_MAX_CLASSES ((size_t)1 << 16)

/* The library's version, such as "1.0.0", as a static string. */
PLA_API const char *pla_version(void);

/* Errors ------------------------------------------------------------------------------------- */

typedef enum pla_status {
    PLA_OK,
    PLA_ERROR_ARGUMENT, /* an option or argument is out of range */
    PLA_ERROR_DATA,     /* no rows, one class, NaN, infinity, a malformed file */
    PLA_ERROR_OVERFLOW, /* a score or a weight left the range of a double */
    PLA_ERROR_LIMIT,    /* past one of the PLA_MAX_ limits */
    PLA_ERROR_MEMORY,
    PLA_ERROR_BACKEND,   /* PLA_BACKEND names a backend that is not available */
    PLA_ERROR_CANCELLED, /* a callback asked to stop */
    PLA_ERROR_IO         /* a read or a write failed (libpla-io only) */
} pla_status;

/* What went wrong and where. Messages count rows and features from 1. */
typedef struct pla_error {
    char message[1024];
} pla_error;

/* A short, static description of a status. */
PLA_API const char *pla_status_message(pla_status status);

/* Data --------------------------------------------------------------------------------------- */

/* None is 0, so that a type left unset is an error. */
typedef enum pla_type {
    PLA_F64 = 1,
    PLA_F32,
    PLA_U8,
    PLA_F16,  /* uint16_t: the bits of an IEEE binary16 number */
    PLA_BF16, /* uint16_t: the upper half of a float */
    PLA_I8,
    /* Flags that pla_matrix_csr adds to a type. */
    PLA_INDEX_32 = 0x100,
    PLA_INDEX_64 = 0x200,
    /* A flag for dense rows in Fortran order, with `stride` from one feature to the next. Only
     * pla_predict, pla_score, pla_apply and pla_distance take these. */
    PLA_COLUMN_MAJOR = 0x400
} pla_type;

/* A borrowed view of rows: dense if `starts` is NULL, and otherwise compressed sparse rows. */
typedef struct pla_matrix {
    pla_type type;
    const void *values;
    size_t rows;
    size_t features;
    size_t stride;           /* dense: elements from one row to the next; 0 means `features` */
    const size_t *starts;    /* sparse: row i is entries starts[i] to starts[i + 1] - 1 */
    const uint32_t *columns; /* sparse: each entry's feature, from 0, ascending within a row */
} pla_matrix;

/* A view of compressed sparse rows whose `starts` and `columns` both hold integers of `index_size`
 * bytes, 4 or 8, as SciPy's indptr and indices do. Nothing is copied. */
PLA_API pla_matrix pla_matrix_csr(pla_type type, size_t rows, size_t features, const void *values,
                                  size_t index_size, const void *starts, const void *columns);

/* Labelled rows. The classes are the distinct labels in ascending order. Of two, the later is +1;
 * three or more have one classifier each. */
typedef struct pla_data {
    pla_matrix x;
    const int32_t *labels;
    const double *weights; /* NULL, or a factor >= 0 on each row's updates; 0 skips the row */
} pla_data;

/* Models ------------------------------------------------------------------------------------- */

typedef struct pla_model pla_model;

/* Makes a model from copies of its parts. `labels` is ascending, or NULL for 0, 1, 2 and so on.
 * `weights` has `features` values per classifier and `bias` has one; NULL means zeros. Two classes
 * have one classifier. Fails on a value that is not finite. */
PLA_API pla_status pla_model_create(size_t features, size_t classes, const int32_t *labels,
                                    const double *weights, const double *bias, pla_model **model,
                                    pla_error *error);

/* As pla_model_create, from a dense or sparse matrix with a row of weights for each classifier. A
 * sparse one takes time and memory by its entries, however wide it is. */
PLA_API pla_status pla_model_from_matrix(const pla_matrix *weights, size_t classes,
                                         const int32_t *labels, const double *bias,
                                         pla_model **model, pla_error *error);

/* Releases a model. NULL is allowed. */
PLA_API void pla_model_free(pla_model *model);

/* A model's parts, laid out as in pla_model_create. These cannot fail. The arrays belong to the
 * model, and are valid until it is updated or released. */
PLA_API size_t pla_model_features(const pla_model *model);
PLA_API size_t pla_model_classes(const pla_model *model);
PLA_API size_t pla_model_classifiers(const pla_model *model);
PLA_API const int32_t *pla_model_labels(const pla_model *model);
PLA_API const double *pla_model_weights(const pla_model *model);
PLA_API const double *pla_model_bias(const pla_model *model);

/* The first feature at or after `from` whose weight in a classifier is not +0, or the number of
 * features. This passes quickly over the unused parts of a wide model. */
PLA_API size_t pla_model_next_weight(const pla_model *model, size_t classifier, size_t from);

/* Training ----------------------------------------------------------------------------------- */

typedef enum pla_order {
    PLA_ORDER_SHUFFLE,   /* one permutation, cycled */
    PLA_ORDER_CYCLIC,    /* the rows as given */
    PLA_ORDER_RESHUFFLE, /* a new permutation each epoch */
    PLA_ORDER_RANDOM     /* a uniformly chosen current mistake; each update counts as an epoch */
} pla_order;

typedef enum pla_keep {
    PLA_KEEP_AUTO,   /* the last weights, unless the average has less training error */
    PLA_KEEP_LAST,   /* the weights when training stops */
    PLA_KEEP_POCKET, /* the first weights with the least training error */
    PLA_KEEP_AVERAGE /* the mean of the weights after every visit */
} pla_keep;

typedef enum pla_multiclass {
    PLA_MULTICLASS_OVR,  /* each class against the rest */
    PLA_MULTICLASS_JOINT /* an update moves the row's class towards it, and its best rival away */
} pla_multiclass;

typedef enum pla_penalty {
    PLA_PENALTY_NONE,
    PLA_PENALTY_L2,
    PLA_PENALTY_L1,
    PLA_PENALTY_ELASTICNET
} pla_penalty;

typedef enum pla_stop {
    PLA_STOP_SEPARATED,
    PLA_STOP_MAX_UPDATES,
    PLA_STOP_MAX_EPOCHS,
    PLA_STOP_STALLED
} pla_stop;

/* Told, every few milliseconds of work, what fraction of the most work that the limits allow is
 * done. Returns false to cancel. It may run on any of the call's threads, one at a time. */
typedef bool pla_progress_fn(void *context, double fraction);

/* Start from PLA_OPTIONS_INIT. Wherever options are taken, NULL means these defaults. */
typedef struct pla_options {
    size_t size;          /* sizeof(pla_options), so that the struct can grow */
    double eta;           /* the learning rate, above 0; default 1 */
    uint64_t max_epochs;  /* at least 1; default 1000 */
    uint64_t max_updates; /* per classifier; default 0, no limit */
    uint64_t seed;
    double margin; /* update when y * score <= margin, which is at least 0 */
    pla_order order;
    pla_keep keep;
    bool no_bias;     /* never update the bias */
    bool balanced;    /* weight each row by rows / (classes * rows of its class) */
    bool standardize; /* train on (x - mean) / sd; the model still takes raw rows */
    bool batch; /* find an epoch's mistakes first, then apply them in row order; not with RANDOM */
    unsigned threads;      /* the most threads to use; 0 and 1 both mean the caller's alone */
    size_t copy_limit;     /* bytes for optional copies, which never pass the data's or 1 MiB */
    const pla_model *init; /* start from these weights and classes, in place of zeros */
    pla_progress_fn *progress;
    void *context; /* passed to `progress` */

    /* A struct whose size ends before these gets their defaults. */
    pla_multiclass multiclass;
    pla_penalty penalty;
    double alpha;    /* the penalty's strength, at least 0; default 0.0001 */
    double l1_ratio; /* the share of it that is L1 in an elastic net; default 0.15 */
    bool eager_l1;   /* a dense row's zeros bring the L1 penalty on their features too */

    uint64_t patience;         /* stall after this many epochs without progress; default 0, never */
    uint64_t patience_updates; /* but not until those epochs have made this many updates */
    double tolerance;      /* progress is a fall in errors by more than this share of the rows */
    double early_stopping; /* the share of the rows to set aside and judge progress on, or 0 */

    /* NULL, or a factor >= 0 for each class, on its rows' updates. Against the rest, it applies
     * only in that class's own classifier. */
    const double *class_weights;
} pla_options;

#define PLA_OPTIONS_INIT                                                                           \
    {                                                                                              \
        sizeof(pla_options), 1.0, 1000, 0, 0, 0.0, PLA_ORDER_SHUFFLE, PLA_KEEP_AUTO, false, false, \
            false, false, 1, SIZE_MAX, NULL, NULL, NULL, PLA_MULTICLASS_OVR, PLA_PENALTY_NONE,     \
            1e-4, 0.15, false, 0, 0, 0.0, 0.0, NULL                                                \
    }

/* As PLA_OPTIONS_INIT, for callers without the macro. `size` is that of the caller's struct, which
 * may be from an earlier release; the fields that it lacks then keep their defaults. */
PLA_API void pla_options_init(pla_options *options, size_t size);

/* How training went. */
typedef struct pla_report {
    pla_stop stop;    /* of several, the last of: separated, stalled, max updates, max epochs */
    pla_keep kept;    /* never PLA_KEEP_AUTO */
    uint64_t epochs;  /* the most of any classifier */
    uint64_t updates; /* summed over classifiers; a joint update counts for its row's class */
} pla_report;

/* Trains a new model. `report` may be NULL. Data that does not separate is not a failure. With
 * `init`, every label must be one of its classes, and the rows must have its width. */
PLA_API pla_status pla_train(const pla_data *data, const pla_options *options, pla_model **model,
                             pla_report *report, pla_error *error);

/* How the training or update that last gave `model` its weights went for one classifier. Returns
 * false if there was none, or there is no such classifier. */
PLA_API bool pla_model_report(const pla_model *model, size_t classifier, pla_report *report);

/* The row, from 0, of the last update that moved a classifier in that call, or SIZE_MAX. */
PLA_API size_t pla_model_last_row(const pla_model *model, size_t classifier);

/* Trains on a stream: visits each row of `batch` once, in order, and changes `model` in place. A
 * batch costs by its own entries, however wide the model is. Batches in sequence give the same
 * model as one cyclic epoch over all their rows. A penalty is the exception to both: it starts
 * afresh in each call, and passes over every weight. The options' order, keep, max_epochs, patience
 * and init are not used; balanced, standardize and early_stopping, which need all the rows, are
 * refused. On failure the model is unchanged. No other thread may be using the model. */
PLA_API pla_status pla_update(pla_model *model, const pla_data *batch, const pla_options *options,
                              pla_report *report, pla_error *error);

/* Training that is fed its rows, and can be stopped and resumed at any of them. Unlike pla_update
 * it counts across batches, so it keeps the limits and the average. Feeding it all the rows in each
 * epoch gives the models of pla_train in cyclic order. One thread may use it at a time. */
typedef struct pla_trainer pla_trainer;

/* Starts from the weights and classes of `start`, which it copies. The options' order and init are
 * not used, and balanced, standardize, early_stopping, batch and the pocket are refused. It keeps
 * an average unless `keep` is PLA_KEEP_LAST. What the options point to must outlive it. */
PLA_API pla_status pla_trainer_create(const pla_model *start, const pla_options *options,
                                      pla_trainer **trainer, pla_error *error);

/* Releases a trainer. NULL is allowed. */
PLA_API void pla_trainer_free(pla_trainer *trainer);

/* Visits each row of `batch` once, in order, with every classifier that has not stopped. A bad
 * batch changes nothing. After an overflow or a cancellation, every further call fails. */
PLA_API pla_status pla_trainer_feed(pla_trainer *trainer, const pla_data *batch, pla_error *error);

/* Ends an epoch, and returns whether any classifier wants another. */
PLA_API bool pla_trainer_end_epoch(pla_trainer *trainer);

/* Makes a model of the weights so far: PLA_KEEP_LAST or PLA_KEEP_AVERAGE. Training may go on.
 * `report` may be NULL; a classifier that has not stopped reports PLA_STOP_MAX_EPOCHS. */
PLA_API pla_status pla_trainer_model(const pla_trainer *trainer, pla_keep keep, pla_model **model,
                                     pla_report *report, pla_error *error);

/* Rows that are read again for each pass, and need not fit in memory. */
typedef struct pla_stream {
    size_t size; /* sizeof(pla_stream), so that the struct can grow */
    size_t features;
    size_t classes; /* the labels are 0 to classes - 1, or else those of `init` */

    /* Gives the next batch, which must last until the next call. One with no rows ends a pass, and
     * the call after that starts another over the same rows. All are dense, or all sparse. */
    pla_status (*next)(void *context, pla_data *batch, pla_error *error);
    void *context;
} pla_stream;

/* Gives the model of pla_train on all the stream's rows, wherever the batches end. The order must
 * be cyclic; batch steps, the pocket and early stopping are refused. Beside the epochs, balancing
 * takes one pass, standardizing three, and PLA_KEEP_AUTO up to two. */
PLA_API pla_status pla_train_stream(const pla_stream *stream, const pla_options *options,
                                    pla_model **model, pla_report *report, pla_error *error);

/* Passes `count` sums between processes; or for a checkpoint, takes them to be saved. */
typedef pla_status pla_numbers_fn(void *context, double *numbers, size_t count, pla_error *error);

/* How shards are mixed. Start from zeros, and set the first two fields. */
typedef struct pla_mixing {
    size_t size;    /* sizeof(pla_mixing), so that the struct can grow */
    size_t classes; /* the labels are 0 to classes - 1, or else those of `init` */

    /* For processes that each hold some consecutive shards, and call with the same options. Sums go
     * from each process to the next, and then from the last to all. If one process fails, its
     * caller must end the others. */
    size_t first_shard;
    size_t all_shards;         /* 0 if this process has them all */
    pla_numbers_fn *receive;   /* from the process before */
    pla_numbers_fn *send;      /* to the one after */
    pla_numbers_fn *broadcast; /* from the last */

    /* NULL, or is given the state after each epoch, which is the same in every process. */
    pla_numbers_fn *checkpoint;
    const double *resume; /* NULL, or such a state, from the same shards and options */
    size_t resume_count;
    void *context;
} pla_mixing;

/* Iterative parameter mixing: in each epoch every shard trains from the common weights, and their
 * results are averaged. The model depends on the list of shards, and not on the threads or the
 * processes. A shard may lack a class, but must have rows. The random order, batch steps, the
 * pocket, early stopping and a limit on updates are refused. */
PLA_API pla_status pla_train_mixed(const pla_data *shards, size_t count, const pla_mixing *mixing,
                                   const pla_options *options, pla_model **model,
                                   pla_report *report, pla_error *error);

typedef struct pla_trial {
    pla_report report;
    size_t train_errors;
    size_t test_errors;
} pla_trial;

/* Trains `count` times, with seeds options->seed, options->seed + 1 and so on, and fills one trial
 * for each. `test` may be NULL. If `first` is not NULL it receives the first seed's model. */
PLA_API pla_status pla_repeat(const pla_data *data, const pla_data *test,
                              const pla_options *options, size_t count, pla_trial *trials,
                              pla_model **first, pla_error *error);

/* Held-out accuracy, and tuning -------------------------------------------------------------- */

/* The settings that tuning may choose, as flags. */
typedef enum pla_tuned {
    PLA_TUNE_STANDARDIZE = 1,
    PLA_TUNE_MULTICLASS = 2,
    PLA_TUNE_KEEP = 4,
    PLA_TUNE_MARGIN = 8,
    PLA_TUNE_EPOCHS = 16,
    PLA_TUNE_ALL = 31
} pla_tuned;

/* Which rows are held out: by class, and from the options' seed. Start from PLA_SPLIT_INIT. With
 * neither folds nor a fraction, the split suits the number of rows. */
typedef struct pla_split {
    size_t size;     /* sizeof(pla_split), so that the struct can grow */
    size_t folds;    /* at least 2, to hold out each in turn; or 0 */
    double fraction; /* between 0 and 1, to hold out that share once; or 0 */
    unsigned tuned;  /* pla_tuned flags */

    /* The places among the values, which must be PLA_F64, that hold their column's mean in place of
     * a missing value. Each training part then fills them with its own means. */
    const size_t *filled;
    size_t filled_count;
} pla_split;

#define PLA_SPLIT_INIT                                                                             \
    {                                                                                              \
        sizeof(pla_split), 0, 0.0, 0, NULL, 0                                                      \
    }

typedef struct pla_holdout {
    size_t parts;
    size_t rows; /* these three are summed over the parts */
    size_t errors;
    size_t baseline_errors; /* of always predicting the training part's largest class */
    double mean_error;      /* of the parts' errors as fractions, and their sample deviation */
    double deviation;
} pla_holdout;

/* Trains without each held-out part, and counts the errors on it. The settings in `split->tuned`
 * are first chosen from that training part alone. `split` may be NULL. */
PLA_API pla_status pla_validate(const pla_data *data, const pla_options *options,
                                const pla_split *split, pla_holdout *result, pla_error *error);

/* Replaces the settings in `split->tuned` by those that do best on held-out rows; a NULL split
 * tunes all. Pass the options to pla_train afterwards. `result` may be NULL. It is the winner's,
 * and so a little too good. On failure the options are unchanged. */
PLA_API pla_status pla_tune(const pla_data *data, pla_options *options, const pla_split *split,
                            pla_holdout *result, pla_error *error);

/* Prediction. Rows must have the model's width, and may number 0. A single row allocates nothing.
 * NaN, infinity or an overflowing score is an error that names the row. ------------------------ */

/* Writes one label per row. */
PLA_API pla_status pla_predict(const pla_model *model, const pla_matrix *x, unsigned threads,
                               int32_t *labels, pla_error *error);

/* Writes the rule's score, for each row one per classifier. */
PLA_API pla_status pla_score(const pla_model *model, const pla_matrix *x, unsigned threads,
                             double *scores, pla_error *error);

/* Either or both of those, for work that may be long: an output may be NULL. Of the options, it
 * uses the threads and the progress callback, which can cancel it. */
PLA_API pla_status pla_apply(const pla_model *model, const pla_matrix *x,
                             const pla_options *options, int32_t *labels, double *scores,
                             pla_error *error);

/* As pla_score, divided by |w| without the bias: the signed distance to each plane. Fails if a
 * classifier's weights are all zero, since it then has no plane. */
PLA_API pla_status pla_distance(const pla_model *model, const pla_matrix *x, unsigned threads,
                                double *distances, pla_error *error);

/* Understanding a result --------------------------------------------------------------------- */

/* Counts the rows predicted wrongly, those with a label that the model lacks included. Row weights
 * are not used. The last two outputs cost more, and may be NULL:
 *   loss       the sum of -y * score over every classifier's mistakes
 *   confusion  classes * classes counts, at [actual * classes + predicted]; a row with a label that
 *              the model lacks is in none */
PLA_API pla_status pla_evaluate(const pla_model *model, const pla_data *data, unsigned threads,
                                size_t *errors, double *loss, size_t *confusion, pla_error *error);

/* Measures a model on labelled rows that come in batches. Its memory does not grow with the rows,
 * but for 8 bytes a row with two classes. One thread may use it at a time. */
typedef struct pla_evaluator pla_evaluator;

/* Row weights are not used. A ratio with nothing to divide by is NaN. */
typedef struct pla_metrics {
    size_t rows;
    size_t errors;            /* those with a label that the model lacks included */
    size_t baseline_errors;   /* of always predicting the model's class that has the most rows */
    size_t majority;          /* that class, as an index */
    double loss;              /* as pla_evaluate gives it */
    double balanced_accuracy; /* the mean recall of the classes that have rows */
    double macro_f1;          /* the mean F1 of the classes that have rows or predictions */
    double auc; /* the chance that a row of the later of two classes outscores one of the earlier */

    /* For each class. */
    const size_t *support;
    const double *precision;
    const double *recall;
    const double *f1;
    const size_t *confusion; /* as pla_evaluate gives it, or NULL */
} pla_metrics;

/* The model must outlive the evaluator, unchanged. A confusion matrix is kept if that is asked. */
PLA_API pla_status pla_evaluator_create(const pla_model *model, bool confusion,
                                        pla_evaluator **evaluator, pla_error *error);

/* Releases an evaluator. NULL is allowed. */
PLA_API void pla_evaluator_free(pla_evaluator *evaluator);

/* After a failure, a part of the batch may have been counted. */
PLA_API pla_status pla_evaluator_add(pla_evaluator *evaluator, const pla_data *batch,
                                     unsigned threads, pla_error *error);

/* The metrics of all the batches so far. They belong to the evaluator, until its next call. */
PLA_API pla_status pla_evaluator_metrics(pla_evaluator *evaluator, const pla_metrics **metrics,
                                         pla_error *error);

/* The convergence theorem: from zero weights, the plain rule makes at most `bound` updates. */
typedef struct pla_convergence {
    double radius; /* R = max |x|, rounded up */
    double margin; /* gamma = min y * score / |w|, rounded down; at most 0 if not separated */
    double bound;  /* (R / gamma)^2, rounded up; infinite if not separated */
} pla_convergence;

/* Fills one result per classifier, with the model as the separator. Unless `no_bias` is set, the
 * bias counts as one more weight, on a constant input of 1. */
PLA_API pla_status pla_convergence_bound(const pla_model *model, const pla_data *data, bool no_bias,
                                         pla_convergence *results, pla_error *error);

typedef enum pla_trace_by { PLA_TRACE_BY_UPDATE, PLA_TRACE_BY_EPOCH } pla_trace_by;

/* One classifier, after an update or an epoch. The norm and the cosine count the bias as
 * a weight. */
typedef struct pla_trace_point {
    size_t classifier;
    uint64_t epoch;   /* from 1 */
    uint64_t updates; /* t, so far */
    size_t errors;    /* of this classifier alone, on the training rows */
    double loss;
    double norm;
    double cosine;         /* with the last weights of the run; NaN if either is zero */
    double cosine_bound;   /* sqrt(t) * gamma / R; NaN unless the plain rule separated the rows */
    uint64_t angle_grew;   /* how many of the updates so far lowered the cosine */
    const double *weights; /* for raw rows; valid during the callback */
    double bias;
    size_t row;           /* of the latest update, from 0; SIZE_MAX before the first */
    size_t pocket_errors; /* of the pocket's weights so far; SIZE_MAX unless they are kept */
} pla_trace_point;

/* Runs on the caller's thread, classifier after classifier. Returns false to cancel. */
typedef bool pla_trace_fn(void *context, const pla_trace_point *point);

/* Reports the course that pla_train takes with the same arguments. It trains twice, since the
 * cosine needs the last weights, and each point costs a pass over the rows. It refuses joint
 * classes, since it follows each classifier alone. */
PLA_API pla_status pla_trace(const pla_data *data, const pla_options *options, pla_trace_by by,
                             pla_trace_fn *visit, void *context, pla_error *error);

#ifdef __cplusplus
}
#endif

#endif
