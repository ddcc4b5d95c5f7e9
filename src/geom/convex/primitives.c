#include "geom/convex/primitives.h"

#include "geom/convex/hull.h"

enum { BOX_FACES_TRIED = 12, CENTRING_STEPS = 64 };

static sn_collider box_along(const sn_shell *hull, sn_quat rotation) {
    sn_affine back = sn_affine_from_trs(&(sn_trs){.rotation = sn_q_inverse(rotation), .scale = sn_v3(1, 1, 1)});
    sn_box3 box = sn_box3_empty();
    for (int i = 0; i < hull->point_count; i++)
        sn_box3_add(&box, sn_affine_vector(&back, hull->points[i]));
    return (sn_collider){SN_COLLIDER_BOX, sn_q_rotate(rotation, sn_v3_lerp(box.low, box.high, 0.5)), rotation,
                         sn_v3_scale(sn_v3_sub(box.high, box.low), 0.5)};
}

/* The smallest of those that lie on one of the largest faces, along one of its edges. */
static sn_collider box_around(const sn_shell *hull) {
    sn_collider best = box_along(hull, sn_q_identity());
    double below = HUGE_VAL;
    for (int tried = 0; tried < BOX_FACES_TRIED; tried++) {
        int face = SN_NONE;
        double largest = 0;
        for (int i = 0; i < hull->triangle_count; i++) {
            double area = sn_v3_length(sn_twice_area(hull, i));
            if (area < below && area > largest) largest = area, face = i;
        }
        below = largest;
        for (int i = 0; face != SN_NONE && i < 3; i++) {
            sn_vec3 edge = sn_v3_sub(sn_shell_corner(hull, face, i), sn_shell_corner(hull, face, (i + 1) % 3));
            sn_collider box =
                box_along(hull, sn_q_between_frames(sn_v3_axis(1), sn_v3_axis(0), sn_twice_area(hull, face), edge));
            if (sn_primitive_volume(&box) < 0.9999 * sn_primitive_volume(&best)) best = box;
        }
    }
    return best;
}

/* As seen along `axis`, which may be zero: the way from the centre to the furthest point. */
static sn_vec3 longest_spoke(const sn_shell *hull, sn_vec3 centre, sn_vec3 axis) {
    sn_vec3 longest = sn_v3(0, 0, 0);
    for (int i = 0; i < hull->point_count; i++) {
        sn_vec3 spoke = sn_v3_reject(sn_v3_sub(hull->points[i], centre), axis);
        if (sn_v3_dot(spoke, spoke) > sn_v3_dot(longest, longest)) longest = spoke;
    }
    return longest;
}

/* Walks from the centre of mass towards the furthest point in ever smaller steps, and keeps the best place. */
static sn_collider round_around(const sn_shell *hull, sn_vec3 axis) {
    sn_collider best = {SN_COLLIDER_SPHERE, .rotation = sn_q_identity(), .size = sn_v3(HUGE_VAL, 0, 0)};
    sn_vec3 centre;
    sn_shell_volume(hull, &centre);
    for (int step = 0; step < CENTRING_STEPS; step++) {
        sn_vec3 spoke = longest_spoke(hull, centre, axis);
        if (sn_v3_length(spoke) < best.size.x) best.position = centre, best.size.x = sn_v3_length(spoke);
        centre = sn_v3_add_scaled(centre, spoke, 1.0 / (step + 4));
    }
    return best;
}

static sn_collider capsule_along(const sn_shell *hull, sn_vec3 axis) {
    sn_collider capsule = round_around(hull, axis);
    /* With some room, a point on the straight part that is a hair from the radius does not push out an end. */
    double radius = capsule.size.x * (1 + 1e-5), low = HUGE_VAL, high = -HUGE_VAL;
    for (int i = 0; i < hull->point_count; i++) {
        sn_vec3 offset = sn_v3_sub(hull->points[i], capsule.position);
        double height = sn_v3_dot(offset, axis);
        double dome = sqrt(fmax(0, radius * radius - sn_v3_dot(offset, offset) + height * height));
        low = fmin(low, height + dome), high = fmax(high, height - dome);
    }
    return (sn_collider){SN_COLLIDER_CAPSULE, sn_v3_add_scaled(capsule.position, axis, (low + high) / 2),
                         sn_q_between(sn_v3_axis(1), axis), sn_v3(radius, fmax(0, high - low) / 2, 0)};
}

