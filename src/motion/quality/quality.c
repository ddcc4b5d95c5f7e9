#include "motion/quality/quality.h"

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "base/wildcard.h"
#include "formats/bvh/bvh.h"
#include "motion/cast.h"
#include "motion/quality/feet.h"
#include "motion/quality/jumps.h"
#include "op/take_choice.h"
#include "op/times.h"
#include "takes/euler_filter.h"

#include <string.h>

static const double SHORTEST_LEG = 0.25, LONGEST_LEG = 1.25; /* metres: a small dog's and a very tall person's */

const sn_check_info sn_checks[SN_CHECK_COUNT] = {
    [SN_CHECK_SLIDE] = {"slide", "foot slide", "mm", 50},
    [SN_CHECK_PENETRATION] = {"penetration", "ground penetration", "mm", 50},
    [SN_CHECK_POP] = {"pop", "pop", "mm", 50},
    [SN_CHECK_FLIPS] = {"flips", "Euler flips", "", 0},
    [SN_CHECK_SEAM] = {"seam", "loop seam", "mm", 20},
    [SN_CHECK_SKELETON] = {"skeleton", "skeleton", ""},
    [SN_CHECK_UNIT] = {"unit", "unit", ""},
    [SN_CHECK_RATE] = {"rate", "frame rate", ""},
};

bool sn_limits_of(sn_arena *arena, const sn_quality_options *options, int check_count, sn_limits *out, sn_error *err) {
    *out = (sn_limits){0};
    for (int check = 0; check < SN_MEASURE_COUNT; check++) {
        out->gates[check] = !isnan(options->limits[check]);
        out->most[check] = out->gates[check] ? options->limits[check] : sn_checks[check].limit;
    }
    for (int i = 0; i < options->fail_on.count; i++) {
        const char *given = options->fail_on.items[i], *names[SN_CHECK_COUNT];
        bool is_known = false;
        for (int check = 0; check < check_count; check++) {
            names[check] = sn_checks[check].name;
            bool is_named = sn_text_equal_folded(given, names[check]) || sn_text_equal_folded(given, "all");
            out->gates[check] |= is_named;
            is_known |= is_named;
        }
        if (!is_known)
            return sn_fail(err, SN_ERR_USAGE, "fail-on: no check \"%s\"; there are %s, and all", given,
                           sn_text_join(arena, names, check_count, check_count));
    }
    return true;
}

static bool is_lower(char letter) {
    return letter >= 'a' && letter <= 'z';
}

/* As in Run_Loop, walkCycle2 and "looping", but not in "bicycle" or "loophole". */
static bool says_loop(sn_arena *arena, const char *name) {
    static const char *const words[] = {"loop", "loops", "looped", "looping", "cycle"};
    const char *lower = sn_text_lower(arena, name);
    for (int i = 0; i < SN_COUNT(words); i++) {
        for (const char *found = strstr(lower, words[i]); found; found = strstr(found + 1, words[i])) {
            size_t start = (size_t)(found - lower);
            bool begins =
                start == 0 || !is_lower(lower[start - 1]) || (is_lower(name[start - 1]) && !is_lower(name[start]));
            if (begins && !is_lower(name[start + strlen(words[i])])) return true;
        }
    }
    return false;
}

static bool is_named_as_loop(sn_arena *arena, const sn_text_list *patterns, const char *name) {
    for (int i = 0; i < patterns->count; i++)
        if (sn_wildcard_fits(patterns->items[i], name)) return true;
    return patterns->count == 0 && says_loop(arena, name);
}

typedef struct examination {
    const sn_scene *scene;
    const sn_quality_options *options;
    const sn_character *character; /* or NULL */
    sn_hierarchy tree;
    const bool *measured;
    double size;
    bool file_is_loop, has_curves;
} examination;

/* A prop or a camera has no joints, and then every node counts. */
static const bool *nodes_to_measure(sn_arena *arena, const examination *e) {
    bool *measured = sn_joints_and_ancestors(arena, e->scene), has_joints = false;
    for (int node = 0; node < e->tree.count; node++)
        has_joints |= measured[node];
    for (int node = 0; node < e->tree.count && !has_joints; node++)
        measured[node] = true;
    for (int i = 0; e->character && i < e->character->legs.count; i++)
        for (int node = e->character->legs.items[i].joints.end; node != SN_NONE; node = e->tree.parent[node])
            measured[node] = true;
    return measured;
}

