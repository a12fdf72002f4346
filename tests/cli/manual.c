#include "shell.h"

SHELL_SUITE(manual);

#define RUN_SHELL_BLOCKS "sed -n '/^```sh$/,/^```$/{/^```/!p;}' '" PLA_DOCS "/%s' > s; sh -e s"

Test(manual, the_commands_in_the_pages_work_as_typed)
{
    contains(run(RUN_SHELL_BLOCKS, "command.md"), "Saved the model");
    contains(run(RUN_SHELL_BLOCKS, "theory.md"), "grew at 1 of 7 updates");
}

Test(manual, the_examples_in_the_help_work_as_typed)
{
    contains(run("for topic in '' train predict eval plot generate backends; do pla help $topic |\n"
                 "sed -n '/^Examples:/,/^$/{/^  /p;}'; done > s; sh -e s"),
             "Confusion matrix");
}

Test(manual, every_option_is_in_the_reference_and_the_man_page)
{
    run("for name in train predict eval plot generate backends; do pla $name --help; done |\n"
        "grep -o -e '--[a-z0-9-]*' | sort -u > options; sed 's/\\\\-/-/g' '" PLA_DOCS
        "/pla.1' > man");
    cr_assert_gt(occurrences(run("cat options"), "\n"), 30);
    cr_expect_str_empty(run("while read -r option; do for page in man '" PLA_DOCS
                            "/command.md'; do\n"
                            "grep -qw -e $option \"$page\" || echo $option; done; done < options"));
}
