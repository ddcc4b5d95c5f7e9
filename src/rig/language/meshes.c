/* Skinned meshes, from grids of points. The grids that share a name become one mesh, with a material for each colour.
 */
#include "rig/language/compiler.h"

#include "base/text.h"
#include "scene/normals.h"

enum { BOUND_PARTS = 3, STEPS_FOR_A_POINT = 4 };

static const double USUAL_ROUGHNESS = 0.7, LARGEST_COORDINATE = 1e9;

struct sn_draft_mesh {
    sn_rig_mesh made;
    SN_LIST(float) points, uvs;
    SN_LIST(sn_influence) influences;
    sn_int_list influence_starts, corner_points, face_starts, face_slots;
    sn_map joint_by_node;
};

static sn_draft_mesh *mesh_named(sn_compiler *c, const char *name) {
    int index = sn_map_get_text(&c->mesh_names, name);
    if (index != SN_NONE) return c->meshes.items[index];
    sn_draft_mesh *draft = SN_NEW(c->scratch, sn_draft_mesh);
    draft->made.name = name;
    SN_PUSH(c->arena, draft->influence_starts, 0);
    SN_PUSH(c->arena, draft->face_starts, 0);
    sn_map_put_text(c->scratch, &c->mesh_names, name, c->meshes.count);
    SN_PUSH(c->scratch, c->meshes, draft);
    return draft;
}

static sn_vec3 vector_at_rest(sn_compiler *c, sn_place place, sn_value value) {
    value = sn_convert(c, place, sn_at_rest(c, place, value), SN_VALUE_VECTOR);
    sn_vec3 vector = c->has_failed ? sn_v3(0, 0, 0) : *(const sn_vec3 *)(c->slots.items + value.slot);
    if (!(sn_v3_length(vector) < LARGEST_COORDINATE)) sn_refuse(c, place, "these numbers are too large");
    return c->has_failed ? sn_v3(0, 0, 0) : vector;
}

static int slot_of_color(sn_compiler *c, sn_place place, sn_rig_mesh *mesh, sn_vec3 color) {
    for (int slot = 0; slot < mesh->materials.count && sn_spend(c, place, 1); slot++)
        if (sn_v3_equal(mesh->materials.items[slot]->color, color)) return slot;
    sn_material material = {sn_text_format(c->arena, "%s_%d", mesh->name, mesh->materials.count + 1), .color = color,
                            .opacity = 1, .roughness = USUAL_ROUGHNESS};
    SN_PUSH(c->arena, mesh->materials, SN_COPY(c->arena, sn_material, &material, 1));
    return mesh->materials.count - 1;
}

static void add_influence(sn_compiler *c, sn_place place, sn_draft_mesh *draft, sn_value given, double weight) {
    given = sn_convert(c, place, given, SN_VALUE_NODE);
    if (given.type != SN_VALUE_NODE) return;
    int node = sn_node_index(given.node), joint = sn_map_get(&draft->joint_by_node, node);
    if (c->rig->nodes.items[node].kind != SN_RIG_JOINT)
        sn_refuse(c, place, "a mesh is skinned to joints, and %s is a control", c->rig->nodes.items[node].name);
    if (joint == SN_NONE) {
        joint = draft->made.joints.count;
        sn_map_put(c->scratch, &draft->joint_by_node, node, joint);
        SN_PUSH(c->arena, draft->made.joints, node);
    }
    SN_PUSH(c->arena, draft->influences, (sn_influence){joint, (float)weight});
}

/* A joint without weight is never looked at, so it need not exist. */
static void add_influences(sn_compiler *c, sn_place place, sn_draft_mesh *draft, sn_value nodes, sn_value shares) {
    sn_bindings joints = sn_known_list(c, place, nodes), weights = sn_known_list(c, place, shares);
    if (joints.count != weights.count)
        sn_refuse(c, place, "a point has %d joints and %d weights", joints.count, weights.count);
    double total = 0;
    for (int i = 0; i < weights.count && sn_spend(c, place, 1); i++)
        total += fmax(sn_known_number(c, place, sn_force(c, weights.items[i])), 0);
    if (!isnormal(total)) sn_refuse(c, place, "a point has no weight on any joint");
    for (int i = 0; i < weights.count && !c->has_failed; i++) {
        float weight = (float)fmax(sn_known_number(c, place, sn_force(c, weights.items[i])) / total, 0);
        if (weight > 0) add_influence(c, place, draft, sn_force(c, joints.items[i]), weight);
    }
}

