/* What a manipulator does: a change stated in the world becomes keys on each node's own channels. */
#include "animate/ops.h"

#include "animate/channels.h"
#include "animate/keys.h"
#include "animate/moments.h"
#include "animate/shapes.h"
#include "formats/document.h"
#include "op/node_choice.h"
#include "scene/hierarchy.h"

typedef struct options {
    sn_text_list nodes, takes, rigs;
    sn_numbers by, turn, scale;
    sn_when when;
    const char *layer, *sets_file;
    int shape;
} options;

static const sn_option option_list[] = {
    SN_NODES_OPTION(options, nodes, true, SN_KNOB_NODES_HELP),
    SN_SETS_OPTION(options, sets_file),
    {.name = "by",
     .type = SN_OPTION_NUMBERS,
     .offset = offsetof(options, by),
     .unit = "metres",
     .least = -1e6,
     .most = 1e6,
     .help = "Move them by X,Y,Z in the world, with Y up."},
    {.name = "turn",
     .type = SN_OPTION_NUMBERS,
     .offset = offsetof(options, turn),
     .unit = "degrees",
     .least = -180,
     .most = 180,
     .help = "Turn each on its spot about the world's direction X,Y,Z, whose length is the angle."},
    {.name = "scale",
     .type = SN_OPTION_NUMBERS,
     .offset = offsetof(options, scale),
     .least = -1e6,
     .most = 1e6,
     .help = "Multiply each one's scale by X,Y,Z, along its own axes."},
    SN_WHEN_OPTIONS(options, when, "Set one key here.", "Change each of these frames, and no other."),
    SN_SHAPE_OPTION(options, shape),
    SN_LAYER_OPTION(options, layer),
    SN_TAKE_OPTION(options, takes),
    SN_RIG_FILES_OPTION(options, rigs),
};

typedef struct moving {
    const options *o;
    sn_knob_list knobs;
} moving;

static sn_vec3 vector_of(sn_numbers numbers) {
    return sn_v3(numbers.values[0], numbers.values[1], numbers.values[2]);
}

/* A node below another that moves would otherwise go twice as far. */
static void drop_passengers(const sn_desk *desk, sn_knob_list *knobs) {
    sn_hierarchy tree = sn_hierarchy_of(desk->step->arena, desk->scene);
    bool *travels = SN_ARRAY(desk->step->arena, bool, tree.count);
    for (int index = 0; index < knobs->count; index++)
        travels[knobs->items[index].node] |= knobs->items[index].channel == SN_CHANNEL_TRANSLATION;
    for (int place = 0; place < tree.count; place++)
        if (tree.parent[tree.order[place]] != SN_NONE)
            travels[tree.order[place]] |= travels[tree.parent[tree.order[place]]];
    int kept = 0;
    for (int index = 0; index < knobs->count; index++) {
        int parent = tree.parent[knobs->items[index].node];
        if (knobs->items[index].channel != SN_CHANNEL_TRANSLATION || parent == SN_NONE || !travels[parent])
            knobs->items[kept++] = knobs->items[index];
    }
    knobs->count = kept;
}

/* `parent` leads from the space of the node's channels to metres with Y up. */
static void change(const options *o, const sn_node *node, const sn_affine *parent, sn_knob_run *run, int frame) {
    if (run->knob.channel == SN_CHANNEL_SCALE) {
        run->values[frame] = sn_v3_mul(run->values[frame], vector_of(o->scale));
    } else if (run->knob.channel == SN_CHANNEL_TRANSLATION) {
        sn_affine inverse = sn_affine_inverse(parent);
        run->values[frame] = sn_v3_add(run->values[frame], sn_affine_vector(&inverse, vector_of(o->by)));
    } else {
        sn_quat outer =
            sn_q_mul(sn_affine_to_trs(parent).rotation, sn_euler_to_quat(node->transform.pre_rotation, SN_XYZ));
        sn_vec3 turn = sn_q_unrotate(outer, sn_v3_scale(vector_of(o->turn), SN_RADIANS));
        run->rotations[frame] = sn_q_mul(sn_q_from_turn(turn), run->rotations[frame]);
    }
}

