#include "character/humanik.h"

#include "base/map.h"
#include "base/text.h"
#include "character/anatomy.h"
#include "character/joint_map.h"
#include "scene/sampler.h"

#include <string.h>

enum { SPINE_SLOTS = 10, NECK_SLOTS = 10, FINGER_SLOTS = 3, LEAF_ROLL_SLOTS = 5 };

/* A slot, and where a joint map has the joint for it. */
typedef struct socket {
    const char *slot;
    int *joint;        /* for a role of one joint */
    sn_int_list *list; /* otherwise the role's list, whose slots follow each other */
    bool is_required;
    int roll_of; /* for a roll slot, the joint at the far end of the bone; otherwise SN_NONE */
    bool is_leaf;
} socket;

typedef struct socket_list {
    sn_arena *arena;
    SN_LIST(socket) all;
} socket_list;

static void add_joint(socket_list *sockets, const char *side, const char *part, int *joint, bool is_required) {
    const char *slot = sn_text_format(sockets->arena, "%s%s", side, part);
    SN_PUSH(sockets->arena, sockets->all, (socket){slot, .is_required = is_required, .roll_of = SN_NONE});
    SN_LAST(sockets->all)->joint = joint;
}

/* Spine, Spine1, Spine2 from 0; fingers and leaf rolls count from 1. */
static void add_chain(socket_list *sockets, socket first, int first_number, int count) {
    const char *stem = first.slot;
    for (int number = first_number; number < first_number + count; number++) {
        if (number > 0) first.slot = sn_text_format(sockets->arena, "%s%d", stem, number);
        SN_PUSH(sockets->arena, sockets->all, first);
        first.is_required = false;
    }
}

static void add_rolls(socket_list *sockets, const char *side, const char *bone, sn_int_list *twists, int end) {
    const char *slot = sn_text_format(sockets->arena, "Leaf%s%sRoll", side, bone);
    add_chain(sockets, (socket){slot + strlen("Leaf"), NULL, twists, false, end, false}, 0, 1);
    add_chain(sockets, (socket){slot, NULL, twists, false, end, true}, 1, LEAF_ROLL_SLOTS);
}

static void add_limb(socket_list *sockets, const char *side, const char *const parts[3], sn_limb *limb) {
    add_joint(sockets, side, parts[0], &limb->upper, true);
    add_joint(sockets, side, parts[1], &limb->middle, true);
    add_joint(sockets, side, parts[2], &limb->end, true);
    add_rolls(sockets, side, parts[0], &limb->upper_twists, limb->middle);
    add_rolls(sockets, side, parts[1], &limb->lower_twists, limb->end);
}

static socket_list sockets_of(sn_arena *arena, sn_joint_map *map) {
    static const char *const leg[] = {"UpLeg", "Leg", "Foot"}, *const arm[] = {"Arm", "ForeArm", "Hand"};
    static const char *const fingers[SN_FINGER_COUNT] = {"Thumb", "Index", "Middle", "Ring", "Pinky"};
    socket_list sockets = {arena};
    add_joint(&sockets, "", "Hips", &map->hips, true);
    add_chain(&sockets, (socket){"Spine", NULL, &map->spine, true, SN_NONE}, 0, SPINE_SLOTS);
    add_chain(&sockets, (socket){"Neck", NULL, &map->neck, false, SN_NONE}, 0, NECK_SLOTS);
    add_joint(&sockets, "", "Head", &map->head, true);
    for (int side = 0; side < 2; side++) {
        const char *word = side == SN_LEFT ? "Left" : "Right";
        add_limb(&sockets, word, leg, &map->legs[side]);
        add_joint(&sockets, word, "ToeBase", &map->legs[side].toe, false);
        add_joint(&sockets, word, "Shoulder", &map->arms[side].collar, false);
        add_limb(&sockets, word, arm, &map->arms[side]);
        for (int finger = 0; finger < SN_FINGER_COUNT; finger++) {
            const char *stem = sn_text_format(arena, "%sHand%s", word, fingers[finger]);
            add_chain(&sockets, (socket){stem, NULL, &map->arms[side].fingers[finger], false, SN_NONE}, 1,
                      FINGER_SLOTS);
        }
    }
    return sockets;
}

