#include "cutscene/shot.h"

#include "base/layout.h"
#include "base/limits.h"
#include "base/text.h"
#include "cutscene/aiming.h"
#include "cutscene/guessing.h"
#include "scene/convert.h"

#include <string.h>

enum { LISTED_NAMES = 6 };

sn_span sn_span_of_frames(sn_rate rate, sn_frame_range frames) {
    return (sn_span){sn_frame_to_ticks(rate, frames.first), sn_frame_to_ticks(rate, frames.last)};
}

sn_frame_range sn_frames_of_take(sn_rate rate, const sn_take *take) {
    return (sn_frame_range){(int64_t)ceil(sn_ticks_to_frames(rate, take->start) - SN_ON_FRAME),
                            (int64_t)floor(sn_ticks_to_frames(rate, take->stop) + SN_ON_FRAME)};
}

sn_take *sn_main_take(const sn_scene *scene) {
    for (int i = 0; i < scene->takes.count; i++)
        if (sn_take_has_tracks(&scene->takes.items[i])) return &scene->takes.items[i];
    return scene->takes.count > 0 ? scene->takes.items : NULL;
}

static bool covers(const sn_scene *scene, const sn_take *take, sn_frame_range frames) {
    sn_frame_range held = sn_frames_of_take(scene->rate, take);
    return held.first <= frames.first && held.last >= frames.last;
}

/* Of several takes that hold the frames, one with the shot's number in its name comes first. */
static sn_take *choose_take(const sn_scene *scene, const sn_shot_manifest *manifest, sn_error *err) {
    sn_take *usual = sn_main_take(scene), *chosen = NULL;
    if (!usual) {
        sn_error_set(err, SN_ERR_INPUT, "it has no take");
        return NULL;
    }
    for (sn_take *take = SN_LAST(scene->takes); take >= usual; take--) {
        bool is_fit = covers(scene, take, manifest->frames) && (take == usual || sn_take_has_tracks(take));
        if (is_fit && (!chosen || !strstr(chosen->name, manifest->name) || strstr(take->name, manifest->name)))
            chosen = take;
        if (take == usual) break;
    }
    sn_frame_range held = sn_frames_of_take(scene->rate, usual);
    if (!chosen)
        sn_error_set(err, SN_ERR_INPUT,
                     "frames %lld to %lld lie outside take \"%s\", which has %lld to %lld at %.5g fps",
                     (long long)manifest->frames.first, (long long)manifest->frames.last, usual->name,
                     (long long)held.first, (long long)held.last, sn_rate_fps(scene->rate));
    return chosen;
}

static bool check_tags(sn_arena *arena, const sn_scene *scene, sn_asset_list assets, sn_error *err) {
    for (int i = 0; i < assets.count; i++) {
        if (assets.items[i].nodes.count > 0) continue;
        sn_tag_list found = sn_guess_tags(arena, scene, (sn_asset_list){0});
        sn_text_list names = {0};
        for (int k = 0; k < found.count; k++)
            SN_PUSH(arena, names, found.items[k].name);
        return sn_fail(err, SN_ERR_INPUT, "it has no namespace or node \"%s\" to play \"%s\"; it has %s",
                       assets.items[i].tag.name, assets.items[i].tag.role,
                       names.count ? sn_text_join(arena, names.items, names.count, LISTED_NAMES) : "none");
    }
    return true;
}

static int switched_camera(const sn_take *take, sn_ticks time) {
    int camera = take->cuts.count > 0 ? take->cuts.items[0].camera : SN_NONE;
    for (int i = 0; i < take->cuts.count && take->cuts.items[i].time <= time; i++)
        camera = take->cuts.items[i].camera;
    return camera;
}

