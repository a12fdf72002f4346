#include "cli/signals.h"

#include "cli/command.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const int FATAL_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

static const char *volatile unfinished[2];

void add_unfinished_file(const char *name)
{
    if (name)
        unfinished[unfinished[0] != NULL] = name;
}

void forget_unfinished_file(const char *name)
{
    if (name)
        unfinished[unfinished[0] != name] = NULL;
}

static void remove_unfinished_files(void)
{
    for (size_t i = 0; i < LENGTH(unfinished); i++)
        if (unfinished[i])
            unlink(unfinished[i]);
}

void exit_abruptly(const char *message)
{
    /* Several threads may fail at once, and only the first speaks. */
    static atomic_flag exiting = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&exiting))
        pause();
    remove_unfinished_files();
    (void)!write(STDERR_FILENO, message, strlen(message));
    _Exit(EXIT_FAILURE);
}

/* Dying of the signal itself tells a calling shell to stop its script too. */
static void die_cleanly(int number)
{
    remove_unfinished_files();
    signal(number, SIG_DFL);
    raise(number);
}

/* BUS_ADRERR is a mapped page that its file no longer supplies. */
static void explain_bus_error(int number, siginfo_t *cause, void *context)
{
    (void)context;
    if (cause->si_code == BUS_ADRERR)
        exit_abruptly("pla: an input file was cut short or became unreadable while in use; "
                      "leave .npy and IDX files unchanged until the command ends\n");
    die_cleanly(number);
}

void handle_signals(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    sigaction(SIGBUS,
              &(struct sigaction){.sa_sigaction = explain_bus_error, .sa_flags = SA_SIGINFO}, NULL);
    for (size_t i = 0; i < LENGTH(FATAL_SIGNALS); i++)
        if (signal(FATAL_SIGNALS[i], die_cleanly) == SIG_IGN)
            signal(FATAL_SIGNALS[i], SIG_IGN);
}

static void mask_signals(int how)
{
    sigset_t fatal;
    sigemptyset(&fatal);
    for (size_t i = 0; i < LENGTH(FATAL_SIGNALS); i++)
        sigaddset(&fatal, FATAL_SIGNALS[i]);
    sigprocmask(how, &fatal, NULL);
}

void hold_signals(void)
{
    mask_signals(SIG_BLOCK);
}

void release_signals(void)
{
    mask_signals(SIG_UNBLOCK);
}
