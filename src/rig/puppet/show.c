#include "rig/puppet/show.h"

#include "base/text.h"
#include "rig/puppet/frames.h"
#include "rig/puppet/player.h"
#include "rig/puppet/sparing.h"

#include <string.h>

typedef struct morph_target {
    int slot, recording;
} morph_target;

typedef struct showing {
    const sn_puppet *puppet;
    sn_arena *scratch;
    sn_player player;
    sn_recorder recorder;
    sn_affine *unfits; /* for each joint */
    sn_poses poses;
    SN_LIST(morph_target) morphs;
} showing;

/* FBX puts the deformer's name in front: blendShape1.smile. */
static const char *bare_morph_name(const char *name) {
    const char *dot = strrchr(name, '.');
    return sn_name_without_namespace(dot ? dot + 1 : name);
}

/* Meshes in another namespace count only if the puppet's own has none. */
static void find_morphs(showing *work, sn_notes *notes) {
    const sn_puppet *puppet = work->puppet;
    const sn_node *nodes = puppet->scene->nodes.items;
    sn_map by_name = {0};
    bool *is_found = SN_ARRAY(work->scratch, bool, puppet->rig->morphs.count);
    for (int i = 0; i < puppet->rig->morphs.count; i++)
        sn_map_put_text(work->scratch, &by_name, puppet->rig->morphs.items[i].name, i);
    for (int round = 0; round < 2 && work->morphs.count == 0 && by_name.count > 0; round++) {
        for (int node = 0; node < puppet->scene->nodes.count; node++) {
            const sn_mesh *mesh = nodes[node].mesh;
            if (!mesh ||
                (round == 0 && !sn_text_equal(sn_name_prefix(work->scratch, nodes[node].name), puppet->prefix)))
                continue;
            for (int index = 0; index < mesh->morph_count; index++) {
                int morph = sn_map_get_text(&by_name, mesh->morphs[index].name);
                if (morph == SN_NONE) morph = sn_map_get_text(&by_name, bare_morph_name(mesh->morphs[index].name));
                if (morph == SN_NONE) continue;
                is_found[morph] = true;
                int recording = sn_recorder_add_number(&work->recorder, node, SN_CHANNEL_MORPH, index, false);
                SN_PUSH(work->scratch, work->morphs, (morph_target){puppet->rig->morphs.items[morph].slot, recording});
            }
        }
    }
    for (int i = 0; i < puppet->rig->morphs.count; i++)
        if (!is_found[i])
            sn_notes_add(notes, SN_NOTE_WARNING, "no mesh has the blend shape \"%s\", which the rig drives",
                         puppet->rig->morphs.items[i].name);
}

static bool show_joint(showing *work, int joint, int frame, sn_error *err) {
    sn_affine world = sn_affine_mul(sn_rig_world(&work->player.state, joint), &work->unfits[joint]);
    sn_poses_frame(&work->poses, frame)[work->puppet->parts[joint].node] = sn_affine_to_trs(&world);
    return isfinite(sn_v3_dot(world.origin, world.origin) + sn_affine_determinant(&world)) ||
           sn_fail(err, SN_ERR_INPUT, "the numbers of %s grow too large", work->puppet->rig->nodes.items[joint].name);
}

