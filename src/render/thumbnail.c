#include "render/thumbnail.h"

#include "render/framing.h"
#include "render/palette.h"
#include "render/trail.h"

enum { SIDE = 256 }; /* pixels */

static const double GRID_PER_REACH = 0.2; /* at least */

bool sn_draw_thumbnail(sn_arena *arena, sn_figure figure, sn_ticks time, int focus, sn_bytes *out, sn_error *err) {
    sn_subject subject = sn_subject_new(arena, figure, false, NULL);
    sn_framing framing = {.focus = focus, .height = SIDE, .floor_height = sn_floor_height(arena, &subject)};
    sn_shot *shot = sn_frame_subject(arena, &subject, (sn_frames){&time, 1}, &framing);
    if (shot->view.width > SIDE) shot->view.focal_length *= (double)SIDE / shot->view.width;
    shot->view.width = SIDE;
    sn_stage stage = {.floor = {.center = sn_v3(shot->target.x, framing.floor_height, shot->target.z),
                                .reach = shot->reach,
                                .grid_step = sn_round_step(GRID_PER_REACH * shot->reach)}};
    stage.shadow_detail = SN_USUAL_SHADOW_DETAIL * stage.floor.reach;
    sn_figure_pose(&subject.figure, time);
    sn_subject_add_to_stage(arena, &subject, &stage);
    sn_image image = sn_image_new(arena, SIDE, SIDE, SN_RGB_BACKDROP);
    sn_stage_render(arena, &stage, &shot->view, &image);
    return sn_image_to_png(arena, &image, out, err);
}
