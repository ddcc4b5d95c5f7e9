/* Puts a rig's meshes into a scene: those that it generates, or a user's in their place. */
#include "rig/puppet/puppet.h"

#include "base/text.h"
#include "scene/sampler.h"
#include "scene/weight_transfer.h"

static const double FAR_SHARE = 0.2; /* of the rig's size */

static bool has_only_new_joints(const sn_puppet *puppet, const sn_rig_mesh *mesh) {
    for (int i = 0; i < mesh->joints.count; i++)
        if (!puppet->parts[mesh->joints.items[i]].is_new) return false;
    return mesh->joints.count > 0;
}

static const sn_skin *skin_for(const sn_puppet *puppet, const sn_int_list *nodes) {
    sn_arena *arena = puppet->scene->arena;
    sn_skin_joint *joints = SN_ARRAY(arena, sn_skin_joint, nodes->count);
    for (int i = 0; i < nodes->count; i++) {
        const sn_puppet_part *part = &puppet->parts[nodes->items[i]];
        sn_affine unfit = sn_affine_inverse(&part->fit);
        sn_affine world = sn_affine_mul(&puppet->rig->nodes.items[nodes->items[i]].rest, &unfit);
        world = sn_affine_mul(&puppet->to_scene, &world);
        joints[i] = (sn_skin_joint){part->node, sn_affine_inverse(&world), world};
    }
    return SN_COPY(arena, sn_skin, (&(sn_skin){.joint_count = nodes->count, .joints = joints}), 1);
}

static sn_node *add_mesh(const sn_puppet *puppet, const sn_rig_mesh *mesh) {
    sn_scene *scene = puppet->scene;
    sn_scene_add_node(scene, sn_text_format(scene->arena, "%s%s", puppet->prefix, mesh->name), SN_NONE, SN_NODE_PLAIN);
    sn_node *node = SN_LAST(scene->nodes);
    node->mesh = sn_mesh_transformed(scene->arena, mesh->mesh, &puppet->to_scene);
    node->skin = skin_for(puppet, &mesh->joints);
    for (int slot = 0; slot < mesh->materials.count; slot++)
        SN_PUSH(scene->arena, node->materials, mesh->materials.items[slot]);
    return node;
}

/* What a user's meshes can be bound to. */
typedef struct binder {
    const sn_puppet *puppet;
    sn_arena *arena;
    const sn_scene *source;
    const sn_affine *rest; /* of the source's nodes */
    sn_int_list joints;    /* all of the rig's */
    sn_map joint_by_name;  /* into those */
    SN_LIST(sn_weight_donor) donors;
    double size;
} binder;

static binder binder_for(const sn_puppet *puppet, const sn_scene *source) {
    const sn_rig *rig = puppet->rig;
    sn_arena *arena = puppet->scene->arena;
    binder work = {puppet, arena, source, sn_scene_rest_world(arena, source)};
    int *places = SN_ARRAY(arena, int, rig->nodes.count);
    for (int node = 0; node < rig->nodes.count; node++) {
        if (rig->nodes.items[node].kind != SN_RIG_JOINT) continue;
        places[node] = work.joints.count;
        sn_map_put_text(arena, &work.joint_by_name, rig->nodes.items[node].name, work.joints.count);
        SN_PUSH(arena, work.joints, node);
        work.size = fmax(work.size, sn_v3_distance(rig->nodes.items[node].rest.origin,
                                                   rig->nodes.items[work.joints.items[0]].rest.origin));
    }
    for (const sn_rig_mesh *mesh = rig->meshes.items; mesh && mesh < rig->meshes.items + rig->meshes.count; mesh++) {
        int *joints = SN_ARRAY(arena, int, mesh->joints.count);
        for (int i = 0; i < mesh->joints.count; i++)
            joints[i] = places[mesh->joints.items[i]];
        SN_PUSH(arena, work.donors, (sn_weight_donor){mesh->mesh, joints});
    }
    return work;
}

