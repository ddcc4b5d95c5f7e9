#include "render/bones.h"

#include "base/text.h"
#include "render/palette.h"

#include <string.h>

static const double WIDEST_AT = 0.18, WIDTH_PER_LENGTH = 0.13; /* of a bone's length */
static const double THINNEST = 0.002, THICKEST = 0.021;        /* of the figure's size */
static const double BEAD_PER_WIDTH = 0.6;
enum { MOST_BEADS = 4000 }; /* in a greater crowd of joints they cost much and cannot be told apart */

static bool is_lower(char letter) {
    return letter >= 'a' && letter <= 'z';
}

/* "ik" counts only as a word of its own (foot_ik, LegIK, kneeIK.l), since it is also in "spike". */
static bool is_named_as_helper(sn_arena *arena, const char *full_name) {
    static const char *const words[] = {"pole", "target", "ctrl", "control", "effector"};
    const char *name = sn_name_without_namespace(full_name), *lower = sn_text_lower(arena, name);
    for (int i = 0; i < SN_COUNT(words); i++)
        if (strstr(lower, words[i])) return true;
    for (const char *at = strstr(lower, "ik"); at; at = strstr(at + 1, "ik"))
        if ((at == lower || !is_lower(at[-1]) || !is_lower(name[at - lower])) && !is_lower(at[2])) return true;
    return false;
}

static void drop_all(bool *drawn, const sn_int_list *nodes) {
    for (int i = 0; i < nodes->count; i++)
        drawn[nodes->items[i]] = false;
}

/* What hangs on the character's rig outside its hips and limbs is a root or a control. */
static void drop_rigging(const sn_figure *figure, bool *drawn) {
    const sn_hierarchy *tree = &figure->tree;
    const sn_joint_map *joints = &figure->character->joints;
    int top = joints->hips;
    while (tree->parent[top] != SN_NONE && figure->scene->nodes.items[tree->parent[top]].kind == SN_NODE_JOINT)
        top = tree->parent[top];
    for (int node = 0; node < tree->count; node++)
        if (sn_hierarchy_contains(tree, top, node) && !sn_hierarchy_contains(tree, joints->hips, node) &&
            sn_figure_side(figure, node) == SN_NONE)
            drawn[node] = false;
    const sn_limb *limbs[] = {&joints->arms[0], &joints->arms[1], &joints->legs[0], &joints->legs[1]};
    for (int i = 0; i < SN_COUNT(limbs); i++) {
        drop_all(drawn, &limbs[i]->upper_twists);
        drop_all(drawn, &limbs[i]->lower_twists);
    }
}

/* From the leaves up, so that a joint that only has a helper's name stays for the sake of those below it. */
static void drop_named_helpers(sn_arena *arena, const sn_figure *figure, bool *drawn) {
    const sn_hierarchy *tree = &figure->tree;
    bool *carries_joints = SN_ARRAY(arena, bool, tree->count);
    for (int place = tree->count - 1; place >= 0; place--) {
        int node = tree->order[place], parent = tree->parent[node];
        if (drawn[node] && !carries_joints[node] && is_named_as_helper(arena, figure->scene->nodes.items[node].name))
            drawn[node] = false;
        if (parent != SN_NONE && (drawn[node] || carries_joints[node])) carries_joints[parent] = true;
    }
}

static bool *choose_nodes(sn_arena *arena, const sn_figure *figure) {
    const sn_scene *scene = figure->scene;
    bool *drawn = SN_ARRAY(arena, bool, scene->nodes.count), is_bare = true;
    for (int node = 0; node < scene->nodes.count; node++)
        is_bare = is_bare && scene->nodes.items[node].kind == SN_NODE_PLAIN && !scene->nodes.items[node].mesh;
    for (int node = 0; node < scene->nodes.count; node++)
        drawn[node] = is_bare || scene->nodes.items[node].kind != SN_NODE_PLAIN;
    if (figure->character) drop_rigging(figure, drawn);
    if (!is_bare) drop_named_helpers(arena, figure, drawn);
    return drawn;
}

