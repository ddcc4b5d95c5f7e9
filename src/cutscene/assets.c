#include "cutscene/assets.h"

#include "base/map.h"
#include "base/text.h"
#include "base/unique.h"
#include "scene/hierarchy.h"
#include "scene/poses.h"
#include "scene/track_edit.h"

#include <string.h>

typedef struct census {
    sn_arena *arena;
    sn_map node_names, spaces; /* that the scene has */
    sn_map by_node, by_space;  /* to assets */
    sn_asset_list assets;
} census;

static void list_names(census *c, const sn_scene *scene) {
    for (int node = 0; node < scene->nodes.count; node++) {
        const char *name = scene->nodes.items[node].name;
        sn_map_put_text(c->arena, &c->node_names, name, node);
        for (const char *colon = strchr(name, ':'); colon; colon = strchr(colon + 1, ':'))
            sn_map_put_text(c->arena, &c->spaces, sn_text_copy(c->arena, name, (size_t)(colon - name)), node);
    }
}

static sn_tag resolved(const census *c, sn_tag tag) {
    bool is_node =
        sn_map_get_text(&c->spaces, tag.name) == SN_NONE && sn_map_get_text(&c->node_names, tag.name) != SN_NONE;
    if (is_node) return sn_node_tag(c->arena, tag.kind, tag.role, tag.name);
    if (!tag.space) tag.space = tag.name;
    return tag;
}

/* A tag for a node takes the rest of its namespace along, unless another tag has a claim to it too. */
static void index_tags(census *c) {
    sn_names_in_use claims = {c->arena};
    for (int i = 0; i < c->assets.count; i++)
        sn_claim_name(&claims, c->assets.items[i].tag.space);
    for (int i = 0; i < c->assets.count; i++) {
        const sn_tag *tag = &c->assets.items[i].tag;
        if (sn_tag_names_node(tag)) sn_map_put_text(c->arena, &c->by_node, tag->name, i);
        if (*tag->space && (!sn_tag_names_node(tag) || sn_name_uses(&claims, tag->space) == 1))
            sn_map_put_text(c->arena, &c->by_space, tag->space, i);
    }
}

static int owner_by_namespace(const census *c, const char *name) {
    char *space = sn_text_format(c->arena, "%s", name);
    for (char *colon; (colon = strrchr(space, ':'));) {
        *colon = 0;
        int owner = sn_map_get_text(&c->by_space, space);
        if (owner != SN_NONE) return owner;
    }
    return SN_NONE;
}

static int owner_of(const census *c, const char *name, int parents_owner) {
    int owner = sn_map_get_text(&c->by_node, name);
    if (owner != SN_NONE) return owner;
    const sn_tag *above = parents_owner == SN_NONE ? NULL : &c->assets.items[parents_owner].tag;
    if (above && sn_tag_names_node(above) && sn_tag_local_name(above, name) != name) return parents_owner;
    owner = owner_by_namespace(c, name);
    return owner != SN_NONE ? owner : parents_owner;
}

bool sn_is_shot_camera(const sn_node *node) {
    return node->camera && !sn_text_starts_with(node->name, "Producer ");
}

sn_asset_list sn_find_assets(sn_arena *arena, const sn_scene *scene, sn_tag_list tags) {
    census c = {arena};
    list_names(&c, scene);
    for (int i = 0; i < tags.count; i++) {
        sn_tag tag = resolved(&c, tags.items[i]);
        SN_PUSH(arena, c.assets, (sn_asset){tag, tag});
    }
    index_tags(&c);
    sn_hierarchy tree = sn_hierarchy_of(arena, scene);
    int *owners = SN_ARRAY(arena, int, tree.count);
    for (int place = 0; place < tree.count; place++) {
        int node = tree.order[place], parent = tree.parent[node];
        const sn_node *it = &scene->nodes.items[node];
        owners[node] = it->camera ? SN_NONE : owner_of(&c, it->name, parent == SN_NONE ? SN_NONE : owners[parent]);
    }
    sn_names_in_use cameras = {arena};
    for (int place = 0; place < tree.count; place++) {
        int node = tree.order[place], owner = owners[node];
        const sn_node *it = &scene->nodes.items[node];
        if (owner == SN_NONE && it->skin && it->skin->joint_count > 0) owner = owners[it->skin->joints[0].node];
        if (sn_is_shot_camera(it)) {
            sn_tag tag = {SN_CAMERA, sn_claim_name(&cameras, it->name), it->name, ""};
            owner = c.assets.count;
            SN_PUSH(arena, c.assets, (sn_asset){tag, tag});
        }
        if (owner != SN_NONE && c.assets.items) SN_PUSH(arena, c.assets.items[owner].nodes, node);
    }
    return c.assets;
}

