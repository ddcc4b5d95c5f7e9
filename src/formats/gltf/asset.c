/* Opens a file's JSON and checks its structure. */
#include "formats/gltf/asset.h"

#include "base/text.h"
#include "formats/gltf/links.h"

#include <string.h>

static bool check_version(const json_t *root, sn_error *err) {
    const json_t *about = json_object_get(root, "asset");
    const char *version = sn_gltf_text(about, "version", NULL), *least = sn_gltf_text(about, "minVersion", "2.0");
    if (!version) return sn_fail(err, SN_ERR_INPUT, "this JSON is not glTF: it has no \"asset\" with a \"version\"");
    if (strcmp(version, "2") != 0 && !sn_text_starts_with(version, "2."))
        return sn_fail(err, SN_ERR_INPUT, "this is glTF %.20s; export it again as glTF 2.0", version);
    if (strcmp(least, "2.0") != 0)
        return sn_fail(err, SN_ERR_INPUT, "the file needs glTF %.20s; export it again as glTF 2.0", least);
    return true;
}

static sn_text_list unknown_extensions(sn_arena *arena, const json_t *names) {
    sn_text_list unknown = {0};
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (name && !sn_gltf_extension_known(name)) SN_PUSH(arena, unknown, name);
    }
    return unknown;
}

static bool check_extensions(sn_arena *arena, sn_gltf_asset *asset, sn_error *err) {
    enum { MOST_NAMED = 5, MOST_LOOKED_FOR = 32 };
    sn_text_list required = unknown_extensions(arena, json_object_get(asset->root, "extensionsRequired")), needed = {0};
    for (int i = 0; i < required.count; i++)
        if (required.count > MOST_LOOKED_FOR || !sn_gltf_extension_is_for_looks(asset->root, required.items[i]))
            SN_PUSH(arena, needed, required.items[i]);
    if (needed.count > 0)
        return sn_fail(err, SN_ERR_INPUT, "the file requires %s, which sinew cannot read; export it without that",
                       sn_text_join(arena, needed.items, needed.count, MOST_NAMED));
    if (unknown_extensions(arena, json_object_get(asset->root, "extensionsUsed")).count > 0)
        asset->foreign_numbers = sn_gltf_foreign_numbers(arena, asset->root);
    return true;
}

static bool list_records(sn_arena *arena, sn_gltf_asset *asset, sn_gltf_part part, sn_error *err) {
    const json_t *list = json_object_get(asset->root, sn_gltf_part_name(part));
    if (list && !json_is_array(list))
        return sn_fail(err, SN_ERR_INPUT, "\"%s\" must be a list", sn_gltf_part_name(part));
    sn_gltf_records *records = &asset->parts[part];
    records->count = (int)json_array_size(list);
    records->items = SN_ARRAY(arena, json_t *, records->count);
    records->linked = SN_ARRAY(arena, bool, records->count);
    for (int i = 0; i < records->count; i++) {
        records->items[i] = json_array_get(list, i);
        if (!json_is_object(records->items[i]))
            return sn_fail(err, SN_ERR_INPUT, "%s[%d] must be an object", sn_gltf_part_name(part), i);
    }
    return true;
}

typedef struct link_check {
    sn_gltf_asset *asset;
    sn_error *err;
    bool failed;
} link_check;

static void check_link(void *context, sn_gltf_part target, json_t *value) {
    link_check *check = context;
    const sn_gltf_records *records = &check->asset->parts[target];
    const char *name = sn_gltf_part_name(target);
    int index = sn_gltf_whole(value);
    if (index != SN_NONE && index < records->count) {
        records->linked[index] = true;
        return;
    }
    check->failed = true;
    if (index == SN_NONE)
        sn_error_set(check->err, SN_ERR_INPUT, "it refers to \"%s\" by something that is no index", name);
    else
        sn_error_set(check->err, SN_ERR_INPUT, "it refers to %s[%d], but the file has %d", name, index, records->count);
}

static bool check_links(sn_gltf_asset *asset, sn_error *err) {
    link_check check = {asset, err};
    for (sn_gltf_part part = 0; part < SN_GLTF_PART_COUNT; part++) {
        for (int i = 0; i < asset->parts[part].count; i++) {
            sn_gltf_visit_links(part, asset->parts[part].items[i], check_link, &check);
            if (check.failed) return sn_gltf_fail_in(err, part, i);
        }
    }
    const json_t *default_scene = json_object_get(asset->root, "scene");
    if (default_scene) check_link(&check, SN_GLTF_SCENES, (json_t *)default_scene);
    return !check.failed || sn_fail_in(err, "\"scene\"");
}

bool sn_gltf_asset_open(const sn_reading *reading, sn_gltf_asset *asset, sn_error *err) {
    asset->is_glb = sn_bytes_start_with(reading->bytes, SN_GLB_MAGIC);
    if (asset->is_glb && !sn_glb_split(reading->bytes, &asset->glb, err)) return false;
    asset->root = sn_json_parse(reading->arena, asset->is_glb ? asset->glb.json : reading->bytes, err);
    if (!asset->root || !check_version(asset->root, err) || !check_extensions(reading->arena, asset, err)) return false;
    for (sn_gltf_part part = 0; part < SN_GLTF_PART_COUNT; part++)
        if (!list_records(reading->arena, asset, part, err)) return false;
    return check_links(asset, err) && sn_gltf_asset_load_data(reading, asset, err);
}

bool sn_gltf_mesh_needs_draco(const sn_gltf_asset *asset, int mesh) {
    const json_t *primitives = json_object_get(asset->parts[SN_GLTF_MESHES].items[mesh], "primitives");
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *primitive = json_array_get(primitives, i);
        int positions = sn_gltf_int(json_object_get(primitive, "attributes"), "POSITION", SN_NONE);
        if (positions != SN_NONE && sn_gltf_extension(primitive, SN_GLTF_DRACO) &&
            !json_object_get(asset->parts[SN_GLTF_ACCESSORS].items[positions], "bufferView"))
            return true;
    }
    return false;
}

const sn_gltf_accessor *sn_gltf_accessor_in(const sn_gltf_asset *asset, const json_t *object, const char *key,
                                            int width, sn_error *err) {
    int index = sn_gltf_int(object, key, SN_NONE);
    const char *type = sn_gltf_type_of_width(width);
    if (index == SN_NONE)
        sn_error_set(err, SN_ERR_INPUT, "\"%s\" is missing", key);
    else if (asset->accessors[index].is_in_draco)
        sn_error_set(err, SN_ERR_INPUT, "\"%s\" needs " SN_GLTF_DRACO ", which sinew cannot read", key);
    else if (strcmp(asset->accessors[index].type, type) != 0)
        sn_error_set(err, SN_ERR_INPUT, "\"%s\" must be %s, but accessors[%d] is %s", key, type, index,
                     asset->accessors[index].type);
    else if (!asset->accessors[index].finite)
        sn_error_set(err, SN_ERR_INPUT, "\"%s\" (accessors[%d]) holds a number that is not finite", key, index);
    else
        return &asset->accessors[index];
    return NULL;
}
