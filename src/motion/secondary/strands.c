#include "motion/secondary/strands.h"

#include "scene/poses.h"

#include <assert.h>

#define SHORTEST_BONE 1e-4
#define LONE_JOINT_DROP 0.15 /* metres to the weight below a joint that has no bone to go by */
/* Under a steady push a tip strays by its distance along the chain to this power, so the chain curves. */
#define CURVATURE 1.5

/* What a node hands down. */
typedef struct heritage {
    const sn_loose_part *chain; /* that it is in, or NULL */
    int strand, spring;         /* the nearest at or above it, or SN_NONE */
    int carrier, root;          /* of its chain: a spring, and a node */
    double reach;               /* along the chain to its tip; at the root, `farthest` is the most of these */
    double farthest;
} heritage;

typedef struct finding {
    sn_arena *arena;
    const sn_scene *scene;
    sn_hierarchy tree;
    const sn_trs *rest;
    heritage *nodes;
    sn_strand_list strands;
} finding;

static bool is_bare(const sn_node *node) {
    return !node->mesh && !node->camera;
}

static sn_mark mark_at(const finding *f, int node, sn_vec3 shift) {
    sn_vec3 offset = sn_q_unrotate(f->rest[node].rotation, shift);
    for (int axis = 0; axis < 3; axis++)
        if (isnormal(f->rest[node].scale.at[axis])) offset.at[axis] /= f->rest[node].scale.at[axis];
    return (sn_mark){node, offset};
}

/* An only child is the tip, wherever the animation takes it. The last joint of a chain goes on as the one before it. */
static sn_mark tip_of(const finding *f, int node, bool starts_chain) {
    sn_vec3 sum = {0}, here = f->rest[node].position;
    int count = 0, last = SN_NONE;
    for (int child = f->tree.first_child[node]; child != SN_NONE; child = f->tree.next_sibling[child]) {
        if (!is_bare(&f->scene->nodes.items[child])) continue;
        sum = sn_v3_add(sum, sn_v3_sub(f->rest[child].position, here));
        last = child;
        count++;
    }
    if (count == 1) return (sn_mark){last};
    if (count > 1) return mark_at(f, node, sn_v3_scale(sum, 1.0 / count));
    return mark_at(f, node,
                   starts_chain ? sn_v3(0, -LONE_JOINT_DROP, 0)
                                : sn_v3_sub(here, f->rest[f->tree.parent[node]].position));
}

static int add_mark(finding *f, sn_strand *strand, sn_mark mark) {
    SN_PUSH(f->arena, strand->marks, mark);
    return strand->marks.count - 1;
}

static void start_strand(finding *f, const sn_capsule_list *body) {
    sn_strand strand = {0};
    for (int i = 0; i < body->count; i++) {
        int from = add_mark(f, &strand, (sn_mark){body->items[i].from});
        int to = add_mark(f, &strand, (sn_mark){body->items[i].to});
        SN_PUSH(f->arena, strand.capsules, (sn_capsule){from, to, body->items[i].radius});
    }
    SN_PUSH(f->arena, f->strands, strand);
}

static void add_spring(finding *f, int node, const sn_loose_part *part, const sn_capsule_list *body) {
    heritage *own = &f->nodes[node];
    sn_mark tip = part->bounces ? (sn_mark){node} : tip_of(f, node, own->root == node);
    double length = sn_v3_distance(sn_mark_place(&tip, f->rest), f->rest[node].position);
    if (!part->bounces && !(length > SHORTEST_BONE)) return;
    if (own->strand == SN_NONE) {
        own->strand = f->strands.count;
        start_strand(f, body);
    }
    sn_strand *strand = &f->strands.items[own->strand];
    assert(f->strands.items);
    const sn_feel *feel = &part->feel;
    int joint = add_mark(f, strand, (sn_mark){node});
    sn_spring spring = {.joint = joint,
                        .tip = part->bounces ? joint : add_mark(f, strand, tip),
                        .above = own->spring,
                        .carrier = own->carrier,
                        .hertz = feel->stiffness,
                        .damping = feel->damping,
                        .gravity = feel->gravity,
                        .limit = part->bounces ? feel->travel : feel->limit * SN_RADIANS,
                        .thickness = feel->thickness};
    own->spring = strand->springs.count;
    own->reach += length;
    /* A last joint often only marks the end, so the bone that we make up for it does not lengthen the chain. */
    if (own->root == node || f->tree.first_child[node] != SN_NONE)
        f->nodes[own->root].farthest = fmax(f->nodes[own->root].farthest, own->reach);
    SN_PUSH(f->arena, strand->springs, spring);
}

static void visit(finding *f, int node, const sn_dressing *dressing) {
    int parent = f->tree.parent[node];
    heritage *own = &f->nodes[node];
    *own = parent == SN_NONE ? (heritage){.strand = SN_NONE, .spring = SN_NONE} : f->nodes[parent];
    const sn_loose_part *part = dressing->parts[node];
    const sn_node *item = &f->scene->nodes.items[node];
    if (part && part != own->chain) {
        *own = (heritage){part->bounces ? NULL : part, own->strand, own->spring, own->spring, node};
        if (part->bounces || item->kind != SN_NODE_TIP) add_spring(f, node, part, dressing->bodies[node]);
    } else if (own->chain && is_bare(item) && item->kind != SN_NODE_TIP) {
        add_spring(f, node, own->chain, dressing->bodies[node]);
    }
}

sn_strand_list sn_find_strands(sn_arena *arena, const sn_scene *scene, const sn_dressing *dressing) {
    finding f = {arena, scene, sn_hierarchy_of(arena, scene), sn_rest_pose(arena, scene),
                 SN_ARRAY(arena, heritage, scene->nodes.count)};
    for (int place = 0; place < f.tree.count; place++)
        visit(&f, f.tree.order[place], dressing);
    /* The stiffness is that of a chain's end, so a chain feels the same however many joints it has. */
    for (int index = 0; index < f.strands.count; index++) {
        sn_strand *strand = &f.strands.items[index];
        for (int i = 0; i < strand->springs.count; i++) {
            const heritage *own = &f.nodes[strand->marks.items[strand->springs.items[i].joint].node];
            if (own->chain)
                strand->springs.items[i].hertz *= sn_pow(f.nodes[own->root].farthest / own->reach, CURVATURE / 2);
        }
    }
    return f.strands;
}
