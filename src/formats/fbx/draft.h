/* A file being edited: objects and connections are added and removed here, and the source stays as it is.
 * Objects and links keep the numbers that they have in the source's graph; new ones follow. */
#pragma once

#include "formats/fbx/graph.h"
#include "formats/fbx/record_edit.h"

typedef struct sn_fbx_draft_object {
    const sn_fbx_record *record; /* the root's is GlobalSettings */
    int64_t id;
    sn_fbx_kind kind;
    int uses; /* links that keep it in the file */
    bool is_removed;
} sn_fbx_draft_object;

typedef struct sn_fbx_draft {
    sn_arena *arena;
    const sn_fbx_graph *graph;
    sn_fbx_record *root;
    SN_LIST(sn_fbx_draft_object) objects;
    SN_LIST(const sn_fbx_record *) links; /* NULL once cut */
    sn_int_list loosened;                 /* objects that have lost a use */
    int64_t next_id;
} sn_fbx_draft;

sn_fbx_draft sn_fbx_draft_open(sn_arena *arena, const sn_fbx_record *root, const sn_fbx_graph *graph);

int sn_fbx_add_object(sn_fbx_draft *draft, sn_fbx_kind kind, const char *name);

/* Adds a blend shape, a morph or a shape as a part of its owner. */
int sn_fbx_add_morph_part(sn_fbx_draft *draft, sn_fbx_kind kind, const char *name, int owner);

sn_fbx_record *sn_fbx_edit_object(sn_fbx_draft *draft, int object);
void sn_fbx_rename(sn_fbx_draft *draft, int object, const char *name);

/* Only objects of the source can be removed, and only their links cut. */
void sn_fbx_remove_object(sn_fbx_draft *draft, int object);

/* `property` is NULL between two whole objects. */
void sn_fbx_connect(sn_fbx_draft *draft, int source, int target, const char *property);
void sn_fbx_cut(sn_fbx_draft *draft, int link);

/* Cuts what joins an object to its parts of a kind, or with `property` to what drives that. */
void sn_fbx_cut_inputs(sn_fbx_draft *draft, int object, sn_fbx_kind kind, const char *property);

/* Removes the objects that the edits have left without any use, and in turn those that only they used. */
void sn_fbx_draft_sweep(sn_fbx_draft *draft);

/* Returns the new root. The order of models and stacks is that of nodes and takes, so the caller lists them all,
 * or gives NULL to keep their order. */
sn_fbx_record *sn_fbx_draft_close(sn_fbx_draft *draft, const int *models, const int *stacks);
