/* An earlier file must survive whatever goes wrong while another replaces it. */
#define _GNU_SOURCE
#include "files.h"

#include "io/output.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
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

static void expect_model(const char *path)
{
    pla_model *model = NULL;
    pla_error error;
    cr_expect_eq(pla_model_load(path, &model, NULL, &error), PLA_OK, "%s", error.message);
    pla_model_free(model);
}

Test(saving, a_name_that_ends_in_gz_is_gzipped)
{
    cr_assert_eq(save("model.json.GZ", NULL), PLA_OK);
    cr_expect_eq(memcmp(contents("model.json.GZ", NULL), "\x1f\x8b", 2), 0);
    expect_model("model.json.GZ");
    cr_assert_eq(save("model.gz.json", NULL), PLA_OK);
    cr_expect_eq(*contents("model.gz.json", NULL), '{');
}

Test(saving, a_full_device_is_noticed_through_gzip)
{
    pla_error error;
    if (access("/dev/full", W_OK) != 0)
        cr_skip_test("there is no /dev/full");
    cr_assert_eq(symlink("/dev/full", "full.gz"), 0);
    cr_expect_eq(save("full.gz", &error), PLA_ERROR_IO);
    cr_expect_not_null(strstr(error.message, "No space left"), "%s", error.message);
}

Test(saving, a_writable_file_in_a_closed_folder_is_overwritten)
{
    /* No folder is closed to root. */
    const uid_t self = geteuid();
    const uid_t nobody = 65534;
    static char longer[1 << 15];
    cr_assert(mkdir("closed", 0755) == 0 && chmod(".", 0777) == 0 && setenv("TMPDIR", ".", 1) == 0);
    put_bytes("closed/model", memset(longer, 'x', sizeof longer), sizeof longer);
    cr_assert(chmod("closed/model", 0666) == 0 && chmod("closed", 0555) == 0);
    if (self == 0 && seteuid(nobody) != 0)
        cr_skip_test("root cannot become another user here");
    cr_expect_eq(save("closed/model", NULL), PLA_OK);
    cr_expect_eq(save("closed/new", NULL), PLA_ERROR_IO);
    cr_assert(seteuid(self) == 0 && chmod("closed", 0755) == 0);
    expect_model("closed/model");
    cr_expect_eq(count_files(), 1);
    remove("closed/model");
}

#ifdef __linux__
/* As `docker run -v` does, from a disk of this size. Only this test sees the mounts. */
static void mount_model(const char *size)
{
    cr_assert_eq(mkdir("disk", 0700), 0);
    if (unshare(CLONE_NEWNS) != 0 || mount("none", "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0 ||
        mount("none", "disk", "tmpfs", 0, size) != 0)
        cr_skip_test("this user may not mount");
    cr_assert_eq(mount(put("disk/model", "earlier"), put("model", ""), NULL, MS_BIND, NULL), 0);
}

static void unmount_model(void)
{
    cr_expect(umount("model") == 0 && umount("disk") == 0);
}

Test(saving, a_mounted_file_is_overwritten)
{
    mount_model("size=1m");
    cr_expect_eq(save("model", NULL), PLA_OK);
    expect_model("disk/model");
    cr_expect_eq(count_files(), 2);
    unmount_model();
}

Test(saving, a_mounted_file_on_a_full_disk_loses_neither_model)
{
    if (sysconf(_SC_PAGESIZE) > 16384)
        cr_skip_test("the smallest disk, of one page, holds the model");
    pla_error error;
    mount_model("size=1");
    cr_assert_eq(save("model", &error), PLA_ERROR_IO);
    cr_expect_str_eq(contents("model", NULL), "earlier");
    cr_expect_not_null(strstr(error.message, "No space left on device; the new file is kept as"));
    expect_model(strrchr(error.message, ' ') + 1);
    unmount_model();
}
#endif
