#include "cli/progress.h"

#include "cli/machine.h"
#include "cli/print.h"

#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const double FIRST_DELAY = 0.5;
static const double INTERVAL = 0.1;
static const char FULL_BAR[] = "########################";

pla_options start_progress(progress_bar *bar, const char *activity, pla_options options)
{
    const double time = now();
    const bool wanted = isatty(STDERR_FILENO);
    *bar = (progress_bar){activity, time, wanted ? time + FIRST_DELAY : INFINITY, 0};
    options.progress = wanted ? show_progress : NULL;
    options.context = bar;
    return options;
}

/* A line that wrapped could not be drawn over. */
static int line_width(void)
{
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    return size.ws_col && size.ws_col < 72 ? size.ws_col - 1 : 71;
}

bool show_progress(void *context, double fraction)
{
    progress_bar *bar = context;
    const double time = now();
    if (time < bar->next_drawing || !(fraction > 0))
        return true;
    bar->next_drawing = time + INTERVAL;
    bar->width = line_width();

    /* "At most", since the data may be separated before the limits are reached. */
    const int cells = sizeof FULL_BAR - 1;
    const double left = ceil((time - bar->started) * (1 - fraction) / fraction);
    const phrase line = phrased("%s [%-*.*s] %3.0f%%, at most %s left", bar->activity, cells,
                                (int)(fraction * cells), FULL_BAR, floor(100 * fraction),
                                duration(fmax(1, left)).text);
    fprintf(stderr, "\r%-*.*s", bar->width, bar->width, line.text);
    return true;
}

void end_progress(const progress_bar *bar)
{
    if (bar->width)
        fprintf(stderr, "\r%*s\r", bar->width, "");
}
