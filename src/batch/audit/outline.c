#include "batch/audit/outline.h"

#include "base/sort.h"
#include "base/text.h"
#include "engine/stamp.h"
#include "scene/hierarchy.h"
#include "scene/poses.h"

#include <string.h>

static const double BONE_TOLERANCE = 0.05, LEAST_BONE_GAP = 0.005; /* a share; metres */
static const double TRAVELLING = 0.01;                             /* of the largest of a joint's position keys */

enum { MOST_NAMED = 3 };

typedef struct joint {
    const char *name, *parent_name;
    int node, parent;
} joint;

static int by_name(const void *a, const void *b) {
    const joint *first = a, *second = b;
    int order = strcmp(first->name, second->name);
    if (order == 0) order = strcmp(first->parent_name, second->parent_name);
    return order ? order : first->node - second->node;
}

/* A clip's rest pose is often just its first frame, so such a joint's place says nothing about the skeleton. */
static bool travels(const sn_track *track) {
    double widest = 0, furthest = 0;
    for (int axis = 0; axis < 3 && track->channel == SN_CHANNEL_TRANSLATION; axis++) {
        const sn_curve *curve = track->curves[axis];
        for (int key = 0; curve && key < curve->key_count; key++) {
            widest = fmax(widest, fabs(curve->values[key] - curve->values[0]));
            furthest = fmax(furthest, fabs(curve->values[key]));
        }
    }
    return widest > TRAVELLING * furthest;
}

static const bool *travelling_nodes(sn_arena *arena, const sn_scene *scene) {
    bool *marks = SN_ARRAY(arena, bool, scene->nodes.count);
    for (int take = 0; take < scene->takes.count; take++) {
        for (int index = 0; index < scene->takes.items[take].layers.count; index++) {
            const sn_layer *layer = &scene->takes.items[take].layers.items[index];
            for (int i = 0; i < layer->tracks.count; i++)
                marks[layer->tracks.items[i].node] |= travels(&layer->tracks.items[i]);
        }
    }
    return marks;
}

/* A BVH file's End Sites become joints in other formats, and are none in either. */
static bool is_joint(const sn_scene *scene, const sn_hierarchy *tree, int node) {
    const sn_node *own = &scene->nodes.items[node];
    return own->kind == SN_NODE_JOINT && !(tree->size[node] == 1 && sn_text_ends_with_folded(own->name, "_end"));
}

sn_skeleton_outline sn_skeleton_outline_of(sn_arena *arena, const sn_scene *scene) {
    sn_hierarchy tree = sn_hierarchy_of(arena, scene);
    int *joint_above = SN_ARRAY_UNSET(arena, int, tree.count), *rank = SN_ARRAY_UNSET(arena, int, tree.count);
    joint *joints = SN_ARRAY_UNSET(arena, joint, tree.count);
    int count = 0;
    for (int place = 0; place < tree.count; place++) {
        int node = tree.order[place], parent = tree.parent[node];
        int above = joint_above[node] =
            parent == SN_NONE || is_joint(scene, &tree, parent) ? parent : joint_above[parent];
        if (!is_joint(scene, &tree, node)) continue;
        joints[count++] =
            (joint){sn_name_without_namespace(scene->nodes.items[node].name),
                    above == SN_NONE ? "" : sn_name_without_namespace(scene->nodes.items[above].name), node, above};
    }
    sn_sort(joints, (size_t)count, sizeof *joints, by_name);
    for (int i = 0; i < count; i++)
        rank[joints[i].node] = i;

    const sn_trs *rest = sn_rest_pose(arena, scene);
    const bool *travelling = travelling_nodes(arena, scene);
    const char **names = SN_ARRAY_UNSET(arena, const char *, count);
    int *parents = SN_ARRAY_UNSET(arena, int, count);
    float *bones = SN_ARRAY_UNSET(arena, float, count);
    sn_buffer text = {.arena = arena};
    sn_buffer_add_text(&text, "\n");
    for (int i = 0; i < count; i++) {
        const joint *j = &joints[i];
        names[i] = j->name;
        parents[i] = j->parent == SN_NONE ? SN_NONE : rank[j->parent];
        bool is_bone = j->parent != SN_NONE && !travelling[j->node];
        bones[i] = is_bone ? (float)fmin(sn_v3_distance(rest[j->node].position, rest[j->parent].position), 1e30) : NAN;
        sn_buffer_format(&text, "%s\t%s\n", j->name, j->parent_name);
    }
    sn_joint_set set = {sn_hash(sn_buffer_bytes(&text)), count, names, parents};
    return (sn_skeleton_outline){SN_COPY(arena, sn_joint_set, &set, 1), bones};
}

