/* The picture of one model in the plane of two features, with another's boundary over it. */
#include "cli/files.h"
#include "cli/plot/frame.h"
#include "cli/plot/plot.h"

#include <string.h>

enum { ROWS_IN_PICTURE = 2000 };

typedef struct scene {
    scored_file file;
    plane_view view;
    frame frame;
    pla_model *overlay;
    pla_schema *overlay_schema;
} scene;

static pla_status check_overlay(const scene *sc, pla_error *error)
{
    const size_t features = pla_model_features(sc->overlay);
    const size_t classes = pla_model_classes(sc->overlay);
    if (features != sc->file.data->x.features)
        return FAIL(error, PLA_ERROR_DATA, "the overlay has %s, and the data has %zu",
                    counted(features, "feature").text, sc->file.data->x.features);
    if (classes != pla_model_classes(sc->file.model))
        return FAIL(error, PLA_ERROR_DATA, "the overlay has %zu classes, and the model has %zu",
                    classes, pla_model_classes(sc->file.model));
    for (size_t j = 0; j < features; j++) {
        const char *its = pla_schema_feature_name(sc->overlay_schema, j);
        const char *ours = pla_schema_feature_name(sc->file.schema, j);
        if (its && ours && strcmp(its, ours) != 0)
            return FAIL(error, PLA_ERROR_DATA,
                        "feature %zu is \"%.200s\" in the overlay, and \"%.200s\" in the model",
                        j + 1, its, ours);
    }
    return PLA_OK;
}

/* A slide has no use for the folder. */
static const char *overlay_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : input_name(path);
}

static void write_picture(scene *sc, const settings *s, FILE *out)
{
    const pla_matrix *x = &sc->file.data->x;
    fill_frame(&sc->frame, &sc->view, &sc->file);
    widen_to_line(&sc->view, &sc->frame.model);
    point_list overlay = {0};
    if (sc->overlay) {
        const plane_model other = slice_model(&sc->view, sc->overlay);
        widen_to_line(&sc->view, &other);
        overlay = find_boundary(&sc->view, &other);
    }
    chart figure = frame_chart(&sc->frame, &sc->view, sc->file.schema, NULL);
    phrase key;
    if (sc->overlay) {
        key = phrased("boundary of %.100s%s", overlay_name(s->overlay),
                      overlay.count ? "" : " (none in view)");
        sc->frame.series[figure.series_count++] =
            series_of(&overlay, key.text, CHART_LINE, CHART_ACCENT);
    }
    const phrase subtitle =
        with_caveats(&sc->view, x, phrased("Accuracy %s", accuracy(sc->file.errors, x->rows).text));
    figure.title = title_or(s, "Decision boundary");
    figure.subtitle = subtitle.text;
    figure.height = 600;
    chart_write(out, &figure);
    release_points(&overlay);
}

static pla_status load_scene(scene *sc, const settings *s, pla_error *error)
{
    if (s->overlay)
        TRY(pla_model_load(s->overlay, &sc->overlay, &sc->overlay_schema, error));
    TRY(score_file(&sc->file, s, error));
    if (s->overlay)
        TRY(blame(s->overlay, check_overlay(sc, error), error));
    return view_plane(&sc->view, &sc->file, s->columns, ROWS_IN_PICTURE, error);
}

pla_status plot_boundary(const settings *s, FILE *out, pla_error *error)
{
    scene sc = {0};
    const pla_status status = load_scene(&sc, s, error);
    if (status == PLA_OK)
        write_picture(&sc, s, out);
    release_frame(&sc.frame);
    release_plane(&sc.view);
    release_scored_file(&sc.file);
    pla_schema_free(sc.overlay_schema);
    pla_model_free(sc.overlay);
    return status;
}
