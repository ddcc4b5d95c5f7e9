#include "geom/cutting/plane_mesh.h"

static int next_side(int side) {
    return side % 3 == 2 ? side - 2 : side + 1;
}

static const sn_plane_point *start_of(const sn_plane_mesh *mesh, int side) {
    return &mesh->points.items[mesh->sides.items[side].from];
}

static void put_side(sn_plane_mesh *mesh, int side, sn_plane_side value) {
    mesh->sides.items[side] = value;
    if (value.twin != SN_NONE) mesh->sides.items[value.twin].twin = side;
}

static double squared(const sn_plane_point *p, const sn_plane_point *q) {
    return (p->x - q->x) * (p->x - q->x) + (p->y - q->y) * (p->y - q->y);
}

/* Whether d is clearly within the circle through a, b and c. The margin keeps rounding from flipping for ever. */
static bool in_circle(const sn_plane_point *a, const sn_plane_point *b, const sn_plane_point *c,
                      const sn_plane_point *d) {
    double to_a = squared(a, d), to_b = squared(b, d), to_c = squared(c, d), all = to_a + to_b + to_c;
    return to_a * sn_plane_turn(d, b, c) + to_b * sn_plane_turn(d, c, a) + to_c * sn_plane_turn(d, a, b) >
           1e-12 * all * all;
}

static void flip_doubtful(sn_plane_mesh *mesh) {
    while (mesh->doubtful.count) {
        int ab = mesh->doubtful.items[--mesh->doubtful.count], ba = mesh->sides.items[ab].twin;
        if (ba == SN_NONE) continue;
        int bc = next_side(ab), ca = next_side(bc), ad = next_side(ba), db = next_side(ad);
        const sn_plane_point *a = start_of(mesh, ab), *b = start_of(mesh, bc), *c = start_of(mesh, ca);
        const sn_plane_point *d = start_of(mesh, db);
        if (!in_circle(a, b, c, d) || sn_plane_turn(d, b, c) <= 0 || sn_plane_turn(c, a, d) <= 0) continue;
        sn_plane_side old_ca = mesh->sides.items[ca], old_db = mesh->sides.items[db];
        put_side(mesh, ab, old_db);
        put_side(mesh, ba, old_ca);
        mesh->sides.items[ca] = (sn_plane_side){old_ca.from, db};
        mesh->sides.items[db] = (sn_plane_side){old_db.from, ca};
        const int around[] = {ab, bc, ba, ad};
        for (int i = 0; i < 4; i++)
            SN_PUSH(mesh->arena, mesh->doubtful, around[i]);
    }
}

static void add_middle(sn_plane_mesh *mesh, int first) {
    const sn_plane_point *a = start_of(mesh, first), *b = start_of(mesh, first + 1), *c = start_of(mesh, first + 2);
    sn_plane_point middle = {(a->x + b->x + c->x) / 3, (a->y + b->y + c->y) / 3, SN_NONE};
    int point = mesh->points.count, starts[3] = {first, mesh->sides.count, mesh->sides.count + 3};
    SN_PUSH(mesh->arena, mesh->points, middle);
    SN_RESERVE(mesh->arena, mesh->sides, mesh->sides.count + 6);
    mesh->sides.count += 6;
    sn_plane_side *sides = mesh->sides.items, old[3] = {sides[first], sides[first + 1], sides[first + 2]};
    for (int i = 0; i < 3; i++) {
        put_side(mesh, starts[i], old[i]);
        sides[starts[i] + 1] = (sn_plane_side){old[(i + 1) % 3].from, starts[(i + 1) % 3] + 2};
        sides[starts[i] + 2] = (sn_plane_side){point, starts[(i + 2) % 3] + 1};
        SN_PUSH(mesh->arena, mesh->doubtful, starts[i]);
    }
    flip_doubtful(mesh);
}

void sn_plane_mesh_improve(sn_plane_mesh *mesh, double spacing) {
    enum { MOST_ROUNDS = 32 };
    for (int side = 0; side < mesh->sides.count; side++)
        if (mesh->sides.items[side].twin > side) SN_PUSH(mesh->arena, mesh->doubtful, side);
    flip_doubtful(mesh);
    for (int round = 0, count = 0; spacing > 0 && round < MOST_ROUNDS && count < mesh->sides.count; round++) {
        count = mesh->sides.count;
        for (int first = 0; first < count; first += 3)
            if (sn_plane_turn(start_of(mesh, first), start_of(mesh, first + 1), start_of(mesh, first + 2)) >
                1.3 * spacing * spacing)
                add_middle(mesh, first);
    }
}
