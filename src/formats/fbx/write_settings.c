#include "formats/fbx/write.h"

#include "formats/fbx/schema.h"
#include "scene/compare.h"

static void write_space(sn_fbx_draft *draft, const sn_space *space) {
    const sn_vec3 directions[] = {space->right, space->up, space->front};
    for (int i = 0; i < 3; i++) {
        int axis = directions[i].x != 0 ? 0 : directions[i].y != 0 ? 1 : 2;
        sn_fbx_set_number(draft, SN_FBX_ROOT, sn_fbx_axes[i].axis, SN_FBX_INT, axis, SN_FBX_ALWAYS);
        sn_fbx_set_number(draft, SN_FBX_ROOT, sn_fbx_axes[i].sign, SN_FBX_INT, directions[i].at[axis], SN_FBX_ALWAYS);
    }
    sn_fbx_set_number(draft, SN_FBX_ROOT, "UnitScaleFactor", SN_FBX_DOUBLE,
                      space->metres_per_unit / SN_FBX_METRES_PER_UNIT, SN_FBX_ALWAYS);
}

void sn_fbx_write_settings(sn_fbx_writer *writer) {
    const sn_scene *scene = writer->scene;
    if (!sn_space_equal(&scene->space, &writer->old->space)) write_space(writer->draft, &scene->space);
    if (sn_rate_equal(scene->rate, writer->old->rate)) return;
    sn_fbx_set_number(writer->draft, SN_FBX_ROOT, "TimeMode", SN_FBX_ENUM, sn_fbx_time_mode_of(scene->rate),
                      SN_FBX_ALWAYS);
    sn_fbx_set_number(writer->draft, SN_FBX_ROOT, "CustomFrameRate", SN_FBX_DOUBLE, sn_rate_fps(scene->rate),
                      SN_FBX_ALWAYS);
}
