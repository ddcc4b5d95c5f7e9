#include "cutscene/parts.h"

#include "base/path.h"
#include "base/text.h"
#include "cutscene/staging.h"
#include "scene/convert.h"
#include "scene/hierarchy.h"
#include "scene/track_edit.h"

#include <string.h>

static void make_property(sn_scene *scene, sn_track *track) {
    sn_node *node = &scene->nodes.items[track->node];
    const char *name = sn_morph_property(scene->arena, node->mesh->morphs[track->index].name);
    sn_vec3 rest = sn_node_value(node, SN_CHANNEL_MORPH, track->index);
    track->channel = SN_CHANNEL_PROPERTY;
    track->index = node->properties.count;
    SN_PUSH(scene->arena, node->properties, (sn_property){name, SN_PROPERTY_NUMBER, rest});
}

/* A skinned mesh's node stays only if it carries something: other nodes, events, or curves that do something. */
static void strip_meshes(sn_scene *scene) {
    sn_take *take = scene->takes.items;
    bool *removed = SN_ARRAY(scene->arena, bool, scene->nodes.count);
    const unsigned char *moves = sn_scene_moving_channels(scene->arena, scene);
    for (int node = 0; node < scene->nodes.count; node++)
        removed[node] = scene->nodes.items[node].skin && !moves[node] && scene->nodes.items[node].kind != SN_NODE_JOINT;
    for (int i = 0; i < take->layers.items[0].tracks.count; i++) {
        sn_track *track = &take->layers.items[0].tracks.items[i];
        if (track->channel == SN_CHANNEL_MORPH) make_property(scene, track);
        if (!sn_channel_is_transform(track->channel)) removed[track->node] = false;
    }
    for (int i = 0; i < take->events.count; i++)
        if (take->events.items[i].node != SN_NONE) removed[take->events.items[i].node] = false;
    for (sn_node *node = scene->nodes.items; node && node < scene->nodes.items + scene->nodes.count; node++) {
        if (node->parent != SN_NONE) removed[node->parent] = false;
        node->mesh = NULL;
        node->skin = NULL;
        node->morph_weights = NULL;
        node->materials.count = 0;
    }
    sn_scene_remove_nodes(scene, removed);
}

sn_scene *sn_part_of(sn_step *step, const sn_shot *shot, const sn_asset *asset, sn_tag tag, sn_error *err) {
    sn_staging stage;
    if (!sn_staging_alone(step->arena, shot, asset, tag, 0, step->notes, &stage, err)) return NULL;
    strip_meshes(stage.scene);
    return stage.scene;
}

const char *sn_part_path(sn_arena *arena, const char *folder, sn_asset_kind kind, const char *name, const char *shot,
                         const char *extension) {
    return sn_path_join(arena, folder,
                        sn_text_format(arena, "%s/%s_%s%s", sn_asset_kinds[kind].folder, sn_as_file_word(arena, name),
                                       shot, extension));
}

const char *sn_part_name(sn_arena *arena, sn_tag_list tags, const sn_tag *tag) {
    const char *colon = strchr(tag->name, ':');
    if (!colon) return tag->name;
    const char *space = sn_text_copy(arena, tag->name, (size_t)(colon - tag->name + 1));
    for (int i = 0; i < tags.count; i++)
        if (!sn_text_equal(tags.items[i].name, tag->name) && sn_text_starts_with(tags.items[i].name, space))
            return tag->name;
    return sn_text_copy(arena, space, strlen(space) - 1);
}

/* The longest namespace that all the joints share, or all the nodes if there are no joints. */
static const char *shared_space(sn_arena *arena, const sn_scene *scene, sn_int_list nodes) {
    bool has_joints = false;
    for (int i = 0; i < nodes.count; i++)
        has_joints |= scene->nodes.items[nodes.items[i]].kind == SN_NODE_JOINT;
    const char *first = NULL;
    size_t length = 0;
    for (int i = 0; i < nodes.count; i++) {
        const sn_node *node = &scene->nodes.items[nodes.items[i]];
        if (has_joints && node->kind != SN_NODE_JOINT) continue;
        if (!first) length = strlen(first = node->name);
        size_t same = 0;
        while (same < length && node->name[same] == first[same])
            same++;
        length = same;
    }
    while (length > 0 && first[length - 1] != ':')
        length--;
    return length > 0 ? sn_text_copy(arena, first, length - 1) : "";
}

sn_asset sn_whole_asset(sn_arena *arena, const sn_scene *scene, const sn_tag *like) {
    sn_hierarchy tree = sn_hierarchy_of(arena, scene);
    sn_asset asset = {0};
    for (int place = 0; place < tree.count; place++) {
        const sn_node *node = &scene->nodes.items[tree.order[place]];
        if (like->kind == SN_CAMERA ? sn_is_shot_camera(node) && asset.nodes.count == 0 : !node->camera)
            SN_PUSH(arena, asset.nodes, tree.order[place]);
    }
    const char *space = like->kind == SN_CAMERA ? "" : shared_space(arena, scene, asset.nodes);
    asset.tag = (sn_tag){like->kind, like->role, space, space};
    if (asset.nodes.count > 0 && sn_tag_names_node(like)) {
        asset.tag.name = scene->nodes.items[asset.nodes.items[0]].name;
        for (int i = 0; i < asset.nodes.count; i++) {
            const char *name = scene->nodes.items[asset.nodes.items[i]].name;
            if (sn_text_equal(sn_name_without_namespace(name), sn_name_without_namespace(like->name)))
                asset.tag.name = name;
        }
    }
    asset.own = asset.tag;
    return asset;
}

bool sn_shot_of_part(sn_step *step, sn_document *document, const char *shot, const sn_tag *like, const sn_space *space,
                     sn_shot *out, sn_error *err) {
    sn_scene *scene = document->scene;
    sn_take *take = sn_main_take(scene);
    if (!take) return sn_fail(err, SN_ERR_INPUT, "it has no take");
    *out = (sn_shot){shot, .frames = sn_frames_of_take(scene->rate, take), .camera = SN_NONE,
                     .stated_space = scene->space, .document = document};
    if (space) sn_scene_convert_space(scene, space);
    SN_PUSH(step->arena, out->assets, sn_whole_asset(step->arena, scene, like));
    if (out->assets.items[0].nodes.count == 0)
        return sn_fail(err, SN_ERR_INPUT, "it holds no %s", sn_asset_kinds[like->kind].word);
    return sn_detach_assets(scene, take, out->assets, err) &&
           sn_footage_of(scene, take, step->notes, &out->footage, err);
}
