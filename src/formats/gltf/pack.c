#include "formats/gltf/pack.h"

#include "base/limits.h"
#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "formats/gltf/draft_data.h"
#include "formats/gltf/sweep.h"
#include "formats/gltf/uri.h"

#include <string.h>

bool sn_gltf_wants_glb(const sn_writing *writing) {
    return !sn_text_ends_with_folded(writing->path, ".gltf");
}

void sn_gltf_add_neighbour(const sn_writing *writing, sn_file file, sn_file_list *files) {
    file.path = sn_path_join(writing->arena, sn_path_folder(writing->arena, writing->path), file.path);
    SN_PUSH(writing->arena, *files, file);
}

static bool names_a_picture(const sn_gltf_draft *draft, int image) {
    const sn_gltf_entry *entry = &draft->parts[SN_GLTF_IMAGES].items[image];
    return entry->fate == SN_GLTF_KEEP && json_object_get(entry->record, "uri");
}

static void embed_pictures(sn_gltf_draft *draft, sn_notes *notes) {
    for (int i = 0; i < draft->asset->parts[SN_GLTF_IMAGES].count; i++) {
        if (!names_a_picture(draft, i)) continue;
        const sn_texture *texture = &draft->asset->images[i];
        const char *type = sn_gltf_picture_type(texture->image);
        if (!type) type = sn_gltf_text(sn_gltf_record(draft, SN_GLTF_IMAGES, i), "mimeType", NULL);
        if (!type || texture->image.size == 0) {
            sn_notes_add(notes, SN_NOTE_WARNING, "images[%d] is missing or no known picture, so the GLB only names it",
                         i);
            continue;
        }
        int view = sn_gltf_add_view(draft, texture->image, SN_GLTF_OTHER_DATA);
        draft->parts[SN_GLTF_VIEWS].items[view].fate = SN_GLTF_KEEP;
        json_t *record = sn_gltf_edit(draft, SN_GLTF_IMAGES, i);
        sn_gltf_set(record, "uri", NULL);
        sn_gltf_set(record, "mimeType", json_string(type));
        sn_gltf_set_int(record, "bufferView", view);
    }
}

static void add_outside_pictures(const sn_gltf_draft *draft, const sn_writing *writing, sn_file_list *files) {
    sn_map added = {0};
    for (int i = 0; i < draft->asset->parts[SN_GLTF_IMAGES].count; i++) {
        const sn_texture *texture = &draft->asset->images[i];
        if (!names_a_picture(draft, i) || !texture->path || texture->image.size == 0) continue;
        const char *path = sn_path_normalize(writing->arena, texture->path);
        if (sn_map_get_text(&added, path) != SN_NONE) continue;
        sn_map_put_text(draft->arena, &added, path, i);
        sn_gltf_add_neighbour(writing, (sn_file){path, texture->image}, files);
    }
}

static void unlist(json_t *root, const char *list, const char *name) {
    json_t *names = json_object_get(root, list);
    for (size_t place = json_array_size(names); place-- > 0;)
        if (sn_text_equal(json_string_value(json_array_get(names, place)), name)) json_array_remove(names, place);
    sn_gltf_remove_if_empty(root, list);
}

/* Views are written plain, also those that were decoded. Draco's stay, until the last mesh that has them goes. */
static void drop_compression(sn_gltf_draft *draft, sn_notes *notes) {
    static const char *const names[] = {SN_GLTF_MESHOPT, "KHR_meshopt_compression"};
    for (int i = 0; i < SN_COUNT(names); i++) {
        for (int view = 0; view < draft->asset->parts[SN_GLTF_VIEWS].count; view++) {
            if (!sn_gltf_extension(sn_gltf_record(draft, SN_GLTF_VIEWS, view), names[i])) continue;
            json_t *record = sn_gltf_edit(draft, SN_GLTF_VIEWS, view),
                   *extensions = json_object_get(record, "extensions");
            json_object_del(extensions, names[i]);
            if (json_object_size(extensions) == 0) json_object_del(record, "extensions");
        }
        if (sn_gltf_lists_extension(draft->root, "extensionsUsed", names[i]))
            sn_notes_add(notes, SN_NOTE_DROPPED, "the glTF extension %s: the data is the same, but larger", names[i]);
        unlist(draft->root, "extensionsUsed", names[i]);
        unlist(draft->root, "extensionsRequired", names[i]);
    }
    for (int i = 0; i < draft->parts[SN_GLTF_MESHES].count; i++) {
        const sn_gltf_entry *mesh = &draft->parts[SN_GLTF_MESHES].items[i];
        const json_t *primitives = mesh->fate == SN_GLTF_KEEP ? json_object_get(mesh->record, "primitives") : NULL;
        for (size_t place = 0; place < json_array_size(primitives); place++)
            if (sn_gltf_extension(json_array_get(primitives, place), SN_GLTF_DRACO)) return;
    }
    unlist(draft->root, "extensionsUsed", SN_GLTF_DRACO);
    unlist(draft->root, "extensionsRequired", SN_GLTF_DRACO);
}

