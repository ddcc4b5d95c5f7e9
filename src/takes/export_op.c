#include "takes/ops.h"

#include "formats/document.h"
#include "op/node_choice.h"
#include "scene/hierarchy.h"
#include "takes/bake.h"
#include "takes/bare_skeleton.h"
#include "takes/each_take.h"
#include "takes/summary.h"
#include "takes/timing.h"

typedef struct options {
    sn_text_list takes;
    const char *root;
    double fps;
    bool keep_start;
} options;

static const sn_option option_list[] = {
    SN_TAKE_OPTION(options, takes),
    {.name = "root",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, root),
     .unit = "NODE",
     .help = "Only the skeleton from this node down, for a file with several characters."},
    {.name = "fps",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(options, fps),
     .unit = "rate",
     .least = 1,
     .most = 1000,
     .help = "Bake at this rate, in place of the file's own."},
    {.name = "keep-start",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, keep_start),
     .help = "Keep each take's frame numbers, and do not start it at 0."},
};

/* Without joints, as in a door or a vehicle, whatever is animated stands in for them. */
static bool *find_skeleton(sn_arena *arena, const sn_scene *scene, int root) {
    sn_hierarchy tree = sn_hierarchy_of(arena, scene);
    bool *is_member = SN_ARRAY(arena, bool, tree.count), has_joints = false;
    for (int node = 0; node < tree.count; node++) {
        bool is_wanted = root == SN_NONE || sn_hierarchy_contains(&tree, root, node);
        is_member[node] = is_wanted && scene->nodes.items[node].kind == SN_NODE_JOINT;
        has_joints |= is_member[node];
    }
    const bool *is_keyed = sn_keyed_nodes(scene);
    bool found = has_joints;
    for (int node = 0; node < tree.count && !has_joints; node++) {
        is_member[node] = root == SN_NONE ? is_keyed[node] : node == root;
        found |= is_member[node];
    }
    return found ? is_member : NULL;
}

static sn_track_list rest_pose(sn_arena *arena, const sn_scene *scene, const bool *removed) {
    static const sn_channel channels[] = {SN_CHANNEL_TRANSLATION, SN_CHANNEL_EULER, SN_CHANNEL_SCALE};
    sn_track_list pose = {0};
    for (int node = 0; node < scene->nodes.count; node++)
        for (int i = 0; i < SN_COUNT(channels) && !removed[node] && scene->nodes.items[node].kind != SN_NODE_TIP; i++)
            SN_PUSH(arena, pose, sn_rest_track(scene, node, channels[i], 0));
    return pose;
}

static void drop_tracks(sn_take *take, const bool *removed, sn_notes *notes) {
    for (sn_layer *layer = take->layers.items; layer < take->layers.items + take->layers.count; layer++) {
        int kept = 0;
        for (int index = 0; index < layer->tracks.count; index++) {
            sn_track track = layer->tracks.items[index];
            if (track.channel == SN_CHANNEL_MORPH)
                sn_notes_add(notes, SN_NOTE_DROPPED, "blend shape curves, which need their meshes");
            else if (track.channel != SN_CHANNEL_LENS && !removed[track.node])
                layer->tracks.items[kept++] = track;
        }
        layer->tracks.count = kept;
    }
    take->cuts.count = 0;
}

static bool prepare_take(sn_step *step, const options *o, sn_take *take, sn_rate rate, sn_track_list pose,
                         sn_error *err) {
    sn_scene *scene = step->document->scene;
    if (!sn_take_bake(scene, take, rate, step->notes, err)) return false;
    sn_ticks start = o->keep_start ? sn_frame_to_ticks(rate, llround(sn_ticks_to_frames(rate, take->start))) : 0;
    sn_take_shift(scene->arena, take, start - take->start);
    sn_take_hold(scene->arena, take, pose);
    return true;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_scene *scene = step->document->scene;
    sn_int_list chosen;
    if (!sn_choose_takes_to_edit(step, o->takes, &chosen, err)) return false;
    int root = o->root ? sn_named_node(step->arena, scene, o->root, err) : SN_NONE;
    if (o->root && root == SN_NONE) return false;
    sn_keep_takes(scene, chosen);
    const bool *skeleton = find_skeleton(step->arena, scene, root);
    if (!skeleton) return sn_fail(err, SN_ERR_INPUT, "it holds no joint and no animated node to export");

    /* What a take leaves alone must be keyed before the bind pose becomes the rest pose. */
    sn_bareness bare = sn_plan_bare_skeleton(scene, skeleton);
    sn_track_list pose = rest_pose(step->arena, scene, bare.removed);
    sn_rate rate = isnan(o->fps) ? scene->rate : sn_rate_from_typed(o->fps);
    for (int i = 0; i < scene->takes.count; i++) {
        if (!step->host->progress(step->host->self, (double)i / scene->takes.count, err)) return false;
        drop_tracks(&scene->takes.items[i], bare.removed, step->notes);
        if (!prepare_take(step, o, &scene->takes.items[i], rate, pose, err)) return false;
    }
    sn_make_bare(scene, &bare);
    scene->rate = rate;
    sn_summarize_scene(step->result, scene);
    return true;
}

const sn_op sn_export_op = {
    .name = "export",
    .summary = "Save each take as a bare, baked skeleton file for an engine",
    .help = "Writes a file for each chosen take, with the take's name in place of {take} in the output. All the files "
            "are written, or none.\n"
            "Each holds the joints, what is above them, their sockets and the take's events, and no mesh or camera. "
            "Every joint is keyed, from frame 0 to a whole frame.",
    .example = "sinew export shoot.fbx -o 'clips/{take}.fbx'\n"
               "sinew export duel.fbx --take 'Parry*' --root guard:Hips --fps 30 -o 'guard_{take}.glb'",
    .one_take_a_file = true,
    .revision = 2,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = sn_describe_takes,
};
