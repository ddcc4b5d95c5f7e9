/* Keys poses from the library, and mirrors the one that shows. */
#include "animate/ops.h"

#include "animate/keys.h"
#include "animate/moments.h"
#include "animate/pose/library.h"
#include "animate/pose/mirror.h"
#include "animate/shapes.h"
#include "base/text.h"
#include "formats/document.h"

enum { MOST_NAMES_LISTED = 8 };

typedef struct options {
    sn_text_list poses, takes, rigs;
    sn_numbers weights;
    sn_knob_choice choice;
    sn_when when;
    const char *layer;
    int shape, ease;
    bool mirror, extend;
} options;

/* The poses' weighted mean for one knob. */
typedef struct goal {
    sn_pose_value mean;
    double weight, heaviest;
} goal;

typedef struct posing {
    const options *o;
    sn_knob_list knobs;
    sn_pose_mirror *mirror; /* or NULL */
    sn_map goal_of_knob;
    SN_LIST(goal) goals;
} posing;

static bool is_discrete(const sn_scene *scene, const sn_knob *knob) {
    sn_track track = sn_knob_track(knob);
    return sn_track_is_discrete(scene, &track);
}

static void add_to_goal(const sn_scene *scene, goal *g, const sn_pose_value *value, double weight) {
    double share = g->weight > 0 ? weight / (g->weight + weight) : 1;
    if (is_discrete(scene, &value->knob)) share = weight >= g->heaviest;
    g->mean.value = sn_v3_lerp(g->mean.value, value->value, share);
    if (value->knob.channel == SN_CHANNEL_EULER)
        g->mean.rotation = g->weight > 0 ? sn_q_slerp(g->mean.rotation, value->rotation, share) : value->rotation;
    g->weight += weight;
    g->heaviest = fmax(g->heaviest, weight);
}

/* With no names, a pose must not land on several characters at once. */
static bool check_one_character(const sn_desk *desk, sn_pose pose, const char *path, sn_error *err) {
    const sn_node *nodes = desk->scene->nodes.items;
    sn_map by_name = {0};
    for (int index = 0; index < pose.count; index++) {
        int node = pose.items[index].knob.node;
        const char *name = sn_name_without_namespace(nodes[node].name);
        int other = sn_map_get_text(&by_name, name);
        if (other != SN_NONE && !sn_text_equal(nodes[other].name, nodes[node].name))
            return sn_fail(err, SN_ERR_INPUT, "%s fits both %s and %s; choose with --node '%s*'", path,
                           nodes[other].name, nodes[node].name,
                           sn_name_prefix(desk->step->arena, nodes[nodes[node].name == name ? other : node].name));
        sn_map_put_text(desk->step->arena, &by_name, name, node);
    }
    return true;
}

static bool fail_for_no_fit(const sn_desk *desk, json_t *file, const char *path, sn_error *err) {
    json_t *names = sn_json_own(desk->step->arena, sn_pose_node_names(file));
    return sn_fail(err, SN_ERR_INPUT, "%s holds nothing for the chosen nodes and channels; it is for %s", path,
                   sn_names_in_words(desk->step->arena, names, MOST_NAMES_LISTED));
}

static bool add_pose(const sn_desk *desk, posing *work, const char *path, double weight, sn_error *err) {
    sn_step *step = desk->step;
    json_t *file = sn_step_read_pose(step, path, err);
    if (!file) return false;
    sn_text_list unused = {0};
    sn_pose all = sn_pose_from_json(desk, file, &unused), pose = {0};
    for (const sn_pose_value *value = all.items; value && value < all.items + all.count; value++) {
        const sn_knob *knob = work->mirror ? sn_mirrored_knob(work->mirror, &value->knob) : &value->knob;
        if (!knob)
            SN_PUSH(step->arena, unused,
                    sn_text_format(step->arena, "%s.%s", desk->labels[value->knob.node], value->knob.name));
        if (knob && sn_map_get(&work->goal_of_knob, sn_knob_key(knob)) != SN_NONE)
            SN_PUSH(step->arena, pose, work->mirror ? sn_mirrored_value(work->mirror, value, knob) : *value);
    }
    if (pose.count == 0) return fail_for_no_fit(desk, file, path, err);
    if (work->o->choice.nodes.count == 0 && !check_one_character(desk, pose, path, err)) return false;
    for (int index = 0; index < pose.count && weight > 0; index++)
        add_to_goal(desk->scene,
                    &work->goals.items[sn_map_get(&work->goal_of_knob, sn_knob_key(&pose.items[index].knob))],
                    &pose.items[index], weight);
    for (int index = 0; index < unused.count; index++)
        json_array_append_new(json_object_get(step->result, "unused"), sn_json_text(unused.items[index]));
    if (unused.count > 0)
        sn_notes_add(step->notes, SN_NOTE_WARNING, "%s: the scene has no place for %s", path,
                     sn_text_join(step->arena, unused.items, unused.count, MOST_NAMES_LISTED));
    return true;
}