/* The direction in which the surface spreads most, by repeated multiplication with its second moments. */
static sn_vec3 long_axis(const sn_shell *hull, sn_vec3 centre, sn_vec3 guess) {
    sn_affine moments = {0};
    for (int face = 0; face < hull->triangle_count; face++) {
        double area = sn_v3_length(sn_twice_area(hull, face));
        for (int i = 0; i < 3; i++) {
            sn_vec3 middle = sn_v3_sub(
                sn_v3_lerp(sn_shell_corner(hull, face, i), sn_shell_corner(hull, face, (i + 1) % 3), 0.5), centre);
            for (int axis = 0; axis < 3; axis++)
                moments.axes[axis] = sn_v3_add_scaled(moments.axes[axis], middle, area * middle.at[axis]);
        }
    }
    for (int step = 0; step < CENTRING_STEPS; step++)
        guess = sn_v3_unit(sn_affine_vector(&moments, guess));
    return guess;
}

static sn_collider capsule_around(const sn_shell *hull) {
    sn_vec3 centre;
    sn_shell_volume(hull, &centre);
    sn_vec3 tip = sn_v3_unit(longest_spoke(hull, centre, sn_v3(0, 0, 0)));
    sn_collider pointed = capsule_along(hull, tip), spread = capsule_along(hull, long_axis(hull, centre, tip));
    return sn_primitive_volume(&pointed) <= sn_primitive_volume(&spread) ? pointed : spread;
}

sn_collider sn_primitive_around(sn_collider_kind kind, const sn_shell *hull) {
    return kind == SN_COLLIDER_BOX      ? box_around(hull)
           : kind == SN_COLLIDER_SPHERE ? round_around(hull, sn_v3(0, 0, 0))
                                        : capsule_around(hull);
}

double sn_primitive_volume(const sn_collider *shape) {
    sn_vec3 size = shape->size;
    return shape->kind == SN_COLLIDER_BOX ? 8 * size.x * size.y * size.z
                                          : SN_PI * size.x * size.x * (size.x * 4 / 3 + 2 * size.y);
}

static sn_shell box_shell(sn_arena *arena, sn_vec3 half) {
    static const int corners[] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                  2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    sn_vec3 *points = SN_ARRAY_UNSET(arena, sn_vec3, 8);
    for (int i = 0; i < 8; i++)
        points[i] = sn_v3_mul(half, sn_v3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
    return (sn_shell){8, 12, points, corners};
}

sn_shell sn_primitive_shell(sn_arena *arena, const sn_collider *shape, int sides) {
    if (shape->kind == SN_COLLIDER_BOX) return box_shell(arena, shape->size);
    double radius = shape->size.x, half = shape->size.y > 1e-3 * radius ? shape->size.y : 0;
    int dome = sides / 4, rings = 2 * dome - (half == 0), top = rings * sides, bottom = top + 1;
    sn_vec3 *points = SN_ARRAY_UNSET(arena, sn_vec3, top + 2);
    int *corners = SN_ARRAY_UNSET(arena, int, 6 * top), *next = corners;
    points[top] = sn_v3(0, half + radius, 0);
    points[bottom] = sn_v3(0, -half - radius, 0);
    for (int i = 0; i < top; i++) {
        int ring = i / sides, beside = ring * sides + (i + 1) % sides;
        double down = 2 * SN_PI / sides * (ring + 1 - (ring >= dome && half > 0)),
               around = 2 * SN_PI / sides * (i % sides);
        points[i] = sn_v3(radius * sn_sin(down) * sn_cos(around), radius * sn_cos(down) + (ring < dome ? half : -half),
                          radius * sn_sin(down) * sn_sin(around));
        const int pair[] = {ring ? i - sides : top, beside, i, i, beside, ring + 1 < rings ? beside + sides : bottom};
        for (int corner = 0; corner < 6; corner++)
            *next++ = pair[corner];
    }
    return (sn_shell){top + 2, 2 * top, points, corners};
}
