/* A tag says which nodes of a file play which role. */
#pragma once

#include "base/list.h"

typedef enum sn_asset_kind { SN_CHARACTER, SN_VEHICLE, SN_WEAPON, SN_PROP, SN_CAMERA } sn_asset_kind;

enum { SN_ROLE_KINDS = SN_CAMERA }; /* manifests list all kinds but cameras */

typedef struct sn_kind_names {
    const char *word, *folder;
    const char *shot_key, *scene_key; /* in the two kinds of manifest */
} sn_kind_names;

extern const sn_kind_names sn_asset_kinds[SN_CAMERA + 1];

int sn_asset_kind_named(const char *word); /* or SN_NONE */

typedef struct sn_tag {
    sn_asset_kind kind;
    const char *role;
    const char *name;  /* of a namespace, or of the asset's top node */
    const char *space; /* the namespace, which may be empty; NULL until the tag has met its file */
} sn_tag;

typedef SN_LIST(sn_tag) sn_tag_list;

bool sn_tag_names_node(const sn_tag *tag);

/* A tag for the node of that name. */
sn_tag sn_node_tag(sn_arena *arena, sn_asset_kind kind, const char *role, const char *name);

/* What tells the asset from others in a file: its namespace, or else its node's name. */
const char *sn_tag_rig(const sn_tag *tag);

/* The tag with another such name. */
sn_tag sn_tag_with_rig(sn_arena *arena, sn_tag tag, const char *rig);

/* A node's name without the tag's namespace. */
const char *sn_tag_local_name(const sn_tag *tag, const char *name);

/* The name that one of the asset's nodes has under another tag. */
const char *sn_tag_rename(sn_arena *arena, const sn_tag *from, const sn_tag *to, const char *name);

static inline sn_tag sn_camera_tag(const char *name) {
    return (sn_tag){SN_CAMERA, name, name, ""};
}
