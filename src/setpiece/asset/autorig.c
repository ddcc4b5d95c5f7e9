#include "setpiece/asset/autorig.h"

#include "base/text.h"
#include "base/unique.h"
#include "op/node_choice.h"
#include "rig/puppet/luggage.h"
#include "scene/hierarchy.h"
#include "scene/node_sets.h"
#include "scene/poses.h"
#include "scene/sampler.h"
#include "scene/track_edit.h"
#include "setpiece/asset/meshes.h"
#include "setpiece/asset/origin.h"
#include "setpiece/collision/bodies.h"

#include <string.h>

static const double NOTICEABLE_SHEAR = 1e-3, HIDDEN_SCALE = SN_VANISHED_SCALE / 10;

typedef struct rigging {
    sn_step *step;
    const sn_scene *source;
    const bool *chosen;
    sn_hierarchy tree;
    const sn_affine *rest;
    unsigned char *moves;
    bool *is_switched; /* some take hides or shows it, or a node above it */
    sn_scene *made;
    int *joint_of;      /* for each of the source's nodes, or SN_NONE */
    sn_int_list shapes; /* the source's node for each joint after the root */
    sn_affine *bind;    /* each joint's world matrix at rest, which is rigid */
    sn_copies copies;
} rigging;

const bool *sn_choose_shapes(sn_step *step, const sn_scene *scene, sn_text_list names, sn_error *err) {
    sn_int_list named = {0};
    if (!sn_choose_nodes(step, scene, names, NULL, &named, err)) return NULL;
    sn_hierarchy tree = sn_hierarchy_of(step->arena, scene);
    const unsigned char *moves = sn_scene_moving_channels(step->arena, scene);
    bool *chosen = SN_ARRAY(step->arena, bool, tree.count), *is_moved = SN_ARRAY(step->arena, bool, tree.count),
         any = false;
    for (int i = 0; i < named.count; i++)
        any = chosen[named.items[i]] = true;
    for (int place = 0, top = 0; place < tree.count && names.count == 0; place++) {
        int node = tree.order[place], parent = tree.parent[node];
        if (parent == SN_NONE) top = node;
        is_moved[node] = moves[node] || (parent != SN_NONE && is_moved[parent]);
        if (is_moved[node] && scene->nodes.items[node].mesh) any = chosen[top] = true;
    }
    for (int place = 0; place < tree.count; place++) {
        int node = tree.order[place];
        chosen[node] |= !any || (tree.parent[node] != SN_NONE && chosen[tree.parent[node]]);
    }
    return chosen;
}

static bool *find_switched(sn_arena *arena, const sn_scene *scene, const sn_hierarchy *tree) {
    bool *is_switched = SN_ARRAY(arena, bool, tree->count);
    for (const sn_take *take = scene->takes.items; take && take < scene->takes.items + scene->takes.count; take++)
        for (const sn_layer *layer = take->layers.items; layer < take->layers.items + take->layers.count; layer++)
            for (const sn_track *track = layer->tracks.items;
                 track && track < layer->tracks.items + layer->tracks.count; track++) {
                const sn_curve *curve = track->channel == SN_CHANNEL_VISIBILITY ? track->curves[0] : NULL;
                for (int key = 0; curve && key < curve->key_count; key++)
                    is_switched[track->node] |= (curve->values[key] < 0.5) != scene->nodes.items[track->node].hidden;
            }
    for (int place = 0; place < tree->count; place++)
        if (tree->parent[tree->order[place]] != SN_NONE)
            is_switched[tree->order[place]] |= is_switched[tree->parent[tree->order[place]]];
    return is_switched;
}

/* Where the node turns about, with its axes and without its scale. */
static sn_affine frame_at_pivot(const sn_node *node, const sn_affine *world) {
    const sn_transform *t = &node->transform;
    sn_vec3 scaled_pivot = sn_v3_sub(sn_v3_sub(t->rotation_pivot, t->scale_offset), t->scale_pivot), local;
    for (int axis = 0; axis < 3; axis++)
        local.at[axis] = t->scale_pivot.at[axis] + scaled_pivot.at[axis] / t->scale.at[axis];
    sn_trs frame = {sn_affine_point(world, local), sn_affine_to_trs(world).rotation, sn_v3(1, 1, 1)};
    return sn_affine_from_trs(&frame);
}

