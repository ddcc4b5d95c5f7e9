#include "setpiece/simulate/stress.h"

#include "setpiece/simulate/mass.h"

enum { MOST_ROUNDS = 150, MOST_ROUNDS_AT_START = 2000 };
#define TOLERANCE 3e-3   /* of the loads that are left unbalanced */
#define CRUSHING 10      /* times the strength in tension, as in masonry */
#define INNER_FRICTION 1 /* the shear that a unit of pressure lets a bond bear besides */
#define SQUARE 2.449     /* area times radius of gyration, over the section modulus, of a square */
#define SAFETY 2         /* times the stress at rest */
#define WORST_SHARE 0.6  /* bonds this near to the worst break with it */
#define CHECK_EVERY 0.05 /* seconds, under loads that change slowly */

typedef struct spring {
    int ends[2]; /* among the chunk's pieces; one past them for what cannot give way */
    sn_vec3 arms[2];
    double stiffness, turning;
} spring;

typedef struct network {
    int count, spring_count;
    spring *springs;
    sn_wrench *loads, *strains; /* these and all such arrays have one more entry, which stays zero */
} network;

static sn_wrench add_scaled(sn_wrench a, sn_wrench b, double factor) {
    return (sn_wrench){sn_v3_add_scaled(a.linear, b.linear, factor), sn_v3_add_scaled(a.angular, b.angular, factor)};
}

static double dot(const sn_wrench *a, const sn_wrench *b, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += sn_v3_dot(a[i].linear, b[i].linear) + sn_v3_dot(a[i].angular, b[i].angular);
    return sum;
}

/* What it does to its first end, at the bond's centre. */
static inline sn_wrench pull(const spring *s, const sn_wrench *strains) {
    const sn_wrench *a = &strains[s->ends[0]], *b = &strains[s->ends[1]];
    sn_vec3 stretch = sn_v3_sub(sn_v3_add(b->linear, sn_v3_cross(b->angular, s->arms[1])),
                                sn_v3_add(a->linear, sn_v3_cross(a->angular, s->arms[0])));
    return (sn_wrench){sn_v3_scale(stretch, s->stiffness), sn_v3_scale(sn_v3_sub(b->angular, a->angular), s->turning)};
}

/* The loads that these strains balance. */
static void balanced_loads(const network *net, const sn_wrench *strains, sn_wrench *out) {
    for (int i = 0; i < net->count; i++)
        out[i] = (sn_wrench){0};
    for (const spring *s = net->springs; s < net->springs + net->spring_count; s++) {
        sn_wrench on_first = pull(s, strains), *a = &out[s->ends[0]], *b = &out[s->ends[1]];
        a->linear = sn_v3_sub(a->linear, on_first.linear);
        a->angular = sn_v3_sub(a->angular, sn_v3_add(on_first.angular, sn_v3_cross(s->arms[0], on_first.linear)));
        b->linear = sn_v3_add(b->linear, on_first.linear);
        b->angular = sn_v3_add(b->angular, sn_v3_add(on_first.angular, sn_v3_cross(s->arms[1], on_first.linear)));
    }
    out[net->count] = (sn_wrench){0};
}

/* Each load over its piece's own stiffness. Returns their product. */
static double soften(const network *net, const sn_wrench *diagonal, const sn_wrench *loads, sn_wrench *out) {
    for (int i = 0; i < net->count; i++)
        out[i] = (sn_wrench){sn_v3_mul(loads[i].linear, diagonal[i].linear),
                             sn_v3_mul(loads[i].angular, diagonal[i].angular)};
    return dot(loads, out, net->count);
}

static const sn_wrench *inverse_diagonal(sn_arena *arena, const network *net) {
    sn_wrench *diagonal = SN_ARRAY(arena, sn_wrench, net->count + 1);
    for (const spring *s = net->springs; s < net->springs + net->spring_count; s++)
        for (int end = 0; end < 2; end++)
            for (int axis = 0; axis < 3; axis++) {
                sn_vec3 arm = s->arms[end];
                diagonal[s->ends[end]].linear.at[axis] += s->stiffness;
                diagonal[s->ends[end]].angular.at[axis] +=
                    s->turning + s->stiffness * (sn_v3_dot(arm, arm) - arm.at[axis] * arm.at[axis]);
            }
    for (int i = 0; i < net->count; i++)
        for (int axis = 0; axis < 3 && diagonal[i].linear.at[axis] > 0; axis++) {
            diagonal[i].linear.at[axis] = 1 / diagonal[i].linear.at[axis];
            diagonal[i].angular.at[axis] = 1 / diagonal[i].angular.at[axis];
        }
    return diagonal;
}

