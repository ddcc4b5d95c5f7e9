#include "formats/gltf/read.h"

#include "base/limits.h"
#include "formats/gltf/layers.h"
#include "scene/hierarchy.h"

typedef bool record_reader(sn_gltf_reader *reader, int index, sn_error *err);

static bool read_each(sn_gltf_reader *reader, sn_gltf_part part, record_reader *read, sn_error *err) {
    for (int i = 0; i < reader->asset->parts[part].count; i++)
        if (!read(reader, i, err)) return sn_gltf_fail_in(err, part, i);
    return true;
}

static bool adopt_children(sn_gltf_reader *reader, int parent, sn_error *err) {
    const json_t *children = json_object_get(reader->asset->parts[SN_GLTF_NODES].items[parent], "children");
    for (size_t i = 0; i < json_array_size(children); i++) {
        int index = sn_gltf_whole(json_array_get(children, i));
        sn_node *child = &reader->scene->nodes.items[index];
        if (child->parent != SN_NONE)
            return sn_fail(err, SN_ERR_INPUT, "nodes[%d] is already a child of nodes[%d]", index, child->parent);
        child->parent = parent;
    }
    return true;
}

/* A placeholder that another program has put to use since is a node like any other. */
static void remove_placeholders(sn_gltf_reader *reader) {
    const sn_gltf_records *records = &reader->asset->parts[SN_GLTF_NODES];
    bool *removed = SN_ARRAY(reader->scratch, bool, records->count), any = false;
    for (int i = 0; i < records->count; i++) {
        removed[i] = !records->linked[i] && json_object_size(records->items[i]) == 1 &&
                     sn_gltf_extra(records->items[i], SN_GLTF_UNUSED_KEY);
        any |= removed[i];
    }
    if (any) sn_scene_remove_nodes(reader->scene, removed);
}

static bool read_scene(sn_gltf_reader *reader, sn_error *err) {
    sn_gltf_asset *asset = reader->asset;
    if (asset->parts[SN_GLTF_NODES].count > SN_MAX_NODES)
        return sn_fail(err, SN_ERR_LIMIT, "the file has more than %d nodes", SN_MAX_NODES);
    asset->materials = SN_ARRAY(reader->arena, sn_material, asset->parts[SN_GLTF_MATERIALS].count);
    asset->cameras = SN_ARRAY(reader->arena, sn_camera, asset->parts[SN_GLTF_CAMERAS].count);
    asset->meshes = SN_ARRAY(reader->arena, sn_gltf_mesh, asset->parts[SN_GLTF_MESHES].count);
    asset->skins = SN_ARRAY(reader->arena, sn_skin, asset->parts[SN_GLTF_SKINS].count);
    asset->time_zeros = SN_ARRAY(reader->arena, sn_ticks, asset->parts[SN_GLTF_ANIMATIONS].count);
    asset->targets = SN_ARRAY(reader->arena, sn_gltf_target *, asset->parts[SN_GLTF_ANIMATIONS].count);
    reader->camera_nodes = SN_ARRAY(reader->scratch, sn_int_list, asset->parts[SN_GLTF_CAMERAS].count);
    if (!read_each(reader, SN_GLTF_MATERIALS, sn_gltf_read_material, err) ||
        !read_each(reader, SN_GLTF_CAMERAS, sn_gltf_read_camera, err) ||
        !read_each(reader, SN_GLTF_MESHES, sn_gltf_read_mesh, err) ||
        !read_each(reader, SN_GLTF_NODES, sn_gltf_read_node, err) ||
        !read_each(reader, SN_GLTF_NODES, adopt_children, err) ||
        !sn_hierarchy_check(reader->scratch, reader->scene, err) || !sn_gltf_read_skins(reader, err) ||
        !sn_gltf_read_takes(reader, err))
        return false;
    sn_scene *layered = sn_gltf_read_layers(reader);
    remove_placeholders(reader);
    asset->merged = reader->scene;
    if (!layered) return true;
    reader->scene = layered;
    remove_placeholders(reader);
    return true;
}

bool sn_gltf_read(const sn_reading *reading, sn_scene **scene, const void **tree, sn_error *err) {
    sn_gltf_reader reader = {
        .arena = reading->arena,
        .scratch = sn_arena_child(reading->arena),
        .file_name = reading->name,
        .notes = reading->notes,
        .asset = SN_NEW(reading->arena, sn_gltf_asset),
        .scene = sn_scene_new(reading->arena),
    };
    reader.event_joints.arena = reader.scratch;
    bool ok = sn_gltf_asset_open(reading, reader.asset, err) && read_scene(&reader, err);
    sn_arena_free(reader.scratch);
    *scene = reader.scene;
    *tree = reader.asset;
    return ok;
}
