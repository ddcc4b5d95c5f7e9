/* What the parts of a diff share. For this folder only. A lone index of a node is one after the change. */
#pragma once

#include "diff/diff.h"
#include "diff/pairing.h"
#include "scene/hierarchy.h"
#include "scene/sampler.h"

/* The scene of one era, in canonical space. */
typedef struct sn_version {
    sn_scene *scene;
    sn_hierarchy tree;
    const sn_affine *rest;
    const char **labels;
    const char *file_stem; /* formats name a take or a mesh after their file, which is no name of its own */
} sn_version;

typedef enum sn_aspect { SN_MOVED, SN_TURNED, SN_SCALED, SN_ASPECT_COUNT } sn_aspect;

/* Metres, degrees, and a share of the size. */
typedef struct sn_departure {
    double by[SN_ASPECT_COUNT];
} sn_departure;

/* A property other than the transform, which both eras have and takes may animate. */
typedef struct sn_shared_value {
    int node;
    sn_channel channel;
    int indices[SN_ERA_COUNT];
    const char *subject, *name;
    double factor; /* makes the later value comparable */
} sn_shared_value;

typedef struct sn_comparison {
    sn_arena *arena;
    sn_version versions[SN_ERA_COUNT];
    bool same_format;
    sn_departure tolerance;
    sn_pairing nodes;
    int *anchors;                  /* the nearest node above that is above it in both eras, or SN_NONE */
    const sn_affine **axis_fixes;  /* turns a node's new axes into its old ones; NULL unless only they changed */
    sn_departure *rest_departures; /* of the nodes that caused a change of the rest pose */
    SN_LIST(sn_shared_value) values;
    json_t *changes;
} sn_comparison;

/* One take in both eras, and the times at which they are compared. */
typedef struct sn_take_pair {
    sn_arena *arena; /* lasts as long as the pair */
    const sn_take *takes[SN_ERA_COUNT];
    sn_sampler *samplers[SN_ERA_COUNT];
    sn_ticks shift;   /* from a time before to the same moment after */
    sn_frames frames; /* on the later clock */
    bool is_between_frames;
    bool *explained; /* nodes whose change in this take is reported */
} sn_take_pair;

static inline const sn_node *sn_node_in(const sn_comparison *diff, sn_era era, int node) {
    return &diff->versions[era].scene->nodes.items[node];
}

static inline int sn_node_was(const sn_comparison *diff, int node) {
    return node == SN_NONE ? SN_NONE : diff->nodes.partners[SN_AFTER][node];
}

static inline const char *sn_node_label(const sn_comparison *diff, int node) {
    return diff->versions[SN_AFTER].labels[node];
}

/* The steps, in their order. */
void sn_match_nodes(sn_comparison *diff);
void sn_diff_hierarchy(sn_comparison *diff);
void sn_diff_axes(sn_comparison *diff);
void sn_diff_rest_pose(sn_comparison *diff);
void sn_diff_attributes(sn_comparison *diff);
void sn_diff_meshes(sn_comparison *diff);
void sn_diff_materials(sn_comparison *diff);
bool sn_diff_takes(sn_comparison *diff, const sn_host *host, sn_error *err);

/* The steps for each take. */
void sn_diff_motion(sn_comparison *diff, sn_take_pair *pair);
void sn_diff_values(sn_comparison *diff, sn_take_pair *pair);
void sn_diff_keys(sn_comparison *diff, sn_take_pair *pair);
void sn_diff_events(sn_comparison *diff, const sn_take_pair *pair);

/* Looks halfway between the frames, at the marked nodes alone. */
void sn_diff_motion_between(sn_comparison *diff, sn_take_pair *pair, const bool *marked);

sn_departure sn_departure_between(const sn_affine *a, const sn_affine *b);

/* Equal but for what storing them as floats or as short decimals does. */
bool sn_numbers_alike(double a, double b);
bool sn_vectors_alike(sn_vec3 a, sn_vec3 b);