/* Rises over `ease` frames from each end of a range that the take goes on past. */
static double eased(const sn_sitting *sitting, const options *o, sn_frames frames, int frame) {
    if (o->ease <= 0 || frames.count == 1) return 1;
    double in = frames.times[0] > sitting->take->start ? frame + 1 : INFINITY;
    double out = frames.times[frames.count - 1] < sitting->take->stop ? frames.count - frame : INFINITY;
    return sn_smoothstep(0, o->ease + 1, fmin(fmin(in, out), o->ease + 1));
}

static void move_towards(const sn_scene *scene, sn_knob_run *run, int frame, const sn_pose_value *value, double share) {
    if (is_discrete(scene, &run->knob)) share = share >= 0.5;
    if (run->rotations) {
        run->rotations[frame] = sn_q_slerp(run->rotations[frame], value->rotation, share);
        return;
    }
    const sn_rig_attribute *attribute = run->knob.attribute;
    sn_vec3 *now = &run->values[frame], wanted = value->value;
    if (run->knob.channel == SN_CHANNEL_EULER)
        wanted = sn_euler_from_quat(value->rotation, scene->nodes.items[run->knob.node].transform.order, *now);
    if (attribute) wanted.x = sn_clamp(wanted.x, attribute->least, attribute->most);
    for (int part = 0; part < 3; part++)
        if (!run->knob.parts || run->knob.parts & 1U << part)
            now->at[part] = sn_lerp(now->at[part], wanted.at[part], share);
}

static sn_knob_run mirrored_run(const sn_sitting *sitting, const posing *work, sn_sampler *sampler, const sn_knob *knob,
                                const sn_knob *image, sn_frames frames) {
    sn_knob_run source = sn_knob_sample(sitting->scratch, sampler, knob, frames, false);
    sn_knob_run run = sn_knob_sample(sitting->scratch, sampler, image, frames, false);
    for (int frame = 0; frame < frames.count; frame++) {
        sn_pose_value value = {*knob};
        if (source.rotations) value.rotation = source.rotations[frame];
        if (source.values) value.value = source.values[frame];
        value = sn_mirrored_value(work->mirror, &value, image);
        move_towards(sitting->desk->scene, &run, frame, &value, eased(sitting, work->o, frames, frame));
    }
    return run;
}

static bool pose_take(sn_sitting *sitting, void *context, sn_error *err) {
    const posing *work = context;
    const options *o = work->o;
    sn_scene *scene = sitting->desk->scene;
    sn_frames frames;
    if (!sn_when_frames(sitting->scratch, &o->when, sitting->take, scene->rate, o->extend, 1, &frames, err))
        return false;
    sn_keyer *keyer = sn_keyer_new(sitting->scratch, scene, sitting->take, sitting->layer);
    for (int index = 0; index < work->goals.count; index++)
        if (work->knobs.items[index].channel == SN_CHANNEL_EULER && work->knobs.items[index].parts)
            sn_keyer_use_angles(keyer, work->knobs.items[index].node);
    sn_sampler *sampler = sn_sampler_new(sitting->scratch, scene, sitting->take);
    sn_knob_runs runs = {0};
    for (int index = 0; index < work->knobs.count; index++) {
        const sn_knob *knob = &work->knobs.items[index];
        const goal *g = work->goals.count ? &work->goals.items[index] : NULL;
        const sn_knob *image = g ? NULL : sn_mirrored_knob(work->mirror, knob);
        if (image && !image->is_locked && !sn_desk_is_driven(sitting->desk, image->node) &&
            (image->node != knob->node || image->index != knob->index || sn_channel_is_transform(knob->channel)))
            SN_PUSH(sitting->scratch, runs, mirrored_run(sitting, work, sampler, knob, image, frames));
        if (!g || g->weight == 0) continue;
        sn_knob_run run = sn_knob_sample(sitting->scratch, sampler, knob, frames, knob->parts);
        for (int frame = 0; frame < frames.count; frame++)
            move_towards(scene, &run, frame, &g->mean, fmin(g->weight, 1) * eased(sitting, o, frames, frame));
        SN_PUSH(sitting->scratch, runs, run);
    }
    return sn_sitting_key(sitting, runs, frames, sn_shape_from_option(o->shape), o->when.frame.text, err);
}

