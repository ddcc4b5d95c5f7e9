#include "setpiece/collision/making.h"

#include "base/limits.h"
#include "base/text.h"
#include "scene/hierarchy.h"
#include "scene/node_sets.h"
#include "scene/poses.h"
#include "setpiece/collision/sources.h"
#include "setpiece/shapes.h"

#include <string.h>

/* Unless an error is stated it is this many metres, but for a small thing only that share of its size. */
#define USUAL_ERROR 0.1
#define USUAL_ERROR_SHARE 0.05

typedef struct making {
    sn_step *step;
    sn_scene *scene;
    const sn_collision_request *request;
    sn_collision_outcomes *outcomes;
    sn_bone_finder finder;
    const sn_affine *rest;
    const sn_trs *pose;
    sn_marks *marks;
    bool *is_stale;         /* a shape that is being replaced */
    bool *is_served;        /* a mesh or a bone that has shapes or a proxy already */
    sn_int_list *hand_made; /* each mesh's shapes */
    sn_map names;           /* of the shapes that stay */
    sn_map next_numbers;    /* by mesh name */
    double done, share;     /* of the progress: before the mesh at hand, and its own */
    bool is_cancelled;
    sn_error *err;
} making;

static bool is_chosen(const making *work, int node) {
    const sn_node *at = &work->scene->nodes.items[node];
    return at->mesh && !sn_is_collision_node(at) && (!work->request->chosen || work->request->chosen[node]);
}

/* A node has the marks of its nearest ancestor that states them. */
static bool read_marks(making *work) {
    sn_hierarchy tree = sn_hierarchy_of(work->step->arena, work->scene);
    for (int i = 0; i < tree.count; i++) {
        int node = tree.order[i], parent = tree.parent[node];
        const sn_node *at = &work->scene->nodes.items[node];
        work->marks[node] = parent == SN_NONE ? work->request->usual : work->marks[parent];
        if (sn_is_collision_node(at)) continue;
        /* A mesh that wants no shapes of its own does not speak for its proxies. */
        if (sn_is_undrawn(at) && work->marks[node].wish == SN_WISH_NONE) work->marks[node].wish = SN_WISH_AUTO;
        if (!sn_read_marks(work->step->arena, at, &work->marks[node], work->err)) return false;
    }
    return true;
}

/* A proxy stands in for the mesh or joint that it hangs from. */
static int stood_in_for(const making *work, int node) {
    const sn_node *nodes = work->scene->nodes.items;
    int parent = nodes[node].parent;
    if (!sn_is_undrawn(&nodes[node]) || parent == SN_NONE) return node;
    return nodes[parent].kind == SN_NODE_JOINT || (nodes[parent].mesh && !sn_is_undrawn(&nodes[parent])) ? parent
                                                                                                         : node;
}

static void survey_shape(making *work, int shape) {
    const sn_node *node = &work->scene->nodes.items[shape];
    int source = sn_shape_source(&work->finder, shape);
    bool is_made = source != SN_NONE && *sn_node_text(node, SN_MARK_SOURCE);
    work->is_stale[shape] = is_made && !work->request->keeps_made && is_chosen(work, source);
    if (work->is_stale[shape]) return;
    sn_map_put_text(work->step->arena, &work->names, node->name, shape);
    if (source != SN_NONE) work->is_served[source] = true;
    if (is_made) return;
    if (source != SN_NONE) SN_PUSH(work->step->arena, work->hand_made[source], shape);
    int bone = sn_find_bone(&work->finder, sn_shape_body(&work->finder, shape), node->parent);
    if (bone != SN_NONE && (source == SN_NONE || !work->scene->nodes.items[bone].mesh)) work->is_served[bone] = true;
}

/* What hangs from a shape or is skinned to it would be lost with it. */
static bool check_stale_shapes_are_free(const making *work) {
    for (int node = 0; node < work->scene->nodes.count; node++) {
        const sn_node *at = &work->scene->nodes.items[node];
        for (int i = -1; !work->is_stale[node] && i < (at->skin ? at->skin->joint_count : 0); i++) {
            int needed = i < 0 ? at->parent : at->skin->joints[i].node;
            if (needed != SN_NONE && work->is_stale[needed])
                return sn_fail(work->err, SN_ERR_INPUT,
                               "\"%s\" follows the shape \"%s\", which is to be replaced; have it follow another node",
                               at->name, work->scene->nodes.items[needed].name);
        }
    }
    return true;
}

static bool survey(making *work) {
    for (int node = 0; node < work->scene->nodes.count; node++)
        if (sn_is_collision_node(&work->scene->nodes.items[node]))
            survey_shape(work, node);
        else if (stood_in_for(work, node) != node && work->marks[node].wish != SN_WISH_NONE)
            work->is_served[stood_in_for(work, node)] = true;
    return check_stale_shapes_are_free(work);
}

static bool goes_on(void *context, double done) {
    making *work = context;
    const sn_host *host = work->step->host;
    work->is_cancelled = work->is_cancelled || !host->progress(host->self, work->done + done * work->share, work->err);
    return !work->is_cancelled;
}

