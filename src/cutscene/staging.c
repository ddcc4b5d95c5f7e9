#include "cutscene/staging.h"

#include "base/text.h"
#include "cutscene/likeness.h"
#include "cutscene/refitting.h"
#include "scene/compare.h"
#include "takes/transfer.h"

sn_staging sn_staging_on(sn_scene *scene, sn_asset_list cast, sn_notes *notes) {
    sn_staging stage = {
        scene, notes, sn_reel_new(scene, notes), cast, .rigs = {scene->arena}, .copies = {scene->arena}};
    SN_UNSHARE(scene->arena, stage.cast);
    for (int i = 0; i < cast.count; i++) {
        SN_UNSHARE(scene->arena, stage.cast.items[i].nodes);
        sn_claim_name(&stage.rigs, sn_tag_rig(&cast.items[i].tag));
    }
    return stage;
}

sn_staging sn_staging_like(sn_arena *arena, const sn_scene *other, sn_notes *notes) {
    sn_scene *scene = sn_scene_new(arena);
    scene->space = other->space;
    scene->rate = other->rate;
    return sn_staging_on(scene, (sn_asset_list){0}, notes);
}

int sn_staging_join(sn_staging *stage, sn_tag tag) {
    tag = sn_tag_with_rig(stage->scene->arena, tag, sn_claim_name(&stage->rigs, sn_tag_rig(&tag)));
    SN_PUSH(stage->scene->arena, stage->cast, (sn_asset){tag, tag});
    return stage->cast.count - 1;
}

/* From the nodes of the asset's scene to the stage's. */
static sn_map partners_by_node(sn_arena *arena, const sn_asset *asset, const int *partners) {
    sn_map map = {0};
    for (int i = 0; i < asset->nodes.count; i++)
        if (partners[i] != SN_NONE) sn_map_put(arena, &map, asset->nodes.items[i], partners[i]);
    return map;
}

static const sn_skin *rebound_skin(sn_staging *stage, const sn_node *node, const sn_map *partners) {
    sn_skin_joint *joints = SN_COPY(stage->scene->arena, sn_skin_joint, node->skin->joints, node->skin->joint_count);
    for (int i = 0; i < node->skin->joint_count; i++) {
        joints[i].node = sn_map_get(partners, joints[i].node);
        if (joints[i].node != SN_NONE) continue;
        sn_notes_add(stage->notes, SN_NOTE_DROPPED, "the skin of \"%s\", which needs joints outside its role",
                     node->name);
        return NULL;
    }
    return SN_COPY(stage->scene->arena, sn_skin, (&(sn_skin){0, node->skin->joint_count, joints}), 1);
}

static void bring_characters(sn_staging *stage, const sn_scene *scene, const sn_tag *from, const sn_tag *to,
                             const sn_map *partners) {
    sn_arena *arena = stage->scene->arena;
    for (int i = 0; i < scene->characters.count; i++) {
        sn_humanik character = scene->characters.items[i];
        bool is_whole = character.slots.count > 0;
        SN_UNSHARE(arena, character.slots);
        for (int slot = 0; slot < character.slots.count; slot++) {
            character.slots.items[slot].node = sn_map_get(partners, character.slots.items[slot].node);
            is_whole &= character.slots.items[slot].node != SN_NONE;
        }
        character.name = sn_tag_rename(arena, from, to, character.name);
        character.origin = 0;
        if (is_whole) SN_PUSH(arena, stage->scene->characters, character);
    }
}

const int *sn_staging_dress(sn_staging *stage, int member, const sn_scene *scene, const sn_asset *asset,
                            sn_error *err) {
    sn_arena *arena = stage->scene->arena, *scratch = sn_arena_child(arena);
    sn_asset *own = &stage->cast.items[member];
    bool is_new = own->nodes.count == 0;
    sn_cast_pair pair = {scene, stage->scene, asset, own};
    int *partners = sn_pair_asset_nodes(arena, &pair), first_new = stage->scene->nodes.count, next = first_new;
    if (!is_new && !stage->allows_other_joints && !sn_check_same_skeleton(scratch, &pair, partners, err)) return NULL;
    for (int i = 0; i < asset->nodes.count; i++)
        if (partners[i] == SN_NONE) partners[i] = next++;
    sn_map by_node = partners_by_node(scratch, asset, partners);
    for (int i = 0; i < asset->nodes.count; i++) {
        if (partners[i] < first_new) continue;
        sn_node node = sn_copy_node(&stage->copies, &scene->nodes.items[asset->nodes.items[i]]);
        node.name = sn_tag_rename(arena, &asset->tag, &own->tag, node.name);
        node.parent = sn_map_get(&by_node, node.parent);
        if (node.skin) node.skin = rebound_skin(stage, &node, &by_node);
        SN_PUSH(arena, stage->scene->nodes, node);
        SN_PUSH(arena, own->nodes, partners[i]);
    }
    if (is_new) bring_characters(stage, scene, &asset->tag, &own->tag, &by_node);
    sn_arena_free(scratch);
    return partners;
}

