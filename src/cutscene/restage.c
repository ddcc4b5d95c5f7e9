#include "cutscene/restage.h"

#include "base/path.h"
#include "base/text.h"
#include "cutscene/aiming.h"
#include "cutscene/guessing.h"
#include "cutscene/parts.h"
#include "cutscene/staging.h"
#include "scene/convert.h"
#include "scene/poses.h"

#include <string.h>

static const char *plain_name(sn_arena *arena, const char *name, bool drops_number) {
    size_t length = strlen(name);
    while (drops_number && length > 1 && (sn_ascii_is_digit(name[length - 1]) || name[length - 1] == '_'))
        length--;
    return sn_role_for_name(arena, sn_text_copy(arena, name, length));
}

const char *sn_find_game_rig(sn_arena *arena, sn_text_list files, const sn_tag *tag) {
    const char *const names[] = {tag->role, sn_tag_rig(tag)};
    for (int choice = 0; choice < 2 * SN_COUNT(names); choice++) {
        const char *wanted = plain_name(arena, names[choice % SN_COUNT(names)], choice >= SN_COUNT(names));
        for (int i = 0; i < files.count; i++)
            if (sn_text_equal_folded(plain_name(arena, sn_path_stem(arena, files.items[i]), false), wanted))
                return files.items[i];
    }
    return NULL;
}

bool sn_list_game_rigs(sn_step *step, sn_text_list paths, sn_text_list *out, sn_error *err) {
    for (int i = 0; i < paths.count; i++)
        if (!step->host->list(step->host->self, paths.items[i], out, err)) return false;
    return true;
}

const sn_scene *sn_open_game_rig(sn_step *step, const char *path, const sn_tag *tag, const sn_space *space,
                                 sn_asset *asset, sn_error *err) {
    const sn_document *file = step->host->open(step->host->self, path, err);
    if (!file) return NULL;
    sn_scene bare = *file->scene;
    bare.takes.count = 0;
    sn_scene *scene = sn_scene_clone(step->arena, &bare);
    sn_scene_convert_space(scene, space);
    *asset = sn_whole_asset(step->arena, scene, tag);
    return scene;
}

static const sn_performance *performance_of(sn_performances performances, const sn_tag *own) {
    for (const sn_performance *it = performances.items; it && it < performances.items + performances.count; it++)
        if (it->tag.kind == own->kind && sn_text_equal(own->kind == SN_CAMERA ? it->tag.name : it->tag.role,
                                                       own->kind == SN_CAMERA ? own->name : own->role))
            return it;
    return NULL;
}

/* The node keeps its record in the file, with what sinew does not read of it. */
static void take_lens(sn_node *node, const sn_shot *part, sn_arena *arena) {
    sn_camera lens = *part->footage.scene->nodes.items[part->assets.items[0].nodes.items[0]].camera;
    lens.origin = node->camera->origin;
    lens.aim = node->camera->aim;
    node->camera = SN_COPY(arena, sn_camera, &lens, 1);
}

/* Takes out the events that the performances replace, and the assets that leave or get another rig.
 * Returns those that stay to play anew. */
static sn_asset_list clear_stage(sn_scene *scene, sn_take *take, const sn_shot *old, bool keeps_others,
                                 sn_performances performances) {
    sn_arena *arena = scene->arena;
    bool *removed = SN_ARRAY(arena, bool, scene->nodes.count), *silenced = SN_ARRAY(arena, bool, scene->nodes.count);
    bool loses_loose_events = false;
    sn_asset_list staying = {0};
    for (const sn_asset *asset = old->assets.items; asset <= SN_LAST(old->assets); asset++) {
        const sn_performance *it = performance_of(performances, &asset->own);
        /* An aimed camera is made anew, since its target would overrule the performance. */
        bool plays_on = it && !it->rig && sn_text_equal(it->tag.name, asset->own.name) &&
                        !sn_is_aimed_camera(old->document, &scene->nodes.items[asset->nodes.items[0]]);
        for (int i = 0; i < asset->nodes.count && (it || !keeps_others); i++) {
            silenced[asset->nodes.items[i]] = true;
            removed[asset->nodes.items[i]] = !plays_on;
        }
        if (!plays_on) continue;
        SN_PUSH(arena, staying, (sn_asset){it->tag, it->tag, asset->nodes});
        if (it->tag.kind == SN_CAMERA) take_lens(&scene->nodes.items[asset->nodes.items[0]], &it->shot, arena);
    }
    for (int i = 0; i < performances.count; i++)
        loses_loose_events |= performances.items[i].brings_loose_events;
    const int *owners = sn_asset_owners(arena, scene, old->assets);
    int kept = 0;
    for (int i = 0; i < take->events.count; i++) {
        sn_event event = take->events.items[i];
        bool is_loose = event.node == SN_NONE || owners[event.node] == SN_NONE;
        if (is_loose ? !loses_loose_events : !silenced[event.node]) take->events.items[kept++] = event;
    }
    take->events.count = kept;

    int *places = SN_ARRAY(arena, int, scene->nodes.count);
    for (int node = 0, place = 0; node < scene->nodes.count; node++) {
        sn_node *it = &scene->nodes.items[node];
        if (!removed[node] && it->parent != SN_NONE && removed[it->parent]) it->parent = SN_NONE;
        for (int i = 0; !removed[node] && it->skin && i < it->skin->joint_count; i++)
            if (removed[it->skin->joints[i].node]) it->skin = NULL;
        places[node] = place;
        place += !removed[node];
    }
    for (int i = 0; i < staying.count; i++) {
        sn_int_list *nodes = &staying.items[i].nodes;
        SN_UNSHARE(arena, *nodes);
        for (int k = 0; k < nodes->count; k++)
            nodes->items[k] = places[nodes->items[k]];
    }
    sn_scene_remove_nodes(scene, removed);
    return staying;
}

