#include "setpiece/collision/collision_op.h"

#include "base/layout.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/document.h"
#include "op/node_choice.h"
#include "scene/hierarchy.h"
#include "setpiece/collision/making.h"

#define DIGITS_OF(number) #number
#define AS_TEXT(number) DIGITS_OF(number)

enum { MOST_ROWS = 20 };

typedef struct options {
    sn_text_list nodes;
    const char *sets;
    sn_marks marks;
    bool proxy;
    int most_shapes, most_points;
} options;

static const sn_option option_list[] = {
    SN_NODES_OPTION(
        options, nodes, false,
        "Only the meshes at and below this node, pattern or set. --shape, --body and --error are then stored on "
        "them as marks. "
        "Without it, those hold for the meshes that have no marks."),
    {.name = "shape",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(options, marks.wish),
     .choices = sn_wish_names,
     .help =
         "One box, sphere, capsule or hull; the mesh's own triangles, for what never moves; as many hulls as it takes; "
         "whatever fits, as if not given; or nothing."},
    {.name = "error",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(options, marks.error_cm),
     .unit = "cm",
     .least = SN_LEAST_ERROR_CM,
     .most = SN_MOST_ERROR_CM,
     .help = "How far the shapes may lie from the mesh. If not given, 10, or a twentieth of a small mesh's size."},
    {.name = "max-shapes",
     .type = SN_OPTION_INT,
     .offset = offsetof(options, most_shapes),
     .initial = AS_TEXT(SN_USUAL_MOST_SHAPES),
     .least = 1,
     .most = SN_MAX_MESH_SHAPES,
     .help = "For each mesh, or each joint of a skinned one. It wins over --error."},
    {.name = "max-points",
     .type = SN_OPTION_INT,
     .offset = offsetof(options, most_points),
     .initial = AS_TEXT(SN_USUAL_MOST_POINTS),
     .least = 4,
     .most = SN_MAX_HULL_POINTS,
     .help = "For each hull."},
    {.name = "body",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, marks.body),
     .unit = "NAME",
     .help = "Put the shapes in one body, which follows the node NAME or Joint_NAME."},
    {.name = "proxy",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, proxy),
     .help = "Mark the meshes as proxies, which give shapes but are not drawn."},
    SN_SETS_OPTION(options, sets),
};

/* Marks the chosen meshes. NULL on failure. */
static const bool *choose_meshes(sn_step *step, sn_scene *scene, const options *o, sn_error *err) {
    sn_int_list named = {0};
    if (!sn_choose_nodes(step, scene, o->nodes, o->sets, &named, err)) return NULL;
    bool *chosen = SN_ARRAY(step->arena, bool, scene->nodes.count), has_mesh = false;
    for (int i = 0; i < named.count; i++)
        chosen[named.items[i]] = true;
    sn_hierarchy tree = sn_hierarchy_of(step->arena, scene);
    for (int i = 0; i < tree.count; i++) {
        int node = tree.order[i], parent = tree.parent[node];
        chosen[node] = chosen[node] || (parent == SN_NONE ? o->nodes.count == 0 : chosen[parent]);
        if (!chosen[node] || !scene->nodes.items[node].mesh) continue;
        has_mesh = true;
        if (!sn_is_collision_node(&scene->nodes.items[node]))
            sn_write_marks(scene, node, o->nodes.count ? &o->marks : &(sn_marks){SN_NONE, NULL, NAN}, o->proxy);
    }
    if (!has_mesh)
        sn_error_set(err, SN_ERR_INPUT,
                     o->nodes.count ? "there is no mesh at or below those nodes"
                                    : "it has no mesh to make collision for");
    return has_mesh ? chosen : NULL;
}

static json_t *centimetres(double metres) {
    return sn_json_number(round(metres * SN_CENTIMETRES * 100) / 100);
}

