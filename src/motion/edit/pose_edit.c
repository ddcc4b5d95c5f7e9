#include "motion/edit/pose_edit.h"

/* Radians and metres. Less than this is the rounding of single-precision keys. */
#define SAME_TURN 2e-6
#define SAME_PLACE 2e-6

static void turn_all(sn_trs *poses, size_t count, sn_quat turn) {
    if (turn.w == 1) return;
    for (sn_trs *at = poses; at < poses + count; at++) {
        at->position = sn_q_rotate(turn, at->position);
        at->rotation = sn_q_mul(turn, at->rotation);
    }
}

static sn_quat upright_of(const sn_character *character) {
    return character ? character->upright : sn_q_identity();
}

static size_t size_of(const sn_poses *poses) {
    return (size_t)poses->frames.count * (size_t)poses->node_count;
}

bool sn_pose_edit_begin(sn_pose_edit *edit, sn_scene *scene, sn_take *take, const sn_character *character,
                        sn_error *err) {
    sn_frames frames;
    if (!sn_take_frames(scene->arena, take, scene->rate, &frames, err)) return false;
    sn_arena *arena = sn_arena_child(scene->arena);
    sn_trs *rest = sn_rest_pose(arena, scene);
    sn_poses before = sn_poses_sample(arena, scene, take, frames, NULL), after = before;
    turn_all(rest, (size_t)scene->nodes.count, upright_of(character));
    turn_all(before.world, size_of(&before), upright_of(character));
    after.world = SN_COPY(arena, sn_trs, before.world, size_of(&before));
    *edit = (sn_pose_edit){.arena = arena,
                           .scene = scene,
                           .take = take,
                           .character = character,
                           .tree = sn_hierarchy_of(arena, scene),
                           .frames = frames,
                           .step = 1 / sn_rate_fps(scene->rate),
                           .rest = rest,
                           .before = before,
                           .after = after,
                           .channels = SN_ARRAY(arena, unsigned char, scene->nodes.count)};
    return true;
}

void sn_pose_edit_set_values(sn_pose_edit *edit, sn_value_key_list values) {
    sn_values_commit(edit->scene, edit->take, edit->frames, values);
    bool scales = false;
    for (int i = 0; i < values.count; i++)
        scales |= values.items[i].value.channel == SN_CHANNEL_SCALE;
    if (!scales) return;
    sn_arena *scratch = sn_arena_child(edit->arena);
    sn_poses poses = sn_poses_sample(scratch, edit->scene, edit->take, edit->frames, NULL);
    for (size_t i = 0; i < size_of(&poses); i++)
        edit->after.world[i].scale = poses.world[i].scale;
    sn_arena_free(scratch);
}

sn_local sn_pose_local(const sn_trs *pose, int parent, int node) {
    if (parent == SN_NONE) return (sn_local){pose[node].position, pose[node].rotation};
    const sn_trs *above = &pose[parent];
    sn_vec3 offset = sn_q_unrotate(above->rotation, sn_v3_sub(pose[node].position, above->position));
    for (int axis = 0; axis < 3; axis++)
        if (isnormal(above->scale.at[axis])) offset.at[axis] /= above->scale.at[axis];
    return (sn_local){offset, sn_q_relative(above->rotation, pose[node].rotation)};
}

void sn_pose_attach(sn_trs *pose, int parent, int node, sn_local local) {
    sn_trs above = parent == SN_NONE ? sn_trs_identity() : pose[parent];
    pose[node].position =
        sn_v3_add(above.position, sn_q_rotate(above.rotation, sn_v3_mul(local.position, above.scale)));
    pose[node].rotation = sn_q_mul(above.rotation, local.rotation);
}

/* `found` with the ways added in which the two differ. */
static unsigned char differences(const sn_trs *a, const sn_trs *b, int parent, int node, unsigned char found) {
    if (found == (SN_MOVES_POSITION | SN_MOVES_ROTATION)) return found;
    sn_local in_a = sn_pose_local(a, parent, node), in_b = sn_pose_local(b, parent, node);
    sn_vec3 apart = sn_v3_sub(in_a.position, in_b.position);
    if (parent != SN_NONE) apart = sn_v3_mul(apart, b[parent].scale);
    sn_quat turn = sn_q_relative(in_a.rotation, in_b.rotation);
    if (sn_v3_dot(apart, apart) > SAME_PLACE * SAME_PLACE) found |= SN_MOVES_POSITION;
    if (turn.x * turn.x + turn.y * turn.y + turn.z * turn.z > SAME_TURN * SAME_TURN / 4) found |= SN_MOVES_ROTATION;
    return found;
}