static bool perform(sn_step *step, sn_staging *stage, const sn_performance *it, int64_t at, sn_error *err) {
    int member = sn_find_role(stage->cast, it->tag.kind == SN_CAMERA, it->tag.role);
    if (member == SN_NONE) {
        const char *path = it->rig ? it->rig : it->spare_rig;
        member = stage->cast.count;
        SN_PUSH(step->arena, stage->cast, (sn_asset){it->tag, it->tag});
        sn_asset asset;
        const sn_scene *rig = path ? sn_open_game_rig(step, path, &it->tag, &stage->scene->space, &asset, err) : NULL;
        if (path && (!rig || !sn_staging_dress(stage, member, rig, &asset, err))) return false;
    }
    if (it->brings_loose_events) sn_staging_play_loose_events(stage, &it->shot, at);
    return sn_shot_check_rate(&it->shot, stage->scene->rate, err) &&
           sn_staging_play(stage, member, &it->shot, it->shot.assets.items, at, err);
}

static sn_document *new_file(sn_arena *arena, const sn_shot *like) {
    sn_scene *scene = sn_staging_like(arena, like->footage.scene, NULL).scene;
    sn_scene_add_take(scene, sn_text_format(arena, "shot_%s", like->name), 0, 0);
    return sn_document_wrap(arena, scene);
}

/* Opening a shot frees its assets from their parents. This puts the weapon back in the hand, moving as it does now. */
static bool reattach(sn_document *document, sn_take *take, sn_error *err) {
    sn_scene *scene = document->scene;
    const sn_scene *loaded = document->source.scene;
    sn_arena *arena = scene->arena;
    sn_map by_origin = {0};
    for (int node = 0; node < scene->nodes.count; node++)
        if (scene->nodes.items[node].origin != 0) sn_map_put(arena, &by_origin, scene->nodes.items[node].origin, node);
    sn_scene *detached = sn_scene_clone(arena, scene);
    bool *wanted = SN_ARRAY(arena, bool, scene->nodes.count), any = false;
    unsigned char *channels = SN_ARRAY(arena, unsigned char, scene->nodes.count);
    for (const sn_node *was = loaded->nodes.items; was && was < loaded->nodes.items + loaded->nodes.count; was++) {
        int node = sn_map_get(&by_origin, was->origin);
        int parent = was->parent == SN_NONE ? SN_NONE : sn_map_get(&by_origin, loaded->nodes.items[was->parent].origin);
        if (node == SN_NONE || parent == SN_NONE || scene->nodes.items[node].parent != SN_NONE) continue;
        scene->nodes.items[node].parent = parent;
        scene->nodes.items[node].transform = was->transform;
        any = wanted[node] = wanted[parent] = true;
        channels[node] = SN_COMMIT_ALL;
    }
    if (!any) return true;
    sn_frames frames;
    if (!sn_take_frames(arena, take, scene->rate, &frames, err)) return false;
    sn_arena *scratch = sn_arena_child(arena);
    sn_poses poses = sn_poses_sample(scratch, detached, take, frames, wanted);
    sn_poses_commit(scene, take, &poses, channels);
    sn_arena_free(scratch);
    return true;
}

sn_document *sn_restage(sn_step *step, const sn_shot *old, bool keeps_others, sn_performances performances,
                        sn_frame_range frames, sn_error *err) {
    sn_arena *arena = step->arena;
    sn_document *made = old ? sn_document_clone(arena, old->document) : new_file(arena, &performances.items[0].shot);
    sn_scene *scene = made->scene;
    sn_take *take = &scene->takes.items[old ? old->footage.take - old->document->scene->takes.items : 0];
    sn_asset_list staying = old ? clear_stage(scene, take, old, keeps_others, performances) : (sn_asset_list){0};
    sn_staging stage = sn_staging_on(scene, staying, step->notes);
    stage.allows_other_joints = true;
    for (int i = 0; i < performances.count; i++)
        if (!perform(step, &stage, &performances.items[i], frames.first, err)) return NULL;
    sn_staging_finish_beside(&stage, take);
    sn_span span = sn_span_of_frames(scene->rate, frames);
    take->start = span.start;
    take->stop = span.stop;
    return !old || reattach(made, take, err) ? made : NULL;
}
