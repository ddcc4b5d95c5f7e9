#include "batch/clips.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "base/wildcard.h"
#include "batch/pattern.h"
#include "cutscene/manifest.h"
#include "engine/operations.h"
#include "engine/plain_host.h"
#include "engine/take_files.h"

/* Where inputs and outputs lie once links are followed, so that equal text means one file. */
typedef struct real_places {
    const char *rootdir;
    const char *output_folder; /* the part that all outputs share; NULL if it does not exist yet */
    const char *output_rest;   /* the pattern from there on */
} real_places;

static real_places find_real_places(sn_arena *arena, const sn_recipe *recipe) {
    size_t fixed = sn_pattern_fixed_length(recipe->output);
    const char *output_folder = sn_path_join(arena, recipe->folder, sn_text_copy(arena, recipe->output, fixed));
    const char *rootdir = sn_file_resolve(arena, recipe->rootdir);
    return (real_places){rootdir ? rootdir : recipe->rootdir, sn_file_resolve(arena, output_folder),
                         recipe->output + fixed};
}

static const char *real_output(sn_arena *arena, const real_places *places, const char *name) {
    return sn_path_join(arena, places->output_folder, sn_pattern_expand(arena, places->output_rest, name));
}

static bool has_extension(const sn_recipe *recipe, const char *name) {
    for (int i = 0; i < recipe->extensions.count; i++)
        if (sn_text_ends_with_folded(name, recipe->extensions.items[i])) return true;
    return false;
}

/* If a clip could be its own output, no later run could tell the two kinds apart. */
static bool check_outputs_differ(sn_arena *arena, const sn_recipe *recipe, const real_places *places, sn_error *err) {
    const char *extension = sn_path_extension(recipe->output), *name = sn_text_format(arena, "clip%s", extension);
    if (!places->output_folder || !has_extension(recipe, name)) return true;
    if (!sn_text_equal(real_output(arena, places, name), sn_path_join(arena, places->rootdir, name))) return true;
    return sn_fail(err, SN_ERR_INPUT, "\"output\" would overwrite the %s files in rootdir; give it a folder of its own",
                   extension);
}

static sn_map files_that_are_no_clips(sn_arena *arena, const sn_recipe *recipe, const real_places *places,
                                      const sn_text_list *names) {
    sn_map excluded = {0};
    for (int i = 0; i < recipe->plan.files.count; i++) {
        const char *real = sn_file_resolve(arena, recipe->plan.files.items[i].path);
        if (real) sn_map_put_text(arena, &excluded, real, 0);
    }
    for (int i = 0; places->output_folder && i < names->count; i++)
        if (has_extension(recipe, names->items[i]))
            sn_map_put_text(arena, &excluded, real_output(arena, places, names->items[i]), 0);
    return excluded;
}

/* This also finds outputs whose clips are gone. */
static bool is_in_output_folder(const sn_recipe *recipe, const real_places *places, const char *real) {
    const char *below_rootdir = places->output_folder ? sn_path_under(places->rootdir, places->output_folder) : NULL;
    return below_rootdir && *below_rootdir && sn_path_under(places->output_folder, real) &&
           sn_text_ends_with_folded(real, sn_path_extension(recipe->output));
}

/* The names of takes are not known beforehand, so only their folder can tell such outputs from clips. */
static bool check_takes_lie_apart(sn_arena *arena, const sn_recipe *recipe, const real_places *places, sn_error *err) {
    if (!sn_output_is_per_take(recipe->output) || !places->output_folder || !has_extension(recipe, recipe->output))
        return true;
    const char *real = real_output(arena, places, "clip");
    if (!sn_path_under(places->rootdir, real) || is_in_output_folder(recipe, places, real)) return true;
    return sn_fail(err, SN_ERR_INPUT,
                   "\"output\" would put each take among the clips in rootdir; give it a folder of its own");
}

/* Letter case is ignored, as on Windows, so that a recipe is sound on every machine of a team or on none. */
bool sn_clips_check_outputs(sn_arena *arena, const sn_clip_list *clips, sn_error *err) {
    sn_map writers = {0};
    for (int i = 0; i < clips->count; i++) {
        const sn_clip *clip = &clips->items[i];
        const char *key = sn_text_lower(arena, clip->output);
        int other = sn_map_get_text(&writers, key);
        if (other != SN_NONE)
            return sn_fail(err, SN_ERR_INPUT,
                           "%s and %s would both write %s; rename one, or keep folders apart with {folder}/{stem}",
                           clips->items[other].input, clip->input, clip->output);
        sn_map_put_text(arena, &writers, key, i);
    }
    return true;
}

static bool check_all_used(const sn_recipe *recipe, const sn_selection *selection, const bool *used,
                           bool spares_patterns, sn_error *err) {
    for (int i = 0; i < selection->entries.count; i++) {
        const char *entry = selection->entries.items[i];
        if (!used[i] && !(spares_patterns && sn_has_wildcards(entry)))
            return sn_fail(err, SN_ERR_INPUT, "\"%s\" names no clip under %s", entry,
                           *recipe->rootdir ? recipe->rootdir : ".");
    }
    return true;
}

static bool is_wanted(sn_arena *arena, const sn_recipe *recipe, const char *name, bool *used) {
    return has_extension(recipe, name) && !sn_text_ends_with_folded(name, SN_DEBUG_COPY_SUFFIX) &&
           (recipe->files.entries.count == 0 || sn_selection_holds(arena, &recipe->files, name, used)) &&
           !sn_selection_holds(arena, &recipe->skipped, name, NULL);
}