static void place_under(sn_scene *scene, int node, const sn_affine *parent, const sn_affine *world) {
    sn_affine inverse = sn_affine_inverse(parent), local = sn_affine_mul(&inverse, world);
    sn_trs trs = sn_affine_to_trs(&local);
    scene->nodes.items[node].transform.translation = trs.position;
    scene->nodes.items[node].transform.rotation = sn_euler_from_quat(trs.rotation, SN_XYZ, sn_v3(0, 0, 0));
}

static bool *find_bones(const rigging *r, sn_bodies bodies) {
    bool *is_bone = SN_ARRAY(r->step->arena, bool, r->tree.count),
         *holds = SN_ARRAY(r->step->arena, bool, r->tree.count);
    for (int i = 0; i < bodies.count; i++)
        if (bodies.items[i].bone != SN_NONE) is_bone[bodies.items[i].bone] = true;
    for (int place = r->tree.count - 1; place >= 0; place--) {
        int node = r->tree.order[place];
        const sn_node *it = &r->source->nodes.items[node];
        is_bone[node] |= (it->mesh && !sn_is_undrawn(it)) || (holds[node] && r->moves[node]);
        is_bone[node] &= r->chosen[node];
        if (it->parent != SN_NONE) holds[it->parent] |= holds[node] || is_bone[node];
    }
    return is_bone;
}

/* A joint that changes scale would pass that on in another way than its shape did, so it gets no children. */
static bool add_joints(rigging *r, const bool *is_bone, sn_error *err) {
    sn_arena *arena = r->step->arena;
    sn_names_in_use names = {arena};
    int *carrier = SN_ARRAY(arena, int, r->tree.count);
    for (int place = 0; place < r->tree.count; place++) {
        int node = r->tree.order[place], parent = r->tree.parent[node];
        const sn_node *it = &r->source->nodes.items[node];
        int above = carrier[node] = parent == SN_NONE ? 0 : carrier[parent];
        if (parent != SN_NONE) r->moves[node] |= r->moves[parent] & SN_MOVES_SCALE;
        r->joint_of[node] = SN_NONE;
        if (!is_bone[node]) continue;
        if (!isnormal(sn_affine_determinant(&r->rest[node])))
            return sn_fail(err, SN_ERR_INPUT, "\"%s\" has a scale of 0 at rest, so it cannot be bound", it->name);
        const char *name = sn_claim_name(&names, *it->name ? sn_name_without_namespace(it->name) : "shape");
        int joint = sn_scene_add_node(r->made, sn_text_format(arena, SN_JOINT_PREFIX "%s", name), above, SN_NODE_JOINT);
        r->bind[joint] = frame_at_pivot(it, &r->rest[node]);
        place_under(r->made, joint, &r->bind[above], &r->bind[joint]);
        r->joint_of[node] = joint;
        if (!(r->moves[node] & SN_MOVES_SCALE) && !r->is_switched[node]) carrier[node] = joint;
        SN_PUSH(arena, r->shapes, node);
    }
    return r->shapes.count > 0 || sn_fail(err, SN_ERR_INPUT, "it holds no mesh to rig");
}

static const sn_mesh *mesh_in(const rigging *r, int node, const sn_affine *frame) {
    const sn_node *it = &r->source->nodes.items[node];
    sn_affine geometric = sn_affine_from_trs(&it->geometric), world = sn_affine_mul(&r->rest[node], &geometric);
    sn_affine inverse = sn_affine_inverse(frame), change = sn_affine_mul(&inverse, &world);
    return sn_mesh_transformed(r->step->arena, it->mesh, &change);
}

static void bind_skin(rigging *r, int holder, sn_mesh *mesh, const sn_influence *influences) {
    sn_arena *arena = r->step->arena;
    int *starts = SN_ARRAY_UNSET(arena, int, mesh->point_count + 1);
    for (int point = 0; point <= mesh->point_count; point++)
        starts[point] = point;
    mesh->influence_starts = starts;
    mesh->influences = influences;
    sn_skin_joint *joints = SN_ARRAY(arena, sn_skin_joint, r->shapes.count + 1);
    for (int joint = 0; joint <= r->shapes.count; joint++)
        joints[joint] = (sn_skin_joint){joint, sn_affine_inverse(&r->bind[joint]), r->bind[joint]};
    r->made->nodes.items[holder].skin = SN_COPY(arena, sn_skin, (&(sn_skin){0, r->shapes.count + 1, joints}), 1);
}

