/* What the reports say of labelled rows. It is gathered batch by batch, so the rows need not be in
 * memory. A zeroed struct with `name` and `classes` set has no rows yet. */
#ifndef PLA_CLI_FACTS_H
#define PLA_CLI_FACTS_H

#include <pla/io.h>

typedef struct row_facts {
    const char *name; /* of the files */
    size_t classes;   /* the model's; the schema's further ones are unknown labels */
    const pla_schema *schema;
    size_t rows, dropped, filled, unseen;
    size_t *sizes; /* the rows of each of the model's classes */
    size_t runs;   /* of rows with one label */
    int32_t last_label;
    bool sparse;
    bool scales_differ; /* many features are tiny beside the largest */
} row_facts;

/* Counts the rows that follow those so far. */
void count_rows(row_facts *facts, const pla_data *batch);

/* Takes a dataset's schema, and adds what reading did to its cells. */
void count_cells(row_facts *facts, const pla_dataset *dataset);

void free_facts(row_facts *facts);

size_t unknown_labels(const row_facts *facts);

/* Of always predicting the model's class that has the most rows there. */
size_t baseline_errors(const row_facts *facts);

/* Whether the label changes from row to row far less often than it would by chance. */
bool sorted_by_class(const row_facts *facts);

#endif
