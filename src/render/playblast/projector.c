#include "render/playblast/projector.h"

#include "render/playblast/burn_ins.h"

enum { LEAST_TEXT_HEIGHT = 8, LINES_PER_TEXT_HEIGHT = 50, DIVIDER_WIDTH = 2, MASK_RGB = 0 };

static const double GHOST_OPACITY = 0.5;
static const double GHOST_SETBACK = 0.002; /* statures; where the two agree they would flicker through each other */

struct sn_projector {
    sn_arena *arena;
    sn_screening *screening;
    sn_image image;
    const sn_setup *setups[SN_MOST_VERSIONS];
    sn_playhead playheads[SN_MOST_VERSIONS];
    sn_lettering *lettering;
    sn_finish ghost;
};

sn_projector *sn_projector_new(sn_arena *arena, sn_screening *screening) {
    sn_projector *p = SN_NEW(arena, sn_projector);
    int panes = sn_screening_pane_count(screening);
    *p = (sn_projector){arena, screening,
                        sn_image_new(arena, panes * screening->size.width, screening->size.height, MASK_RGB)};
    for (int pane = 0; pane < panes; pane++) {
        bool has_own = pane == 0 || sn_version_has_camera(&screening->versions[pane]);
        p->setups[pane] = has_own ? sn_plan_camera_work(arena, screening, pane) : p->setups[0];
    }
    p->lettering = sn_lettering_new(arena, SN_MAX(screening->size.height / LINES_PER_TEXT_HEIGHT, LEAST_TEXT_HEIGHT));
    p->ghost.color = sn_color_to_linear(sn_rgb_to_color(SN_RGB_GHOST));
    p->ghost.emission = sn_v3_scale(p->ghost.color, 0.25);
    return p;
}

static void add_version(sn_arena *arena, sn_screening *screening, int version, int frame, sn_stage *stage) {
    sn_subject *subject = &screening->versions[version].subject;
    sn_figure_pose(&subject->figure, sn_screening_time(screening, version, frame));
    sn_subject_add_to_stage(arena, subject, stage);
}

static sn_ghost ghost_at(sn_arena *arena, const sn_projector *p, int frame) {
    const sn_setup *setup = &p->setups[0][frame];
    sn_stage own = {0};
    add_version(arena, p->screening, 1, frame, &own);
    for (int i = 0; i < own.solids.count; i++) {
        sn_facet *facet = &own.solids.items[i];
        facet->finish = &p->ghost;
        for (int corner = 0; corner < 3; corner++) {
            sn_vec3 point = sn_v3_load(facet->points[corner]), away = sn_v3_direction(setup->lens.view.eye, point);
            sn_v3_store(facet->points[corner], sn_v3_add_scaled(point, away, GHOST_SETBACK * setup->stature));
        }
    }
    return (sn_ghost){own.solids, GHOST_OPACITY};
}

static void mask(const sn_image *image, sn_rect rect) {
    if (rect.width == 0 || rect.height == 0) return;
    sn_image part = sn_image_part(image, rect);
    sn_image_fill(&part, MASK_RGB);
}

static void mask_outside(const sn_image *image, sn_rect gate) {
    mask(image, (sn_rect){0, 0, image->width, gate.y});
    mask(image, (sn_rect){0, image->height - gate.y, image->width, gate.y});
    mask(image, (sn_rect){0, 0, gate.x, image->height});
    mask(image, (sn_rect){image->width - gate.x, 0, gate.x, image->height});
}

static void draw_pane(sn_arena *arena, sn_projector *p, int pane, int frame) {
    sn_screening *screening = p->screening;
    const sn_setup *setup = &p->setups[pane][frame];
    sn_image image =
        sn_image_part(&p->image, (sn_rect){pane * screening->size.width, 0, screening->size.width, p->image.height});
    sn_stage stage = {setup->floor, SN_USUAL_SHADOW_DETAIL * setup->stature, setup->lit_for};
    add_version(arena, screening, pane, frame, &stage);
    if (screening->version_count > sn_screening_pane_count(screening))
        SN_PUSH(arena, stage.ghosts, ghost_at(arena, p, frame));
    sn_stage_render(arena, &stage, &setup->lens.view, &image);
    mask_outside(&image, setup->lens.gate);
    if (pane > 0) mask(&image, (sn_rect){0, 0, DIVIDER_WIDTH, image.height});
    if (!screening->burns_in) return;
    sn_burn_ins words = sn_burn_ins_at(arena, screening, pane, frame, setup, &p->playheads[pane]);
    sn_paint_burn_ins(p->lettering, &image, &words);
}

const sn_image *sn_projector_draw(sn_projector *projector, int frame) {
    for (int pane = 0; pane < sn_screening_pane_count(projector->screening); pane++) {
        sn_arena *scratch = sn_arena_child(projector->arena);
        draw_pane(scratch, projector, pane, frame);
        sn_arena_free(scratch);
    }
    return &projector->image;
}
