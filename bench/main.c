#include "commands.h"

#include <pla/pla.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: pla-bench [--quick | --full | --data FILE] [options]\n"
    "       pla-bench compare A.json B.json [--fail-above PERCENT] [options]\n"
    "       pla-bench report FILE... [-o OUT] [--format NAME | --chart NAME]\n"
    "\n"
    "Times pla's kernels and training beside the textbook loop and BLAS.\n"
    "\n"
    "  --quick                     the scores, and little else\n"
    "  --full                      every sweep; takes much longer\n"
    "  --data FILE                 train on your own data, read as by `pla train`, with\n"
    "                              --label, --labels, --ignore, --delimiter, --header,\n"
    "                              --no-header, --encoding and --missing\n"
    "  --max-epochs N              the limit for --data (default 100)\n"
    "  --name TEXT                 what to call this machine\n"
    "  --tables                    every row, in a run or a comparison\n"
    "  --emulated                  mark the times as meaningless\n"
    "  --benchmark_out=FILE        save the results as JSON\n"
    "  --benchmark_filter=REGEX    only rows whose names match\n"
    "  --benchmark_list_tests      print the names of the rows\n"
    "  --benchmark_...             Google Benchmark's other flags\n"
    "\n"
    "  --fail-above PERCENT        exit 1 if B is clearly that much slower, lacks rows, or\n"
    "                              has another checksum\n"
    "  --filter REGEX              compare only the rows whose names match\n"
    "  --format NAME               text, markdown or csv; json to compare, and html to report\n"
    "  --chart NAME                one chart as SVG: training, backends, sizes, short or roofline\n"
    "\n"
    "examples:\n"
    "  pla-bench --quick --name laptop --benchmark_out=mine.json\n"
    "  pla-bench compare mine.json theirs.json\n"
    "  pla-bench report mine.json theirs.json -o report.html\n"
    "  pla-bench --full --benchmark_filter='^dot-f32/short/'\n";

static bool has_argument(int argc, char **argv, const char *wanted)
{
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], wanted) == 0)
            return true;
    return false;
}

int main(int argc, char **argv)
{
    atexit(abandon_output);
    int status = EXIT_SUCCESS;
    if (has_argument(argc, argv, "--help") || has_argument(argc, argv, "-h"))
        fputs(usage, stdout);
    else if (has_argument(argc, argv, "--version"))
        printf("pla-bench %s\n", pla_version());
    else if (argc > 1 && strcmp(argv[1], "compare") == 0)
        status = compare_command(argc - 1, argv + 1);
    else if (argc > 1 && strcmp(argv[1], "report") == 0)
        status = report_command(argc - 1, argv + 1);
    else
        status = run_command(argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        die(EXIT_FAILURE, "cannot write to standard output: %s", strerror(errno));
    return status;
}
