#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char prefix[] = "@relation r\n@attribute ";
    exercise_readers(prefix, sizeof prefix - 1, bytes, size);
    return 0;
}
