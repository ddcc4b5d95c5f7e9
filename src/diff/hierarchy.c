/* Nodes that came, went, or have another name or parent. */
#include "diff/changes.h"

#include "base/map.h"

static const char *noun_of(const sn_node *node) {
    static const char *const kinds[] = {
        [SN_NODE_PLAIN] = "node", [SN_NODE_JOINT] = "joint", [SN_NODE_TIP] = "end site"};
    return node->mesh ? "mesh" : node->camera ? "camera" : kinds[node->kind];
}

/* A branch is reported once, at its top. */
static void report_unpaired(sn_comparison *diff, sn_era era) {
    const sn_version *version = &diff->versions[era];
    const sn_hierarchy *tree = &version->tree;
    int *tops = SN_ARRAY_UNSET(diff->arena, int, tree->count);
    sn_text_list *below = SN_ARRAY(diff->arena, sn_text_list, tree->count);
    for (int step = 0; step < tree->count; step++) {
        int node = tree->order[step], top = tree->parent[node] == SN_NONE ? SN_NONE : tops[tree->parent[node]];
        tops[node] = diff->nodes.partners[era][node] != SN_NONE ? SN_NONE : top == SN_NONE ? node : top;
        if (tops[node] != SN_NONE && top != SN_NONE) SN_PUSH(diff->arena, below[top], version->labels[node]);
    }
    for (int node = 0; node < tree->count; node++) {
        if (tops[node] != node) continue;
        sn_change change = {"node", era == SN_AFTER ? "added" : "removed", version->labels[node]};
        sn_buffer rest = {.arena = diff->arena};
        if (tree->parent[node] != SN_NONE)
            sn_buffer_format(&rest, " %s %s", era == SN_AFTER ? "under" : "from", version->labels[tree->parent[node]]);
        if (below[node].count > 0) sn_buffer_format(&rest, ", with %s", sn_names_words(diff->arena, &below[node]));
        json_t *record = sn_report(diff, change, "The %s %s was %s%s", noun_of(sn_node_in(diff, era, node)),
                                   change.name, change.kind, sn_buffer_text(&rest));
        sn_report_names(record, "nodes", &below[node]);
    }
}

typedef struct namespace_move {
    const char *from, *to;
    sn_text_list nodes;
} namespace_move;

static const char *namespace_of(sn_arena *arena, const char *name) {
    size_t length = (size_t)(sn_name_without_namespace(name) - name);
    return sn_text_copy(arena, name, length - (length > 0));
}

static void report_namespace(sn_comparison *diff, const namespace_move *move) {
    sn_change change = {"namespace", "renamed", move->to, .was = move->from};
    const char *nodes = sn_names_words(diff->arena, &move->nodes);
    json_t *record = !move->from[0] ? sn_report(diff, change, "The namespace %s was put on %s", move->to, nodes)
                     : !move->to[0]
                         ? sn_report(diff, change, "The namespace %s was taken off %s", move->from, nodes)
                         : sn_report(diff, change, "The namespace %s became %s on %s", move->from, move->to, nodes);
    sn_report_names(record, "nodes", &move->nodes);
}

static void report_names(sn_comparison *diff) {
    SN_LIST(namespace_move) moves = {0};
    SN_RESERVE(diff->arena, moves, 1);
    sn_map move_places = {0};
    for (int node = 0; node < diff->nodes.counts[SN_AFTER]; node++) {
        int old = sn_node_was(diff, node);
        if (old == SN_NONE) continue;
        const char *was = sn_node_in(diff, SN_BEFORE, old)->name, *name = sn_node_in(diff, SN_AFTER, node)->name;
        if (sn_text_equal(was, name) || (sn_text_equal(was, diff->versions[SN_BEFORE].file_stem) &&
                                         sn_text_equal(name, diff->versions[SN_AFTER].file_stem)))
            continue;
        if (!sn_text_equal(sn_name_without_namespace(was), sn_name_without_namespace(name))) {
            sn_change change = {"node", "renamed", sn_node_label(diff, node),
                                .was = diff->versions[SN_BEFORE].labels[old]};
            sn_report(diff, change, "%s was renamed %s", change.was, change.name);
            continue;
        }
        namespace_move move = {namespace_of(diff->arena, was), namespace_of(diff->arena, name)};
        const char *key = sn_text_format(diff->arena, "%s\n%s", move.from, move.to);
        if (sn_map_get_text(&move_places, key) == SN_NONE) {
            sn_map_put_text(diff->arena, &move_places, key, moves.count);
            SN_PUSH(diff->arena, moves, move);
        }
        sn_text_list *nodes = &moves.items[sn_map_get_text(&move_places, key)].nodes;
        SN_PUSH(diff->arena, *nodes, sn_name_without_namespace(name));
    }
    for (int i = 0; i < moves.count; i++)
        report_namespace(diff, &moves.items[i]);
}

static const char *parent_label(const sn_version *version, int node) {
    int parent = version->tree.parent[node];
    return parent == SN_NONE ? "the world" : version->labels[parent];
}

static void report_parents(sn_comparison *diff) {
    const sn_version *old = &diff->versions[SN_BEFORE], *now = &diff->versions[SN_AFTER];
    for (int node = 0; node < now->tree.count; node++) {
        int was = sn_node_was(diff, node), parent = now->tree.parent[node];
        if (was == SN_NONE) continue;
        int old_parent = old->tree.parent[was];
        if (old_parent == sn_node_was(diff, parent) && (old_parent != SN_NONE || parent == SN_NONE)) continue;
        sn_change change = {"node", "reparented", now->labels[node], .node = parent_label(now, node),
                            .was = parent_label(old, was)};
        sn_report(diff, change, "%s is now a child of %s, not of %s", change.name, change.node, change.was);
    }
}

static void report_kinds(sn_comparison *diff, sn_era joint_in) {
    sn_text_list names = {0};
    for (int node = 0; node < diff->nodes.counts[SN_AFTER]; node++) {
        if (sn_node_was(diff, node) == SN_NONE) continue;
        bool was = sn_node_in(diff, SN_BEFORE, sn_node_was(diff, node))->kind == SN_NODE_JOINT;
        bool is = sn_node_in(diff, SN_AFTER, node)->kind == SN_NODE_JOINT;
        if (was != is && is == (joint_in == SN_AFTER)) SN_PUSH(diff->arena, names, sn_node_label(diff, node));
    }
    if (names.count == 0) return;
    json_t *record =
        sn_report(diff, (sn_change){"node", "retyped", .unseen = true}, "%s %s %s", sn_names_words(diff->arena, &names),
                  joint_in == SN_AFTER ? "became" : "ceased to be", names.count == 1 ? "a joint" : "joints");
    sn_report_names(record, "nodes", &names);
}

void sn_diff_hierarchy(sn_comparison *diff) {
    report_unpaired(diff, SN_BEFORE);
    report_unpaired(diff, SN_AFTER);
    report_names(diff);
    report_parents(diff);
    report_kinds(diff, SN_BEFORE);
    report_kinds(diff, SN_AFTER);
}
