#include "takes/ops.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "base/unique.h"
#include "base/wildcard.h"
#include "formats/document.h"
#include "formats/space_text.h"
#include "scene/convert.h"
#include "takes/bake.h"
#include "takes/each_take.h"
#include "takes/merge.h"
#include "takes/summary.h"
#include "takes/transfer.h"

#define UNIT_SLIP 1.25 /* a skeleton that is this many times too large or small was read in the wrong units */

typedef sn_merge_options options;

static const sn_option option_list[] = {
    {.name = "with",
     .type = SN_OPTION_FILES,
     .positional = true,
     .may_be_folder = true,
     .offset = offsetof(options, more),
     .help = "The files whose takes to add. A folder stands for the files in it."},
    {.name = "take",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, takes),
     .unit = "NAME",
     .help = "Add only the takes with this name or pattern."},
    {.name = "name-by-file",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, name_by_file),
     .help = "Name every take after its file."},
    {.name = "character",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, into),
     .unit = "NAMESPACE",
     .help = "The character to animate, if the first file has several."},
    {.name = "partial",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, partial),
     .help = "Leave out the motion of joints that the first file lacks, and do not refuse it."},
};

/* Where a take of the result came from. */
typedef struct provenance {
    const char *path;
    bool is_only_take, is_baked;
} provenance;

typedef struct merging {
    sn_step *step;
    const options *given;
    bool *was_found;             /* for each --take */
    SN_LIST(provenance) sources; /* for each take */
} merging;

static bool is_chosen(merging *work, const sn_take *take) {
    const sn_text_list *names = &work->given->takes;
    bool chosen = names->count == 0 && !sn_take_is_empty(take);
    for (int i = 0; i < names->count; i++)
        if (sn_wildcard_fits(names->items[i], take->name)) chosen = work->was_found[i] = true;
    return chosen;
}

static sn_quat relabelling_between(const sn_space *from, const sn_space *to) {
    sn_affine out_of = sn_space_to_canonical(from), canonical = sn_space_to_canonical(to);
    sn_affine into = sn_affine_inverse(&canonical), change = sn_affine_mul(&into, &out_of);
    return sn_affine_to_trs(&change).rotation;
}

static void settle_up_axis(const merging *work, sn_arena *scratch, const char *path, sn_scene *source, sn_match match) {
    double units = source->space.metres_per_unit;
    const sn_space spaces[] = {source->space, sn_space_y_up(units), sn_space_z_up(units)};
    for (int i = 0; i < SN_COUNT(spaces); i++) {
        source->space = spaces[i];
        sn_pairing pair = sn_pair_scenes(scratch, source, work->step->document->scene, match);
        if (!sn_pairing_is_same_pose(&pair)) continue;
        if (i > 0)
            sn_notes_add(work->step->notes, SN_NOTE_INFO, "%s: took %s as up, which fits the first file's skeleton",
                         path, sn_axis_name(source->space.up));
        return;
    }
    source->space = spaces[0];
}

static void settle_units(const merging *work, sn_arena *scratch, const sn_document *from, sn_scene *source,
                         sn_match match) {
    const sn_document *to = work->step->document;
    sn_pairing pair = sn_pair_scenes(scratch, source, to->scene, match);
    double ratio = sn_pairing_size_ratio(&pair), *units = &source->space.metres_per_unit;
    double raw_ratio = ratio * *units / to->scene->space.metres_per_unit;
    if (fabs(sn_log(raw_ratio)) < sn_log(UNIT_SLIP)) {
        *units = to->scene->space.metres_per_unit;
    } else if (fabs(sn_log(ratio)) > sn_log(UNIT_SLIP)) {
        *units *= ratio;
        sn_notes_add(work->step->notes, SN_NOTE_INFO,
                     "%s: took its unit as %.4g m, which fits the first file's skeleton", from->path, *units);
    }
}

