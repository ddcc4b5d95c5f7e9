/* Ear clipping, with holes joined to their surroundings as in Eberly's "Triangulation by Ear Clipping". */
#include "geom/cutting/outline.h"

#include "geom/cutting/plane_mesh.h"

#include <stdlib.h>

/* Corner i stands at the plane mesh's point i. */
typedef struct corner {
    int previous, next;
    int edge; /* to the next; both sides of a bridge or a diagonal have the same */
    bool in_hole, done;
} corner;

typedef struct hole {
    double x;
    int rightmost;
} hole;

struct sn_filler {
    sn_arena *arena;
    double precision;
    sn_plane_mesh mesh;
    sn_edges edges;
    SN_LIST(corner) corners;
    SN_LIST(hole) holes;
    sn_int_list first_sides; /* for each edge, the side of a triangle that already lies along it */
};

typedef const sn_plane_point *place;

sn_filler *sn_filler_new(sn_arena *arena, double precision) {
    sn_filler filler = {arena, precision, {arena}};
    return SN_COPY(arena, sn_filler, &filler, 1);
}

static int by_ends(const void *left, const void *right) {
    const sn_edge *a = left, *b = right;
    int64_t first = sn_edge_key(a->from, a->to), second = sn_edge_key(b->from, b->to);
    return first != second ? (first < second ? -1 : 1) : a->from - b->from;
}

static int by_start(const void *left, const void *right) {
    const sn_edge *a = left, *b = right;
    return a->from != b->from ? a->from - b->from : a->to - b->to;
}

static int from_the_right(const void *left, const void *right) {
    const hole *a = left, *b = right;
    return a->x != b->x ? (a->x > b->x ? -1 : 1) : a->rightmost - b->rightmost;
}

int sn_cancel_edges(sn_edge *edges, int count) {
    if (count) qsort(edges, (size_t)count, sizeof *edges, by_ends);
    int kept = 0;
    for (int i = 0; i < count; i++) {
        if (kept && edges[kept - 1].from == edges[i].to && edges[kept - 1].to == edges[i].from)
            kept--;
        else if (edges[i].from != edges[i].to)
            edges[kept++] = edges[i];
    }
    return kept;
}

static place at(const sn_filler *f, int index) {
    return &f->mesh.points.items[index];
}

