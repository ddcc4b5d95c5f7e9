#include "setpiece/simulate/roles.h"

#include "base/text.h"
#include "op/node_choice.h"
#include "setpiece/collision/bodies.h"

#include <string.h>

#define STILL 1e-6 /* metres and radians */

static bool *mark_named(const sn_sim_stage *stage, sn_text_list names, sn_error *err) {
    sn_int_list nodes = {0};
    if (!sn_choose_nodes(stage->step, stage->scene, names, stage->setup->general.sets, &nodes, err)) return NULL;
    bool *marks = SN_ARRAY(stage->step->arena, bool, stage->tree.count);
    for (int i = 0; i < nodes.count; i++)
        marks[nodes.items[i]] = true;
    return marks;
}

static void hand_down(const sn_hierarchy *tree, bool *marks) {
    for (int place = 0; place < tree->count; place++) {
        int node = tree->order[place];
        if (tree->parent[node] != SN_NONE) marks[node] |= marks[tree->parent[node]];
    }
}

bool *sn_sim_mark(const sn_sim_stage *stage, sn_text_list names, sn_error *err) {
    bool *marks = mark_named(stage, names, err);
    if (marks) hand_down(&stage->tree, marks);
    return marks;
}

bool sn_sim_seconds(const sn_sim_stage *stage, const sn_time *time, double *out, sn_error *err) {
    const sn_take *take = stage->take;
    sn_ticks ticks = 0;
    if (!time->text) return true;
    if (!sn_time_resolve(time, take, stage->scene->rate, &ticks, err)) return false;
    if (ticks < take->start)
        return sn_fail(err, SN_ERR_INPUT, "%s is before the start of take \"%s\"", time->text, take->name);
    if (ticks > take->stop)
        sn_notes_add(stage->step->notes, SN_NOTE_WARNING, "%s is past the end of the take; see --duration", time->text);
    *out = ticks >= take->stop ? HUGE_VAL : sn_ticks_to_seconds(ticks - take->start);
    return true;
}

/* As fracture leaves them: <mesh>_<nnn> under a node <mesh> that has no mesh. */
static bool is_fragment(const sn_scene *scene, const sn_node *node) {
    if (!node->mesh || node->parent == SN_NONE) return false;
    const sn_node *group = &scene->nodes.items[node->parent];
    if (group->mesh || !sn_text_starts_with(node->name, group->name)) return false;
    const char *tail = node->name + strlen(group->name);
    return tail[0] == '_' && strlen(tail) > 3 && strspn(tail + 1, "0123456789") == strlen(tail + 1);
}

static bool moves(const sn_poses *poses, int node) {
    const sn_trs *first = &poses->world[node];
    for (int frame = 1; frame < poses->frames.count; frame++) {
        const sn_trs *pose = &sn_poses_frame(poses, frame)[node];
        if (sn_v3_distance(pose->position, first->position) > STILL ||
            sn_q_angle(pose->rotation, first->rotation) > STILL)
            return true;
    }
    return false;
}

/* Such as a ground or a decal. */
static bool is_flat(const sn_mesh *mesh) {
    sn_box3 box = sn_box3_empty();
    for (int i = 0; i < mesh->point_count; i++)
        sn_box3_add(&box, sn_v3_load(mesh->points + 3 * i));
    sn_vec3 sides = sn_v3_sub(box.high, box.low);
    return fmin(sides.x, fmin(sides.y, sides.z)) <= 1e-6 * sn_v3_length(sides);
}

static void add_names(sn_arena *arena, sn_text_list *list, sn_text_list names) {
    for (int i = 0; i < names.count; i++)
        SN_PUSH(arena, *list, names.items[i]);
}

typedef struct marks {
    bool *named, *whole, *obstacle, *ignored;
    bool names_any;
} marks;

static bool mark_all(const sn_sim_stage *stage, marks *out, sn_error *err) {
    const sn_sim_setup *setup = stage->setup;
    sn_arena *arena = stage->step->arena;
    sn_text_list named = {0}, whole = {0}, ignored = {0};
    add_names(arena, &named, setup->general.all.nodes);
    add_names(arena, &ignored, setup->general.ignored);
    for (int i = 0; i < setup->rules.count; i++) {
        add_names(arena, &named, setup->rules.items[i].nodes);
        if (setup->rules.items[i].is_whole) add_names(arena, &whole, setup->rules.items[i].nodes);
    }
    for (int i = 0; i < setup->joints.count; i++) {
        SN_PUSH(arena, named, setup->joints.items[i].piece);
        if (setup->joints.items[i].cable) SN_PUSH(arena, ignored, setup->joints.items[i].cable);
    }
    out->names_any = named.count > 0;
    out->named = sn_sim_mark(stage, named, err);
    out->whole = out->named ? mark_named(stage, whole, err) : NULL;
    out->obstacle = out->whole ? sn_sim_mark(stage, setup->general.obstacles, err) : NULL;
    out->ignored = out->obstacle ? sn_sim_mark(stage, ignored, err) : NULL;
    return out->ignored;
}

bool sn_sim_cast(sn_sim_stage *stage, sn_error *err) {
    sn_arena *arena = stage->step->arena;
    const sn_node *nodes = stage->scene->nodes.items;
    int count = stage->tree.count;
    marks marked;
    if (!mark_all(stage, &marked, err)) return false;
    stage->roles = SN_ARRAY(arena, sn_sim_role, count);
    stage->is_keyed = SN_ARRAY(arena, bool, count);
    stage->is_fragment = SN_ARRAY(arena, bool, count);
    bool *is_hidden = SN_ARRAY(arena, bool, count), *encloses = SN_ARRAY(arena, bool, count), has_fragments = false;
    for (int node = 0; node < count; node++) {
        stage->is_keyed[node] = moves(&stage->keyed, node);
        stage->is_fragment[node] = is_fragment(stage->scene, &nodes[node]);
        has_fragments |= stage->is_fragment[node];
        is_hidden[node] = nodes[node].hidden;
    }
    hand_down(&stage->tree, is_hidden);
    for (int place = 0; place < count; place++) {
        int node = stage->tree.order[place], parent = nodes[node].parent;
        const sn_mesh *mesh = nodes[node].mesh;
        bool is_inside = encloses[node] = parent != SN_NONE && encloses[parent];
        if (marked.ignored[node] || sn_is_collision_node(&nodes[node]) || (is_hidden[node] && !marked.named[node]))
            continue;
        if (!sn_mesh_require_points(mesh, err)) return false;
        if (mesh && nodes[node].skin)
            sn_notes_add(stage->step->notes, SN_NOTE_INFO, "\"%s\" is skinned, so it takes no part", nodes[node].name);
        bool is_solid = mesh && mesh->face_count > 0 && !nodes[node].skin;
        bool is_usual = has_fragments ? stage->is_fragment[node] && stage->setup->general.all.nodes.count == 0
                                      : !marked.names_any && is_solid && !stage->is_keyed[node] && !is_flat(mesh);
        bool is_piece = (marked.named[node] || is_usual) && !marked.obstacle[node] && (is_solid || marked.whole[node]);
        if (is_solid) stage->roles[node] = is_inside ? SN_SIM_INSIDE : SN_SIM_OBSTACLE;
        if (is_inside || !is_piece) continue;
        stage->roles[node] = SN_SIM_PIECE;
        encloses[node] = marked.whole[node] || !marked.named[node] || stage->is_fragment[node];
    }
    return true;
}
