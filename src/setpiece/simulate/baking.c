#include "setpiece/simulate/baking.h"

#include "scene/sampler.h"

#define EVEN 1e-4         /* the share by which the lengths of a parent's axes may differ */
#define CABLE_DAMPING 0.8 /* per second */

static bool is_stretched(const sn_affine *m) {
    double x = sn_v3_length(m->axes[0]), y = sn_v3_length(m->axes[1]), z = sn_v3_length(m->axes[2]);
    return fmax(x, fmax(y, z)) > (1 + EVEN) * fmin(x, fmin(y, z)) || sn_affine_shear(m) > EVEN;
}

static const bool *find_keyed_nodes(sn_arena *arena, const sn_scene *scene) {
    bool *keyed = SN_ARRAY(arena, bool, scene->nodes.count);
    for (int take = 0; take < scene->takes.count; take++)
        for (int layer = 0; layer < scene->takes.items[take].layers.count; layer++) {
            const sn_layer *at = &scene->takes.items[take].layers.items[layer];
            for (int i = 0; i < at->tracks.count; i++)
                keyed[at->tracks.items[i].node] |= sn_channel_is_transform(at->tracks.items[i].channel);
        }
    return keyed;
}

/* What turns under an unevenly scaled parent is sheared, and no keys can undo that. So it moves to the top. */
static bool leave_stretched_parents(const sn_sim_stage *stage, const unsigned char *channels, sn_error *err) {
    sn_scene *scene = stage->scene;
    const sn_affine *world = sn_scene_rest_world(stage->step->arena, scene);
    const bool *has_keys = find_keyed_nodes(stage->step->arena, scene);
    for (int index = 0; index < scene->nodes.count; index++) {
        sn_node *node = &scene->nodes.items[index];
        if (!channels[index] || node->parent == SN_NONE || !is_stretched(&world[node->parent])) continue;
        const char *parent = scene->nodes.items[node->parent].name;
        bool is_sheared = sn_affine_shear(&world[index]) > EVEN;
        if (has_keys[index] || (is_sheared && stage->tree.size[index] > 1))
            return sn_fail(err, SN_ERR_INPUT, "\"%s\" would shear as it turns, because \"%s\" is scaled unevenly; %s",
                           node->name, parent, "freeze that scale");
        sn_trs place = sn_affine_to_trs(&world[index]);
        if (is_sheared && node->mesh) {
            sn_affine kept = sn_affine_from_trs(&place), change = sn_affine_inverse(&kept);
            sn_affine geometric = sn_affine_from_trs(&node->geometric), old = sn_affine_mul(&world[index], &geometric);
            change = sn_affine_mul(&change, &old);
            node->mesh = sn_mesh_transformed(scene->arena, node->mesh, &change);
            node->geometric = sn_trs_identity();
        }
        sn_euler_order order = node->transform.order;
        node->transform = (sn_transform){place.position, sn_euler_from_quat(place.rotation, order, sn_v3(0, 0, 0)),
                                         place.scale, .order = order};
        node->parent = SN_NONE;
        sn_notes_add(stage->step->notes, SN_NOTE_WARNING,
                     "\"%s\" is scaled unevenly, which would shear the pieces, so they are no longer below it", parent);
    }
    return true;
}

static void place_node(const sn_sim_stage *stage, const sn_poses *poses, int frame, int node, sn_rigid_move move) {
    const sn_trs *first = &stage->keyed.world[node];
    sn_poses_frame(poses, frame)[node] =
        (sn_trs){sn_move_point(&move, first->position), sn_q_mul(move.rotation, first->rotation), first->scale};
}

/* It points from the rope's far end to the piece. Once the rope has snapped, it swings out as a rod would. */
static void place_cable(const sn_sim_stage *stage, const sn_sim_model *model, const sn_collapse *record, int index,
                        const sn_poses *poses) {
    const sn_sim_joint *joint = &model->joints.items[index];
    const sn_vec3 *points = joint->rigid.points;
    double pace = sqrt(1.5 * sn_v3_length(model->gravity) / fmax(joint->rigid.length, 0.01));
    sn_vec3 along = sn_v3_sub(points[0], points[1]), taut = along;
    sn_quat turn = sn_q_identity();
    for (int frame = 0; frame < record->frames.count; frame++) {
        const sn_rigid_move *moves = record->frames.items[frame];
        sn_vec3 top = joint->pieces[1] == SN_NONE ? points[1] : sn_move_point(&moves[joint->pieces[1]], points[1]);
        double loose = fmax(0, frame * model->frame_seconds - record->snap_times[index]);
        if (loose == 0) taut = sn_v3_sub(sn_move_point(&moves[joint->pieces[0]], points[0]), top);
        double fallen = 1 - sn_cos(pace * loose) * sn_exp(-CABLE_DAMPING * loose);
        sn_vec3 fall = sn_v3_scale(sn_q_to_turn(sn_q_between(taut, model->gravity)), fallen);
        sn_vec3 now = sn_q_rotate(sn_q_from_turn(fall), taut);
        turn = sn_q_unit(sn_q_mul(sn_q_between(along, now), turn));
        along = now;
        place_node(stage, poses, frame, joint->cable, sn_move_taking(turn, points[1], top));
    }
}

int sn_sim_key_pieces(const sn_sim_stage *stage, const sn_sim_model *model, const sn_collapse *record, sn_frames frames,
                      sn_error *err) {
    enum { PLACE = SN_COMMIT_ROTATION | SN_COMMIT_TRANSLATION };
    sn_arena *arena = stage->step->arena;
    const sn_hierarchy *tree = &stage->tree;
    frames.count = record->frames.count;
    sn_poses poses = {frames, tree->count, SN_ARRAY(arena, sn_trs, (size_t)frames.count * (size_t)tree->count)};
    unsigned char *channels = SN_ARRAY(arena, unsigned char, tree->count);
    bool *is_piece = SN_ARRAY(arena, bool, tree->count), *is_carried = SN_ARRAY(arena, bool, tree->count);
    const sn_rigid_move none = sn_move_none();
    int moved = 0;
    for (int i = 0; i < model->pieces.count; i++) {
        const sn_sim_piece *piece = &model->pieces.items[i];
        if (piece->is_obstacle) continue;
        bool moves = false;
        for (int frame = 0; frame < frames.count; frame++) {
            place_node(stage, &poses, frame, piece->node, record->frames.items[frame][i]);
            moves |= sn_move_distance(&record->frames.items[frame][i], &none, piece->mass.centre, piece->reach) > 0;
        }
        moved += moves;
        is_piece[piece->node] = true;
        if (moves || stage->is_keyed[piece->node]) channels[piece->node] = PLACE;
    }
    for (int i = 0; i < model->joints.count; i++) {
        if (model->joints.items[i].cable == SN_NONE) continue;
        place_cable(stage, model, record, i, &poses);
        channels[model->joints.items[i].cable] = PLACE;
    }
    /* A piece that stays needs keys too if one above it moves. */
    for (int place = 0; place < tree->count; place++) {
        int node = tree->order[place], parent = tree->parent[node];
        is_carried[node] = parent != SN_NONE && (channels[parent] || is_carried[parent]);
        if (is_carried[node] && is_piece[node]) channels[node] = PLACE;
    }
    if (!leave_stretched_parents(stage, channels, err)) return SN_NONE;
    sn_poses_commit(stage->scene, stage->take, &poses, channels);
    return moved;
}
