/* Finds the nodes whose own axes changed while nothing moved, as when a skeleton is re-oriented or saved as BVH.
 * Poses are then compared as if those nodes had their old axes. */
#include "diff/changes.h"

typedef struct evidence {
    bool stirs;      /* it, or a node that hangs from it, is elsewhere */
    bool holds_back; /* a node that hangs from it stayed where its new axes would have carried it off */
} evidence;

static evidence *gather_evidence(const sn_comparison *diff) {
    const sn_affine *old = diff->versions[SN_BEFORE].rest, *now = diff->versions[SN_AFTER].rest;
    double near = diff->tolerance.by[SN_MOVED];
    evidence *found = SN_ARRAY(diff->arena, evidence, diff->nodes.counts[SN_AFTER]);
    for (int node = 0; node < diff->nodes.counts[SN_AFTER]; node++) {
        int was = sn_node_was(diff, node), anchor = diff->anchors[node];
        bool stirs = was == SN_NONE || sn_v3_distance(old[was].origin, now[node].origin) > near;
        found[node].stirs |= stirs;
        if (anchor == SN_NONE) continue;
        sn_affine undo = sn_affine_inverse(&old[sn_node_was(diff, anchor)]);
        sn_vec3 carried = sn_affine_point(&now[anchor], sn_affine_point(&undo, old[was].origin));
        found[anchor].stirs |= stirs;
        /* Well past the tolerance, so that a turn whose effect lies just within it is not taken for new axes. */
        found[anchor].holds_back |= sn_v3_distance(carried, now[node].origin) > 10 * near;
    }
    return found;
}

/* A bone that only twists, or has nothing below it, gives no evidence of its own: it goes with its neighbours. */
static bool *find_reoriented(const sn_comparison *diff) {
    const sn_hierarchy *tree = &diff->versions[SN_AFTER].tree;
    const evidence *found = gather_evidence(diff);
    bool *marked = SN_ARRAY(diff->arena, bool, tree->count);
    for (int step = tree->count - 1; step >= 0; step--) {
        int node = tree->order[step];
        marked[node] = (marked[node] || found[node].holds_back) && !found[node].stirs;
        if (marked[node] && diff->anchors[node] != SN_NONE) marked[diff->anchors[node]] = true;
    }
    for (int step = 0; step < tree->count; step++) {
        int node = tree->order[step], anchor = diff->anchors[node];
        marked[node] |= anchor != SN_NONE && marked[anchor] && !found[node].stirs;
    }
    return marked;
}

/* Each format aims a camera along another of its node's axes, and it is the view that counts. */
static const sn_affine *aim_fix(const sn_comparison *diff, int node) {
    const sn_camera *now = sn_node_in(diff, SN_AFTER, node)->camera;
    const sn_camera *old = sn_node_in(diff, SN_BEFORE, sn_node_was(diff, node))->camera;
    if (!old) return NULL;
    sn_trs turn = sn_trs_identity();
    turn.rotation = sn_q_mul(now->aim, sn_q_inverse(old->aim));
    sn_affine fix = sn_affine_from_trs(&turn);
    return SN_COPY(diff->arena, sn_affine, &fix, 1);
}

void sn_diff_axes(sn_comparison *diff) {
    const sn_version *old = &diff->versions[SN_BEFORE], *now = &diff->versions[SN_AFTER];
    const bool *reoriented = find_reoriented(diff);
    sn_text_list names = {0};
    diff->axis_fixes = SN_ARRAY(diff->arena, const sn_affine *, now->tree.count);
    for (int node = 0; node < now->tree.count; node++) {
        bool is_camera = sn_node_in(diff, SN_AFTER, node)->camera;
        if (is_camera && sn_node_was(diff, node) != SN_NONE) diff->axis_fixes[node] = aim_fix(diff, node);
        if (is_camera || !reoriented[node]) continue;
        const sn_affine *was = &old->rest[sn_node_was(diff, node)];
        sn_departure departure = sn_departure_between(was, &now->rest[node]);
        if (departure.by[SN_TURNED] <= diff->tolerance.by[SN_TURNED] &&
            departure.by[SN_SCALED] <= diff->tolerance.by[SN_SCALED])
            continue;
        sn_affine undo = sn_affine_inverse(&now->rest[node]), fix = sn_affine_mul(&undo, was);
        fix.origin = sn_v3(0, 0, 0);
        diff->axis_fixes[node] = SN_COPY(diff->arena, sn_affine, &fix, 1);
        SN_PUSH(diff->arena, names, now->labels[node]);
    }
    if (names.count == 0) return;
    json_t *record = sn_report(diff, (sn_change){"node", "reoriented", .unseen = true},
                               "The local axes of %s changed, with every joint left in its place",
                               sn_names_words(diff->arena, &names));
    sn_report_names(record, "nodes", &names);
}