sn_bones sn_bones_of(sn_arena *arena, const sn_figure *figure) {
    const sn_hierarchy *tree = &figure->tree;
    const bool *drawn = choose_nodes(arena, figure);
    const sn_finish *sided[] = {sn_side_finish(arena, SN_LEFT), sn_side_finish(arena, SN_RIGHT)};
    const sn_finish *unsided = sn_side_finish(arena, SN_NONE);
    int *nearest_drawn = SN_ARRAY(arena, int, tree->count);
    sn_bones bones = {0};
    for (int place = 0; place < tree->count; place++) {
        int node = tree->order[place];
        int above = tree->parent[node] == SN_NONE ? SN_NONE : nearest_drawn[tree->parent[node]];
        nearest_drawn[node] = drawn[node] ? node : above;
        if (!drawn[node]) continue;
        int from = above == SN_NONE ? node : above, side = sn_figure_side(figure, from);
        SN_PUSH(arena, bones, (sn_bone){from, node, side == SN_NONE ? unsided : sided[side]});
    }
    return bones;
}

/* Two pyramids on one square, whose corners lie at `waist` plus and minus each spoke. */
static void add_spindle(sn_arena *arena, const sn_vec3 ends[2], sn_vec3 waist, const sn_vec3 spokes[2],
                        const sn_finish *finish, sn_facets *out) {
    const sn_vec3 square[] = {sn_v3_add(waist, spokes[0]), sn_v3_add(waist, spokes[1]), sn_v3_sub(waist, spokes[0]),
                              sn_v3_sub(waist, spokes[1])};
    for (int end = 0; end < 2; end++)
        for (int i = 0; i < SN_COUNT(square); i++)
            SN_PUSH(arena, *out, sn_flat_facet(ends[end], square[i], square[(i + 1) % SN_COUNT(square)], finish));
}

/* A coarse ball, which normals from its centre shade as a round one. */
static void add_bead(sn_arena *arena, sn_vec3 center, double radius, const sn_finish *finish, sn_facets *out) {
    enum { AROUND = 8, DOWN = 4 };
    sn_vec3 normals[DOWN + 1][AROUND + 1];
    for (int row = 0; row <= DOWN; row++)
        for (int column = 0; column <= AROUND; column++) {
            double tilt = SN_PI * row / DOWN, turn = 2 * SN_PI * column / AROUND;
            normals[row][column] = sn_v3(sn_sin(tilt) * sn_cos(turn), sn_cos(tilt), sn_sin(tilt) * sn_sin(turn));
        }
    for (int i = 0; i < 2 * DOWN * AROUND; i++) {
        int half = i % 2, column = i / 2 % AROUND, row = i / 2 / AROUND;
        const sn_vec3 corners[] = {normals[row][column], normals[row + half][column + 1 - half],
                                   normals[row + 1][column + 1]};
        sn_facet facet = {.finish = finish};
        for (int k = 0; k < 3; k++) {
            sn_v3_store(facet.points[k], sn_v3_add_scaled(center, corners[k], radius));
            sn_v3_store(facet.normals[k], corners[k]);
        }
        SN_PUSH(arena, *out, facet);
    }
}

/* A direction across the bone that turns with its joint, so that roll shows. */
static sn_vec3 across_bone(const sn_affine *joint, sn_vec3 along) {
    const double clearly_across = 0.6; /* at least two of three axes at right angles pass this */
    for (int axis = 0; axis < 3; axis++) {
        sn_vec3 across = sn_v3_reject(sn_v3_unit(joint->axes[axis]), along);
        if (sn_v3_length(across) > clearly_across) return sn_v3_unit(across);
    }
    return sn_v3_perpendicular(along);
}

void sn_bones_add_facets(sn_arena *arena, const sn_bones *bones, const sn_figure *figure, double size, sn_facets *out) {
    for (int i = 0; i < bones->count; i++) {
        const sn_bone *bone = &bones->items[i];
        if (figure->is_absent[bone->to]) continue;
        const sn_vec3 ends[] = {figure->world[bone->from].origin, figure->world[bone->to].origin};
        double length = sn_v3_distance(ends[0], ends[1]);
        double width = bone->from == bone->to ? THICKEST * size
                                              : sn_clamp(length * WIDTH_PER_LENGTH, THINNEST * size, THICKEST * size);
        if (bones->count <= MOST_BEADS && figure->scene->nodes.items[bone->to].kind != SN_NODE_TIP)
            add_bead(arena, ends[1], width * BEAD_PER_WIDTH, bone->finish, out);
        if (!(length > 0)) continue;
        sn_vec3 along = sn_v3_direction(ends[0], ends[1]);
        sn_vec3 spoke = sn_v3_scale(across_bone(&figure->world[bone->from], along), width);
        add_spindle(arena, ends, sn_v3_lerp(ends[0], ends[1], WIDEST_AT), (sn_vec3[]){spoke, sn_v3_cross(along, spoke)},
                    bone->finish, out);
    }
}
