#include "motion/cleanup/ops.h"
#include "op/node_choice.h"

#include "base/text.h"
#include "motion/cast.h"
#include "motion/cleanup/findings.h"
#include "motion/edit/pose_edit.h"
#include "motion/root.h"
#include "takes/each_take.h"
#include "takes/summary.h"

enum { EXTRACT, REMOVE, RESET };

typedef struct options {
    int mode;
    const char *root, *map;
    bool travel_only;
    sn_text_list takes;
} options;

static const char *const modes[] = {"extract", "remove", "reset", NULL};

static const sn_option option_list[] = {
    {.name = "mode",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(options, mode),
     .choices = modes,
     .initial = "extract",
     .help = "Put the travel on the root joint, take it out to play in place, or start it at the origin."},
    {.name = "root",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, root),
     .unit = "JOINT",
     .help = "The root joint, if sinew finds none or the wrong one."},
    {.name = "travel-only",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, travel_only),
     .help = "Leave the way that the body faces and turns as it is."},
    SN_TAKE_OPTION(options, takes),
    SN_MAP_OPTION(options, map),
};

typedef struct plan {
    const options *given;
    sn_character character;
    int root; /* or SN_NONE */
} plan;

/* From standing at the origin, as at rest, to a place on the path. */
static sn_move move_to(const plan *p, sn_root place) {
    place.heading = p->given->travel_only ? 0 : place.heading - sn_atan2(p->character.facing.x, p->character.facing.z);
    return (sn_move){sn_root_turn(&place), place.position};
}

static sn_move undone(sn_move move) {
    return (sn_move){sn_q_inverse(move.turn), sn_v3_scale(sn_q_unrotate(move.turn, move.shift), -1)};
}

/* The root stands at `place` and the nodes above it rest, while all else that travels stays as it is in the world. */
static void put_root(const sn_pose_edit *edit, const plan *p, const bool *travellers, sn_move place, sn_trs *pose,
                     sn_trs *old) {
    const sn_hierarchy *tree = &edit->tree;
    for (int i = 0; i < tree->count; i++) {
        int node = tree->order[i], parent = tree->parent[node];
        old[node] = pose[node];
        if (node == p->root) {
            pose[node].position = sn_v3(place.shift.x, edit->rest[node].position.y, place.shift.z);
            pose[node].rotation = sn_q_mul(place.turn, edit->rest[node].rotation);
        } else if (node != p->character.joints.hips && sn_hierarchy_contains(tree, node, p->character.joints.hips)) {
            sn_pose_attach(pose, parent, node, sn_pose_local(edit->rest, parent, node));
        } else if (!travellers[node]) {
            sn_pose_attach(pose, parent, node, sn_pose_local(old, parent, node));
        }
    }
}

/* A root that already has the travel is to start exactly on the origin. */
static sn_move start_of(const sn_pose_edit *edit, const plan *p, const unsigned char *moves, const sn_root *path) {
    if (p->root == SN_NONE || !(moves[p->root] & SN_MOVES_POSITION)) return move_to(p, path[0]);
    const sn_trs *root = &edit->before.world[p->root];
    sn_quat turn = sn_q_mul(root->rotation, sn_q_inverse(edit->rest[p->root].rotation));
    return (sn_move){p->given->travel_only ? sn_q_identity() : sn_q_unit(sn_q(0, turn.y, 0, turn.w)),
                     sn_v3(root->position.x, 0, root->position.z)};
}

static bool edit_take(sn_step *step, sn_take *take, const void *given, json_t *findings, sn_error *err) {
    const plan *p = given;
    sn_pose_edit edit;
    if (!sn_pose_edit_begin(&edit, step->document->scene, take, &p->character, err)) return false;
    const sn_root *path = sn_character_root_path(edit.arena, &p->character, &edit.before, edit.step);
    const unsigned char *moves = sn_pose_edit_moves(&edit, &edit.before);
    const bool *travellers = sn_pose_edit_travellers(&edit, moves, p->character.joints.hips);
    sn_trs *old = SN_ARRAY_UNSET(edit.arena, sn_trs, edit.tree.count);
    sn_move start = start_of(&edit, p, moves, path), origin = {.turn = sn_q_identity()};
    int mode = p->given->mode, last = edit.frames.count - 1;
    double distance = 0;
    for (int frame = 0; frame <= last; frame++) {
        sn_trs *pose = sn_poses_frame(&edit.after, frame);
        sn_move place = move_to(p, path[frame]);
        if (mode != EXTRACT)
            sn_pose_move(&edit.tree, travellers, undone(mode == RESET ? start : place),
                         sn_poses_frame(&edit.before, frame), pose);
        if (mode != RESET) put_root(&edit, p, travellers, mode == EXTRACT ? place : origin, pose, old);
        if (frame > 0) distance += sn_v3_distance(path[frame - 1].position, path[frame].position);
    }
    sn_report_number(findings, "distance_m", distance);
    sn_report_number(findings, "speed_m_per_s", last > 0 ? distance / (last * edit.step) : 0);
    sn_report_number(findings, "turn_degrees", (path[last].heading - path[0].heading) / SN_RADIANS);
    sn_pose_edit_commit(&edit);
    return true;
}

static bool find_root(sn_step *step, plan *p, sn_error *err) {
    const sn_scene *scene = step->document->scene;
    const char *typed = p->given->root, *hips = scene->nodes.items[p->character.joints.hips].name;
    p->root = typed ? sn_named_node(step->arena, scene, typed, err) : sn_find_root_joint(scene, &p->character);
    if (typed && p->root == SN_NONE) return false;
    if (p->root == SN_NONE && p->given->mode != EXTRACT) return true;
    sn_text_list above = {0};
    for (int node = scene->nodes.items[p->character.joints.hips].parent; node != SN_NONE;
         node = scene->nodes.items[node].parent) {
        if (node == p->root) return true;
        SN_PUSH(step->arena, above, scene->nodes.items[node].name);
    }
    const char *choice = above.count ? sn_text_format(step->arena, "give --root one of %s, or ",
                                                      sn_text_join(step->arena, above.items, above.count, 8))
                                     : "";
    return sn_fail(err, SN_ERR_INPUT, "%s above the hips, \"%s\"; %sadd one with `sinew add-joints --root root`",
                   typed ? sn_text_format(step->arena, "\"%s\" is not", typed) : "there is no root joint", hips,
                   choice);
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    plan p = {o};
    if (!sn_step_characterize(step, step->document, o->map, &p.character, err) || !find_root(step, &p, err))
        return false;
    json_object_set_new(step->result, "root",
                        p.root == SN_NONE ? json_null()
                                          : sn_json_text(step->document->scene->nodes.items[p.root].name));
    return sn_edit_takes(step, o->takes, edit_take, &p, err);
}

static void describe(const json_t *result, sn_buffer *out) {
    static const sn_take_column columns[] = {
        {"distance_m", "metres", 3}, {"speed_m_per_s", "m/s", 3}, {"turn_degrees", "turn", 1}};
    sn_describe_take_columns(result, columns, SN_COUNT(columns), out);
}

const sn_op sn_root_motion_op = {
    .name = "root-motion",
    .summary = "Put a clip's travel on its root, take it out, or start it at the origin",
    .help = "The travel is the body's path over the ground, whichever joint holds it. The sway of the hips is no part "
            "of it, and stays on them.",
    .example =
        "sinew root-motion walk.fbx -o walk_root.fbx\nsinew root-motion walk.bvh --mode remove -o walk_in_place.bvh",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