static sn_poses upright_poses(sn_arena *arena, const examination *e, const sn_take *take, sn_frames frames) {
    sn_poses poses = sn_poses_sample(arena, e->scene, take, frames, e->measured);
    sn_quat upright = e->character ? e->character->upright : sn_q_identity();
    for (int frame = 0; frame < frames.count && (upright.w < 1 || e->options->floor != 0); frame++) {
        sn_trs *pose = sn_poses_frame(&poses, frame);
        for (int node = 0; node < poses.node_count; node++) {
            if (!e->measured[node]) continue;
            pose[node].position = sn_v3_sub(sn_q_rotate(upright, pose[node].position), sn_v3(0, e->options->floor, 0));
            pose[node].rotation = sn_q_mul(upright, pose[node].rotation);
        }
    }
    return poses;
}

static void keep_fault(const examination *e, sn_frames frames, const sn_fault *fault, int check, sn_take_quality *out) {
    static const double FURTHEST = 1e9; /* metres: a damaged file's numbers must stay finite */
    sn_measure *measure = &out->measures[check];
    *measure = (sn_measure){round(fmin(fault->amount / e->size, FURTHEST) * 10000) / 10};
    if (measure->value == 0) return;
    measure->joint = e->scene->nodes.items[fault->node].name;
    measure->frame = sn_shown_frame(e->scene->rate, frames.times[fault->frame]);
    for (int frame = 0; frame < frames.count && check < SN_PLOTTED_COUNT; frame++) {
        uint16_t *part = &out->plots[check][(int64_t)frame * out->plot_length / frames.count];
        *part = (uint16_t)fmax(*part, fmin(round(fault->by_frame[frame] / e->size * 1000), UINT16_MAX));
    }
}

static void measure_feet(sn_arena *arena, const examination *e, const sn_poses *poses, sn_take_quality *out) {
    double leg = e->character->leg_length;
    int count = poses->frames.count;
    sn_leg_paths paths = sn_trace_feet(arena, e->character, poses, leg, 1 / sn_rate_fps(e->scene->rate));
    sn_stands stands = sn_find_stands(arena, &paths);
    sn_add_skids(arena, &paths, &stands);
    sn_fault faults[] = {[SN_CHECK_SLIDE] = {.by_frame = SN_ARRAY(arena, double, count)},
                         [SN_CHECK_PENETRATION] = {.by_frame = SN_ARRAY(arena, double, count)}};
    out->is_in_place = sn_locate_foot_faults(&paths, &stands, &faults[SN_CHECK_SLIDE], &faults[SN_CHECK_PENETRATION]);
    for (int check = 0; check < SN_COUNT(faults); check++) {
        sn_fault *fault = &faults[check];
        fault->node = e->character->legs.items[fault->node].joints.end;
        fault->amount *= leg;
        for (int frame = 0; frame < count; frame++)
            fault->by_frame[frame] *= leg;
        keep_fault(e, poses->frames, fault, check, out);
    }
}

/* They are what the Euler filter would mend, so it is tried on a copy. A BVH file has frames and no curves, and its
 * angles wrap at 180 degrees by custom, so there a whole turn is no flip. */
static sn_measure count_flips(sn_arena *arena, const examination *e, const sn_take *take) {
    const sn_scene *scene = e->scene;
    sn_scene trial = *scene;
    sn_take copy = *take;
    trial.arena = arena;
    SN_UNSHARE(arena, copy.layers);
    for (int layer = 0; layer < copy.layers.count; layer++)
        SN_UNSHARE(arena, copy.layers.items[layer].tracks);
    sn_euler_repairs repairs = sn_take_filter_euler(&trial, &copy, false);
    const sn_euler_jumps *jumps = e->has_curves ? &repairs.all : &repairs.flips;
    if (jumps->count == 0) return (sn_measure){0};
    return (sn_measure){jumps->count, scene->nodes.items[jumps->node].name, sn_shown_frame(scene->rate, jumps->time)};
}

static bool measure_take(sn_arena *arena, const examination *e, const sn_take *take, sn_take_quality *out,
                         sn_error *err) {
    sn_frames frames;
    if (!sn_take_frames(arena, take, e->scene->rate, &frames, err)) return false;
    *out = (sn_take_quality){take->name, sn_shown_frame(e->scene->rate, take->start), frames.count,
                             .plot_length = SN_MIN(frames.count, SN_PLOT_LENGTH)};
    for (int check = 0; check < SN_MEASURE_COUNT; check++)
        out->measures[check].value = NAN;
    sn_poses poses = upright_poses(arena, e, take, frames);
    if (e->character) measure_feet(arena, e, &poses, out);
    sn_jump_subject subject = {&e->tree, &poses, e->measured, e->character ? e->character->joints.hips : SN_NONE};
    sn_fault pops = {.by_frame = SN_ARRAY(arena, double, frames.count)}, seam = {0};
    sn_find_pops(arena, &subject, &pops);
    keep_fault(e, frames, &pops, SN_CHECK_POP, out);
    if (sn_find_seam(arena, &subject, &seam) || e->file_is_loop ||
        is_named_as_loop(arena, &e->options->loops, take->name))
        keep_fault(e, frames, &seam, SN_CHECK_SEAM, out);
    out->measures[SN_CHECK_FLIPS] = count_flips(arena, e, take);
    return true;
}

