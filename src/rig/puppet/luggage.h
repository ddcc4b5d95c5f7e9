/* Copies another file's nodes into a scene. */
#pragma once

#include "base/map.h"
#include "base/notes.h"
#include "scene/scene.h"

/* In the scene's units and axes, under `parent`, and with `prefix` before each name. Takes and cameras stay behind. */
void sn_hang_scene(sn_scene *scene, const sn_scene *other, int parent, const char *prefix, sn_notes *notes);

/* What has an `origin` is copied once, without it: that number belongs to the other file. Start one as {arena}. */
typedef struct sn_copies {
    sn_arena *arena;
    sn_map places;
    SN_LIST(void *) made;
} sn_copies;

/* The node for another file's scene. Its parent and its skin are left for the caller to renumber. */
sn_node sn_copy_node(sn_copies *all, const sn_node *original);
