/* An earlier file must survive whatever goes wrong while another replaces it. */
#include "files.h"

#include "io/output.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(saving, .init = enter_scratch, .fini = leave_scratch);

static pla_status save(const char *path, pla_error *error)
{
    pla_model *model = NULL;
    pla_status status = pla_model_create(1000, 9, NULL, NULL, NULL, &model, error);
    if (status == PLA_OK)
        status = pla_model_save(path, model, NULL, error);
    pla_model_free(model);
    return status;
}

Test(saving, a_missing_folder_or_a_full_device_fails_loudly)
{
    pla_error error;
    cr_expect_eq(save("absent/model", &error), PLA_ERROR_IO);
    cr_expect_str_eq(error.message, "cannot write absent/model: No such file or directory");
    if (access("/dev/full", W_OK) != 0)
        cr_skip_test("there is no /dev/full");
    cr_expect_eq(save("/dev/full", &error), PLA_ERROR_IO);
    cr_expect_not_null(strstr(error.message, "No space left"));
}

Test(saving, running_out_of_room_keeps_the_earlier_model_and_leaves_nothing_behind)
{
    struct rlimit limit;
    put("model", "earlier");
    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){10000, limit.rlim_max});
    pla_status status = save("model", NULL);
    setrlimit(RLIMIT_FSIZE, &limit);
    cr_expect_eq(status, PLA_ERROR_IO);
    cr_expect_str_eq(contents("model", NULL), "earlier");
    cr_expect_eq(count_files(), 1);
}

static void die(int signal_number)
{
    (void)signal_number;
    kill(getpid(), SIGKILL);
}

Test(saving, a_kill_in_mid_write_keeps_the_earlier_model)
{
    put("model", "earlier");
    pid_t child = fork();
    if (child == 0) {
        signal(SIGXFSZ, die);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){10000, 10000});
        _exit((int)save("model", NULL));
    }
    int status = 0;
    while (waitpid(child, &status, 0) != child)
        continue;
    cr_expect(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    cr_expect_str_eq(contents("model", NULL), "earlier");
    cr_expect_eq(save("model", NULL), PLA_OK);
}

Test(saving, modes_and_links_are_kept)
{
    struct stat file;
    umask(022);
    cr_assert_eq(symlink("model", "link"), 0);
    cr_assert_eq(save("link", NULL), PLA_OK);
    cr_expect(stat("model", &file) == 0 && (file.st_mode & 0777) == 0644);
    chmod("model", 0640);
    cr_assert_eq(save("link", NULL), PLA_OK);
    cr_expect(stat("model", &file) == 0 && (file.st_mode & 0777) == 0640);
    cr_expect(lstat("link", &file) == 0 && S_ISLNK(file.st_mode));
}

Test(saving, an_abandoned_output_leaves_nothing)
{
    pla_output output;
    cr_assert_eq(pla_output_open(&output, "file", NULL), PLA_OK);
    fputs("half", output.file);
    pla_output_abandon(&output);
    cr_expect_eq(count_files(), 0);
}
