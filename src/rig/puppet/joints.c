/* Binds a rig's joints to a scene's nodes. */
#include "rig/puppet/puppet.h"

#include "base/text.h"
#include "scene/hierarchy.h"
#include "scene/poses.h"
#include "scene/sampler.h"

enum { MOST_NAMES = 8 };

static const double OTHER_SKELETON = 0.1; /* bones that miss the rig's by this share of their length, on the whole */

const char *sn_name_prefix(sn_arena *arena, const char *name) {
    return sn_text_copy(arena, name, (size_t)(sn_name_without_namespace(name) - name));
}

const char **sn_binding_names(sn_arena *arena, const sn_scene *scene) {
    sn_hierarchy tree = sn_hierarchy_of(arena, scene);
    const char **names = SN_ARRAY(arena, const char *, tree.count);
    sn_map uses = {0};
    for (int turn = 0; turn < 2 * tree.count; turn++) {
        int index = tree.order[turn % tree.count];
        const sn_node *node = &scene->nodes.items[index];
        if ((node->kind == SN_NODE_JOINT) != (turn < tree.count)) continue;
        const char *name = sn_text_valid(arena, node->name);
        int number = SN_MAX(sn_map_get_text(&uses, name), 0) + 1;
        sn_map_put_text(arena, &uses, name, number);
        names[index] = number == 1 && *name ? name : sn_text_format(arena, "%s#%d", name, number);
    }
    return names;
}

/* The namespaces that hold nodes named like the rig's joints. */
typedef struct census {
    sn_text_list prefixes;
    int *counts;
    int best;
    sn_text_list rivals; /* those with about as many as the best, itself included */
} census;

static census take_census(sn_arena *arena, const sn_rig *rig, const char **names, int count) {
    census found = {.counts = SN_ARRAY(arena, int, count)};
    SN_RESERVE(arena, found.prefixes, 1);
    sn_map wanted = {0}, places = {0};
    for (int i = 0; i < rig->nodes.count; i++)
        if (rig->nodes.items[i].kind == SN_RIG_JOINT)
            sn_map_put_text(arena, &wanted, sn_name_without_namespace(rig->nodes.items[i].name), i);
    for (int node = 0; node < count; node++) {
        if (sn_map_get_text(&wanted, sn_name_without_namespace(names[node])) == SN_NONE) continue;
        const char *prefix = sn_name_prefix(arena, names[node]);
        if (sn_map_get_text(&places, prefix) == SN_NONE) {
            sn_map_put_text(arena, &places, prefix, found.prefixes.count);
            SN_PUSH(arena, found.prefixes, prefix);
        }
        int place = sn_map_get_text(&places, prefix);
        if (++found.counts[place] > found.counts[found.best]) found.best = place;
    }
    for (int i = 0; i < found.prefixes.count; i++)
        if (2 * found.counts[i] > found.counts[found.best])
            SN_PUSH(arena, found.rivals, *found.prefixes.items[i] ? found.prefixes.items[i] : ":");
    return found;
}

static bool find_joints(sn_arena *arena, sn_puppet *puppet, bool keeps_apart, sn_error *err) {
    int count = puppet->scene->nodes.count;
    const char **names = sn_binding_names(arena, puppet->scene);
    census found = take_census(arena, puppet->rig, names, count);
    if (!puppet->prefix && found.rivals.count > 1)
        return sn_fail(err, SN_ERR_INPUT, "the rig fits more than one character; choose with --character from %s",
                       sn_text_join(arena, found.rivals.items, found.rivals.count, MOST_NAMES));
    if (!puppet->prefix)
        puppet->prefix =
            sn_text_format(puppet->scene->arena, "%s", found.rivals.count ? found.prefixes.items[found.best] : "");
    /* Part of a lone skeleton may lie in another namespace, as a root that was added later does. */
    bool may_stray =
        !keeps_apart && found.rivals.count == 1 && sn_text_equal(found.prefixes.items[found.best], puppet->prefix);
    sn_map by_name = {0}, by_bare_name = {0};
    for (int node = count - 1; node >= 0; node--) {
        sn_map_put_text(arena, &by_name, names[node], node);
        sn_map_put_text(arena, &by_bare_name, sn_name_without_namespace(names[node]), node);
    }
    bool *is_taken = SN_ARRAY(arena, bool, count);
    for (int i = 0; i < puppet->rig->nodes.count; i++) {
        const char *name = puppet->rig->nodes.items[i].name, *bare = sn_name_without_namespace(name);
        if (puppet->rig->nodes.items[i].kind != SN_RIG_JOINT) continue;
        int node = bare != name && !keeps_apart ? sn_map_get_text(&by_name, name) : SN_NONE;
        if (node == SN_NONE) node = sn_map_get_text(&by_name, sn_text_format(arena, "%s%s", puppet->prefix, bare));
        if (node == SN_NONE && may_stray) node = sn_map_get_text(&by_bare_name, bare);
        if (node == SN_NONE || is_taken[node]) continue;
        is_taken[node] = true;
        puppet->parts[i].node = node;
    }
    return true;
}

