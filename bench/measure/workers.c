#include "measure/workers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Answers each number of iterations with their wall time and CPU time, until the caller is gone. */
__attribute__((noreturn)) static void serve(const workers *w, int socket)
{
    for (uint64_t iterations = 0; recv(socket, &iterations, sizeof iterations, 0) > 0;) {
        double spent[] = {-seconds_on(CLOCK_MONOTONIC), -seconds_on(CLOCK_THREAD_CPUTIME_ID)};
        w->trial->run(w->trial->state, w->who, iterations);
        spent[0] += seconds_on(CLOCK_MONOTONIC);
        spent[1] += seconds_on(CLOCK_THREAD_CPUTIME_ID);
        send(socket, spent, sizeof spent, MSG_NOSIGNAL);
    }
    _exit(EXIT_SUCCESS);
}

void workers_start(workers *w, const machine *m, trial *t, const contender *who)
{
    *w = (workers){.trial = t, .who = who};
    fflush(NULL);
    int ends[2];
    pid_t child = 1;
    for (int cpu = 0; m->cpu >= 0 && cpu < CPU_SETSIZE && child > 0; cpu++) {
        if (cpu == m->cpu || !CPU_ISSET((size_t)cpu, &m->allowed))
            continue;
        child = socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0 ? fork() : -1;
        if (child < 0)
            die(EXIT_FAILURE, "cannot start a process for CPU %d: %s", cpu, strerror(errno));
        close(ends[child == 0]);
        if (child > 0)
            w->sockets[w->count++] = ends[1];
        else
            pin_to(cpu);
    }
    if (t->separate)
        t->separate(t, m);
    if (child == 0)
        serve(w, ends[0]);
}

void workers_run(workers *w, uint64_t iterations)
{
    for (size_t i = 0; i < w->count; i++)
        send(w->sockets[i], &iterations, sizeof iterations, MSG_NOSIGNAL);
    w->trial->run(w->trial->state, w->who, iterations);
    double worst[2] = {0};
    for (size_t i = 0; i < w->count; i++) {
        double spent[2];
        if (recv(w->sockets[i], spent, sizeof spent, 0) != sizeof spent)
            die(EXIT_FAILURE, "a process that ran %s on another CPU was killed", w->trial->name);
        if (i == 0 || spent[0] - spent[1] > worst[0] - worst[1])
            memcpy(worst, spent, sizeof worst);
    }
    w->wall += worst[0];
    w->cpu += worst[1];
}

void workers_stop(workers *w)
{
    for (size_t i = 0; i < w->count; i++)
        close(w->sockets[i]);
    for (size_t i = 0; i < w->count; i++)
        wait(NULL);
}