static sn_placing placing_of(const sn_staging *stage, const sn_shot *shot, int64_t at) {
    return (sn_placing){sn_span_of_frames(stage->scene->rate, shot->frames), sn_frame_to_ticks(stage->scene->rate, at)};
}

/* A shot lasts until the next one starts, so an event after its last frame may still be its own. */
static void add_event(sn_staging *stage, sn_event event, int node, sn_placing placing) {
    sn_ticks frame = sn_frame_to_ticks(stage->scene->rate, 1), slack = frame / 1000;
    sn_ticks start = placing.from.start, cut = placing.from.stop + frame, end = event.time + event.duration;
    if (event.time >= cut - slack || (event.time < start - slack && end <= start + slack)) return;
    event.time = SN_MAX(event.time, start);
    event.duration = SN_MAX((end < cut ? end : placing.from.stop) - event.time, 0);
    event.time += placing.to - start;
    event.node = node;
    SN_PUSH(stage->scene->arena, stage->events, event);
}

/* The turn from one space's axes to another's. */
static sn_quat relabelling(const sn_space *from, const sn_space *to) {
    sn_affine out = sn_space_to_canonical(from), in = sn_space_to_canonical(to);
    return sn_q_relative(sn_affine_to_trs(&in).rotation, sn_affine_to_trs(&out).rotation);
}

/* For rigs whose joints have other axes: poses the member's in the world as the asset's are. */
static bool play_through_world(sn_staging *stage, int member, const sn_shot *shot, const sn_asset *asset,
                               const int *partners, sn_placing placing, sn_error *err) {
    sn_arena *arena = stage->scene->arena;
    const sn_asset *own = &stage->cast.items[member];
    sn_staging source, target = sn_staging_like(arena, stage->scene, NULL);
    if (!sn_staging_alone(arena, shot, asset, asset->tag, shot->frames.first, stage->notes, &source, err) ||
        !sn_staging_dress(&target, sn_staging_join(&target, own->tag), stage->scene, own, err))
        return false;
    sn_map places = {0};
    sn_match match = {SN_ARRAY(arena, int, asset->nodes.count), SN_ARRAY(arena, int, own->nodes.count)};
    bool *all = SN_ARRAY(arena, bool, asset->nodes.count);
    for (int i = 0; i < own->nodes.count; i++) {
        sn_map_put(arena, &places, own->nodes.items[i], i);
        match.source_of[i] = SN_NONE;
    }
    for (int i = 0; i < asset->nodes.count; i++) {
        match.target_of[i] = sn_map_get(&places, partners[i]);
        match.source_of[match.target_of[i]] = i;
        all[i] = true;
    }
    sn_pairing pair = sn_pair_scenes(arena, source.scene, target.scene, match);
    sn_transfer plan = sn_plan_transfer(&pair, relabelling(&shot->stated_space, &stage->scene->space));
    plan = (sn_transfer){&pair, sn_turns_of_meshes(&pair, plan.turns), all};
    sn_footage footage;
    if (!sn_transfer_take(&plan, source.scene->takes.items, stage->notes, err) ||
        !sn_footage_of(target.scene, target.scene->takes.items, stage->notes, &footage, err))
        return false;
    sn_refit_copied_meshes(&pair, stage->scene, partners);
    for (int i = 0; i < asset->nodes.count; i++)
        sn_reel_add(stage->reel, partners[i], &footage, match.target_of[i], placing);
    return true;
}

/* A mesh that the asset lacks is hidden, unless the asset is a bare skeleton. */
static void rest_the_others(sn_staging *stage, const sn_cast_pair *pair, const int *partners, sn_placing placing) {
    const sn_int_list *nodes = &pair->target->nodes, *sources = &pair->source->nodes;
    if (nodes->count == sources->count) return;
    sn_map played = {0};
    bool has_mesh = false;
    for (int i = 0; i < sources->count; i++) {
        sn_map_put(stage->scene->arena, &played, partners[i], i);
        has_mesh |= pair->source_scene->nodes.items[sources->items[i]].mesh != NULL;
    }
    for (const int *node = nodes->items; node && node < nodes->items + nodes->count; node++) {
        if (sn_map_get(&played, *node) != SN_NONE) continue;
        if (has_mesh && stage->hides_spare_meshes && stage->scene->nodes.items[*node].mesh)
            sn_reel_hide(stage->reel, *node,
                         (sn_span){placing.to, placing.to + placing.from.stop - placing.from.start});
        else
            sn_reel_add(stage->reel, *node, &(sn_footage){stage->scene}, *node, placing);
    }
}

