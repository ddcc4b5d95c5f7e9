#include "formats/fbx/write.h"

#include "formats/fbx/form.h"
#include "formats/fbx/header.h"
#include "scene/compare.h"
#include "scene/convert.h"
#include "scene/range.h"

bool sn_fbx_is_origin(const sn_fbx_writer *writer, int origin, sn_fbx_kind kind) {
    const sn_fbx_graph *graph = &writer->file->graph;
    return origin > SN_FBX_ROOT && origin < graph->objects.count && graph->objects.items[origin].kind == kind &&
           writer->file->meanings[origin].is_read;
}

bool sn_fbx_claim(sn_fbx_writer *writer, int origin, sn_fbx_kind kind) {
    if (!sn_fbx_is_origin(writer, origin, kind) || writer->is_claimed[origin]) return false;
    writer->is_claimed[origin] = true;
    return true;
}

static sn_fbx_record *patch(sn_arena *arena, const sn_source *source, sn_scene *scene, sn_notes *notes) {
    const sn_fbx_file *file = source->tree;
    sn_fbx_draft draft = sn_fbx_draft_open(arena, file->tree.root, &file->graph);
    sn_fbx_writer writer = {.arena = arena,
                            .notes = notes,
                            .scene = scene,
                            .old = source->scene,
                            .file = file,
                            .draft = &draft,
                            .event_joints = {arena},
                            .old_event_joints = {arena},
                            .is_claimed = SN_ARRAY(arena, bool, file->graph.objects.count)};
    sn_fbx_adapt_scene(&writer);
    sn_fbx_write_settings(&writer);
    sn_fbx_write_nodes(&writer);
    sn_fbx_write_meshes(&writer);
    sn_fbx_write_materials(&writer);
    sn_fbx_write_cameras(&writer);
    sn_fbx_write_poses(&writer);
    sn_fbx_write_characters(&writer);
    sn_fbx_write_takes(&writer);
    sn_fbx_write_constraints(&writer);
    sn_fbx_draft_sweep(&draft);
    return sn_fbx_draft_close(&draft, writer.models, writer.stacks);
}

static bool encode(const sn_writing *writing, sn_arena *scratch, sn_bytes *out, sn_error *err) {
    sn_source source = writing->source ? *writing->source : (sn_source){0};
    if (!writing->source && !sn_fbx_open_blank(scratch, &source, err)) return false;
    bool is_edited = !writing->source || !sn_scene_equal(writing->scene, source.scene);
    *out = source.bytes;
    if (!is_edited && sn_fbx_keeps_form(source.tree, &writing->options)) return true;

    sn_scene *scene = sn_scene_clone(scratch, writing->scene);
    if (!writing->source && !writing->keeps_space) sn_scene_convert_space(scene, &source.scene->space);
    if (is_edited && !sn_scene_check_range(scene, err)) return false;
    sn_fbx_record *edited = is_edited ? patch(scratch, &source, scene, writing->notes) : NULL;
    return sn_fbx_emit(writing, scratch, source.tree, edited, out, err);
}

bool sn_fbx_write(const sn_writing *writing, sn_file_list *files, sn_error *err) {
    for (int i = 0; i < writing->scene->nodes.count; i++)
        if (!sn_mesh_require_points(writing->scene->nodes.items[i].mesh, err)) return false;
    sn_arena *scratch = sn_arena_child(writing->arena);
    sn_file file = {.path = writing->path};
    bool is_encoded = encode(writing, scratch, &file.content, err);
    sn_arena_free(scratch);
    if (is_encoded) SN_PUSH(writing->arena, *files, file);
    return is_encoded;
}