static bool add_takes(merging *work, sn_arena *scratch, const sn_document *from, sn_scene *source, sn_error *err) {
    sn_step *step = work->step;
    sn_scene *target = step->document->scene;
    sn_match match;
    if (!sn_match_by_name(scratch, source, target, work->given->into, &match, err)) return false;
    /* Where a file states no units or axes, the same skeleton in another is better evidence than its own shape. */
    if (from->format->infer_space) {
        settle_units(work, scratch, from, source, match);
        settle_up_axis(work, scratch, from->path, source, match);
    }
    sn_quat relabelling = relabelling_between(&source->space, &target->space);
    sn_scene_convert_space(source, &target->space);
    sn_pairing pair = sn_pair_scenes(scratch, source, target, match);
    if (!sn_pairing_check(&pair, from->path, work->given->partial, step->notes, err)) return false;

    if (target->takes.count == 0) target->rate = source->rate;
    if (!sn_rate_equal(source->rate, target->rate))
        sn_notes_add(
            step->notes, SN_NOTE_INFO,
            "takes at %.5g fps keep their keys and speed in a file at %.5g fps; `sinew bake` puts them on its frames",
            sn_rate_fps(source->rate), sn_rate_fps(target->rate));
    sn_transfer plan = sn_plan_transfer(&pair, relabelling);
    for (int take = 0; take < source->takes.count; take++) {
        if (!sn_transfer_take(&plan, &source->takes.items[take], step->notes, err)) return false;
        SN_PUSH(step->arena, work->sources, (provenance){from->path, source->takes.count == 1, !plan.is_exact});
    }
    return true;
}

static bool add_file(merging *work, const char *path, sn_error *err) {
    sn_step *step = work->step;
    const sn_document *from = step->host->open(step->host->self, path, err);
    if (!from) return false;
    sn_scene *source = sn_scene_clone(step->arena, from->scene);
    sn_int_list chosen = {0};
    for (int take = 0; take < source->takes.count; take++)
        if (is_chosen(work, &source->takes.items[take])) SN_PUSH(step->arena, chosen, take);
    sn_keep_takes(source, chosen);
    if (chosen.count == 0 && work->given->takes.count == 0)
        sn_notes_add(step->notes, SN_NOTE_WARNING, "%s: it holds no animation", path);
    sn_arena *scratch = sn_arena_child(step->arena);
    bool added = chosen.count == 0 || add_takes(work, scratch, from, source, err);
    sn_arena_free(scratch);
    return added || sn_fail_in(err, "merging %s", path);
}

static bool list_files(sn_step *step, const options *o, sn_text_list *files, sn_error *err) {
    *files = step->other_inputs;
    SN_UNSHARE(step->arena, *files);
    for (int i = 0; i < o->more.count; i++)
        if (!step->host->list(step->host->self, o->more.items[i], files, err)) return false;
    return files->count > 0 || sn_fail(err, SN_ERR_USAGE, "there is no other file to merge with it");
}

/* A name that several files use, such as "mixamo.com" or "Take 001", says less than the file's own. */
static void name_takes(const merging *work) {
    sn_arena *arena = work->step->arena;
    sn_scene *scene = work->step->document->scene;
    sn_names_in_use stated = {arena}, given = {arena};
    for (int take = 0; take < scene->takes.count; take++)
        sn_claim_name(&stated, scene->takes.items[take].name);
    for (int take = 0; take < scene->takes.count; take++) {
        const provenance *source = &work->sources.items[take];
        const char **name = &scene->takes.items[take].name, *stem = sn_path_stem(arena, source->path);
        bool clashes = sn_name_uses(&stated, *name) > 1;
        bool is_host_take = source->path == work->step->document->path && !source->is_only_take;
        if (work->given->name_by_file || (clashes && !is_host_take))
            *name = source->is_only_take ? stem : sn_text_format(arena, "%s_%s", stem, *name);
        *name = sn_claim_name(&given, *name);
    }
}

