#include "cutscene/sequence.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "base/unique.h"
#include "cutscene/aiming.h"
#include "cutscene/cuts.h"
#include "cutscene/guessing.h"

enum { LISTED_SHOTS = 12 };

bool sn_read_cut_list(sn_step *step, const char *path, sn_rate rate, sn_cut_list *out, sn_error *err) {
    sn_bytes text;
    if (!step->host->read(step->host->self, path, true, &text, err) ||
        !sn_cut_list_read(step->arena, path, text, rate, out, step->notes, err))
        return false;
    return sn_rate_equal(out->rate, rate) ||
           sn_fail(err, SN_ERR_INPUT, "%s: it runs at %.5g fps, and the scene at %.5g", path, sn_rate_fps(out->rate),
                   sn_rate_fps(rate));
}

void sn_warn_of_gaps(sn_step *step, const char *path, const sn_cut_list *list) {
    for (int i = 1; i < list->cuts.count; i++)
        if (list->cuts.items[i].record.first > list->cuts.items[i - 1].record.last + 1)
            sn_notes_add(step->notes, SN_NOTE_WARNING, "%s: the gap before shot %s is closed", path,
                         list->cuts.items[i].shot);
}

/* Those that it remembers and still has, and then whatever another program has added. */
static sn_asset_list find_cast(sn_step *step, const sn_memory *memory) {
    sn_arena *arena = step->arena;
    const sn_scene *scene = step->document->scene;
    sn_asset_list known = sn_find_assets(arena, scene, memory->cast);
    sn_tag_list tags = {0}, added = sn_guess_tags(arena, scene, known);
    for (int i = 0; i < memory->cast.count; i++)
        if (known.items[i].nodes.count > 0)
            SN_PUSH(arena, tags, memory->cast.items[i]);
        else
            sn_notes_add(step->notes, SN_NOTE_WARNING, "\"%s\" is gone: there is no namespace or node \"%s\"",
                         memory->cast.items[i].role, memory->cast.items[i].name);
    for (int i = 0; i < added.count; i++) {
        sn_notes_add(step->notes, SN_NOTE_INFO, "\"%s\" is taken as the %s \"%s\"", added.items[i].name,
                     sn_asset_kinds[added.items[i].kind].word, added.items[i].role);
        SN_PUSH(arena, tags, added.items[i]);
    }
    return sn_find_assets(arena, scene, tags);
}

typedef enum showing { NEVER_SWITCHED, HIDDEN, SHOWN } showing;

static showing showing_in(const sn_footage *footage, const sn_asset *asset, sn_frame_range frames) {
    showing found = NEVER_SWITCHED;
    for (int i = 0; i < asset->nodes.count; i++) {
        const sn_track *track = sn_footage_track(footage, asset->nodes.items[i], SN_CHANNEL_VISIBILITY, 0);
        if (!track || !track->curves[0]) continue;
        int cursor = 0;
        for (int64_t frame = frames.first; frame <= frames.last; frame++) {
            /* A little after the frame, since files round their keys' times either way. */
            sn_ticks time = sn_frames_to_ticks(footage->scene->rate, (double)frame + SN_ON_FRAME);
            if (sn_curve_value(track->curves[0], time, &cursor) >= 0.5) return SHOWN;
        }
        found = HIDDEN;
    }
    return found;
}

static const sn_tag *remembered_tag(const sn_found_cut *cut, const sn_tag *member) {
    for (int i = 0; cut->remembered && i < cut->remembered->tags.count; i++) {
        const sn_tag *tag = &cut->remembered->tags.items[i];
        if (tag->kind == member->kind && sn_text_equal(tag->role, member->role)) return tag;
    }
    return NULL;
}

/* Some programs drop visibility keys, so with a memory only keys that show a role bring it into a shot. */
static sn_shot shot_of(sn_arena *arena, const sn_sequence *sequence, const sn_footage *footage, const sn_found_cut *cut,
                       const sn_map *known_roles) {
    sn_shot shot = {cut->shot,      *footage,          cut->frames,
                    cut->own_start, .camera = SN_NONE, .stated_space = footage->scene->space};
    sn_names_in_use rigs = {arena};
    for (int i = 0; cut->remembered && i < cut->remembered->tags.count; i++)
        sn_claim_name(&rigs, sn_tag_rig(&cut->remembered->tags.items[i]));
    for (int i = 0; i < sequence->cast.count; i++) {
        sn_asset asset = sequence->cast.items[i];
        const sn_tag *own = remembered_tag(cut, &asset.tag);
        bool is_camera = asset.tag.kind == SN_CAMERA,
             is_seen_through = is_camera && asset.nodes.items[0] == cut->camera;
        if (!own && is_camera && !is_seen_through) continue;
        showing shows = own || is_camera ? SHOWN : showing_in(footage, &asset, cut->frames);
        bool was_absent = cut->remembered && sn_map_get_text(known_roles, asset.tag.role) != SN_NONE;
        if (shows == HIDDEN || (shows == NEVER_SWITCHED && was_absent)) continue;
        asset.own = own ? *own : sn_tag_with_rig(arena, asset.tag, sn_claim_name(&rigs, sn_tag_rig(&asset.tag)));
        if (is_seen_through) shot.camera = shot.assets.count;
        SN_PUSH(arena, shot.assets, asset);
    }
    return shot;
}

