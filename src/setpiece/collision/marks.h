/* The properties and names by which a scene says what collision it wants and has. */
#pragma once

#include "base/map.h"
#include "setpiece/collision/bodies.h"

#define SN_MARK_KIND "collision"
#define SN_MARK_BODY "collision_body"
#define SN_MARK_ERROR "collision_error" /* centimetres */
#define SN_MARK_PROXY "collision_proxy"
#define SN_MARK_SOURCE "collision_source" /* on a shape that sinew made: its mesh's name */

#define SN_CENTIMETRES 100
#define SN_LEAST_ERROR_CM 0.01
#define SN_MOST_ERROR_CM 10000

/* These follow the kinds of collider, each of which asks for one shape of that kind. */
enum { SN_WISH_HULLS = SN_COLLIDER_MESH + 1, SN_WISH_AUTO, SN_WISH_NONE };

extern const char *const sn_wish_names[]; /* ends with NULL */

typedef struct sn_marks {
    int wish;         /* or SN_NONE */
    const char *body; /* or NULL */
    double error_cm;  /* or NAN */
} sn_marks;

/* Puts a node's own marks in place of those in `marks`. Fails over one that means nothing. */
bool sn_read_marks(sn_arena *arena, const sn_node *node, sn_marks *marks, sn_error *err);
void sn_write_marks(sn_scene *scene, int node, const sn_marks *marks, bool is_proxy);

sn_collider_kind sn_shape_node_kind(const sn_node *shape);

/* Stale once nodes are removed. */
typedef struct sn_bone_finder {
    sn_arena *arena;
    const sn_scene *scene;
    sn_map bones, meshes;
} sn_bone_finder;

sn_bone_finder sn_bone_finder_of(sn_arena *arena, const sn_scene *scene);

/* The name less "Joint_", which may follow a namespace. */
const char *sn_body_name_of(sn_arena *arena, const char *bone_name);

/* Among nodes of one name it prefers `near`, which may be SN_NONE. */
int sn_find_bone(const sn_bone_finder *finder, const char *body, int near);

/* The mesh that a shape stands for, or SN_NONE. */
int sn_shape_source(const sn_bone_finder *finder, int shape);

/* The name of a shape's body. */
const char *sn_shape_body(const sn_bone_finder *finder, int shape);
