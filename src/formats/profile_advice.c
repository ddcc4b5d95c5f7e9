#include "formats/profile.h"

#include "base/map.h"
#include "base/text.h"
#include "formats/bvh/bvh.h"
#include "formats/gltf/gltf.h"
#include "scene/hierarchy.h"
#include "scene/track_edit.h"

#include <string.h>

enum { MOST_NAMES = 4 };

static const double SAME_SCALE = 1e-3, SAME_FRAME = 1e-3;

typedef struct adviser {
    sn_arena *arena;
    const sn_profile *profile;
    const sn_scene *scene;
    sn_hierarchy tree;
    sn_notes *notes;
    sn_text_list culprits; /* of the warning that is being worked out */
} adviser;

static void blame(adviser *work, const char *name) {
    SN_PUSH(work->arena, work->culprits, sn_text_format(work->arena, "\"%s\"", name));
}

static void warn(adviser *work, const char *complaint) {
    if (work->culprits.count > 0)
        sn_notes_add(work->notes, SN_NOTE_WARNING, "%s %s: %s", work->profile->title, complaint,
                     sn_text_join(work->arena, work->culprits.items, work->culprits.count, MOST_NAMES));
    work->culprits.count = 0;
}

static bool is_joint(const adviser *work, int node) {
    return work->scene->nodes.items[node].kind != SN_NODE_PLAIN;
}

static const char *name_as_seen(const adviser *work, int node) {
    const char *name = work->scene->nodes.items[node].name;
    return work->profile->folds_names ? sn_text_lower(work->arena, sn_name_without_namespace(name)) : name;
}

static void check_clashes(adviser *work) {
    const sn_node *nodes = work->scene->nodes.items;
    sn_map first_named = {0};
    for (int node = 0; node < work->tree.count; node++) {
        const char *name = name_as_seen(work, node);
        int other = sn_map_get_text(&first_named, name);
        if (other != SN_NONE && (is_joint(work, node) || is_joint(work, other)))
            blame(work, sn_text_format(work->arena, "%s\" and \"%s", nodes[other].name, nodes[node].name));
        if (other == SN_NONE || is_joint(work, node)) sn_map_put_text(work->arena, &first_named, name, node);
    }
    warn(work, work->profile->folds_names
                   ? "ignores namespaces and letter case, and renames a joint whose name is taken"
                   : "renames a joint whose name is taken");
}

static bool is_kept(const sn_profile *profile, const char *name) {
    if (profile->changed_signs) return !strpbrk(name, profile->changed_signs);
    for (const char *at = name; *at; at++) {
        bool is_letter = sn_ascii_lower(*at) >= 'a' && sn_ascii_lower(*at) <= 'z';
        if (!is_letter && *at != '_' && *at != ':' && !(sn_ascii_is_digit(*at) && at > name)) return false;
    }
    return true;
}

static bool has_import_suffix(const char *name) {
    static const char *const suffixes[] = {"noimp",   "col",     "convcol", "colonly", "convcolonly", "occ",
                                           "occonly", "navmesh", "vehicle", "wheel",   "rigid"};
    for (int i = 0; i < SN_COUNT(suffixes); i++) {
        size_t length = strlen(name), suffix = strlen(suffixes[i]);
        if (length > suffix && strchr("-_$", name[length - suffix - 1]) && sn_text_ends_with_folded(name, suffixes[i]))
            return true;
    }
    return false;
}

static void check_spelling(adviser *work) {
    const sn_node *nodes = work->scene->nodes.items;
    for (int node = 0; node < work->tree.count; node++)
        if (is_joint(work, node) && !is_kept(work->profile, name_as_seen(work, node))) blame(work, nodes[node].name);
    warn(work, "changes some of the signs in these joints' names");
    for (int node = 0; node < work->tree.count && work->profile->obeys_name_suffixes; node++)
        if (!is_joint(work, node) && has_import_suffix(nodes[node].name)) blame(work, nodes[node].name);
    warn(work, "takes the end of these names as an order to make another kind of node");
}