/* With no `from`, the poses are held against the rest pose. */
static unsigned char *find_differences(const sn_pose_edit *edit, const sn_poses *from, const sn_poses *to) {
    unsigned char *found = SN_ARRAY(edit->arena, unsigned char, edit->tree.count);
    for (int frame = 0; frame < to->frames.count; frame++) {
        const sn_trs *a = from ? sn_poses_frame(from, frame) : edit->rest, *b = sn_poses_frame(to, frame);
        for (int node = 0; node < edit->tree.count; node++)
            found[node] = differences(a, b, edit->tree.parent[node], node, found[node]);
    }
    return found;
}

unsigned char *sn_pose_edit_moves(const sn_pose_edit *edit, const sn_poses *poses) {
    return find_differences(edit, NULL, poses);
}

int sn_pose_edit_commit(sn_pose_edit *edit) {
    const unsigned char *changes = find_differences(edit, &edit->before, &edit->after);
    int keyed = 0;
    for (int node = 0; node < edit->tree.count; node++) {
        /* A node that turns about a pivot moves as it does so. */
        bool has_pivots = sn_transform_has_pivots(&edit->scene->nodes.items[node].transform);
        if (changes[node] & SN_MOVES_ROTATION) edit->channels[node] |= SN_COMMIT_ROTATION;
        if (changes[node] & SN_MOVES_POSITION || (changes[node] && has_pivots))
            edit->channels[node] |= SN_COMMIT_TRANSLATION;
        keyed += edit->channels[node] != 0;
    }
    turn_all(edit->after.world, size_of(&edit->after), sn_q_inverse(upright_of(edit->character)));
    if (keyed > 0) sn_poses_commit(edit->scene, edit->take, &edit->after, edit->channels);
    sn_pose_edit_discard(edit);
    return keyed;
}

void sn_pose_edit_discard(sn_pose_edit *edit) {
    sn_arena_free(edit->arena);
    edit->arena = NULL;
}

bool *sn_pose_edit_travellers(const sn_pose_edit *edit, const unsigned char *moves, int body) {
    bool *travellers = SN_ARRAY(edit->arena, bool, edit->tree.count);
    for (int node = 0; node < edit->tree.count; node++)
        travellers[node] = node == body || (moves[node] && sn_hierarchy_contains(&edit->tree, node, body)) ||
                           (moves[node] & SN_MOVES_POSITION && !sn_hierarchy_contains(&edit->tree, body, node));
    return travellers;
}

void sn_pose_carry(const sn_hierarchy *tree, sn_trs *pose, int node, sn_quat turn, sn_vec3 position) {
    sn_vec3 from = pose[node].position;
    for (int place = tree->place[node]; place < tree->place[node] + tree->size[node]; place++) {
        sn_trs *at = &pose[tree->order[place]];
        at->position = sn_v3_add(position, sn_q_rotate(turn, sn_v3_sub(at->position, from)));
        at->rotation = sn_q_mul(turn, at->rotation);
    }
}

void sn_pose_move(const sn_hierarchy *tree, const bool *travellers, sn_move move, const sn_trs *from, sn_trs *to) {
    for (int place = 0; place < tree->count; place++) {
        int node = tree->order[place];
        to[node] = (sn_trs){sn_move_point(move, from[node].position), sn_q_mul(move.turn, from[node].rotation),
                            from[node].scale};
        if (!travellers[node])
            sn_pose_attach(to, tree->parent[node], node, sn_pose_local(from, tree->parent[node], node));
    }
}

sn_quat sn_blend_rotation(sn_quat from, sn_quat to, double share, sn_quat *way) {
    if (share <= 0 || share >= 1) {
        *way = sn_q_identity();
        return share <= 0 ? from : to;
    }
    *way = sn_q_nearest(sn_q_relative(from, to), *way);
    return sn_q_mul(from, sn_q_from_turn(sn_v3_scale(sn_q_to_turn(*way), share)));
}
