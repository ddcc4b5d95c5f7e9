/* All of a state that does not move: its nodes, meshes, pictures, cameras and controls, and what its takes hold. */
#include "server/routes.h"

#include "base/text.h"
#include "motion/freeze/freeze.h"
#include "render/controls.h"
#include "server/drawn_mesh.h"
#include "server/view.h"
#include "setpiece/collision/nodes.h"

#include <inttypes.h>

/* Each picture is hashed once, however many materials use it. */
typedef struct picture_names {
    sn_arena *arena;
    sn_map places;
    sn_text_list names;
} picture_names;

static sn_bytes picture_of(const sn_material *material) {
    const sn_texture *texture = material ? material->textures[SN_TEXTURE_COLOR] : NULL;
    return texture ? texture->image : (sn_bytes){0};
}

static const char *picture_name(picture_names *known, sn_bytes picture) {
    if (picture.size == 0) return NULL;
    int place = sn_map_get_pointer(&known->places, picture.data);
    if (place != SN_NONE) return known->names.items[place]; /* NOLINT(*NullDereference): it names only what is listed */
    sn_map_put_pointer(known->arena, &known->places, picture.data, known->names.count);
    SN_PUSH(known->arena, known->names, sn_text_format(known->arena, "%016" PRIx64, sn_hash(picture)));
    return *SN_LAST(known->names);
}

static json_t *add_list(json_t *object, const char *key) {
    json_t *list = json_array();
    json_object_set_new(object, key, list);
    return list;
}

/* Takes the reference. Objects go into the answer before they are filled, so that unwinding frees them with it. */
static json_t *add_item(json_t *list, json_t *item) {
    json_array_append_new(list, item);
    return item;
}

static void describe_nodes(sn_arena *arena, const sn_view *view, json_t *out) {
    static const char *const kinds[] = {[SN_NODE_PLAIN] = "plain", [SN_NODE_JOINT] = "joint", [SN_NODE_TIP] = "tip"};
    const char **labels = sn_scene_node_labels(arena, view->scene);
    sn_figure figure = sn_figure_new(arena, view->scene, NULL, view->character);
    for (int i = 0; i < view->scene->nodes.count; i++) {
        const sn_node *node = &view->scene->nodes.items[i];
        int side = sn_figure_side(&figure, i);
        const char *side_name = side == SN_LEFT ? "left" : side == SN_RIGHT ? "right" : NULL;
        add_item(out, json_pack("{so so si ss ss?}", "name", sn_json_text(node->name), "label", sn_json_text(labels[i]),
                                "parent", node->parent, "kind", kinds[node->kind], "side", side_name));
    }
}

/* As the renderer has it, only a frozen pose is seen through: files state nonsense for other materials too often. */
static json_t *material_to_json(picture_names *pictures, const sn_drawn_mesh *drawn, int slot) {
    const sn_material *material = slot < drawn->node->materials.count ? drawn->node->materials.items[slot] : NULL;
    if (!material) return json_null();
    const char *texture = drawn->mesh->uv_set_count ? picture_name(pictures, picture_of(material)) : NULL;
    return json_pack("{so so so so ss?}", "name", sn_json_text(material->name ? material->name : ""), "color",
                     sn_json_numbers(material->color.at, 3), "opacity",
                     sn_json_number(sn_is_pose_instance(drawn->node) ? material->opacity : 1), "roughness",
                     sn_json_number(material->roughness), "texture", texture);
}

static json_t *matrix_to_json(const sn_affine *matrix) {
    double rows[SN_MATRIX_FLOATS];
    for (int i = 0; i < SN_MATRIX_FLOATS; i++)
        rows[i] = (i % 4 < 3 ? matrix->axes[i % 4] : matrix->origin).at[i / 4];
    return sn_json_numbers(rows, SN_MATRIX_FLOATS);
}