static bool choose_camera(sn_arena *arena, const sn_take *take, sn_ticks start, sn_shot *shot, sn_error *err) {
    const char *usual = sn_text_format(arena, SN_CAMERA_PREFIX "%s", shot->name);
    int switched = switched_camera(take, start), best = 0;
    sn_text_list names = {0};
    for (int i = 0; i < shot->assets.count; i++) {
        sn_asset *asset = &shot->assets.items[i];
        if (asset->tag.kind != SN_CAMERA) continue;
        const char *name = sn_name_without_namespace(asset->tag.name);
        int fitness = sn_text_equal_folded(name, usual) ? 3 : asset->nodes.items[0] == switched ? 2 : 1;
        if (fitness > best) shot->camera = i;
        best = SN_MAX(best, fitness);
        SN_PUSH(arena, names, asset->tag.name);
        if (!strstr(asset->tag.role, shot->name))
            asset->tag.role = sn_text_format(arena, "%s_%s", asset->tag.role, shot->name);
    }
    if (names.count == 0) return sn_fail(err, SN_ERR_INPUT, "it has no camera");
    if (names.count > 1 && best == 1)
        return sn_fail(err, SN_ERR_INPUT, "it has the cameras %s; name the shot's own %s",
                       sn_text_join(arena, names.items, names.count, LISTED_NAMES), usual);
    shot->assets.items[shot->camera].tag.role = usual;
    return true;
}

static bool prepare(sn_step *step, const sn_shot_manifest *manifest, const sn_space *space, sn_shot *shot,
                    sn_error *err) {
    sn_scene *scene = shot->document->scene;
    if (sn_frame_count(manifest->frames) > SN_MAX_FRAMES)
        return sn_fail(err, SN_ERR_LIMIT, "it is longer than %d frames", SN_MAX_FRAMES);
    shot->stated_space = scene->space;
    if (space) sn_scene_convert_space(scene, space);
    sn_take *take = choose_take(scene, manifest, err);
    shot->assets = sn_find_assets(step->arena, scene, manifest->tags);
    return take && check_tags(step->arena, scene, shot->assets, err) &&
           choose_camera(step->arena, take, sn_frame_to_ticks(scene->rate, shot->own_start), shot, err) &&
           sn_bake_aims(shot->document, take, step->notes, err) && sn_detach_assets(scene, take, shot->assets, err) &&
           sn_footage_of(scene, take, step->notes, &shot->footage, err);
}

bool sn_shot_open(sn_step *step, const sn_shot_manifest *manifest, const sn_space *space, sn_shot *out, sn_error *err) {
    const sn_document *file = step->host->open(step->host->self, manifest->file, err);
    if (!file) return sn_fail_in(err, "shot %s", manifest->name);
    *out = (sn_shot){manifest->name, .frames = manifest->frames, .own_start = manifest->frames.first,
                     .document = sn_document_clone(step->arena, file)};
    return prepare(step, manifest, space, out, err) || sn_fail_in(err, "shot %s: %s", manifest->name, manifest->file);
}

void sn_shot_note_strays(sn_step *step, const sn_shot *shot) {
    const sn_scene *scene = shot->footage.scene;
    const int *owners = sn_asset_owners(step->arena, scene, shot->assets);
    sn_text_list names = {0};
    for (int node = 0; node < scene->nodes.count; node++) {
        const sn_node *it = &scene->nodes.items[node];
        if (it->unread || (owners[node] == SN_NONE && (it->mesh || it->kind == SN_NODE_JOINT)))
            SN_PUSH(step->arena, names, it->name);
    }
    if (shot->footage.take->layers.items[0].foreign_count > 0)
        sn_notes_add(step->notes, SN_NOTE_DROPPED,
                     "curves that sinew only keeps, such as those of lights and focus; rebuilding in place keeps them");
    if (names.count > 0)
        sn_notes_add(step->notes, SN_NOTE_DROPPED, "shot %s: %s, which no role takes along", shot->name,
                     sn_text_join(step->arena, names.items, names.count, LISTED_NAMES));
}

