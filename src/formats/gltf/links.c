#include "formats/gltf/links.h"

#include "base/number.h"
#include "base/text.h"
#include "formats/gltf/path.h"

#include <limits.h>
#include <string.h>

enum { LONGEST_PATH = 7 };

/* In a path, `*` is every member of a list or object, and `*Texture` every field with that ending. */
static const struct link {
    sn_gltf_part from, to;
    const char *path[LONGEST_PATH + 1];
} links[] = {
    {SN_GLTF_SCENES, SN_GLTF_NODES, {"nodes", "*"}},
    {SN_GLTF_ANIMATIONS, SN_GLTF_NODES, {"channels", "*", "target", "node"}},
    {SN_GLTF_ANIMATIONS, SN_GLTF_ACCESSORS, {"samplers", "*", "input"}},
    {SN_GLTF_ANIMATIONS, SN_GLTF_ACCESSORS, {"samplers", "*", "output"}},
    {SN_GLTF_NODES, SN_GLTF_NODES, {"children", "*"}},
    {SN_GLTF_NODES, SN_GLTF_CAMERAS, {"camera"}},
    {SN_GLTF_NODES, SN_GLTF_SKINS, {"skin"}},
    {SN_GLTF_NODES, SN_GLTF_MESHES, {"mesh"}},
    {SN_GLTF_NODES, SN_GLTF_ACCESSORS, {"extensions", "EXT_mesh_gpu_instancing", "attributes", "*"}},
    {SN_GLTF_SKINS, SN_GLTF_NODES, {"joints", "*"}},
    {SN_GLTF_SKINS, SN_GLTF_NODES, {"skeleton"}},
    {SN_GLTF_SKINS, SN_GLTF_ACCESSORS, {"inverseBindMatrices"}},
    {SN_GLTF_MESHES, SN_GLTF_ACCESSORS, {"primitives", "*", "attributes", "*"}},
    {SN_GLTF_MESHES, SN_GLTF_ACCESSORS, {"primitives", "*", "indices"}},
    {SN_GLTF_MESHES, SN_GLTF_ACCESSORS, {"primitives", "*", "targets", "*", "*"}},
    {SN_GLTF_MESHES, SN_GLTF_MATERIALS, {"primitives", "*", "material"}},
    {SN_GLTF_MESHES,
     SN_GLTF_MATERIALS,
     {"primitives", "*", "extensions", "KHR_materials_variants", "mappings", "*", "material"}},
    {SN_GLTF_MESHES, SN_GLTF_VIEWS, {"primitives", "*", "extensions", SN_GLTF_DRACO, "bufferView"}},
    {SN_GLTF_MATERIALS, SN_GLTF_TEXTURES, {"*Texture", "index"}},
    {SN_GLTF_MATERIALS, SN_GLTF_TEXTURES, {"pbrMetallicRoughness", "*Texture", "index"}},
    {SN_GLTF_MATERIALS, SN_GLTF_TEXTURES, {"extensions", "*", "*Texture", "index"}},
    {SN_GLTF_TEXTURES, SN_GLTF_SAMPLERS, {"sampler"}},
    {SN_GLTF_TEXTURES, SN_GLTF_IMAGES, {"source"}},
    {SN_GLTF_TEXTURES, SN_GLTF_IMAGES, {"extensions", "KHR_texture_basisu", "source"}},
    {SN_GLTF_TEXTURES, SN_GLTF_IMAGES, {"extensions", "EXT_texture_webp", "source"}},
    {SN_GLTF_TEXTURES, SN_GLTF_IMAGES, {"extensions", "EXT_texture_avif", "source"}},
    {SN_GLTF_IMAGES, SN_GLTF_VIEWS, {"bufferView"}},
    {SN_GLTF_ACCESSORS, SN_GLTF_VIEWS, {"bufferView"}},
    {SN_GLTF_ACCESSORS, SN_GLTF_VIEWS, {"sparse", "indices", "bufferView"}},
    {SN_GLTF_ACCESSORS, SN_GLTF_VIEWS, {"sparse", "values", "bufferView"}},
    {SN_GLTF_VIEWS, SN_GLTF_BUFFERS, {"buffer"}},
    {SN_GLTF_VIEWS, SN_GLTF_BUFFERS, {"extensions", SN_GLTF_MESHOPT, "buffer"}},
};

static const char *const known_extension_prefixes[] = {
    "KHR_materials_",          "KHR_texture_transform", "KHR_texture_basisu",
    "EXT_texture_webp",        "EXT_texture_avif",      "KHR_lights_punctual",
    "EXT_mesh_gpu_instancing", "KHR_mesh_quantization", SN_GLTF_NODE_VISIBILITY,
    SN_GLTF_POINTER,           SN_GLTF_DRACO,           SN_GLTF_MESHOPT,
    "KHR_xmp_json_ld",
};

