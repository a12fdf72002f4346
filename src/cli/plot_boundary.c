/* Pictures in the plane of two features: one model, or the boundary update by update. */
#include "cli/files.h"
#include "cli/machine.h"
#include "cli/plane.h"
#include "cli/plot.h"
#include "cli/progress.h"
#include "cli/rows.h"

#include <math.h>
#include <stdlib.h>

enum { ROWS_IN_PICTURE = 2000, ROWS_IN_FRAME = 300, FRAMES_ACROSS = 3 };

typedef struct frame {
    point_list right[MOST_PLANE_CLASSES], wrong[MOST_PLANE_CLASSES];
    point_list boundary, mistakes;
    phrase title;
    chart_series series[2 * MOST_PLANE_CLASSES + 3];
    size_t series_count;
} frame;

typedef struct scene {
    scored_file file;
    plane_view view;
    frame *frames;
    size_t frame_count;
} scene;

static void sort_rows(frame *f, const plane_view *view, const scored_file *file)
{
    for (size_t i = 0; i < view->shown_count; i++) {
        const size_t row = view->shown[i];
        const int32_t label = file->data->labels[row];
        const bool wrong = file->predicted[row] != label;
        const double x = cell_value(&file->data->x, row, view->features[0]);
        const double y = cell_value(&file->data->x, row, view->features[1]);
        add_point(wrong ? &f->wrong[label] : &f->right[label], x, y);
        if (wrong)
            add_point(&f->mistakes, x, y);
    }
}

/* Adds a frame that shows the scene's current model. Mistakes are drawn over the other rows, which
 * would hide them. */
static frame *add_frame(scene *sc)
{
    const size_t classes = sc->view.classes;
    frame *f = &sc->frames[sc->frame_count++];
    f->boundary = find_boundary(&sc->view, sc->file.model);
    sort_rows(f, &sc->view, &sc->file);
    for (size_t k = 0; k < classes; k++) {
        f->series[k] = series_of(&f->right[k], pla_schema_class_name(sc->file.schema, k),
                                 CHART_POINTS, (int)k);
        f->series[k].fade = 0.25;
        f->series[classes + k] = series_of(&f->wrong[k], NULL, CHART_POINTS, (int)k);
    }
    chart_series *next = f->series + 2 * classes;
    *next = series_of(&f->mistakes, "mistake", CHART_RINGS, CHART_INK);
    next++->fade = f->mistakes.count > FEW_MISTAKES ? 0.5 : 0.2;
    if (sc->frame_count > 1)
        *next++ = series_of(&f[-1].boundary, "boundary one frame earlier", CHART_LINE, CHART_GREY);
    *next++ = series_of(&f->boundary, "boundary", CHART_LINE, CHART_INK);
    f->series_count = (size_t)(next - f->series);
    return f;
}

static chart chart_of(const scene *sc, const frame *f)
{
    return (chart){.x = sc->view.axes[0],
                   .y = sc->view.axes[1],
                   .series = f->series,
                   .series_count = f->series_count};
}

/* Says, after `lead`, what the picture leaves out. */
static phrase with_caveats(const scene *sc, phrase lead)
{
    const pla_matrix *x = &sc->file.data->x;
    if (sc->view.shown_count < x->rows)
        lead = phrased("%s; %s drawn", lead.text, counted(sc->view.shown_count, "row").text);
    return phrased("%s%s", lead.text, x->features > 2 ? "; other features at their means" : "");
}

static pla_status draw_boundary(scene *sc, const settings *s, FILE *out, pla_error *error)
{
    TRY(score_file(&sc->file, s->operands[1], s->operands[2], s, error));
    TRY(view_plane(&sc->view, &sc->file, s->columns, ROWS_IN_PICTURE, error));
    chart figure = chart_of(sc, add_frame(sc));
    const phrase subtitle = with_caveats(
        sc, phrased("Accuracy %s", accuracy(sc->file.errors, sc->file.data->x.rows).text));
    figure.title = title_or(s, "Decision boundary");
    figure.subtitle = subtitle.text;
    figure.height = 600;
    chart_write(out, &figure);
    return PLA_OK;
}

