#include "call.h"
#include "functions.h"
#include "model.h"

#include <math.h>

/* An update in place keeps the GIL, so that no thread sees half of it. This many multiply-adds take
 * about as long as Python lets any thread run. */
#define IN_PLACE_WORK 1e7

typedef struct training {
    borrowed arrays;
    pla_data data;
    pla_options options;
    double epoch_work; /* in multiply-adds */
    pla_model *model;
    pla_report report;
    pla_split split;
    pla_holdout holdout;
} training;

/* `given` is an Options of pla/_options.py. */
static bool read_options(training *t, PyObject *given, size_t classes)
{
    pla_options *o = &t->options;
    unsigned long long epochs;
    unsigned long long seed;
    unsigned long long patience;
    int order;
    int keep;
    int multiclass;
    int penalty;
    int no_bias;
    int standardize;
    PyObject *given_weights;
    void *class_weights;
    pla_options_init(o, sizeof *o);
    if (!PyArg_ParseTuple(given, "dKKdiippIiiddKddO", &o->eta, &epochs, &seed, &o->margin, &order,
                          &keep, &no_bias, &standardize, &o->threads, &multiclass, &penalty,
                          &o->alpha, &o->l1_ratio, &patience, &o->tolerance, &o->early_stopping,
                          &given_weights) ||
        !borrow_optional(&t->arrays, given_weights, PyBUF_SIMPLE, classes, sizeof(double),
                         &class_weights))
        return false;
    o->max_epochs = epochs;
    o->seed = seed;
    o->patience = patience;
    o->order = (pla_order)order;
    o->keep = (pla_keep)keep;
    o->multiclass = (pla_multiclass)multiclass;
    o->penalty = (pla_penalty)penalty;
    o->no_bias = no_bias;
    o->standardize = standardize;
    o->class_weights = class_weights;
    o->eager_l1 = !t->data.x.starts; /* as in scikit-learn */
    return true;
}

/* `targets` is a Targets of pla/_classifier.py. */
static bool read_training(training *t, PyObject *rows, PyObject *targets, PyObject *options)
{
    PyObject *given_labels;
    PyObject *given_weights;
    Py_ssize_t classes;
    pla_matrix *x = &t->data.x;
    size_t entries;
    void *labels;
    void *weights;
    if (!PyArg_ParseTuple(targets, "OOn", &given_labels, &given_weights, &classes) ||
        !borrow_matrix(&t->arrays, rows, x, &entries) ||
        !borrow_vector(&t->arrays, given_labels, PyBUF_SIMPLE, x->rows, sizeof(int32_t), &labels) ||
        !borrow_optional(&t->arrays, given_weights, PyBUF_SIMPLE, x->rows, sizeof(double),
                         &weights))
        return false;
    t->data.labels = labels;
    t->data.weights = weights;
    t->epoch_work = (double)(entries + x->rows) * (double)(classes == 2 ? 1 : classes);
    return read_options(t, options, (size_t)classes);
}

static bool can_update_in_place(const training *t, const model_object *start)
{
    const pla_options *o = &t->options;
    return !start->readers && t->epoch_work < IN_PLACE_WORK && o->max_epochs == 1 &&
           o->keep == PLA_KEEP_LAST && (o->order == PLA_ORDER_CYCLIC || t->data.x.rows == 1);
}

static PyObject *update_in_place(training *t, model_object *start)
{
    pla_error error;
    const pla_status status = pla_update(start->model, &t->data, &t->options, &t->report, &error);
    return succeeded(status, &error) ? Py_NewRef(&start->base) : NULL;
}

static pla_status run_training(void *arguments, pla_error *error)
{
    training *t = arguments;
    return pla_train(&t->data, &t->options, &t->model, &t->report, error);
}

static PyObject *train_new_model(training *t, model_object *start)
{
    /* The pocket counts errors after each update, and a penalty may pass over every weight. */
    const double work = t->options.keep == PLA_KEEP_POCKET || t->options.penalty
                            ? INFINITY
                            : t->epoch_work * (double)t->options.max_epochs;
    if (start) {
        t->options.init = start->model;
        start->readers++;
    }
    const bool trained = call_library(run_training, t, &t->options, work);
    if (start)
        start->readers--;
    if (trained)
        return wrap_model(t->model);
    pla_model_free(t->model); /* Ctrl-C may have come as training ended */
    return NULL;
}

PyObject *native_train(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *rows;
    PyObject *targets;
    PyObject *options;
    PyObject *given_start;
    int may_reuse;
    training t = {0};
    PyObject *model = NULL;
    if (PyArg_ParseTuple(arguments, "OOOOp", &rows, &targets, &options, &given_start, &may_reuse) &&
        read_training(&t, rows, targets, options)) {
        model_object *start =
            Py_IS_TYPE(given_start, &model_type) ? (model_object *)given_start : NULL;
        model = start && may_reuse && can_update_in_place(&t, start) ? update_in_place(&t, start)
                                                                     : train_new_model(&t, start);
    }
    release(&t.arrays);
    return model ? Py_BuildValue("NiiKK", model, (int)t.report.stop, (int)t.report.kept,
                                 (unsigned long long)t.report.epochs,
                                 (unsigned long long)t.report.updates)
                 : NULL;
}

static pla_status run_tuning(void *arguments, pla_error *error)
{
    training *t = arguments;
    return pla_tune(&t->data, &t->options, &t->split, &t->holdout, error);
}

PyObject *native_tune(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *rows;
    PyObject *targets;
    PyObject *options;
    Py_ssize_t folds = 0;
    training t = {.split = PLA_SPLIT_INIT};
    const pla_options *o = &t.options;
    bool tuned = PyArg_ParseTuple(arguments, "OOOndI", &rows, &targets, &options, &folds,
                                  &t.split.fraction, &t.split.tuned);
    t.split.folds = (size_t)folds;
    tuned = tuned && read_training(&t, rows, targets, options) &&
            call_library(run_tuning, &t, &t.options, INFINITY);
    release(&t.arrays);
    return tuned ? Py_BuildValue("iiidKd", (int)o->standardize, (int)o->multiclass, (int)o->keep,
                                 o->margin, (unsigned long long)o->max_epochs, t.holdout.mean_error)
                 : NULL;
}
