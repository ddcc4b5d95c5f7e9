/* What FBX 6100 and FBX 7 call the same things. */
#pragma once

#include "formats/fbx/legacy/legacy.h"

#define SN_FBX_LEGACY_TRANSFORM "Transform" /* the channel that holds T, R and S */

enum { SN_FBX_LEGACY_FLAGS_VALUE = 2 };

/* `Class::name`, which is all that identifies an object. `usual_class` is for a name that states none. */
const char *sn_fbx_legacy_key(sn_arena *arena, sn_fbx_value name, sn_bytes usual_class);

/* The object of that name, or SN_NONE. */
int sn_fbx_legacy_find(sn_arena *arena, const sn_fbx_legacy *legacy, sn_fbx_value name, sn_bytes usual_class);

/* The object that has a property now: the one that had it, or its attribute. */
int sn_fbx_legacy_holder(sn_arena *arena, const sn_fbx_legacy *legacy, int object, const char *property);

/* A property's name in FBX 7. */
const char *sn_fbx_upgraded_name(const char *name);

/* The property that a channel under Transform animates, and the reverse. NULL for any other. */
const char *sn_fbx_transform_property(const char *channel);
const char *sn_fbx_transform_channel(const char *property);

/* Whether a model's property is flagged as that of its attribute. */
bool sn_fbx_has_attribute_flag(const sn_fbx_record *property);

/* `Property: name, type, flags, values` as `P: name, type, label, flags, values`, and the reverse. */
sn_fbx_record *sn_fbx_upgrade_property(sn_arena *arena, const sn_fbx_record *property);
sn_fbx_record *sn_fbx_downgrade_property(sn_arena *arena, const sn_fbx_record *property, sn_fbx_value name,
                                         bool is_flagged);
