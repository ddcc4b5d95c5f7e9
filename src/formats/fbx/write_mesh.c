#include "formats/fbx/write.h"

#include "base/text.h"
#include "formats/fbx/schema.h"

/* In FBX the skin and the weights of the morphs belong to the geometry, so nodes share one only if those agree. */

static bool is_bound_alike(const sn_node *a, const sn_node *b) {
    return !a->skin || sn_fbx_trs_equal(&a->geometric, &b->geometric);
}

static bool has_same_weights(const sn_node *a, const sn_node *b) {
    for (int i = 0; i < a->mesh->morph_count; i++)
        if (sn_fbx_morph_weight(a, i) != sn_fbx_morph_weight(b, i)) return false;
    return true;
}

static bool keeps_geometry(const sn_fbx_writer *writer, const sn_node *node, const sn_node *old) {
    return old && node->mesh == old->mesh && sn_fbx_skin_is_kept(writer, node->skin, old->skin) &&
           is_bound_alike(node, old) && has_same_weights(node, old);
}

static bool has_same_polygons(const sn_mesh *a, const sn_mesh *b) {
    return a->corner_points == b->corner_points && a->face_starts == b->face_starts && a->face_count == b->face_count &&
           a->point_count == b->point_count;
}

/* An edited mesh takes over the record that it came from, if its polygons are the same. What sinew does not read
 * of that, such as edges and smoothing, then stays. */
static void write_geometry(sn_fbx_writer *writer, int index) {
    const sn_mesh *mesh = writer->scene->nodes.items[index].mesh;
    const sn_fbx_meaning *old = NULL;
    if (sn_fbx_is_origin(writer, mesh->origin, SN_FBX_MESH) &&
        has_same_polygons(mesh, writer->file->meanings[mesh->origin].mesh) &&
        sn_fbx_claim(writer, mesh->origin, SN_FBX_MESH))
        old = &writer->file->meanings[mesh->origin];
    int geometry = old ? mesh->origin : sn_fbx_add_object(writer->draft, SN_FBX_MESH, mesh->name);
    writer->places[index].geometry = geometry;
    if (old && !sn_text_equal(mesh->name, old->mesh->name)) sn_fbx_rename(writer->draft, geometry, mesh->name);
    if (!old || mesh != old->mesh)
        sn_fbx_write_surface(writer->arena, sn_fbx_edit_object(writer->draft, geometry), mesh, old ? old->mesh : NULL);
    sn_fbx_write_skin(writer, index, old);
    sn_fbx_write_morphs(writer, index, old);
}

/* `first_users` maps each mesh to the first node that it was written for. */
static void place_geometry(sn_fbx_writer *writer, int index, sn_map *first_users) {
    const sn_node *node = &writer->scene->nodes.items[index];
    int user = sn_map_get_pointer(first_users, node->mesh);
    const sn_node *other = user == SN_NONE ? NULL : &writer->scene->nodes.items[user];
    if (other && node->mesh->morph_count == 0 && node->skin == other->skin && is_bound_alike(node, other)) {
        writer->places[index].geometry = writer->places[user].geometry;
        return;
    }
    write_geometry(writer, index);
    if (!other) sn_map_put_pointer(writer->arena, first_users, node->mesh, index);
}

static void link_geometry(sn_fbx_writer *writer, int index) {
    const sn_fbx_place *place = &writer->places[index];
    int old = place->old && place->old->mesh ? place->old->mesh->origin : SN_NONE;
    if (place->geometry == old) return;
    sn_fbx_cut_inputs(writer->draft, writer->models[index], SN_FBX_MESH, NULL);
    if (place->geometry != SN_NONE) sn_fbx_connect(writer->draft, place->geometry, writer->models[index], NULL);
}

void sn_fbx_write_meshes(sn_fbx_writer *writer) {
    const sn_node *nodes = writer->scene->nodes.items;
    sn_map first_users = {0};
    for (int i = 0; i < writer->scene->nodes.count; i++) {
        sn_fbx_place *place = &writer->places[i];
        place->geometry = SN_NONE;
        if (!nodes[i].mesh || !keeps_geometry(writer, &nodes[i], place->old)) continue;
        place->geometry = nodes[i].mesh->origin;
        place->morphs = writer->file->meanings[place->geometry].morphs;
        writer->is_claimed[place->geometry] = true;
        sn_map_put_pointer(writer->arena, &first_users, nodes[i].mesh, i);
    }
    for (int i = 0; i < writer->scene->nodes.count; i++) {
        if (nodes[i].mesh && writer->places[i].geometry == SN_NONE) place_geometry(writer, i, &first_users);
        link_geometry(writer, i);
    }
}
