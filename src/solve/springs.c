#include "solve/springs.h"

#include "base/list.h"

#include <string.h>

#define GRAVITY 9.80665
#define LONGEST_STEP (1.0 / 240) /* the springs are solved exactly, so this is for the limits and the capsules */
#define TINY 1e-9
enum { MOST_SUBSTEPS = 1000, SETTLING_STEPS = 100, COLLISION_PASSES = 4 };

/* The exact step of a damped spring: a matrix on its stretch and its speed. */
typedef struct decay {
    double stretch_from_stretch, stretch_from_speed, speed_from_stretch, speed_from_speed;
} decay;

typedef struct mass {
    decay decay;
    sn_vec3 sag;
    sn_vec3 position, velocity, anchor;
} mass;

typedef struct simulation {
    const sn_spring_system *system;
    mass *masses;
    sn_deflection *deflections;
    const sn_vec3 *points;
} simulation;

static decay decay_of(double omega, double damping, double step) {
    double beat = omega * sqrt(fabs(1 - damping * damping)), rate = damping * omega;
    double even = sn_exp(-rate * step), odd = even * step;
    if (beat > TINY && damping < 1) {
        odd = even * sn_sin(beat * step) / beat;
        even *= sn_cos(beat * step);
    } else if (beat > TINY) {
        double slow = sn_exp((beat - rate) * step), fast = sn_exp(-(beat + rate) * step);
        odd = (slow - fast) / (2 * beat);
        even = (slow + fast) / 2;
    }
    return (decay){even + rate * odd, odd, -omega * omega * odd, even - rate * odd};
}

static sn_deflection deflection_of(const simulation *sim, int spring) {
    return spring == SN_NONE ? (sn_deflection){sn_q_identity()} : sim->deflections[spring];
}

static sn_vec3 deflect(sn_deflection by, sn_vec3 point) {
    return sn_v3_add(sn_q_rotate(by.turn, point), by.shift);
}

static sn_vec3 nearest_on_axis(const simulation *sim, const sn_capsule *capsule, sn_vec3 point) {
    sn_vec3 from = sim->points[capsule->from], along = sn_v3_sub(sim->points[capsule->to], from);
    double square = sn_v3_dot(along, along);
    return square < TINY
               ? from
               : sn_v3_add_scaled(from, along, sn_clamp(sn_v3_dot(sn_v3_sub(point, from), along) / square, 0, 1));
}

/* The direction nearest to `direction` whose angle with `axis` has this cosine. */
static sn_vec3 on_cone(sn_vec3 direction, sn_vec3 axis, double cosine) {
    sn_vec3 across = sn_v3_reject(direction, axis);
    across = sn_v3_unit(sn_v3_length(across) > TINY ? across : sn_v3_perpendicular(axis));
    return sn_v3_add_scaled(sn_v3_scale(axis, cosine), across, sqrt(1 - cosine * cosine));
}

/* Turns a bone just far enough for its tip to leave each capsule. The capsules outrank the limit. */
static sn_vec3 swing_clear(const simulation *sim, const sn_spring *spring, sn_vec3 joint, sn_vec3 direction,
                           double length) {
    bool touched = true;
    for (int pass = 0; touched && pass < COLLISION_PASSES; pass++) {
        touched = false;
        for (int i = 0; i < sim->system->capsule_count; i++) {
            const sn_capsule *capsule = &sim->system->capsules[i];
            sn_vec3 tip = sn_v3_add_scaled(joint, direction, length), centre = nearest_on_axis(sim, capsule, tip);
            double radius = capsule->radius + spring->thickness, apart = sn_v3_distance(joint, centre);
            if (sn_v3_distance(tip, centre) >= radius - TINY || apart < TINY) continue;
            double cosine = (length * length + apart * apart - radius * radius) / (2 * length * apart);
            direction = on_cone(direction, sn_v3_direction(joint, centre), sn_clamp(cosine, -1, 1));
            touched = true;
        }
    }
    return direction;
}

static sn_vec3 bounce_clear(const simulation *sim, const sn_spring *spring, sn_vec3 place) {
    for (int i = 0; i < sim->system->capsule_count; i++) {
        sn_vec3 centre = nearest_on_axis(sim, &sim->system->capsules[i], place);
        double radius = sim->system->capsules[i].radius + spring->thickness, apart = sn_v3_distance(place, centre);
        if (apart < radius && apart > TINY) place = sn_v3_lerp(centre, place, radius / apart);
    }
    return place;
}