static bool run_apply(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    posing work = {o};
    sn_desk desk;
    if (o->weights.count > 0 && o->weights.count != o->poses.count)
        return sn_fail(err, SN_ERR_USAGE, "there are %d poses and %d weights; give one for each", o->poses.count,
                       o->weights.count);
    if (!sn_desk_open(step, o->rigs, &desk, err) || !sn_choose_knobs(&desk, &o->choice, &work.knobs, err)) return false;
    if (o->mirror) work.mirror = sn_pose_mirror_new(&desk);
    for (int index = 0; index < work.knobs.count; index++) {
        sn_map_put(step->arena, &work.goal_of_knob, sn_knob_key(&work.knobs.items[index]), index);
        SN_PUSH(step->arena, work.goals, (goal){0});
    }
    json_object_set_new(step->result, "unused", json_array());
    for (int index = 0; index < o->poses.count; index++)
        if (!add_pose(&desk, &work, o->poses.items[index], o->weights.count ? o->weights.values[index] : 1, err))
            return false;
    sn_require_take(desk.scene);
    return sn_desk_each_take(&desk, o->takes, o->layer, pose_take, &work, err);
}

static bool run_mirror(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    posing work = {o};
    sn_desk desk;
    if (!sn_desk_open(step, o->rigs, &desk, err) || !sn_choose_knobs(&desk, &o->choice, &work.knobs, err)) return false;
    work.mirror = sn_pose_mirror_new(&desk);
    for (int index = 0; index < work.knobs.count; index++)
        if (work.knobs.items[index].parts)
            return sn_fail(err, SN_ERR_USAGE, "one axis has no mirror image of its own; choose all of %s",
                           work.knobs.items[index].name);
    work.knobs = sn_knobs_of_a_pose(&desk, work.knobs, o->choice.channels.count > 0);
    sn_require_take(desk.scene);
    return sn_desk_each_take(&desk, o->takes, o->layer, pose_take, &work, err);
}

#define SHARED_OPTIONS                                                                                                 \
    SN_KNOB_OPTIONS(options, choice, false),                                                                           \
        SN_WHEN_OPTIONS(options, when, "Set one key here.",                                                            \
                        "Replace these frames, and change no other. The whole take by default."),                      \
        {.name = "ease",                                                                                               \
         .type = SN_OPTION_INT,                                                                                        \
         .offset = offsetof(options, ease),                                                                            \
         .unit = "frames",                                                                                             \
         .initial = "0",                                                                                               \
         .most = 1e6,                                                                                                  \
         .help = "Blend in and out over so many frames within the range."},                                            \
        SN_SHAPE_OPTION(options, shape), SN_LAYER_OPTION(options, layer),                                              \
        {.name = "extend",                                                                                             \
         .type = SN_OPTION_FLAG,                                                                                       \
         .offset = offsetof(options, extend),                                                                          \
         .help = "Lengthen the take if the keys lie outside it."},                                                     \
        SN_TAKE_OPTION(options, takes), SN_RIG_FILES_OPTION(options, rigs)

static const sn_option apply_options[] = {
    {.name = "pose",
     .type = SN_OPTION_FILES,
     .offset = offsetof(options, poses),
     .required = true,
     .unit = "FILE",
     .help = "A pose of the library; its extension may be left out. Several are blended."},
    {.name = "weights",
     .type = SN_OPTION_NUMBERS,
     .offset = offsetof(options, weights),
     .most = 1,
     .help = "One for each pose. What they lack of 1 is left to the pose that shows now."},
    {.name = "mirror", .type = SN_OPTION_FLAG, .offset = offsetof(options, mirror), .help = "Apply its mirror image."},
    SHARED_OPTIONS,
};

static const sn_option mirror_options[] = {SHARED_OPTIONS};

const sn_op sn_pose_apply_op = {
    .name = "pose apply",
    .summary = "Key a pose from the library, or a blend of several",
    .help =
        "A pose fits nodes by name, under any namespace and in any format, units and up axis. --node and --channel "
        "choose what receives it. Poses that share a channel are averaged there, and a switch takes the heaviest one's "
        "value.",
    .example =
        "sinew pose apply shot.fbx --pose poses/fist --at 12 -o shot.fbx\n"
        "sinew pose apply shot.fbx --pose poses/fist --mirror --weights 0.6 --range 10..40 --ease 4 -o shot.fbx\n"
        "sinew pose apply chute.fbx --pose poses/gale --group wind -o chute.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = apply_options,
    .option_count = SN_COUNT(apply_options),
    .options_size = sizeof(options),
    .run = run_apply,
    .describe = sn_describe_keying,
};

const sn_op sn_pose_mirror_op = {
    .name = "pose mirror",
    .summary = "Mirror the pose of some controls or joints",
    .help =
        "Each chosen node gives its twin its mirror image, whatever their axes. So choosing one arm copies it to the "
        "other, and choosing both swaps them. A node in the middle is flipped.",
    .example = "sinew pose mirror shot.fbx --at 12 -o shot.fbx\nsinew pose mirror shot.fbx --node 'LeftHand*' --range "
               "10..40 -o shot.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = mirror_options,
    .option_count = SN_COUNT(mirror_options),
    .options_size = sizeof(options),
    .run = run_mirror,
    .describe = sn_describe_keying,
};