bool sn_shot_trim(sn_shot *shot, sn_frame_range kept, sn_error *err) {
    sn_frame_range own = sn_shot_own_frames(shot);
    if (kept.first < own.first || kept.last > own.last)
        return sn_fail(err, SN_ERR_INPUT,
                       "shot %s: the sequence holds its frames %lld to %lld, not %lld to %lld; `sinew cutscene stitch "
                       "--cuts` takes more from the shot's own file",
                       shot->name, (long long)own.first, (long long)own.last, (long long)kept.first,
                       (long long)kept.last);
    int64_t shift = shot->frames.first - own.first;
    shot->frames = (sn_frame_range){kept.first + shift, kept.last + shift};
    shot->own_start = kept.first;
    return true;
}

bool sn_shot_check_rate(const sn_shot *shot, sn_rate rate, sn_error *err) {
    return sn_rate_equal(shot->footage.scene->rate, rate) ||
           sn_fail(err, SN_ERR_INPUT, "shot %s: it runs at %.5g fps, and the scene at %.5g; see `sinew resample`",
                   shot->name, sn_rate_fps(shot->footage.scene->rate), sn_rate_fps(rate));
}

json_t *sn_summarize_shot(json_t *result, const sn_shot *shot) {
    sn_frame_range own = sn_shot_own_frames(shot);
    json_t *roles = json_array();
    for (int i = 0; i < shot->assets.count; i++)
        if (shot->assets.items[i].tag.kind != SN_CAMERA)
            json_array_append_new(roles, sn_json_text(shot->assets.items[i].tag.role));
    json_t *entry =
        json_pack("{so so sI sI sI so}", "shot", sn_json_text(shot->name), "camera",
                  sn_json_text(shot->assets.items[shot->camera].tag.role), "start_frame", (json_int_t)own.first,
                  "end_frame", (json_int_t)own.last, "frames", (json_int_t)sn_frame_count(own), "roles", roles);
    if (!json_object_get(result, "shots")) json_object_set_new(result, "shots", json_array());
    json_array_append_new(json_object_get(result, "shots"), entry);
    return entry;
}

static const char *range_text(sn_arena *arena, const json_t *entry, const char *first, const char *last) {
    if (!json_object_get(entry, first)) return "";
    return sn_text_format(arena, "%lld to %lld", (long long)json_integer_value(json_object_get(entry, first)),
                          (long long)json_integer_value(json_object_get(entry, last)));
}

static const char *list_text(sn_arena *arena, const json_t *list) {
    sn_text_list words = {0};
    for (size_t i = 0; i < json_array_size(list); i++)
        SN_PUSH(arena, words, json_string_value(json_array_get(list, i)));
    return words.count ? sn_text_join(arena, words.items, words.count, words.count) : "";
}

void sn_describe_shots(const json_t *result, sn_buffer *out) {
    const json_t *shots = json_object_get(result, "shots");
    bool is_sequence = json_object_get(json_array_get(shots, 0), "sequence_start") != NULL;
    sn_table table = {.arena = out->arena, .columns = is_sequence ? "lllrll" : "llrll"};
    static const char *const headings[] = {"Shot", "In sequence", "Own frames", "Length", "Camera", "Roles"};
    for (int i = 0; i < SN_COUNT(headings); i++)
        if (is_sequence || i != 1) sn_table_add(&table, headings[i]);
    for (size_t i = 0; i < json_array_size(shots); i++) {
        const json_t *entry = json_array_get(shots, i);
        sn_table_add(&table, json_string_value(json_object_get(entry, "shot")));
        if (is_sequence) sn_table_add(&table, range_text(out->arena, entry, "sequence_start", "sequence_end"));
        sn_table_add(&table, range_text(out->arena, entry, "start_frame", "end_frame"));
        sn_table_add_number(&table, json_number_value(json_object_get(entry, "frames")), 0);
        sn_table_add(&table, json_string_value(json_object_get(entry, "camera")));
        sn_table_add(&table, list_text(out->arena, json_object_get(entry, "roles")));
    }
    sn_table_write(out, &table, 0);
    const char *unused = list_text(out->arena, json_object_get(result, "unused_cameras"));
    if (*unused) sn_buffer_format(out, "Unused cameras: %s\n", sn_text_printable(out->arena, unused));
}
