/* A job of one process. */
#include "cli/cluster.h"

#include "cli/machine.h"

#include <string.h>

const bool IS_CLUSTER = false;

void join_cluster(void)
{
}

bool is_first_rank(void)
{
    return true;
}

unsigned ranks_on_this_machine(void)
{
    return 1;
}

size_t share_shards(size_t count, pla_mixing *mixing)
{
    return mixing->all_shards = count;
}

// NOLINTBEGIN(readability-non-const-parameter): other ranks would change them
void *gather_bytes(const void *own, size_t *size)
{
    return memcpy(allocate(*size + 1, 1), own, *size);
}

void sum_counts(size_t *counts, size_t length)
{
    (void)counts, (void)length;
}
// NOLINTEND(readability-non-const-parameter)

pla_status settle_status(pla_status status, pla_error *error)
{
    (void)error;
    return status;
}

bool reports_failure(void)
{
    return true;
}

int leave_cluster(int status)
{
    return status;
}
