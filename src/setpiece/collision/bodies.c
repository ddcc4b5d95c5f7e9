#include "setpiece/collision/bodies.h"

#include "base/map.h"
#include "base/text.h"
#include "scene/poses.h"
#include "setpiece/shapes.h"

bool sn_is_collision_node(const sn_node *node) {
    return node->mesh && sn_text_starts_with(sn_name_without_namespace(node->name), SN_SHAPE_PREFIX);
}

bool sn_is_undrawn(const sn_node *node) {
    return sn_is_collision_node(node);
}

static const char *body_name(sn_arena *arena, const sn_scene *scene, const sn_node *node) {
    (void)arena;
    int property = sn_node_find_property(node, "collision_body");
    if (property != SN_NONE && node->properties.items[property].text) return node->properties.items[property].text;
    return node->parent == SN_NONE ? node->name : scene->nodes.items[node->parent].name;
}

sn_bodies sn_bodies_of(sn_arena *arena, const sn_scene *scene) {
    sn_bodies bodies = {0};
    sn_map bones = {0}, known = {0};
    for (int joints = 0; joints < 2; joints++)
        for (int i = scene->nodes.count - 1; i >= 0; i--) {
            const char *name = scene->nodes.items[i].name;
            if ((scene->nodes.items[i].kind == SN_NODE_JOINT) != joints) continue;
            sn_map_put_text(arena, &bones, name + (sn_text_starts_with(name, SN_JOINT_PREFIX) ? 6 : 0), i);
        }
    const sn_affine *rest = sn_canonical_rest(arena, scene);
    const sn_trs *pose = sn_rest_pose(arena, scene);
    for (int i = 0; i < scene->nodes.count; i++) {
        const sn_node *node = &scene->nodes.items[i];
        if (!sn_is_collision_node(node)) continue;
        const char *name = body_name(arena, scene, node);
        if (!bodies.count || sn_map_get_text(&known, name) == SN_NONE) {
            sn_map_put_text(arena, &known, name, bodies.count);
            SN_PUSH(arena, bodies, (sn_body){name, sn_map_get_text(&bones, name)});
        }
        sn_body *body = &bodies.items[sn_map_get_text(&known, name)];
        sn_trs frame = body->bone == SN_NONE ? sn_trs_identity() : pose[body->bone];
        frame.scale = sn_v3(1, 1, 1);
        sn_affine matrix = sn_affine_from_trs(&frame), inverse = sn_affine_inverse(&matrix);
        sn_affine change = sn_affine_mul(&inverse, &rest[i]);
        SN_PUSH(
            arena, body->shapes,
            (sn_collider){SN_COLLIDER_HULL, .rotation = sn_q_identity(), .shell = sn_node_shell(arena, node, &change)});
        SN_PUSH(arena, body->nodes, i);
    }
    return bodies;
}

bool sn_add_missing_collision(sn_step *step, sn_scene *scene, sn_error *err) {
    sn_arena *arena = scene->arena;
    int count = scene->nodes.count;
    bool *served = SN_ARRAY(arena, bool, count);
    for (int i = 0; i < count; i++)
        if (sn_is_collision_node(&scene->nodes.items[i]) && scene->nodes.items[i].parent != SN_NONE)
            served[scene->nodes.items[i].parent] = true;
    const sn_affine *rest = sn_canonical_rest(arena, scene);
    for (int i = 0; i < count; i++) {
        sn_node source = scene->nodes.items[i];
        if (!source.mesh || served[i] || sn_is_collision_node(&source)) continue;
        if (!step->host->progress(step->host->self, (double)i / count, err)) return false;
        sn_shell mesh = sn_node_shell(arena, &source, &rest[i]);
        sn_colliders shapes = sn_colliders_for(arena, &mesh, &(sn_collider_settings){0.1, 16, 32}, NULL);
        sn_affine back = sn_affine_inverse(&rest[i]);
        for (int shape = 0; shape < shapes.count; shape++) {
            const char *name = sn_text_format(arena, SN_SHAPE_PREFIX "%s_%02d", source.name, shape);
            int added = sn_scene_add_node(scene, name, i, SN_NODE_PLAIN);
            sn_node *node = &scene->nodes.items[added];
            sn_shell shell = sn_shell_transformed(arena, &shapes.items[shape].shell, &back);
            node->mesh = sn_mesh_of_shell(arena, name, &shell);
            SN_PUSH(arena, node->properties, (sn_property){"collision_body", SN_PROPERTY_TEXT, .text = source.name});
        }
    }
    return true;
}
