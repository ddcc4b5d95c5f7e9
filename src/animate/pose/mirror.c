/* character/symmetry.h gives a node the world rotation (half turn) * (twin's) * flip. The half turn cancels between a
 * node and its parent, which leaves (parent's flip)^-1 * (twin's local rotation) * flip. */
#include "animate/pose/mirror.h"

#include "animate/sides.h"
#include "base/text.h"

/* One node's knobs. */
typedef struct panel {
    sn_knob_list knobs;
    const int *twins; /* of their names */
    sn_map by_name, by_key;
} panel;

struct sn_pose_mirror {
    const sn_desk *desk;
    sn_symmetry symmetry;
    sn_quat scene_turn; /* the half turn about the plane's normal, in the scene's axes */
    panel *panels;
};

sn_pose_mirror *sn_pose_mirror_new(const sn_desk *desk) {
    sn_arena *arena = desk->step->arena;
    sn_hierarchy tree = sn_hierarchy_of(arena, desk->scene);
    sn_pose_mirror mirror = {desk, sn_desk_symmetry(desk, &tree), .panels = SN_ARRAY(arena, panel, tree.count)};
    sn_affine to_canonical = sn_space_to_canonical(&desk->scene->space), to_scene = sn_affine_inverse(&to_canonical);
    sn_vec3 normal = sn_v3_unit(sn_affine_vector(&to_scene, mirror.symmetry.normal));
    mirror.scene_turn = sn_q(normal.x, normal.y, normal.z, 0);
    return SN_COPY(arena, sn_pose_mirror, &mirror, 1);
}

static const char *label_of(sn_arena *arena, const sn_knob *knob, const char *name) {
    return sn_text_format(arena, "%d %s", (int)knob->channel, name);
}

static const panel *panel_of(sn_pose_mirror *mirror, int node) {
    sn_arena *arena = mirror->desk->step->arena;
    panel *own = &mirror->panels[node];
    if (own->twins) return own;
    own->knobs = sn_node_knobs(arena, mirror->desk, node);
    const char **names = SN_ARRAY_UNSET(arena, const char *, own->knobs.count);
    for (int at = 0; at < own->knobs.count; at++) {
        names[at] = own->knobs.items[at].name;
        sn_map_put_text(arena, &own->by_name, label_of(arena, &own->knobs.items[at], names[at]), at);
        sn_map_put(arena, &own->by_key, sn_knob_key(&own->knobs.items[at]), at);
    }
    own->twins = sn_pair_names(arena, names, own->knobs.count);
    return own;
}

/* On a pair of nodes, each may carry its own side in the name: `blink_L` on the left eye. */
static int place_by_side(sn_arena *arena, const sn_knob *knob, const panel *other) {
    for (int at = 0; at < other->knobs.count; at++) {
        const char *names[] = {knob->name, other->knobs.items[at].name};
        if (other->knobs.items[at].channel == knob->channel && sn_pair_names(arena, names, 2)[0] == 1) return at;
    }
    return SN_NONE;
}

const sn_knob *sn_mirrored_knob(sn_pose_mirror *mirror, const sn_knob *knob) {
    sn_arena *arena = mirror->desk->step->arena;
    int twin = mirror->symmetry.twins[knob->node];
    if (twin == SN_NONE) return NULL;
    const panel *own = panel_of(mirror, knob->node), *other = panel_of(mirror, twin);
    const char *name = own->knobs.items[own->twins[sn_map_get(&own->by_key, sn_knob_key(knob))]].name;
    int place = sn_map_get_text(&other->by_name, label_of(arena, knob, name));
    if (place == SN_NONE) place = place_by_side(arena, knob, other);
    return place == SN_NONE || other->knobs.items[place].width != knob->width ? NULL : &other->knobs.items[place];
}

/* From the axes of the source's parent to those of the node's, but for the reversal of every direction. */
static sn_quat turn_between_parents(const sn_pose_mirror *mirror, int source, int node) {
    const sn_node *nodes = mirror->desk->scene->nodes.items;
    int from = nodes[source].parent, to = nodes[node].parent;
    if (from == SN_NONE && to == SN_NONE) return mirror->scene_turn;
    if (to != SN_NONE && from != SN_NONE && mirror->symmetry.twins[to] == from)
        return sn_q_inverse(mirror->symmetry.flips[to]);
    /* The parents are no pair, so all that is known is that the rest pose is its own image. */
    const sn_transform *own = &nodes[node].transform, *other = &nodes[source].transform;
    sn_quat rest = sn_fold_rotation(own, sn_euler_to_quat(own->rotation, own->order));
    sn_quat other_rest = sn_fold_rotation(other, sn_euler_to_quat(other->rotation, other->order));
    return sn_q_mul(rest, sn_q_inverse(sn_q_mul(other_rest, mirror->symmetry.flips[node])));
}

static sn_vec3 mirrored_scale(sn_quat flip, sn_vec3 scale) {
    sn_vec3 image;
    for (int axis = 0; axis < 3; axis++)
        image.at[axis] = scale.at[sn_v3_main_axis(sn_q_rotate(flip, sn_v3_axis(axis)))];
    return image;
}

sn_pose_value sn_mirrored_value(const sn_pose_mirror *mirror, const sn_pose_value *value, const sn_knob *image) {
    sn_pose_value out = {*image, value->value};
    int source = value->knob.node;
    const sn_transform *from = &mirror->desk->scene->nodes.items[source].transform,
                       *to = &mirror->desk->scene->nodes.items[image->node].transform;
    sn_quat flip = mirror->symmetry.flips[image->node];
    if (image->channel == SN_CHANNEL_SCALE) out.value = mirrored_scale(flip, value->value);
    if (image->channel == SN_CHANNEL_TRANSLATION) /* from rest, so that each side keeps its own bones */
        out.value = sn_v3_sub(to->translation, sn_q_rotate(turn_between_parents(mirror, source, image->node),
                                                           sn_v3_sub(value->value, from->translation)));
    if (image->channel == SN_CHANNEL_EULER)
        out.rotation = sn_unfold_rotation(to, sn_q_mul(sn_q_mul(turn_between_parents(mirror, source, image->node),
                                                                sn_fold_rotation(from, value->rotation)),
                                                       flip));
    return out;
}
