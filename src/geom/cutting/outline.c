/* Ear clipping, with holes joined to their surroundings as in Eberly's "Triangulation by Ear Clipping". */
#include "geom/cutting/outline.h"

#include "base/sort.h"
#include "geom/cutting/box_tree.h"
#include "geom/cutting/plane_mesh.h"

enum { MANY_CORNERS = 100 };
static const double FLOAT_ROUNDING = 4000; /* times the precision: what the points of a file may be off by */

/* Corner i stands at the plane mesh's point i. */
typedef struct corner {
    int previous, next;
    int edge; /* to the next; both sides of a bridge or a diagonal have the same */
    int ring; /* from 1, while its ring is being clipped and it is still there */
    bool in_hole, done;
} corner;

typedef struct hole {
    double x;
    int rightmost;
} hole;

struct sn_filler {
    sn_arena *arena;
    double precision, margin; /* within the margin, a ring counts as touching itself */
    sn_plane_mesh mesh;
    sn_edges edges;
    SN_LIST(corner) corners;
    SN_LIST(hole) holes;
    const sn_box_tree *tree; /* of the corners, if there are many */
    sn_int_list nearby;
    sn_int_list first_sides; /* for each edge, the side of a triangle that already lies along it */
};

typedef const sn_plane_point *place;