static void check_roots(adviser *work) {
    const sn_hierarchy *tree = &work->tree;
    const bool *holds_joints = sn_joints_and_ancestors(work->arena, work->scene);
    for (int node = 0; node < tree->count; node++)
        if (holds_joints[node] && tree->parent[node] == SN_NONE && !is_joint(work, node))
            blame(work, work->scene->nodes.items[node].name);
    warn(work, "takes the nodes above a skeleton for bones");
    for (int node = 0; node < tree->count; node++)
        if (holds_joints[node] && tree->parent[node] == SN_NONE) blame(work, work->scene->nodes.items[node].name);
    if (work->culprits.count == 1) work->culprits.count = 0;
    warn(work, "wants one skeleton in a file, and this has several roots");
}

static void check_scales(adviser *work) {
    const sn_node *nodes = work->scene->nodes.items;
    const unsigned char *moves = sn_scene_moving_channels(work->arena, work->scene);
    for (int node = 0; node < work->tree.count; node++) {
        sn_vec3 scale = nodes[node].transform.scale;
        bool is_uneven = fabs(scale.x - scale.y) + fabs(scale.x - scale.z) > SAME_SCALE * fabs(scale.x);
        bool is_scaled = moves[node] & SN_MOVES_SCALE || sn_v3_distance(scale, sn_v3(1, 1, 1)) > SAME_SCALE,
             matters = false;
        for (int child = work->tree.first_child[node]; child != SN_NONE; child = work->tree.next_sibling[child])
            matters |= nodes[child].kind == SN_NODE_JOINT &&
                       (is_uneven || (is_scaled && nodes[child].transform.inherit == SN_INHERIT_NO_SCALE));
        if (matters) blame(work, nodes[node].name);
    }
    warn(work, "may distort the joints below an uneven or compensated scale");
}

static void check_influences(adviser *work) {
    for (int index = 0; index < work->tree.count; index++) {
        const sn_node *node = &work->scene->nodes.items[index];
        const int *starts = node->mesh && node->skin ? node->mesh->influence_starts : NULL;
        int most = 0;
        for (int point = 0; starts && point < node->mesh->point_count; point++)
            most = SN_MAX(most, starts[point + 1] - starts[point]);
        if (most > work->profile->most_influences) blame(work, node->name);
    }
    warn(work, sn_text_format(work->arena, "keeps %d skin weights for a point by default, and these meshes have more",
                              work->profile->most_influences));
}

static void check_takes(adviser *work) {
    const sn_scene *scene = work->scene;
    for (int i = 0; i < scene->takes.count && work->profile->needs_whole_frames; i++) {
        double frames = sn_ticks_to_frames(scene->rate, scene->takes.items[i].stop - scene->takes.items[i].start);
        if (fabs(frames - round(frames)) > SAME_FRAME) blame(work, scene->takes.items[i].name);
    }
    warn(work, "refuses a take that ends between frames, which `sinew bake` mends");
    for (int i = 0; i < scene->takes.count && scene->takes.count > 1 && work->profile->takes_one_take; i++)
        blame(work, scene->takes.items[i].name);
    warn(work, "imports one take at a time, and `sinew export` writes a file for each");
}

void sn_profile_advise(const sn_profile *profile, const sn_format *format, const sn_scene *scene, sn_notes *notes) {
    sn_arena *scratch = sn_arena_child(scene->arena);
    adviser work = {scratch, profile, scene, sn_hierarchy_of(scratch, scene), notes};
    if ((format == &sn_gltf_format && !profile->opens_gltf) || (format == &sn_bvh_format && !profile->opens_bvh))
        sn_notes_add(notes, SN_NOTE_WARNING, "%s opens %s only with a plug-in; save as FBX", profile->title,
                     format->name);
    check_clashes(&work);
    check_spelling(&work);
    if (profile->wants_one_root) check_roots(&work);
    if (profile->is_engine) check_scales(&work);
    if (profile->most_influences) check_influences(&work);
    check_takes(&work);
    sn_arena_free(scratch);
}
