/* The three things that pla-bench does. Each returns the exit status. */
#ifndef PLA_BENCH_COMMANDS_H
#define PLA_BENCH_COMMANDS_H

int run_command(char **argv);
int compare_command(int argc, char **argv);
int report_command(int argc, char **argv);

#endif
