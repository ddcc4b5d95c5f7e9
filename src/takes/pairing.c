#include "takes/pairing.h"

#include "base/text.h"
#include "character/bind_pose.h"
#include "scene/poses.h"

#define STILL 1e-4         /* of an angle in degrees, a scale or a quaternion */
#define STILL_LENGTH 5e-4  /* metres */
#define SHORTEST_BONE 1e-3 /* metres */
#define SAME_LENGTH 0.02   /* relative */

enum { MOST_NAMES_LISTED = 6 };

static sn_paired_scene paired_scene(sn_arena *arena, sn_scene *scene, const int *partner) {
    sn_paired_scene out = {scene, sn_hierarchy_of(arena, scene)};
    out.rest = sn_rest_pose(arena, scene);
    out.reference = sn_bind_pose(arena, scene, &out.tree);
    if (!out.reference) out.reference = out.rest;
    int *above = SN_ARRAY_UNSET(arena, int, out.tree.count);
    for (int place = 0; place < out.tree.count; place++) {
        int node = out.tree.order[place], parent = out.tree.parent[node];
        above[node] = parent == SN_NONE || partner[parent] != SN_NONE ? parent : above[parent];
    }
    out.above = above;
    return out;
}

static bool varies(const sn_track *track, double tolerance) {
    for (int part = 0; part < 4; part++) {
        const sn_curve *curve = track->curves[part];
        for (int key = 1; curve && key < curve->key_count; key++)
            if (fabs(curve->values[key] - curve->values[0]) > tolerance) return true;
    }
    return false;
}

static void mark_motion(const sn_paired_scene *source, const sn_layer *layer, bool *moves, bool *slides) {
    for (int index = 0; index < layer->tracks.count; index++) {
        const sn_track *track = &layer->tracks.items[index];
        int node = track->node, parent = source->tree.parent[node];
        double metres = parent == SN_NONE ? source->scene->space.metres_per_unit : fabs(source->rest[parent].scale.x);
        if (track->channel == SN_CHANNEL_TRANSLATION && varies(track, STILL_LENGTH / metres)) slides[node] = true;
        bool turns_or_grows = sn_channel_is_rotation(track->channel) || track->channel == SN_CHANNEL_SCALE;
        moves[node] = moves[node] || slides[node] || (turns_or_grows && varies(track, STILL));
    }
}

static bool has_same_parent(const sn_pairing *pair, int node) {
    int above = pair->source.above[pair->match.source_of[node]];
    return pair->target.above[node] == (above == SN_NONE ? SN_NONE : pair->match.target_of[above]);
}

static sn_vec3 way_to(const sn_paired_scene *own, int node) {
    return sn_v3_sub(own->reference[node].position, own->reference[own->above[node]].position);
}

bool sn_paired_bone(const sn_pairing *pair, int node, sn_bone_pair *out) {
    int partner = pair->match.source_of[node];
    if (partner == SN_NONE || pair->slides[partner]) return false;
    if (pair->target.above[node] == SN_NONE || !has_same_parent(pair, node)) return false;
    *out = (sn_bone_pair){way_to(&pair->source, partner), way_to(&pair->target, node)};
    return fmin(sn_v3_length(out->source), sn_v3_length(out->target)) > SHORTEST_BONE;
}

bool sn_pairing_is_same_pose(const sn_pairing *pair) {
    for (int node = 0; node < pair->target.tree.count; node++) {
        sn_bone_pair bone;
        if (sn_paired_bone(pair, node, &bone) && sn_v3_angle(bone.source, bone.target) > SN_SAME_DIRECTION)
            return false;
    }
    return true;
}

sn_pairing sn_pair_scenes(sn_arena *arena, sn_scene *source, sn_scene *target, sn_match match) {
    bool *moves = SN_ARRAY(arena, bool, source->nodes.count), *slides = SN_ARRAY(arena, bool, source->nodes.count);
    sn_pairing pair = {
        arena, match, paired_scene(arena, source, match.target_of), paired_scene(arena, target, match.source_of),
        moves, slides};
    for (int take = 0; take < source->takes.count; take++)
        for (int layer = 0; layer < source->takes.items[take].layers.count; layer++)
            mark_motion(&pair.source, &source->takes.items[take].layers.items[layer], moves, slides);
    /* A file without a skin was often written from the other's rest pose, which need not be its bind pose. */
    sn_pairing at_rest = pair;
    at_rest.source.reference = pair.source.rest;
    at_rest.target.reference = pair.target.rest;
    return !sn_pairing_is_same_pose(&pair) && sn_pairing_is_same_pose(&at_rest) ? at_rest : pair;
}

