#include "render/contact_sheet.h"

#include "base/number.h"
#include "base/text.h"
#include "render/label.h"
#include "render/overview.h"
#include "render/palette.h"

/* In pixels. */
enum { GAP = 4, PADDING = 10, HEADER_HEIGHT = 44, OVERVIEW_HEIGHT = 170, LEAST_WIDTH = 720, MOST_PIXELS = 64000000 };
static const double TITLE_HEIGHT = 16, CAPTION_HEIGHT = 11;

enum { PRINTS_BEHIND = 6 };               /* older footprints would litter a clip that stays in one place */
static const double GRID_PER_REACH = 0.2; /* at least */
static const double PLAN_SHARE = 1.0 / 3; /* of the overview's width */

typedef struct layout {
    int cell_width, cell_height, columns;
    int width, height, grid_left, overview_top;
} layout;

static layout lay_out(const sn_sheet *sheet, const sn_view *view) {
    layout l = {.cell_width = view->width, .cell_height = view->height};
    l.columns = SN_MIN(sheet->columns, sheet->frames.count);
    int rows = (sheet->frames.count + l.columns - 1) / l.columns, grid_width = l.columns * (l.cell_width + GAP) - GAP;
    l.width = SN_MAX(grid_width + 2 * GAP, LEAST_WIDTH);
    l.grid_left = (l.width - grid_width) / 2;
    l.overview_top = HEADER_HEIGHT + rows * (l.cell_height + GAP);
    l.height = l.overview_top + (sheet->stop > sheet->start ? OVERVIEW_HEIGHT + GAP : 0);
    return l;
}

static sn_rect cell_rect(const layout *l, int index) {
    return (sn_rect){l->grid_left + index % l->columns * (l->cell_width + GAP),
                     HEADER_HEIGHT + index / l->columns * (l->cell_height + GAP), l->cell_width, l->cell_height};
}

/* The details give way to long names. */
static void paint_header(const sn_image *image, const sn_sheet *sheet) {
    sn_spot pen = {GAP + PADDING, (HEADER_HEIGHT + TITLE_HEIGHT) / 2};
    if (*sheet->title)
        pen.x += sn_paint_label(image, pen, sheet->title, (sn_label_style){TITLE_HEIGHT, SN_RGB_TEXT}) + TITLE_HEIGHT;
    pen.x += sn_paint_label(image, pen, sheet->subtitle, (sn_label_style){TITLE_HEIGHT, SN_RGB_QUIET_TEXT});
    sn_spot end = {image->width - GAP - PADDING, pen.y};
    if (pen.x + PADDING + sn_label_width(sheet->details, CAPTION_HEIGHT) <= end.x)
        sn_paint_label(image, end, sheet->details, (sn_label_style){CAPTION_HEIGHT, SN_RGB_QUIET_TEXT, SN_ALIGN_RIGHT});
}

/* On a tab of the backdrop's colour, which shows only where the subject passes behind the text. */
static void paint_corner(const sn_image *cell, const char *text, bool at_right) {
    double width = sn_label_width(text, CAPTION_HEIGHT), left = at_right ? cell->width - PADDING - width : PADDING;
    double middle = PADDING + CAPTION_HEIGHT / 2, inset = CAPTION_HEIGHT / 3;
    sn_paint_line(cell, (sn_spot){left + inset, middle}, (sn_spot){left + width - inset, middle},
                  CAPTION_HEIGHT + 2 * GAP, SN_RGB_BACKDROP);
    sn_paint_label(cell, (sn_spot){left, PADDING + CAPTION_HEIGHT}, text,
                   (sn_label_style){CAPTION_HEIGHT, at_right ? SN_RGB_QUIET_TEXT : SN_RGB_TEXT});
}