static int node_in(const sn_humanik *definition, const char *slot) {
    for (int i = 0; i < definition->slots.count; i++)
        if (sn_text_equal(definition->slots.items[i].name, slot)) return definition->slots.items[i].node;
    return SN_NONE;
}

/* A rig whose spine does not hang from its hips has a second slot, for the joint that carries both. */
static int hips_of(const sn_humanik *definition) {
    int carrier = node_in(definition, "HipsTranslation");
    return carrier != SN_NONE ? carrier : node_in(definition, "Hips");
}

const sn_humanik *sn_humanik_find(const sn_scene *scene, int hips) {
    for (int i = 0; i < scene->characters.count; i++) {
        int own = hips_of(&scene->characters.items[i]);
        if (own != SN_NONE && (hips == SN_NONE || own == hips)) return &scene->characters.items[i];
    }
    return NULL;
}

json_t *sn_humanik_roles(sn_arena *arena, const sn_scene *scene, const sn_humanik *definition) {
    sn_joint_map map = sn_joint_map_empty();
    socket_list sockets = sockets_of(arena, &map);
    for (const socket *at = sockets.all.items; at && at < sockets.all.items + sockets.all.count; at++) {
        int node = node_in(definition, at->slot);
        if (at->joint) *at->joint = node;
        if (at->list && node != SN_NONE) SN_PUSH(arena, *at->list, node);
    }
    map.hips = hips_of(definition);

    json_t *roles = sn_joint_map_to_json(arena, scene, &map), *value;
    const char *role;
    void *next;
    json_object_foreach_safe(roles, next, role,
                             value) if (json_is_null(value) || (json_is_array(value) && json_array_size(value) == 0))
        json_object_del(roles, role);
    return roles;
}

typedef struct definer {
    sn_scene *scene;
    const sn_character *character;
    sn_hierarchy tree;
    sn_humanik made;
    bool *has_slot;
} definer;

static void fill(definer *work, const char *slot, int node, const sn_affine *stance) {
    SN_PUSH(work->scene->arena, work->made.slots, (sn_slot){slot, node, *stance});
    work->has_slot[node] = true;
}

static int joint_for(const definer *work, const socket *at) {
    if (at->joint) return *at->joint;
    for (int i = 0; i < at->list->count; i++) {
        int joint = at->list->items[i];
        bool is_leaf = at->roll_of != SN_NONE && !sn_hierarchy_contains(&work->tree, joint, at->roll_of);
        if (!work->has_slot[joint] && is_leaf == at->is_leaf) return joint;
    }
    return SN_NONE;
}

static bool fill_slots(definer *work, const socket_list *sockets, sn_error *err) {
    sn_affine to_canonical = sn_space_to_canonical(&work->scene->space), to_scene = sn_affine_inverse(&to_canonical);
    for (const socket *at = sockets->all.items; at && at < sockets->all.items + sockets->all.count; at++) {
        int joint = joint_for(work, at);
        if (joint == SN_NONE && at->is_required)
            return sn_fail(err, SN_ERR_INPUT, "HumanIK needs a joint for its slot %s, and the skeleton has none",
                           at->slot);
        if (joint == SN_NONE) continue;
        sn_affine pose = sn_affine_from_trs(&work->character->t_pose[joint]), stance = sn_affine_mul(&to_scene, &pose);
        fill(work, at->slot, joint, &stance);
    }
    return true;
}

/* The topmost joint above the hips, or else their parent. */
static void fill_reference(definer *work, int chosen) {
    const sn_node *nodes = work->scene->nodes.items;
    int root = nodes[work->character->joints.hips].parent;
    for (int above = root; above != SN_NONE; above = nodes[above].parent)
        if (nodes[above].kind == SN_NODE_JOINT) root = above;
    if (chosen != SN_NONE && !work->has_slot[chosen]) root = chosen;
    if (root != SN_NONE)
        fill(work, SN_REFERENCE_SLOT, root, &sn_scene_rest_world(work->scene->arena, work->scene)[root]);
}