static void report(json_t *result, sn_collision_outcomes outcomes) {
    json_t *meshes = json_array();
    int total = 0;
    double worst = 0;
    for (int i = 0; i < outcomes.count; i++) {
        const sn_collision_outcome *outcome = &outcomes.items[i];
        json_t *shapes = json_object();
        for (int kind = 0; kind < SN_COUNT(outcome->counts); kind++) {
            if (outcome->counts[kind])
                json_object_set_new(shapes, sn_collider_names[kind], json_integer(outcome->counts[kind]));
            total += outcome->counts[kind];
        }
        worst = fmax(worst, outcome->error);
        json_array_append_new(meshes, json_pack("{so so so so sb}", "name", sn_json_text(outcome->mesh), "body",
                                                sn_json_text(outcome->body), "shapes", shapes, "error_cm",
                                                centimetres(outcome->error), "hand_made", outcome->is_hand_made));
    }
    json_object_set_new(result, "shapes", json_integer(total));
    json_object_set_new(result, "error_cm", centimetres(worst));
    json_object_set_new(result, "meshes", meshes);
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_scene *scene = step->document->scene;
    sn_collision_request request = {choose_meshes(step, scene, o, err), o->marks, o->most_shapes, o->most_points};
    if (request.usual.wish == SN_NONE) request.usual.wish = SN_WISH_AUTO;
    sn_collision_outcomes outcomes = {0};
    if (!request.chosen || !sn_make_collision(step, scene, &request, &outcomes, err)) return false;
    report(step->result, outcomes);
    return true;
}

static const char *shapes_in_words(sn_arena *arena, const json_t *mesh) {
    static const char *const plurals[] = {"boxes", "spheres", "capsules", "hulls", "meshes"};
    sn_text_list words = {0};
    for (int kind = 0; kind < SN_COUNT(plurals); kind++) {
        int count = (int)json_integer_value(json_object_get(json_object_get(mesh, "shapes"), sn_collider_names[kind]));
        if (count)
            SN_PUSH(arena, words,
                    sn_text_format(arena, "%d %s", count, count == 1 ? sn_collider_names[kind] : plurals[kind]));
    }
    if (json_is_true(json_object_get(mesh, "hand_made"))) SN_PUSH(arena, words, "hand-made");
    return sn_text_join(arena, words.items, words.count, words.count);
}

static double error_of(const json_t *entry) {
    return json_number_value(json_object_get(entry, "error_cm"));
}

/* The worst first. */
static void describe(const json_t *result, sn_buffer *out) {
    static const char *const headings[] = {"mesh", "body", "shapes", "error cm"};
    const json_t *meshes = json_object_get(result, "meshes");
    int count = (int)json_array_size(meshes);
    bool *is_shown = SN_ARRAY(out->arena, bool, count);
    sn_table table = {.arena = out->arena, .columns = "lllr"};
    for (int i = 0; i < SN_COUNT(headings); i++)
        sn_table_add(&table, headings[i]);
    for (int row = 0; row < SN_MIN(count, MOST_ROWS); row++) {
        int worst = SN_NONE;
        for (int i = 0; i < count; i++)
            if (!is_shown[i] && (worst == SN_NONE || error_of(json_array_get(meshes, (size_t)i)) >
                                                         error_of(json_array_get(meshes, (size_t)worst))))
                worst = i;
        const json_t *mesh = json_array_get(meshes, (size_t)worst);
        is_shown[worst] = true;
        sn_table_add(&table, json_string_value(json_object_get(mesh, "name")));
        sn_table_add(&table, json_string_value(json_object_get(mesh, "body")));
        sn_table_add(&table, shapes_in_words(out->arena, mesh));
        sn_table_add_number(&table, error_of(mesh), 1);
    }
    if (count > MOST_ROWS) {
        sn_table_add(&table, sn_text_format(out->arena, "all %d", count));
        sn_table_add(&table, "");
        sn_table_add(&table,
                     sn_text_format(out->arena, "%d", (int)json_integer_value(json_object_get(result, "shapes"))));
        sn_table_add_number(&table, error_of(result), 1);
    }
    if (count) sn_table_write(out, &table, 0);
}

const sn_op sn_collision_op = {
    .name = "collision",
    .summary = "Give meshes simple shapes to collide with",
    .help =
        "Boxes, spheres and capsules where they fit, and otherwise as few convex hulls as stay within the error. Each "
        "is a "
        "mesh node UCX_<mesh>_<nn> below the node that it follows. A skinned mesh gets a body for each joint.\n"
        "The attributes collision, collision_error, collision_body and collision_proxy mark a node as the flags do. "
        "Hand-made UCX_, UBX_, USP_ and UCP_ nodes are kept and measured; shapes from an earlier run are replaced.",
    .example = "sinew collision tower.fbx -o tower_solid.fbx\n"
               "sinew collision gate.fbx --error 2 --max-shapes 32 -o gate_solid.fbx\n"
               "sinew collision bus.fbx --node \"Seat*\" --shape box --body Chassis -o bus_solid.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
