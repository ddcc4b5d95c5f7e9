/* An FBX file as it was read: the `tree` of its sn_source. */
#pragma once

#include "formats/fbx/graph.h"
#include "formats/fbx/ktime.h"
#include "formats/fbx/legacy/legacy.h"
#include "scene/scene.h"

/* Where a take's camera cuts were read from. */
typedef struct sn_fbx_cut_keys {
    int link;              /* from the curve node to the switcher */
    int layer;             /* 0 if there is no such link */
    const sn_curve *curve; /* or NULL */
} sn_fbx_cut_keys;

/* What the reader made of an object. It leads the writer from the scene back to the records. */
typedef struct sn_fbx_meaning {
    bool is_read;
    int index; /* of a model's node, a stack's take, a layer in its take, or a morph in its mesh */
    union {
        struct {
            const sn_mesh *mesh;
            const int *morphs;     /* the object of each morph: the geometry itself, if that holds the shape */
            const int *clusters;   /* the object of each joint of the skin */
            const sn_skin *skin;   /* for a model without a geometric transform */
            const double *weights; /* of the morphs, at rest */
        };
        int owner; /* the geometry of a morph */
        sn_morph_shape shape;
        const sn_material *material;
        const sn_texture *texture;
        const sn_camera *camera;
        struct {
            const sn_curve *curve;
            const sn_curve *fraction_curve; /* the same, read as percentages */
        };
        struct {
            bool spans_keys; /* a stack states no range, so its take has that of its keys */
            sn_fbx_cut_keys cuts;
        };
        const int *bindings; /* of a layer: for each track, the link from its curve node to its property */
    };
} sn_fbx_meaning;

typedef struct sn_fbx_file {
    sn_fbx_tree tree;            /* always of FBX 7 */
    const sn_fbx_legacy *legacy; /* what that was upgraded from, or NULL */
    sn_fbx_graph graph;
    sn_fbx_clock clock;
    sn_fbx_meaning *meanings; /* one for each object */
    sn_map curve_objects;     /* from a curve that was read to its object */
} sn_fbx_file;
