/* Setting the properties of a draft's objects. */
#pragma once

#include "formats/fbx/draft.h"
#include "math/vec.h"

/* Importers insist on the type that the SDK gives each property. */
typedef enum sn_fbx_type {
    SN_FBX_BOOL,
    SN_FBX_ENUM,
    SN_FBX_INT,
    SN_FBX_TIME,
    SN_FBX_DOUBLE,
    SN_FBX_VECTOR,
    SN_FBX_STRING,
    SN_FBX_URL,
    SN_FBX_OBJECT, /* has no value: objects are connected to it */
    SN_FBX_NUMBER, /* this one and the next three can be animated */
    SN_FBX_ANIMATED_INT,
    SN_FBX_COLOR,
    SN_FBX_SELF_NAMED, /* a type with the name of its property, such as Lcl Rotation */
    SN_FBX_USER_BOOL,
    SN_FBX_USER_INT,
    SN_FBX_USER_NUMBER,
    SN_FBX_USER_VECTOR,
    SN_FBX_USER_COLOR,
    SN_FBX_USER_STRING,
} sn_fbx_type;

/* These take up to three values. A property that is replaced keeps its flags. */
sn_fbx_record *sn_fbx_property_new(sn_arena *arena, const char *name, sn_fbx_type type, sn_fbx_values values);
void sn_fbx_put_property(sn_arena *arena, sn_fbx_record *owner, const char *name, sn_fbx_type type,
                         sn_fbx_values values);

/* Enough of an object to get its properties, with the edits so far. */
sn_fbx_object sn_fbx_as_it_stands(const sn_fbx_draft *draft, int object);

/* These leave an object alone if it has that value already: its own, its template's, or failing both the `usual`
 * one. SN_FBX_ALWAYS is for a property on whose usual value readers disagree. */
#define SN_FBX_ALWAYS NAN
void sn_fbx_set_number(sn_fbx_draft *draft, int object, const char *name, sn_fbx_type type, double value, double usual);
void sn_fbx_set_vector(sn_fbx_draft *draft, int object, const char *name, sn_fbx_type type, sn_vec3 value,
                       double usual);

void sn_fbx_set_time(sn_fbx_draft *draft, int object, const char *name, int64_t time);
