#include "rig/puppet/luggage.h"

#include "base/text.h"
#include "scene/convert.h"

#include <assert.h>

static void *copy_once(sn_copies *all, const void *thing, size_t size, size_t origin_offset) {
    if (!thing) return NULL;
    if (sn_map_get_pointer(&all->places, thing) == SN_NONE) {
        char *copy = sn_alloc_copy(all->arena, thing, 1, size);
        *(int *)(copy + origin_offset) = 0;
        sn_map_put_pointer(all->arena, &all->places, thing, all->made.count);
        SN_PUSH(all->arena, all->made, copy);
    }
    assert(all->made.items);
    return all->made.items[sn_map_get_pointer(&all->places, thing)];
}

sn_node sn_copy_node(sn_copies *all, const sn_node *original) {
    sn_node node = *original;
    node.origin = 0;
    node.unread = SN_UNREAD_NOTHING;
    node.mesh = copy_once(all, node.mesh, sizeof(sn_mesh), offsetof(sn_mesh, origin));
    node.camera = copy_once(all, node.camera, sizeof(sn_camera), offsetof(sn_camera, origin));
    SN_UNSHARE(all->arena, node.properties);
    SN_UNSHARE(all->arena, node.materials);
    for (int slot = 0; slot < node.materials.count; slot++)
        node.materials.items[slot] =
            copy_once(all, node.materials.items[slot], sizeof(sn_material), offsetof(sn_material, origin));
    return node;
}

static const sn_skin *shifted_skin(sn_arena *arena, const sn_skin *skin, int shift) {
    sn_skin_joint *joints = SN_COPY(arena, sn_skin_joint, skin->joints, skin->joint_count);
    for (int i = 0; i < skin->joint_count; i++)
        joints[i].node += shift;
    return SN_COPY(arena, sn_skin, (&(sn_skin){.joint_count = skin->joint_count, .joints = joints}), 1);
}

void sn_hang_scene(sn_scene *scene, const sn_scene *other, int parent, const char *prefix, sn_notes *notes) {
    sn_scene *source = sn_scene_clone(scene->arena, other);
    for (int take = 0; take < source->takes.count; take++)
        if (sn_take_has_tracks(&source->takes.items[take]))
            sn_notes_add(notes, SN_NOTE_DROPPED, "the prop's own takes");
    source->takes.count = 0;
    sn_scene_convert_space(source, &scene->space);
    sn_copies all = {scene->arena};
    int shift = scene->nodes.count;
    for (int index = 0; index < source->nodes.count; index++) {
        sn_node node = sn_copy_node(&all, &source->nodes.items[index]);
        node.name = sn_text_format(scene->arena, "%s%s", prefix, sn_name_without_namespace(node.name));
        node.parent = node.parent == SN_NONE ? parent : node.parent + shift;
        node.camera = NULL;
        if (node.skin) node.skin = shifted_skin(scene->arena, node.skin, shift);
        SN_PUSH(scene->arena, scene->nodes, node);
    }
}
