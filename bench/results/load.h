/* Results as they are shown: named, with the width of each row, and with any cause for doubt. */
#ifndef PLA_BENCH_LOAD_H
#define PLA_BENCH_LOAD_H

#include "results/results.h"

/* Both end the process on a damaged or foreign file. The first keeps the document. */
results load_document(json_t *document, const char *origin);
results load_file(const char *path, size_t position);

#endif
