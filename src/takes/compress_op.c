#include "takes/ops.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "formats/document.h"
#include "formats/snclip/encode.h"
#include "formats/snclip/snclip.h"
#include "op/take_choice.h"
#include "runtime/sinew_clip.h"
#include "scene/convert.h"
#include "scene/hierarchy.h"

#define MILLIMETRE 0.001
#define VISIBLE_SHEAR 1e-3

typedef struct options {
    const char *take, *skeleton;
    double tolerance, reach;
} options;

static const sn_option option_list[] = {
    {.name = "take",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, take),
     .unit = "NAME",
     .help = "The take, if the file has several."},
    {.name = "tolerance",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(options, tolerance),
     .unit = "mm",
     .initial = "0.1",
     .least = 0.001,
     .most = 1000,
     .help = "How far a point near a joint may be from its place, at any frame."},
    {.name = "reach",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(options, reach),
     .unit = "mm",
     .initial = "30",
     .least = 0.1,
     .most = 1000000,
     .help = "How far from its joint such a point lies. Raise it for large rigid pieces."},
    {.name = "shared-skeleton",
     .type = SN_OPTION_FILE,
     .offset = offsetof(options, skeleton),
     .unit = "FILE",
     .help = "Share the skeleton that this .snclip holds, and store none."},
};

static const sn_take *choose_take(sn_arena *arena, const sn_scene *scene, const char *name, sn_error *err) {
    sn_int_list chosen;
    if (!sn_choose_takes(arena, scene, (sn_text_list){&name, name != NULL}, &chosen, err)) return NULL;
    sn_text_list moving = {0};
    const sn_take *take = &scene->takes.items[chosen.items[0]];
    for (int index = 0; index < chosen.count; index++) {
        if (!sn_take_has_tracks(&scene->takes.items[chosen.items[index]])) continue;
        take = &scene->takes.items[chosen.items[index]];
        SN_PUSH(arena, moving, sn_text_printable(arena, take->name));
    }
    if (moving.count <= 1) return take;
    sn_error_set(err, SN_ERR_USAGE, "a clip holds one take; choose one of %s with --take, or put {take} in the output",
                 sn_text_join(arena, moving.items, moving.count, 8));
    return NULL;
}

/* Marks what a take moves, and notes the curves that a clip has no room for. */
static bool *moved_nodes(sn_step *step, const sn_scene *scene, const sn_take *take) {
    bool *is_moved = SN_ARRAY(step->arena, bool, scene->nodes.count);
    for (int layer = 0; layer < take->layers.count; layer++)
        for (int index = 0; index < take->layers.items[layer].tracks.count; index++) {
            const sn_track *track = &take->layers.items[layer].tracks.items[index];
            if (sn_channel_is_transform(track->channel))
                is_moved[track->node] = true;
            else
                sn_notes_add(step->notes, SN_NOTE_DROPPED, "%s curves",
                             track->channel == SN_CHANNEL_VISIBILITY ? "visibility"
                             : track->channel == SN_CHANNEL_MORPH    ? "blend shape"
                             : track->channel == SN_CHANNEL_LENS     ? "lens"
                                                                     : "custom properties'");
        }
    if (take->cuts.count > 0) sn_notes_add(step->notes, SN_NOTE_DROPPED, "camera cuts");
    return is_moved;
}

static bool own_joints(sn_arena *arena, const sn_scene *scene, const bool *is_moved, sn_clip_joints *out,
                       sn_error *err) {
    bool *wanted = sn_joints_and_ancestors(arena, scene);
    for (int node = 0; node < scene->nodes.count; node++)
        for (int at = node; is_moved[node] && at != SN_NONE && !wanted[at]; at = scene->nodes.items[at].parent)
            wanted[at] = true;
    *out = sn_clip_joints_of(arena, scene, wanted);
    return out->nodes.count > 0 || sn_fail(err, SN_ERR_INPUT, "it holds no joint and no animated node to compress");
}

/* Each of the skeleton's joints takes the first free node of its name. */
static bool shared_joints(sn_step *step, const sn_scene *scene, const char *path, sn_clip_joints *out, sn_error *err) {
    const sn_document *other = step->host->open(step->host->self, path, err);
    if (!other) return false;
    const sn_rt_clip_file *file = other->source.tree;
    if (other->format != &sn_snclip_format || file->skeleton_file)
        return sn_fail(err, SN_ERR_INPUT,
                       "%s is no .snclip with a skeleton of its own; compress it without --shared-skeleton", path);
    if (step->output && sn_text_equal_folded(sn_path_name(step->output), sn_path_name(path)))
        return sn_fail(err, SN_ERR_USAGE, "a clip cannot have the name of %s, whose skeleton it shares", path);
    sn_hierarchy tree = sn_hierarchy_of(step->arena, scene);
    int *namesakes = SN_ARRAY(step->arena, int, tree.count);
    sn_map by_name = {0};
    for (int place = tree.count - 1; place >= 0; place--) {
        const char *name = scene->nodes.items[tree.order[place]].name;
        namesakes[tree.order[place]] = sn_map_get_text(&by_name, name);
        sn_map_put_text(step->arena, &by_name, name, tree.order[place]);
    }
    bool *is_taken = SN_ARRAY(step->arena, bool, tree.count);
    *out = (sn_clip_joints){0};
    for (int joint = 0; joint < sn_rt_joint_count(file->skeleton); joint++) {
        const char *name = sn_rt_joint_name(file->skeleton, joint);
        int node = sn_map_get_text(&by_name, name);
        if (node == SN_NONE || is_taken[node])
            return sn_fail(err, SN_ERR_INPUT,
                           "it lacks \"%s\", a joint of %s; retarget it, or leave out --shared-skeleton",
                           sn_text_printable(step->arena, name), path);
        is_taken[node] = true;
        if (namesakes[node] != SN_NONE) sn_map_put_text(step->arena, &by_name, name, namesakes[node]);
        SN_PUSH(step->arena, out->nodes, node);
    }
    const int *parents = sn_clip_parents(step->arena, scene, *out);
    for (int joint = 0; joint < out->nodes.count; joint++) {
        int above = scene->nodes.items[out->nodes.items[joint]].parent;
        while (above != SN_NONE && !is_taken[above])
            above = scene->nodes.items[above].parent;
        if (parents[joint] != sn_rt_joint_parent(file->skeleton, joint) ||
            above != (parents[joint] == SN_NONE ? SN_NONE : out->nodes.items[parents[joint]]))
            return sn_fail(err, SN_ERR_INPUT,
                           "\"%s\" has another parent in %s; retarget it, or leave out --shared-skeleton",
                           sn_text_printable(step->arena, sn_rt_joint_name(file->skeleton, joint)), path);
    }
    return true;
}

