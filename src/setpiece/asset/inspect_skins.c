#include "setpiece/asset/inspection.h"

#include "base/sort.h"
#include "setpiece/shapes.h"

int sn_nearest_joint(const sn_scene *scene, const sn_affine *rest, const sn_skin *skin, sn_vec3 point) {
    int nearest = SN_NONE;
    double least = HUGE_VAL;
    for (int i = 0; i < (skin ? skin->joint_count : scene->nodes.count); i++) {
        int node = skin ? skin->joints[i].node : i;
        double distance = sn_v3_distance(rest[node].origin, point);
        if (distance >= least || (!skin && scene->nodes.items[node].kind != SN_NODE_JOINT)) continue;
        least = distance;
        nearest = i;
    }
    return nearest;
}

static int by_falling_weight(const void *left, const void *right) {
    const sn_influence *a = left, *b = right;
    return a->weight != b->weight ? (a->weight < b->weight) - (a->weight > b->weight) : a->joint - b->joint;
}

static int influence_count(const sn_mesh *mesh, int point) {
    int count = 0;
    for (int i = mesh->influence_starts ? mesh->influence_starts[point] : 0;
         mesh->influence_starts && i < mesh->influence_starts[point + 1]; i++)
        count += mesh->influences[i].weight > 0;
    return count;
}

static void mend_weights(sn_inspection *in, int index, const sn_affine *rest, bool binds, bool prunes) {
    sn_arena *arena = in->step->arena;
    sn_node *node = &in->scene->nodes.items[index];
    sn_mesh *mesh = SN_COPY(arena, sn_mesh, node->mesh, 1);
    sn_affine geometric = sn_affine_from_trs(&node->geometric), world = sn_affine_mul(&rest[index], &geometric);
    int *starts = SN_ARRAY(arena, int, mesh->point_count + 1), most = in->rules->budgets[SN_BUDGET_INFLUENCES];
    SN_LIST(sn_influence) all = {0};
    SN_RESERVE(arena, all, mesh->point_count + 1);
    for (int point = 0; point < mesh->point_count; point++) {
        int first = all.count, count = influence_count(mesh, point);
        for (int i = count ? mesh->influence_starts[point] : 0; count && i < mesh->influence_starts[point + 1]; i++)
            if (mesh->influences[i].weight > 0) SN_PUSH(arena, all, mesh->influences[i]);
        if (count == 0 && binds) {
            sn_vec3 place = sn_affine_point(&world, sn_v3_load(mesh->points + 3 * point));
            SN_PUSH(arena, all, (sn_influence){sn_nearest_joint(in->scene, rest, node->skin, place), 1});
        } else if (count > most && prunes) {
            sn_sort(all.items + first, (size_t)count, sizeof *all.items, by_falling_weight);
            all.count = first + most;
            float total = 0;
            for (int i = first; i < all.count; i++)
                total += all.items[i].weight;
            for (int i = first; i < all.count; i++)
                all.items[i].weight /= total;
        }
        starts[point + 1] = all.count;
    }
    mesh->influence_starts = starts;
    mesh->influences = all.items;
    node->mesh = mesh;
}

void sn_inspect_skins(sn_inspection *in) {
    const sn_affine *rest = sn_canonical_rest(in->step->arena, in->scene);
    int most = in->rules->budgets[SN_BUDGET_INFLUENCES];
    for (int index = 0; index < in->scene->nodes.count; index++) {
        const sn_node *node = &in->scene->nodes.items[index];
        if (!node->mesh || !node->skin || node->skin->joint_count == 0) continue;
        int unbound = 0, crowded = 0;
        for (int point = 0; point < node->mesh->point_count; point++) {
            unbound += influence_count(node->mesh, point) == 0;
            crowded += influence_count(node->mesh, point) > most;
        }
        bool binds = unbound && sn_find_fault(in, SN_RULE_UNBOUND_VERTICES, "binds each to its nearest joint",
                                              "%d vertices of \"%s\" are bound to no joint", unbound, node->name);
        bool prunes =
            crowded && sn_find_fault(in, SN_RULE_INFLUENCES, "keeps the strongest",
                                     "%d vertices of \"%s\" follow more than %d joints", crowded, node->name, most);
        if (binds || prunes) mend_weights(in, index, rest, binds, prunes);
    }
}