/* For each joint of the node's own skin, the rig's of that name. NULL unless the rig has them all. */
static const int *joints_by_name(const binder *work, const sn_node *node) {
    if (!node->skin || !node->skin->joint_count || !node->mesh->influence_starts) return NULL;
    int *joints = SN_ARRAY(work->arena, int, node->skin->joint_count);
    for (int i = 0; i < node->skin->joint_count; i++) {
        const char *name = work->source->nodes.items[node->skin->joints[i].node].name;
        joints[i] = sn_map_get_text(&work->joint_by_name, sn_name_without_namespace(name));
        if (joints[i] == SN_NONE) return NULL;
    }
    return joints;
}

/* In the rig's space, and as a mesh of no file. */
static const sn_mesh *placed_mesh(const binder *work, int index) {
    const sn_node *node = &work->source->nodes.items[index];
    sn_affine to_rig = sn_space_to_canonical(&work->source->space), own = sn_affine_from_trs(&node->geometric);
    sn_affine world = sn_affine_mul(&work->rest[index], &own);
    if (node->skin && node->skin->joint_count > 0)
        world = sn_affine_mul(&node->skin->joints[0].bind_world, &node->skin->joints[0].inverse_bind);
    world = sn_affine_mul(&to_rig, &world);
    sn_mesh *mesh = SN_COPY(work->arena, sn_mesh, sn_mesh_transformed(work->arena, node->mesh, &world), 1);
    mesh->origin = 0;
    return mesh;
}

static bool add_users_mesh(const binder *work, int index, sn_notes *notes, sn_error *err) {
    const sn_node *node = &work->source->nodes.items[index];
    const int *own_joints = joints_by_name(work, node);
    sn_rig_mesh bound = {sn_name_without_namespace(node->name), placed_mesh(work, index), .joints = work->joints};
    double furthest = 0;
    if (!own_joints && work->donors.count == 0)
        return sn_fail(
            err, SN_ERR_INPUT,
            "the rig has no mesh to take weights from, so \"%s\" must be skinned to joints with the rig's names",
            node->name);
    bound.mesh =
        own_joints ? sn_mesh_with_joints(work->arena, bound.mesh, own_joints)
                   : sn_mesh_weighted_like(work->arena, bound.mesh, work->donors.items, work->donors.count, &furthest);
    if (furthest > FAR_SHARE * work->size)
        sn_notes_add(notes, SN_NOTE_WARNING,
                     "\"%s\" lies up to %.0f cm from the rig's own mesh; model it over the rest pose that `sinew rig "
                     "bake` gives, in the right units",
                     node->name, 100 * furthest);
    for (int slot = 0; slot < node->materials.count; slot++) {
        sn_material *material =
            node->materials.items[slot] ? SN_COPY(work->arena, sn_material, node->materials.items[slot], 1) : NULL;
        if (material) material->origin = 0;
        SN_PUSH(work->arena, bound.materials, material);
    }
    sn_node *added = add_mesh(work->puppet, &bound);
    added->morph_weights = node->morph_weights;
    added->hidden = node->hidden;
    return true;
}

static bool add_users_meshes(const sn_puppet *puppet, const sn_scene *source, sn_notes *notes, sn_error *err) {
    binder work = binder_for(puppet, source);
    int count = puppet->scene->nodes.count;
    for (int index = 0; index < source->nodes.count; index++)
        if (source->nodes.items[index].mesh && !add_users_mesh(&work, index, notes, err)) return false;
    return puppet->scene->nodes.count > count || sn_fail(err, SN_ERR_INPUT, "the file that --mesh names holds no mesh");
}

bool sn_puppet_add_meshes(const sn_puppet *puppet, sn_notes *notes, sn_error *err) {
    if (puppet->request.meshes) return add_users_meshes(puppet, puppet->request.meshes, notes, err);
    for (int i = 0; i < puppet->rig->meshes.count; i++)
        if (has_only_new_joints(puppet, &puppet->rig->meshes.items[i])) add_mesh(puppet, &puppet->rig->meshes.items[i]);
    return true;
}