sn_filler *sn_filler_new(sn_arena *arena, double precision) {
    sn_filler filler = {arena, precision, FLOAT_ROUNDING * precision, {arena}};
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
    sn_sort(edges, (size_t)count, sizeof *edges, by_ends);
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
        double angle = sn_atan2(sn_plane_turn(a, b, c), (b->x - a->x) * (c->x - b->x) + (b->y - a->y) * (c->y - b->y));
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
        if (x < from->x - f->margin || x >= hit.x) continue;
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

static double span(place a, place b) {
    return fabs(a->x - b->x) + fabs(a->y - b->y);
}

/* A corner that the ring turns back at, or stays at. It has no area, and would confuse its neighbours. */
static bool is_spike(const sn_filler *f, int index) {
    place a = at(f, f->corners.items[index].previous), b = at(f, index), c = at(f, f->corners.items[index].next);
    double ab = span(a, b), bc = span(b, c);
    return SN_MIN(ab, bc) <= f->margin || ((b->x - a->x) * (c->x - b->x) + (b->y - a->y) * (c->y - b->y) <= 0 &&
                                           fabs(sn_plane_turn(a, b, c)) <= f->margin * SN_MAX(ab, bc));
}

typedef struct ear {
    place corners[4]; /* the first comes again; the last side is the diagonal */
    double margins[3];
} ear;

/* A bit for each side that the place lies on, or SN_NONE if it is outside. */
static int sides_touched(const ear *e, place p) {
    int sides = 0;
    for (int k = 2; k >= 0; k--) {
        double turn = sn_plane_turn(e->corners[k], e->corners[k + 1], p);
        if (turn < -e->margins[k]) return SN_NONE;
        sides |= (turn <= e->margins[k]) << k;
    }
    return sides;
}

static bool is_within(const ear *e, int sides, place p) {
    for (int k = 0; k < 3; k++)
        if (sides >> k & 1 && sn_plane_turn(e->corners[k], e->corners[k + 1], p) <= e->margins[k]) return false;
    return true;
}

/* A ring may touch itself, so a corner on the ear's rim is in the way only if one of its edges leads inside. One on the
 * diagonal would leave a T-junction, which is the last resort. */
static bool is_in_the_way(const sn_filler *f, const ear *e, int index, bool needs_clear_diagonal) {
    enum { DIAGONAL = 4 };
    int sides = sides_touched(e, at(f, index));
    return sides != SN_NONE && ((sides == DIAGONAL && needs_clear_diagonal) ||
                                is_within(e, sides, at(f, f->corners.items[index].previous)) ||
                                is_within(e, sides, at(f, f->corners.items[index].next)));
}

static sn_vec3 lifted(place p) {
    return sn_v3(p->x, p->y, 0);
}

static bool is_ear(sn_filler *f, int index, double margin, bool needs_clear_diagonal) {
    const corner *corners = f->corners.items;
    int before = corners[index].previous, after = corners[index].next;
    place a = at(f, before), b = at(f, index), c = at(f, after);
    ear e = {{a, b, c, a}, {margin * span(a, b), margin * span(b, c), margin * span(c, a)}};
    if (sn_plane_turn(a, b, c) <= e.margins[0] + e.margins[1]) return false;
    if (!f->tree) {
        for (int i = corners[after].next; i != before; i = corners[i].next)
            if (is_in_the_way(f, &e, i, needs_clear_diagonal)) return false;
        return true;
    }
    sn_box_tree_find(f->tree, sn_box_around((sn_vec3[]){lifted(a), lifted(b), lifted(c)}, 3, 2 * margin), f->arena,
                     &f->nearby);
    for (int k = 0; k < f->nearby.count; k++) {
        int i = f->nearby.items[k];
        if (corners[i].ring == corners[index].ring && i != before && i != index && i != after &&
            is_in_the_way(f, &e, i, needs_clear_diagonal))
            return false;
    }
    return true;
}

/* A ring that crosses itself may have no ear. It then loses its smallest corner. */
static int next_ear(sn_filler *f, int index, int left) {
    const corner *corners = f->corners.items;
    for (int pass = 0; pass < 3; pass++)
        for (int i = 0; i < left; i++, index = corners[index].next)
            if (is_ear(f, index, pass < 2 ? f->margin : f->precision, pass == 0)) return index;
    int smallest = index;
    double least = HUGE_VAL;
    for (int i = 0; i < left; i++, index = corners[index].next) {
        double area = fabs(sn_plane_turn(at(f, corners[index].previous), at(f, index), at(f, corners[index].next)));
        if (area < least) least = area, smallest = index;
    }
    return smallest;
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
    for (int i = index; !corners[i].done; i = corners[i].next, left++) {
        corners[i].done = true;
        corners[i].ring = index + 1;
    }
    for (int unchecked = left; left >= 3; left--) { /* so many corners from `index` on may be spikes */
        for (; unchecked > 0 && !is_spike(f, index); unchecked--)
            index = corners[index].next;
        if (unchecked == 0 && left > 3) index = next_ear(f, index, left);
        int before = corners[index].previous, after = corners[index].next;
        int diagonal = left == 3 ? corners[after].edge : new_edge(f);
        add_side(f, before, corners[before].edge);
        add_side(f, index, corners[index].edge);
        add_side(f, after, diagonal);
        corners[before].edge = diagonal;
        corners[index].ring = 0;
        link(f, before, after);
        index = before;
        unchecked = SN_MAX(unchecked, 2);
    }
}

static void clip_rings(sn_filler *f) {
    sn_arena *scratch = f->corners.count > MANY_CORNERS ? sn_arena_child(f->arena) : NULL;
    f->tree = NULL;
    if (scratch) {
        sn_box3 *boxes = SN_ARRAY_UNSET(scratch, sn_box3, f->corners.count);
        for (int i = 0; i < f->corners.count; i++)
            boxes[i] = (sn_box3){lifted(at(f, i)), lifted(at(f, i))};
        f->tree = sn_box_tree_new(scratch, boxes, f->corners.count);
    }
    for (int i = 0; i < f->corners.count; i++)
        clip_ring(f, i);
    if (scratch) sn_arena_free(scratch);
}

static void make_rings(sn_filler *f, const sn_outline *outline, const sn_vec3 *points, sn_vec3 u, sn_vec3 v) {
    f->edges.count = f->corners.count = f->holes.count = f->first_sides.count = 0;
    f->mesh.points.count = f->mesh.sides.count = 0;
    for (int i = 0; i < outline->edge_count; i++)
        SN_PUSH(f->arena, f->edges, outline->edges[i]);
    f->edges.count = sn_cancel_edges(f->edges.items, f->edges.count);
    sn_sort(f->edges.items, (size_t)f->edges.count, sizeof(sn_edge), by_start);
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
    sn_sort(filler->holes.items, (size_t)filler->holes.count, sizeof(hole), from_the_right);
    for (int i = 0; i < filler->holes.count; i++)
        bridge(filler, filler->holes.items[i].rightmost);
    clip_rings(filler);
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
