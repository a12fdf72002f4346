#include "cli/facts.h"

#include "cli/machine.h"

#include <stdlib.h>

void count_rows(row_facts *facts, const pla_data *batch)
{
    if (!facts->sizes)
        facts->sizes = allocate(facts->classes, sizeof *facts->sizes);
    for (size_t i = 0; i < batch->x.rows; i++) {
        const int32_t label = batch->labels[i];
        if ((size_t)label < facts->classes)
            facts->sizes[label]++;
        facts->runs += !facts->runs || label != facts->last_label;
        facts->last_label = label;
    }
    facts->rows += batch->x.rows;
    facts->sparse |= batch->x.starts != NULL;
}

void count_cells(row_facts *facts, const pla_dataset *dataset)
{
    facts->schema = pla_dataset_schema(dataset);
    facts->dropped += pla_dataset_dropped(dataset);
    facts->filled += pla_dataset_filled(dataset);
    facts->unseen += pla_dataset_unseen(dataset);
}

void free_facts(row_facts *facts)
{
    free(facts->sizes);
}

size_t unknown_labels(const row_facts *facts)
{
    size_t count = facts->rows;
    for (size_t k = 0; k < facts->classes; k++)
        count -= facts->sizes[k];
    return count;
}

size_t baseline_errors(const row_facts *facts)
{
    size_t largest = 0;
    for (size_t k = 0; k < facts->classes; k++)
        largest = facts->sizes[k] > largest ? facts->sizes[k] : largest;
    return facts->rows - largest;
}

bool sorted_by_class(const row_facts *facts)
{
    enum { RARER = 10 }; /* which chance does not reach, in a file of any size */
    double by_chance = (double)facts->rows;
    for (size_t k = 0; k < facts->classes; k++)
        by_chance -= (double)facts->sizes[k] * (double)facts->sizes[k] / (double)facts->rows;
    return RARER * (double)(facts->runs - 1) < by_chance;
}