static void add_point(sn_compiler *c, sn_place place, sn_draft_mesh *draft, sn_value point, sn_value joint) {
    if (point.type == SN_VALUE_LIST && point.list->count == BOUND_PARTS) {
        sn_binding *const *parts = point.list->items;
        point = sn_force(c, parts[0]);
        sn_value nodes = sn_force(c, parts[1]);
        add_influences(c, place, draft, nodes, sn_force(c, parts[2]));
    } else if (joint.type == SN_VALUE_NONE) {
        sn_refuse(c, place, "give the mesh a joint, or each point as [place, joints, weights]");
    } else {
        add_influence(c, place, draft, joint, 1);
    }
    sn_vec3 position = vector_at_rest(c, place, point);
    for (int axis = 0; axis < 3; axis++)
        SN_PUSH(c->arena, draft->points, (float)position.at[axis]);
    SN_PUSH(c->arena, draft->influence_starts, draft->influences.count);
}

typedef struct grid {
    int first_point, rows, width, slot;
    bool is_closed;
} grid;

static void add_faces(sn_arena *arena, sn_draft_mesh *draft, grid shape) {
    static const int corners[4][2] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}};
    int columns = shape.is_closed ? shape.width : shape.width - 1;
    for (int face = 0; face < (shape.rows - 1) * columns; face++) {
        for (int corner = 0; corner < SN_COUNT(corners); corner++) {
            int row = face / columns + corners[corner][0], column = face % columns + corners[corner][1];
            SN_PUSH(arena, draft->corner_points, shape.first_point + row * shape.width + column % shape.width);
            SN_PUSH(arena, draft->uvs, (float)row / (float)(shape.rows - 1));
            SN_PUSH(arena, draft->uvs, (float)column / (float)columns);
        }
        SN_PUSH(arena, draft->face_starts, draft->corner_points.count);
        SN_PUSH(arena, draft->face_slots, shape.slot);
    }
}

static void complete_mesh(sn_compiler *c, sn_declaration *declaration) {
    sn_place place = declaration->statement->value->place;
    sn_draft_mesh *draft = mesh_named(c, sn_field_text(c, declaration, "name", declaration->label));
    if (sn_map_get_text(&c->node_names, draft->made.name) != SN_NONE)
        sn_refuse(c, place, "a node is named %s too", draft->made.name);
    sn_value color = sn_field_value(c, declaration, "color"), joint = sn_field_value(c, declaration, "joint");
    sn_bindings rows = sn_known_list(c, place, sn_evaluate(c, declaration->statement->value, declaration->scope));
    grid shape = {draft->points.count / 3, rows.count,
                  .is_closed = sn_field_number(c, declaration, "closed", false) != 0};
    shape.slot = slot_of_color(c, place, &draft->made,
                               color.type == SN_VALUE_NONE ? sn_v3(0.5, 0.5, 0.5) : vector_at_rest(c, place, color));
    for (int i = 0; i < rows.count && !c->has_failed; i++) {
        sn_bindings row = sn_known_list(c, place, sn_force(c, rows.items[i]));
        if (i > 0 && row.count != shape.width)
            sn_refuse(c, place, "row %d has %d points, and the first has %d", i, row.count, shape.width);
        shape.width = row.count;
        for (int k = 0; k < row.count && sn_spend(c, place, STEPS_FOR_A_POINT); k++)
            add_point(c, place, draft, sn_force(c, row.items[k]), joint);
    }
    if (shape.rows < 2 || shape.width < 2 + shape.is_closed)
        sn_refuse(c, place, "a mesh needs two rows of two points, or of three if they are closed");
    if (!c->has_failed) add_faces(c->arena, draft, shape);
}

void sn_finish_meshes(sn_compiler *c) {
    for (int i = 0; i < c->meshes.count; i++) {
        sn_draft_mesh *draft = c->meshes.items[i];
        float *normals = SN_ARRAY(c->arena, float, 3 * draft->corner_points.count);
        sn_mesh mesh = {.name = draft->made.name,
                        .point_count = draft->points.count / 3,
                        .corner_count = draft->corner_points.count,
                        .face_count = draft->face_slots.count,
                        .points = draft->points.items,
                        .corner_points = draft->corner_points.items,
                        .face_starts = draft->face_starts.items,
                        .face_slots = draft->face_slots.items,
                        .uv_set_count = 1,
                        .uv_sets = SN_COPY(c->arena, sn_uv_set, (&(sn_uv_set){"uv", draft->uvs.items}), 1),
                        .influence_starts = draft->influence_starts.items,
                        .influences = draft->influences.items};
        sn_smooth_normals(c->scratch, &mesh, mesh.points, normals);
        mesh.normals = normals;
        draft->made.mesh = SN_COPY(c->arena, sn_mesh, &mesh, 1);
        SN_PUSH(c->arena, c->rig->meshes, draft->made);
    }
}

static const char *const fields[] = {"name", "color", "joint", "closed", NULL};

const sn_declaration_kind sn_mesh_kind = {"mesh", fields,          SN_VALUE_REQUIRED,
                                          false,  sn_make_nothing, .complete[SN_PHASE_LAST] = complete_mesh};