static bool add_mesh(rigging *r, const char *asset, sn_error *err) {
    sn_arena *arena = r->step->arena;
    sn_mesh_builder builder = {arena};
    SN_LIST(sn_influence) influences = {0};
    for (int i = 0; i < r->shapes.count; i++) {
        int node = r->shapes.items[i];
        const sn_node *it = &r->source->nodes.items[node];
        if (!it->mesh || sn_is_undrawn(it) || (it->hidden && !r->is_switched[node])) continue;
        if (!sn_mesh_require_points(it->mesh, err)) return false;
        if (it->skin)
            return sn_fail(err, SN_ERR_INPUT, "\"%s\" is skinned already; export takes such a rig as it is", it->name);
        if (it->mesh->morph_count > 0)
            sn_notes_add(r->step->notes, SN_NOTE_DROPPED, "the blend shapes of \"%s\"", it->name);
        sn_node copy = sn_copy_node(&r->copies, it);
        sn_builder_add(&builder, &copy, mesh_in(r, node, &r->bind[0]), NULL);
        while (influences.count < builder.points.count / 3)
            SN_PUSH(arena, influences, (sn_influence){r->joint_of[node], 1});
    }
    if (influences.count == 0) return true;
    int holder = sn_scene_add_node(r->made, asset, SN_NONE, SN_NODE_PLAIN);
    bind_skin(r, holder, sn_builder_finish(&builder, asset, &r->made->nodes.items[holder]), influences.items);
    return true;
}

/* A body without a bone keeps its name, for validation to find. */
static void add_bodies(rigging *r, sn_bodies bodies) {
    for (const sn_collision_body *body = bodies.items; body && body < bodies.items + bodies.count; body++) {
        int joint = body->bone == SN_NONE ? 0 : r->joint_of[body->bone];
        for (int i = 0; i < body->nodes.count && joint != SN_NONE; i++) {
            int node = body->nodes.items[i];
            if (body->bone == SN_NONE && !r->chosen[node]) continue;
            const char *name = joint ? r->made->nodes.items[joint].name + strlen(SN_JOINT_PREFIX) : body->name;
            int shape = sn_scene_add_node(r->made, sn_text_format(r->step->arena, SN_SHAPE_PREFIX "%s_%02d", name, i),
                                          joint, SN_NODE_PLAIN);
            sn_node source = r->source->nodes.items[node], *made = &r->made->nodes.items[shape];
            source.transform = made->transform;
            sn_affine frame = frame_at_pivot(&source, &r->rest[node]);
            source.mesh = mesh_in(r, node, &frame);
            sn_node copy = sn_copy_node(&r->copies, &source);
            made->mesh = copy.mesh;
            made->materials = copy.materials;
            made->properties = copy.properties;
            made->hidden = copy.hidden;
            place_under(r->made, shape, &r->bind[joint], &frame);
            sn_node_set_text(r->made, shape, "collision", sn_collider_names[body->shapes.items[i].kind]);
            sn_node_set_text(r->made, shape, "collision_body", name);
        }
    }
}

static bool is_hidden_at(const rigging *r, sn_sampler *sampler, sn_ticks time, int node) {
    for (; node != SN_NONE && r->is_switched[node]; node = r->tree.parent[node])
        if (sn_sampler_value(sampler, time, node, SN_CHANNEL_VISIBILITY, 0).x < 0.5) return true;
    return false;
}

