#include "setpiece/simulate/pieces.h"

#include "base/limits.h"
#include "scene/sampler.h"
#include "setpiece/collision/bodies.h"
#include "setpiece/shapes.h"
#include "setpiece/simulate/mass.h"

enum { MOST_SHAPES = 8, MOST_POINTS = 24 }; /* of a piece, and of a hull */
#define FRAGMENT_STRENGTH 1                 /* megapascals */
#define USUAL_ERROR 0.04                    /* of a piece's diagonal */
#define SOLID_ERROR 0.002                   /* metres; an obstacle that one shape fits worse keeps its triangles */
#define SPLINTER 0.05                       /* of the mean mass of a mesh's fragments */
#define FARTHEST 1e6                        /* metres */

typedef struct shaping {
    const sn_sim_stage *stage;
    sn_arena *arena;
    sn_affine *world; /* canonical, at the start */
    sn_bodies bodies;
    int *body_of; /* for each node */
} shaping;

static shaping start_shaping(const sn_sim_stage *stage) {
    sn_arena *arena = stage->step->arena;
    int count = stage->tree.count;
    shaping s = {stage, arena, SN_ARRAY(arena, sn_affine, count), sn_bodies_of(arena, stage->scene),
                 SN_ARRAY(arena, int, count)};
    sn_affine canonical = sn_space_to_canonical(&stage->scene->space);
    sn_sampler_world(sn_sampler_new(arena, stage->scene, stage->take), stage->take->start, s.world);
    for (int node = 0; node < count; node++) {
        s.world[node] = sn_affine_mul(&canonical, &s.world[node]);
        s.body_of[node] = SN_NONE;
    }
    for (int i = 0; i < s.bodies.count; i++)
        if (s.bodies.items[i].bone != SN_NONE) s.body_of[s.bodies.items[i].bone] = i;
    return s;
}

static bool add_own_shapes(const shaping *s, int node, sn_sim_piece *piece) {
    if (s->body_of[node] == SN_NONE) return false;
    const sn_trs *pose = &s->stage->keyed.world[node];
    sn_colliders own = s->bodies.items[s->body_of[node]].shapes;
    for (int i = 0; i < own.count; i++)
        if (own.items[i].kind == SN_COLLIDER_MESH && (!piece->is_obstacle || piece->path)) return false;
    for (int i = 0; i < own.count; i++) {
        sn_collider shape = own.items[i];
        shape.position = sn_v3_add(pose->position, sn_q_rotate(pose->rotation, shape.position));
        shape.rotation = sn_q_mul(pose->rotation, shape.rotation);
        if (shape.shell.triangle_count > 0) SN_PUSH(s->arena, piece->shapes, shape);
    }
    return true;
}

static void add_fitted_shapes(const shaping *s, const sn_shell *surface, sn_sim_piece *piece) {
    sn_box3 box = sn_shell_bounds(surface);
    bool stays = piece->is_obstacle && !piece->path;
    double error = sn_stated_or(s->stage->setup->general.error / 100, USUAL_ERROR * sn_v3_distance(box.low, box.high));
    sn_collider_settings settings = {stays ? SOLID_ERROR : error, stays ? 1 : MOST_SHAPES, MOST_POINTS};
    sn_colliders shapes = sn_colliders_for(s->arena, surface, &settings, &error);
    if (stays && error > SOLID_ERROR) {
        SN_PUSH(s->arena, piece->shapes,
                (sn_collider){SN_COLLIDER_MESH, .rotation = sn_q_identity(), .shell = *surface});
        return;
    }
    for (int i = 0; i < shapes.count; i++)
        SN_PUSH(s->arena, piece->shapes, shapes.items[i]);
}

static bool check_place(const sn_shell *surface, const char *name, sn_error *err) {
    for (int i = 0; i < surface->point_count; i++)
        if (!(sn_v3_length(surface->points[i]) <= FARTHEST))
            return sn_fail(err, SN_ERR_LIMIT, "\"%s\" reaches more than %d km from the origin; see --units and --skip",
                           name, (int)(FARTHEST / 1000));
    return true;
}

