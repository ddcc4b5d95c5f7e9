#include "samples/loft.h"

#include "scene/normals.h"

enum { STEPS_PER_SPAN = 2, CAP_RINGS = 2 };

typedef struct section {
    sn_vec3 center;
    sn_vec3 shape; /* width, depth and blend */
} section;

typedef struct lofting {
    sample_mesh_builder *builder;
    const sample_loft *loft;
    const sn_affine *place;
    const int *skin_joints;
    int ring_count;
} lofting;

static section section_of(const lofting *l, int index) {
    const sample_ring *ring = &l->loft->rings[SN_MAX(0, SN_MIN(index, l->ring_count - 1))];
    return (section){sn_v3(ring->x, ring->y, ring->z), sn_v3(ring->width, ring->depth, ring->blend)};
}

/* A Catmull-Rom curve from b to c. */
static sn_vec3 curve_through(sn_vec3 a, sn_vec3 b, sn_vec3 c, sn_vec3 d, double t) {
    sn_vec3 point = sn_v3_lerp(b, c, sn_smoothstep(0, 1, t));
    point = sn_v3_add_scaled(point, sn_v3_sub(c, a), t * (1 - t) * (1 - t) / 2);
    return sn_v3_add_scaled(point, sn_v3_sub(b, d), t * t * (1 - t) / 2);
}

static section section_at(const lofting *l, int step) {
    int span = step / STEPS_PER_SPAN;
    double t = (double)(step % STEPS_PER_SPAN) / STEPS_PER_SPAN;
    section a = section_of(l, span - 1), b = section_of(l, span), c = section_of(l, span + 1),
            d = section_of(l, span + 2);
    section between = {curve_through(a.center, b.center, c.center, d.center, t),
                       curve_through(a.shape, b.shape, c.shape, d.shape, t)};
    between.shape.z = sn_lerp(b.shape.z, c.shape.z, t); /* a curve could overshoot the joints */
    return between;
}

/* Level 0 is the first or last ring itself, and the level after the last cap ring is the pole. */
static section cap_section(const lofting *l, int end, int level) {
    section cap = section_of(l, end ? l->ring_count - 1 : 0);
    double angle = SN_PI / 2 * level / (CAP_RINGS + 1);
    cap.center = sn_v3_add_scaled(cap.center, l->loft->along, (end ? 1 : -1) * l->loft->caps[end] * sin(angle));
    cap.shape = sn_v3_mul(cap.shape, sn_v3(cos(angle), cos(angle), 1));
    return cap;
}

static int point_count(const sample_mesh_builder *builder) {
    return builder->points.count / 3;
}

static void add_point(const lofting *l, sn_vec3 point, double blend) {
    sample_mesh_builder *b = l->builder;
    point = sn_affine_point(l->place, point);
    for (int axis = 0; axis < 3; axis++)
        SN_PUSH(b->arena, b->points, (float)point.at[axis]);
    const int *joints = &l->loft->joints[(int)blend];
    float share = (float)(blend - floor(blend));
    SN_PUSH(b->arena, b->influence_starts, b->influences.count);
    SN_PUSH(b->arena, b->influences, (sn_influence){l->skin_joints[joints[0]], 1 - share});
    if (share > 0) SN_PUSH(b->arena, b->influences, (sn_influence){l->skin_joints[joints[1]], share});
}

static void add_ring(const lofting *l, section ring) {
    const sample_loft *loft = l->loft;
    sn_vec3 deep = sn_v3_cross(loft->along, loft->across);
    double power = 2 / (1 - loft->squareness);
    for (int side = 0; side < loft->sides; side++) {
        double angle = 2 * SN_PI * side / loft->sides, x = cos(angle), y = sin(angle);
        double stretch = pow(pow(fabs(x), power) + pow(fabs(y), power), -1 / power);
        sn_vec3 point = sn_v3_add_scaled(ring.center, loft->across, x * stretch * ring.shape.x);
        add_point(l, sn_v3_add_scaled(point, deep, y * stretch * ring.shape.y), ring.shape.z);
    }
}

static void add_face(const lofting *l, const int *points, int count) {
    sample_mesh_builder *b = l->builder;
    bool is_mirrored = sn_affine_determinant(l->place) < 0;
    SN_PUSH(b->arena, b->face_starts, b->corner_points.count);
    SN_PUSH(b->arena, b->face_slots, l->loft->material);
    for (int i = 0; i < count; i++)
        SN_PUSH(b->arena, b->corner_points, points[is_mirrored ? count - 1 - i : i]);
}

/* The two poles are the points before `first` and at `end`. */
static void add_faces(const lofting *l, int first, int end) {
    int sides = l->loft->sides, last = end - sides;
    for (int side = 0; side < sides; side++) {
        int next = (side + 1) % sides;
        add_face(l, (int[]){first - 1, first + next, first + side}, 3);
        for (int ring = first; ring < last; ring += sides)
            add_face(l, (int[]){ring + side, ring + next, ring + sides + next, ring + sides + side}, 4);
        add_face(l, (int[]){last + side, last + next, end}, 3);
    }
}

void sample_add_loft(sample_mesh_builder *builder, const sample_loft *loft, const sn_affine *place,
                     const int *skin_joints) {
    lofting l = {builder, loft, place, skin_joints};
    while (l.ring_count < SAMPLE_MOST_RINGS && loft->rings[l.ring_count].width > 0)
        l.ring_count++;
    section start = cap_section(&l, 0, CAP_RINGS + 1), finish = cap_section(&l, 1, CAP_RINGS + 1);
    add_point(&l, start.center, start.shape.z);
    int first = point_count(builder);
    for (int level = CAP_RINGS; level > 0; level--)
        add_ring(&l, cap_section(&l, 0, level));
    for (int step = 0; step <= (l.ring_count - 1) * STEPS_PER_SPAN; step++)
        add_ring(&l, section_at(&l, step));
    for (int level = 1; level <= CAP_RINGS; level++)
        add_ring(&l, cap_section(&l, 1, level));
    add_faces(&l, first, point_count(builder));
    add_point(&l, finish.center, finish.shape.z);
}

const sn_mesh *sample_finish_mesh(sample_mesh_builder *builder, const char *name) {
    SN_PUSH(builder->arena, builder->face_starts, builder->corner_points.count);
    SN_PUSH(builder->arena, builder->influence_starts, builder->influences.count);
    sn_mesh *mesh = SN_NEW(builder->arena, sn_mesh);
    *mesh = (sn_mesh){.name = name,
                      .point_count = point_count(builder),
                      .corner_count = builder->corner_points.count,
                      .face_count = builder->face_slots.count,
                      .points = builder->points.items,
                      .corner_points = builder->corner_points.items,
                      .face_starts = builder->face_starts.items,
                      .face_slots = builder->face_slots.items,
                      .influence_starts = builder->influence_starts.items,
                      .influences = builder->influences.items};
    float *normals = SN_ARRAY(builder->arena, float, 3 * mesh->corner_count);
    sn_smooth_normals(builder->arena, mesh, mesh->points, normals);
    mesh->normals = normals;
    return mesh;
}
