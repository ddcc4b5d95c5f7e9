/* Writes each node's children and each scene's roots. Lists keep their order, and newcomers go last. */
#include "formats/gltf/write.h"

static bool stays(const sn_gltf_writer *writer, int record) {
    return writer->draft.parts[SN_GLTF_NODES].items[record].fate == SN_GLTF_KEEP;
}

static void write_children(sn_gltf_writer *writer) {
    const sn_int_list *parents = &writer->parent_records;
    bool *listed = SN_ARRAY(writer->arena, bool, parents->count);
    for (int parent = 0; parent < parents->count; parent++) {
        if (!stays(writer, parent)) continue;
        json_t *record = sn_gltf_edit(&writer->draft, SN_GLTF_NODES, parent);
        const json_t *before = json_object_get(record, "children");
        if (!before) continue;
        json_t *children = json_array();
        for (size_t i = 0; i < json_array_size(before); i++) {
            int child = sn_gltf_whole(json_array_get(before, i));
            if (parents->items[child] != parent) continue;
            json_array_append_new(children, json_integer(child));
            listed[child] = true;
        }
        sn_gltf_set(record, "children", children);
        sn_gltf_remove_if_empty(record, "children");
    }
    for (int child = 0; child < parents->count; child++) {
        if (listed[child] || parents->items[child] == SN_NONE) continue;
        json_t *parent = sn_gltf_edit(&writer->draft, SN_GLTF_NODES, parents->items[child]);
        json_array_append_new(sn_gltf_list_in(parent, "children"), json_integer(child));
    }
}

static int root_of(const sn_gltf_writer *writer, int record) {
    while (writer->parent_records.items[record] != SN_NONE)
        record = writer->parent_records.items[record];
    return record;
}

/* A root that has got a parent is replaced by its new root. `listed_by` counts scenes from 1. */
static void update_roots(sn_gltf_writer *writer, int scene, int *listed_by) {
    json_t *record = sn_gltf_edit(&writer->draft, SN_GLTF_SCENES, scene), *roots = json_array();
    const json_t *before = json_object_get(record, "nodes");
    for (size_t i = 0; i < json_array_size(before); i++) {
        int root = root_of(writer, sn_gltf_whole(json_array_get(before, i)));
        if (!stays(writer, root) || listed_by[root] == scene + 1) continue;
        json_array_append_new(roots, json_integer(root));
        listed_by[root] = scene + 1;
    }
    sn_gltf_set(record, "nodes", roots);
    sn_gltf_remove_if_empty(record, "nodes");
}

static json_t *default_scene(sn_gltf_draft *draft) {
    if (draft->parts[SN_GLTF_SCENES].count == 0) {
        sn_gltf_add(draft, SN_GLTF_SCENES, json_object());
        draft->parts[SN_GLTF_SCENES].items[0].fate = SN_GLTF_KEEP;
        sn_gltf_set_int(draft->root, "scene", 0);
    }
    return sn_gltf_edit(draft, SN_GLTF_SCENES, sn_gltf_int(draft->root, "scene", 0));
}

static bool was_root(const sn_gltf_writer *writer, int record) {
    return record < writer->asset->parts[SN_GLTF_NODES].count && writer->nodes_before[record]->parent == SN_NONE;
}

static void write_roots(sn_gltf_writer *writer) {
    int *listed_by = SN_ARRAY(writer->arena, int, writer->parent_records.count);
    for (int scene = 0; scene < writer->draft.parts[SN_GLTF_SCENES].count; scene++)
        update_roots(writer, scene, listed_by);
    for (int record = 0; record < writer->parent_records.count; record++) {
        bool is_root = stays(writer, record) && writer->parent_records.items[record] == SN_NONE;
        if (is_root && !listed_by[record] && !was_root(writer, record))
            json_array_append_new(sn_gltf_list_in(default_scene(&writer->draft), "nodes"), json_integer(record));
    }
}

void sn_gltf_write_tree(sn_gltf_writer *writer) {
    write_children(writer);
    write_roots(writer);
}