/* From its own mesh and those inside it. */
static bool shape_piece(const shaping *s, sn_sim_piece *piece, sn_error *err) {
    const sn_sim_stage *stage = s->stage;
    SN_LIST(sn_vec3) points = {0};
    sn_int_list corners = {0};
    int first = stage->tree.place[piece->node];
    bool has_own = add_own_shapes(s, piece->node, piece);
    for (int place = first; place < first + (piece->is_obstacle ? 1 : stage->tree.size[piece->node]); place++) {
        int index = stage->tree.order[place];
        const sn_node *node = &stage->scene->nodes.items[index];
        if (place > first && stage->roles[index] == SN_SIM_PIECE) place += stage->tree.size[index] - 1;
        if (!node->mesh || (index != piece->node && stage->roles[index] != SN_SIM_INSIDE)) continue;
        sn_shell surface = sn_node_shell(s->arena, node, &s->world[index]);
        if (!check_place(&surface, node->name, err)) return false;
        sn_box3 box = sn_shell_bounds(&surface);
        if (surface.triangle_count == 0 || sn_v3_equal(box.low, box.high)) continue;
        if (index == piece->node ? !has_own : !add_own_shapes(s, index, piece)) add_fitted_shapes(s, &surface, piece);
        for (int i = 0; i < 3 * surface.triangle_count; i++)
            SN_PUSH(s->arena, corners, points.count + surface.corners[i]);
        for (int i = 0; i < surface.point_count; i++)
            SN_PUSH(s->arena, points, surface.points[i]);
    }
    piece->surface = (sn_shell){points.count, corners.count / 3, points.items, corners.items};
    return true;
}

static const sn_rigid_move *path_of(const sn_sim_stage *stage, int node) {
    if (!stage->is_keyed[node]) return NULL;
    const sn_trs *first = &stage->keyed.world[node];
    sn_rigid_move *path = SN_ARRAY_UNSET(stage->step->arena, sn_rigid_move, stage->keyed.frames.count);
    for (int frame = 0; frame < stage->keyed.frames.count; frame++) {
        const sn_trs *pose = &sn_poses_frame(&stage->keyed, frame)[node];
        path[frame] = sn_move_taking(sn_q_unit(sn_q_mul(pose->rotation, sn_q_inverse(first->rotation))),
                                     first->position, pose->position);
    }
    return path;
}

/* `marks` is NULL for all. A stated mass is that of the marked pieces together. */
static bool apply_rule(const sn_sim_stage *stage, const sn_piece_rule *rule, const bool *marks, sn_sim_model *model,
                       double *densities, sn_error *err) {
    double volume = 0, hold = NAN, release = NAN;
    if (!sn_sim_seconds(stage, &rule->hold, &hold, err) || !sn_sim_seconds(stage, &rule->release, &release, err))
        return false;
    sn_int_list chosen = {0};
    for (int i = 0; i < model->pieces.count; i++) {
        const sn_sim_piece *piece = &model->pieces.items[i];
        if (piece->is_obstacle || (marks && !marks[piece->node])) continue;
        SN_PUSH(stage->step->arena, chosen, i);
        volume += piece->mass.mass;
    }
    if (chosen.count == 0)
        return sn_fail(err, SN_ERR_INPUT, "\"%s\" is no piece, and has none below it", rule->nodes.items[0]);
    for (int i = 0; i < chosen.count; i++) {
        sn_sim_piece *piece = &model->pieces.items[chosen.items[i]];
        double *density = &densities[chosen.items[i]];
        *density = sn_stated_or(rule->mass / volume, sn_stated_or(rule->density, *density));
        piece->friction = sn_stated_or(rule->friction, piece->friction);
        piece->bounce = sn_stated_or(rule->bounce, piece->bounce);
        piece->strength = sn_stated_or(rule->strength * 1e6, piece->strength);
        piece->velocity = sn_vector_or(rule->velocity, piece->velocity);
        if (rule->spin.count) piece->spin = sn_v3_scale(sn_vector_or(rule->spin, piece->spin), SN_RADIANS);
        if (!sn_v3_is_zero(piece->velocity) || !sn_v3_is_zero(piece->spin)) piece->is_anchored = false;
        if (rule->states_anchored) piece->is_anchored = rule->is_anchored;
        piece->hold = sn_stated_or(hold, piece->hold);
        piece->release = sn_stated_or(release, piece->release);
    }
    return true;
}

/* A splinter between heavy pieces is shot out or trembles, so it is made heavier. */
static void weigh_down_splinters(const sn_sim_stage *stage, sn_sim_model *model) {
    double *sums = SN_ARRAY(stage->step->arena, double, stage->tree.count);
    int *counts = SN_ARRAY(stage->step->arena, int, stage->tree.count);
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < model->pieces.count; i++) {
            sn_sim_piece *piece = &model->pieces.items[i];
            if (piece->is_obstacle || !stage->is_fragment[piece->node]) continue;
            int group = stage->tree.parent[piece->node];
            sums[group] += pass == 0 ? piece->mass.mass : 0;
            counts[group] += pass == 0;
            double least = SPLINTER * sums[group] / counts[group];
            if (pass == 0 || piece->mass.mass >= least) continue;
            /* What it lacks is spread as in a ball, since a heavy needle would spin without bound. */
            double inertia = 0.4 * (least - piece->mass.mass) * piece->reach * piece->reach;
            for (int axis = 0; axis < 3; axis++)
                piece->mass.inertia[axis].at[axis] += inertia;
            piece->mass.mass = least;
        }
}

