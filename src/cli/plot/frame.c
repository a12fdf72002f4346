#include "cli/plot/frame.h"

#include "cli/rows.h"

void add_row(frame *f, const plane_view *view, const scored_file *file, size_t row)
{
    const int32_t label = file->data->labels[row];
    const bool wrong = file->predicted[row] != label;
    const double x = cell_value(&file->data->x, row, view->features[0]);
    const double y = cell_value(&file->data->x, row, view->features[1]);
    add_point(wrong ? &f->wrong[label] : &f->right[label], x, y);
    if (wrong)
        add_point(&f->mistakes, x, y);
}

void fill_frame(frame *f, const plane_view *view, const scored_file *file)
{
    f->model = slice_model(view, file->model);
    for (size_t i = 0; i < view->shown_count; i++)
        add_row(f, view, file, view->shown[i]);
}

double row_boldness(const plane_view *view)
{
    return view->shown_count <= FEW_ROWS ? 1.5 : 0;
}

static phrase why_no_boundary(const frame *f, const plane_view *view)
{
    if (f->model.classes > 2)
        return phrased("No boundary crosses this view");
    const char *way = way_to_line(view, &f->model);
    return way ? phrased("The line is out of view, %s", way)
               : phrased("No line: both weights are 0");
}

/* Mistakes are drawn over the other rows, which would hide them. */
chart frame_chart(frame *f, const plane_view *view, const pla_schema *schema, const frame *earlier)
{
    const double bold = row_boldness(view);
    chart_series *next = f->series;
    for (size_t k = 0; k < f->model.classes; k++) {
        f->regions[k] = find_region(view, &f->model, k);
        *next++ = series_of(&f->regions[k], NULL, CHART_AREA, (int)k);
    }
    for (size_t k = 0; k < view->classes; k++, next++) {
        *next = series_of(&f->right[k], pla_schema_class_name(schema, k), CHART_POINTS, (int)k);
        next->fade = bold > 0 ? 0 : 0.25;
        next->bold = bold;
    }
    for (size_t k = 0; k < view->classes; k++, next++) {
        *next = series_of(&f->wrong[k], NULL, CHART_POINTS, (int)k);
        next->bold = bold;
    }
    *next = series_of(&f->mistakes, "mistake", CHART_RINGS, CHART_INK);
    next->bold = 2 * bold;
    next++->fade = f->mistakes.count > FEW_MISTAKES ? 0.6 : 0.2;
    if (earlier)
        *next++ = series_of(&earlier->boundary, "one frame earlier", CHART_LINE, CHART_GREY);
    f->boundary = find_boundary(view, &f->model);
    *next++ = series_of(&f->boundary, "boundary", CHART_LINE, CHART_INK);
    f->remark = why_no_boundary(f, view);
    return (chart){.x = view->axes[0],
                   .y = view->axes[1],
                   .series = f->series,
                   .series_count = (size_t)(next - f->series),
                   .remark = f->boundary.count ? NULL : f->remark.text};
}

void release_frame(frame *f)
{
    for (size_t k = 0; k < MOST_PLANE_CLASSES; k++) {
        release_points(&f->regions[k]);
        release_points(&f->right[k]);
        release_points(&f->wrong[k]);
    }
    release_points(&f->boundary);
    release_points(&f->mistakes);
}

phrase with_caveats(const plane_view *view, const pla_matrix *x, phrase lead)
{
    if (view->shown_count < x->rows)
        lead = phrased("%s; %s drawn", lead.text, counted(view->shown_count, "row").text);
    return phrased("%s%s", lead.text, x->features > 2 ? "; other features at their means" : "");
}
