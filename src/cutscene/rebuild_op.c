#include "cutscene/ops.h"

#include "base/path.h"
#include "base/text.h"
#include "cutscene/likeness.h"
#include "cutscene/parts.h"
#include "cutscene/restage.h"

typedef struct options {
    sn_text_list rigs;
} options;

static const sn_option option_list[] = {SN_GAME_RIGS_OPTION(options, rigs)};

typedef struct rebuilding {
    sn_step *step;
    sn_text_list rigs;
    sn_manifest earlier; /* in the output's folder; without shots if there is none */
} rebuilding;

static bool exists(const char *path) {
    return sn_file_stat(path, &(sn_file_info){0});
}

static const char *find_manifest(sn_step *step, sn_error *err) {
    const char *folder = sn_path_join(step->arena, step->input, SN_MANIFEST_FOLDER), *found = NULL;
    sn_text_list names = {0};
    if (!step->host->list_folder(step->host->self, folder, false, &names, err)) return NULL;
    for (int i = 0; i < names.count; i++) {
        if (!sn_text_ends_with_folded(names.items[i], ".json") || sn_shot_of_file_name(step->arena, names.items[i]))
            continue;
        if (found) {
            sn_error_set(err, SN_ERR_INPUT,
                         "it holds the parts of both %s and %s; split each scene into its own folder", found,
                         names.items[i]);
            return NULL;
        }
        found = names.items[i];
    }
    if (!found)
        sn_error_set(err, SN_ERR_INPUT, "%s holds no scene's manifest; `sinew cutscene split` writes it", folder);
    return found ? sn_path_join(step->arena, folder, found) : NULL;
}

/* A manifest's tag is a namespace, unless the part has a node of that very name. */
static sn_tag resolved_tag(sn_arena *arena, const sn_scene *part, sn_tag tag) {
    if (tag.kind != SN_CAMERA) return sn_find_assets(arena, part, (sn_tag_list){&tag, 1, 1}).items[0].tag;
    sn_asset camera = sn_whole_asset(arena, part, &tag);
    return sn_camera_tag(camera.tag.name);
}

/* A bare part cannot show how its nodes' axes lie against those of the shot's own rig. With its meshes it can. */
static sn_document *on_spare_rig(sn_step *step, const char *shot, sn_document *part, sn_performance it, sn_error *err) {
    if (!sn_shot_of_part(step, part, shot, &it.tag, NULL, &it.shot, err)) return NULL;
    return sn_restage(step, NULL, false, (sn_performances){&it, 1, 1}, it.shot.frames, err);
}

static bool is_always_hidden(const sn_footage *footage, int node) {
    const sn_track *track = sn_footage_track(footage, node, SN_CHANNEL_VISIBILITY, 0);
    const sn_curve *curve = track ? track->curves[0] : NULL;
    for (int key = 0; curve && key < curve->key_count; key++)
        if (curve->values[key] >= 0.5) return false;
    return curve || footage->scene->nodes.items[node].hidden;
}

/* A sequence's rig has the meshes of every shot, and hides each in the shots that lack it. */
static void drop_other_shots_meshes(sn_arena *arena, sn_shot *part, const sn_shot *old, const sn_asset *own) {
    const sn_scene *scene = part->footage.scene;
    sn_int_list *nodes = &part->assets.items[0].nodes;
    const int *partners =
        sn_pair_asset_nodes(arena, &(sn_cast_pair){scene, old->footage.scene, part->assets.items, own});
    bool *is_needed = SN_ARRAY(arena, bool, scene->nodes.count);
    for (int i = nodes->count - 1; i >= 0; i--) {
        int node = nodes->items[i];
        const sn_node *it = &scene->nodes.items[node];
        is_needed[node] |= !it->mesh || partners[i] != SN_NONE || !is_always_hidden(&part->footage, node);
        if (is_needed[node] && it->parent != SN_NONE) is_needed[it->parent] = true;
    }
    int kept = 0;
    for (int i = 0; i < nodes->count; i++)
        if (is_needed[nodes->items[i]]) nodes->items[kept++] = nodes->items[i];
    if (kept > 0) nodes->count = kept;
}

static void find_rigs(const rebuilding *r, sn_performance *it) {
    sn_arena *arena = r->step->arena;
    const char *spare =
        sn_text_format(arena, "%s/" SN_RIG_FOLDER "/%s.fbx", r->step->input, sn_as_file_word(arena, it->tag.role));
    it->rig = sn_find_game_rig(arena, r->rigs, &it->tag);
    it->spare_rig = exists(spare) ? spare : NULL;
}

