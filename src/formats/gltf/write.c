#include "formats/gltf/write.h"

#include "formats/gltf/layers.h"
#include "formats/gltf/pack.h"
#include "formats/gltf/repair.h"
#include "scene/compare.h"
#include "scene/convert.h"
#include "scene/range.h"

static void copy_source(const sn_writing *writing, const sn_gltf_asset *asset, sn_file_list *files) {
    SN_PUSH(writing->arena, *files, (sn_file){writing->path, writing->source->bytes});
    for (int i = 0; i < asset->neighbours.count; i++)
        sn_gltf_add_neighbour(writing, asset->neighbours.items[i], files);
}

static sn_scene *canonical_scene(sn_arena *arena, const sn_writing *writing) {
    sn_scene *scene = sn_scene_clone(arena, writing->scene);
    for (int i = 0; i < scene->nodes.count; i++) {
        sn_node *node = &scene->nodes.items[i];
        /* glTF allows a skin only on a mesh with weights. Without them the points follow their node in any case. */
        if (!node->mesh || !node->mesh->influence_starts || (node->skin && node->skin->joint_count == 0))
            node->skin = NULL;
    }
    sn_space space = sn_space_y_up(1);
    if (!sn_space_equal(&scene->space, &space)) sn_scene_convert_space(scene, &space);
    return scene;
}

static sn_scene *plain_scene(sn_arena *arena, const sn_scene *layered, sn_notes *notes, sn_error *err) {
    sn_scene *scene = sn_scene_clone(arena, layered);
    return sn_scene_flatten(scene, notes, err) && sn_scene_check_range(scene, err) ? scene : NULL;
}

static bool is_for_an_engine(sn_target target) {
    return target == SN_TARGET_UNREAL || target == SN_TARGET_UNITY || target == SN_TARGET_GODOT;
}

static void describe_asset(sn_gltf_writer *writer, bool edited) {
    json_t *about = sn_gltf_object_in(writer->draft.root, "asset");
    if (!writer->asset->root) {
        sn_gltf_set(about, "generator", json_string("sinew"));
        sn_gltf_set(about, "version", json_string("2.0"));
    }
    sn_rate rate = writer->scene->rate;
    if (edited) sn_gltf_set_extra(about, SN_GLTF_RATE_KEY, json_pack("[ii]", rate.frames, rate.seconds));
}

/* A sealed mesh can pass through, but cannot be written anew. */
static bool check_meshes(const sn_gltf_writer *writer, sn_error *err) {
    for (int i = 0; i < writer->scene->nodes.count; i++) {
        const sn_mesh *mesh = writer->scene->nodes.items[i].mesh;
        int record = mesh ? sn_gltf_record_of(writer->asset, SN_GLTF_MESHES, mesh->origin) : SN_NONE;
        if ((record == SN_NONE || writer->asset->meshes[record].mesh != mesh) && !sn_mesh_require_points(mesh, err))
            return false;
    }
    return true;
}

static bool patch_source(sn_arena *arena, const sn_writing *writing, const sn_gltf_asset *asset, bool edited,
                         sn_file_list *files, sn_error *err) {
    const sn_scene *layered = canonical_scene(arena, writing);
    sn_gltf_writer writer = {
        .arena = arena,
        .notes = writing->notes,
        .scene = plain_scene(arena, layered, writing->notes, err),
        .before = writing->source ? asset->merged : sn_scene_new(arena),
        .asset = asset,
        .event_joints = {arena},
        .draft = sn_gltf_draft_of(arena, asset),
    };
    if (!writer.scene || !check_meshes(&writer, err)) return false;
    describe_asset(&writer, edited);
    sn_gltf_write_nodes(&writer);
    const bool *needs_own_joint = sn_gltf_write_meshes(&writer);
    if (!sn_gltf_write_skins(&writer, needs_own_joint, err) || !sn_gltf_write_takes(&writer, err)) return false;
    sn_gltf_write_layers(&writer, is_for_an_engine(writing->options.target) ? NULL : layered);
    sn_gltf_write_tree(&writer);
    sn_gltf_repair_strides(&writer.draft);
    return sn_gltf_pack(&writer.draft, writing, files, err);
}

bool sn_gltf_write(const sn_writing *writing, sn_file_list *files, sn_error *err) {
    static const sn_gltf_asset empty = {0};
    const sn_gltf_asset *asset = writing->source ? writing->source->tree : &empty;
    bool edited = !writing->source || !sn_scene_equal(writing->scene, writing->source->scene);
    if (!edited && asset->is_glb == sn_gltf_wants_glb(writing)) {
        copy_source(writing, asset, files);
        return true;
    }
    sn_arena *scratch = sn_arena_child(writing->arena);
    bool ok = patch_source(scratch, writing, asset, edited, files, err);
    sn_arena_free(scratch);
    return ok;
}