sn_joint_set *sn_joint_set_copy(sn_arena *arena, const sn_joint_set *joints) {
    sn_joint_set *copy = SN_COPY(arena, sn_joint_set, joints, 1);
    copy->parents = SN_COPY(arena, int, joints->parents, joints->count);
    copy->names = SN_ARRAY_UNSET(arena, const char *, joints->count);
    for (int i = 0; i < joints->count; i++)
        copy->names[i] = sn_text_copy(arena, joints->names[i], strlen(joints->names[i]));
    return copy;
}

static const char *parent_name(const sn_joint_set *joints, int index) {
    return joints->parents[index] == SN_NONE ? "" : joints->names[joints->parents[index]];
}

const char *sn_joint_set_difference(sn_arena *arena, const sn_joint_set *joints, const sn_joint_set *standard) {
    static const char *const verbs[] = {"lacks", "adds", "has another parent for"};
    if (joints->hash == standard->hash) return NULL;
    sn_text_list lists[SN_COUNT(verbs)] = {{0}}, *lacking = &lists[0], *added = &lists[1], *moved = &lists[2];
    int own = 0, theirs = 0;
    while (own < joints->count || theirs < standard->count) {
        int order = own == joints->count        ? 1
                    : theirs == standard->count ? -1
                                                : strcmp(joints->names[own], standard->names[theirs]);
        if (order > 0) SN_PUSH(arena, *lacking, standard->names[theirs]);
        if (order < 0) SN_PUSH(arena, *added, joints->names[own]);
        if (order == 0 && !sn_text_equal(parent_name(joints, own), parent_name(standard, theirs)))
            SN_PUSH(arena, *moved, joints->names[own]);
        own += order <= 0;
        theirs += order >= 0;
    }
    if (2 * lacking->count > standard->count && 2 * added->count > joints->count)
        return sn_text_format(arena, "is another one, of %d joints", joints->count);
    sn_buffer words = {.arena = arena};
    for (int i = 0; i < SN_COUNT(verbs); i++)
        if (lists[i].count > 0)
            sn_buffer_format(&words, "%s%s %s", words.size ? "; " : "", verbs[i],
                             sn_text_join(arena, lists[i].items, lists[i].count, MOST_NAMED));
    return sn_buffer_text(&words);
}

double sn_outline_scale(const sn_skeleton_outline *outline, const sn_skeleton_outline *standard) {
    double own = 0, theirs = 0;
    for (int i = 0; i < outline->joints->count; i++) {
        if (isnan(outline->bones[i]) || isnan(standard->bones[i])) continue;
        own += outline->bones[i];
        theirs += standard->bones[i];
    }
    return own > 0 && theirs > 0 ? own / theirs : 1;
}

const char *sn_outline_bone_difference(sn_arena *arena, const sn_skeleton_outline *outline,
                                       const sn_skeleton_outline *standard, double scale) {
    int worst = SN_NONE;
    double widest = 0;
    for (int i = 0; i < outline->joints->count; i++) {
        double gap = outline->bones[i] / scale - standard->bones[i];
        if (!(fabs(gap) > fmax(fabs(widest), fmax(LEAST_BONE_GAP, BONE_TOLERANCE * standard->bones[i])))) continue;
        widest = gap;
        worst = i;
    }
    if (worst == SN_NONE) return NULL;
    return sn_text_format(arena, "has %s %.0f mm %s its parent", outline->joints->names[worst], fabs(widest) * 1000,
                          widest > 0 ? "further from" : "nearer to");
}