static int first_leaving(const sn_edges *edges, int point) {
    int low = 0;
    for (int high = edges->count; low < high;) {
        int middle = (low + high) / 2;
        if (edges->items[middle].from < point)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Where several edges leave a point, the sharpest left turn keeps regions that touch there apart. */
static int edge_after(const sn_filler *f, int edge) {
    int point = f->edges.items[edge].to, first = first_leaving(&f->edges, point), best = first;
    if (first + 1 >= f->edges.count || f->edges.items[first + 1].from != point) return first;
    double most = -HUGE_VAL;
    for (int i = first; i < f->edges.count && f->edges.items[i].from == point; i++) {
        if (f->corners.items[i].previous != SN_NONE) continue;
        place a = at(f, edge), b = at(f, i), c = at(f, first_leaving(&f->edges, f->edges.items[i].to));
        double angle = atan2(sn_plane_turn(a, b, c), (b->x - a->x) * (c->x - b->x) + (b->y - a->y) * (c->y - b->y));
        if (angle > most) most = angle, best = i;
    }
    return best;
}

static void link(sn_filler *f, int from, int to) {
    f->corners.items[from].next = to;
    f->corners.items[to].previous = from;
}

static int new_edge(sn_filler *f) {
    SN_PUSH(f->arena, f->first_sides, SN_NONE);
    return f->first_sides.count - 1;
}

static void mark_ring(sn_filler *f, int start, bool in_hole) {
    for (int i = start; f->corners.items[i].in_hole != in_hole; i = f->corners.items[i].next)
        f->corners.items[i].in_hole = in_hole;
}

static void find_holes(sn_filler *f) {
    corner *corners = f->corners.items;
    for (int start = 0; start < f->corners.count; start++) {
        if (corners[start].done) continue;
        double area = 0;
        int rightmost = start;
        for (int i = start; !corners[i].done; i = corners[i].next) {
            corners[i].done = true;
            area += sn_plane_turn(at(f, start), at(f, i), at(f, corners[i].next));
            if (at(f, i)->x > at(f, rightmost)->x) rightmost = i;
        }
        if (area >= 0) continue;
        mark_ring(f, start, true);
        SN_PUSH(f->arena, f->holes, (hole){at(f, rightmost)->x, rightmost});
    }
    for (int i = 0; i < f->corners.count; i++)
        corners[i].done = false;
}

static bool opens_towards(const sn_filler *f, int index, place target) {
    place a = at(f, f->corners.items[index].previous), b = at(f, index), c = at(f, f->corners.items[index].next);
    bool first = sn_plane_turn(a, b, target) >= 0, second = sn_plane_turn(b, c, target) >= 0;
    return sn_plane_turn(a, b, c) > 0 ? first && second : first || second;
}

/* A corner to the right that the hole's corner can see, or SN_NONE. */
static int visible_corner(const sn_filler *f, place from) {
    const corner *corners = f->corners.items;
    sn_plane_point hit = {HUGE_VAL, from->y};
    int end = SN_NONE;
    for (int i = 0; i < f->corners.count; i++) {
        place a = at(f, i), b = at(f, corners[i].next);
        if (corners[i].in_hole || a->y > from->y || b->y < from->y || a->y == b->y) continue;
        double x = a->x + (b->x - a->x) * (from->y - a->y) / (b->y - a->y);
        if (x < from->x - f->precision || x >= hit.x) continue;
        hit.x = x;
        end = a->x > b->x ? i : corners[i].next;
    }
    if (end == SN_NONE) return SN_NONE;
    place far = at(f, end);
    double side = far->y < from->y ? -1 : 1, least = HUGE_VAL, slack = f->precision * (far->x - from->x);
    int best = end;
    for (int i = 0; i < f->corners.count; i++) {
        place p = at(f, i);
        if (corners[i].in_hole || p->x <= from->x || p->x > far->x || side * (p->y - from->y) < 0) continue;
        if (side * sn_plane_turn(&hit, far, p) < -slack || side * sn_plane_turn(far, from, p) < -slack) continue;
        double slope = fabs(p->y - from->y) / (p->x - from->x);
        bool better = slope < least - 1e-9 || (slope < least + 1e-9 && p->x < at(f, best)->x);
        if (better && opens_towards(f, i, from)) least = slope, best = i;
    }
    return best;
}

static int copy_corner(sn_filler *f, int index) {
    corner copy = f->corners.items[index];
    sn_plane_point point = *at(f, index);
    SN_PUSH(f->arena, f->corners, copy);
    SN_PUSH(f->arena, f->mesh.points, point);
    link(f, f->corners.count - 1, copy.next);
    return f->corners.count - 1;
}

static void bridge(sn_filler *f, int inner) {
    int outer = visible_corner(f, at(f, inner));
    if (outer == SN_NONE) return;
    mark_ring(f, inner, false);
    int inner_copy = copy_corner(f, inner), outer_copy = copy_corner(f, outer);
    link(f, outer, inner_copy);
    link(f, inner, outer_copy);
    f->corners.items[outer].edge = f->corners.items[inner].edge = new_edge(f);
}

static bool is_at(place a, place b) {
    return a->x == b->x && a->y == b->y;
}

static double span(place a, place b) {
    return fabs(a->x - b->x) + fabs(a->y - b->y);
}

/* With a margin, a corner on a straight line is no ear, and one on the diagonal blocks it. */
static bool is_ear(const sn_filler *f, int index, double margin) {
    const corner *corners = f->corners.items;
    int before = corners[index].previous, after = corners[index].next;
    place a = at(f, before), b = at(f, index), c = at(f, after);
    double ab = margin * span(a, b), bc = margin * span(b, c), ca = margin * span(c, a);
    if (sn_plane_turn(a, b, c) <= fabs(ab + bc)) return false;
    for (int i = corners[after].next; i != before; i = corners[i].next) {
        place p = at(f, i);
        if (sn_plane_turn(c, a, p) >= -ca && sn_plane_turn(a, b, p) >= -ab && sn_plane_turn(b, c, p) >= -bc &&
            !is_at(p, a) && !is_at(p, b) && !is_at(p, c))
            return false;
    }
    return true;
}

/* In a ring without a clear ear: a corner without area, else one that only touches others, else the smallest. */
static int least_harmful(const sn_filler *f, int start) {
    const corner *corners = f->corners.items;
    int smallest = start, touching = SN_NONE, i = start;
    double least = HUGE_VAL;
    do {
        place a = at(f, corners[i].previous), b = at(f, i), c = at(f, corners[i].next);
        double area = fabs(sn_plane_turn(a, b, c));
        bool turns_back = (b->x - a->x) * (c->x - b->x) + (b->y - a->y) * (c->y - b->y) <= 0;
        if (turns_back && area <= f->precision * (span(a, b) + span(b, c))) return i;
        if (touching == SN_NONE && is_ear(f, i, -f->precision)) touching = i;
        if (area < least) least = area, smallest = i;
    } while ((i = corners[i].next) != start);
    return touching != SN_NONE ? touching : smallest;
}

static void add_side(sn_filler *f, int from, int edge) {
    int side = f->mesh.sides.count, twin = f->first_sides.items[edge];
    SN_PUSH(f->arena, f->mesh.sides, (sn_plane_side){from, twin});
    if (twin == SN_NONE)
        f->first_sides.items[edge] = side;
    else
        f->mesh.sides.items[twin].twin = side;
}

static void clip_ring(sn_filler *f, int index) {
    corner *corners = f->corners.items;
    int left = 0;
    for (int i = index; !corners[i].done; i = corners[i].next, left++)
        corners[i].done = true;
    for (; left >= 3; left--) {
        int tried = 0;
        while (left > 3 && tried < left && !is_ear(f, index, f->precision))
            index = corners[index].next, tried++;
        if (tried == left) index = least_harmful(f, index);
        int before = corners[index].previous, after = corners[index].next;
        int diagonal = left == 3 ? corners[after].edge : new_edge(f);
        add_side(f, before, corners[before].edge);
        add_side(f, index, corners[index].edge);
        add_side(f, after, diagonal);
        corners[before].edge = diagonal;
        link(f, before, after);
        index = corners[after].next;
    }
}

static void make_rings(sn_filler *f, const sn_outline *outline, const sn_vec3 *points, sn_vec3 u, sn_vec3 v) {
    f->edges.count = f->corners.count = f->holes.count = f->first_sides.count = 0;
    f->mesh.points.count = f->mesh.sides.count = 0;
    for (int i = 0; i < outline->edge_count; i++)
        SN_PUSH(f->arena, f->edges, outline->edges[i]);
    f->edges.count = sn_cancel_edges(f->edges.items, f->edges.count);
    if (f->edges.count) qsort(f->edges.items, (size_t)f->edges.count, sizeof(sn_edge), by_start);
    for (int i = 0; i < f->edges.count; i++) {
        int from = f->edges.items[i].from;
        SN_PUSH(f->arena, f->mesh.points,
                (sn_plane_point){sn_v3_dot(points[from], u), sn_v3_dot(points[from], v), from});
        SN_PUSH(f->arena, f->corners, (corner){SN_NONE, SN_NONE, new_edge(f)});
    }
    for (int i = 0; i < f->edges.count; i++)
        link(f, i, edge_after(f, i));
}

void sn_fill_outline(sn_filler *filler, const sn_outline *outline, sn_arena *arena, sn_solid *solid) {
    const sn_edge *edges = outline->edges;
    if (outline->edge_count == 3 && outline->spacing == 0) {
        int third = edges[1].from == edges[0].to ? edges[1].to : edges[1].from;
        SN_PUSH(arena, solid->triangles,
                (sn_solid_triangle){{edges[0].from, edges[0].to, third}, outline->source, outline->normal});
        return;
    }
    sn_vec3 u = sn_v3_perpendicular(outline->normal), v = sn_v3_cross(outline->normal, u);
    make_rings(filler, outline, solid->points.items, u, v);
    find_holes(filler);
    if (filler->holes.count) qsort(filler->holes.items, (size_t)filler->holes.count, sizeof(hole), from_the_right);
    for (int i = 0; i < filler->holes.count; i++)
        bridge(filler, filler->holes.items[i].rightmost);
    for (int i = 0; i < filler->corners.count; i++)
        clip_ring(filler, i);
    sn_plane_mesh *mesh = &filler->mesh;
    sn_plane_mesh_improve(mesh, outline->spacing);
    for (int i = filler->corners.count; i < mesh->points.count; i++) {
        sn_plane_point *added = &mesh->points.items[i];
        added->index = solid->points.count;
        SN_PUSH(arena, solid->points, sn_v3_add_scaled(sn_v3_scale(u, added->x), v, added->y));
    }
    for (int first = 0; first < mesh->sides.count; first += 3) {
        int a = at(filler, mesh->sides.items[first].from)->index;
        int b = at(filler, mesh->sides.items[first + 1].from)->index;
        int c = at(filler, mesh->sides.items[first + 2].from)->index;
        if (a != b && b != c && c != a)
            SN_PUSH(arena, solid->triangles, (sn_solid_triangle){{a, b, c}, outline->source, outline->normal});
    }
}
