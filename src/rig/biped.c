#include "rig/biped.h"

#include "base/number.h"
#include "base/text.h"
#include "base/unique.h"
#include "character/joint_map.h"
#include "rig/puppet/puppet.h"
#include "takes/bare_skeleton.h"

#include <string.h>

enum { LINE_WIDTH = 110, LENGTH_DECIMALS = 7, ANGLE_DECIMALS = 5 };

typedef struct writer {
    sn_arena *arena;
    const sn_scene *scene;
    const sn_character *character;
    sn_hierarchy tree;
    sn_buffer out;
    size_t line_start;
    bool *is_member, *has_role;
    const char **identifiers;
} writer;

static void mark(writer *w, int node) {
    if (node != SN_NONE) w->has_role[node] = true;
}

static void mark_all(writer *w, sn_int_list nodes) {
    for (int i = 0; i < nodes.count; i++)
        mark(w, nodes.items[i]);
}

static bool has_arms(const sn_joint_map *map) {
    return map->arms[SN_LEFT].end != SN_NONE && map->arms[SN_RIGHT].end != SN_NONE;
}

static void mark_roles(writer *w) {
    const sn_joint_map *map = &w->character->joints;
    mark(w, map->hips);
    mark(w, map->head);
    mark_all(w, map->spine);
    mark_all(w, map->neck);
    for (int i = 0; i < (has_arms(map) ? 4 : 2); i++) {
        const sn_limb *limb = i < 2 ? &map->legs[i] : &map->arms[i - 2];
        const int joints[] = {limb->upper, limb->middle, limb->end, i < 2 ? limb->toe : limb->collar};
        mark_all(w, (sn_int_list){(int *)joints, SN_COUNT(joints)});
        mark_all(w, limb->upper_twists);
        mark_all(w, limb->lower_twists);
        for (int finger = 0; finger < SN_FINGER_COUNT && i >= 2; finger++)
            mark_all(w, limb->fingers[finger]);
    }
}

/* The joints of the hips' skeleton, whatever else a take moves in it, and all that lies between. */
static void choose_members(writer *w) {
    const sn_node *nodes = w->scene->nodes.items;
    const bool *is_keyed = sn_keyed_nodes(w->scene);
    int top = w->character->joints.hips;
    while (nodes[top].parent != SN_NONE && nodes[nodes[top].parent].kind == SN_NODE_JOINT)
        top = nodes[top].parent;
    for (int place = w->tree.place[top] + w->tree.size[top] - 1; place >= w->tree.place[top]; place--) {
        int node = w->tree.order[place];
        bool is_moved_helper =
            is_keyed[node] && nodes[node].kind == SN_NODE_PLAIN && !nodes[node].mesh && !nodes[node].camera;
        w->is_member[node] |= w->has_role[node] || nodes[node].kind == SN_NODE_JOINT || is_moved_helper;
        if (w->is_member[node] && node != top) w->is_member[nodes[node].parent] = true;
    }
}

/* The language and its stock parts use no name that starts with a capital or with j_. */
static const char *identifier_for(sn_names_in_use *taken, const char *name) {
    static const char *const keywords[] = {"if", "then", "else", "for", "in", "and", "or", "not", "use", "part"};
    char *plain = sn_text_copy(taken->arena, name, strlen(name));
    for (char *letter = plain; *letter; letter++)
        if (!sn_ascii_is_digit(*letter) && (sn_ascii_lower(*letter) < 'a' || sn_ascii_lower(*letter) > 'z'))
            *letter = '_';
    bool stands_alone = plain[0] >= 'A' && plain[0] <= 'Z';
    for (int i = 0; i < SN_COUNT(keywords); i++)
        stands_alone &= !sn_text_equal_folded(plain, keywords[i]);
    return sn_claim_name(taken, stands_alone ? plain : sn_text_format(taken->arena, "j_%s", plain));
}

static void add(writer *w, const char *text) {
    sn_buffer_add_text(&w->out, text);
    if (*text && text[strlen(text) - 1] == '\n') w->line_start = w->out.size;
}

/* A comma, and a new line if this one is full. */
static void add_next(writer *w, const char *text) {
    bool is_full = w->out.size - w->line_start + strlen(text) > LINE_WIDTH;
    add(w, is_full ? ",\n" : ", ");
    if (is_full) add(w, "    ");
    add(w, text);
}

static void add_quoted(writer *w, const char *text) {
    add(w, "\"");
    for (; *text; text++) {
        if (*text == '"' || *text == '\\') add(w, "\\");
        sn_buffer_add(&w->out, text, 1);
    }
    add(w, "\"");
}

static void add_three(writer *w, sn_vec3 numbers, int decimals) {
    for (int axis = 0; axis < 3; axis++) {
        add(w, axis ? ", " : "(");
        sn_buffer_add_fixed(&w->out, numbers.at[axis], decimals);
        while (w->out.data[w->out.size - 1] == '0')
            w->out.size--;
        w->out.size -= w->out.data[w->out.size - 1] == '.';
    }
    add(w, ")");
}