typedef struct link_walk {
    sn_gltf_part target;
    sn_gltf_link_visitor *visit;
    void *context;
} link_walk;

static void follow(const link_walk *walk, json_t *value, const char *const *path) {
    while (value && *path && **path != '*')
        value = json_object_get(value, *path++);
    if (!value) return;

    /* A lone value where a list belongs is handed over as null, which is no index. */
    if (!*path || (strcmp(*path, "*") == 0 && !json_is_array(value) && !json_is_object(value))) {
        walk->visit(walk->context, walk->target, *path ? json_null() : value);
        return;
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        follow(walk, json_array_get(value, i), path + 1);
    for (void *field = json_object_iter(value); field; field = json_object_iter_next(value, field))
        if (sn_text_ends_with_folded(json_object_iter_key(field), *path + 1))
            follow(walk, json_object_iter_value(field), path + 1);
}

/* The index within a channel's JSON pointer is shown as a number of its own, and written back if it was changed. */
static void visit_pointer(json_t *pointer, sn_gltf_link_visitor *visit, void *context) {
    sn_gltf_part part;
    int record;
    const char *rest = sn_gltf_pointer_split(json_string_value(pointer), &part, &record);
    if (!rest) return;
    json_t *index = json_integer(record);
    visit(context, part, index);
    int now = sn_gltf_whole(index);
    json_decref(index);
    if (now == record) return;
    json_t *text = json_sprintf("/%s/%d/%s", sn_gltf_part_name(part), now, rest);
    json_string_set(pointer, json_string_value(text));
    json_decref(text);
}

void sn_gltf_visit_links(sn_gltf_part part, const json_t *record, sn_gltf_link_visitor *visit, void *context) {
    const json_t *channels = part == SN_GLTF_ANIMATIONS ? json_object_get(record, "channels") : NULL;
    for (size_t i = 0; i < json_array_size(channels); i++)
        visit_pointer(sn_gltf_pointer_of(json_object_get(json_array_get(channels, i), "target")), visit, context);
    for (int i = 0; i < SN_COUNT(links); i++)
        if (links[i].from == part) follow(&(link_walk){links[i].to, visit, context}, (json_t *)record, links[i].path);
}

bool sn_gltf_extension_known(const char *name) {
    for (int i = 0; i < SN_COUNT(known_extension_prefixes); i++)
        if (sn_text_starts_with(name, known_extension_prefixes[i])) return true;
    return false;
}

/* An extension may hold indices in JSON pointers: "/nodes/3/rotation". */
static void collect_from_pointer(sn_arena *arena, const char *text, sn_int_list *numbers) {
    const char *end = text + strlen(text);
    for (const char *slash = *text == '/' ? text : NULL; slash; slash = strchr(slash + 1, '/')) {
        int64_t number = 0;
        if (sn_parse_int64(slash + 1, end, &number) && number >= 0 && number <= INT_MAX)
            SN_PUSH(arena, *numbers, (int)number);
    }
}

typedef enum surroundings { IN_KNOWN, IN_EXTENSION_LIST, IN_FOREIGN } surroundings;

static surroundings surroundings_within(surroundings outer, const char *key) {
    if (outer == IN_KNOWN) return strcmp(key, "extensions") == 0 ? IN_EXTENSION_LIST : IN_KNOWN;
    return outer == IN_EXTENSION_LIST && sn_gltf_extension_known(key) ? IN_KNOWN : IN_FOREIGN;
}

static void collect(sn_arena *arena, json_t *value, surroundings where, sn_int_list *numbers) {
    if (where == IN_FOREIGN && sn_gltf_whole(value) != SN_NONE) SN_PUSH(arena, *numbers, sn_gltf_whole(value));
    if (where == IN_FOREIGN && json_is_string(value)) collect_from_pointer(arena, json_string_value(value), numbers);
    for (size_t i = 0; i < json_array_size(value); i++)
        collect(arena, json_array_get(value, i), where, numbers);
    for (void *field = json_object_iter(value); field; field = json_object_iter_next(value, field))
        collect(arena, json_object_iter_value(field), surroundings_within(where, json_object_iter_key(field)), numbers);
}

sn_int_list sn_gltf_foreign_numbers(sn_arena *arena, const json_t *root) {
    sn_int_list numbers = {0};
    collect(arena, (json_t *)root, IN_KNOWN, &numbers);
    return numbers;
}
