#include "render/figure.h"

#include "base/text.h"

#include <string.h>

static sn_int_list switched_nodes(sn_arena *arena, const sn_take *take) {
    sn_int_list nodes = {0};
    for (int i = 0; take && i < take->layers.count; i++)
        for (int k = 0; k < take->layers.items[i].tracks.count; k++) {
            const sn_track *track = &take->layers.items[i].tracks.items[k];
            if (track->channel == SN_CHANNEL_VISIBILITY) SN_PUSH(arena, nodes, track->node);
        }
    return nodes;
}

static void find_absent(sn_figure *figure) {
    const sn_hierarchy *tree = &figure->tree;
    memset(figure->is_absent, 0, (size_t)tree->count * sizeof *figure->is_absent);
    for (const int *node = figure->switched.items; node && node < figure->switched.items + figure->switched.count;
         node++)
        figure->is_absent[*node] =
            sn_sampler_value(figure->sampler, figure->time, *node, SN_CHANNEL_VISIBILITY, 0).x == 0;
    for (const int *node = tree->order; node < tree->order + tree->count; node++)
        if (tree->parent[*node] != SN_NONE && figure->is_absent[tree->parent[*node]]) figure->is_absent[*node] = true;
}

sn_figure sn_figure_new(sn_arena *arena, const sn_scene *scene, const sn_take *take, const sn_character *character) {
    sn_figure figure = {.scene = scene,
                        .take = take,
                        .character = character,
                        .tree = sn_hierarchy_of(arena, scene),
                        .sampler = sn_sampler_new(arena, scene, take),
                        .world = SN_ARRAY(arena, sn_affine, scene->nodes.count),
                        .switched = switched_nodes(arena, take),
                        .is_absent = SN_ARRAY(arena, bool, scene->nodes.count)};
    sn_trs upright = sn_trs_identity();
    if (character) upright.rotation = character->upright;
    sn_affine turn = sn_affine_from_trs(&upright), to_canonical = sn_space_to_canonical(&scene->space);
    figure.to_stage = sn_affine_mul(&turn, &to_canonical);
    sn_figure_pose(&figure, take ? take->start : 0);
    return figure;
}

void sn_figure_pose(sn_figure *figure, sn_ticks time) {
    figure->time = time;
    sn_sampler_world(figure->sampler, time, figure->world);
    for (int node = 0; node < figure->scene->nodes.count; node++)
        figure->world[node] = sn_affine_mul(&figure->to_stage, &figure->world[node]);
    if (figure->switched.count > 0) find_absent(figure);
}

static bool limb_contains(const sn_figure *figure, const sn_limb *limb, int node) {
    const int joints[] = {limb->collar, limb->upper, limb->middle, limb->end};
    for (int i = 0; i < SN_COUNT(joints); i++)
        if (joints[i] != SN_NONE && sn_hierarchy_contains(&figure->tree, joints[i], node)) return true;
    return false;
}

int sn_side_named(const char *name) {
    return sn_text_starts_with(name, "Left") ? SN_LEFT : sn_text_starts_with(name, "Right") ? SN_RIGHT : SN_NONE;
}

int sn_figure_side(const sn_figure *figure, int node) {
    if (!figure->character) return SN_NONE;
    const sn_joint_map *joints = &figure->character->joints;
    for (int side = SN_LEFT; side <= SN_RIGHT; side++)
        if (limb_contains(figure, &joints->arms[side], node) || limb_contains(figure, &joints->legs[side], node))
            return side;
    for (int i = 0; i < joints->more_legs.count; i++)
        if (limb_contains(figure, &joints->more_legs.items[i].joints, node))
            return sn_side_named(joints->more_legs.items[i].name);
    return SN_NONE;
}

sn_vec3 sn_figure_heading(const sn_figure *figure) {
    if (!figure->character) return sn_v3(0, 0, 0);
    const sn_limb *legs = figure->character->joints.legs;
    sn_vec3 leftwards =
        sn_v3_sub(figure->world[legs[SN_LEFT].upper].origin, figure->world[legs[SN_RIGHT].upper].origin);
    return sn_v3_cross(leftwards, sn_v3(0, 1, 0));
}

sn_sole sn_figure_sole(const sn_figure *figure, const sn_leg *leg) {
    const sn_sole *sole = &leg->sole;
    sn_trs foot = sn_affine_to_trs(&figure->world[leg->joints.end]);
    return (sn_sole){.heel = sn_v3_add(foot.position, sn_q_rotate(foot.rotation, sole->heel)),
                     .ball = sn_v3_add(foot.position, sn_q_rotate(foot.rotation, sole->ball))};
}