int *sn_asset_owners(sn_arena *arena, const sn_scene *scene, sn_asset_list assets) {
    int *owners = SN_ARRAY_UNSET(arena, int, scene->nodes.count);
    for (int node = 0; node < scene->nodes.count; node++)
        owners[node] = SN_NONE;
    for (int asset = 0; asset < assets.count; asset++)
        for (int i = 0; i < assets.items[asset].nodes.count; i++)
            owners[assets.items[asset].nodes.items[i]] = asset;
    return owners;
}

bool sn_detach_assets(sn_scene *scene, sn_take *take, sn_asset_list assets, sn_error *err) {
    sn_arena *scratch = sn_arena_child(scene->arena);
    const int *owners = sn_asset_owners(scratch, scene, assets);
    bool *is_held = SN_ARRAY(scratch, bool, scene->nodes.count), any = false;
    for (int node = 0; node < scene->nodes.count; node++) {
        int parent = scene->nodes.items[node].parent;
        is_held[node] = owners[node] != SN_NONE && parent != SN_NONE && owners[parent] != owners[node];
        any |= is_held[node];
    }
    sn_frames frames;
    if (any && !sn_take_frames(scene->arena, take, scene->rate, &frames, err)) return false;
    if (any) {
        sn_poses poses = sn_poses_sample(scratch, scene, take, frames, is_held);
        const sn_trs *rest = sn_rest_pose(scratch, scene);
        unsigned char *channels = SN_ARRAY(scratch, unsigned char, scene->nodes.count);
        for (int node = 0; node < scene->nodes.count; node++) {
            if (!is_held[node]) continue;
            scene->nodes.items[node].parent = SN_NONE;
            channels[node] = SN_COMMIT_ALL;
        }
        sn_rest_pose_commit(scene, rest, channels);
        sn_poses_commit(scene, take, &poses, channels);
    }
    sn_arena_free(scratch);
    return true;
}

sn_vec3 sn_asset_middle(const sn_scene *scene, const sn_take *take, const sn_asset *asset, sn_ticks time) {
    sn_arena *scratch = sn_arena_child(scene->arena);
    const sn_trs *pose = sn_poses_sample(scratch, scene, take, (sn_frames){&time, 1}, NULL).world;
    sn_vec3 sums[2] = {0}; /* of other nodes, and of joints */
    int counts[2] = {0};
    for (int i = 0; i < asset->nodes.count; i++) {
        bool is_joint = scene->nodes.items[asset->nodes.items[i]].kind == SN_NODE_JOINT;
        sums[is_joint] = sn_v3_add(sums[is_joint], pose[asset->nodes.items[i]].position);
        counts[is_joint]++;
    }
    sn_arena_free(scratch);
    int chosen = counts[1] > 0;
    return sn_v3_scale(sn_v3(sums[chosen].x, 0, sums[chosen].z), 1.0 / SN_MAX(counts[chosen], 1));
}

bool sn_move_asset(sn_scene *scene, sn_take *take, const sn_asset *asset, sn_ticks time, double turn, sn_vec3 by,
                   sn_error *err) {
    sn_frames frames;
    if (!sn_take_frames(scene->arena, take, scene->rate, &frames, err)) return false;
    sn_arena *scratch = sn_arena_child(scene->arena);
    sn_vec3 pivot = sn_asset_middle(scene, take, asset, time);
    sn_quat rotation = sn_q_axis_angle(sn_v3(0, 1, 0), turn * SN_RADIANS);
    bool *is_top = SN_ARRAY(scratch, bool, scene->nodes.count);
    unsigned char *channels = SN_ARRAY(scratch, unsigned char, scene->nodes.count);
    for (int i = 0; i < asset->nodes.count; i++) {
        int node = asset->nodes.items[i];
        is_top[node] = scene->nodes.items[node].parent == SN_NONE && !scene->nodes.items[node].skin;
        if (is_top[node]) channels[node] = SN_COMMIT_TRANSLATION | (turn != 0 ? SN_COMMIT_ROTATION : 0);
    }
    sn_poses poses = sn_poses_sample(scratch, scene, take, frames, is_top);
    for (int i = 0; i < asset->nodes.count; i++)
        for (int frame = 0; frame < frames.count && is_top[asset->nodes.items[i]]; frame++) {
            sn_trs *pose = &sn_poses_frame(&poses, frame)[asset->nodes.items[i]];
            pose->position = sn_v3_add(sn_v3_add(pivot, by), sn_q_rotate(rotation, sn_v3_sub(pose->position, pivot)));
            pose->rotation = sn_q_mul(rotation, pose->rotation);
        }
    sn_poses_commit(scene, take, &poses, channels);
    sn_arena_free(scratch);
    return true;
}

int sn_find_role(sn_asset_list assets, bool is_camera, const char *role) {
    for (int i = 0; i < assets.count; i++)
        if ((assets.items[i].tag.kind == SN_CAMERA) == is_camera && sn_text_equal(assets.items[i].tag.role, role))
            return i;
    return SN_NONE;
}