/* A limit on updates replays the same run to that point, at the trainer's full speed. */
static pla_status train_until(scene *sc, const settings *s, uint64_t updates, pla_report *report,
                              pla_error *error)
{
    progress_bar bar;
    pla_options options = start_progress(&bar, "Training", s->training);
    options.keep = PLA_KEEP_LAST;
    options.max_updates = updates;
    pla_model_free(sc->file.model);
    sc->file.model = NULL;
    const pla_status status = pla_train(sc->file.data, &options, &sc->file.model, report, error);
    end_progress(&bar);
    return blame(s->operands[1], status == PLA_OK ? predict_rows(&sc->file, s, error) : status,
                 error);
}

/* The boundary moves most at first, so the frames spread out geometrically to the last update. */
static uint64_t next_update(uint64_t shown, uint64_t last, uint64_t frames_left)
{
    if (frames_left == 1)
        return last;
    if (shown == 0 || last - shown <= frames_left)
        return shown + 1;
    const double ratio = pow((double)last / (double)shown, 1 / (double)frames_left);
    return (uint64_t)fmax((double)shown + 1, (double)shown * ratio);
}

static void write_frames(const scene *sc, const settings *s, const pla_report *whole, FILE *out)
{
    frame legend = sc->frames[sc->frame_count - 1];
    chart *panels = allocate(sc->frame_count, sizeof *panels);
    for (size_t i = 0; i < sc->frame_count; i++) {
        frame *f = &sc->frames[i];
        for (size_t k = 0; k < f->series_count; k++)
            f->series[k].name = NULL;
        panels[i] = chart_of(sc, f);
        panels[i].title = f->title.text;
        panels[i].width = sc->frame_count < FRAMES_ACROSS ? 720 / (int)sc->frame_count : 340;
        panels[i].height = sc->frame_count == 1 ? 540 : 320;
    }
    const phrase subtitle =
        with_caveats(sc, phrased("%s after %s",
                                 whole->stop == PLA_STOP_SEPARATED ? "Separated" : "Not separated",
                                 counted(whole->updates, "update").text));
    const chart heading = {title_or(s, "The boundary, update by update"), subtitle.text,
                           .series = legend.series, .series_count = legend.series_count};
    chart_write_grid(out, &heading, panels, sc->frame_count,
                     sc->frame_count < FRAMES_ACROSS ? sc->frame_count : FRAMES_ACROSS);
    free(panels);
}

static pla_status draw_updates(scene *sc, const settings *s, FILE *out, pla_error *error)
{
    pla_report whole;
    TRY(read_rows(&sc->file, s->operands[1], NULL, s, error));
    TRY(view_plane(&sc->view, &sc->file, s->columns, ROWS_IN_FRAME, error));
    TRY(train_until(sc, s, s->training.max_updates, &whole, error));

    /* The total is over all classifiers, so each may stop before `last`. */
    const uint64_t limit = s->training.max_updates;
    const uint64_t last = limit && limit < whole.updates ? limit : whole.updates;
    pla_report so_far;
    uint64_t update = 0;
    do {
        update = next_update(update, last, s->frames - sc->frame_count);
        TRY(train_until(sc, s, update, &so_far, error));
        add_frame(sc)->title = phrased("After %s: %s", counted(so_far.updates, "update").text,
                                       counted(sc->file.errors, "mistake").text);
    } while (so_far.updates < whole.updates && sc->frame_count < s->frames);
    write_frames(sc, s, &whole, out);
    return PLA_OK;
}

static pla_status plot_scene(const settings *s, FILE *out,
                             pla_status (*draw)(scene *, const settings *, FILE *, pla_error *),
                             pla_error *error)
{
    scene sc = {.frames = allocate((size_t)s->frames, sizeof *sc.frames)};
    const pla_status status = draw(&sc, s, out, error);
    for (size_t i = 0; i < sc.frame_count; i++) {
        for (size_t k = 0; k < sc.view.classes; k++) {
            release_points(&sc.frames[i].right[k]);
            release_points(&sc.frames[i].wrong[k]);
        }
        release_points(&sc.frames[i].boundary);
        release_points(&sc.frames[i].mistakes);
    }
    free(sc.frames);
    release_plane(&sc.view);
    release_scored_file(&sc.file);
    return status;
}

pla_status plot_boundary(const settings *s, FILE *out, pla_error *error)
{
    return plot_scene(s, out, draw_boundary, error);
}

pla_status plot_updates(const settings *s, FILE *out, pla_error *error)
{
    return plot_scene(s, out, draw_updates, error);
}