/* Returns the allowed place that is nearest to `wanted`, and sets the spring's deflection to match. */
static sn_vec3 constrain(simulation *sim, int index, sn_vec3 wanted) {
    const sn_spring *spring = &sim->system->springs[index];
    sn_deflection above = deflection_of(sim, spring->above), *own = &sim->deflections[index];
    sn_vec3 joint = deflect(above, sim->points[spring->joint]), tip = deflect(above, sim->points[spring->tip]);
    *own = above;
    if (spring->joint == spring->tip) {
        double travel = sn_v3_distance(wanted, joint);
        if (travel > spring->limit) wanted = sn_v3_lerp(joint, wanted, spring->limit / travel);
        wanted = bounce_clear(sim, spring, wanted);
        own->shift = sn_v3_add(above.shift, sn_v3_sub(wanted, joint));
        return wanted;
    }
    double length = sn_v3_distance(joint, tip);
    if (length < TINY || sn_v3_distance(joint, wanted) < TINY) return tip;
    sn_vec3 straight = sn_v3_direction(joint, tip), direction = sn_v3_direction(joint, wanted);
    if (sn_v3_dot(straight, direction) < sn_cos(spring->limit))
        direction = on_cone(direction, straight, sn_cos(spring->limit));
    direction = swing_clear(sim, spring, joint, direction, length);
    own->turn = sn_q_unit(sn_q_mul(sn_q_between(straight, direction), above.turn));
    own->shift = sn_v3_sub(joint, sn_q_rotate(own->turn, sim->points[spring->joint]));
    return sn_v3_add_scaled(joint, direction, length);
}

static sn_vec3 anchor_of(const simulation *sim, int index) {
    const sn_spring *spring = &sim->system->springs[index];
    sn_vec3 tip = deflect(deflection_of(sim, spring->carrier), sim->points[spring->tip]);
    return sn_v3_add(tip, sim->masses[index].sag);
}

/* At rest a mass is as near its anchor as it may be. It creeps there, so that it slides round a capsule in its way. */
static void settle(simulation *sim) {
    for (int i = 0; i < sim->system->spring_count; i++) {
        const sn_spring *spring = &sim->system->springs[i];
        mass *at = &sim->masses[i];
        at->anchor = anchor_of(sim, i);
        at->position = deflect(deflection_of(sim, spring->above), sim->points[spring->tip]);
        for (int step = 0; step < SETTLING_STEPS; step++)
            at->position = constrain(sim, i, sn_v3_lerp(at->position, at->anchor, 0.25));
    }
}

static void advance(simulation *sim, double step) {
    for (int i = 0; i < sim->system->spring_count; i++) {
        mass *at = &sim->masses[i];
        sn_vec3 anchor = anchor_of(sim, i), drift = sn_v3_scale(sn_v3_sub(anchor, at->anchor), 1 / step);
        sn_vec3 stretch = sn_v3_sub(at->position, at->anchor), speed = sn_v3_sub(at->velocity, drift);
        sn_vec3 wanted = sn_v3_add_scaled(sn_v3_add_scaled(anchor, stretch, at->decay.stretch_from_stretch), speed,
                                          at->decay.stretch_from_speed);
        sn_vec3 velocity = sn_v3_add_scaled(sn_v3_add_scaled(drift, stretch, at->decay.speed_from_stretch), speed,
                                            at->decay.speed_from_speed);
        at->anchor = anchor;
        at->position = constrain(sim, i, wanted);
        at->velocity = sn_v3_add_scaled(velocity, sn_v3_sub(at->position, wanted), 1 / step);
    }
}

void sn_springs_run(sn_arena *arena, const sn_spring_system *system, const sn_vec3 *points, int frame_count,
                    sn_deflection *out) {
    sn_arena *scratch = sn_arena_child(arena);
    int substeps = (int)fmin(ceil(system->step / LONGEST_STEP - TINY), MOST_SUBSTEPS);
    size_t width = (size_t)system->point_count, count = (size_t)system->spring_count;
    double step = system->step / substeps;
    sn_vec3 *between = SN_ARRAY(scratch, sn_vec3, width);
    simulation sim = {system, SN_ARRAY(scratch, mass, count), SN_ARRAY(scratch, sn_deflection, count), points};
    for (size_t i = 0; i < count; i++) {
        const sn_spring *spring = &system->springs[i];
        double omega = 2 * SN_PI * spring->hertz;
        sim.masses[i] =
            (mass){decay_of(omega, spring->damping, step), sn_v3(0, -spring->gravity * GRAVITY / (omega * omega), 0)};
        if (frame_count > 1)
            sim.masses[i].velocity =
                sn_v3_scale(sn_v3_sub(points[width + (size_t)spring->tip], points[spring->tip]), 1 / system->step);
    }
    settle(&sim);
    sim.points = between;
    for (size_t frame = 0; frame < (size_t)frame_count; frame++) {
        for (int substep = 1; frame > 0 && substep <= substeps; substep++) {
            for (size_t i = 0; i < width; i++)
                between[i] =
                    sn_v3_lerp(points[(frame - 1) * width + i], points[frame * width + i], (double)substep / substeps);
            advance(&sim, step);
        }
        memcpy(out + frame * count, sim.deflections, count * sizeof *out);
    }
    sn_arena_free(scratch);
}
