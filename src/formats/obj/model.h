/* An OBJ file as it lists things, before its faces are sorted into meshes. */
#pragma once

#include "formats/format.h"

typedef enum sn_obj_element { SN_OBJ_POINT, SN_OBJ_UV, SN_OBJ_NORMAL, SN_OBJ_ELEMENT_COUNT } sn_obj_element;

typedef struct sn_obj_corner {
    int of[SN_OBJ_ELEMENT_COUNT]; /* from 0; SN_NONE for a UV or normal that it lacks */
} sn_obj_corner;

typedef struct sn_obj_face {
    int first_corner, corner_count;
    int group;
    int material;  /* or SN_NONE */
    int smoothing; /* 0 for a flat face */
} sn_obj_face;

/* Only those with faces are listed. The groups of one object are next to each other. */
typedef struct sn_obj_group {
    const char *name, *object_name; /* or NULL */
    int object;
} sn_obj_group;

typedef SN_LIST(float) sn_obj_floats;

typedef struct sn_obj_model {
    sn_obj_floats elements[SN_OBJ_ELEMENT_COUNT]; /* three numbers for each */
    sn_obj_floats colors;                         /* four for each point, or none at all */
    SN_LIST(sn_obj_corner) corners;
    SN_LIST(sn_obj_face) faces;
    SN_LIST(sn_obj_group) groups;
    sn_text_list material_names, libraries;
} sn_obj_model;

/* Checks every index. `unread` receives what the file holds and the model does not. */
bool sn_obj_parse(sn_arena *arena, sn_bytes file, sn_obj_model *out, sn_notes *unread, sn_error *err);

/* One for each of the model's material names. What cannot be found or read is only a warning. */
const sn_material *sn_obj_read_materials(const sn_reading *reading, sn_arena *scratch, const sn_obj_model *model,
                                         sn_notes *unread);

/* Makes meshes one after another, each in a time that depends on its own size alone. */
typedef struct sn_obj_mesher {
    sn_arena *arena, *scratch;
    const sn_obj_model *model;
    const sn_material *materials;
    int *point_places, *material_slots; /* within the mesh under way; SN_NONE for the others */
} sn_obj_mesher;

sn_obj_mesher sn_obj_mesher_of(sn_arena *arena, sn_arena *scratch, const sn_obj_model *model,
                               const sn_material *materials);

/* Gives the node a mesh of these faces, and its materials. */
void sn_obj_attach_mesh(sn_obj_mesher *mesher, const sn_int_list *faces, sn_node *node);
