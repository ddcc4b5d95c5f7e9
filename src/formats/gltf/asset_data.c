/* Loads a file's buffers and pictures, and lays out its views and accessors. */
#include "formats/gltf/asset.h"

#include "base/limits.h"
#include "base/map.h"
#include "base/path.h"
#include "formats/gltf/links.h"
#include "formats/gltf/meshopt.h"
#include "formats/gltf/uri.h"

/* Accessors may overlap or be all zeros, so a small file could claim a vast job. Real files stay far below these. */
enum { FREE_ELEMENTS = 1 << 20, MOST_OVERLAP = 64 };

typedef struct data_loader {
    const sn_reading *reading;
    sn_gltf_asset *asset;
    sn_map neighbour_at_path;
    sn_bytes *buffers;
    uint64_t data_size, stored_size, packed_size; /* with decoded views; without; and what those were decoded from */
} data_loader;

static bool load_neighbour(data_loader *loader, const char *path, sn_bytes *out, sn_error *err) {
    const sn_reading *reading = loader->reading;
    sn_file_list *loaded = &loader->asset->neighbours;
    if (!sn_path_stays_inside(path))
        return sn_fail(err, SN_ERR_INPUT, "\"%s\" lies outside the file's folder; move it beside the file", path);
    sn_file file = {sn_path_normalize(reading->arena, path)};
    int index = sn_map_get_text(&loader->neighbour_at_path, file.path);
    if (index == SN_NONE) {
        if (!reading->neighbours.read) return sn_fail(err, SN_ERR_FILE, "there is no folder to find \"%s\" in", path);
        if (!reading->neighbours.read(reading->neighbours.self, file.path, &file.content, err)) return false;
        index = loaded->count;
        sn_map_put_text(reading->arena, &loader->neighbour_at_path, file.path, index);
        SN_PUSH(reading->arena, *loaded, file);
    }
    *out = loaded->items[index].content;
    return true;
}

/* Sets `path` if the URI names a file. */
static bool load_uri(data_loader *loader, const char *uri, const char **path, sn_bytes *out, sn_error *err) {
    if (!uri) return sn_fail(err, SN_ERR_INPUT, "\"uri\" is missing");
    if (sn_gltf_uri_is_data(uri)) return sn_gltf_uri_data(loader->reading->arena, uri, out, err);
    *path = sn_gltf_uri_to_path(loader->reading->arena, uri);
    if (!*path) return sn_fail(err, SN_ERR_INPUT, "\"%s\" is an address; only files beside this one are read", uri);
    return load_neighbour(loader, *path, out, err);
}

static bool load_buffer(data_loader *loader, int index, sn_error *err) {
    const json_t *record = loader->asset->parts[SN_GLTF_BUFFERS].items[index];
    const char *uri = sn_gltf_text(record, "uri", NULL), *path = "its data";
    sn_bytes bytes = loader->asset->glb.data;
    bool is_chunk = !uri && index == 0 && loader->asset->is_glb;
    /* It only stands for the data that decoding will give. */
    if (!uri && json_is_true(json_object_get(sn_gltf_extension(record, SN_GLTF_MESHOPT), "fallback"))) return true;
    if (!is_chunk && !load_uri(loader, uri, &path, &bytes, err)) return false;
    int length = sn_gltf_int(record, "byteLength", SN_NONE);
    if (length == SN_NONE) return sn_fail(err, SN_ERR_INPUT, "\"byteLength\" must be a whole number");
    if ((size_t)length > bytes.size)
        return sn_fail(err, SN_ERR_INPUT, "%s is cut short: it has %zu of %d bytes", path, bytes.size, length);
    loader->buffers[index] = (sn_bytes){length > 0 ? bytes.data : (const uint8_t *)"", (size_t)length};
    loader->stored_size = loader->data_size += (uint64_t)length;
    return true;
}

static bool locate_bytes(const data_loader *loader, const json_t *record, sn_bytes *out, sn_error *err) {
    int buffer = sn_gltf_int(record, "buffer", SN_NONE), offset = sn_gltf_int(record, "byteOffset", 0);
    int length = sn_gltf_int(record, "byteLength", SN_NONE);
    if (buffer == SN_NONE || offset == SN_NONE || length == SN_NONE || sn_gltf_int(record, "byteStride", 0) == SN_NONE)
        return sn_fail(err, SN_ERR_INPUT, "its buffer, offset, length and stride must be whole numbers");
    if (!loader->buffers[buffer].data || (uint64_t)offset + (uint64_t)length > loader->buffers[buffer].size)
        return sn_fail(err, SN_ERR_INPUT, "it runs past the end of buffers[%d]", buffer);
    *out = (sn_bytes){loader->buffers[buffer].data + offset, (size_t)length};
    return true;
}

static bool decode_view(data_loader *loader, const json_t *settings, sn_bytes *out, sn_error *err) {
    sn_bytes packed;
    if (!locate_bytes(loader, settings, &packed, err)) return false;
    loader->packed_size += packed.size;
    if (loader->packed_size > loader->stored_size) return sn_fail(err, SN_ERR_LIMIT, "its data is that of other views");
    if (!sn_gltf_meshopt_decode(loader->reading->arena, settings, packed, out, err)) return false;
    loader->data_size += out->size;
    return loader->data_size < SN_MAX_FILE_SIZE ||
           sn_fail(err, SN_ERR_LIMIT, "decoded, the file would pass the limit of %zu bytes", SN_MAX_FILE_SIZE);
}

