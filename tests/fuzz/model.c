#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    pla_model *model = NULL;
    pla_schema *schema = NULL;
    if (pla_model_load_text((const char *)bytes, size, &model, size % 2 ? &schema : NULL, NULL) ==
        PLA_OK)
        exercise_model(model, schema);
    pla_model_free(model);
    pla_schema_free(schema);
    return 0;
}
