#include "cutscene/layout.h"

#include "base/limits.h"
#include "base/text.h"
#include "cutscene/memory.h"
#include "cutscene/staging.h"

sn_sequence sn_sequence_like(sn_arena *arena, const sn_scene *scene, const sn_manifest *manifest, int64_t first_frame) {
    sn_scene *made = sn_scene_new(arena);
    made->space = scene->space;
    made->rate = scene->rate;
    return (sn_sequence){manifest->campaign, manifest->scene, sn_document_wrap(arena, made),
                         sn_scene_add_take(made, manifest->scene, 0, 0), .first_frame = first_frame};
}

static int member_for(sn_staging *stage, const sn_asset *asset, sn_error *err) {
    sn_tag tag = asset->tag;
    int member = sn_find_role(stage->cast, tag.kind == SN_CAMERA, tag.role);
    if (member == SN_NONE) return sn_staging_join(stage, tag.kind == SN_CAMERA ? sn_camera_tag(tag.role) : tag);
    sn_asset_kind kind = stage->cast.items[member].tag.kind;
    if (kind == tag.kind) return member;
    sn_error_set(err, SN_ERR_INPUT, "\"%s\" is a %s here, but a %s in the sequence", tag.role,
                 sn_asset_kinds[tag.kind].word, sn_asset_kinds[kind].word);
    return SN_NONE;
}

/* All are dressed before any plays, so that a mesh which only a later shot has is hidden in the earlier ones. */
static bool dress(sn_staging *stage, const sn_shot *shot, sn_error *err) {
    if (!sn_shot_check_rate(shot, stage->scene->rate, err)) return false;
    for (int i = 0; i < shot->assets.count; i++) {
        int member = member_for(stage, &shot->assets.items[i], err);
        if (member == SN_NONE || !sn_staging_dress(stage, member, shot->footage.scene, &shot->assets.items[i], err))
            return sn_fail_in(err, "shot %s", shot->name);
    }
    return true;
}

/* Afterwards the shot's assets are the stage's. A shot of the sequence itself hides its first `known` members itself.
 */
static bool play(sn_staging *stage, sn_shot *shot, sn_frame_range frames, int known, sn_error *err) {
    const sn_shot played = *shot;
    SN_UNSHARE(stage->scene->arena, shot->assets);
    bool *is_present = SN_ARRAY(stage->scene->arena, bool, stage->cast.count);
    if (played.document)
        sn_staging_play_loose_events(stage, &played, frames.first);
    else
        sn_staging_replay(stage, &played, frames.first);
    for (int i = 0; i < played.assets.count; i++) {
        int member = member_for(stage, &played.assets.items[i], err);
        if (played.document && !sn_staging_play(stage, member, &played, &played.assets.items[i], frames.first, err))
            return sn_fail_in(err, "shot %s", shot->name);
        is_present[member] = true;
        shot->assets.items[i].tag = stage->cast.items[member].tag;
        shot->assets.items[i].nodes = stage->cast.items[member].nodes;
    }
    for (int member = played.document ? 0 : known; member < stage->cast.count; member++)
        if (!is_present[member] && stage->cast.items[member].tag.kind != SN_CAMERA)
            sn_staging_hide(stage, member, frames);
    shot->frames = frames;
    return true;
}

bool sn_sequence_lay_out(sn_step *step, sn_sequence *sequence, sn_shot_list shots, sn_error *err) {
    sn_staging stage = sn_staging_on(sequence->document->scene, sequence->cast, step->notes);
    stage.hides_spare_meshes = true;
    int64_t length = 0;
    if (shots.count == 0) return sn_fail(err, SN_ERR_INPUT, "no shot would be left");
    for (int i = 0; i < shots.count; i++) {
        if (shots.items[i].document && !dress(&stage, &shots.items[i], err)) return false;
        length += sn_frame_count(shots.items[i].frames);
    }
    if (length > SN_MAX_FRAMES) return sn_fail(err, SN_ERR_LIMIT, "it would be longer than %d frames", SN_MAX_FRAMES);
    int64_t at = sequence->first_frame;
    for (int i = 0; i < shots.count; i++) {
        sn_frame_range frames = {at, at + sn_frame_count(shots.items[i].frames) - 1};
        if (!play(&stage, &shots.items[i], frames, sequence->cast.count, err)) return false;
        at = frames.last + 1;
    }
    sn_staging_finish(&stage, sequence->take, (sn_frame_range){sequence->first_frame, at - 1}, false);
    sequence->cast = stage.cast;
    sequence->shots = shots;
    sn_sequence_record(step, sequence);
    return true;
}

void sn_sequence_record(sn_step *step, sn_sequence *sequence) {
    sn_scene *scene = sequence->document->scene;
    sn_memory memory = {sequence->campaign, sequence->name};
    for (int i = 0; i < sequence->cast.count; i++)
        if (sequence->cast.items[i].tag.kind != SN_CAMERA)
            SN_PUSH(step->arena, memory.cast, sequence->cast.items[i].tag);
    sequence->take->cuts.count = 0;
    for (const sn_shot *shot = sequence->shots.items; shot <= SN_LAST(sequence->shots); shot++) {
        const sn_asset *camera = &shot->assets.items[shot->camera];
        sn_remembered_shot entry = {shot->name, camera->tag.name, shot->frames, shot->own_start};
        for (int i = 0; i < shot->assets.count; i++) {
            const sn_asset *asset = &shot->assets.items[i];
            const char *role = asset->tag.kind == SN_CAMERA ? asset->tag.name : asset->tag.role;
            SN_PUSH(step->arena, entry.tags, (sn_tag){asset->tag.kind, role, asset->own.name, asset->own.space});
        }
        SN_PUSH(step->arena, memory.shots, entry);
        SN_PUSH(scene->arena, sequence->take->cuts,
                (sn_cut){sn_frame_to_ticks(scene->rate, shot->frames.first), camera->nodes.items[0]});
    }
    sn_memory_write(scene, &memory);
    step->document = sequence->document;
    sn_summarize_sequence(step, sequence);
}