static void note_left_out(sn_step *step, const sn_scene *scene, sn_clip_joints joints, bool *is_moved) {
    for (int joint = 0; joint < joints.nodes.count; joint++)
        for (int at = joints.nodes.items[joint]; at != SN_NONE; at = scene->nodes.items[at].parent)
            is_moved[at] = false;
    sn_text_list names = {0};
    for (int node = 0; node < scene->nodes.count; node++)
        if (is_moved[node]) SN_PUSH(step->arena, names, sn_text_printable(step->arena, scene->nodes.items[node].name));
    if (names.count > 0)
        sn_notes_add(step->notes, SN_NOTE_DROPPED, "the motion of what the shared skeleton lacks: %s",
                     sn_text_join(step->arena, names.items, names.count, 8));
}

static void report(sn_step *step, const options *o, const sn_scene *scene, const sn_take *take, sn_clip_joints joints,
                   sn_clip_error worst) {
    const char *name = scene->nodes.items[joints.nodes.items[worst.joint]].name;
    if (worst.distance > o->tolerance * MILLIMETRE)
        sn_notes_add(step->notes, SN_NOTE_WARNING,
                     "\"%s\" is off by more than --tolerance at frame %d; single precision falls short far from the "
                     "origin, and under extreme scales",
                     sn_text_printable(step->arena, name), worst.frame);
    if (worst.lost_shear > VISIBLE_SHEAR)
        sn_notes_add(step->notes, SN_NOTE_DROPPED, "shear below unevenly scaled joints");
    json_object_set_new(step->result, "take", sn_json_text(take->name));
    json_object_set_new(step->result, "joints", json_integer(joints.nodes.count));
    json_object_set_new(step->result, "frames",
                        json_integer(llround(sn_ticks_to_frames(scene->rate, take->stop - take->start)) + 1));
    json_object_set_new(step->result, "bytes", json_integer((json_int_t)step->product.size));
    json_object_set_new(step->result, "worst_error_mm", sn_json_number(round(worst.distance / MILLIMETRE * 1e5) / 1e5));
    json_object_set_new(step->result, "worst_node", sn_json_text(name));
    json_object_set_new(step->result, "worst_frame", json_integer(worst.frame));
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_scene *scene = sn_scene_clone(step->arena, step->document->scene);
    sn_space canonical = sn_space_y_up(1);
    sn_scene_convert_space(scene, &canonical);
    const sn_take *take = choose_take(step->arena, scene, o->take, err);
    if (!take) return false;
    bool *is_moved = moved_nodes(step, scene, take);
    sn_clip_joints joints;
    if (o->skeleton ? !shared_joints(step, scene, o->skeleton, &joints, err)
                    : !own_joints(step->arena, scene, is_moved, &joints, err))
        return false;
    if (joints.nodes.count == 0) return sn_fail(err, SN_ERR_INPUT, "the skeleton of %s has no joints", o->skeleton);
    if (o->skeleton) note_left_out(step, scene, joints, is_moved);

    sn_bytes clip, skeleton;
    sn_clip_error worst;
    sn_clip_precision precision = {o->tolerance * MILLIMETRE, o->reach * MILLIMETRE};
    if (!sn_encode_skeleton(step->arena, scene, joints, &skeleton, err) ||
        !sn_encode_clip_measured(step->arena, scene, take, joints, precision, &clip, &worst, err))
        return false;
    step->product = sn_encode_clip_file(step->arena, clip, skeleton, o->skeleton ? sn_path_name(o->skeleton) : NULL);
    report(step, o, scene, take, joints, worst);
    return true;
}

static void describe(const json_t *result, sn_buffer *out) {
    const json_t *error = json_object_get(result, "worst_error_mm");
    if (!error) return;
    long long joints = json_integer_value(json_object_get(result, "joints"));
    long long frames = json_integer_value(json_object_get(result, "frames"));
    sn_buffer_format(out, "%lld joint%s, %lld frame%s, %lld bytes; at most %.3f mm off\n", joints,
                     joints == 1 ? "" : "s", frames, frames == 1 ? "" : "s",
                     (long long)json_integer_value(json_object_get(result, "bytes")), json_number_value(error));
}

const sn_op sn_compress_op = {
    .name = "compress",
    .summary = "Save a take as a small clip for the runtime",
    .help = "Writes a .snclip, which the runtime plays as it lies, and which every command reads back. It holds the "
            "joints, whatever else the take moves and all above them, in metres with Y up, and the take's events.\n"
            "The result is played at every frame, and the largest error is reported. With {take} in the output, each "
            "take gets a file.",
    .example = "sinew compress walk.fbx -o walk.snclip\n"
               "sinew compress run.fbx --shared-skeleton walk.snclip --tolerance 1 -o run.snclip",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .product_suffix = ".snclip",
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
