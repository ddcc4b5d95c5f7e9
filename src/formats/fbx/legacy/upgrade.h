/* The steps of an upgrade. For this folder only. */
#pragma once

#include "formats/fbx/legacy/names.h"

typedef struct sn_fbx_upgrader {
    sn_arena *arena, *scratch;
    sn_fbx_legacy *legacy;
    const sn_fbx_record *stored;                /* the root of the 6100 tree */
    sn_fbx_record *objects, *links, *take_list; /* the sections of the new one */
    sn_error *err;
} sn_fbx_upgrader;

/* Returns its number, which is also its id. */
int sn_fbx_upgrader_add(sn_fbx_upgrader *up, sn_bytes type, sn_fbx_value name, sn_fbx_value subtype,
                        sn_fbx_forebear forebear);
sn_fbx_record *sn_fbx_upgrader_object(const sn_fbx_upgrader *up, int object);

/* `property` is NULL between two whole objects. */
void sn_fbx_upgrader_link(sn_fbx_upgrader *up, int source, int target, const char *property);

/* The record in FBX 7's form, with all that it holds: itself, if that is no different. */
const sn_fbx_record *sn_fbx_upgrade_record(sn_fbx_upgrader *up, const sn_fbx_record *record);

/* In this order. */
void sn_fbx_upgrade_objects(sn_fbx_upgrader *up);
void sn_fbx_upgrade_links(sn_fbx_upgrader *up);
bool sn_fbx_upgrade_textures(sn_fbx_upgrader *up, const sn_fbx_record *root);
bool sn_fbx_upgrade_takes(sn_fbx_upgrader *up);
