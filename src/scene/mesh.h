/* Geometry and its look. None of these changes once a scene holds it, so nodes and scenes share them by pointer. */
#pragma once

#include "base/buffer.h"
#include "math/affine.h"

typedef struct sn_texture {
    const char *path; /* as the file states it, or NULL */
    sn_bytes image;   /* the encoded picture, if the file holds it or it was found beside the file */
} sn_texture;

typedef enum sn_texture_slot {
    SN_TEXTURE_COLOR,
    SN_TEXTURE_NORMAL,
    SN_TEXTURE_EMISSION,
    SN_TEXTURE_SLOT_COUNT
} sn_texture_slot;

typedef struct sn_material {
    const char *name;
    int origin;
    sn_vec3 color, emission; /* linear */
    double opacity, roughness, metallic;
    bool double_sided;
    const sn_texture *textures[SN_TEXTURE_SLOT_COUNT];
} sn_material;

typedef struct sn_uv_set {
    const char *name;
    const float *uvs; /* u, v for each corner; v rises from the bottom of the picture */
} sn_uv_set;

typedef struct sn_morph_shape {
    double full_weight; /* the morph's weight at which this shape is reached */
    int count;
    const int *points;
    const float *offsets; /* x, y, z for each listed point */
} sn_morph_shape;

typedef struct sn_morph {
    const char *name;
    int shape_count; /* more than one with in-betweens, by rising weight */
    const sn_morph_shape *shapes;
} sn_morph;

typedef struct sn_influence {
    int joint; /* into the joints of the node's skin */
    float weight;
} sn_influence;

/* Polygons, counter-clockwise from outside. Readers check every index. */
typedef struct sn_mesh {
    const char *name;
    int origin;
    int point_count, corner_count, face_count;
    const float *points;      /* x, y, z for each point */
    const int *corner_points; /* the point at each corner */
    const int *face_starts;   /* face f has the corners from face_starts[f] up to face_starts[f + 1] */
    const int *face_slots;    /* each face's index into the node's materials, which may be fewer; NULL for all 0 */
    const float *normals;     /* x, y, z for each corner, or NULL */
    const float *colors;      /* r, g, b, a for each corner, or NULL */
    int uv_set_count, morph_count;
    const sn_uv_set *uv_sets;
    const sn_morph *morphs;
    const int *influence_starts; /* like face_starts, for each point's influences; NULL without weights */
    const sn_influence *influences;
    /* The name of a compression that sinew cannot undo, or NULL. Such a mesh has no points here. */
    const char *sealed_by;
} sn_mesh;

typedef struct sn_skin_joint {
    int node;
    sn_affine inverse_bind; /* from the mesh's points, as stored, to the joint's space */
    sn_affine bind_world;   /* the joint's world matrix when it was bound */
} sn_skin_joint;

/* A point goes to the weighted mean of joint_world * inverse_bind * point. One with no weights follows its node. */
typedef struct sn_skin {
    int origin;
    int joint_count;
    const sn_skin_joint *joints;
} sn_skin;

typedef struct sn_triangle {
    int corners[3];
    int face;
} sn_triangle;

/* For work that needs the points: fails if the mesh is sealed. It may be NULL. */
bool sn_mesh_require_points(const sn_mesh *mesh, sn_error *err);

/* Cuts each polygon, concave ones too, into triangles, in face order. Returns their number. */
int sn_mesh_triangulate(sn_arena *arena, const sn_mesh *mesh, sn_triangle **out);

/* The sum of a point's skin weights. Unless it is positive, the point follows its node. */
double sn_mesh_total_weight(const sn_mesh *mesh, int point);

/* A copy with its points, normals and morphs transformed, which shares all that stays the same. A reflection reverses
 * the faces' corners, so that the outside stays outside. */
const sn_mesh *sn_mesh_transformed(sn_arena *arena, const sn_mesh *mesh, const sn_affine *change);

/* A copy whose influences name the joints at `new_index`. Those that it gives as SN_NONE go. */
const sn_mesh *sn_mesh_with_joints(sn_arena *arena, const sn_mesh *mesh, const int *new_index);
