#include "cutscene/memory.h"

#include "base/json.h"
#include "base/limits.h"
#include "base/text.h"
#include "cutscene/manifest.h"

enum { MEMORY_VERSION = 1 };

static const char HOLDER[] = "sinew_sequence"; /* both the node and its property */

static sn_property *find_memory(const sn_scene *scene) {
    for (int node = 0; node < scene->nodes.count; node++) {
        const sn_node *it = &scene->nodes.items[node];
        int index = sn_node_find_property(it, HOLDER);
        if (index != SN_NONE && it->properties.items[index].type == SN_PROPERTY_TEXT)
            return &it->properties.items[index];
    }
    return NULL;
}

static bool read_tags(sn_arena *arena, const json_t *list, sn_tag_list *tags) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *kind = NULL;
        sn_tag tag = {0};
        if (json_unpack(json_array_get(list, i), "[ssss]", &kind, &tag.role, &tag.name, &tag.space) != 0 ||
            sn_asset_kind_named(kind) == SN_NONE)
            return false;
        tag.kind = (sn_asset_kind)sn_asset_kind_named(kind);
        SN_PUSH(arena, *tags, tag);
    }
    return json_is_array(list);
}

static bool is_frame(json_int_t frame) {
    return frame >= -SN_LAST_FRAME && frame <= SN_LAST_FRAME;
}

static bool read_shot(sn_arena *arena, json_t *entry, sn_remembered_shot *shot) {
    json_int_t first = 0, last = 0, own = 0;
    json_t *tags = NULL;
    if (json_unpack(entry, "{ss ss sI sI sI so}", "shot", &shot->name, "camera", &shot->camera, "first", &first, "last",
                    &last, "own_start", &own, "tags", &tags) != 0)
        return false;
    shot->frames = (sn_frame_range){first, last};
    shot->own_start = own;
    return is_frame(first) && is_frame(last) && is_frame(own) && first <= last && read_tags(arena, tags, &shot->tags);
}

static bool read_all(sn_arena *arena, json_t *object, sn_memory *out) {
    json_t *cast = NULL, *shots = NULL;
    if (json_unpack(object, "{ss ss so so}", "campaign", &out->campaign, "scene", &out->scene, "cast", &cast, "shots",
                    &shots) != 0 ||
        !read_tags(arena, cast, &out->cast) || json_array_size(shots) > SN_MAX_CUTS)
        return false;
    for (size_t i = 0; i < json_array_size(shots); i++) {
        SN_PUSH(arena, out->shots, (sn_remembered_shot){0});
        if (!read_shot(arena, json_array_get(shots, i), SN_LAST(out->shots))) return false;
    }
    return true;
}

bool sn_memory_read(sn_arena *arena, const sn_scene *scene, sn_memory *out, sn_notes *notes, sn_error *err) {
    const sn_property *property = find_memory(scene);
    *out = (sn_memory){0};
    if (!property) return true;
    json_t *object = sn_json_parse(arena, sn_bytes_of_text(property->text), err);
    if (json_is_object(object) && !sn_json_check_version(object, MEMORY_VERSION, err))
        return sn_fail_in(err, "%s", HOLDER);
    if (object && read_all(arena, object, out)) return true;
    *out = (sn_memory){0};
    sn_notes_add(notes, SN_NOTE_WARNING, "the property %s is damaged, so the shots' own names and frames are lost",
                 HOLDER);
    return true;
}

static json_t *tags_to_json(sn_tag_list tags) {
    json_t *list = json_array();
    for (int i = 0; i < tags.count; i++) {
        const sn_tag *tag = &tags.items[i];
        json_array_append_new(list, json_pack("[sooo]", sn_asset_kinds[tag->kind].word, sn_json_text(tag->role),
                                              sn_json_text(tag->name), sn_json_text(tag->space)));
    }
    return list;
}

void sn_memory_write(sn_scene *scene, const sn_memory *memory) {
    json_t *shots = json_array();
    for (int i = 0; i < memory->shots.count; i++) {
        const sn_remembered_shot *shot = &memory->shots.items[i];
        json_array_append_new(shots, json_pack("{so so sI sI sI so}", "shot", sn_json_text(shot->name), "camera",
                                               sn_json_text(shot->camera), "first", (json_int_t)shot->frames.first,
                                               "last", (json_int_t)shot->frames.last, "own_start",
                                               (json_int_t)shot->own_start, "tags", tags_to_json(shot->tags)));
    }
    json_t *object =
        json_pack("{si so so so so}", "version", MEMORY_VERSION, "campaign", sn_json_text(memory->campaign), "scene",
                  sn_json_text(memory->scene), "cast", tags_to_json(memory->cast), "shots", shots);
    sn_buffer text = {.arena = scene->arena};
    sn_json_write(&text, sn_json_own(scene->arena, object), false);
    if (!find_memory(scene)) {
        int node = sn_scene_add_node(scene, HOLDER, SN_NONE, SN_NODE_PLAIN);
        SN_PUSH(scene->arena, scene->nodes.items[node].properties, (sn_property){HOLDER, SN_PROPERTY_TEXT});
    }
    find_memory(scene)->text = sn_buffer_text(&text);
}
