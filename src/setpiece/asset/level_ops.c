/* Cuts a model out of a level, and slots what is made of it back in. */
#include "setpiece/asset/ops.h"

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "formats/document.h"
#include "op/counted.h"
#include "op/node_choice.h"
#include "rig/puppet/luggage.h"
#include "scene/convert.h"
#include "scene/hierarchy.h"
#include "scene/node_sets.h"
#include "setpiece/asset/meshes.h"
#include "setpiece/asset/origin.h"
#include "setpiece/shapes.h"

static const double BOX_SLACK = 1e-4; /* metres; a box is usually typed at the very walls */

typedef struct options {
    sn_text_list nodes;
    sn_numbers box;
    const char *name, *asset;
    bool empty;
} options;

typedef struct picking {
    bool **faces; /* for each node, those picked; NULL if there is none */
    int node_count, face_count;
    sn_box3 bounds;
} picking;

static bool is_inside(const sn_box3 *box, sn_vec3 point) {
    for (int axis = 0; axis < 3; axis++)
        if (point.at[axis] < box->low.at[axis] - BOX_SLACK || point.at[axis] > box->high.at[axis] + BOX_SLACK)
            return false;
    return true;
}

static bool *pick_faces(sn_arena *arena, const sn_node *node, const sn_affine *world, const sn_level_origin *origin,
                        picking *all) {
    const sn_mesh *mesh = node->mesh;
    sn_affine geometric = sn_affine_from_trs(&node->geometric), whole = sn_affine_mul(world, &geometric);
    bool *faces = SN_ARRAY(arena, bool, mesh->face_count), any = false;
    for (int face = 0; face < mesh->face_count; face++) {
        sn_box3 bounds = sn_box3_empty();
        for (int corner = mesh->face_starts[face]; corner < mesh->face_starts[face + 1]; corner++)
            sn_box3_add(&bounds, sn_affine_point(&whole, sn_v3_load(mesh->points + 3 * mesh->corner_points[corner])));
        faces[face] = !origin->has_box || (is_inside(&origin->box, bounds.low) && is_inside(&origin->box, bounds.high));
        if (!faces[face] || bounds.low.x > bounds.high.x) continue;
        sn_box3_add(&all->bounds, bounds.low);
        sn_box3_add(&all->bounds, bounds.high);
        all->face_count++;
        any = true;
    }
    all->node_count += any;
    return any ? faces : NULL;
}

static bool pick(sn_step *step, const sn_level_origin *origin, picking *out, sn_error *err) {
    const sn_scene *scene = step->document->scene;
    sn_int_list named = {0};
    if (!sn_choose_nodes(step, scene, origin->nodes, NULL, &named, err)) return false;
    sn_hierarchy tree = sn_hierarchy_of(step->arena, scene);
    const sn_affine *world = sn_canonical_rest(step->arena, scene);
    bool *is_wanted = SN_ARRAY(step->arena, bool, tree.count);
    for (int i = 0; i < named.count; i++)
        is_wanted[named.items[i]] = true;
    *out = (picking){SN_ARRAY(step->arena, bool *, tree.count), .bounds = sn_box3_empty()};
    for (int place = 0; place < tree.count; place++) {
        int node = tree.order[place];
        const sn_node *it = &scene->nodes.items[node];
        is_wanted[node] |= origin->nodes.count == 0 || (it->parent != SN_NONE && is_wanted[it->parent]);
        if (!is_wanted[node] || !it->mesh || it->skin) continue;
        if (!sn_mesh_require_points(it->mesh, err)) return false;
        out->faces[node] = pick_faces(step->arena, it, &world[node], origin, out);
    }
    return out->face_count > 0 || sn_fail(err, SN_ERR_INPUT,
                                          origin->has_box ? "no face of a static mesh lies wholly inside the box"
                                                          : "those nodes hold no static mesh");
}

static bool keeps_all(const sn_mesh *mesh, const bool *faces) {
    for (int face = 0; face < mesh->face_count; face++)
        if (!faces[face]) return false;
    return true;
}

static void keep_faces(sn_arena *arena, sn_node *node, const bool *faces) {
    sn_mesh_builder builder = {arena};
    sn_builder_add(&builder, node, node->mesh, faces);
    sn_builder_finish(&builder, node->mesh->name, node);
}

static sn_vec3 in_scene_numbers(const sn_scene *scene, sn_vec3 canonical) {
    sn_affine out = sn_space_to_canonical(&scene->space), back = sn_affine_inverse(&out);
    return sn_affine_vector(&back, canonical);
}

