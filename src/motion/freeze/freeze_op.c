#include "motion/freeze/freeze.h"

#include "base/number.h"
#include "base/text.h"
#include "base/unique.h"
#include "formats/document.h"
#include "op/node_choice.h"
#include "op/times.h"

#include <string.h>

enum { MOST_POSES = 1000 };

typedef struct options {
    sn_text_list at;
    sn_time every;
    sn_range range;
    const char *take, *character;
    sn_pose_look_options look;
    bool clear;
} options;

static const sn_option option_list[] = {
    {.name = "at",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, at),
     .unit = "TIME",
     .help = "When to freeze: 12, 0.4s or end, or several with commas between."},
    {.name = "every",
     .type = SN_OPTION_TIME,
     .offset = offsetof(options, every),
     .help = "Freeze at this interval too."},
    {.name = "range", .type = SN_OPTION_RANGE, .offset = offsetof(options, range), .help = "Where --every applies."},
    {.name = "take",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, take),
     .unit = "NAME",
     .help = "The take to freeze from, in place of the first that holds animation."},
    {.name = "under",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, character),
     .unit = "NODE",
     .help = "Only what lies or is skinned under this node, such as one character's hips."},
    SN_POSE_LOOK_OPTIONS(options, look),
    {.name = "clear",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, clear),
     .help = "First remove the poses that were frozen before."},
};

typedef SN_LIST(sn_ticks) time_list;

static bool add_time(sn_arena *arena, const char *text, const sn_take *take, sn_rate rate, time_list *out,
                     sn_error *err) {
    sn_time time;
    sn_span span;
    if (!sn_time_parse(text, &time))
        return sn_fail(err, SN_ERR_USAGE, "at: \"%s\" is no time; give frames as 12, seconds as 0.4s, or end-5", text);
    if (!sn_range_resolve(&(sn_range){text, time, time}, take, rate, false, &span, err)) return false;
    SN_PUSH(arena, *out, span.start);
    return true;
}

static bool list_times(sn_arena *arena, const options *o, const sn_take *take, sn_rate rate, time_list *out,
                       sn_error *err) {
    for (int i = 0; i < o->at.count; i++) {
        for (const char *rest = o->at.items[i]; rest;) {
            rest += strspn(rest, " ");
            size_t length = strcspn(rest, ",");
            if (!add_time(arena, sn_text_copy(arena, rest, length), take, rate, out, err)) return false;
            rest = rest[length] ? rest + length + 1 : NULL;
        }
    }
    if (o->every.text) {
        sn_ticks interval;
        sn_span span;
        if (!sn_time_resolve(&o->every, NULL, rate, &interval, err) ||
            !sn_range_resolve(&o->range, take, rate, false, &span, err))
            return false;
        if (interval <= 0) return sn_fail(err, SN_ERR_USAGE, "every: %s is no interval", o->every.text);
        sn_ticks last = span.stop + sn_frames_to_ticks(rate, SN_ON_FRAME);
        for (sn_ticks time = span.start; time <= last && out->count <= MOST_POSES; time += interval)
            SN_PUSH(arena, *out, time);
    }
    return out->count <= MOST_POSES || sn_fail(err, SN_ERR_USAGE, "that is more than %d poses", MOST_POSES);
}

static int choose_take(sn_arena *arena, const sn_scene *scene, const char *name, sn_error *err) {
    if (name) return sn_scene_find_take(arena, scene, name, err);
    for (int i = 0; i < scene->takes.count; i++)
        if (sn_take_has_tracks(&scene->takes.items[i])) return i;
    sn_error_set(err, SN_ERR_INPUT, "it holds no animation to freeze");
    return SN_NONE;
}

/* One that its user has hung something from stays. */
static int clear_poses(sn_arena *arena, sn_scene *scene) {
    bool *removed = SN_ARRAY(arena, bool, scene->nodes.count);
    int before = scene->nodes.count;
    for (int node = 0; node < before; node++)
        removed[node] = sn_is_pose_instance(&scene->nodes.items[node]);
    for (int node = 0; node < before; node++) {
        const sn_node *own = &scene->nodes.items[node];
        if (own->parent != SN_NONE) removed[own->parent] = false;
        for (int i = 0; own->skin && i < own->skin->joint_count; i++)
            removed[own->skin->joints[i].node] = false;
    }
    sn_scene_remove_nodes(scene, removed);
    return before - scene->nodes.count;
}