static void write_joint(writer *w, int node, const char *name) {
    const sn_trs *rest = &w->character->t_pose[node];
    int parent = w->tree.parent[node];
    sn_buffer_format(&w->out, "joint %s(", w->identifiers[node]);
    if (!sn_text_equal(name, w->identifiers[node])) {
        add(w, "name: ");
        add_quoted(w, name);
        add(w, ", ");
    }
    if (parent != SN_NONE && w->is_member[parent]) sn_buffer_format(&w->out, "parent: %s, ", w->identifiers[parent]);
    add(w, "at: matrix(");
    add_three(w, rest->position, LENGTH_DECIMALS);
    add(w, ", rotate");
    add_three(w, sn_euler_from_quat(rest->rotation, SN_XYZ, sn_v3(0, 0, 0)), ANGLE_DECIMALS);
    add(w, "))\n");
}

static void write_joints(writer *w) {
    const char **names = sn_binding_names(w->arena, w->scene);
    const char *prefix = sn_name_prefix(w->arena, names[w->character->joints.hips]);
    sn_names_in_use taken = {w->arena};
    for (int place = 0; place < w->tree.count; place++) {
        int node = w->tree.order[place];
        if (!w->is_member[node]) continue;
        const char *name = names[node];
        if (sn_text_equal(sn_name_prefix(w->arena, name), prefix)) name = sn_name_without_namespace(name);
        w->identifiers[node] = identifier_for(&taken, name);
        write_joint(w, node, name);
    }
}

static void add_list(writer *w, const char *opening, sn_int_list nodes) {
    add_next(w, sn_text_format(w->arena, "%s[%s", opening, nodes.count ? w->identifiers[nodes.items[0]] : ""));
    for (int i = 1; i < nodes.count; i++)
        add_next(w, w->identifiers[nodes.items[i]]);
    add(w, "]");
}

static void add_joints(writer *w, const char *field, sn_int_list nodes) {
    if (nodes.count > 0) add_list(w, sn_text_format(w->arena, "%s: ", field), nodes);
}

static void add_joint(writer *w, const char *field, int node) {
    if (node != SN_NONE) add_next(w, sn_text_format(w->arena, "%s: %s", field, w->identifiers[node]));
}

static void write_limb(writer *w, const char *part, sn_side side, const sn_limb *limb) {
    static const char *const sides[] = {[SN_LEFT] = "left", [SN_RIGHT] = "right"};
    bool is_arm = sn_text_equal(part, "arm");
    sn_buffer_format(&w->out, "%s_%s = %s(rig, \"%s\"", sides[side], part, part, sides[side]);
    add_list(w, "", (sn_int_list){(int[]){limb->upper, limb->middle, limb->end}, 3});
    add_next(w, sn_text_format(w->arena, "twin: %s_%s", sides[!side], part));
    add_joint(w, is_arm ? "collar" : "toe", is_arm ? limb->collar : limb->toe);
    add_joints(w, "upper_twists", limb->upper_twists);
    add_joints(w, "lower_twists", limb->lower_twists);
    int finger_count = is_arm ? SN_FINGER_COUNT : 0;
    while (finger_count > 0 && limb->fingers[finger_count - 1].count == 0)
        finger_count--;
    for (int finger = 0; finger < finger_count; finger++)
        add_list(w, finger == 0 ? "fingers: [" : "", limb->fingers[finger]);
    add(w, finger_count > 0 ? "])\n" : ")\n");
}

static void write_parts(writer *w, const char *suffix) {
    const sn_joint_map *map = &w->character->joints;
    sn_buffer_format(&w->out, "rig = body(hips: %s", w->identifiers[map->hips]);
    add_joint(w, "chest", sn_joint_map_chest(map));
    add_joint(w, "head", map->head);
    if (*suffix) add_next(w, sn_text_format(w->arena, "suffix: \"%s\"", suffix));
    add(w, ")\n");
    add(w, "torso = trunk(rig");
    add_joints(w, "spine", map->spine);
    add_joints(w, "neck", map->neck);
    add_joint(w, "head", map->head);
    add(w, ")\n");
    for (int side = SN_LEFT; side <= SN_RIGHT && has_arms(map); side++)
        write_limb(w, "arm", (sn_side)side, &map->arms[side]);
    for (int side = SN_LEFT; side <= SN_RIGHT; side++)
        write_limb(w, "leg", (sn_side)side, &map->legs[side]);
    sn_int_list others = {0};
    for (int place = 0; place < w->tree.count; place++) {
        int node = w->tree.order[place];
        if (w->is_member[node] && !w->has_role[node]) SN_PUSH(w->arena, others, node);
    }
    if (others.count == 0) return;
    add(w, "others = extras(rig");
    add_list(w, "", others);
    add(w, ")\n");
}

const char *sn_biped_rig_text(sn_arena *arena, const sn_scene *scene, const sn_character *character,
                              const char *suffix) {
    int count = scene->nodes.count;
    writer w = {arena,
                scene,
                character,
                sn_hierarchy_of(arena, scene),
                {arena},
                .is_member = SN_ARRAY(arena, bool, count),
                .has_role = SN_ARRAY(arena, bool, count),
                .identifiers = SN_ARRAY(arena, const char *, count)};
    mark_roles(&w);
    choose_members(&w);
    add(&w, "# A control rig from `sinew rig build`, for you to edit. `sinew rig info` checks it.\n\nuse \"biped\"\n\n"
            "# The skeleton in its T-pose\n\n");
    write_joints(&w);
    add(&w, "\n# Its controls\n\n");
    write_parts(&w, suffix);
    return sn_buffer_text(&w.out);
}
