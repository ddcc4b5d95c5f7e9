#include "formats/fbx/write.h"

#include "formats/fbx/ascii.h"
#include "formats/fbx/binary.h"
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
                            .is_claimed = SN_ARRAY(arena, bool, file->graph.objects.count)};
    sn_fbx_adapt_scene(&writer);
    sn_fbx_write_settings(&writer);
    sn_fbx_write_nodes(&writer);
    sn_fbx_write_meshes(&writer);
    sn_fbx_write_materials(&writer);
    sn_fbx_write_cameras(&writer);
    sn_fbx_write_poses(&writer);
    sn_fbx_write_takes(&writer);
    sn_fbx_draft_sweep(&draft);
    return sn_fbx_draft_close(&draft, writer.models, writer.stacks);
}

static int version_of_year(int year) {
    return year >= 2019 ? 7700 : year >= 2016 ? 7500 : 7400;
}

static bool encode(const sn_writing *writing, sn_arena *scratch, sn_bytes *out, sn_error *err) {
    sn_source source = writing->source ? *writing->source : (sn_source){0};
    if (!writing->source && !sn_fbx_open_blank(scratch, &source, err)) return false;
    const sn_fbx_tree *old = &((const sn_fbx_file *)source.tree)->tree;
    sn_fbx_tree tree = *old;
    sn_encoding encoding = writing->options.encoding;
    tree.is_binary = encoding == SN_ENCODING_KEEP ? old->is_binary || !writing->source : encoding == SN_ENCODING_BINARY;
    if (writing->options.fbx_year != SN_NONE) tree.version = version_of_year(writing->options.fbx_year);

    bool is_edited = !writing->source || !sn_scene_equal(writing->scene, source.scene);
    *out = source.bytes;
    if (!is_edited && tree.is_binary == old->is_binary && tree.version == old->version) return true;

    sn_scene *scene = sn_scene_clone(scratch, writing->scene);
    if (!writing->source) sn_scene_convert_space(scene, &source.scene->space);
    if (is_edited && !sn_scene_check_range(scene, err)) return false;
    sn_fbx_record *root =
        is_edited ? patch(scratch, &source, scene, writing->notes) : sn_fbx_record_copy(scratch, old->root);
    sn_fbx_stamp_header(scratch, root, &tree);
    if (tree.is_binary) return sn_fbx_emit_binary(writing->arena, &tree, out, err);
    return sn_fbx_emit_ascii(writing->arena, &tree, old->version, writing->notes, out, err);
}

bool sn_fbx_write(const sn_writing *writing, sn_file_list *files, sn_error *err) {
    sn_arena *scratch = sn_arena_child(writing->arena);
    sn_file file = {.path = writing->path};
    bool is_encoded = encode(writing, scratch, &file.content, err);
    sn_arena_free(scratch);
    if (is_encoded) SN_PUSH(writing->arena, *files, file);
    return is_encoded;
}