static json_t *skin_to_json(const sn_node *node, int index) {
    json_t *skin = json_object(), *joints = add_list(skin, "joints"), *binds = add_list(skin, "inverse_binds");
    for (int i = 0; i < node->skin->joint_count; i++) {
        add_item(joints, json_integer(node->skin->joints[i].node));
        add_item(binds, matrix_to_json(&node->skin->joints[i].inverse_bind));
    }
    sn_affine geometric = sn_affine_from_trs(&node->geometric);
    add_item(joints, json_integer(index));
    add_item(binds, matrix_to_json(&geometric));
    return skin;
}

static void describe_mesh(sn_arena *arena, picture_names *pictures, const sn_view *view, int index, json_t *out) {
    const sn_node *node = &view->scene->nodes.items[index];
    sn_drawn_mesh drawn = sn_drawn_mesh_of(arena, node);
    if (drawn.index_count == 0) return;
    json_t *mesh = add_item(out, json_pack("{si so si si so si si ss}", "node", index, "key",
                                           json_sprintf("%016" PRIx64, sn_drawn_mesh_hash(&drawn)), "vertices",
                                           drawn.corners.count, "indices", drawn.index_count, "skin",
                                           drawn.is_skinned ? skin_to_json(node, index) : json_null(), "morphs",
                                           sn_shape_count(drawn.mesh), "morph_offset", view->morph_offsets[index],
                                           "role", sn_is_collision_node(node) ? "collision" : "body"));
    json_t *groups = add_list(mesh, "groups");
    for (int slot = 0; slot <= node->materials.count; slot++) {
        int start = drawn.group_starts[slot], count = drawn.group_starts[slot + 1] - start;
        if (count > 0)
            add_item(groups, json_pack("{si si so}", "start", start, "count", count, "material",
                                       material_to_json(pictures, &drawn, slot)));
    }
}

static void describe_meshes(sn_arena *arena, const sn_view *view, json_t *out) {
    picture_names pictures = {arena};
    for (int i = 0; i < view->scene->nodes.count; i++) {
        const sn_node *node = &view->scene->nodes.items[i];
        if (!node->mesh || (sn_is_undrawn(node) && !sn_is_collision_node(node))) continue;
        sn_arena *scratch = sn_arena_child(arena);
        describe_mesh(scratch, &pictures, view, i, out);
        sn_arena_free(scratch);
    }
}

static void describe_cameras(const sn_view *view, json_t *out) {
    for (int i = 0; i < view->scene->nodes.count; i++) {
        const sn_camera *camera = view->scene->nodes.items[i].camera;
        if (!camera) continue;
        const double aim[] = {camera->aim.x, camera->aim.y, camera->aim.z, camera->aim.w};
        add_item(out, json_pack("{si so so so si}", "node", i, "aim", sn_json_numbers(aim, 4), "film_width",
                                sn_json_number(camera->film_width), "film_height", sn_json_number(camera->film_height),
                                "lens_offset", view->lens_offsets[i]));
    }
}

static int packed_color(sn_vec3 color) {
    int packed = 0;
    for (int i = 0; i < 3; i++)
        packed = packed << 8 | (int)lround(255 * fmin(fmax(color.at[i], 0), 1));
    return packed;
}

static void describe_controls(sn_arena *arena, const sn_puppet *puppet, json_t *out) {
    static const double PRECISION = 1e6; /* shorter numbers are quicker to write and to read */
    for (int i = 0; i < puppet->rig->nodes.count; i++) {
        const sn_rig_node *node = &puppet->rig->nodes.items[i];
        if (node->kind == SN_RIG_JOINT) continue;
        sn_line_ends ends = sn_control_lines(arena, puppet, i);
        json_t *control =
            add_item(out, json_pack("{si si}", "node", puppet->parts[i].node, "color", packed_color(node->color)));
        json_t *lines = add_list(control, "lines");
        for (int k = 0; k < 3 * ends.count; k++)
            add_item(lines, sn_json_number(round(ends.items[k / 3].at[k % 3] * PRECISION) / PRECISION));
    }
}

static json_t *frames_to_json(const sn_scene *scene, sn_ticks time) {
    return sn_json_number(sn_ticks_to_frames(scene->rate, time));
}

