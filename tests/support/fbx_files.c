#include "support/fbx_files.h"

#include "base/text.h"
#include "formats/fbx/fbx.h"
#include "support/check.h"

sn_bytes fbx_text(sn_arena *arena, const char *head, const char *objects, const char *connections) {
    return sn_bytes_of_text(sn_text_format(
        arena, "; FBX 7.4.0 project file\n%s\nObjects: {\n%s\n}\nConnections: {\n%s\n}\n", head, objects, connections));
}

static bool try_open(sn_arena *arena, sn_bytes bytes, sn_source *out, sn_error *err) {
    sn_scene *scene = NULL;
    *out = (sn_source){{(const uint8_t *)sn_text_copy(arena, (const char *)bytes.data, bytes.size), bytes.size}};
    bool is_read = sn_fbx_format.read(&(sn_reading){arena, "test", out->bytes}, &scene, &out->tree, err);
    out->scene = scene;
    return is_read;
}

sn_source fbx_open(sn_arena *arena, sn_bytes bytes) {
    sn_source source;
    sn_error err;
    assert_true(sn_fbx_format.recognizes(bytes));
    assert_ok(try_open(arena, bytes, &source, &err), err);
    return source;
}

const char *fbx_refusal(sn_arena *arena, sn_bytes bytes) {
    sn_source source;
    sn_error err;
    return try_open(arena, bytes, &source, &err) ? NULL : sn_text_format(arena, "%s", err.message);
}

sn_bytes fbx_save(sn_arena *arena, const sn_scene *scene, const sn_source *source, sn_write_options options,
                  sn_notes *notes) {
    sn_file_list files = {0};
    sn_error err;
    assert_ok(sn_fbx_format.write(&(sn_writing){arena, "out.fbx", scene, source, options, notes}, &files, &err), err);
    require(files.count == 1, "%d files", files.count);
    return files.items[0].content;
}

const sn_fbx_file *fbx_file(const sn_source *source) {
    return source->tree;
}

const sn_fbx_tree *fbx_stored_tree(const sn_source *source) {
    const sn_fbx_file *file = fbx_file(source);
    return file->legacy ? &file->legacy->tree : &file->tree;
}

int fbx_count(const sn_source *source, sn_fbx_kind kind) {
    const sn_fbx_graph *graph = &fbx_file(source)->graph;
    int count = 0;
    for (int i = SN_FBX_ROOT + 1; i < graph->objects.count; i++)
        count += graph->objects.items[i].kind == kind;
    return count;
}

/* What the SDK needs: every type is defined, every object has a block, and ids are 64 bits wide and unique. */
static void assert_sound(sn_arena *arena, const sn_source *source) {
    const sn_fbx_graph *graph = &fbx_file(source)->graph;
    const sn_fbx_record *definitions = sn_fbx_child(fbx_file(source)->tree.root, "Definitions");
    sn_map defined = sn_fbx_index_children(arena, definitions, "ObjectType");
    for (int i = SN_FBX_ROOT + 1; i < graph->objects.count; i++) {
        const sn_fbx_object *object = &graph->objects.items[i];
        require(object->kind == SN_FBX_OTHER || sn_map_get_text(&defined, object->type) != SN_NONE, "%s", object->type);
        assert_true(object->record->has_block);
        assert_int_equal(sn_fbx_value_at(object->record, SN_FBX_ID_VALUE).type, 'L');
        assert_int_equal(sn_map_get(&graph->by_id, object->id), i);
    }
}

static int count_loose_links(const sn_source *source) {
    int count = 0;
    for (int i = 0; source && i < fbx_file(source)->graph.links.count; i++)
        count += fbx_file(source)->graph.links.items[i].source == SN_NONE;
    return count;
}

sn_source fbx_round_trip(sn_arena *arena, const sn_scene *scene, const sn_source *source, sn_encoding encoding) {
    sn_source saved = fbx_open(arena, fbx_save(arena, scene, source, (sn_write_options){encoding, SN_NONE}, NULL));
    assert_sound(arena, &saved);
    assert_int_equal(count_loose_links(&saved), count_loose_links(source));
    assert_same_show(arena, saved.scene, scene);
    return saved;
}

const char *fbx_changed_ids(sn_arena *arena, const sn_source *before, const sn_source *after) {
    const sn_fbx_graph *old = &fbx_file(before)->graph, *now = &fbx_file(after)->graph;
    sn_buffer ids = {.arena = arena};
    for (int i = SN_FBX_ROOT + 1; i < old->objects.count; i++) {
        int twin = sn_map_get(&now->by_id, old->objects.items[i].id);
        if (twin == SN_NONE || !sn_fbx_same_record(old->objects.items[i].record, now->objects.items[twin].record))
            sn_buffer_format(&ids, "%s%lld", ids.size ? " " : "", (long long)old->objects.items[i].id);
    }
    return sn_buffer_text(&ids);
}

bool fbx_noted(const sn_notes *notes, sn_note_kind kind, const char *part) {
    for (int i = 0; i < notes->list.count; i++)
        if (notes->list.items[i].kind == kind && strstr(notes->list.items[i].text, part)) return true;
    return false;
}