static void paint_caption(sn_arena *arena, const sn_image *cell, const sn_figure *figure) {
    paint_corner(cell, sn_text_format(arena, "%lld", llround(sn_ticks_to_frames(figure->scene->rate, figure->time))),
                 false);
    sn_buffer seconds = {.arena = arena};
    sn_buffer_add_fixed(&seconds, sn_ticks_to_seconds(figure->time - figure->take->start), 2);
    sn_buffer_add_text(&seconds, " s");
    paint_corner(cell, sn_buffer_text(&seconds), true);
}

static void add_latest_footprints(sn_arena *arena, const sn_footprints *prints, sn_ticks time, sn_stage *stage) {
    int landed = 0;
    while (landed < prints->count && prints->items[landed].time <= time)
        landed++;
    for (int i = landed - 1; i >= SN_MAX(landed - PRINTS_BEHIND, 0); i--)
        sn_footprint_add_facets(arena, &prints->items[i], stage->floor.center.y, &stage->marks);
}

/* Draws the figure's present pose. */
static void draw_cell(sn_arena *arena, const sn_image *cell, const sn_shot *shot, const sn_overview *overview) {
    const sn_figure *figure = &overview->subject->figure;
    sn_arena *scratch = sn_arena_child(arena);
    sn_stage stage = {.floor = {.center = sn_v3(shot->target.x, overview->floor_height, shot->target.z),
                                .reach = shot->reach,
                                .grid_step = sn_round_step(GRID_PER_REACH * shot->reach)},
                      .shadow_detail = SN_USUAL_SHADOW_DETAIL * shot->reach};
    add_latest_footprints(scratch, &overview->footprints, figure->time, &stage);
    sn_subject_add_to_stage(scratch, overview->subject, &stage);
    sn_stage_render(scratch, &stage, &shot->view, cell);
    if (figure->take) paint_caption(scratch, cell, figure);
    sn_arena_free(scratch);
}

static void paint_overview(sn_arena *arena, const sn_image *image, const layout *l, const sn_overview *overview) {
    int split = (int)((l->width - GAP) * PLAN_SHARE);
    sn_image plan = sn_image_part(image, (sn_rect){GAP, l->overview_top, split - GAP, OVERVIEW_HEIGHT});
    sn_image time_line =
        sn_image_part(image, (sn_rect){split + GAP, l->overview_top, l->width - split - 2 * GAP, OVERVIEW_HEIGHT});
    sn_image_fill(&plan, SN_RGB_PANEL);
    sn_image_fill(&time_line, SN_RGB_PANEL);
    sn_paint_plan(arena, &plan, overview);
    sn_paint_time_line(arena, &time_line, overview);
}

bool sn_sheet_draw(sn_arena *arena, const sn_sheet *sheet, sn_subject *subject, const sn_host *host, sn_image *out,
                   sn_error *err) {
    const sn_shot *shots = sn_frame_subject(arena, subject, sheet->frames, &sheet->framing);
    layout l = lay_out(sheet, &shots[0].view);
    if ((int64_t)l.width * l.height > MOST_PIXELS)
        return sn_fail(
            err, SN_ERR_USAGE,
            "the sheet would be %d by %d pixels, and %d million is the most; ask for fewer or smaller frames", l.width,
            l.height, MOST_PIXELS / 1000000);
    *out = sn_image_new(arena, l.width, l.height, SN_RGB_PAGE);
    paint_header(out, sheet);

    sn_overview overview = {.subject = subject,
                            .trail = sn_trail_of(arena, subject, sheet->start, sheet->stop),
                            .footprints = sn_footprints_of(arena, &subject->figure, sheet->stop, subject->size),
                            .floor_height = sheet->framing.floor_height};
    for (int i = 0; i < sheet->frames.count; i++) {
        if (!host->progress(host->self, (double)i / sheet->frames.count, err)) return false;
        SN_PUSH(arena, overview.shown, sn_waypoint_at(subject, sheet->frames.times[i]));
        sn_image cell = sn_image_part(out, cell_rect(&l, i));
        draw_cell(arena, &cell, &shots[i], &overview);
    }
    if (sheet->stop > sheet->start) paint_overview(arena, out, &l, &overview);
    return true;
}
