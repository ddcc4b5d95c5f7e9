#include "setpiece/collision/marks.h"

#include "base/text.h"

#include <string.h>

enum { PREFIX_LENGTH = 4 };

const char *const sn_wish_names[] = {"box", "sphere", "capsule", "hull", "mesh", "hulls", "auto", "none", NULL};

/* By Unreal's prefixes; SN_NONE for another name. */
static int kind_by_name(const char *name) {
    static const char *const prefixes[] = {[SN_COLLIDER_BOX] = "ubx_",
                                           [SN_COLLIDER_SPHERE] = "usp_",
                                           [SN_COLLIDER_CAPSULE] = "ucp_",
                                           [SN_COLLIDER_HULL] = "ucx_"};
    name = sn_name_without_namespace(name);
    for (int kind = 0; kind < SN_COUNT(prefixes); kind++) {
        int same = 0;
        while (same < PREFIX_LENGTH && sn_ascii_lower(name[same]) == prefixes[kind][same])
            same++;
        if (same == PREFIX_LENGTH) return kind;
    }
    return SN_NONE;
}

static const sn_property *property_of(const sn_node *node, const char *name) {
    for (int i = 0; i < node->properties.count; i++)
        if (sn_text_equal_folded(node->properties.items[i].name, name)) return &node->properties.items[i];
    return NULL;
}

/* NULL if it is missing, empty or no text. */
static const char *text_of(const sn_node *node, const char *name) {
    const sn_property *property = property_of(node, name);
    return property && property->type == SN_PROPERTY_TEXT && property->text && *property->text ? property->text : NULL;
}

static int wish_named(const char *text) {
    for (int wish = 0; text && sn_wish_names[wish]; wish++)
        if (sn_text_equal_folded(text, sn_wish_names[wish])) return wish;
    return SN_NONE;
}

bool sn_is_collision_node(const sn_node *node) {
    return node->mesh && kind_by_name(node->name) != SN_NONE;
}

bool sn_is_undrawn(const sn_node *node) {
    const sn_property *proxy = property_of(node, SN_MARK_PROXY);
    const char *text = text_of(node, SN_MARK_PROXY);
    bool is_proxy =
        text ? sn_text_equal_folded(text, "true") || sn_text_equal(text, "1") : proxy && proxy->value.x != 0;
    return node->mesh && (is_proxy || sn_is_collision_node(node));
}

sn_collider_kind sn_shape_node_kind(const sn_node *shape) {
    int stated = wish_named(text_of(shape, SN_MARK_KIND));
    return (sn_collider_kind)(stated != SN_NONE && stated <= SN_COLLIDER_MESH ? stated : kind_by_name(shape->name));
}

bool sn_read_marks(sn_arena *arena, const sn_node *node, sn_marks *marks, sn_error *err) {
    const sn_property *kind = property_of(node, SN_MARK_KIND), *error = property_of(node, SN_MARK_ERROR);
    const char *wish = text_of(node, SN_MARK_KIND), *body = text_of(node, SN_MARK_BODY);
    if (body) marks->body = body;
    /* Studios often have a switch of this name already. */
    if (kind && kind->type != SN_PROPERTY_TEXT) marks->wish = kind->value.x != 0 ? SN_WISH_AUTO : SN_WISH_NONE;
    if (wish && (marks->wish = wish_named(wish)) == SN_NONE)
        return sn_fail(err, SN_ERR_INPUT, "\"%s\" has " SN_MARK_KIND " \"%s\", which is none of %s%s", node->name, wish,
                       sn_text_join(arena, sn_wish_names, SN_WISH_NONE + 1, SN_WISH_NONE + 1),
                       sn_text_suggestion(arena, wish, sn_wish_names, SN_WISH_NONE + 1));
    if (!error) return true;
    marks->error_cm = error->type == SN_PROPERTY_TEXT ? NAN : error->value.x;
    if (marks->error_cm >= SN_LEAST_ERROR_CM && marks->error_cm <= SN_MOST_ERROR_CM) return true;
    return sn_fail(err, SN_ERR_INPUT,
                   "the " SN_MARK_ERROR " of \"%s\" has to be a number of centimetres, from 0.01 to %d", node->name,
                   SN_MOST_ERROR_CM);
}

static void set_mark(sn_scene *scene, int node, sn_property value) {
    sn_node *owner = &scene->nodes.items[node];
    const sn_property *old = property_of(owner, value.name);
    if (old)
        owner->properties.items[old - owner->properties.items] = value;
    else
        SN_PUSH(scene->arena, owner->properties, value);
}