/* Conjugate gradients, from the last answer unless none at all is nearer. */
static void solve(sn_arena *arena, network *net, int most_rounds) {
    int count = net->count;
    const sn_wrench *diagonal = inverse_diagonal(arena, net);
    sn_wrench *left = SN_ARRAY(arena, sn_wrench, count + 1), *soft = SN_ARRAY(arena, sn_wrench, count + 1);
    sn_wrench *way = SN_ARRAY(arena, sn_wrench, count + 1), *answer = SN_ARRAY(arena, sn_wrench, count + 1);
    double whole = soften(net, diagonal, net->loads, soft);
    balanced_loads(net, net->strains, answer);
    bool starts_anew = whole == 0 || dot(net->strains, answer, count) > 2 * dot(net->strains, net->loads, count);
    for (int i = 0; i < count; i++) {
        left[i] = add_scaled(net->loads[i], answer[i], starts_anew ? 0 : -1);
        if (starts_anew) net->strains[i] = (sn_wrench){0};
    }
    double error = soften(net, diagonal, left, way);
    for (int round = 0; round < most_rounds && error > TOLERANCE * TOLERANCE * whole; round++) {
        balanced_loads(net, way, answer);
        double curvature = dot(way, answer, count), before = error;
        if (!(curvature > 0)) break;
        for (int i = 0; i < count; i++) {
            net->strains[i] = add_scaled(net->strains[i], way[i], error / curvature);
            left[i] = add_scaled(left[i], answer[i], -error / curvature);
        }
        error = soften(net, diagonal, left, soft);
        for (int i = 0; i < count; i++)
            way[i] = add_scaled(soft[i], way[i], error / before);
    }
}

/* A free chunk gives way to its loads as a whole, and only what that leaves strains it. Its weight leaves nothing. */
static void take_out_inertia(const sn_wreck *wreck, const sn_chunk *chunk, sn_wrench *loads) {
    const sn_sim_piece *pieces = wreck->model->pieces.items;
    sn_wrench sum = {0};
    for (int i = 0; i < chunk->piece_count; i++) {
        sn_vec3 arm = sn_v3_sub(pieces[chunk->pieces[i]].mass.centre, chunk->mass.centre);
        sum = add_scaled(sum, loads[i], 1);
        sum.angular = sn_v3_add(sum.angular, sn_v3_cross(arm, loads[i].linear));
    }
    sn_vec3 speeding = sn_v3_scale(sum.linear, 1 / chunk->mass.mass), turning = sn_mass_spin(&chunk->mass, sum.angular);
    for (int i = 0; i < chunk->piece_count; i++) {
        const sn_rigid_mass *mass = &pieces[chunk->pieces[i]].mass;
        sn_vec3 own = sn_v3_add(speeding, sn_v3_cross(turning, sn_v3_sub(mass->centre, chunk->mass.centre)));
        loads[i] = add_scaled(loads[i], (sn_wrench){sn_v3_scale(own, mass->mass), sn_mass_momentum(mass, turning)}, -1);
    }
}

static network network_of(sn_arena *arena, const sn_wreck *wreck, const sn_chunk *chunk) {
    const sn_sim_model *model = wreck->model;
    int count = chunk->piece_count;
    network net = {count, chunk->bond_count, SN_ARRAY_UNSET(arena, spring, chunk->bond_count),
                   SN_ARRAY(arena, sn_wrench, count + 1), SN_ARRAY(arena, sn_wrench, count + 1)};
    for (int i = 0; i < count; i++) {
        const sn_member *member = &wreck->members[chunk->pieces[i]];
        wreck->slots[chunk->pieces[i]] = i;
        if (member->is_held) continue;
        double weighed = chunk->kind == SN_RIGID_FIXED ? model->pieces.items[chunk->pieces[i]].mass.mass : 0;
        net.loads[i] = add_scaled(member->load, (sn_wrench){model->gravity}, weighed);
        net.strains[i] = member->strain;
    }
    if (chunk->kind == SN_RIGID_FREE) take_out_inertia(wreck, chunk, net.loads);
    for (int i = 0; i < chunk->bond_count; i++) {
        const sn_sim_bond *bond = &model->bonds.items[chunk->bonds[i]];
        spring *s = &net.springs[i];
        double length = bond->radius;
        for (int end = 0; end < 2; end++) {
            int piece = bond->pieces[end];
            bool is_held = wreck->members[piece].is_held;
            s->ends[end] = is_held ? count : wreck->slots[piece];
            s->arms[end] = sn_v3_sub(bond->centre, is_held ? bond->centre : model->pieces.items[piece].mass.centre);
            length += sn_v3_length(s->arms[end]);
        }
        s->stiffness = bond->area / length;
        s->turning = s->stiffness * bond->radius * bond->radius;
    }
    return net;
}