static bool join_views(sn_gltf_draft *draft, sn_arena *arena, sn_bytes *out, sn_error *err) {
    const sn_gltf_entry_list *views = &draft->parts[SN_GLTF_VIEWS];
    uint64_t total = 0;
    for (int i = 0; i < views->count; i++)
        if (views->items[i].fate == SN_GLTF_KEEP) total += sn_gltf_aligned(draft->view_bytes.items[i].size);
    if (total >= SN_MAX_FILE_SIZE)
        return sn_fail(err, SN_ERR_LIMIT, "its data would pass the limit of %zu bytes", SN_MAX_FILE_SIZE);

    uint8_t *data = SN_ARRAY_UNSET(arena, uint8_t, total);
    size_t offset = 0;
    for (int i = 0; i < views->count; i++) {
        if (views->items[i].fate != SN_GLTF_KEEP) continue;
        sn_bytes bytes = draft->view_bytes.items[i];
        json_t *record = sn_gltf_edit(draft, SN_GLTF_VIEWS, i);
        sn_gltf_set_int(record, "buffer", 0);
        sn_gltf_set_int(record, "byteOffset", (int)offset);
        sn_gltf_set_int(record, "byteLength", (int)bytes.size);
        if (bytes.size > 0) memcpy(data + offset, bytes.data, bytes.size);
        memset(data + offset + bytes.size, 0, sn_gltf_aligned(bytes.size) - bytes.size);
        offset += sn_gltf_aligned(bytes.size);
    }
    *out = (sn_bytes){data, offset};
    return true;
}

/* The one buffer keeps the name and extras of the source's first. */
static void describe_buffer(sn_gltf_draft *draft, size_t size, const char *uri) {
    if (draft->parts[SN_GLTF_BUFFERS].count == 0) sn_gltf_add(draft, SN_GLTF_BUFFERS, json_object());
    const json_t *first = sn_gltf_record(draft, SN_GLTF_BUFFERS, 0);
    json_t *record = json_object();
    sn_gltf_set(record, "name", json_deep_copy(json_object_get(first, "name")));
    sn_gltf_set(record, "uri", json_string(uri));
    sn_gltf_set_int(record, "byteLength", (int)size);
    sn_gltf_set(record, "extras", json_deep_copy(json_object_get(first, "extras")));
    sn_gltf_set(draft->root, "buffers", json_pack("[o]", record));
    if (size == 0) sn_gltf_set(draft->root, "buffers", NULL);
}

static void pack_glb(sn_gltf_draft *draft, const sn_writing *writing, sn_bytes data, sn_file_list *files) {
    sn_buffer text = {.arena = draft->arena};
    describe_buffer(draft, data.size, NULL);
    sn_json_write_typed(&text, draft->root, false);
    sn_glb glb = {sn_buffer_bytes(&text), data, draft->asset->glb.other_chunks};
    SN_PUSH(writing->arena, *files, (sn_file){writing->path, sn_glb_join(writing->arena, &glb)});
}

static void pack_gltf(sn_gltf_draft *draft, const sn_writing *writing, sn_bytes data, sn_file_list *files) {
    const char *data_name = sn_path_with_suffix(draft->arena, sn_path_name(writing->path), ".bin");
    sn_buffer text = {.arena = writing->arena};
    describe_buffer(draft, data.size, sn_gltf_uri_of_name(draft->arena, data_name));
    sn_json_write_typed(&text, draft->root, true);
    sn_buffer_text(&text);
    SN_PUSH(writing->arena, *files, (sn_file){writing->path, sn_buffer_bytes(&text)});
    if (data.size > 0)
        SN_PUSH(writing->arena, *files, (sn_file){sn_path_with_suffix(writing->arena, writing->path, ".bin"), data});
    add_outside_pictures(draft, writing, files);
    if (draft->asset->glb.other_chunks.size > 0)
        sn_notes_add(writing->notes, SN_NOTE_DROPPED, "the GLB's chunks other than JSON and binary data");
}

bool sn_gltf_pack(sn_gltf_draft *draft, const sn_writing *writing, sn_file_list *files, sn_error *err) {
    bool glb = sn_gltf_wants_glb(writing);
    sn_gltf_sweep(draft);
    sn_gltf_trim_views(draft);
    if (glb) embed_pictures(draft, writing->notes);
    drop_compression(draft, writing->notes);
    sn_bytes data;
    if (!join_views(draft, glb ? draft->arena : writing->arena, &data, err)) return false;
    sn_gltf_close_up(draft);
    if (glb)
        pack_glb(draft, writing, data, files);
    else
        pack_gltf(draft, writing, data, files);
    return true;
}
