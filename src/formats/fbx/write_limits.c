#include "formats/fbx/write.h"

#include "formats/fbx/property.h"
#include "formats/fbx/schema.h"

static const double LIMIT_TOLERANCE = 1e-3;

/* `side` is 0 for the lower limit and 1 for the upper. */
static bool passes(const sn_track *track, int axis, int side, double limit) {
    const sn_curve *curve = track->curves[axis];
    const double *values = curve ? curve->values : &track->constants[axis];
    for (int key = 0; key < (curve ? curve->key_count : 1); key++)
        if ((side ? values[key] - limit : limit - values[key]) > LIMIT_TOLERANCE) return true;
    return false;
}

void sn_fbx_lift_limits(sn_fbx_writer *writer, const sn_track *track) {
    if (track->channel > SN_CHANNEL_SCALE || !writer->places[track->node].old) return;
    const sn_fbx_limits *names = &sn_fbx_channel_limits[track->channel];
    int model = writer->models[track->node];
    sn_fbx_object stated = sn_fbx_as_it_stands(writer->draft, model);
    if (!sn_fbx_get_integer(&stated, names->active, 0)) return;
    for (int side = 0; side < 2; side++) {
        sn_vec3 limits = sn_fbx_get_vector(&stated, names->bounds[side], sn_v3(0, 0, 0));
        for (int axis = 0; axis < 3; axis++) {
            const char *flag = names->flags[side][axis];
            if (!sn_fbx_get_integer(&stated, flag, 0) || !passes(track, axis, side, limits.at[axis])) continue;
            sn_fbx_set_number(writer->draft, model, flag, SN_FBX_BOOL, false, false);
            sn_notes_add(writer->notes, SN_NOTE_DROPPED, "the limits of \"%s\" that would hold back its new motion",
                         writer->scene->nodes.items[track->node].name);
        }
    }
}
