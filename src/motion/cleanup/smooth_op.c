#include "motion/cleanup/ops.h"

#include "formats/document.h"
#include "motion/cleanup/findings.h"
#include "motion/edit/ranges.h"
#include "op/node_choice.h"
#include "solve/low_pass.h"
#include "takes/each_take.h"
#include "takes/summary.h"

enum { ONLY_ROTATION, ONLY_POSITION };

typedef struct options {
    double cutoff;
    sn_text_list joints, branches, ranges, takes;
    int only;
    sn_time blend;
    const char *sets;
} options;

static const char *const channel_names[] = {"rotation", "position", NULL};

static const sn_option option_list[] = {
    {.name = "cutoff",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(options, cutoff),
     .unit = "Hz",
     .initial = "6",
     .least = 0.01,
     .most = 1000,
     .help = "Faster motion than this is taken out. Lower is smoother."},
    SN_NODES_OPTION(options, joints, false, "Only the nodes with this name, pattern or set."),
    {.name = "under",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, branches),
     .unit = "NAME",
     .help = "Likewise, with all that hangs from them."},
    {.name = "only",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(options, only),
     .choices = channel_names,
     .help = "Leave the other as it is."},
    {.name = "range",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, ranges),
     .unit = "RANGE",
     .help = "Only these frames."},
    SN_BLEND_OPTION(options, blend, "0.2s", "The time to ease in before each range and out after it."),
    SN_TAKE_OPTION(options, takes),
    SN_SETS_OPTION(options, sets),
};

typedef struct plan {
    const options *given;
    unsigned char *channels; /* SN_MOVES_POSITION and SN_MOVES_ROTATION for each node */
    double blend;
} plan;

/* The numbers of a local transform. A quaternion's are smooth, unlike angles, once their sign is. */
static double *part_of(sn_local *local, int part) {
    return part < 3 ? &local->position.at[part] : &local->rotation.at[part - 3];
}

static void smooth_locals(sn_arena *arena, sn_local *locals, int count, unsigned char channels, double cutoff,
                          const double *weights) {
    double *values = SN_ARRAY_UNSET(arena, double, count);
    for (int frame = 1; frame < count; frame++)
        locals[frame].rotation = sn_q_nearest(locals[frame].rotation, locals[frame - 1].rotation);
    for (int part = 0; part < 7; part++) {
        if (!(channels & (part < 3 ? SN_MOVES_POSITION : SN_MOVES_ROTATION))) continue;
        for (int frame = 0; frame < count; frame++)
            values[frame] = *part_of(&locals[frame], part);
        sn_low_pass(arena, values, count, cutoff);
        for (int frame = 0; frame < count; frame++)
            *part_of(&locals[frame], part) = sn_lerp(*part_of(&locals[frame], part), values[frame], weights[frame]);
    }
}

static bool smooth_take(sn_step *step, sn_take *take, const void *given, json_t *findings, sn_error *err) {
    const plan *p = given;
    sn_scene *scene = step->document->scene;
    sn_pose_edit edit;
    sn_frame_runs runs;
    if (!sn_resolve_runs(step->arena, take, scene->rate, p->given->ranges, &runs, err) ||
        !sn_pose_edit_begin(&edit, scene, take, NULL, err))
        return false;
    int count = edit.frames.count;
    const double *weights = sn_run_weights(edit.arena, count, runs, p->blend);
    const unsigned char *moves = sn_pose_edit_moves(&edit, &edit.before);
    sn_local *locals = SN_ARRAY_UNSET(edit.arena, sn_local, count);
    double moved = 0;
    for (int place = 0; place < edit.tree.count; place++) {
        int node = edit.tree.order[place], parent = edit.tree.parent[node];
        for (int frame = 0; frame < count; frame++)
            locals[frame] = sn_pose_local(sn_poses_frame(&edit.before, frame), parent, node);
        sn_arena *scratch = sn_arena_child(edit.arena);
        smooth_locals(scratch, locals, count, p->channels[node] & moves[node], p->given->cutoff * edit.step, weights);
        sn_arena_free(scratch);
        for (int frame = 0; frame < count; frame++) {
            sn_trs *pose = sn_poses_frame(&edit.after, frame);
            sn_vec3 was = pose[node].position;
            sn_pose_attach(pose, parent, node, (sn_local){locals[frame].position, sn_q_unit(locals[frame].rotation)});
            moved = fmax(moved, sn_v3_distance(was, pose[node].position));
        }
    }
    sn_report_number(findings, "nodes_keyed", sn_pose_edit_commit(&edit));
    sn_report_millimetres(findings, "moved_mm", moved);
    return true;
}

static bool choose_channels(sn_step *step, const options *o, unsigned char *channels, sn_error *err) {
    const sn_scene *scene = step->document->scene;
    sn_int_list joints, branches;
    if (!sn_choose_nodes(step, scene, o->joints, o->sets, &joints, err) ||
        !sn_choose_nodes(step, scene, o->branches, o->sets, &branches, err))
        return false;
    unsigned char wanted =
        (o->only == ONLY_POSITION ? 0 : SN_MOVES_ROTATION) | (o->only == ONLY_ROTATION ? 0 : SN_MOVES_POSITION);
    sn_hierarchy tree = sn_hierarchy_of(step->arena, scene);
    for (int i = 0; i < branches.count; i++)
        channels[branches.items[i]] = wanted;
    for (int place = 0; place < tree.count; place++) {
        int node = tree.order[place];
        if (o->joints.count + o->branches.count == 0) channels[node] = wanted;
        if (tree.parent[node] != SN_NONE) channels[node] |= channels[tree.parent[node]];
    }
    for (int i = 0; i < joints.count; i++)
        channels[joints.items[i]] = wanted;
    return true;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    const sn_scene *scene = step->document->scene;
    plan p = {o, SN_ARRAY(step->arena, unsigned char, scene->nodes.count)};
    double fastest = sn_rate_fps(scene->rate) / 2;
    if (o->cutoff >= fastest)
        return sn_fail(err, SN_ERR_INPUT, "at %.5g fps it holds nothing faster than %.5g Hz; give a lower --cutoff",
                       2 * fastest, fastest);
    return sn_resolve_length(&o->blend, "blend", scene->rate, &p.blend, err) &&
           choose_channels(step, o, p.channels, err) && sn_edit_takes(step, o->takes, smooth_take, &p, err);
}

static void describe(const json_t *result, sn_buffer *out) {
    static const sn_take_column columns[] = {{"nodes_keyed", "nodes keyed"}, {"moved_mm", "moved mm", 1}};
    sn_describe_take_columns(result, columns, SN_COUNT(columns), out);
}

const sn_op sn_smooth_op = {
    .name = "smooth",
    .summary = "Take jitter out of rotations and positions",
    .help = "A Butterworth filter runs forwards and backwards, so nothing lags. Its cutoff is in hertz, and so means "
            "the same at any frame rate. The first and last frames stay as they are.",
    .example = "sinew smooth take.fbx -o take_smooth.fbx\n"
               "sinew smooth take.fbx --under LeftHand --range 100..180 --cutoff 3 -o take_smooth.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
