#define _XOPEN_SOURCE 700
#include "cli/files.h"
#include "cli/machine.h"
#include "cli/notes.h"
#include "cli/print.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* The confusion matrix grows with the square of the classes. */
enum { MOST_CLASSES_PRINTED = 30, MOST_CLASSES_IN_JSON = 1000 };

typedef struct evaluation {
    pla_model *model;
    pla_schema *schema;
    pla_dataset *dataset;
    pla_evaluator *evaluator;
    size_t classes;
    row_facts facts;
    const pla_metrics *metrics;
} evaluation;

static json_t *counts_json(const size_t *counts, size_t length)
{
    json_t *array = json_array();
    for (size_t k = 0; k < length; k++)
        json_array_append_new(array, json_count(counts[k]));
    return array;
}

static json_t *measures_json(const double *values, size_t length)
{
    json_t *array = json_array();
    for (size_t k = 0; k < length; k++)
        json_array_append_new(array, json_measure(values[k]));
    return array;
}

static double accuracy_of(const pla_metrics *m, size_t errors)
{
    return (double)(m->rows - errors) / (double)m->rows;
}

static void print_as_json(const evaluation *e)
{
    const pla_metrics *m = e->metrics;
    json_t *confusion = m->confusion ? json_array() : json_null();
    for (size_t k = 0; m->confusion && k < e->classes; k++)
        json_array_append_new(confusion, counts_json(m->confusion + k * e->classes, e->classes));
    json_t *report = json_object();
    add_count(report, "rows", m->rows);
    add_count(report, "errors", m->errors);
    add_measure(report, "accuracy", accuracy_of(m, m->errors));
    add_measure(report, "baseline_accuracy", accuracy_of(m, m->baseline_errors));
    add_measure(report, "balanced_accuracy", m->balanced_accuracy);
    add_measure(report, "macro_f1", m->macro_f1);
    add_measure(report, "auc", m->auc);
    add_measure(report, "loss", m->loss);
    add_classes(report, &e->facts);
    json_object_set_new(report, "support", counts_json(m->support, e->classes));
    json_object_set_new(report, "precision", measures_json(m->precision, e->classes));
    json_object_set_new(report, "recall", measures_json(m->recall, e->classes));
    json_object_set_new(report, "f1", measures_json(m->f1, e->classes));
    json_object_set_new(report, "confusion", confusion);
    add_count(report, "unknown_labels", unknown_labels(&e->facts));
    add_cell_notes(report, "", &e->facts);
    print_json(report);
}

/* How many terminal columns a class's name takes. */
static int name_width(const evaluation *e, size_t k)
{
    char *name = printable(pla_schema_class_name(e->schema, k));
    const size_t bytes = strlen(name);
    wchar_t *wide = allocate(bytes + 1, sizeof *wide);
    const int width = mbstowcs(wide, name, bytes) == (size_t)-1 ? -1 : wcswidth(wide, bytes);
    free(wide);
    free(name);
    return width < 0 ? (int)bytes : width;
}

static int larger(int a, int b)
{
    return a > b ? a : b;
}

static void print_name(const evaluation *e, size_t k, int width)
{
    printf("%*s", width - name_width(e, k), "");
    print_text(stdout, pla_schema_class_name(e->schema, k));
}

static phrase percentage(double share)
{
    return isnan(share) ? phrased("-") : phrased("%.2f%%", 100 * share);
}

static void print_confusion(const evaluation *e, int margin)
{
    int widths[MOST_CLASSES_PRINTED];
    printf("\nConfusion matrix (a row for each true class, a column for each prediction):\n%*s",
           margin, "");
    for (size_t k = 0; k < e->classes; k++) {
        size_t predicted = 0;
        for (size_t actual = 0; actual < e->classes; actual++)
            predicted += e->metrics->confusion[actual * e->classes + k];
        widths[k] = 2 + larger(name_width(e, k), (int)strlen(grouped(predicted).text));
        print_name(e, k, widths[k]);
    }
    for (size_t actual = 0; actual < e->classes; actual++) {
        putchar('\n');
        print_name(e, actual, margin);
        for (size_t k = 0; k < e->classes; k++)
            printf("%*s", widths[k], grouped(e->metrics->confusion[actual * e->classes + k]).text);
    }
    putchar('\n');
}