static bool apply_rules(const sn_sim_stage *stage, sn_sim_model *model, sn_error *err) {
    const sn_sim_setup *setup = stage->setup;
    double *densities = SN_ARRAY(stage->step->arena, double, model->pieces.count);
    if (!apply_rule(stage, &setup->general.all, NULL, model, densities, err)) return false;
    for (int i = 0; i < setup->rules.count; i++) {
        const bool *marks = sn_sim_mark(stage, setup->rules.items[i].nodes, err);
        if (!marks || !apply_rule(stage, &setup->rules.items[i], marks, model, densities, err))
            return sn_fail_in(err, "%s: rule %d", setup->general.file, i + 1);
    }
    const bool *anchors = sn_sim_mark(stage, setup->general.anchors, err);
    if (!anchors) return false;
    for (int i = 0; i < model->pieces.count; i++) {
        sn_sim_piece *piece = &model->pieces.items[i];
        if (piece->is_obstacle) continue;
        sn_mass_scale(&piece->mass, densities[i]);
        if (stage->is_keyed[piece->node] && piece->hold == 0 && isfinite(piece->release)) piece->hold = piece->release;
        if (anchors[piece->node]) piece->hold = HUGE_VAL;
        if (piece->hold > 0) piece->path = path_of(stage, piece->node);
    }
    return true;
}

static void add_ground(const sn_sim_stage *stage, sn_sim_model *model) {
    double lowest = 0;
    bool is_lowered = false; /* by a piece; under an obstacle such as a road it is not noticed */
    for (int i = 0; i < model->pieces.count; i++) {
        double low = sn_shell_bounds(&model->pieces.items[i].surface).low.y;
        lowest = fmin(lowest, low);
        is_lowered |= low < -0.005 && !model->pieces.items[i].is_obstacle;
    }
    model->ground = sn_stated_or(stage->setup->general.ground_height, lowest);
    if (isnan(stage->setup->general.ground_height) && is_lowered)
        sn_notes_add(stage->step->notes, SN_NOTE_INFO, "the ground is under the lowest mesh; see --floor");
    SN_PUSH(stage->step->arena, model->pieces,
            (sn_sim_piece){SN_NONE, .is_obstacle = true, .hold = HUGE_VAL, .release = HUGE_VAL});
}

bool sn_sim_add_pieces(const sn_sim_stage *stage, sn_sim_model *model, double done, sn_error *err) {
    const sn_host *host = stage->step->host;
    int count = stage->tree.count, movers = 0, bodies = 0;
    for (int node = 0; node < count; node++)
        bodies += stage->roles[node] == SN_SIM_PIECE || stage->roles[node] == SN_SIM_OBSTACLE;
    if (bodies > SN_MAX_SIMULATED_PIECES)
        return sn_fail(err, SN_ERR_LIMIT, "%d pieces and obstacles are more than the limit of %d; see --skip", bodies,
                       SN_MAX_SIMULATED_PIECES);
    shaping s = start_shaping(stage);
    for (int node = 0; node < count; node++) {
        bool is_obstacle = stage->roles[node] == SN_SIM_OBSTACLE;
        if (!is_obstacle && stage->roles[node] != SN_SIM_PIECE) continue;
        sn_sim_piece piece = {node,
                              is_obstacle,
                              .friction = stage->setup->general.all.friction,
                              .strength = stage->is_fragment[node] ? FRAGMENT_STRENGTH * 1e6 : 0,
                              .is_anchored = true,
                              .hold = is_obstacle ? HUGE_VAL : 0,
                              .release = HUGE_VAL,
                              .path = is_obstacle ? path_of(stage, node) : NULL};
        if (!host->progress(host->self, done * node / count, err) || !shape_piece(&s, &piece, err)) return false;
        if (piece.shapes.count == 0 || piece.surface.triangle_count == 0) {
            sn_notes_add(stage->step->notes, SN_NOTE_WARNING, "\"%s\" has no size, so it takes no part",
                         stage->scene->nodes.items[node].name);
            continue;
        }
        sn_sim_weigh(s.arena, &piece);
        movers += !is_obstacle;
        SN_PUSH(s.arena, model->pieces, piece);
    }
    if (movers == 0)
        return sn_fail(err, SN_ERR_INPUT,
                       "there is nothing to simulate: no solid mesh without keys or a skin; name one with --piece");
    if (!apply_rules(stage, model, err)) return false;
    weigh_down_splinters(stage, model);
    if (stage->setup->general.has_ground) add_ground(stage, model);
    return true;
}
