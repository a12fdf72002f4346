/* Passes over labelled rows. All are gathered, and then a first pass over their batches finds what
 * only the whole can tell: the classes and the means. Each later pass makes the batches again,
 * unless there is just one. Rows that are only measured by a model need no first pass. */
#ifndef PLA_IO_PASSES_H
#define PLA_IO_PASSES_H

#include "io/labels_file.h"

/* Where the batches come from, after reading has returned. */
typedef enum origin { FROM_MEMORY, FROM_SPOOL, FROM_FILE } origin;

struct pla_dataset {
    origin origin;
    input input; /* closed, if the rows are in memory */
    labels_file labels;
    size_t next; /* the row that the next batch starts with, among all that were read */
    rows rows;   /* if they are in memory */
    pla_data data;
    joined_files files;

    pla_schema *schema;
    size_t count, dropped, gaps, unseen;
    buffer classes;        /* int32_t, for each spelling: its class, or NO_CLASS */
    bool has_new_labels;   /* some spelling has been used since the classes were settled */
    size_t likelier_label; /* a column, or NO_COLUMN */
    size_t shift;          /* features that were added before a model's first */
    uint32_t *missing;     /* for each feature, while the file gives its own means */
    size_t *filled;        /* then, the places of the gaps, if the rows are in memory */
    uint8_t *roles;        /* of the columns, if the rules decided them */
};

/* Refuses a dataset that has no rows, or has `kept` none of them. */
pla_status pla_passes_require_rows(const pla_dataset *d, size_t kept);

/* Completes the schema from the gathered rows. If they are in memory, it also sets `data`. */
pla_status pla_passes_first(pla_dataset *d);

/* As pla_dataset_next, for rows that are not in memory. `batch` starts with no rows. */
pla_status pla_passes_next(pla_dataset *d, pla_data *batch);

#endif