double sn_pairing_size_ratio(const sn_pairing *pair) {
    double source = 0, target = 0;
    for (int node = 0; node < pair->target.tree.count; node++) {
        sn_bone_pair bone;
        if (!sn_paired_bone(pair, node, &bone)) continue;
        source += sn_v3_length(bone.source);
        target += sn_v3_length(bone.target);
    }
    return source > 0 ? target / source : 1;
}

typedef struct differences {
    sn_text_list lost_joints, lost_nodes; /* of the source, with their motion */
    sn_text_list missing, reparented, stretched;
    int shared;
} differences;

/* The motion of a node above one that has a partner is not lost: it goes into that one's. */
static void find_lost(const sn_pairing *pair, differences *found) {
    const sn_hierarchy *tree = &pair->source.tree;
    bool *is_carried = SN_ARRAY(pair->arena, bool, tree->count);
    for (int place = tree->count - 1; place >= 0; place--) {
        int node = tree->order[place];
        is_carried[node] |= pair->match.target_of[node] != SN_NONE;
        if (tree->parent[node] != SN_NONE) is_carried[tree->parent[node]] |= is_carried[node];
    }
    for (int node = 0; node < tree->count; node++) {
        const sn_node *settings = &pair->source.scene->nodes.items[node];
        sn_text_list *list = settings->kind == SN_NODE_JOINT ? &found->lost_joints : &found->lost_nodes;
        if (pair->moves[node] && !is_carried[node]) SN_PUSH(pair->arena, *list, settings->name);
    }
}

static void compare_joint(const sn_pairing *pair, int node, differences *found) {
    const char *name = pair->target.scene->nodes.items[node].name;
    sn_bone_pair bone;
    if (pair->match.source_of[node] == SN_NONE) {
        SN_PUSH(pair->arena, found->missing, name);
    } else if (!has_same_parent(pair, node)) {
        SN_PUSH(pair->arena, found->reparented, name);
    } else if (sn_paired_bone(pair, node, &bone)) {
        double length = sn_v3_length(bone.target), excess = sn_v3_length(bone.source) - length;
        if (fabs(excess) > SAME_LENGTH * length + SHORTEST_BONE)
            SN_PUSH(pair->arena, found->stretched,
                    sn_text_format(pair->arena, "%s %+.0f%%", name, 100 * excess / length));
    }
}

static const char *listed(const sn_pairing *pair, sn_text_list names) {
    return sn_text_join(pair->arena, names.items, names.count, MOST_NAMES_LISTED);
}

bool sn_pairing_check(const sn_pairing *pair, const char *path, bool partial, sn_notes *notes, sn_error *err) {
    differences found = {0};
    find_lost(pair, &found);
    for (int node = 0; node < pair->target.tree.count; node++) {
        found.shared += pair->match.source_of[node] != SN_NONE;
        if (pair->target.scene->nodes.items[node].kind == SN_NODE_JOINT) compare_joint(pair, node, &found);
    }
    if (found.shared == 0)
        return sn_fail(err, SN_ERR_INPUT,
                       "no node has a name that the first file has; `sinew retarget` moves motion between skeletons");
    if (found.lost_joints.count > 0 && !partial)
        return sn_fail(err, SN_ERR_INPUT,
                       "it moves joints that the first file lacks (%s)%s%s%s; --partial leaves them out, and `sinew "
                       "retarget` moves motion between skeletons",
                       listed(pair, found.lost_joints), found.missing.count ? ", and lacks some that it has (" : "",
                       listed(pair, found.missing), found.missing.count ? ")" : "");
    const struct {
        sn_text_list names;
        sn_note_kind kind;
        const char *words;
    } reports[] = {
        {found.lost_joints, SN_NOTE_DROPPED, "the motion of joints that the first file lacks"},
        {found.lost_nodes, SN_NOTE_DROPPED, "the motion of nodes that the first file lacks"},
        {found.missing, SN_NOTE_WARNING, "joints that it lacks stay at rest"},
        {found.reparented, SN_NOTE_WARNING, "some joints have other parents"},
        {found.stretched, SN_NOTE_WARNING,
         "its takes keep its own bone lengths, which differ (`sinew retarget` fits them)"},
    };
    for (int i = 0; i < SN_COUNT(reports); i++)
        if (reports[i].names.count > 0)
            sn_notes_add(notes, reports[i].kind, "%s: %s: %s", path, reports[i].words, listed(pair, reports[i].names));
    return true;
}
