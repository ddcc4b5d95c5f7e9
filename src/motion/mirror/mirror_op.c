#include "motion/mirror/mirror_op.h"

#include "base/text.h"
#include "motion/cast.h"
#include "motion/edit/ranges.h"
#include "motion/mirror/mirror.h"
#include "motion/mirror/parts.h"
#include "takes/each_take.h"
#include "takes/summary.h"

enum { MOST_NAMES_LISTED = 6 };

typedef struct options {
    sn_text_list parts, ranges, takes;
    sn_time blend;
    int plane;
    const char *map;
} options;

static const char *const planes[] = {"origin", "start", "path", NULL};

static const sn_option option_list[] = {
    {.name = "part",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, parts),
     .unit = "PART",
     .help = "What takes on the other side's motion: " SN_BODY_PARTS ", or a joint with all below it. "
             "Ranges of its own may follow, as in left-arm=10..40,60..80. The whole body if not given."},
    {.name = "range",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, ranges),
     .unit = "RANGE",
     .help = "Only these frames, for the parts that have no ranges of their own."},
    SN_BLEND_OPTION(options, blend, "0.25s", "The time to ease in before each range and out after it."),
    {.name = "plane",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(options, plane),
     .choices = planes,
     .help = "Where the mirror stands: at the origin, through the character as it starts, or through it on each frame, "
             "which keeps its travel. If not given it is origin, or path where the hips are mirrored over ranges."},
    SN_TAKE_OPTION(options, takes),
    SN_MAP_OPTION(options, map),
};

typedef struct part {
    const bool *nodes;
    sn_text_list ranges;
} part;

typedef struct plan {
    const sn_character *character;
    sn_symmetry symmetry;
    SN_LIST(part) parts;
    sn_mirror_plane plane;
    double blend;
} plan;

/* Nodes that are in the same parts share their weights. */
static void add_weights(const sn_pose_edit *edit, const bool *nodes, const double *added, const double **weights) {
    const double *latest = NULL, *combined = added;
    for (int place = 0; place < edit->tree.count; place++) {
        int node = edit->tree.order[place];
        if (!nodes[node]) continue;
        if (weights[node] && weights[node] != latest) {
            double *either = SN_ARRAY_UNSET(edit->arena, double, edit->frames.count);
            for (int frame = 0; frame < edit->frames.count; frame++)
                either[frame] = 1 - (1 - weights[node][frame]) * (1 - added[frame]);
            latest = weights[node];
            combined = either;
        }
        weights[node] = weights[node] ? combined : added;
    }
}

static bool mirror_take(sn_step *step, sn_take *take, const void *given, json_t *findings, sn_error *err) {
    const plan *p = given;
    sn_scene *scene = step->document->scene;
    sn_pose_edit edit;
    if (!sn_pose_edit_begin(&edit, scene, take, p->character, err)) return false;
    const double **weights = SN_ARRAY(edit.arena, const double *, scene->nodes.count);
    for (const part *at = p->parts.items; at && at < p->parts.items + p->parts.count; at++) {
        sn_frame_runs runs;
        if (!sn_resolve_runs(edit.arena, take, scene->rate, at->ranges, &runs, err)) return false;
        add_weights(&edit, at->nodes, sn_run_weights(edit.arena, edit.frames.count, runs, p->blend), weights);
    }
    sn_mirroring work = {&edit, &p->symmetry, p->plane, weights};
    sn_mirror_values(&work);
    sn_mirror_poses(&work);
    json_object_set_new(findings, "events_swapped", json_integer(sn_mirror_events(&work)));
    json_object_set_new(findings, "nodes_keyed", json_integer(sn_pose_edit_commit(&edit)));
    return true;
}