bool sn_sequence_open(sn_step *step, const char *cut_list, sn_sequence *out, sn_error *err) {
    sn_arena *arena = step->arena;
    sn_scene *scene = step->document->scene;
    sn_take *take = sn_main_take(scene);
    if (!take) return sn_fail(err, SN_ERR_INPUT, "it has no take");
    sn_memory memory;
    sn_cut_list listed;
    sn_found_cuts cuts;
    if (!sn_memory_read(arena, scene, &memory, step->notes, err) ||
        (cut_list && !sn_read_cut_list(step, cut_list, scene->rate, &listed, err)) ||
        !sn_find_cuts(arena, scene, take, &memory, cut_list ? &listed : NULL, step->notes, &cuts, err))
        return false;
    if (cuts.count == 0)
        return sn_fail(err, SN_ERR_INPUT, "it is no sequence: take \"%s\" has no cuts on a camera switcher",
                       take->name);
    if (sn_frame_count(sn_frames_of_take(scene->rate, take)) > SN_MAX_FRAMES)
        return sn_fail(err, SN_ERR_LIMIT, "it is longer than %d frames", SN_MAX_FRAMES);
    const char *stem = step->document->path ? sn_path_stem(arena, step->document->path) : "sequence";
    *out = (sn_sequence){memory.campaign ? memory.campaign : "",
                         memory.scene ? memory.scene : stem,
                         step->document,
                         take,
                         find_cast(step, &memory),
                         .first_frame = cuts.items[0].frames.first};
    sn_footage footage;
    if (!sn_bake_aims(step->document, take, step->notes, err) || !sn_detach_assets(scene, take, out->cast, err) ||
        !sn_footage_of(scene, take, step->notes, &footage, err))
        return false;
    /* The shots go on showing the scene as it is now, whatever is done to it. */
    footage.scene = sn_scene_clone(arena, scene);
    footage.take = &footage.scene->takes.items[take - scene->takes.items];
    sn_map known = {0};
    for (int i = 0; i < memory.cast.count; i++)
        sn_map_put_text(arena, &known, memory.cast.items[i].role, i);
    for (int i = 0; i < cuts.count; i++) {
        SN_PUSH(arena, out->shots, shot_of(arena, out, &footage, &cuts.items[i], &known));
        if (SN_LAST(out->shots)->camera == SN_NONE)
            return sn_fail(err, SN_ERR_INPUT, "shot %s is seen through \"%s\", a view of MotionBuilder's own",
                           cuts.items[i].shot, scene->nodes.items[cuts.items[i].camera].name);
    }
    return true;
}

int sn_sequence_find_shot(sn_arena *arena, const sn_sequence *sequence, const char *name, sn_error *err) {
    sn_text_list names = {0};
    for (int i = 0; i < sequence->shots.count; i++)
        if (sn_text_equal(sequence->shots.items[i].name, name)) return i;
    for (int i = 0; i < sequence->shots.count; i++)
        SN_PUSH(arena, names, sequence->shots.items[i].name);
    sn_error_set(err, SN_ERR_INPUT, "it has no shot %s; it has %s", name,
                 sn_text_join(arena, names.items, names.count, LISTED_SHOTS));
    return SN_NONE;
}

sn_text_list sn_sequence_unused_cameras(sn_arena *arena, const sn_sequence *sequence) {
    sn_map used = {0};
    sn_text_list names = {0};
    for (const sn_shot *shot = sequence->shots.items; shot <= SN_LAST(sequence->shots); shot++)
        sn_map_put_text(arena, &used, shot->assets.items[shot->camera].tag.role, 0);
    for (int i = 0; i < sequence->cast.count; i++) {
        const sn_tag *tag = &sequence->cast.items[i].tag;
        if (tag->kind == SN_CAMERA && sn_map_get_text(&used, tag->role) == SN_NONE) SN_PUSH(arena, names, tag->role);
    }
    return names;
}

void sn_sequence_set_camera(sn_arena *arena, const sn_sequence *sequence, sn_shot *shot, int member) {
    SN_UNSHARE(arena, shot->assets);
    sn_asset chosen = sequence->cast.items[member], *old = &shot->assets.items[shot->camera];
    int place = sn_find_role(shot->assets, true, chosen.tag.role);
    sn_tag own = old->own;
    if (place == SN_NONE) {
        *old = chosen;
    } else {
        old->own = shot->assets.items[place].own;
        shot->camera = place;
    }
    shot->assets.items[shot->camera].own = own;
}

void sn_summarize_sequence(sn_step *step, const sn_sequence *sequence) {
    json_object_set_new(step->result, "campaign", sn_json_text(sequence->campaign));
    json_object_set_new(step->result, "scene", sn_json_text(sequence->name));
    json_object_set_new(step->result, "fps", sn_json_number(sn_rate_fps(sequence->document->scene->rate)));
    for (const sn_shot *shot = sequence->shots.items; shot <= SN_LAST(sequence->shots); shot++) {
        json_t *entry = sn_summarize_shot(step->result, shot);
        json_object_set_new(entry, "sequence_start", json_integer(shot->frames.first));
        json_object_set_new(entry, "sequence_end", json_integer(shot->frames.last));
    }
    sn_text_list unused = sn_sequence_unused_cameras(step->arena, sequence);
    json_t *names = json_array();
    for (int i = 0; i < unused.count; i++)
        json_array_append_new(names, sn_json_text(unused.items[i]));
    json_object_set_new(step->result, "unused_cameras", names);
}