static int joint_above(const sn_rig *rig, int node) {
    do
        node = rig->nodes.items[node].parent;
    while (node != SN_NONE && rig->nodes.items[node].kind != SN_RIG_JOINT);
    return node;
}

/* How far the scene's bones miss the rig's, as a share of their length, if the rig's joint axes are the scene's after
 * `turn`. A chain along one axis leaves the roll open, which the rest pose then settles. */
static double misfit(const sn_puppet *puppet, const sn_trs *pose, const sn_trs *rests, sn_quat turn) {
    static const double WEIGHT_OF_POSE = 1e-3;
    double miss = 0, length = 0, angle = 0;
    int count = 0;
    for (int i = 0; i < puppet->rig->nodes.count; i++) {
        int node = puppet->parts[i].node, above = joint_above(puppet->rig, i);
        if (node == SN_NONE || puppet->rig->nodes.items[i].kind != SN_RIG_JOINT) continue;
        angle += sn_q_angle(sn_q_mul(pose[node].rotation, turn), rests[i].rotation);
        count++;
        if (above == SN_NONE || puppet->parts[above].node == SN_NONE) continue;
        const sn_trs *parent = &pose[puppet->parts[above].node];
        sn_vec3 bone = sn_q_unrotate(rests[above].rotation, sn_v3_sub(rests[i].position, rests[above].position));
        sn_vec3 found =
            sn_q_unrotate(sn_q_mul(parent->rotation, turn), sn_v3_sub(pose[node].position, parent->position));
        miss += fmin(sn_v3_distance(bone, found), sn_v3_length(bone) / 2);
        length += sn_v3_length(bone);
    }
    return (length > 0 ? miss / length : 0) + (count > 0 ? WEIGHT_OF_POSE * angle / count : 0);
}

/* A file that was converted to other axes has those of its joints relabelled too, by quarter turns. */
static sn_quat find_turn(sn_arena *arena, const sn_puppet *puppet, const sn_rig_state *state, sn_notes *notes) {
    enum { QUARTERS = 4, QUARTER = 90 };
    static const double CLEARLY = 1e-9;
    const sn_trs *pose = sn_rest_pose(arena, puppet->scene);
    sn_trs *rests = SN_ARRAY_UNSET(arena, sn_trs, puppet->rig->nodes.count);
    for (int i = 0; i < puppet->rig->nodes.count; i++)
        rests[i] = sn_affine_to_trs(sn_rig_world(state, i));
    sn_quat best = sn_affine_to_trs(&puppet->to_scene).rotation;
    double least = misfit(puppet, pose, rests, best);
    for (int i = 0; i < QUARTERS * QUARTERS * QUARTERS; i++) {
        int x = i % QUARTERS, y = i / QUARTERS % QUARTERS, z = i / QUARTERS / QUARTERS;
        sn_quat turn = sn_euler_to_quat(sn_v3_scale(sn_v3(x, y, z), QUARTER), SN_XYZ);
        double found = misfit(puppet, pose, rests, turn);
        if (found >= least - CLEARLY) continue;
        least = found;
        best = turn;
    }
    if (least > OTHER_SKELETON)
        sn_notes_add(notes, SN_NOTE_WARNING,
                     "the skeleton's bone lengths or joint axes are not those of the rig; build a rig for it, or "
                     "retarget the clip first");
    return best;
}

static double size_of(const sn_affine *matrix) {
    return sn_cbrt(sn_affine_determinant(matrix));
}