static const char *next_shape_name(making *work, const char *mesh) {
    sn_arena *arena = work->scene->arena;
    const char *own = sn_name_without_namespace(mesh), *name;
    int number = SN_MAX(sn_map_get_text(&work->next_numbers, mesh), 0);
    do
        name = sn_text_format(arena, "%.*s" SN_SHAPE_PREFIX "%s_%02d", (int)(own - mesh), mesh, own, number++);
    while (sn_map_get_text(&work->names, name) != SN_NONE);
    sn_map_put_text(arena, &work->next_numbers, mesh, number);
    return name;
}

/* The node has no transform of its own, which could not undo a parent's uneven scale. */
static void add_shape_node(making *work, const sn_collision_outcome *of, int parent, const sn_collider *shape,
                           const sn_affine *into_parent) {
    sn_scene *scene = work->scene;
    const char *name = next_shape_name(work, of->mesh);
    int node = sn_scene_add_node(scene, name, parent, SN_NODE_PLAIN);
    sn_arena *scratch = sn_arena_child(scene->arena);
    sn_affine frame = sn_collider_frame(shape), change = sn_affine_mul(into_parent, &frame);
    sn_shell shell = sn_shell_transformed(scratch, &shape->shell, &change);
    scene->nodes.items[node].mesh = sn_mesh_of_shell(scene->arena, name, &shell);
    sn_write_marks(scene, node, &(sn_marks){shape->kind, of->body, NAN}, false);
    sn_node_set_text(scene, node, SN_MARK_SOURCE, of->mesh);
    sn_arena_free(scratch);
}

static double wanted_error(const sn_marks *marks, const sn_source *source) {
    if (!isnan(marks->error_cm)) return marks->error_cm / SN_CENTIMETRES;
    return sn_clamp(USUAL_ERROR_SHARE * source->size, SN_SHEET_THICKNESS, USUAL_ERROR);
}

static sn_colliders shapes_for(making *work, sn_arena *arena, const sn_marks *marks, const sn_source *source,
                               sn_collision_outcome *outcome) {
    const sn_shell *mesh = &source->shell;
    const sn_collision_request *request = work->request;
    double wanted = wanted_error(marks, source);
    sn_colliders shapes = {0};
    if (marks->wish <= SN_COLLIDER_MESH) {
        SN_PUSH(arena, shapes, sn_collider_around(arena, (sn_collider_kind)marks->wish, mesh, request->most_points));
        if (work->outcomes && marks->wish != SN_COLLIDER_MESH)
            outcome->error = sn_colliders_error(arena, mesh, shapes, wanted / 2);
        return shapes;
    }
    sn_collider_settings settings = {
        wanted, request->most_shapes, request->most_points, marks->wish == SN_WISH_HULLS, goes_on, work};
    shapes = sn_colliders_for(arena, mesh, &settings, work->outcomes ? &outcome->error : NULL);
    if (outcome->error > 1.1 * wanted && shapes.count >= request->most_shapes)
        sn_notes_add(work->step->notes, SN_NOTE_WARNING,
                     "the shapes of \"%s\" are up to %.1f cm off, not %.1f; raise --max-shapes or --max-points",
                     outcome->mesh, outcome->error * SN_CENTIMETRES, wanted * SN_CENTIMETRES);
    return shapes;
}

static const char *mesh_label(const sn_node *node) {
    return *node->name ? node->name : "mesh";
}

static bool make_shapes(making *work, sn_arena *scratch, int node, const sn_source *source) {
    const sn_node *nodes = work->scene->nodes.items;
    const sn_marks *marks = &work->marks[node];
    int owner = source->owner == node ? stood_in_for(work, node) : source->owner;
    sn_collision_outcome outcome = {mesh_label(&nodes[node]),
                                    sn_body_name_of(work->scene->arena, marks->body ? marks->body : nodes[owner].name)};
    int parent = sn_find_bone(&work->finder, outcome.body, owner);
    if (parent == SN_NONE) {
        sn_notes_add(work->step->notes, SN_NOTE_WARNING,
                     "the body \"%s\" has no bone: no node has that name, with or without " SN_JOINT_PREFIX,
                     outcome.body);
        parent = owner;
    }
    if (!isnormal(sn_affine_determinant(&work->rest[parent]))) {
        sn_notes_add(work->step->notes, SN_NOTE_WARNING, "\"%s\" is scaled to nothing at rest, so it gets no shapes",
                     nodes[parent].name);
        return true;
    }
    /* In the bone's axes, along which things are usually built. */
    sn_affine into_bone = sn_into_bone(work->pose, parent), scaling = sn_affine_mul(&into_bone, &work->rest[parent]);
    sn_affine into_parent = sn_affine_inverse(&scaling);
    sn_source in_bone = {owner, sn_shell_transformed(scratch, &source->shell, &into_bone), source->size};
    sn_colliders shapes = shapes_for(work, scratch, marks, &in_bone, &outcome);
    for (int i = 0; i < shapes.count; i++) {
        add_shape_node(work, &outcome, parent, &shapes.items[i], &into_parent);
        outcome.counts[shapes.items[i].kind]++;
    }
    if (work->outcomes) SN_PUSH(work->step->arena, *work->outcomes, outcome);
    return !work->is_cancelled;
}