static void print_overall(const evaluation *e)
{
    const pla_metrics *m = e->metrics;
    printf("Accuracy: %s\nMajority baseline: %s, by always predicting ",
           accuracy(m->errors, m->rows).text, percentage(accuracy_of(m, m->baseline_errors)).text);
    print_text(stdout, pla_schema_class_name(e->schema, m->majority));
    printf("\nBalanced accuracy: %s\nMacro F1: %s\n", percentage(m->balanced_accuracy).text,
           percentage(m->macro_f1).text);
    if (!isnan(m->auc))
        printf("AUC: %.4f\n", m->auc);
    printf("Loss: %.6g\n", m->loss);
    print_baseline_note(stdout, "these", m->errors, m->baseline_errors, m->rows);
}

static void print_as_text(const evaluation *e)
{
    const pla_metrics *m = e->metrics;
    setlocale(LC_CTYPE, "C.UTF-8"); /* for the widths of names */
    print_overall(e);
    print_row_notes(stdout, &e->facts);

    int margin = sizeof "class" - 1;
    for (size_t k = 0; k < e->classes; k++)
        margin = larger(margin, name_width(e, k));
    printf("\n%*s %13s %10s %8s %8s\n", margin, "class", "rows", "precision", "recall", "F1");
    for (size_t k = 0; k < e->classes; k++) {
        print_name(e, k, margin);
        printf(" %13s %10s %8s %8s\n", grouped(m->support[k]).text,
               percentage(m->precision[k]).text, percentage(m->recall[k]).text,
               percentage(m->f1[k]).text);
    }
    if (m->confusion)
        print_confusion(e, margin);
    else
        printf("\nThe confusion matrix is too wide to print; --json has it for up to %d classes.\n",
               MOST_CLASSES_IN_JSON);
}

static pla_status evaluate(evaluation *e, const settings *s, pla_error *error)
{
    const char *path = s->operands[1];
    const char *inputs[] = {s->operands[0], path, s->reading.labels_file};
    TRY(check_paths(inputs, LENGTH(inputs), NULL, 0, error));
    TRY(pla_model_load(s->operands[0], &e->model, &e->schema, error));
    pla_read_options reading = s->reading;
    reading.storage = PLA_STORAGE_ONCE;
    TRY(pla_dataset_read(path, &reading, e->schema, &e->dataset, error));
    e->classes = pla_model_classes(e->model);
    TRY(pla_evaluator_create(e->model,
                             e->classes <= (s->json ? MOST_CLASSES_IN_JSON : MOST_CLASSES_PRINTED),
                             &e->evaluator, error));
    e->facts = (row_facts){path, .classes = e->classes};
    for (pla_data batch;;) {
        TRY(pla_dataset_next(e->dataset, &batch, error));
        if (!batch.x.rows)
            break;
        TRY(blame_batch(path, e->facts.rows,
                        pla_evaluator_add(e->evaluator, &batch, s->training.threads, error),
                        error));
        count_rows(&e->facts, &batch);
    }
    count_cells(&e->facts, e->dataset);
    TRY(blame(path, pla_evaluator_metrics(e->evaluator, &e->metrics, error), error));
    if (s->json)
        print_as_json(e);
    else
        print_as_text(e);
    return PLA_OK;
}

static pla_status run_eval(const settings *s, pla_error *error)
{
    evaluation e = {0};
    const pla_status status = evaluate(&e, s, error);
    free_facts(&e.facts);
    pla_evaluator_free(e.evaluator);
    pla_dataset_free(e.dataset);
    pla_schema_free(e.schema);
    pla_model_free(e.model);
    return status;
}

const command eval_command = {
    .name = "eval",
    .operands = "MODEL DATA",
    .least_operands = 2,
    .most_operands = 2,
    .groups = OPTIONS_JSON | OPTIONS_READING | OPTIONS_MACHINE,
    .summary = "measure a model on labelled data",
    .description = "Reports accuracy beside the majority baseline, balanced accuracy, F1, AUC for\n"
                   "two classes, precision and recall, the confusion matrix, and the perceptron\n"
                   "loss: the sum of -y * score over the mistakes.\n",
    .examples = "  pla eval model.json data.csv\n"
                "  pla eval model.json data.csv --json\n",
    .run = run_eval,
};
