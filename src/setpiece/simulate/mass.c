#include "setpiece/simulate/mass.h"

#include <stdint.h>

#define THINNEST 0.005 /* metres: what a sheet is taken to be */

/* Adds the inertia of a mass at one point. */
static void add_point(sn_vec3 inertia[3], sn_vec3 arm, double mass) {
    for (int axis = 0; axis < 3; axis++) {
        inertia[axis] = sn_v3_add_scaled(inertia[axis], arm, -mass * arm.at[axis]);
        inertia[axis].at[axis] += mass * sn_v3_dot(arm, arm);
    }
}

void sn_mass_scale(sn_rigid_mass *mass, double factor) {
    mass->mass *= factor;
    for (int axis = 0; axis < 3; axis++)
        mass->inertia[axis] = sn_v3_scale(mass->inertia[axis], factor);
}

void sn_mass_add(sn_rigid_mass *sum, const sn_rigid_mass *part) {
    if (part->mass <= 0) return;
    double share = part->mass / (sum->mass + part->mass);
    add_point(sum->inertia, sn_v3_sub(part->centre, sum->centre), sum->mass * share);
    for (int axis = 0; axis < 3; axis++)
        sum->inertia[axis] = sn_v3_add(sum->inertia[axis], part->inertia[axis]);
    sum->centre = sn_v3_lerp(sum->centre, part->centre, share);
    sum->mass += part->mass;
}

sn_vec3 sn_mass_momentum(const sn_rigid_mass *mass, sn_vec3 spin) {
    const sn_vec3 *rows = mass->inertia;
    return sn_v3(sn_v3_dot(rows[0], spin), sn_v3_dot(rows[1], spin), sn_v3_dot(rows[2], spin));
}

sn_vec3 sn_mass_spin(const sn_rigid_mass *mass, sn_vec3 momentum) {
    const sn_vec3 *rows = mass->inertia;
    sn_vec3 spin;
    for (int axis = 0; axis < 3; axis++)
        spin.at[axis] = sn_v3_dot(sn_v3_cross(rows[(axis + 1) % 3], rows[(axis + 2) % 3]), momentum);
    return sn_v3_scale(spin, 1 / sn_v3_dot(rows[0], sn_v3_cross(rows[1], rows[2])));
}

/* A tetrahedron has the inertia of a twentieth of its mass at each corner, and the rest at its centre. */
static sn_rigid_mass weigh_shell(const sn_shell *shell) {
    sn_rigid_mass out = {0};
    double volume = sn_shell_volume(shell, &out.centre);
    for (int triangle = 0; triangle < shell->triangle_count; triangle++) {
        sn_vec3 arms[3];
        for (int corner = 0; corner < 3; corner++)
            arms[corner] = sn_v3_sub(sn_shell_corner(shell, triangle, corner), out.centre);
        double part = sn_v3_dot(arms[0], sn_v3_cross(arms[1], arms[2])) / 6;
        for (int corner = 0; corner < 3; corner++)
            add_point(out.inertia, arms[corner], part / 20);
        add_point(out.inertia, sn_v3_add(arms[0], sn_v3_add(arms[1], arms[2])), part / 20);
    }
    out.mass = volume;
    return out;
}

/* Around a closed surface, each edge is met once in each direction, so any odd function of the edges sums to zero. */
static bool is_closed(const sn_shell *shell) {
    uint64_t sum = 0;
    for (int i = 0; i < 3 * shell->triangle_count; i++) {
        uint64_t from = (uint64_t)shell->corners[i] + 1, to = (uint64_t)shell->corners[i % 3 == 2 ? i - 2 : i + 1] + 1;
        sum += from * to * (from - to) * (from + to + from * to);
    }
    return sum == 0;
}

static bool is_solid(const sn_rigid_mass *mass, double reach) {
    const sn_vec3 *rows = mass->inertia;
    return mass->mass > 1e-6 * reach * reach * reach && rows[0].x > 0 && sn_v3_cross(rows[0], rows[1]).z > 0 &&
           sn_v3_dot(rows[0], sn_v3_cross(rows[1], rows[2])) > 0;
}

static sn_rigid_mass weigh_shapes(sn_arena *arena, sn_colliders shapes) {
    sn_rigid_mass sum = {0};
    for (int i = 0; i < shapes.count; i++) {
        const sn_collider *shape = &shapes.items[i];
        sn_affine place = sn_affine_from_trs(&(sn_trs){shape->position, shape->rotation, sn_v3(1, 1, 1)});
        sn_shell placed = sn_shell_transformed(arena, &shape->shell, &place);
        sn_rigid_mass part = weigh_shell(&placed);
        sn_mass_add(&sum, &part);
    }
    return sum;
}

static sn_rigid_mass weigh_box(sn_box3 box) {
    sn_vec3 sides = sn_v3_sub(box.high, box.low);
    for (int axis = 0; axis < 3; axis++)
        sides.at[axis] = fmax(sides.at[axis], THINNEST);
    sn_rigid_mass out = {sides.x * sides.y * sides.z, sn_v3_lerp(box.low, box.high, 0.5)};
    for (int axis = 0; axis < 3; axis++)
        add_point(out.inertia, sn_v3_scale(sn_v3_axis(axis), sides.at[axis]), out.mass / 12);
    return out;
}

void sn_sim_weigh(sn_arena *arena, sn_sim_piece *piece) {
    const sn_shell *surface = &piece->surface;
    sn_box3 box = sn_shell_bounds(surface);
    double size = sn_v3_distance(box.low, box.high) / 2, area = 0;
    piece->mass = weigh_shell(surface);
    if (!is_closed(surface) || !is_solid(&piece->mass, size)) piece->mass = weigh_shapes(arena, piece->shapes);
    if (!is_solid(&piece->mass, size)) piece->mass = weigh_box(box);
    piece->reach = THINNEST;
    for (int i = 0; i < surface->point_count; i++)
        piece->reach = fmax(piece->reach, sn_v3_distance(surface->points[i], piece->mass.centre));
    for (int i = 0; i < surface->triangle_count; i++) {
        sn_vec3 a = sn_shell_corner(surface, i, 0), b = sn_shell_corner(surface, i, 1);
        area += sn_v3_length(sn_v3_cross(sn_v3_sub(b, a), sn_v3_sub(sn_shell_corner(surface, i, 2), a))) / 2;
    }
    piece->thickness = fmin(3 * piece->mass.mass / area, piece->reach);
}
