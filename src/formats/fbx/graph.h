/* An index of a file's objects and the connections between them. */
#pragma once

#include "base/map.h"
#include "formats/fbx/record.h"

typedef enum sn_fbx_kind {
    SN_FBX_OTHER,
    SN_FBX_CURVE,
    SN_FBX_CURVE_NODE,
    SN_FBX_LAYER,
    SN_FBX_STACK,
    SN_FBX_MODEL,
    SN_FBX_SKELETON,
    SN_FBX_NULL,
    SN_FBX_CAMERA,
    SN_FBX_SWITCHER,
    SN_FBX_MESH,
    SN_FBX_SHAPE,
    SN_FBX_SKIN,
    SN_FBX_CLUSTER,
    SN_FBX_BLEND_SHAPE,
    SN_FBX_MORPH,
    SN_FBX_POSE,
    SN_FBX_MATERIAL,
    SN_FBX_TEXTURE,
    SN_FBX_LAYERED_TEXTURE,
    SN_FBX_VIDEO,
    SN_FBX_SHADER,
    SN_FBX_CHARACTER,
    SN_FBX_KIND_COUNT
} sn_fbx_kind;

/* How objects of a kind are written: `type: id, "class_name::name", "subtype"`. */
typedef struct sn_fbx_class {
    const char *type, *class_name, *subtype;
    bool needs_subtype; /* other kinds have the same type */
} sn_fbx_class;

extern const sn_fbx_class sn_fbx_classes[SN_FBX_KIND_COUNT];

/* The name under which Definitions lists a kind. */
static inline const char *sn_fbx_defined_type(sn_fbx_kind kind) {
    return kind == SN_FBX_CHARACTER ? "Character" : sn_fbx_classes[kind].type;
}

enum { SN_FBX_ID_VALUE, SN_FBX_NAME_VALUE, SN_FBX_SUBTYPE_VALUE };

/* The values that a file gives to properties that its objects leave out. */
typedef struct sn_fbx_template {
    const sn_fbx_record *properties;
    sn_map by_name;
} sn_fbx_template;

const sn_fbx_template *sn_fbx_index_template(sn_arena *arena, const sn_fbx_record *record);

typedef struct sn_fbx_object {
    const sn_fbx_record *record;
    const sn_fbx_template *defaults; /* or NULL */
    int64_t id;
    sn_fbx_kind kind;
    const char *type, *name;
    sn_int_list inputs, outputs; /* the links that end here and that start here, in the file's order */
} sn_fbx_object;

/* The source is a child or part of the target, or drives one of its properties. */
typedef struct sn_fbx_link {
    const sn_fbx_record *record;
    int source, target;   /* both SN_NONE if either is not in the file */
    const char *property; /* NULL between two whole objects */
} sn_fbx_link;

/* Object 0 is the scene's root, which has no record. The others are numbered as in the file: these are the `origin`
 * numbers of the scene. */
enum { SN_FBX_ROOT = 0 };

typedef struct sn_fbx_graph {
    SN_LIST(sn_fbx_object) objects;
    SN_LIST(sn_fbx_link) links;
    sn_fbx_object settings;
    const sn_fbx_template *templates[SN_FBX_KIND_COUNT]; /* of the kinds that sinew needs them for */
    sn_map by_id;
    sn_map stray_ids; /* used in the file, but by no object */
} sn_fbx_graph;

/* Requires the Objects and Connections sections. */
bool sn_fbx_check_sections(const sn_fbx_record *root, sn_error *err);

bool sn_fbx_graph_build(sn_arena *arena, const sn_fbx_record *root, sn_fbx_graph *out, sn_error *err);

sn_bytes sn_fbx_subtype(const sn_fbx_object *object);

/* The objects of a kind that are parts of an object, and those that an object is part of. */
sn_int_list sn_fbx_parts(sn_arena *arena, const sn_fbx_graph *graph, int object, sn_fbx_kind kind);
sn_int_list sn_fbx_owners(sn_arena *arena, const sn_fbx_graph *graph, int object, sn_fbx_kind kind);

/* The first object of a kind that is connected to a property, or with NULL to the whole object; or SN_NONE. */
int sn_fbx_input(const sn_fbx_graph *graph, int object, sn_fbx_kind kind, const char *property);
