/* What the command asks of the machine: cores, memory and the time. */
#ifndef PLA_CLI_MACHINE_H
#define PLA_CLI_MACHINE_H

#include <stddef.h>

/* Those that the process may run on, or fewer under a CPU quota. */
unsigned usable_cores(void);

/* The limit of the container or service, which the library cannot see; or SIZE_MAX. */
size_t container_memory(void);

/* Under a limit on address space, keeps threads from reserving it for heaps of their own. */
void spare_address_space(void);

/* Seconds on a clock that never goes back. */
double now(void);

/* Zeroed memory. If there is none, the command ends with a message and changes no file. */
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);

/* As realloc and strdup, and ending the command as `allocate` does. */
__attribute__((returns_nonnull)) void *reallocate(void *memory, size_t bytes);
__attribute__((returns_nonnull)) char *copy_text(const char *text);

#endif