static json_t *take_to_json(const sn_scene *scene, const sn_take *take) {
    json_t *out = json_pack("{so sI sI}", "name", sn_json_text(take->name), "start",
                            (json_int_t)sn_first_frame(scene, take), "end", (json_int_t)sn_last_frame(scene, take));
    json_t *events = add_list(out, "events"), *cuts = add_list(out, "cuts"), *layers = add_list(out, "layers");
    for (int i = 0; i < take->events.count; i++) {
        const sn_event *event = &take->events.items[i];
        if (event->is_deleted) continue;
        add_item(events, json_pack("{so si so so sb}", "name", sn_json_text(event->name), "node", event->node, "frame",
                                   frames_to_json(scene, event->time), "frames", frames_to_json(scene, event->duration),
                                   "manual", event->is_manual));
    }
    for (int i = 0; i < take->cuts.count; i++)
        add_item(cuts, json_pack("{so si}", "frame", frames_to_json(scene, take->cuts.items[i].time), "camera",
                                 take->cuts.items[i].camera));
    for (int i = 0; i < take->layers.count; i++) {
        const sn_layer *layer = &take->layers.items[i];
        add_item(layers, json_pack("{so so sb}", "name", sn_json_text(layer->name), "weight",
                                   sn_json_number(layer->weight), "muted", layer->muted));
    }
    return out;
}

static bool describe_scene(sn_request *request, sn_error *err) {
    const sn_view *view = sn_request_view(request, err);
    if (!view) return false;
    const sn_scene *scene = view->scene;
    sn_answer(request, "fps", sn_json_number(sn_rate_fps(scene->rate)));
    sn_answer(request, "notes", sn_notes_to_json(&view->notes));
    sn_answer(request, "frame_size", json_integer(view->frame_size));
    describe_nodes(request->arena, view, add_list(request->answer, "nodes"));
    describe_meshes(request->arena, view, add_list(request->answer, "meshes"));
    describe_cameras(view, add_list(request->answer, "cameras"));
    json_t *controls = add_list(request->answer, "controls"), *takes = add_list(request->answer, "takes");
    for (int i = 0; i < view->troupe.count; i++)
        describe_controls(request->arena, &view->troupe.items[i], controls);
    for (int i = 0; i < scene->takes.count; i++)
        add_item(takes, take_to_json(scene, &scene->takes.items[i]));
    return true;
}

static bool send_mesh(sn_request *request, sn_error *err) {
    const sn_view *view = sn_request_view(request, err);
    int node;
    if (!view || !sn_request_int(request, "node", &node, err)) return false;
    if (node < 0 || node >= view->scene->nodes.count || !view->scene->nodes.items[node].mesh)
        return sn_fail(err, SN_ERR_USAGE, "node %d has no mesh", node);
    sn_drawn_mesh drawn = sn_drawn_mesh_of(request->arena, &view->scene->nodes.items[node]);
    return sn_drawn_mesh_bytes(request->arena, &drawn, &request->bytes, err);
}

static bool send_texture(sn_request *request, sn_error *err) {
    const sn_state *state = sn_request_state(request, err);
    const char *name;
    if (!state || !sn_request_text(request, "texture", &name, err)) return false;
    const sn_scene *scene = state->document->scene;
    picture_names pictures = {request->arena};
    for (int node = 0; node < scene->nodes.count; node++)
        for (int slot = 0; slot < scene->nodes.items[node].materials.count; slot++) {
            request->bytes = picture_of(scene->nodes.items[node].materials.items[slot]);
            if (sn_text_equal(picture_name(&pictures, request->bytes), name)) return true;
        }
    return sn_fail(err, SN_ERR_USAGE, "there is no texture %s", name);
}

const sn_route sn_scene_routes[] = {
    {"scene", describe_scene, {"state"}},
    {"mesh", send_mesh, {"state", "node"}},
    {"texture", send_texture, {"state", "texture"}},
    {NULL},
};