static bool list_clips(sn_arena *arena, sn_arena *scratch, const sn_recipe *recipe, sn_clip_list *out, sn_error *err) {
    real_places places = find_real_places(scratch, recipe);
    sn_text_list names = {0};
    if (!check_outputs_differ(scratch, recipe, &places, err) || !check_takes_lie_apart(scratch, recipe, &places, err) ||
        !sn_folder_list(scratch, recipe->rootdir, true, &names, err))
        return false;

    sn_map excluded = files_that_are_no_clips(scratch, recipe, &places, &names);
    bool *used = SN_ARRAY(scratch, bool, recipe->files.entries.count);
    for (int i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (!is_wanted(scratch, recipe, name, used)) continue;
        const char *real = sn_path_join(scratch, places.rootdir, name);
        if (sn_map_get_text(&excluded, real) != SN_NONE || is_in_output_folder(recipe, &places, real)) continue;
        if (sn_map_get_text(&excluded, sn_path_folder(scratch, real)) != SN_NONE) continue; /* a step takes it whole */
        const char *output = sn_path_join(arena, recipe->folder, sn_pattern_expand(arena, recipe->output, name));
        const char *input = sn_path_join(arena, recipe->rootdir, sn_text_format(arena, "%s", name));
        SN_PUSH(arena, *out, (sn_clip){input, output});
    }
    if (!check_all_used(recipe, &recipe->files, used, true, err)) return false;
    if (out->count > 0) return sn_clips_check_outputs(scratch, out, err);
    const sn_text_list *extensions = &recipe->extensions;
    return sn_fail(err, SN_ERR_INPUT, "there are no clips (%s) under %s",
                   sn_text_join(scratch, extensions->items, extensions->count, extensions->count),
                   *recipe->rootdir ? recipe->rootdir : ".");
}

bool sn_clips_find(sn_arena *arena, const sn_recipe *recipe, sn_clip_list *out, sn_error *err) {
    sn_arena *scratch = sn_arena_child(arena);
    *out = (sn_clip_list){0};
    bool found = list_clips(arena, scratch, recipe, out, err);
    sn_arena_free(scratch);
    return found || (recipe->name && sn_fail_in(err, "%s", recipe->name));
}

static void keep_in_front(sn_arena *arena, const bool *is_kept, sn_clip_list *clips) {
    sn_clip_list others = {0};
    int kept = 0;
    for (int i = 0; i < clips->count; i++) {
        if (is_kept[i])
            clips->items[kept++] = clips->items[i];
        else
            SN_PUSH(arena, others, clips->items[i]);
    }
    for (int i = 0; i < others.count; i++)
        clips->items[kept + i] = others.items[i];
    clips->count = kept;
}

/* A clip is one shot's file, or the manifest of a whole scene. */
static bool add_shots(sn_step *reading, const char *path, sn_manifest *all, sn_error *err) {
    sn_shot_manifest shot;
    sn_manifest scene;
    if (!sn_text_ends_with_folded(path, ".json")) {
        if (!sn_manifest_of_shot_file(reading, path, &shot, err)) return false;
        SN_PUSH(reading->arena, all->shots, shot);
        return true;
    }
    if (!sn_manifest_read(reading, path, &scene, err)) return sn_fail_in(err, "%s", path);
    for (int i = 0; i < scene.shots.count; i++)
        SN_PUSH(reading->arena, all->shots, scene.shots.items[i]);
    return true;
}

static bool pick_roles(sn_arena *arena, sn_text_list roles, sn_clip_list *clips, sn_error *err) {
    sn_step reading = {arena, &sn_plain_host_new(arena, NULL)->host};
    sn_manifest all = {0};
    bool *is_kept = SN_ARRAY(arena, bool, clips->count);
    for (int i = 0; i < clips->count; i++) {
        int first = all.shots.count;
        if (!add_shots(&reading, clips->items[i].input, &all, err)) return false;
        for (int shot = first; shot < all.shots.count; shot++)
            is_kept[i] |= sn_shot_manifest_holds(&all.shots.items[shot], roles);
    }
    keep_in_front(arena, is_kept, clips);
    return sn_check_roles(arena, sn_manifest_cast(arena, &all), roles, err);
}

const char *sn_clip_name(const sn_recipe *recipe, const sn_clip *clip) {
    const char *name = sn_path_under(recipe->rootdir, clip->input);
    return name ? name : clip->input;
}

static bool pick_chosen(sn_arena *arena, const sn_recipe *recipe, sn_clip_list *clips, sn_error *err) {
    bool *is_kept = SN_ARRAY(arena, bool, clips->count), *used = SN_ARRAY(arena, bool, recipe->chosen.entries.count);
    for (int i = 0; i < clips->count; i++)
        is_kept[i] = sn_selection_holds(arena, &recipe->chosen, sn_clip_name(recipe, &clips->items[i]), used);
    keep_in_front(arena, is_kept, clips);
    return check_all_used(recipe, &recipe->chosen, used, false, err);
}

bool sn_clips_pick(sn_arena *arena, const sn_recipe *recipe, sn_text_list roles, sn_clip_list *clips, sn_error *err) {
    if (roles.count == 0) roles = recipe->roles;
    return ((recipe->chosen.entries.count == 0 || pick_chosen(arena, recipe, clips, err)) &&
            (roles.count == 0 || pick_roles(arena, roles, clips, err))) ||
           sn_fail_in(err, "%s", recipe->name);
}