static void pose_joints(const rigging *r, const sn_take *take, const sn_poses *poses, sn_arena *scratch) {
    sn_sampler *sampler = sn_sampler_new(scratch, r->source, take);
    sn_affine *world = SN_ARRAY(scratch, sn_affine, r->tree.count),
              canonical = sn_space_to_canonical(&r->source->space);
    sn_affine *offsets = SN_ARRAY(scratch, sn_affine, r->shapes.count);
    const sn_trs *rest = sn_rest_pose(scratch, r->made);
    for (int i = 0; i < r->shapes.count; i++) {
        sn_affine inverse = sn_affine_inverse(&r->rest[r->shapes.items[i]]);
        offsets[i] = sn_affine_mul(&inverse, &r->bind[i + 1]);
    }
    for (int frame = 0; frame < poses->frames.count; frame++) {
        sn_trs *pose = sn_poses_frame(poses, frame);
        memcpy(pose, rest, (size_t)poses->node_count * sizeof *pose);
        sn_sampler_world(sampler, poses->frames.times[frame], world);
        for (int i = 0; i < r->shapes.count; i++) {
            int node = r->shapes.items[i];
            sn_affine own = sn_affine_mul(&world[node], &offsets[i]), placed = sn_affine_mul(&canonical, &own);
            if (sn_affine_shear(&own) > NOTICEABLE_SHEAR)
                sn_notes_add(r->step->notes, SN_NOTE_WARNING,
                             "\"%s\" is sheared by an uneven scale above it, which its joint cannot follow",
                             r->source->nodes.items[node].name);
            pose[i + 1] = sn_affine_to_trs(&placed);
            pose[i + 1].scale = sn_v3_mul(rest[i + 1].scale, sn_affine_to_trs(&own).scale);
            if (is_hidden_at(r, sampler, poses->frames.times[frame], node))
                pose[i + 1].scale = sn_v3_scale(rest[i + 1].scale, HIDDEN_SCALE);
        }
    }
}

static bool add_take(rigging *r, const sn_take *take, sn_error *err) {
    sn_arena *arena = r->step->arena;
    sn_frames frames;
    if (!sn_take_frames(arena, take, r->source->rate, &frames, err)) return false;
    sn_arena *scratch = sn_arena_child(arena);
    int count = r->made->nodes.count;
    sn_poses poses = {frames, count, SN_ARRAY_UNSET(scratch, sn_trs, (size_t)frames.count * (size_t)count)};
    pose_joints(r, take, &poses, scratch);
    unsigned char *channels = SN_ARRAY(scratch, unsigned char, count);
    for (int i = 0; i < r->shapes.count; i++) {
        bool scales = (r->moves[r->shapes.items[i]] & SN_MOVES_SCALE) || r->is_switched[r->shapes.items[i]];
        channels[i + 1] = scales ? SN_COMMIT_ALL : SN_COMMIT_ROTATION | SN_COMMIT_TRANSLATION;
    }
    sn_take *made = sn_scene_add_take(r->made, take->name, take->start, take->stop);
    sn_poses_commit(r->made, made, &poses, channels);
    for (int i = 0; i < take->events.count; i++) {
        sn_event event = take->events.items[i];
        if (event.node != SN_NONE) event.node = r->joint_of[event.node];
        SN_PUSH(arena, made->events, event);
    }
    sn_arena_free(scratch);
    return true;
}

sn_scene *sn_autorig(sn_step *step, const sn_scene *source, const bool *chosen, const char *asset, sn_error *err) {
    sn_arena *arena = step->arena;
    rigging r = {step,
                 source,
                 chosen,
                 sn_hierarchy_of(arena, source),
                 sn_scene_rest_world(arena, source),
                 sn_scene_moving_channels(arena, source),
                 .made = sn_scene_new(arena),
                 .joint_of = SN_ARRAY(arena, int, source->nodes.count),
                 .bind = SN_ARRAY(arena, sn_affine, source->nodes.count + 1),
                 .copies = {arena}};
    r.is_switched = find_switched(arena, source, &r.tree);
    r.made->space = source->space;
    r.made->rate = source->rate;
    r.bind[0] = sn_affine_identity();
    int root = sn_scene_add_node(r.made, sn_text_format(arena, SN_ROOT_PREFIX "%s", asset), SN_NONE, SN_NODE_JOINT);
    sn_node_set_text(r.made, root, SN_ORIGIN_PROPERTY, sn_scene_origin_text(source));
    sn_bodies bodies = sn_bodies_of(arena, source);
    if (!add_joints(&r, find_bones(&r, bodies), err) || !add_mesh(&r, asset, err)) return NULL;
    add_bodies(&r, bodies);
    for (int i = 0; i < source->takes.count; i++)
        if (!step->host->progress(step->host->self, (double)i / source->takes.count, err) ||
            (sn_take_has_tracks(&source->takes.items[i]) && !add_take(&r, &source->takes.items[i], err)))
            return NULL;
    return r.made;
}