/* The groups above a mesh come along, so that pivots and uneven scales stay exactly as they are. */
static sn_scene *cut_out(sn_arena *arena, const sn_scene *level, const picking *picked, const char *name,
                         const sn_level_origin *origin) {
    sn_scene *model = sn_scene_new(arena);
    model->space = level->space;
    model->rate = level->rate;
    int top = sn_scene_add_node(model, name, SN_NONE, SN_NODE_PLAIN);
    model->nodes.items[top].transform.translation = sn_v3_scale(in_scene_numbers(level, origin->place), -1);
    sn_node_set_text(model, top, SN_ORIGIN_PROPERTY, sn_origin_text(arena, origin));
    bool *is_needed = SN_ARRAY(arena, bool, level->nodes.count);
    for (int node = 0; node < level->nodes.count; node++)
        for (int at = node; picked->faces[node] && at != SN_NONE && !is_needed[at]; at = level->nodes.items[at].parent)
            is_needed[at] = true;
    sn_hierarchy tree = sn_hierarchy_of(arena, level);
    int *places = SN_ARRAY(arena, int, tree.count);
    sn_copies copies = {arena};
    for (int place = 0; place < tree.count; place++) {
        int node = tree.order[place];
        if (!is_needed[node]) continue;
        sn_node copy = sn_copy_node(&copies, &level->nodes.items[node]);
        copy.parent = copy.parent == SN_NONE ? top : places[copy.parent];
        copy.camera = NULL;
        copy.skin = NULL;
        if (!picked->faces[node]) copy.mesh = NULL;
        if (copy.mesh && !keeps_all(copy.mesh, picked->faces[node])) keep_faces(arena, &copy, picked->faces[node]);
        places[node] = model->nodes.count;
        SN_PUSH(arena, model->nodes, copy);
    }
    return model;
}

static void report(sn_step *step, const picking *picked, sn_vec3 place) {
    json_object_set_new(step->result, "meshes", json_integer(picked->node_count));
    json_object_set_new(step->result, "faces", json_integer(picked->face_count));
    json_object_set_new(step->result, "place", sn_json_numbers(place.at, 3));
}

static bool run_extract(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    if (o->box.count != 6 && (o->box.count > 0 || o->nodes.count == 0))
        return sn_fail(err, SN_ERR_USAGE, "give --node, --box with six numbers, or both");
    sn_level_origin origin = {.nodes = o->nodes, .has_box = o->box.count > 0, .box = sn_box3_empty()};
    for (int i = 0; i < o->box.count; i += 3)
        sn_box3_add(&origin.box, sn_v3(o->box.values[i], o->box.values[i + 1], o->box.values[i + 2]));
    picking picked;
    if (!pick(step, &origin, &picked, err)) return false;
    origin.place = sn_v3_lerp(picked.bounds.low, picked.bounds.high, 0.5);
    origin.place.y = picked.bounds.low.y;
    const char *name = o->name ? o->name : "setpiece";
    step->document = sn_document_wrap(step->arena, cut_out(step->arena, step->document->scene, &picked, name, &origin));
    report(step, &picked, origin.place);
    return true;
}

/* A node that loses its whole mesh goes, unless something hangs from it or is skinned to it. */
static void cut_away(sn_scene *level, const picking *picked, sn_notes *notes) {
    sn_hierarchy tree = sn_hierarchy_of(level->arena, level);
    bool *removed = SN_ARRAY(level->arena, bool, tree.count), *is_needed = SN_ARRAY(level->arena, bool, tree.count);
    for (int node = 0; node < tree.count; node++) {
        const sn_skin *skin = level->nodes.items[node].skin;
        for (int i = 0; skin && i < skin->joint_count; i++)
            is_needed[skin->joints[i].node] = true;
    }
    for (int place = tree.count - 1; place >= 0; place--) {
        int node = tree.order[place];
        sn_node *it = &level->nodes.items[node];
        bool *faces = picked->faces[node];
        if (faces && keeps_all(it->mesh, faces)) {
            removed[node] = !is_needed[node];
            it->mesh = NULL;
            it->materials.count = 0;
        } else if (faces) {
            if (it->mesh->morph_count > 0)
                sn_notes_add(notes, SN_NOTE_DROPPED, "the blend shapes of \"%s\", which is cut", it->name);
            for (int face = 0; face < it->mesh->face_count; face++)
                faces[face] = !faces[face];
            keep_faces(level->arena, it, faces);
        }
        if (!removed[node] && it->parent != SN_NONE) is_needed[it->parent] = true;
    }
    sn_drop_curves_of_lost_morphs(level);
    sn_scene_remove_nodes(level, removed);
}

static void add_takes(sn_scene *level, const sn_scene *asset, int shift) {
    for (int i = 0; i < asset->takes.count; i++) {
        sn_take take = asset->takes.items[i];
        take.origin = take.cuts.count = 0;
        for (sn_layer *layer = take.layers.items; layer && layer < take.layers.items + take.layers.count; layer++) {
            layer->origin = layer->foreign_count = 0;
            for (int k = 0; k < layer->tracks.count; k++)
                layer->tracks.items[k].node += shift;
        }
        for (int k = 0; k < take.events.count; k++)
            if (take.events.items[k].node != SN_NONE) take.events.items[k].node += shift;
        SN_PUSH(level->arena, level->takes, take);
    }
}

