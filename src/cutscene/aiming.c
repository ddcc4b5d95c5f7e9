#include "cutscene/aiming.h"

#include "base/map.h"
#include "cutscene/assets.h"
#include "formats/fbx/fbx.h"
#include "formats/fbx/look_at.h"
#include "scene/poses.h"

static const double NEAREST_TARGET = 1e-6; /* metres; one that is nearer gives no direction */

typedef struct aim {
    int camera, target, up; /* nodes; the last may be SN_NONE */
} aim;
typedef SN_LIST(aim) aim_list;

bool sn_is_aimed_camera(const sn_document *document, const sn_node *node) {
    return document->format == &sn_fbx_format && sn_is_shot_camera(node) && node->origin != 0 &&
           sn_fbx_look_at_of(&document->source, node->origin).target != 0;
}

static aim_list find_aims(sn_arena *arena, const sn_document *document, sn_notes *notes) {
    const sn_scene *scene = document->scene;
    sn_map by_origin = {0};
    for (int node = 0; node < scene->nodes.count; node++)
        if (scene->nodes.items[node].origin != 0) sn_map_put(arena, &by_origin, scene->nodes.items[node].origin, node);
    aim_list aims = {0};
    for (int node = 0; node < scene->nodes.count; node++) {
        const sn_node *camera = &scene->nodes.items[node];
        if (!sn_is_aimed_camera(document, camera)) continue;
        sn_fbx_look_at stated = sn_fbx_look_at_of(&document->source, camera->origin);
        aim found = {node, sn_map_get(&by_origin, stated.target), sn_map_get(&by_origin, stated.up)};
        if (found.target == SN_NONE) continue;
        if (stated.rolls)
            sn_notes_add(notes, SN_NOTE_WARNING, "the camera \"%s\" follows its target without its Roll; bake it first",
                         camera->name);
        SN_PUSH(arena, aims, found);
    }
    return aims;
}

static void turn_to_target(const sn_scene *scene, aim it, sn_trs *pose) {
    sn_trs *camera = &pose[it.camera];
    sn_quat own_axes = scene->nodes.items[it.camera].camera->aim;
    sn_vec3 forward = sn_v3_sub(pose[it.target].position, camera->position);
    sn_vec3 up = it.up == SN_NONE ? sn_v3(0, 1, 0) : sn_v3_sub(pose[it.up].position, camera->position);
    if (sn_v3_length(forward) < NEAREST_TARGET) return;
    /* A reflection shows as negative scales, which turn the camera's axes round. */
    double sign = camera->scale.x < 0 ? -1 : 1;
    camera->rotation = sn_q_between_frames(sn_q_rotate(own_axes, sn_v3(0, 0, -sign)),
                                           sn_q_rotate(own_axes, sn_v3(0, sign, 0)), forward, up);
}

static void bake(sn_arena *scratch, sn_scene *scene, sn_take *take, sn_frames frames, aim_list aims) {
    bool *wanted = SN_ARRAY(scratch, bool, scene->nodes.count);
    unsigned char *channels = SN_ARRAY(scratch, unsigned char, scene->nodes.count);
    for (const aim *it = aims.items; it && it < aims.items + aims.count; it++) {
        wanted[it->camera] = wanted[it->target] = true;
        if (it->up != SN_NONE) wanted[it->up] = true;
        bool turning_moves_it = sn_transform_has_pivots(&scene->nodes.items[it->camera].transform);
        channels[it->camera] = SN_COMMIT_ROTATION | (turning_moves_it ? SN_COMMIT_TRANSLATION : 0);
    }
    sn_poses poses = sn_poses_sample(scratch, scene, take, frames, wanted);
    for (int frame = 0; frame < frames.count; frame++)
        for (int i = 0; i < aims.count; i++)
            turn_to_target(scene, aims.items[i], sn_poses_frame(&poses, frame));
    sn_poses_commit(scene, take, &poses, channels);
}

bool sn_bake_aims(sn_document *document, sn_take *take, sn_notes *notes, sn_error *err) {
    sn_scene *scene = document->scene;
    sn_arena *scratch = sn_arena_child(scene->arena);
    aim_list aims = find_aims(scratch, document, notes);
    sn_frames frames;
    bool is_done = aims.count == 0 || sn_take_frames(scene->arena, take, scene->rate, &frames, err);
    if (is_done && aims.count > 0) bake(scratch, scene, take, frames, aims);
    sn_arena_free(scratch);
    return is_done;
}

const sn_document *sn_with_baked_aims(sn_arena *arena, const sn_document *document, sn_notes *notes, sn_error *err) {
    if (find_aims(arena, document, NULL).count == 0) return document;
    sn_document *copy = sn_document_clone(arena, document);
    for (int take = 0; take < copy->scene->takes.count; take++)
        if (!sn_bake_aims(copy, &copy->scene->takes.items[take], notes, err)) return NULL;
    return copy;
}