static bool add_part(rebuilding *r, const sn_shot_manifest *shot, sn_tag tag, const char *name, const sn_shot *old,
                     sn_performances *all, sn_error *err) {
    sn_step *step = r->step;
    sn_arena *arena = step->arena;
    const char *path = sn_part_path(arena, step->input, tag.kind, name, shot->name, ".fbx");
    const sn_document *file = step->host->open(step->host->self, path, err);
    if (!file) return false;
    sn_performance it = {resolved_tag(arena, file->scene, tag), .brings_loose_events = all->count == 0};
    if (tag.kind != SN_CAMERA) find_rigs(r, &it);
    int own = old && tag.kind != SN_CAMERA && !it.rig ? sn_find_role(old->assets, false, tag.role) : SN_NONE;
    if (tag.kind != SN_CAMERA && !it.rig && !it.spare_rig && own == SN_NONE)
        return sn_fail(err, SN_ERR_INPUT, "there is no rig for \"%s\"; give one with --rigs", tag.role);

    sn_document *part = sn_document_clone(arena, file);
    if (own != SN_NONE && it.spare_rig) part = on_spare_rig(step, shot->name, part, it, err);
    const sn_shot *lead = old ? old : all->count > 0 ? &all->items[0].shot : NULL;
    if (!part ||
        !sn_shot_of_part(step, part, shot->name, &it.tag, lead ? &lead->footage.scene->space : NULL, &it.shot, err))
        return sn_fail_in(err, "%s", path);
    if (own != SN_NONE) drop_other_shots_meshes(arena, &it.shot, old, &old->assets.items[own]);
    if (sn_frame_count(it.shot.frames) < sn_frame_count(shot->frames))
        return sn_fail(err, SN_ERR_INPUT, "%s has %lld frames, and the shot %lld", path,
                       (long long)sn_frame_count(it.shot.frames), (long long)sn_frame_count(shot->frames));
    it.shot.frames.last = it.shot.frames.first + sn_frame_count(shot->frames) - 1;
    SN_PUSH(arena, *all, it);
    return true;
}

static bool read_parts(rebuilding *r, const sn_shot_manifest *shot, const sn_shot *old, sn_performances *out,
                       sn_error *err) {
    const json_t *spares = json_object_get(shot->stated, SN_SPARE_CAMERAS_KEY);
    if (!add_part(r, shot, sn_camera_tag("cam"), "cam", old, out, err)) return false;
    for (size_t i = 0; i < json_array_size(spares); i++) {
        const char *name = json_string_value(json_array_get(spares, i));
        if (name && !add_part(r, shot, sn_camera_tag("cam"), name, old, out, err)) return false;
    }
    for (const sn_tag *tag = shot->tags.items; tag && tag < shot->tags.items + shot->tags.count; tag++)
        if (!add_part(r, shot, *tag, sn_part_name(r->step->arena, shot->tags, tag), old, out, err)) return false;
    return true;
}

static bool rebuild_shot(rebuilding *r, sn_shot_manifest *shot, sn_error *err) {
    sn_step *step = r->step;
    const sn_shot_manifest *earlier = sn_manifest_shot(&r->earlier, shot->name);
    sn_shot opened;
    const sn_shot *old = earlier && exists(earlier->file) ? &opened : NULL;
    if (old && !sn_shot_open(step, earlier, NULL, &opened, err)) return false;
    sn_performances performances = {0};
    if (!read_parts(r, shot, old, &performances, err)) return sn_fail_in(err, "shot %s", shot->name);
    sn_document *made = sn_restage(step, old, false, performances, shot->frames, err);
    if (!made) return sn_fail_in(err, "shot %s", shot->name);
    shot->stated = earlier ? earlier->stated : NULL;
    if (earlier) shot->path = earlier->path;
    shot->file = old ? earlier->file : sn_shot_file_in(step->arena, step->output, shot->name);
    SN_PUSH(step->arena, step->parts, (sn_saved_part){shot->file, made, .may_replace_input = true});

    sn_shot summary = {shot->name, .frames = shot->frames, .own_start = shot->frames.first};
    for (int i = 0; i < performances.count; i++)
        SN_PUSH(step->arena, summary.assets, (sn_asset){performances.items[i].tag});
    sn_summarize_shot(step->result, &summary);
    return true;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    rebuilding r = {step};
    sn_manifest manifest;
    if (!step->output) return sn_fail(err, SN_ERR_USAGE, "it needs a folder to write into");
    const char *path = find_manifest(step, err);
    if (!path || !sn_manifest_read(step, path, &manifest, err) ||
        !sn_list_game_rigs(step, ((const options *)given)->rigs, &r.rigs, err))
        return false;
    const char *earlier = sn_text_format(step->arena, "%s/" SN_MANIFEST_FOLDER "/%s", step->output, sn_path_name(path));
    if (exists(earlier) && !sn_manifest_read(step, earlier, &r.earlier, err)) return sn_fail_in(err, "%s", earlier);
    for (int i = 0; i < manifest.shots.count; i++)
        if (!step->host->progress(step->host->self, (double)i / manifest.shots.count, err) ||
            !rebuild_shot(&r, &manifest.shots.items[i], err))
            return false;
    for (int i = 0; i < r.earlier.shots.count; i++)
        if (!sn_manifest_shot(&manifest, r.earlier.shots.items[i].name))
            sn_notes_add(step->notes, SN_NOTE_INFO, "shot %s is no longer in the scene; its files are left as they are",
                         r.earlier.shots.items[i].name);
    manifest.stated = r.earlier.stated;
    sn_manifest_save(step, &manifest, step->output, true);
    return true;
}

const sn_op sn_cutscene_rebuild_op = {
    .name = "cutscene rebuild",
    .summary = "Put a split sequence's parts back on the rigs, as shot files",
    .help = "Writes shot_<number>.fbx for each shot, with its own namespaces and frame numbers, and the manifests.\n"
            "If the folder holds the scene already, each shot is edited in place: its rigs, its set and your own keys "
            "in its manifest stay. Otherwise the rigs are those that were split off, unless --rigs gives others.",
    .example = "sinew cutscene rebuild parts -o scenes/duel\n"
               "sinew cutscene rebuild parts --rigs rigs -o scenes/duel",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .own_input = "FOLDER",
    .saves_parts = "The scene's folder.",
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = sn_describe_shots,
};
