#include "motion/hinge/hinge_op.h"

#include "base/layout.h"
#include "motion/cast.h"
#include "motion/edit/chain.h"
#include "motion/edit/ranges.h"
#include "motion/hinge/hinge.h"
#include "motion/roles.h"

#define USUAL_TOLERANCE 0.0015 /* of the length of the two bones */
#define UGLY_ROLL (60 * SN_RADIANS)
#define MILLIMETRES 1000

typedef struct options {
    sn_text_list joints;
    int axis;
    double tolerance, most_roll;
    const char *map;
} options;

static const char *const axis_names[] = {"x", "y", "z", NULL};

static const sn_option option_list[] = {
    {.name = "joint",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, joints),
     .unit = "JOINT",
     .help = "A joint's name or role, or elbows or knees. An axis of its own may follow, as in knees=z. "
             "Both elbows and knees if not given."},
    {.name = "axis",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(options, axis),
     .choices = axis_names,
     .help = "The curve to keep. If not given, it is the joint's axis that is nearest to its bend."},
    {.name = "tolerance",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(options, tolerance),
     .unit = "mm",
     .least = 0.001,
     .most = 1000,
     .help = "How far the joint of a nearly straight limb may move, to spare the bone above it some roll. "
             "If not given, 0.15% of the limb's length."},
    {.name = "max-roll",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(options, most_roll),
     .unit = "degrees",
     .initial = "180",
     .most = 180,
     .help = "The most that the shoulder or hip may roll. Where that is not enough, the elbow or knee moves."},
    SN_MAP_OPTION(options, map),
};

typedef struct choosing {
    sn_step *step;
    const options *given;
    const sn_character *character;
    sn_hierarchy tree;
    const sn_trs *rest;
    SN_LIST(sn_hinge_joint) joints;
} choosing;

/* Whether making the hinge turns a node in its parent. */
static bool disturbs(const sn_hierarchy *tree, const sn_hinge_joint *hinge, int node) {
    int parent = tree->parent[node];
    return node == hinge->upper || (parent != hinge->end && sn_hierarchy_contains(tree, hinge->upper, parent) &&
                                    sn_hierarchy_contains(tree, parent, hinge->end));
}

static bool add_joint(choosing *work, int node, int axis, sn_error *err) {
    const sn_scene *scene = work->step->document->scene;
    sn_chain chain;
    if (!sn_chain_around(scene, work->character, node, &chain, err)) return false;
    double length = sn_v3_distance(work->rest[chain.upper].position, work->rest[node].position) +
                    sn_v3_distance(work->rest[node].position, work->rest[chain.end].position);
    sn_hinge_joint added = {chain.upper,
                            node,
                            chain.end,
                            axis,
                            isnan(work->given->tolerance) ? USUAL_TOLERANCE * length
                                                          : work->given->tolerance / MILLIMETRES,
                            work->given->most_roll * SN_RADIANS};
    for (sn_hinge_joint *other = work->joints.items; other && other < work->joints.items + work->joints.count;
         other++) {
        if (other->joint == node) {
            *other = added;
            return true;
        }
        if (disturbs(&work->tree, other, node) || disturbs(&work->tree, &added, other->joint))
            return sn_fail(err, SN_ERR_INPUT,
                           "\"%s\" and \"%s\" cannot both be hinges, since one has to roll for the other",
                           scene->nodes.items[other->joint].name, scene->nodes.items[node].name);
    }
    SN_PUSH(work->step->arena, work->joints, added);
    return true;
}

static bool add_group(choosing *work, bool elbows, int axis, sn_error *err) {
    const sn_character *character = work->character;
    if (!character)
        return sn_fail(
            err, SN_ERR_INPUT,
            "sinew finds no elbows and knees here; name the joints with --joint, or see `sinew characterize`");
    const sn_limb *limb;
    for (int i = 0; (limb = sn_limb_at(character, i)); i++) {
        bool is_arm = limb->middle == character->joints.arms[SN_LEFT].middle ||
                      limb->middle == character->joints.arms[SN_RIGHT].middle;
        if (is_arm == elbows && !add_joint(work, limb->middle, axis, err)) return false;
    }
    return true;
}

