#include "measure/workers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static bool tell(int socket, uint64_t number)
{
    return send(socket, &number, sizeof number, MSG_NOSIGNAL) == sizeof number;
}

/* 0 if the other end is gone. */
static uint64_t hear(int socket)
{
    uint64_t number = 0;
    return recv(socket, &number, sizeof number, MSG_WAITALL) == sizeof number ? number : 0;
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
        child = socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 ? fork() : -1;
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
    if (child > 0)
        return;
    for (uint64_t iterations = 0; (iterations = hear(ends[0])) > 0; tell(ends[0], 1))
        t->run(t->state, who, iterations);
    _exit(EXIT_SUCCESS);
}

void workers_run(const workers *w, uint64_t iterations)
{
    for (size_t i = 0; i < w->count; i++)
        tell(w->sockets[i], iterations);
    w->trial->run(w->trial->state, w->who, iterations);
    for (size_t i = 0; i < w->count; i++)
        if (!hear(w->sockets[i]))
            die(EXIT_FAILURE, "a process that ran %s on another CPU was killed", w->trial->name);
}

void workers_stop(workers *w)
{
    for (size_t i = 0; i < w->count; i++)
        close(w->sockets[i]);
    for (size_t i = 0; i < w->count; i++)
        wait(NULL);
}
