#include "formats/gltf/draft.h"

#include <string.h>

static bool names_a_part(const char *key) {
    for (sn_gltf_part part = 0; part < SN_GLTF_PART_COUNT; part++)
        if (strcmp(key, sn_gltf_part_name(part)) == 0) return true;
    return false;
}

/* Empty lists hold the parts' places, so that the keys keep their order. */
static void copy_root(json_t *from, json_t *to) {
    for (void *field = json_object_iter(from); field; field = json_object_iter_next(from, field)) {
        const char *key = json_object_iter_key(field);
        sn_gltf_set(to, key, names_a_part(key) ? json_array() : json_deep_copy(json_object_iter_value(field)));
    }
}

sn_gltf_draft sn_gltf_draft_of(sn_arena *arena, const sn_gltf_asset *asset) {
    enum { SPARE_RECORDS = 256 }; /* room for a take, which spares copying a large source's lists again */
    sn_gltf_draft draft = {arena, asset, sn_json_own(arena, json_object()), sn_json_own(arena, json_array())};
    copy_root((json_t *)asset->root, draft.root);
    for (sn_gltf_part part = 0; part < SN_GLTF_PART_COUNT; part++) {
        const sn_gltf_records *records = &asset->parts[part];
        SN_RESERVE(arena, draft.parts[part], records->count + SPARE_RECORDS);
        draft.parts[part].count = records->count;
        for (int i = 0; i < records->count; i++) {
            bool stands_alone = part == SN_GLTF_SCENES || !records->linked[i];
            draft.parts[part].items[i] =
                (sn_gltf_entry){records->items[i], false, stands_alone ? SN_GLTF_KEEP : SN_GLTF_IF_LINKED};
        }
    }
    SN_RESERVE(arena, draft.view_bytes, asset->parts[SN_GLTF_VIEWS].count + SPARE_RECORDS);
    for (int i = 0; i < asset->parts[SN_GLTF_VIEWS].count; i++)
        draft.view_bytes.items[draft.view_bytes.count++] = asset->views[i].bytes;
    return draft;
}

int sn_gltf_add(sn_gltf_draft *draft, sn_gltf_part part, json_t *record) {
    json_array_append_new(draft->owner, record);
    SN_PUSH(draft->arena, draft->parts[part], (sn_gltf_entry){record, true, SN_GLTF_IF_LINKED});
    return draft->parts[part].count - 1;
}

void sn_gltf_replace(sn_gltf_draft *draft, sn_gltf_part part, int index, json_t *record) {
    json_array_append_new(draft->owner, record);
    draft->parts[part].items[index].record = record;
    draft->parts[part].items[index].is_own = true;
}

int sn_gltf_add_copy(sn_gltf_draft *draft, sn_gltf_part part, int original) {
    json_t *copy = original == SN_NONE ? json_object() : json_deep_copy(sn_gltf_record(draft, part, original));
    return sn_gltf_add(draft, part, copy);
}

json_t *sn_gltf_edit(sn_gltf_draft *draft, sn_gltf_part part, int index) {
    const sn_gltf_entry *entry = &draft->parts[part].items[index];
    if (!entry->is_own) sn_gltf_replace(draft, part, index, json_deep_copy(entry->record));
    return entry->record;
}

json_t *sn_gltf_object_in(json_t *object, const char *key) {
    if (!json_is_object(json_object_get(object, key))) sn_gltf_set(object, key, json_object());
    return json_object_get(object, key);
}

json_t *sn_gltf_list_in(json_t *object, const char *key) {
    if (!json_is_array(json_object_get(object, key))) sn_gltf_set(object, key, json_array());
    return json_object_get(object, key);
}

void sn_gltf_set(json_t *object, const char *key, json_t *value) {
    if (value)
        json_object_set_new_nocheck(object, key, value);
    else
        json_object_del(object, key);
}

void sn_gltf_set_extra(json_t *object, const char *key, json_t *value) {
    json_t *extras = json_object_get(object, "extras");
    if (value)
        sn_gltf_set(sn_gltf_object_in(object, "extras"), key, value);
    else if (json_object_del(extras, key) == 0 && json_object_size(extras) == 0)
        json_object_del(object, "extras");
}

void sn_gltf_set_int(json_t *object, const char *key, int value) {
    sn_gltf_set(object, key, value == SN_NONE ? NULL : json_integer(value));
}

void sn_gltf_set_name(json_t *object, const char *name) {
    sn_gltf_set(object, "name", name && *name ? sn_json_text(name) : NULL);
}

void sn_gltf_set_numbers(json_t *object, const char *key, const double *values, const double *defaults, int count) {
    bool is_default = defaults != NULL;
    for (int i = 0; is_default && i < count; i++)
        is_default = values[i] == defaults[i];
    sn_gltf_set(object, key, is_default ? NULL : sn_json_numbers(values, count));
}

void sn_gltf_use_extension(sn_gltf_draft *draft, const char *name) {
    if (!sn_gltf_lists_extension(draft->root, "extensionsUsed", name))
        json_array_append_new(sn_gltf_list_in(draft->root, "extensionsUsed"), json_string(name));
}

void sn_gltf_remove_if_empty(json_t *object, const char *key) {
    if (json_array_size(json_object_get(object, key)) == 0) json_object_del(object, key);
}