static bool check_range(const making *work, int node, const sn_shell *shell) {
    return sn_shell_is_in_range(shell) ||
           sn_fail(work->err, SN_ERR_LIMIT, "\"%s\" has a point that is no number, or over %d km from the origin",
                   work->scene->nodes.items[node].name, SN_MAX_COLLISION_REACH / 1000);
}

static bool measure_hand_made(making *work, sn_arena *scratch, int node, const sn_source *source) {
    const sn_node *nodes = work->scene->nodes.items;
    sn_int_list own = work->hand_made[node];
    sn_collision_outcome outcome = {mesh_label(&nodes[node]), sn_shape_body(&work->finder, own.items[0]),
                                    .is_hand_made = true};
    sn_colliders shapes = {0};
    for (int i = 0; i < own.count; i++) {
        const sn_node *shape = &nodes[own.items[i]];
        sn_shell shell = sn_node_shell(scratch, shape, &work->rest[own.items[i]]);
        if (!check_range(work, own.items[i], &shell)) return false;
        if (shell.triangle_count == 0) continue;
        SN_PUSH(scratch, shapes, sn_collider_around(scratch, sn_shape_node_kind(shape), &shell, 0));
        outcome.counts[sn_shape_node_kind(shape)]++;
    }
    if (shapes.count)
        outcome.error =
            sn_colliders_error(scratch, &source->shell, shapes, wanted_error(&work->marks[node], source) / 2);
    SN_PUSH(work->step->arena, *work->outcomes, outcome);
    return true;
}

static bool serve_mesh(making *work, int node) {
    bool is_measured = work->outcomes && work->hand_made[node].count;
    if (!is_measured && (work->is_served[node] || work->marks[node].wish == SN_WISH_NONE)) return true;
    if (!sn_mesh_require_points(work->scene->nodes.items[node].mesh, work->err)) return false;
    sn_arena *scratch = sn_arena_child(work->step->arena);
    sn_sources sources = sn_sources_of(scratch, work->scene, node, work->rest);
    bool is_proxy = sn_is_undrawn(&work->scene->nodes.items[node]);
    work->share /= SN_MAX(sources.count, 1);
    for (int i = 0; i < sources.count; i++, work->done += work->share) {
        const sn_source *source = &sources.items[i];
        if (!goes_on(work, 0) || !check_range(work, node, &source->shell)) return false;
        if (is_measured && sources.count == 1 && !measure_hand_made(work, scratch, node, source)) return false;
        if (is_measured || (work->is_served[source->owner] && !is_proxy)) continue;
        if (!make_shapes(work, scratch, node, source)) return false;
    }
    sn_arena_free(scratch);
    return true;
}

bool sn_make_collision(sn_step *step, sn_scene *scene, const sn_collision_request *request,
                       sn_collision_outcomes *outcomes, sn_error *err) {
    sn_arena *arena = step->arena;
    int count = scene->nodes.count, mesh_count = 0;
    making work = {step,
                   scene,
                   request,
                   outcomes,
                   sn_bone_finder_of(arena, scene),
                   sn_canonical_rest(arena, scene),
                   sn_rest_pose(arena, scene),
                   SN_ARRAY(arena, sn_marks, count),
                   SN_ARRAY(arena, bool, count),
                   SN_ARRAY(arena, bool, count),
                   SN_ARRAY(arena, sn_int_list, count),
                   .err = err};
    if (!read_marks(&work) || !survey(&work)) return false;
    for (int node = 0; node < count; node++)
        mesh_count += is_chosen(&work, node);
    for (int node = 0, served = 0; node < count; node++) {
        if (!is_chosen(&work, node)) continue;
        work.share = 1.0 / SN_MAX(mesh_count, 1), work.done = served++ * work.share;
        if (!serve_mesh(&work, node)) return false;
    }
    if (scene->nodes.count > SN_MAX_NODES)
        return sn_fail(err, SN_ERR_LIMIT, "with its shapes it would have over %d nodes; lower --max-shapes",
                       SN_MAX_NODES);
    bool *removed = SN_ARRAY(arena, bool, scene->nodes.count);
    memcpy(removed, work.is_stale, (size_t)count * sizeof *removed);
    if (!request->keeps_made) sn_scene_remove_nodes(scene, removed);
    return true;
}

bool sn_add_missing_collision(sn_step *step, sn_scene *scene, sn_error *err) {
    sn_collision_request request = {NULL, {SN_WISH_AUTO, NULL, NAN}, SN_USUAL_MOST_SHAPES, SN_USUAL_MOST_POINTS, true};
    return sn_make_collision(step, scene, &request, NULL, err);
}
