#include "support/gltf_files.h"

#include "base/text.h"
#include "formats/gltf/asset.h"
#include "formats/gltf/gltf.h"
#include "support/check.h"

static char *with_replaced(char *text, char from, char to) {
    for (char *at = strchr(text, from); at; at = strchr(at, from))
        *at = to;
    return text;
}

static int width_of(const char *type) {
    return strcmp(type, "SCALAR") == 0 ? 1 : strcmp(type, "MAT4") == 0 ? 16 : type[3] - '0';
}

static void add_array(const gltf_array *array, sn_buffer *accessors, sn_buffer *data) {
    int size = sn_gltf_component_size(array->component);
    sn_buffer_format(accessors, "%s{'bufferView':0,'byteOffset':%zu,'componentType':%d,'count':%d,'type':'%s'}",
                     accessors->size > 0 ? "," : "", data->size, array->component, array->count / width_of(array->type),
                     array->type);
    for (int i = 0; i < array->count; i++) {
        uint32_t bits;
        memcpy(&bits, &array->numbers[i], sizeof bits);
        if (array->component != SN_GLTF_FLOAT) bits = (uint32_t)array->numbers[i];
        sn_gltf_store(sn_buffer_extend(data, (size_t)size), size, bits);
    }
    sn_buffer_repeat(data, 0, sn_gltf_aligned(data->size) - data->size);
}

sn_file_list gltf_compose(sn_arena *arena, const char *fields, const gltf_array *arrays, int array_count) {
    sn_buffer accessors = {.arena = arena}, data = {.arena = arena}, text = {.arena = arena};
    for (int i = 0; i < array_count; i++)
        add_array(&arrays[i], &accessors, &data);
    sn_buffer_format(&text, "{'asset':{'version':'2.0'},%s", fields);
    if (array_count > 0)
        sn_buffer_format(&text,
                         ",'accessors':[%s],'bufferViews':[{'buffer':0,'byteLength':%zu}],"
                         "'buffers':[{'uri':'test.bin','byteLength':%zu}]",
                         sn_buffer_text(&accessors), data.size, data.size);
    const char *json = with_replaced(sn_text_format(arena, "%s}", sn_buffer_text(&text)), '\'', '"');
    sn_file_list files = {0};
    SN_PUSH(arena, files, (sn_file){"test.gltf", sn_bytes_of_text(json)});
    if (array_count > 0) SN_PUSH(arena, files, (sn_file){"test.bin", sn_buffer_bytes(&data)});
    return files;
}

static bool read_listed(void *self, const char *path, sn_bytes *out, sn_error *err) {
    const sn_file_list *files = self;
    for (int i = 0; i < files->count; i++) {
        *out = files->items[i].content;
        if (strcmp(files->items[i].path, path) == 0) return true;
    }
    return sn_fail(err, SN_ERR_FILE, "%s: no such file", path);
}

static sn_notes *new_notes(sn_arena *arena) {
    sn_notes *notes = SN_NEW(arena, sn_notes);
    notes->arena = arena;
    return notes;
}

static bool open_with_notes(sn_arena *arena, sn_file_list files, sn_notes *notes, gltf_file *out, sn_error *err) {
    *out = (gltf_file){files, {files.items[0].content}, .notes = notes};
    sn_reading reading = {arena, "test", out->source.bytes, {&files, read_listed}, notes};
    sn_scene *scene = NULL;
    if (!sn_gltf_format.read(&reading, &scene, &out->source.tree, err)) return false;
    out->source.scene = scene;
    out->scene = sn_scene_clone(arena, scene);
    out->json = ((const sn_gltf_asset *)out->source.tree)->root;
    return true;
}

bool gltf_try_open(sn_arena *arena, sn_file_list files, gltf_file *out, sn_error *err) {
    return open_with_notes(arena, files, new_notes(arena), out, err);
}

gltf_file gltf_open(sn_arena *arena, sn_file_list files) {
    gltf_file file;
    sn_error err;
    assert_ok(gltf_try_open(arena, files, &file, &err), err);
    return file;
}

gltf_file gltf_write(sn_arena *arena, const sn_scene *scene, const gltf_file *from, const char *path) {
    sn_writing writing = {arena, path, scene, from ? &from->source : NULL, .notes = new_notes(arena)};
    const json_t *source_json = from ? sn_json_own(arena, json_deep_copy(from->json)) : NULL;
    sn_file_list files = {0};
    gltf_file file;
    sn_error err;
    assert_ok(sn_gltf_format.write(&writing, &files, &err), err);
    require(!from || json_equal(source_json, from->json), "writing changed the source's tree");
    assert_ok(open_with_notes(arena, files, writing.notes, &file, &err), err);
    return file;
}

gltf_file gltf_save(sn_arena *arena, const gltf_file *file, const char *path) {
    return gltf_write(arena, file->scene, file, path);
}

const char *gltf_at(sn_arena *arena, const gltf_file *file, const char *path) {
    const json_t *value = file->json;
    while (value && *path) {
        size_t length = strcspn(path, "/");
        const char *step = sn_text_copy(arena, path, length);
        value = json_is_array(value) ? json_array_get(value, strtoul(step, NULL, 10)) : json_object_get(value, step);
        path += length + (path[length] == '/');
    }
    if (!value) return "absent";
    sn_buffer text = {.arena = arena};
    sn_json_write_typed(&text, value, false);
    return with_replaced(sn_text_format(arena, "%s", sn_buffer_text(&text)), '"', '\'');
}

int gltf_count(const gltf_file *file, const char *part) {
    return (int)json_array_size(json_object_get(file->json, part));
}

bool gltf_has_note(const gltf_file *file, sn_note_kind kind, const char *part) {
    for (int i = 0; i < file->notes->list.count; i++)
        if (file->notes->list.items[i].kind == kind && strstr(file->notes->list.items[i].text, part)) return true;
    return false;
}
