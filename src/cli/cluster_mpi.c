/* A job of MPI ranks. MPI ends the job itself when one of its calls fails or a rank is lost. */
#include "cli/cluster.h"

#include "cli/machine.h"
#include "kernels/common.h"

#include <limits.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Ranks that fail for one cause do so within this many seconds, and then give one message. */
#define GRACE 2.0

/* MPI counts in ints. */
enum { MOST_AT_ONCE = INT_MAX / sizeof(double) };

const bool IS_CLUSTER = true;

static int rank, ranks, neighbours;
static MPI_Comm workers;  /* the ranks that have shards */
static MPI_Comm failures; /* the same, apart, since one may fail while the others exchange sums */
static bool settled_failure, abandoned;

void join_cluster(void)
{
    int granted;
    MPI_Comm machine;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &granted);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &neighbours);
    MPI_Comm_free(&machine);
    MPI_Comm_dup(MPI_COMM_WORLD, &failures);
    if (rank > 0 && !freopen("/dev/null", "w", stdout))
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

bool is_first_rank(void)
{
    return rank == 0;
}

unsigned ranks_on_this_machine(void)
{
    return (unsigned)neighbours;
}

static pla_status receive(void *context, double *numbers, size_t count, pla_error *error)
{
    (void)context, (void)error;
    MPI_Recv(numbers, (int)count, MPI_DOUBLE, rank - 1, 0, workers, MPI_STATUS_IGNORE);
    return PLA_OK;
}

static pla_status send_on(void *context, double *numbers, size_t count, pla_error *error)
{
    (void)context, (void)error;
    MPI_Send(numbers, (int)count, MPI_DOUBLE, rank + 1, 0, workers);
    return PLA_OK;
}

static void broadcast_bytes(char *bytes, size_t size, int from)
{
    for (size_t done = 0; done < size; done += MOST_AT_ONCE)
        MPI_Bcast(bytes + done, (int)smaller(size - done, MOST_AT_ONCE), MPI_BYTE, from, workers);
}

static pla_status broadcast(void *context, double *numbers, size_t count, pla_error *error)
{
    (void)context, (void)error;
    broadcast_bytes((char *)numbers, count * sizeof *numbers, ranks - 1);
    return PLA_OK;
}

size_t share_shards(size_t count, pla_mixing *mixing)
{
    ranks = (int)smaller((size_t)ranks, count);
    MPI_Comm_split(MPI_COMM_WORLD, rank < ranks, rank, &workers);
    MPI_Comm_free(&failures);
    MPI_Comm_dup(workers, &failures);
    mixing->first_shard = (size_t)rank * count / (size_t)ranks;
    mixing->all_shards = count;
    mixing->receive = receive;
    mixing->send = send_on;
    mixing->broadcast = broadcast;
    return rank < ranks ? (size_t)(rank + 1) * count / (size_t)ranks - mixing->first_shard : 0;
}

void sum_counts(size_t *counts, size_t length)
{
    _Static_assert(sizeof *counts == sizeof(unsigned long), "MPI has no type for size_t");
    // NOLINTNEXTLINE(performance-no-int-to-ptr): MPICH spells MPI_IN_PLACE so
    MPI_Allreduce(MPI_IN_PLACE, counts, (int)length, MPI_UNSIGNED_LONG, MPI_SUM, workers);
}

void *gather_bytes(const void *own, size_t *size)
{
    size_t *ends = allocate((size_t)ranks + 1, sizeof *ends);
    for (int later = rank + 1; later <= ranks; later++)
        ends[later] = *size;
    sum_counts(ends, (size_t)ranks + 1);
    char *all = allocate(ends[ranks] + 1, 1);
    memcpy(all + ends[rank], own, *size);
    for (int from = 0; from < ranks; from++)
        broadcast_bytes(all + ends[from], ends[from + 1] - ends[from], from);
    *size = ends[ranks];
    free(ends);
    return all;
}

pla_status settle_status(pla_status status, pla_error *error)
{
    /* MPI may write these after this has given up. */
    static int own;
    static int first;
    static MPI_Request request;
    if (settled_failure || abandoned)
        return status;
    own = status ? rank : INT_MAX;
    MPI_Iallreduce(&own, &first, 1, MPI_INT, MPI_MIN, failures, &request);
    const double limit = now() + GRACE;
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), !done;) {
        abandoned = status && now() > limit;
        if (abandoned)
            return status;
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    }
    if (first == INT_MAX)
        return PLA_OK;
    settled_failure = true;
    int code = (int)status;
    MPI_Bcast(&code, 1, MPI_INT, first, failures);
    MPI_Bcast(error->message, sizeof error->message, MPI_CHAR, first, failures);
    return (pla_status)code;
}

bool reports_failure(void)
{
    return abandoned || rank == 0;
}

int leave_cluster(int status)
{
    if (abandoned)
        MPI_Abort(MPI_COMM_WORLD, status);
    MPI_Finalize();
    return status;
}