static bool move_in_take(sn_sitting *sitting, void *context, sn_error *err) {
    const moving *work = context;
    const options *o = work->o;
    const sn_scene *scene = sitting->desk->scene;
    sn_frames frames;
    if (!sn_when_frames(sitting->scratch, &o->when, sitting->take, scene->rate, false, 1, &frames, err)) return false;
    sn_sampler *sampler = sn_sampler_new(sitting->scratch, scene, sitting->take);
    sn_knob_runs runs = {0};
    for (int index = 0; index < work->knobs.count; index++)
        SN_PUSH(sitting->scratch, runs,
                sn_knob_sample(sitting->scratch, sampler, &work->knobs.items[index], frames, false));
    sn_affine *world = SN_ARRAY(sitting->scratch, sn_affine, scene->nodes.count);
    sn_affine to_metres = sn_space_to_canonical(&scene->space);
    for (int frame = 0; frame < frames.count; frame++) {
        sn_sampler_world(sampler, frames.times[frame], world);
        for (int index = 0; index < runs.count; index++) {
            const sn_node *node = &scene->nodes.items[runs.items[index].knob.node];
            sn_affine parent = node->parent == SN_NONE ? to_metres : sn_affine_mul(&to_metres, &world[node->parent]);
            change(o, node, &parent, &runs.items[index], frame);
        }
    }
    return sn_sitting_key(sitting, runs, frames, sn_shape_from_option(o->shape), o->when.frame.text != NULL, err);
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    const struct {
        const char *option, *channel;
        int count;
    } changes[] = {
        {"by", "translate", o->by.count}, {"turn", "rotate", o->turn.count}, {"scale", "scale", o->scale.count}};
    sn_knob_choice choice = {o->nodes, .sets_file = o->sets_file};
    for (int index = 0; index < SN_COUNT(changes); index++) {
        if (changes[index].count == 0) continue;
        if (changes[index].count != 3)
            return sn_fail(err, SN_ERR_USAGE, "--%s takes three numbers, as in 1,2,1", changes[index].option);
        SN_PUSH(step->arena, choice.channels, changes[index].channel);
    }
    if (choice.channels.count == 0) return sn_fail(err, SN_ERR_USAGE, "say how, with --by, --turn or --scale");
    if (!o->when.frame.text && !o->when.range.text)
        return sn_fail(err, SN_ERR_USAGE, "say when, with --at or --range; start..end is the whole take");
    sn_require_take(step->document->scene);
    sn_desk desk;
    sn_knob_list named;
    moving work = {o};
    if (!sn_desk_open(step, o->rigs, &desk, err) || !sn_choose_knobs(&desk, &choice, &named, err)) return false;
    for (int index = 0; index < named.count; index++) /* an attribute may be called "scale" too */
        if (sn_channel_is_transform(named.items[index].channel)) SN_PUSH(step->arena, work.knobs, named.items[index]);
    drop_passengers(&desk, &work.knobs);
    return sn_desk_each_take(&desk, o->takes, o->layer, move_in_take, &work, err);
}

const sn_op sn_key_move_op = {
    .name = "key move",
    .summary = "Move or turn controls or joints in the world, and key them",
    .help = "It does what dragging a gizmo does, whatever a node's parent, space, axes and units. A node below "
            "another that is moved only rides along, but every node turns, so a chain curls.",
    .example = "sinew key move shot.fbx --node left_hand_ik --by 0,0.1,0 --at 20 -o shot.fbx\n"
               "sinew key move shot.fbx --node Head --turn 0,30,0 --range 10..40 --layer Polish -o shot.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = sn_describe_keying,
};
