#include "animate/pose/library.h"

#include "animate/moments.h"
#include "animate/ops.h"
#include "animate/sides.h"
#include "base/layout.h"
#include "base/path.h"
#include "base/text.h"
#include "render/thumbnail.h"
#include "scene/track_edit.h"
#include "takes/each_take.h"

#include <string.h>

enum { MOST_NAMES_LISTED = 16, MOST_NAMES_SHOWN = 3 };

/* NULL for a file that is no pose's. */
static const char *pose_name(sn_arena *arena, const char *path) {
    const char *suffix = sn_text_ends_with_folded(path, SN_POSE_SUFFIX) ? SN_POSE_SUFFIX : ".json";
    return sn_text_ends_with_folded(path, suffix) ? sn_text_copy(arena, path, strlen(path) - strlen(suffix)) : NULL;
}

static void fail_for_missing(sn_step *step, const char *path, sn_error *err) {
    const char *folder = sn_path_folder(step->arena, path);
    sn_text_list files = {0}, names = {0};
    if (!step->host->list_folder(step->host->self, *folder ? folder : ".", false, &files, err)) return;
    for (int index = 0; index < files.count; index++)
        if (pose_name(step->arena, files.items[index]))
            SN_PUSH(step->arena, names, pose_name(step->arena, files.items[index]));
    sn_error_set(err, SN_ERR_FILE, "there is no pose %s; its folder has %s", path,
                 names.count ? sn_text_join(step->arena, names.items, names.count, MOST_NAMES_LISTED) : "none");
}

json_t *sn_step_read_pose(sn_step *step, const char *path, sn_error *err) {
    const char *suffixes[] = {pose_name(step->arena, path) ? "" : SN_POSE_SUFFIX, ".json"};
    for (int index = 0; index < SN_COUNT(suffixes); index++) {
        const char *whole = sn_text_format(step->arena, "%s%s", path, suffixes[index]);
        sn_bytes text;
        if (!step->host->read(step->host->self, whole, false, &text, err)) return NULL;
        if (text.data) return sn_pose_parse(step->arena, whole, text, err);
    }
    fail_for_missing(step, path, err);
    return NULL;
}

json_t *sn_pose_node_names(json_t *file) {
    json_t *nodes = json_object_get(file, "nodes"), *names = json_array();
    for (void *at = json_object_iter(nodes); at; at = json_object_iter_next(nodes, at))
        json_array_append_new(names, json_string(json_object_iter_key(at)));
    return names;
}

sn_knob_list sn_knobs_of_a_pose(const sn_desk *desk, sn_knob_list knobs, bool named) {
    if (named) return knobs;
    const unsigned char *moving = sn_scene_moving_channels(desk->step->arena, desk->scene);
    sn_knob_list kept = {0};
    for (int index = 0; index < knobs.count; index++) {
        const sn_knob *knob = &knobs.items[index];
        const sn_node *node = &desk->scene->nodes.items[knob->node];
        int bit = knob->channel == SN_CHANNEL_TRANSLATION ? SN_MOVES_POSITION
                  : knob->channel == SN_CHANNEL_SCALE     ? SN_MOVES_SCALE
                                                          : SN_MOVES_ROTATION;
        bool is_fixed =
            node->mesh || node->kind == SN_NODE_TIP || (node->kind == SN_NODE_JOINT && bit != SN_MOVES_ROTATION);
        if (knob->channel != SN_CHANNEL_VISIBILITY &&
            (!sn_channel_is_transform(knob->channel) || !is_fixed || moving[knob->node] & bit))
            SN_PUSH(desk->step->arena, kept, *knob);
    }
    return kept;
}

static json_t *entry_for(sn_arena *arena, json_t *file) {
    json_t *nodes = json_object_get(file, "nodes"), *attributes = sn_json_own(arena, json_object()),
           *names = json_array();
    for (void *at = json_object_iter(nodes); at; at = json_object_iter_next(nodes, at))
        json_object_update(attributes, json_object_get(json_object_iter_value(at), "attributes"));
    for (void *at = json_object_iter(attributes); at; at = json_object_iter_next(attributes, at))
        json_array_append_new(names, json_string(json_object_iter_key(at)));
    return json_pack("{ss so so}", "note", sn_result_text(file, "note"), "nodes", sn_pose_node_names(file),
                     "attributes", names);
}

typedef struct options {
    sn_knob_choice choice;
    sn_when when;
    sn_text_list takes, rigs;
    const char *note;
} options;

