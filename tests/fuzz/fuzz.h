#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include <pla/io.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Stops the run, so that libFuzzer keeps the input, unless `fact` holds. */
void require(bool fact);

/* Reads `prefix`, which steers to one format, and then `bytes` in every way, and checks the rows
 * that come out. The last two bytes choose the options. */
void exercise_readers(const char *prefix, size_t prefix_size, const uint8_t *bytes, size_t size);

/* Checks that a model can be saved, and comes back the same. */
void exercise_model(const pla_model *model, const pla_schema *schema);

#endif