static bool load_view(data_loader *loader, int index, sn_error *err) {
    const json_t *record = loader->asset->parts[SN_GLTF_VIEWS].items[index];
    const json_t *settings = sn_gltf_extension(record, SN_GLTF_MESHOPT);
    sn_gltf_view *view = &loader->asset->views[index];
    int buffer = sn_gltf_int(record, "buffer", SN_NONE);
    view->stride = sn_gltf_int(record, "byteStride", 0);
    if (!settings || buffer == SN_NONE || view->stride == SN_NONE || loader->buffers[buffer].data)
        return locate_bytes(loader, record, &view->bytes, err);
    return decode_view(loader, settings, &view->bytes, err) || sn_fail_in(err, SN_GLTF_MESHOPT);
}

static void mark_accessor(void *context, sn_gltf_part target, json_t *index) {
    if (target == SN_GLTF_ACCESSORS) ((bool *)context)[sn_gltf_whole(index)] = true;
}

static const bool *accessors_of_draco_meshes(const data_loader *loader) {
    const sn_gltf_records *parts = loader->asset->parts;
    bool *marked = SN_ARRAY(loader->reading->arena, bool, parts[SN_GLTF_ACCESSORS].count);
    for (int i = 0; i < parts[SN_GLTF_MESHES].count; i++)
        if (sn_gltf_mesh_needs_draco(loader->asset, i))
            sn_gltf_visit_links(SN_GLTF_MESHES, parts[SN_GLTF_MESHES].items[i], mark_accessor, marked);
    return marked;
}

static bool load_accessors(data_loader *loader, sn_error *err) {
    sn_gltf_asset *asset = loader->asset;
    const sn_gltf_records *records = &asset->parts[SN_GLTF_ACCESSORS];
    uint64_t most_elements = loader->data_size + FREE_ELEMENTS, stored_elements = 0;
    const bool *of_draco_mesh = accessors_of_draco_meshes(loader);
    for (int i = 0; i < records->count; i++) {
        sn_gltf_accessor *accessor = &asset->accessors[i];
        if (!sn_gltf_accessor_parse(records->items[i], asset->views, accessor, err))
            return sn_gltf_fail_in(err, SN_GLTF_ACCESSORS, i);
        accessor->is_in_draco = of_draco_mesh[i] && accessor->view == SN_NONE;
        if (accessor->is_in_draco) continue;
        stored_elements += (uint64_t)(accessor->bytes.data ? accessor->count : 0) + (uint64_t)accessor->sparse.count;
        if ((uint64_t)accessor->count > most_elements || stored_elements > most_elements * MOST_OVERLAP)
            return sn_fail(err, SN_ERR_LIMIT, "accessors[%d] claims far more elements than the file has data", i);
        sn_gltf_accessor_scan(accessor);
    }
    return true;
}

/* Motion needs no pictures, so a missing one stops nothing. */
static void load_image(data_loader *loader, int index) {
    const json_t *record = loader->asset->parts[SN_GLTF_IMAGES].items[index];
    sn_texture *texture = &loader->asset->images[index];
    int view = sn_gltf_int(record, "bufferView", SN_NONE);
    sn_error why;
    if (view != SN_NONE) {
        texture->image = loader->asset->views[view].bytes;
    } else if (!load_uri(loader, sn_gltf_text(record, "uri", NULL), &texture->path, &texture->image, &why)) {
        texture->image = (sn_bytes){0};
        sn_notes_add(loader->reading->notes, SN_NOTE_WARNING, "the picture of images[%d] is missing: %s", index,
                     why.message);
    }
}

bool sn_gltf_asset_load_data(const sn_reading *reading, sn_gltf_asset *asset, sn_error *err) {
    const sn_gltf_records *parts = asset->parts;
    data_loader loader = {reading, asset, .buffers = SN_ARRAY(reading->arena, sn_bytes, parts[SN_GLTF_BUFFERS].count)};
    asset->views = SN_ARRAY(reading->arena, sn_gltf_view, parts[SN_GLTF_VIEWS].count);
    asset->accessors = SN_ARRAY(reading->arena, sn_gltf_accessor, parts[SN_GLTF_ACCESSORS].count);
    asset->images = SN_ARRAY(reading->arena, sn_texture, parts[SN_GLTF_IMAGES].count);
    for (int i = 0; i < parts[SN_GLTF_BUFFERS].count; i++)
        if (!load_buffer(&loader, i, err)) return sn_gltf_fail_in(err, SN_GLTF_BUFFERS, i);
    for (int i = 0; i < parts[SN_GLTF_VIEWS].count; i++)
        if (!load_view(&loader, i, err)) return sn_gltf_fail_in(err, SN_GLTF_VIEWS, i);
    for (int i = 0; i < parts[SN_GLTF_IMAGES].count; i++)
        load_image(&loader, i);
    return load_accessors(&loader, err);
}
