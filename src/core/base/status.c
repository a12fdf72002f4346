#include <pla/pla.h>

const char *pla_version(void)
{
    return PLA_VERSION;
}

const char *pla_status_message(pla_status status)
{
    switch (status) {
    case PLA_OK:
        return "success";
    case PLA_ERROR_ARGUMENT:
        return "invalid argument";
    case PLA_ERROR_DATA:
        return "invalid data";
    case PLA_ERROR_OVERFLOW:
        return "a score or a weight overflowed";
    case PLA_ERROR_LIMIT:
        return "past a size limit";
    case PLA_ERROR_MEMORY:
        return "out of memory";
    case PLA_ERROR_BACKEND:
        return "the backend is not available";
    case PLA_ERROR_CANCELLED:
        return "cancelled";
    case PLA_ERROR_IO:
        return "a read or a write failed";
    }
    return "unknown status";
}