static void hold_what_others_move(sn_arena *arena, sn_scene *scene) {
    sn_take *end = scene->takes.items + scene->takes.count;
    sn_track_list moved = {0};
    sn_map known = {0};
    for (const sn_take *take = scene->takes.items; take < end; take++) {
        for (const sn_layer *layer = take->layers.items; layer < take->layers.items + take->layers.count; layer++) {
            for (int index = 0; index < layer->tracks.count; index++) {
                const sn_track *track = &layer->tracks.items[index];
                int64_t key = sn_property_key(track->node, track->channel, track->index);
                bool is_pose = track->channel <= SN_CHANNEL_SCALE || track->channel == SN_CHANNEL_MORPH;
                if (!is_pose || sn_map_get(&known, key) != SN_NONE) continue;
                sn_map_put(arena, &known, key, 0);
                SN_PUSH(arena, moved, sn_rest_track(scene, track->node, track->channel, track->index));
            }
        }
    }
    for (sn_take *take = scene->takes.items; take < end; take++)
        sn_take_hold(scene->arena, take, moved);
}

static void start_with_own_takes(merging *work) {
    sn_document *document = work->step->document;
    sn_int_list filled = {0};
    for (int take = 0; take < document->scene->takes.count; take++)
        if (!sn_take_is_empty(&document->scene->takes.items[take])) SN_PUSH(work->step->arena, filled, take);
    if (filled.count < document->scene->takes.count)
        sn_notes_add(work->step->notes, SN_NOTE_INFO, "takes that hold nothing are left out");
    sn_keep_takes(document->scene, filled);
    for (int i = 0; i < filled.count; i++)
        SN_PUSH(work->step->arena, work->sources, (provenance){document->path, filled.count == 1});
}

bool sn_add_takes_of_file(sn_step *step, const char *path, sn_error *err) {
    return add_file(&(merging){.step = step, .given = &(options){.into = NULL}}, path, err);
}

bool sn_merge_files(sn_step *step, const sn_merge_options *o, sn_text_list files, sn_error *err) {
    sn_scene *scene = step->document->scene;
    merging work = {step, o, SN_ARRAY(step->arena, bool, o->takes.count)};
    start_with_own_takes(&work);
    for (int i = 0; i < files.count; i++)
        if (!step->host->progress(step->host->self, (double)i / files.count, err) ||
            !add_file(&work, files.items[i], err))
            return false;
    for (int i = 0; i < o->takes.count; i++)
        if (!work.was_found[i])
            return sn_fail(err, SN_ERR_INPUT, "no take in the other files fits \"%s\"; `sinew takes` lists a file's",
                           o->takes.items[i]);
    if (work.sources.count == 0) return sn_fail(err, SN_ERR_INPUT, "none of the files holds animation");
    name_takes(&work);
    hold_what_others_move(step->arena, scene);
    for (int take = 0; take < scene->takes.count; take++) {
        const provenance *source = &work.sources.items[take];
        json_object_update_new(sn_summarize_take(step->result, scene, &scene->takes.items[take]),
                               json_pack("{so sb}", "file", sn_json_text(source->path), "baked", source->is_baked));
    }
    return true;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    sn_text_list files;
    return list_files(step, given, &files, err) && sn_merge_files(step, given, files, err);
}

const sn_op sn_merge_op = {
    .name = "merge",
    .summary = "Gather the takes of several files into one",
    .help = "The first file gives the skeleton, the meshes, the units and the frame rate, and the others add their "
            "takes. Joints are matched by name, under any namespace. Where the skeletons are built alike, curves and "
            "layers go over as they are; otherwise the motion is baked in world space.\n"
            "Takes that share a name are named after their files.",
    .example = "sinew merge hero.fbx walk.fbx run.bvh -o hero_all.fbx\nsinew merge clips -o all.glb",
    .input_may_be_folder = true,
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = sn_describe_takes,
};