static bool choose_parts(sn_step *step, const options *o, const sn_hierarchy *tree, plan *p, sn_error *err) {
    for (int i = 0; i < SN_MAX(o->parts.count, 1); i++) {
        sn_target_text target = sn_split_target(step->arena, o->parts.count ? o->parts.items[i] : "body", o->ranges);
        const bool *nodes = sn_find_body_part(step->arena, step->document->scene, tree, p->character, target.name, err);
        if (!nodes) return false;
        SN_PUSH(step->arena, p->parts, (part){nodes, target.ranges});
        /* The image of a body that has walked away is somewhere else, and a blend would slide it there. */
        if (p->character && nodes[p->character->joints.hips] && target.ranges.count > 0) p->plane = SN_PLANE_PATH;
    }
    if (o->plane != SN_NONE) p->plane = (sn_mirror_plane)o->plane;
    return p->character || p->plane == SN_PLANE_ORIGIN ||
           sn_fail(err, SN_ERR_INPUT,
                   "--plane %s needs a body, and sinew finds none here; `sinew characterize` says why",
                   planes[p->plane]);
}

static void report_pairs(sn_step *step, const int *twins) {
    const sn_scene *scene = step->document->scene;
    const char **labels = sn_scene_node_labels(step->arena, scene);
    const unsigned char *moves = sn_scene_moving_channels(step->arena, scene);
    json_t *pairs = json_array(), *unpaired = json_array();
    json_object_set_new(step->result, "pairs", pairs);
    json_object_set_new(step->result, "unpaired", unpaired);
    sn_text_list stranded = {0};
    for (int node = 0; node < scene->nodes.count; node++) {
        if (twins[node] > node)
            json_array_append_new(pairs,
                                  json_pack("[oo]", sn_json_text(labels[node]), sn_json_text(labels[twins[node]])));
        if (twins[node] == SN_NONE) json_array_append_new(unpaired, sn_json_text(labels[node]));
        if (twins[node] == SN_NONE && moves[node]) SN_PUSH(step->arena, stranded, labels[node]);
    }
    if (stranded.count > 0)
        sn_notes_add(step->notes, SN_NOTE_WARNING,
                     "these have no twin on the other side, and keep their own motion: %s",
                     sn_text_join(step->arena, stranded.items, stranded.count, MOST_NAMES_LISTED));
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_scene *scene = step->document->scene;
    sn_hierarchy tree = sn_hierarchy_of(step->arena, scene);
    plan p = {0};
    if (!sn_resolve_length(&o->blend, "blend", scene->rate, &p.blend, err) ||
        !sn_step_find_character(step, o->map, &p.character, err) || !choose_parts(step, o, &tree, &p, err))
        return false;
    if (!p.character)
        sn_notes_add(step->notes, SN_NOTE_INFO, "found no body, so the sides are told by names and by the rest pose");
    p.symmetry = sn_symmetry_of(step->arena, scene, &tree, p.character);
    report_pairs(step, p.symmetry.twins);
    return sn_edit_takes(step, o->takes, mirror_take, &p, err);
}

static void describe(const json_t *result, sn_buffer *out) {
    static const sn_take_column columns[] = {
        {"frames", "frames"}, {"nodes_keyed", "nodes keyed"}, {"events_swapped", "events swapped"}};
    sn_buffer_format(out, "%zu pairs of nodes\n", json_array_size(json_object_get(result, "pairs")));
    sn_describe_take_columns(result, columns, SN_COUNT(columns), out);
}

const sn_op sn_mirror_op = {
    .name = "mirror",
    .summary = "Swap left and right, in the whole body or in parts of it at times",
    .help =
        "Each node takes on the reflected motion of its twin, whatever the joint axes. Paired blend shapes, custom "
        "properties and events swap sides. Mirroring twice gives the clip back.\n"
        "A part is mirrored in the axes of what it hangs from, and the rest goes on as it was. `arms` swaps the two "
        "arms; `right-arm` makes the right one do what the left does.",
    .example = "sinew mirror kick.fbx -o kick_left.fbx\n"
               "sinew mirror cast.fbx --part arms=30..75 --part head=25..80 -o cast_right.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
