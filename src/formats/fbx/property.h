/* The properties of objects: `P: name, type, label, flags, values`. What an object leaves out, its template gives. */
#pragma once

#include "formats/fbx/graph.h"
#include "scene/scene.h"

enum { SN_FBX_TYPE_VALUE = 1, SN_FBX_FLAGS_VALUE = 3, SN_FBX_FIRST_VALUE = 4 };

/* The place of a property in a Properties70 record, which may be NULL; or SN_NONE. */
int sn_fbx_property_index(const sn_fbx_record *properties, const char *name);

/* NULL if neither the object nor its template has it. */
const sn_fbx_record *sn_fbx_property(const sn_fbx_object *object, const char *name);

sn_fbx_value sn_fbx_property_value(const sn_fbx_object *object, const char *name);

/* The fallback stands in for a property that is missing, and for a number that is not finite. */
int64_t sn_fbx_get_integer(const sn_fbx_object *object, const char *name, int64_t fallback);
double sn_fbx_get_number(const sn_fbx_object *object, const char *name, double fallback);
sn_vec3 sn_fbx_get_vector(const sn_fbx_object *object, const char *name, sn_vec3 fallback);

/* The first three numbers of a property, which may be NULL, whether finite or not. */
sn_vec3 sn_fbx_property_vector(const sn_fbx_record *property, sn_vec3 fallback);

/* An object that has no record and the properties of this one, for looking many of them up. */
sn_fbx_object sn_fbx_indexed(sn_arena *arena, const sn_fbx_record *record);

/* A map's key for one property of one object. */
const char *sn_fbx_property_key(sn_arena *arena, int object, const char *name);

/* Whether a model's rotation order and its pre- and post-rotation count. */
bool sn_fbx_has_active_rotation(const sn_fbx_object *model);

/* Whether a user's property of this name would take the place of one of the model's own. */
bool sn_fbx_is_reserved(sn_bytes name);
bool sn_fbx_is_user_property(const sn_fbx_record *property);

/* False unless the property is a user's own, and of a type that the scene holds. */
bool sn_fbx_read_user_property(sn_arena *arena, const sn_fbx_record *property, sn_property *out);