static const char *name_for(sn_names_in_use *names, double frame) {
    sn_buffer name = {.arena = names->arena};
    sn_buffer_add_text(&name, "Pose_");
    sn_buffer_add_int(&name, llround(frame));
    return sn_claim_name(names, sn_buffer_text(&name));
}

static bool add_poses(sn_step *step, const options *o, json_t *added, sn_error *err) {
    sn_arena *arena = step->arena;
    sn_scene *scene = step->document->scene;
    const sn_scene *before = sn_scene_clone(arena, scene);
    int take = choose_take(arena, before, o->take, err), earlier = 0;
    if (take == SN_NONE) return false;
    int within = o->character ? sn_choose_node(step, before, o->character, NULL, err) : SN_NONE;
    time_list times = {0};
    if ((o->character && within == SN_NONE) ||
        !list_times(arena, o, &before->takes.items[take], scene->rate, &times, err))
        return false;
    sn_names_in_use names = {arena};
    for (int node = 0; node < before->nodes.count; node++) {
        sn_claim_name(&names, before->nodes.items[node].name);
        earlier += sn_is_pose_instance(&before->nodes.items[node]);
    }
    sn_affine *world = SN_ARRAY_UNSET(arena, sn_affine, before->nodes.count);
    sn_sampler *sampler = sn_sampler_new(arena, before, &before->takes.items[take]);
    for (int i = 0; i < times.count; i++) {
        sn_pose_look look;
        if (!step->host->progress(step->host->self, (double)i / times.count, err) ||
            !sn_pose_look_of(arena, &o->look, o->look.colors.count ? i : earlier + i, &look, err))
            return false;
        sn_sampler_world(sampler, times.items[i], world);
        const sn_mesh *mesh = sn_freeze(arena, &(sn_moment){before, world, sampler, times.items[i]}, within, err);
        if (!mesh) return false;
        double frame = sn_shown_frame(scene->rate, times.items[i]);
        const char *name = name_for(&names, frame);
        sn_add_pose_instance(scene, name, mesh, look);
        json_array_append_new(added,
                              json_pack("{ss so so}", "name", name, "take",
                                        sn_json_text(before->takes.items[take].name), "frame", sn_json_number(frame)));
    }
    return true;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    bool adds = o->at.count > 0 || o->every.text;
    if (!adds && !o->clear) return sn_fail(err, SN_ERR_USAGE, "say when to freeze, with --at or --every");
    if (o->range.text && !o->every.text) return sn_fail(err, SN_ERR_USAGE, "--range needs --every");
    json_t *added = json_array();
    json_object_set_new(step->result, "poses", added);
    json_object_set_new(step->result, "removed",
                        json_integer(o->clear ? clear_poses(step->arena, step->document->scene) : 0));
    return !adds || add_poses(step, o, added, err);
}

static void describe(const json_t *result, sn_buffer *out) {
    long long removed = json_integer_value(json_object_get(result, "removed"));
    if (removed > 0) sn_buffer_format(out, "Removed %lld.\n", removed);
    const json_t *poses = json_object_get(result, "poses");
    for (size_t i = 0; i < json_array_size(poses); i++) {
        const json_t *pose = json_array_get(poses, i);
        sn_buffer_format(out, "%s: frame ", json_string_value(json_object_get(pose, "name")));
        sn_buffer_add_double(out, json_number_value(json_object_get(pose, "frame")));
        sn_buffer_format(out, " of %s\n",
                         sn_text_printable(out->arena, json_string_value(json_object_get(pose, "take"))));
    }
}

const sn_op sn_freeze_op = {
    .name = "freeze",
    .summary = "Leave coloured copies of a character in the scene, as it stands at chosen frames",
    .help = "Each pose is one still mesh, with the skin and blend shapes of its frame. A clip without meshes gives its "
            "bones as shapes. The character and its takes stay as they are.",
    .example = "sinew freeze jump.fbx --at start,24,end --ghost -o marks.fbx\n"
               "sinew freeze marks.fbx --clear --every 10 --color blue -o marks.glb",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