static bool show(showing *work, sn_take *take, int what, sn_notes *notes, sn_error *err) {
    const sn_puppet *puppet = work->puppet;
    const sn_rig *rig = puppet->rig;
    sn_scene *scene = puppet->scene;
    sn_frames frames = work->recorder.frames;
    unsigned char *channels = SN_ARRAY(work->scratch, unsigned char, scene->nodes.count);
    sn_int_list joints = {0};
    sn_frame_recorder frame_nodes = sn_frame_recorder_new(work->scratch, puppet, frames);
    for (int i = 0; i < rig->nodes.count; i++) {
        const sn_puppet_part *part = &puppet->parts[i];
        if (rig->nodes.items[i].kind == SN_RIG_JOINT && (what & SN_SHOW_JOINTS)) {
            SN_PUSH(work->scratch, joints, i);
            work->unfits[i] = sn_affine_inverse(&part->fit);
            channels[part->node] = SN_COMMIT_ALL;
            work->poses.node_count = SN_MAX(work->poses.node_count, part->node + 1);
        }
    }
    work->poses.frames = frames;
    work->poses.world = SN_ARRAY_UNSET(work->scratch, sn_trs, (size_t)frames.count * (size_t)work->poses.node_count);
    if (what & SN_SHOW_JOINTS) find_morphs(work, notes);
    for (int frame = 0; frame < frames.count; frame++) {
        sn_player_seek(&work->player, frames.times[frame]);
        sn_rig_evaluate(&work->player.state);
        for (int i = 0; i < joints.count; i++)
            if (!show_joint(work, joints.items[i], frame, err)) return false;
        sn_player_restore_sockets(&work->player);
        if (what & SN_SHOW_FRAMES) sn_record_frames(&frame_nodes, frame, &work->player.state);
        for (int i = 0; i < work->morphs.count; i++) {
            const morph_target *morph = &work->morphs.items[i];
            sn_record_number(&work->recorder, morph->recording, frame, work->player.state.slots[morph->slot]);
        }
    }
    sn_recorder_commit(&work->recorder, take);
    if (what & SN_SHOW_FRAMES) sn_recorder_commit(&frame_nodes.recorder, take);
    if (joints.count == 0) return true;
    sn_commit_sparingly(scene, take, &work->poses, channels);
    return true;
}

bool sn_puppet_show(const sn_puppet *puppet, sn_take *take, int what, sn_notes *notes, sn_error *err) {
    sn_scene *scene = puppet->scene;
    sn_frames frames;
    if (!sn_take_frames(scene->arena, take, scene->rate, &frames, err)) return false;
    sn_arena *scratch = sn_arena_child(scene->arena);
    showing work = {puppet,
                    scratch,
                    sn_player_new(scratch, puppet, take),
                    {scene, frames},
                    SN_ARRAY(scratch, sn_affine, puppet->rig->nodes.count)};
    bool is_shown = show(&work, take, what, notes, err);
    sn_arena_free(scratch);
    return is_shown || sn_fail_in(err, "take \"%s\"", take->name);
}

void sn_puppet_show_rest(const sn_puppet *puppet) {
    sn_scene *scene = puppet->scene;
    sn_arena *scratch = sn_arena_child(scene->arena);
    sn_player player = sn_player_new(scratch, puppet, NULL);
    sn_trs *pose = SN_ARRAY(scratch, sn_trs, scene->nodes.count);
    unsigned char *channels = SN_ARRAY(scratch, unsigned char, scene->nodes.count);
    sn_player_seek(&player, 0);
    sn_rig_evaluate(&player.state);
    for (int i = 0; i < puppet->rig->nodes.count; i++) {
        if (puppet->rig->nodes.items[i].kind != SN_RIG_JOINT) continue;
        sn_affine unfit = sn_affine_inverse(&puppet->parts[i].fit),
                  world = sn_affine_mul(sn_rig_world(&player.state, i), &unfit);
        pose[puppet->parts[i].node] = sn_affine_to_trs(&world);
        channels[puppet->parts[i].node] = SN_COMMIT_ALL;
    }
    sn_rest_pose_commit(scene, pose, channels);
    sn_arena_free(scratch);
}

sn_take *sn_puppet_add_take(const sn_puppet *puppet, const sn_rig_take *source, sn_error *err) {
    sn_scene *scene = puppet->scene;
    sn_ticks stop =
        sn_frame_to_ticks(scene->rate, llround(sn_ticks_to_frames(scene->rate, sn_seconds_to_ticks(source->seconds))));
    sn_take *take = sn_scene_add_take(scene, source->name, 0, stop);
    sn_frames frames;
    if (!sn_take_frames(scene->arena, take, scene->rate, &frames, err)) return NULL;
    sn_rig_state state = sn_rig_state_new(scene->arena, puppet->rig);
    sn_control_recorder controls = sn_control_recorder_new(puppet, frames);
    for (int frame = 0; frame < frames.count; frame++) {
        sn_rig_play(&state, source, sn_ticks_to_seconds(frames.times[frame]));
        sn_record_controls(&controls, frame, &state);
    }
    sn_recorder_commit(&controls.recorder, take);
    return take;
}