static bool add_named(choosing *work, const char *text, sn_error *err) {
    sn_target_text target = sn_split_target(work->step->arena, text, (sn_text_list){0});
    int axis = target.ranges.count ? SN_NONE : work->given->axis;
    for (int i = 0; i < 3 && target.ranges.count; i++)
        if (sn_is_word(target.ranges.items[0], axis_names[i])) axis = i;
    if (target.ranges.count && axis == SN_NONE)
        return sn_fail(err, SN_ERR_USAGE, "in \"%s\", the axis has to be x, y or z", text);
    if (sn_is_word(target.name, "elbows") || sn_is_word(target.name, "knees"))
        return add_group(work, sn_is_word(target.name, "elbows"), axis, err);
    sn_int_list nodes = {0};
    bool added =
        sn_add_named_joints(work->step->arena, work->step->document->scene, work->character, target.name, &nodes, err);
    for (int i = 0; added && i < nodes.count; i++)
        added = add_joint(work, nodes.items[i], axis, err);
    return added;
}

static json_t *rounded(double value) {
    return sn_json_number(round(value * 100) / 100);
}

static void report(const choosing *work) {
    sn_step *step = work->step;
    const char **labels = sn_scene_node_labels(step->arena, step->document->scene);
    json_t *entries = json_array();
    json_object_set_new(step->result, "joints", entries);
    for (const sn_hinge_joint *at = work->joints.items; at && at < work->joints.items + work->joints.count; at++) {
        json_array_append_new(entries,
                              json_pack("{so ss so so sb}", "name", sn_json_text(labels[at->joint]), "axis",
                                        axis_names[at->axis], "moved_mm", rounded(at->moved * MILLIMETRES),
                                        "roll_degrees", rounded(at->roll / SN_RADIANS), "new_axes", at->has_new_axes));
        if (at->roll > UGLY_ROLL && at->most_roll >= SN_PI)
            sn_notes_add(step->notes, SN_NOTE_WARNING,
                         "\"%s\" bends sideways or backwards, and \"%s\" rolls by up to %.0f degrees to keep it in "
                         "place; --max-roll limits that",
                         labels[at->joint], labels[at->upper], at->roll / SN_RADIANS);
    }
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_scene *scene = step->document->scene;
    choosing work = {step, o, NULL, sn_hierarchy_of(step->arena, scene), sn_rest_pose(step->arena, scene)};
    if (!sn_step_find_character(step, o->map, &work.character, err)) return false;
    if (o->joints.count == 0 && !(add_group(&work, true, o->axis, err) && add_group(&work, false, o->axis, err)))
        return false;
    for (int i = 0; i < o->joints.count; i++)
        if (!add_named(&work, o->joints.items[i], err)) return false;
    if (work.joints.count == 0) return sn_fail(err, SN_ERR_INPUT, "it has no elbows");
    if (!sn_make_hinges(scene, work.joints.items, work.joints.count, err)) return false;
    report(&work);
    return true;
}

static void describe(const json_t *result, sn_buffer *out) {
    static const char *const headings[] = {"joint", "axis", "moved mm", "roll", "pre-rotation"};
    const json_t *joints = json_object_get(result, "joints");
    sn_table table = {.arena = out->arena, .columns = "llrrl"};
    for (int i = 0; i < SN_COUNT(headings); i++)
        sn_table_add(&table, headings[i]);
    for (size_t i = 0; i < json_array_size(joints); i++) {
        const json_t *joint = json_array_get(joints, i);
        sn_table_add(&table, json_string_value(json_object_get(joint, "name")));
        sn_table_add(&table, json_string_value(json_object_get(joint, "axis")));
        sn_table_add_number(&table, json_number_value(json_object_get(joint, "moved_mm")), 2);
        sn_table_add_number(&table, json_number_value(json_object_get(joint, "roll_degrees")), 1);
        sn_table_add(&table, json_is_true(json_object_get(joint, "new_axes")) ? "changed" : "kept");
    }
    sn_table_write(out, &table, 0);
}

const sn_op sn_hinge_op = {
    .name = "hinge",
    .summary = "Leave elbows and knees with one rotation curve",
    .help =
        "The shoulder or hip rolls to make up for the other two, so joints stay in place. Hands, feet, twist joints "
        "and other children keep their orientation.\n"
        "Where the bend is not about one of the joint's own axes, its pre- and post-rotation take up the rest. Those "
        "belong to the joint, so all takes are edited.",
    .example = "sinew hinge walk.fbx -o walk_hinged.fbx\n"
               "sinew hinge walk.fbx --joint elbows=y --joint knees=x -o walk_hinged.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
