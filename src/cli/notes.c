#include "cli/notes.h"

#include "cli/files.h"
#include "cli/print.h"

/* A longer list ends with a count. The JSON has every column. */
enum { MOST_LISTED = 30 };

#define EITHER_CURE "--numeric for numbers or --categorical for words"

static const struct {
    const char *name; /* in JSON */
    const char *lead, *cure;
} ROLES[] = {
    [PLA_COLUMN_LABEL] = {"label", "Label", NULL},
    [PLA_COLUMN_IGNORED] = {"ignored", "Left out, as asked or as in the model", NULL},
    [PLA_COLUMN_ROW_NAMES] = {"row-names", "Left out as row names", EITHER_CURE},
    [PLA_COLUMN_EMPTY] = {"empty", "Left out as empty", NULL},
    [PLA_COLUMN_COUNTER] = {"counter", "Left out as a row counter", "--numeric"},
    [PLA_COLUMN_IDENTIFIER] = {"identifier",
                               "Left out as an identifier, whose values hardly repeat",
                               EITHER_CURE},
    [PLA_COLUMN_CATEGORY] = {"category", "Encoded as one feature for each value", NULL},
};

static void print_quoted(FILE *out, const char *before, const char *text, const char *after)
{
    fprintf(out, "%s\"", before);
    print_text(out, text);
    fprintf(out, "\"%s", after);
}

static void print_role(FILE *out, const pla_schema *schema, pla_column_role role)
{
    size_t count = 0;
    for (size_t number = 1; number <= pla_schema_columns(schema); number++) {
        if (pla_schema_column_role(schema, number) != role || count++ >= MOST_LISTED)
            continue;
        const char *name = pla_schema_column_name(schema, number);
        fprintf(out, "%s%s column %zu", count == 1 ? ROLES[role].lead : "", count == 1 ? ":" : ",",
                number);
        if (name)
            print_quoted(out, " (", name, ")");
    }
    if (count > MOST_LISTED)
        fprintf(out, " and %s more", grouped(count - MOST_LISTED).text);
    if (count && ROLES[role].cure)
        fprintf(out, ".\n  To keep such a column, use %s", ROLES[role].cure);
    if (count)
        fputs(".\n", out);
}

void print_columns(FILE *out, const pla_schema *schema, const char *labels_file)
{
    if (labels_file)
        print_quoted(out, "Labels: from ", input_name(labels_file), ".\n");
    else
        print_role(out, schema, PLA_COLUMN_LABEL);
    for (size_t role = PLA_COLUMN_IGNORED; role < LENGTH(ROLES); role++)
        print_role(out, schema, (pla_column_role)role);
    print_role(out, schema, PLA_COLUMN_CATEGORY);
}

void add_columns(json_t *report, const pla_schema *schema)
{
    json_t *ignored = json_array();
    json_t *reasons = json_array();
    json_t *encoded = json_array();
    json_object_set_new(report, "label_column", json_null());
    for (size_t number = 1; number <= pla_schema_columns(schema); number++) {
        const pla_column_role role = pla_schema_column_role(schema, number);
        if (role == PLA_COLUMN_LABEL) {
            add_count(report, "label_column", number);
        } else if (role == PLA_COLUMN_CATEGORY) {
            json_array_append_new(encoded, json_count(number));
        } else if (role != PLA_COLUMN_NUMBER) {
            json_array_append_new(ignored, json_count(number));
            json_array_append_new(reasons, json_string(ROLES[role].name));
        }
    }
    json_object_set_new(report, "ignored_columns", ignored);
    json_object_set_new(report, "ignored_reasons", reasons);
    json_object_set_new(report, "encoded_columns", encoded);
}

void add_classes(json_t *report, const row_facts *facts)
{
    json_t *classes = json_array();
    for (size_t k = 0; k < facts->classes; k++)
        json_array_append_new(classes, json_string(pla_schema_class_name(facts->schema, k)));
    json_object_set_new(report, "classes", classes);
}

void add_cell_notes(json_t *report, const char *prefix, const row_facts *facts)
{
    add_count(report, phrased("%sunseen_values", prefix).text, facts->unseen);
    add_count(report, phrased("%sdropped_rows", prefix).text, facts->dropped);
    add_count(report, phrased("%sfilled_cells", prefix).text, facts->filled);
}

static void start_note(FILE *out, const char *topic, const char *path)
{
    fprintf(out, "%s in ", topic);
    print_text(out, input_name(path));
    fputs(":", out);
}

void print_cell_notes(FILE *out, const char *path, size_t dropped, size_t filled, size_t unseen)
{
    if (dropped || filled) {
        start_note(out, "Missing values", path);
        if (dropped)
            fprintf(out, " left out %s%s", counted(dropped, "row").text, filled ? " and" : "");
        if (filled)
            fprintf(out, " filled %s with the training mean", counted(filled, "cell").text);
        fputs(".\n", out);
    }
    if (unseen) {
        start_note(out, "Unseen values", path);
        fprintf(out, " %s held a value that the model has not seen, and set no feature.\n",
                counted(unseen, "cell").text);
    }
}

void print_row_notes(FILE *out, const row_facts *facts)
{
    const pla_schema *schema = facts->schema;
    const size_t known = facts->classes;
    const size_t others = pla_schema_classes(schema) - known;
    print_cell_notes(out, facts->name, facts->dropped, facts->filled, facts->unseen);
    if (!others)
        return;
    start_note(out, "Unknown labels", facts->name);
    for (size_t k = 0; k < others && k < MOST_LISTED; k++)
        print_quoted(out, k ? ", " : " ", pla_schema_class_name(schema, known + k), "");
    fprintf(out, "%s %s of the model, so the errors include %s.\n",
            others > MOST_LISTED ? " and others" : "",
            others == 1 ? "is not a class" : "are not classes",
            counted(unknown_labels(facts), "row").text);
}

void print_baseline_note(FILE *out, const char *which, size_t errors, size_t baseline_errors,
                         size_t rows)
{
    if (errors && errors >= baseline_errors)
        fprintf(out,
                "On %s rows, the model does no better than the majority baseline:\n  always "
                "predicting the largest class is right %.2f%% of the time.\n",
                which, 100 * (double)(rows - baseline_errors) / (double)rows);
}