bool sn_staging_play(sn_staging *stage, int member, const sn_shot *shot, const sn_asset *asset, int64_t at,
                     sn_error *err) {
    const sn_footage *footage = &shot->footage;
    bool is_new = stage->cast.items[member].nodes.count == 0;
    const int *partners = sn_staging_dress(stage, member, footage->scene, asset, err);
    if (!partners) return false;
    sn_arena *scratch = sn_arena_child(stage->scene->arena);
    sn_map by_node = partners_by_node(scratch, asset, partners);
    sn_placing placing = placing_of(stage, shot, at);
    sn_cast_pair pair = {footage->scene, stage->scene, asset, &stage->cast.items[member]};
    bool is_alike =
        is_new || sn_built_alike(&pair, &by_node, !sn_space_equal(&shot->stated_space, &stage->scene->space));
    if (!is_alike && !play_through_world(stage, member, shot, asset, partners, placing, err)) return false;
    for (int i = 0; i < asset->nodes.count && is_alike; i++)
        sn_reel_add(stage->reel, partners[i], footage, asset->nodes.items[i], placing);
    rest_the_others(stage, &pair, partners, placing);
    for (int i = 0; i < footage->take->events.count; i++) {
        sn_event event = footage->take->events.items[i];
        int node = sn_map_get(&by_node, event.node);
        if (node != SN_NONE) add_event(stage, event, node, placing);
    }
    sn_arena_free(scratch);
    return true;
}

void sn_staging_play_loose_events(sn_staging *stage, const sn_shot *shot, int64_t at) {
    sn_arena *scratch = sn_arena_child(stage->scene->arena);
    const int *owners = sn_asset_owners(scratch, shot->footage.scene, shot->assets);
    for (int i = 0; i < shot->footage.take->events.count; i++) {
        sn_event event = shot->footage.take->events.items[i];
        if (event.node == SN_NONE || owners[event.node] == SN_NONE)
            add_event(stage, event, SN_NONE, placing_of(stage, shot, at));
    }
    sn_arena_free(scratch);
}

void sn_staging_replay(sn_staging *stage, const sn_shot *shot, int64_t at) {
    sn_placing placing = placing_of(stage, shot, at);
    for (int node = 0; node < shot->footage.scene->nodes.count; node++)
        sn_reel_add(stage->reel, node, &shot->footage, node, placing);
    sn_reel_add_foreign(stage->reel, &shot->footage, placing);
    for (int i = 0; i < shot->footage.take->events.count; i++)
        add_event(stage, shot->footage.take->events.items[i], shot->footage.take->events.items[i].node, placing);
}

/* Programs differ on whether children inherit it, so each mesh is hidden too. */
void sn_staging_hide(sn_staging *stage, int member, sn_frame_range frames) {
    const sn_int_list *nodes = &stage->cast.items[member].nodes;
    for (int i = 0; i < nodes->count; i++) {
        const sn_node *node = &stage->scene->nodes.items[nodes->items[i]];
        if (node->mesh || node->parent == SN_NONE || i == 0)
            sn_reel_hide(stage->reel, nodes->items[i], sn_span_of_frames(stage->scene->rate, frames));
    }
}

void sn_staging_finish(sn_staging *stage, sn_take *take, sn_frame_range frames, bool keys_all) {
    sn_span span = sn_span_of_frames(stage->scene->rate, frames);
    sn_reel_finish(stage->reel, take->layers.items, keys_all);
    take->start = span.start;
    take->stop = span.stop;
    take->cuts.count = take->events.count = 0;
    for (int i = 0; i < stage->events.count; i++)
        SN_PUSH(stage->scene->arena, take->events, stage->events.items[i]);
    sn_take_sort_events(stage->scene->arena, take);
}

void sn_staging_finish_beside(sn_staging *stage, sn_take *take) {
    sn_arena *arena = stage->scene->arena;
    const int *owners = sn_asset_owners(arena, stage->scene, stage->cast);
    sn_layer *layer = take->layers.items, played = {0};
    sn_reel_finish(stage->reel, &played, true);
    for (int i = 0; i < layer->tracks.count; i++)
        if (owners[layer->tracks.items[i].node] == SN_NONE) SN_PUSH(arena, played.tracks, layer->tracks.items[i]);
    layer->tracks = played.tracks;
    for (int i = 0; i < stage->events.count; i++)
        SN_PUSH(arena, take->events, stage->events.items[i]);
    sn_take_sort_events(arena, take);
}

bool sn_staging_alone(sn_arena *arena, const sn_shot *shot, const sn_asset *asset, sn_tag tag, int64_t at,
                      sn_notes *notes, sn_staging *out, sn_error *err) {
    *out = sn_staging_like(arena, shot->footage.scene, notes);
    if (!sn_staging_play(out, sn_staging_join(out, tag), shot, asset, at, err)) return false;
    if (shot->camera != SN_NONE && asset == &shot->assets.items[shot->camera])
        sn_staging_play_loose_events(out, shot, at);
    sn_take *take = sn_scene_add_take(out->scene, sn_text_format(arena, "shot_%s", shot->name), 0, 0);
    sn_staging_finish(out, take, (sn_frame_range){at, at + sn_frame_count(shot->frames) - 1}, true);
    return true;
}