/* Having no body is no fault, unless the user has said what the body is. */
static bool has_character_file(sn_step *step, const sn_quality_options *options) {
    if (options->map || !step->document->path) return options->map != NULL;
    sn_bytes text = {0};
    sn_error unread;
    const char *path = sn_path_with_suffix(step->arena, step->document->path, SN_CHARACTER_SUFFIX);
    return !step->host->read(step->host->self, path, false, &text, &unread) || text.data;
}

bool sn_step_measure(sn_step *step, const sn_quality_options *options, sn_text_list take_names, sn_clip_quality *out,
                     sn_error *err) {
    sn_arena *arena = step->arena;
    const sn_scene *scene = step->document->scene;
    *out = (sn_clip_quality){0};
    sn_int_list takes = {0};
    if (take_names.count > 0 && !sn_choose_takes(arena, scene, take_names, &takes, err)) return false;
    for (int i = 0; i < scene->takes.count && take_names.count == 0; i++)
        if (sn_take_has_tracks(&scene->takes.items[i])) SN_PUSH(arena, takes, i);

    sn_character character;
    bool has_body = sn_step_characterize(step, step->document, options->map, &character, err);
    if (!has_body && has_character_file(step, options)) return false;
    out->size = has_body ? character.leg_length / sn_clamp(character.leg_length, SHORTEST_LEG, LONGEST_LEG) : 1;
    out->why_no_body = has_body ? NULL : sn_text_format(arena, "%s", err->message);

    examination e = {scene, options, has_body ? &character : NULL, sn_hierarchy_of(arena, scene)};
    e.size = out->size;
    e.has_curves = step->document->format != &sn_bvh_format;
    e.measured = nodes_to_measure(arena, &e);
    const char *path = step->document->path;
    e.file_is_loop = path && (is_named_as_loop(arena, &options->loops, sn_path_stem(arena, path)) ||
                              is_named_as_loop(arena, &options->loops, sn_path_name(path)));
    for (int i = 0; i < takes.count; i++) {
        const sn_take *take = &scene->takes.items[takes.items[i]];
        if (!step->host->progress(step->host->self, (double)i / takes.count, err)) return false;
        sn_take_quality quality;
        sn_arena *scratch = sn_arena_child(arena);
        bool measured = measure_take(scratch, &e, take, &quality, err);
        sn_arena_free(scratch);
        if (!measured) return false;
        SN_PUSH(arena, out->takes, quality);
    }
    return true;
}

const char *sn_measure_in_words(sn_arena *arena, const sn_measure *measure, int check) {
    sn_buffer words = {.arena = arena};
    sn_buffer_format(&words, "%s ", sn_checks[check].title);
    sn_buffer_add_double(&words, measure->value);
    sn_buffer_format(&words, "%s%s", *sn_checks[check].unit ? " " : "", sn_checks[check].unit);
    if (!measure->joint) return sn_buffer_text(&words);
    sn_buffer_format(&words, " (%s, frame ", sn_text_printable(arena, measure->joint));
    sn_buffer_add_double(&words, measure->frame);
    sn_buffer_add_text(&words, ")");
    return sn_buffer_text(&words);
}

void sn_take_quality_to_json(const sn_take_quality *take, json_t *out) {
    json_object_update_new(out, json_pack("{so si sb}", "take", sn_json_text(take->name), "frames", take->frame_count,
                                          "in_place", take->is_in_place));
    for (int check = 0; check < SN_MEASURE_COUNT; check++) {
        const sn_measure *measure = &take->measures[check];
        json_object_set_new(out, sn_checks[check].name,
                            isnan(measure->value) ? json_null()
                                                  : json_pack("{so so so}", "value", sn_json_number(measure->value),
                                                              "joint", sn_json_text(measure->joint), "frame",
                                                              sn_json_number(measure->joint ? measure->frame : NAN)));
    }
}
