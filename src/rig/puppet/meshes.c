/* Puts the meshes that a rig generates into a scene. */
#include "rig/puppet/puppet.h"

#include "base/text.h"

static bool has_only_new_joints(const sn_puppet *puppet, const sn_rig_mesh *mesh) {
    for (int i = 0; i < mesh->joints.count; i++)
        if (!puppet->parts[mesh->joints.items[i]].is_new) return false;
    return mesh->joints.count > 0;
}

static const sn_skin *skin_for(const sn_puppet *puppet, const sn_rig_mesh *mesh) {
    sn_arena *arena = puppet->scene->arena;
    sn_skin_joint *joints = SN_ARRAY(arena, sn_skin_joint, mesh->joints.count);
    for (int i = 0; i < mesh->joints.count; i++) {
        const sn_puppet_part *part = &puppet->parts[mesh->joints.items[i]];
        sn_affine unfit = sn_affine_inverse(&part->fit);
        sn_affine world = sn_affine_mul(&puppet->rig->nodes.items[mesh->joints.items[i]].rest, &unfit);
        world = sn_affine_mul(&puppet->to_scene, &world);
        joints[i] = (sn_skin_joint){part->node, sn_affine_inverse(&world), world};
    }
    return SN_COPY(arena, sn_skin, (&(sn_skin){.joint_count = mesh->joints.count, .joints = joints}), 1);
}

void sn_puppet_add_meshes(const sn_puppet *puppet) {
    sn_scene *scene = puppet->scene;
    for (int i = 0; i < puppet->rig->meshes.count; i++) {
        const sn_rig_mesh *mesh = &puppet->rig->meshes.items[i];
        if (!has_only_new_joints(puppet, mesh)) continue;
        sn_scene_add_node(scene, sn_text_format(scene->arena, "%s%s", puppet->prefix, mesh->name), SN_NONE,
                          SN_NODE_PLAIN);
        sn_node *node = SN_LAST(scene->nodes);
        node->mesh = sn_mesh_transformed(scene->arena, mesh->mesh, &puppet->to_scene);
        node->skin = skin_for(puppet, mesh);
        for (int slot = 0; slot < mesh->materials.count; slot++)
            SN_PUSH(scene->arena, node->materials, mesh->materials.items[slot]);
    }
}