static bool choose_moment(sn_step *step, const sn_scene *scene, const options *o, const sn_take **take, sn_ticks *time,
                          sn_error *err) {
    if (scene->takes.count == 0 && o->takes.count == 0) return true;
    sn_int_list chosen;
    if (!sn_choose_takes_to_edit(step, o->takes, &chosen, err)) return false;
    sn_text_list names = {0};
    for (int index = 0; index < chosen.count; index++)
        SN_PUSH(step->arena, names, scene->takes.items[chosen.items[index]].name);
    if (chosen.count > 1)
        return sn_fail(err, SN_ERR_INPUT, "choose one take with --take, from %s",
                       sn_text_join(step->arena, names.items, names.count, MOST_NAMES_LISTED));
    sn_span span;
    *take = &scene->takes.items[chosen.items[0]];
    if (!sn_when_span(&o->when, *take, scene->rate, false, &span, err)) return false;
    *time = span.start;
    return true;
}

/* For a control, the nearest joint above it in its rig, if there is one. */
static int joint_near(const sn_desk *desk, int node) {
    const sn_puppet *puppet = desk->parts[node].puppet;
    for (int at = puppet ? desk->parts[node].control : SN_NONE; at != SN_NONE; at = puppet->rig->nodes.items[at].parent)
        if (puppet->rig->nodes.items[at].kind == SN_RIG_JOINT) return puppet->parts[at].node;
    return node;
}

/* The joint above all that the pose moves, if that is a small part of the skeleton, such as a hand. */
static int focus_of(const sn_desk *desk, sn_pose pose) {
    sn_hierarchy tree = sn_hierarchy_of(desk->step->arena, desk->scene);
    int top = joint_near(desk, pose.items[0].knob.node), joints = 0;
    for (int index = 1; index < pose.count && top != SN_NONE; index++)
        top = sn_hierarchy_common_ancestor(&tree, top, joint_near(desk, pose.items[index].knob.node));
    for (int node = 0; node < tree.count; node++)
        joints += desk->scene->nodes.items[node].kind == SN_NODE_JOINT;
    return top != SN_NONE && desk->scene->nodes.items[top].kind == SN_NODE_JOINT && 2 * tree.size[top] < joints
               ? top
               : SN_NONE;
}

static bool run_save(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    const sn_take *take = NULL;
    sn_ticks time = 0;
    sn_desk desk;
    sn_knob_list knobs;
    if (!sn_desk_open(step, o->rigs, &desk, err) || !sn_choose_knobs(&desk, &o->choice, &knobs, err) ||
        !choose_moment(step, desk.scene, o, &take, &time, err))
        return false;
    knobs = sn_knobs_of_a_pose(&desk, knobs, o->choice.channels.count > 0);
    if (knobs.count == 0)
        return sn_fail(err, SN_ERR_INPUT, "no take moves the chosen nodes; say what to save with --channel");
    sn_sampler *sampler = sn_sampler_new(step->arena, desk.scene, take);
    sn_pose pose = {0};
    for (const sn_knob *knob = knobs.items; knob && knob < knobs.items + knobs.count; knob++) {
        if (knob->parts)
            return sn_fail(err, SN_ERR_USAGE, "a pose holds all of %s; choose one axis when you apply it", knob->name);
        SN_PUSH(step->arena, pose,
                (sn_pose_value){*knob, sn_sampler_value(sampler, time, knob->node, knob->channel, knob->index),
                                sn_sampler_rotation(sampler, time, knob->node)});
    }
    json_t *file = sn_pose_to_json(&desk, pose, o->note, err);
    if (!file) return false;
    sn_buffer text = {.arena = step->arena};
    sn_json_write(&text, sn_json_own(step->arena, file), true);
    step->product = sn_buffer_bytes(&text);
    json_object_update_new(step->result,
                           json_pack("{so so}", "take", sn_json_text(take ? take->name : NULL), "frame",
                                     sn_json_number(take ? sn_shown_frame(desk.scene->rate, time) : NAN)));
    json_object_update_new(step->result, entry_for(step->arena, file));
    sn_figure figure = sn_figure_new(step->arena, desk.scene, take, sn_desk_character(&desk));
    return sn_draw_thumbnail(step->arena, figure, time, focus_of(&desk, pose), &step->picture, err);
}

