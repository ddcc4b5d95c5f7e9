#include "scene/mesh.h"

#include "base/list.h"

/* Clipping ears costs the square of a polygon's corners, so a larger one is cut as a fan. */
enum { MOST_CLIPPED_CORNERS = 4096 };

/* A polygon's corner, laid flat so that the polygon runs counter-clockwise, in a ring of those not yet clipped. */
typedef struct ring_corner {
    double x, y;
    int corner;
    struct ring_corner *previous, *next;
} ring_corner;

static sn_vec3 corner_position(const sn_mesh *mesh, int corner) {
    return sn_v3_load(mesh->points + 3 * (size_t)mesh->corner_points[corner]);
}

static void lay_flat(const sn_mesh *mesh, int first, int count, ring_corner *ring) {
    sn_vec3 anchor = corner_position(mesh, first), normal = sn_v3(0, 0, 0);
    for (int corner = first + 1; corner + 1 < first + count; corner++) {
        sn_vec3 from = sn_v3_sub(corner_position(mesh, corner), anchor);
        normal = sn_v3_add(normal, sn_v3_cross(from, sn_v3_sub(corner_position(mesh, corner + 1), anchor)));
    }
    /* Dropping a coordinate rounds nothing, so corners that lie in a line still do. */
    int across = fabs(normal.y) > fabs(normal.x);
    if (fabs(normal.z) > fabs(normal.at[across])) across = 2;
    for (int index = 0; index < count; index++) {
        sn_vec3 position = corner_position(mesh, first + index);
        ring[index] = (ring_corner){.x = position.at[(across + 1) % 3],
                                    .y = position.at[(across + 2) % 3] * copysign(1, normal.at[across]),
                                    .corner = first + index,
                                    .previous = &ring[(index + count - 1) % count],
                                    .next = &ring[(index + 1) % count]};
    }
}

/* Positive if the way from a through b to c bends left. */
static double bend(const ring_corner *a, const ring_corner *b, const ring_corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool coincide(const ring_corner *a, const ring_corner *b) {
    return a->x == b->x && a->y == b->y;
}

static bool is_ear(const ring_corner *tip) {
    const ring_corner *before = tip->previous, *after = tip->next;
    if (coincide(tip, after)) return true;
    if (bend(before, tip, after) <= 0) return false;
    for (const ring_corner *other = after->next; other != before; other = other->next) {
        /* A polygon with a hole passes twice through the ends of the cut that leads to it. */
        if (coincide(other, before) || coincide(other, tip) || coincide(other, after)) continue;
        if (bend(before, tip, other) >= 0 && bend(tip, after, other) >= 0 && bend(after, before, other) >= 0)
            return false;
    }
    return true;
}

static bool is_convex(const ring_corner *ring, int count) {
    for (int index = 0; index < count; index++)
        if (bend(ring[index].previous, &ring[index], ring[index].next) <= 0) return false;
    return true;
}

/* Writes count - 2 triangles. A ring without ears crosses itself and has no right answer, so it ends as a fan. */
static void clip_ears(ring_corner *ring, int count, int face, sn_triangle *triangles) {
    bool as_fan = count > MOST_CLIPPED_CORNERS || is_convex(ring, count);
    ring_corner *tip = &ring[1];
    for (int misses = 0; count >= 3; tip = tip->next) {
        if (!as_fan && count > 3 && !is_ear(tip)) {
            as_fan = ++misses > count;
            continue;
        }
        *triangles++ = (sn_triangle){{tip->previous->corner, tip->corner, tip->next->corner}, face};
        tip->previous->next = tip->next;
        tip->next->previous = tip->previous;
        count--;
        misses = 0;
        /* Only the two neighbours can have become ears, so the search goes on from the earlier one. */
        if (!as_fan) tip = tip->previous->previous;
    }
}

static int corners_of_face(const sn_mesh *mesh, int face) {
    return mesh->face_starts[face + 1] - mesh->face_starts[face];
}

int sn_mesh_triangulate(sn_arena *arena, const sn_mesh *mesh, sn_triangle **out) {
    int total = 0, most_corners = 0;
    for (int face = 0; face < mesh->face_count; face++) {
        total += SN_MAX(corners_of_face(mesh, face) - 2, 0);
        most_corners = SN_MAX(most_corners, corners_of_face(mesh, face));
    }
    sn_triangle *triangles = *out = SN_ARRAY_UNSET(arena, sn_triangle, total);
    sn_arena *scratch = sn_arena_child(arena);
    ring_corner *ring = SN_ARRAY_UNSET(scratch, ring_corner, most_corners);
    for (int face = 0; face < mesh->face_count; face++) {
        int first = mesh->face_starts[face], count = corners_of_face(mesh, face);
        if (count == 3) *triangles++ = (sn_triangle){{first, first + 1, first + 2}, face};
        if (count <= 3) continue;
        lay_flat(mesh, first, count, ring);
        clip_ears(ring, count, face, triangles);
        triangles += count - 2;
    }
    sn_arena_free(scratch);
    return total;
}

double sn_mesh_total_weight(const sn_mesh *mesh, int point) {
    if (!mesh->influence_starts) return 0;
    double total = 0;
    for (int index = mesh->influence_starts[point]; index < mesh->influence_starts[point + 1]; index++)
        total += mesh->influences[index].weight;
    return total;
}

const sn_mesh *sn_mesh_with_joints(sn_arena *arena, const sn_mesh *mesh, const int *new_index) {
    int *starts = SN_ARRAY(arena, int, mesh->point_count + 1), kept = 0;
    sn_influence *influences = SN_ARRAY_UNSET(arena, sn_influence, mesh->influence_starts[mesh->point_count]);
    for (int point = 0; point < mesh->point_count; point++) {
        for (int i = mesh->influence_starts[point]; i < mesh->influence_starts[point + 1]; i++) {
            influences[kept] = (sn_influence){new_index[mesh->influences[i].joint], mesh->influences[i].weight};
            kept += influences[kept].joint != SN_NONE;
        }
        starts[point + 1] = kept;
    }
    sn_mesh *copy = SN_COPY(arena, sn_mesh, mesh, 1);
    copy->influence_starts = starts;
    copy->influences = influences;
    return copy;
}

bool sn_mesh_require_points(const sn_mesh *mesh, sn_error *err) {
    return !mesh || !mesh->sealed_by ||
           sn_fail(err, SN_ERR_INPUT, "this needs the mesh \"%s\", which is in %s; export it without that", mesh->name,
                   mesh->sealed_by);
}
