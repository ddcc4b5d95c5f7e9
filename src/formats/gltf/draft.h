/* A file being written: the source's records, copied when they are edited, with new ones after them.
 * Every record keeps its index until the draft is finished. */
#pragma once

#include "formats/gltf/asset.h"

typedef enum sn_gltf_fate {
    SN_GLTF_IF_LINKED, /* stays if a record that stays refers to it */
    SN_GLTF_KEEP,
    SN_GLTF_REMOVE,
} sn_gltf_fate;

typedef struct sn_gltf_entry {
    json_t *record;
    bool is_own; /* false while it is the source's, which must not change */
    sn_gltf_fate fate;
} sn_gltf_entry;

typedef SN_LIST(sn_gltf_entry) sn_gltf_entry_list;

typedef struct sn_gltf_draft {
    sn_arena *arena;
    const sn_gltf_asset *asset;
    json_t *root;  /* without the parts until the draft is finished */
    json_t *owner; /* holds the draft's own records */
    sn_gltf_entry_list parts[SN_GLTF_PART_COUNT];
    SN_LIST(sn_bytes) view_bytes;
} sn_gltf_draft;

/* Records that nothing in the source refers to start as kept: an extension or a user may want them. */
sn_gltf_draft sn_gltf_draft_of(sn_arena *arena, const sn_gltf_asset *asset);

/* Takes the caller's reference, and returns the record's index. */
int sn_gltf_add(sn_gltf_draft *draft, sn_gltf_part part, json_t *record);
void sn_gltf_replace(sn_gltf_draft *draft, sn_gltf_part part, int index, json_t *record);

/* Adds a copy of a record, or an empty one for SN_NONE. */
int sn_gltf_add_copy(sn_gltf_draft *draft, sn_gltf_part part, int original);

json_t *sn_gltf_edit(sn_gltf_draft *draft, sn_gltf_part part, int index);

static inline const json_t *sn_gltf_record(const sn_gltf_draft *draft, sn_gltf_part part, int index) {
    return draft->parts[part].items[index].record;
}

/* The object or list in a field, which is made if it is not one. */
json_t *sn_gltf_object_in(json_t *object, const char *key);
json_t *sn_gltf_list_in(json_t *object, const char *key);

/* These take the caller's reference to a value. NULL, SN_NONE, "" and the default each remove the field. */
void sn_gltf_set(json_t *object, const char *key, json_t *value);
void sn_gltf_set_extra(json_t *object, const char *key, json_t *value);
void sn_gltf_set_int(json_t *object, const char *key, int value);
void sn_gltf_set_name(json_t *object, const char *name);
void sn_gltf_set_numbers(json_t *object, const char *key, const double *values, const double *defaults, int count);

void sn_gltf_use_extension(sn_gltf_draft *draft, const char *name);

/* glTF allows no empty list. */
void sn_gltf_remove_if_empty(json_t *object, const char *key);