void sn_write_marks(sn_scene *scene, int node, const sn_marks *marks, bool is_proxy) {
    if (marks->wish != SN_NONE)
        set_mark(scene, node, (sn_property){SN_MARK_KIND, SN_PROPERTY_TEXT, .text = sn_wish_names[marks->wish]});
    if (marks->body && *marks->body)
        set_mark(scene, node, (sn_property){SN_MARK_BODY, SN_PROPERTY_TEXT, .text = marks->body});
    if (!isnan(marks->error_cm))
        set_mark(scene, node, (sn_property){SN_MARK_ERROR, SN_PROPERTY_NUMBER, sn_v3(marks->error_cm, 0, 0)});
    if (is_proxy) set_mark(scene, node, (sn_property){SN_MARK_PROXY, SN_PROPERTY_BOOL, sn_v3(1, 0, 0)});
}

static char *without_prefix(sn_arena *arena, const char *name, size_t length) {
    const char *own = sn_name_without_namespace(name);
    return sn_text_format(arena, "%.*s%s", (int)(own - name), name, own + length);
}

const char *sn_body_name_of(sn_arena *arena, const char *bone_name) {
    bool has_prefix = sn_text_starts_with(sn_name_without_namespace(bone_name), SN_JOINT_PREFIX);
    return has_prefix ? without_prefix(arena, bone_name, strlen(SN_JOINT_PREFIX)) : bone_name;
}

sn_bone_finder sn_bone_finder_of(sn_arena *arena, const sn_scene *scene) {
    sn_bone_finder finder = {arena, scene};
    for (int joints = 0; joints < 2; joints++)
        for (int i = scene->nodes.count - 1; i >= 0; i--) {
            const sn_node *node = &scene->nodes.items[i];
            if ((node->kind == SN_NODE_JOINT) != joints || sn_is_collision_node(node)) continue;
            sn_map_put_text(arena, &finder.bones, sn_body_name_of(arena, node->name), i);
            if (node->mesh) sn_map_put_text(arena, &finder.meshes, node->name, i);
        }
    return finder;
}

int sn_find_bone(const sn_bone_finder *finder, const char *body, int near) {
    const sn_node *nodes = finder->scene->nodes.items;
    body = sn_body_name_of(finder->arena, body);
    int bone = sn_map_get_text(&finder->bones, body);
    if (bone == SN_NONE || near == SN_NONE || !sn_text_equal(sn_body_name_of(finder->arena, nodes[near].name), body))
        return bone;
    return nodes[near].kind == SN_NODE_JOINT || nodes[bone].kind != SN_NODE_JOINT ? near : bone;
}

/* UCX_Wall_01 stands for Wall_01 if there is such a node, else for Wall. Blender numbers its copies after a point. */
static const char *named_owner(const sn_bone_finder *finder, const sn_node *shape) {
    char *name = without_prefix(finder->arena, shape->name, PREFIX_LENGTH);
    for (int numbers = 0; numbers < 2 && sn_find_bone(finder, name, SN_NONE) == SN_NONE; numbers++) {
        size_t length = strlen(name), end = length;
        while (end > 0 && sn_ascii_is_digit(name[end - 1]))
            end--;
        if (end < 2 || end == length || (name[end - 1] != '_' && name[end - 1] != '.')) break;
        name[end - 1] = '\0';
    }
    return name;
}

int sn_shape_source(const sn_bone_finder *finder, int shape) {
    const sn_node *node = &finder->scene->nodes.items[shape];
    const sn_node *parent = node->parent == SN_NONE ? NULL : &finder->scene->nodes.items[node->parent];
    const char *stated = text_of(node, SN_MARK_SOURCE), *name = stated ? stated : named_owner(finder, node);
    int named = sn_map_get_text(&finder->meshes, name);
    if (!parent || !parent->mesh || sn_is_collision_node(parent)) return named;
    return named == SN_NONE || sn_text_equal(parent->name, name) ? node->parent : named;
}

const char *sn_shape_body(const sn_bone_finder *finder, int shape) {
    const sn_node *nodes = finder->scene->nodes.items, *node = &nodes[shape];
    const char *stated = text_of(node, SN_MARK_BODY);
    if (stated) return stated;
    const char *name = named_owner(finder, node);
    int owner = sn_find_bone(finder, name, node->parent);
    if (owner == SN_NONE && node->parent != SN_NONE && !sn_is_collision_node(&nodes[node->parent]))
        owner = node->parent;
    if (owner == SN_NONE) return name;
    stated = text_of(&nodes[owner], SN_MARK_BODY);
    return stated ? stated : sn_body_name_of(finder->arena, nodes[owner].name);
}