/* FBX states a skin's bind pose in the world, so that moves with the joints. */
static void put_in(sn_scene *level, const sn_scene *file, const char *name, sn_vec3 place) {
    sn_scene *asset = sn_scene_clone(level->arena, file);
    sn_scene_convert_space(asset, &level->space);
    sn_scene bare = *asset;
    bare.takes.count = 0;
    int holder = sn_scene_add_node(level, sn_text_format(level->arena, "%s_Slot", name), SN_NONE, SN_NODE_PLAIN);
    sn_vec3 offset = level->nodes.items[holder].transform.translation = in_scene_numbers(level, place);
    sn_hang_scene(level, &bare, holder, "", NULL);
    for (int node = holder + 1; node < level->nodes.count; node++) {
        sn_node *it = &level->nodes.items[node];
        if (!it->skin) continue;
        sn_skin_joint *joints = SN_COPY(level->arena, sn_skin_joint, it->skin->joints, it->skin->joint_count);
        for (int i = 0; i < it->skin->joint_count; i++)
            joints[i].bind_world.origin = sn_v3_add(joints[i].bind_world.origin, offset);
        it->skin = SN_COPY(level->arena, sn_skin, (&(sn_skin){0, it->skin->joint_count, joints}), 1);
    }
    add_takes(level, asset, holder + 1);
}

static bool run_slot(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    const sn_document *asset = step->host->open(step->host->self, o->asset, err);
    sn_level_origin origin;
    picking picked;
    if (!asset) return false;
    if (!sn_origin_parse(step->arena, sn_scene_origin_text(asset->scene), &origin, err))
        return sn_fail_in(err, "%s", o->asset);
    const sn_scene *level = step->document->scene;
    for (int node = 0; node < level->nodes.count; node++)
        if (sn_text_equal(sn_node_text(&level->nodes.items[node], SN_ORIGIN_PROPERTY),
                          sn_scene_origin_text(asset->scene)))
            return sn_fail(err, SN_ERR_INPUT,
                           "it holds that set piece already, as \"%s\"; slot it into the level that it was cut from",
                           level->nodes.items[node].name);
    if (!pick(step, &origin, &picked, err)) return sn_fail_in(err, "what %s was cut from is not here", o->asset);
    cut_away(step->document->scene, &picked, step->notes);
    if (!o->empty) put_in(step->document->scene, asset->scene, sn_path_stem(step->arena, o->asset), origin.place);
    report(step, &picked, origin.place);
    return true;
}

static void describe(const json_t *result, sn_buffer *out) {
    const json_t *place = json_object_get(result, "place");
    sn_buffer_format(out, "%s of %s, at ",
                     sn_counted(out->arena, json_integer_value(json_object_get(result, "faces")), "face", "faces"),
                     sn_counted(out->arena, json_integer_value(json_object_get(result, "meshes")), "mesh", "meshes"));
    for (size_t axis = 0; axis < 3; axis++) {
        sn_buffer_add_fixed(out, json_number_value(json_array_get(place, axis)), 3);
        sn_buffer_add_text(out, axis < 2 ? ", " : " m in the level\n");
    }
}

static const sn_option extract_options[] = {
    SN_NODES_OPTION(options, nodes, false, "A node, a pattern or a set, with all that hangs from it."),
    {.name = "box",
     .type = SN_OPTION_NUMBERS,
     .offset = offsetof(options, box),
     .unit = "metres",
     .help = "Two opposite corners, Y up. Only the faces wholly inside are taken."},
    {.name = "name",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, name),
     .unit = "NAME",
     .help = "Of the model's top node."},
};

const sn_op sn_setpiece_extract_op = {
    .name = "setpiece extract",
    .summary = "Cut the part of a level that will break out into a model",
    .help = "The model stands at the origin, on the floor, and remembers where it came from for `sinew setpiece slot`. "
            "The level is left as it is.",
    .example = "sinew setpiece extract downtown.fbx --node 'Tower*' -o tower.fbx\n"
               "sinew setpiece extract downtown.fbx --box 40,0,-12,52,30,0 -o tower.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = extract_options,
    .option_count = SN_COUNT(extract_options),
    .options_size = sizeof(options),
    .run = run_extract,
    .describe = describe,
};

static const sn_option slot_options[] = {
    {.name = "model",
     .type = SN_OPTION_FILE,
     .offset = offsetof(options, asset),
     .required = true,
     .help = "The extracted model, or any file made from it: the asset, or its _Pre or _Post model."},
    {.name = "empty",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, empty),
     .help = "Only take the part away, for a game that draws the set piece itself."},
};

const sn_op sn_setpiece_slot_op = {
    .name = "setpiece slot",
    .summary = "Put a finished set piece where its model was cut from the level",
    .help = "Takes the original part out of the level, and adds the asset in its place, with its takes.",
    .example = "sinew setpiece slot downtown.fbx --model assets/Tower_A.fbx -o downtown_tower.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = slot_options,
    .option_count = SN_COUNT(slot_options),
    .options_size = sizeof(options),
    .run = run_slot,
    .describe = describe,
};