static void keep_further_slots(definer *work, const socket_list *sockets, const sn_humanik *old) {
    sn_map known = {0};
    sn_map_put_text(sockets->arena, &known, SN_REFERENCE_SLOT, 0);
    for (int i = 0; i < sockets->all.count; i++)
        sn_map_put_text(sockets->arena, &known, sockets->all.items[i].slot, 0);
    for (const sn_slot *slot = old->slots.items; slot && slot < old->slots.items + old->slots.count; slot++)
        if (sn_map_get_text(&known, slot->name) == SN_NONE && !work->has_slot[slot->node])
            fill(work, slot->name, slot->node, &slot->stance);
}

/* A pad that is `thickness` below its joint, bends `middle` ahead of it and reaches `back` behind it. */
static void set_contacts(double contacts[SN_CONTACT_COUNT], double thickness, double back, double middle, double front,
                         double unit) {
    static const double HALF_WIDTH = 0.4; /* of the way to the middle */
    const double metres[SN_CONTACT_COUNT] = {thickness, back, middle, front, HALF_WIDTH * middle, HALF_WIDTH * middle};
    for (int edge = 0; edge < SN_CONTACT_COUNT; edge++)
        contacts[edge] = metres[edge] / unit;
}

static void measure_contacts(definer *work) {
    /* An adult's, for what no joint shows: the toes against the foot, and the hand against the forearm and the palm. */
    static const double TOES = 0.5, PALM = 0.38, FINGERS = 0.85, PALM_THICKNESS = 0.25, HEEL_OF_HAND = 0.05;
    const sn_character *character = work->character;
    const sn_trs *pose = character->t_pose;
    const sn_limb *arm = &character->joints.arms[SN_LEFT];
    double unit = work->scene->space.metres_per_unit;
    sn_quat foot = pose[character->joints.legs[SN_LEFT].end].rotation;
    sn_vec3 ball = sn_q_rotate(foot, character->soles[SN_LEFT].ball),
            heel = sn_q_rotate(foot, character->soles[SN_LEFT].heel);
    set_contacts(work->made.foot_contacts, -ball.y, -heel.z, ball.z, TOES * ball.z, unit);

    double palm = PALM * sn_pose_distance(pose, arm->middle, arm->end);
    for (int finger = SN_FINGER_COUNT - 1; finger > 0; finger--)
        if (arm->fingers[finger].count) palm = sn_pose_distance(pose, arm->end, arm->fingers[finger].items[0]);
    set_contacts(work->made.hand_contacts, PALM_THICKNESS * palm, HEEL_OF_HAND * palm, palm, FINGERS * palm, unit);
}

static const char *default_name(sn_arena *arena, const char *hips) {
    return sn_text_format(arena, "%.*sCharacter", (int)(sn_name_without_namespace(hips) - hips), hips);
}

const sn_humanik *sn_humanik_define(sn_scene *scene, const sn_character *character, const char *name, sn_notes *notes,
                                    sn_error *err) {
    if (!sn_require_humanoid(character, "HumanIK", err)) return NULL;
    sn_arena *arena = scene->arena;
    sn_joint_map map = character->joints;
    socket_list sockets = sockets_of(arena, &map);
    const sn_humanik *old = sn_humanik_find(scene, map.hips);
    definer work = {scene, character, sn_hierarchy_of(arena, scene),
                    .has_slot = SN_ARRAY(arena, bool, scene->nodes.count)};
    if (!fill_slots(&work, &sockets, err)) return NULL;
    fill_reference(&work, old ? node_in(old, SN_REFERENCE_SLOT) : SN_NONE);
    if (old) keep_further_slots(&work, &sockets, old);
    measure_contacts(&work);
    if (map.spine.count > SPINE_SLOTS || map.neck.count > NECK_SLOTS)
        sn_notes_add(notes, SN_NOTE_WARNING, "HumanIK takes ten joints of the spine and of the neck; the rest follow");

    work.made.name = name ? name : old ? old->name : default_name(arena, scene->nodes.items[map.hips].name);
    work.made.origin = old ? old->origin : 0;
    work.made.is_locked = true;
    if (!old) SN_PUSH(arena, scene->characters, work.made);
    sn_humanik *place = old ? &scene->characters.items[old - scene->characters.items] : SN_LAST(scene->characters);
    *place = work.made;
    return place;
}