/* The tension that would be as near to breaking it. */
static double stress_of(const sn_sim_bond *bond, sn_wrench borne) {
    double tension = sn_v3_dot(borne.linear, bond->normal);
    double bending = SQUARE * sn_v3_length(sn_v3_reject(borne.angular, bond->normal)) / bond->radius;
    double shear = sn_v3_length(sn_v3_reject(borne.linear, bond->normal)) +
                   fabs(sn_v3_dot(borne.angular, bond->normal)) / bond->radius;
    double sliding = shear + INNER_FRICTION * fmin(tension, 0), crushing = (bending - tension) / CRUSHING;
    return fmax(tension + bending, fmax(sliding, crushing)) / bond->area;
}

/* For each of its bonds. */
static double *find_stresses(sn_arena *arena, sn_wreck *wreck, sn_chunk *chunk, int most_rounds) {
    network net = network_of(arena, wreck, chunk);
    solve(arena, &net, most_rounds);
    for (int i = 0; i < chunk->piece_count; i++) {
        sn_member *member = &wreck->members[chunk->pieces[i]];
        member->strain = net.strains[i];
        member->checked = member->load;
    }
    chunk->checked_at = wreck->now;
    double *stresses = SN_ARRAY_UNSET(arena, double, chunk->bond_count);
    for (int i = 0; i < chunk->bond_count; i++)
        stresses[i] = stress_of(&wreck->model->bonds.items[chunk->bonds[i]], pull(&net.springs[i], net.strains));
    return stresses;
}

void sn_chunk_bear_weight(sn_wreck *wreck, sn_chunk *chunk) {
    if (chunk->kind != SN_RIGID_FIXED || chunk->bond_count == 0) return;
    sn_arena *scratch = sn_arena_child(wreck->arena);
    const double *stresses = find_stresses(scratch, wreck, chunk, MOST_ROUNDS_AT_START);
    for (int i = 0; i < chunk->bond_count; i++) {
        sn_sim_bond *bond = &wreck->model->bonds.items[chunk->bonds[i]];
        bond->strength = fmax(bond->strength, SAFETY * stresses[i]);
    }
    sn_arena_free(scratch);
}

static bool needs_check(const sn_wreck *wreck, const sn_chunk *chunk) {
    if (chunk->checked_at < 0) return true;
    double change = 0, load = 0, capacity = 0;
    for (int i = 0; i < chunk->piece_count; i++) {
        const sn_member *member = &wreck->members[chunk->pieces[i]];
        change += sn_v3_distance(member->load.linear, member->checked.linear);
        load += sn_v3_length(member->checked.linear);
    }
    if (change == 0) return false;
    for (int i = 0; i < chunk->bond_count; i++) {
        const sn_sim_bond *bond = &wreck->model->bonds.items[chunk->bonds[i]];
        capacity += bond->area * bond->strength / chunk->bond_count;
    }
    if (wreck->now - chunk->checked_at >= CHECK_EVERY) return change > 0.01 * capacity;
    return change > 0.25 * (capacity + load);
}

double sn_chunk_crack(sn_wreck *wreck, sn_chunk *chunk) {
    if (chunk->bond_count == 0 || chunk->kind == SN_RIGID_DRIVEN || !needs_check(wreck, chunk)) return 0;
    sn_arena *scratch = sn_arena_child(wreck->arena);
    sn_sim_bond *bonds = wreck->model->bonds.items;
    double *overloads = find_stresses(scratch, wreck, chunk, MOST_ROUNDS), worst = 0;
    for (int i = 0; i < chunk->bond_count; i++) {
        overloads[i] /= bonds[chunk->bonds[i]].strength;
        worst = fmax(worst, overloads[i]);
    }
    /* The others may be relieved by the loss of these. A blow far too strong must not take many steps to get through.
     */
    double least = fmax(1, fmin(WORST_SHARE * worst, sqrt(worst)));
    for (int i = 0; i < chunk->bond_count; i++)
        if (overloads[i] > least) chunk->has_cracked = bonds[chunk->bonds[i]].is_broken = true;
    sn_arena_free(scratch);
    return worst;
}
