/* Ending abruptly without leaving a temporary file. */
#ifndef PLA_CLI_SIGNALS_H
#define PLA_CLI_SIGNALS_H

/* From here on a fatal signal removes the unfinished files, and a failed write or the loss of a
 * mapped input is an error. */
void handle_signals(void);

/* Puts off the signals by which a user stops the command. */
void hold_signals(void);
void release_signals(void);

/* At most two at a time. Call these while signals are held and no other thread runs. The name is
 * borrowed, and NULL is passed over. */
void add_unfinished_file(const char *name);
void forget_unfinished_file(const char *name);

/* Removes the unfinished files, prints `message` and exits with 1. Safe in a signal handler. */
__attribute__((noreturn)) void exit_abruptly(const char *message);

#endif