static bool list_pose(sn_step *step, const char *relative, const sn_map *present, sn_error *err) {
    sn_arena *arena = step->arena;
    const char *path = sn_path_join(arena, step->input, relative);
    sn_bytes text;
    sn_error cause;
    if (!step->host->read(step->host->self, path, true, &text, err)) return false;
    json_t *file = sn_pose_parse(arena, path, text, &cause);
    if (!file) {
        sn_notes_add(step->notes, SN_NOTE_WARNING, "passed over %s", cause.message);
        return true;
    }
    bool has_picture = sn_map_get_text(present, sn_path_with_suffix(arena, relative, ".png")) != SN_NONE;
    json_t *entry =
        json_pack("{so so so}", "name", sn_json_text(pose_name(arena, relative)), "path", sn_json_text(path),
                  "thumbnail", sn_json_text(has_picture ? sn_path_with_suffix(arena, path, ".png") : NULL));
    json_object_update_new(entry, entry_for(arena, file));
    json_array_append_new(json_object_get(step->result, "poses"), entry);
    return true;
}

static bool run_list(sn_step *step, const void *given, sn_error *err) {
    (void)given;
    sn_text_list files = {0};
    sn_map present = {0};
    if (!step->host->list_folder(step->host->self, step->input, true, &files, err)) return false;
    for (int index = 0; index < files.count; index++)
        sn_map_put_text(step->arena, &present, files.items[index], 0);
    json_object_set_new(step->result, "poses", json_array());
    for (int index = 0; index < files.count; index++)
        if (pose_name(step->arena, files.items[index]) && !list_pose(step, files.items[index], &present, err))
            return false;
    return true;
}

static void describe_list(const json_t *result, sn_buffer *out) {
    const json_t *poses = json_object_get(result, "poses");
    sn_table table = {.arena = out->arena, .columns = "llw"};
    for (size_t index = 0; index < json_array_size(poses); index++) {
        const json_t *pose = json_array_get(poses, index);
        sn_table_add(&table, sn_result_text(pose, "name"));
        sn_table_add(&table, sn_names_in_words(out->arena, json_object_get(pose, "nodes"), MOST_NAMES_SHOWN));
        sn_table_add(&table, sn_result_text(pose, "note"));
    }
    if (json_array_size(poses) == 0)
        sn_buffer_add_text(out, "no poses\n");
    else
        sn_table_write(out, &table, 0);
}

static void describe_save(const json_t *result, sn_buffer *out) {
    const char *names = sn_names_in_words(out->arena, json_object_get(result, "nodes"), MOST_NAMES_SHOWN);
    sn_buffer_format(out, "a pose of %s\n", sn_text_printable(out->arena, names));
}

static const sn_option save_options[] = {
    SN_KNOB_OPTIONS(options, choice, false),
    {.name = "at",
     .type = SN_OPTION_TIME,
     .offset = offsetof(options, when) + offsetof(sn_when, frame),
     .help = "The frame to save, if not the take's first."},
    {.name = "note",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, note),
     .unit = "TEXT",
     .help = "Words to list it with."},
    {.name = "take",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, takes),
     .unit = "NAME",
     .help = "The take, if the file has several."},
    SN_RIG_FILES_OPTION(options, rigs),
};

const sn_op sn_pose_save_op = {
    .name = "pose save",
    .summary = "Save a pose or attribute settings to a library, with a thumbnail",
    .help = "A library is any folder. The pose is a JSON file with a line for each channel, and its picture goes "
            "beside it as "
            "a PNG. Without --node it holds all controls, or in a file without a rig all joints. A joint's "
            "translation and "
            "scale are saved only if a take changes them, so that the pose fits other proportions.",
    .example = "sinew pose save shot.fbx --node 'LeftHand*' --at 12 -o poses/fist.json\n"
               "sinew pose save chute.fbx --group wind -o poses/gale.json",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .product_suffix = SN_POSE_SUFFIX,
    .options = save_options,
    .option_count = SN_COUNT(save_options),
    .options_size = sizeof(options),
    .run = run_save,
    .describe = describe_save,
};

const sn_op sn_pose_list_op = {
    .name = "pose list",
    .summary = "List the poses in a library's folder",
    .help = "The folders within it count too. With --json, each pose has its path, its thumbnail, its nodes and its "
            "attributes.",
    .example = "sinew pose list poses",
    .revision = 1,
    .output = SN_OUTPUT_NONE,
    .own_input = "FOLDER",
    .options_size = sizeof(options),
    .run = run_list,
    .describe = describe_list,
};
