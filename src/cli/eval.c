#define _XOPEN_SOURCE 700
#include "cli/files.h"
#include "cli/machine.h"
#include "cli/notes.h"
#include "cli/print.h"
#include "cli/scored.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* The confusion matrix grows with the square of the classes. */
enum { MOST_CLASSES_PRINTED = 30, MOST_CLASSES_IN_JSON = 1000 };

typedef struct class_tally {
    size_t actual, predicted, correct;
} class_tally;

typedef struct evaluation {
    scored_file file;
    size_t rows, classes;
    double loss;
    class_tally *tallies;
    size_t *confusion; /* NULL if there are too many classes */
} evaluation;

/* Unlike pla_evaluate's matrix, this counts a row with an unknown label against the precision of
 * the class that it was given. */
static void tally(evaluation *e, size_t most_classes)
{
    e->rows = e->file.data->x.rows;
    e->classes = pla_model_classes(e->file.model);
    e->tallies = allocate(e->classes, sizeof *e->tallies);
    if (e->classes <= most_classes)
        e->confusion = allocate(e->classes * e->classes, sizeof *e->confusion);
    for (size_t i = 0; i < e->rows; i++) {
        const size_t actual = (size_t)e->file.data->labels[i];
        const size_t predicted = (size_t)e->file.predicted[i];
        e->tallies[predicted].predicted++;
        if (actual >= e->classes)
            continue;
        e->tallies[actual].actual++;
        e->tallies[actual].correct += actual == predicted;
        if (e->confusion)
            e->confusion[actual * e->classes + predicted]++;
    }
}

static double share(size_t part, size_t whole)
{
    return whole ? (double)part / (double)whole : NAN;
}

static json_t *confusion_json(const evaluation *e)
{
    json_t *matrix = json_array();
    for (size_t actual = 0; actual < e->classes; actual++) {
        json_t *row = json_array();
        for (size_t k = 0; k < e->classes; k++)
            json_array_append_new(row, json_count(e->confusion[actual * e->classes + k]));
        json_array_append_new(matrix, row);
    }
    return matrix;
}

static void print_as_json(const evaluation *e)
{
    json_t *classes = json_array();
    json_t *support = json_array();
    json_t *precision = json_array();
    json_t *recall = json_array();
    for (size_t k = 0; k < e->classes; k++) {
        const class_tally *t = &e->tallies[k];
        json_array_append_new(classes, json_string(pla_schema_class_name(e->file.schema, k)));
        json_array_append_new(support, json_count(t->actual));
        json_array_append_new(precision, json_measure(share(t->correct, t->predicted)));
        json_array_append_new(recall, json_measure(share(t->correct, t->actual)));
    }
    json_t *report = json_object();
    json_object_set_new(report, "rows", json_count(e->rows));
    json_object_set_new(report, "errors", json_count(e->file.errors));
    json_object_set_new(report, "accuracy", json_measure(share(e->rows - e->file.errors, e->rows)));
    json_object_set_new(report, "loss", json_measure(e->loss));
    json_object_set_new(report, "classes", classes);
    json_object_set_new(report, "support", support);
    json_object_set_new(report, "precision", precision);
    json_object_set_new(report, "recall", recall);
    json_object_set_new(report, "confusion", e->confusion ? confusion_json(e) : json_null());
    json_object_set_new(report, "unknown_labels",
                        json_count(count_unknown_labels(e->file.dataset, e->file.model)));
    json_object_set_new(report, "unseen_values", json_count(pla_dataset_unseen(e->file.dataset)));
    json_object_set_new(report, "dropped_rows", json_count(pla_dataset_dropped(e->file.dataset)));
    json_object_set_new(report, "filled_cells", json_count(pla_dataset_filled(e->file.dataset)));
    print_json(report);
}

/* How many terminal columns a class's name takes. */
static int name_width(const evaluation *e, size_t k)
{
    char *name = printable(pla_schema_class_name(e->file.schema, k));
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
    print_text(stdout, pla_schema_class_name(e->file.schema, k));
}

static phrase percentage(size_t part, size_t whole)
{
    return whole ? phrased("%.2f%%", 100 * share(part, whole)) : phrased("-");
}

static void print_confusion(const evaluation *e, int margin)
{
    int widths[MOST_CLASSES_PRINTED];
    printf("\nConfusion matrix (a row for each true class, a column for each prediction):\n%*s",
           margin, "");
    for (size_t k = 0; k < e->classes; k++) {
        widths[k] =
            2 + larger(name_width(e, k), (int)strlen(grouped(e->tallies[k].predicted).text));
        print_name(e, k, widths[k]);
    }
    for (size_t actual = 0; actual < e->classes; actual++) {
        putchar('\n');
        print_name(e, actual, margin);
        for (size_t k = 0; k < e->classes; k++)
            printf("%*s", widths[k], grouped(e->confusion[actual * e->classes + k]).text);
    }
    putchar('\n');
}

static void print_as_text(const evaluation *e, const char *path)
{
    setlocale(LC_CTYPE, "C.UTF-8"); /* for the widths of names */
    printf("Accuracy: %s\nLoss: %.6g\n", accuracy(e->file.errors, e->rows).text, e->loss);
    print_dataset_notes(stdout, path, e->file.dataset, e->file.model);

    int margin = sizeof "class" - 1;
    for (size_t k = 0; k < e->classes; k++)
        margin = larger(margin, name_width(e, k));
    printf("\n%*s %13s %10s %8s\n", margin, "class", "rows", "precision", "recall");
    for (size_t k = 0; k < e->classes; k++) {
        const class_tally *t = &e->tallies[k];
        print_name(e, k, margin);
        printf(" %13s %10s %8s\n", grouped(t->actual).text,
               percentage(t->correct, t->predicted).text, percentage(t->correct, t->actual).text);
    }
    if (e->confusion)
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
    TRY(score_file(&e->file, s->operands[0], path, s, error));
    TRY(blame(path,
              pla_evaluate(e->file.model, e->file.data, s->training.threads, &e->file.errors,
                           &e->loss, NULL, error),
              error));
    tally(e, s->json ? MOST_CLASSES_IN_JSON : MOST_CLASSES_PRINTED);
    if (s->json)
        print_as_json(e);
    else
        print_as_text(e, path);
    return PLA_OK;
}

static pla_status run_eval(const settings *s, pla_error *error)
{
    evaluation e = {0};
    const pla_status status = evaluate(&e, s, error);
    free(e.confusion);
    free(e.tallies);
    release_scored_file(&e.file);
    return status;
}

const command eval_command = {
    .name = "eval",
    .operands = "MODEL DATA",
    .least_operands = 2,
    .most_operands = 2,
    .groups = OPTIONS_JSON | OPTIONS_READING | OPTIONS_MACHINE,
    .summary = "measure a model on labelled data",
    .description = "Reports accuracy, precision and recall for each class, the confusion matrix,\n"
                   "and the perceptron loss: the sum of -y * score over the mistakes.\n",
    .examples = "  pla eval model.json data.csv\n"
                "  pla eval model.json data.csv --json\n",
    .run = run_eval,
};
