/* Criterion runs each test in a worker that it starts with execve, and qemu-user hands execve to
 * the host. Left alone, x86 workers would pass on the real CPU and foreign ones would not start.
 * When PLA_TEST_QEMU holds the emulator's absolute path, workers are started through it. They
 * inherit QEMU_CPU and QEMU_LD_PREFIX. */
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int execve(const char *path, char *const argv[], char *const envp[])
{
    const char *qemu = getenv("PLA_TEST_QEMU");
    if (qemu && argv[0] && strcmp(argv[0], "boxfort-worker") == 0) {
        const char *emulated[] = {qemu, "-0", argv[0], path, NULL};
        return (int)syscall(SYS_execve, qemu, emulated, envp);
    }
    return (int)syscall(SYS_execve, path, argv, envp);
}
