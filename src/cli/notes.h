/* Saying how a file was read, so that nothing done to it passes unseen. */
#ifndef PLA_CLI_NOTES_H
#define PLA_CLI_NOTES_H

#include "cli/facts.h"

#include <jansson.h>
#include <stdio.h>

/* Which column was the label, which were left out and why, and which were encoded. `labels_file`
 * may be NULL. */
void print_columns(FILE *out, const pla_schema *schema, const char *labels_file);
void add_columns(json_t *report, const pla_schema *schema);

/* The names of the model's classes. */
void add_classes(json_t *report, const row_facts *facts);

/* Rows dropped, cells filled and values unseen in the file at `path`, if there were any. */
void print_cell_notes(FILE *out, const char *path, size_t dropped, size_t filled, size_t unseen);

/* The same counts in JSON, under keys that start with `prefix`. */
void add_cell_notes(json_t *report, const char *prefix, const row_facts *facts);

/* Those, and the labels that the model lacks. */
void print_row_notes(FILE *out, const row_facts *facts);

/* Says so if a model makes no fewer errors than the baseline, on the rows that `which` describes.
 */
void print_baseline_note(FILE *out, const char *which, size_t errors, size_t baseline_errors,
                         size_t rows);

#endif