/* Whatever scale a joint has at rest in the scene counts as the one that it has in the rig. */
void sn_puppet_fit(sn_puppet *puppet, const sn_rig_state *state, sn_notes *notes) {
    sn_arena *arena = sn_arena_child(puppet->scene->arena);
    sn_quat turn = find_turn(arena, puppet, state, notes);
    const sn_affine *world = sn_scene_rest_world(arena, puppet->scene);
    double unit = size_of(&puppet->to_scene);
    for (int i = 0; i < puppet->rig->nodes.count; i++) {
        sn_puppet_part *part = &puppet->parts[i];
        if (puppet->rig->nodes.items[i].kind != SN_RIG_JOINT) continue;
        double ratio = part->node == SN_NONE ? 1 : size_of(sn_rig_world(state, i)) / size_of(&world[part->node]);
        double size = unit * (isnormal(ratio) ? ratio : 1);
        part->fit = sn_affine_from_trs(&(sn_trs){.rotation = turn, .scale = sn_v3(size, size, size)});
    }
    sn_arena_free(arena);
}

static void add_missing_joints(sn_arena *arena, sn_puppet *puppet) {
    sn_scene *scene = puppet->scene;
    const sn_rig *rig = puppet->rig;
    for (int i = 0; i < rig->nodes.count; i++) {
        const char *name = rig->nodes.items[i].name;
        puppet->parts[i].is_new = rig->nodes.items[i].kind == SN_RIG_JOINT && puppet->parts[i].node == SN_NONE;
        if (!puppet->parts[i].is_new) continue;
        if (*puppet->prefix)
            name = sn_text_format(scene->arena, "%s%s", puppet->prefix, sn_name_without_namespace(name));
        puppet->parts[i].node = sn_scene_add_node(scene, name, SN_NONE, SN_NODE_JOINT);
    }
    sn_trs *pose = SN_ARRAY(arena, sn_trs, scene->nodes.count);
    unsigned char *channels = SN_ARRAY(arena, unsigned char, scene->nodes.count);
    sn_trs *shown = sn_rest_pose(arena, scene);
    for (int i = 0; i < rig->nodes.count; i++) {
        const sn_puppet_part *part = &puppet->parts[i];
        if (!part->is_new) continue;
        int above = joint_above(rig, i), known = above;
        if (above != SN_NONE) scene->nodes.items[part->node].parent = puppet->parts[above].node;
        sn_affine unfit = sn_affine_inverse(&part->fit), world = sn_affine_mul(&rig->nodes.items[i].rest, &unfit);
        while (known != SN_NONE && puppet->parts[known].is_new)
            known = joint_above(rig, known);
        /* The scene may rest in another pose than the rig. */
        if (known != SN_NONE) {
            sn_affine at = sn_affine_from_trs(&shown[puppet->parts[known].node]);
            sn_affine from_rest = sn_affine_inverse(&rig->nodes.items[known].rest);
            at = sn_affine_mul(&at, &puppet->parts[known].fit);
            world = sn_affine_mul(&from_rest, &world);
            world = sn_affine_mul(&at, &world);
        }
        pose[part->node] = sn_affine_to_trs(&world);
        channels[part->node] = SN_COMMIT_ALL;
    }
    sn_rest_pose_commit(scene, pose, channels);
}

bool sn_puppet_bind(sn_scene *scene, const sn_rig *rig, const sn_rig_request *request, const char *prefix,
                    bool keeps_apart, sn_notes *notes, sn_puppet *out, sn_error *err) {
    *out = (sn_puppet){scene, rig, *request, prefix, sn_space_to_canonical(&scene->space), .group = SN_NONE};
    out->to_scene = sn_affine_inverse(&out->to_rig);
    out->parts = SN_ARRAY(scene->arena, sn_puppet_part, rig->nodes.count);
    out->properties = SN_ARRAY(scene->arena, int, rig->attributes.count);
    for (int i = 0; i < rig->nodes.count; i++)
        out->parts[i] = (sn_puppet_part){SN_NONE,           .frame = SN_NONE,  .holder = SN_NONE,
                                         .anchor = SN_NONE, .marker = SN_NONE, .attached = SN_NONE};
    sn_arena *scratch = sn_arena_child(scene->arena);
    bool found = find_joints(scratch, out, keeps_apart, err);
    if (found) {
        sn_rig_state at_rest = sn_rig_state_new(scratch, rig);
        sn_puppet_fit(out, &at_rest, keeps_apart ? NULL : notes);
        add_missing_joints(scratch, out);
        found = sn_hierarchy_check(scratch, scene, err) && sn_puppet_add_meshes(out, notes, err);
    }
    sn_arena_free(scratch);
    return found;
}
