#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    pla_model *model = NULL;
    pla_schema *schema = NULL;
    const char *path = scratch_file("", 0, bytes, size);
    if (pla_model_load(path, &model, size % 2 ? &schema : NULL, NULL) == PLA_OK)
        exercise_model(model, schema);
    pla_model_free(model);
    pla_schema_free(schema);
    return 0;
}
