/* Faults that only the whole level shows: stages that can never start, and budgets. */
#include "setpiece/level/reading.h"

#include "base/sort.h"

#define NOT_STARTED (-1)

typedef struct member {
    int timeline, node;
    sn_ticks start;
} member;

/* How far each timeline can get, if every trigger is fired whenever that helps. */
typedef struct reach {
    sn_level *level;
    sn_ticks *until;         /* for each timeline's node */
    int *pause;              /* the one that it waits at, or SN_NONE */
    sn_int_list *triggers;   /* for each set piece's node */
    sn_int_list *switchings; /* for each trigger's node, the events that enable or disable it */
    sn_int_list *resets;     /* for each timeline's node */
    sn_int_list *timelines;  /* for each set piece's node, nested ones too */
    sn_arena *arena;
    member *held;        /* all nodes, by what holds them and then by time, and one more that nothing holds */
    int *next_held;      /* for each timeline's node, the first of those that it has not reached */
    sn_int_list waiting; /* timelines to look at */
    bool *is_waiting;
} reach;

static sn_rt_effect effect_of(const sn_level_node *node) {
    return node->definition ? node->definition->effect : SN_RT_NO_EFFECT;
}

static int timeline_meant(const sn_level_node *event) {
    return event->params[0].target == SN_NONE ? event->parent : event->params[0].target;
}

static bool is_reached(const reach *r, int node) {
    return r->level->nodes.items[node].start <= r->until[r->level->nodes.items[node].parent];
}

/* The waiting timeline's own events have happened in their order. Another's may come at any moment. */
static bool can_fire(const reach *r, int trigger, int timeline) {
    bool is_enabled = !(r->level->nodes.items[trigger].flags & SN_RT_STARTS_OFF);
    sn_ticks latest = -1;
    for (int i = 0; i < r->switchings[trigger].count; i++) {
        int node = r->switchings[trigger].items[i];
        const sn_level_node *event = &r->level->nodes.items[node];
        bool enables = effect_of(event) == SN_RT_ENABLE_TRIGGER;
        if (!is_reached(r, node)) continue;
        if (event->parent != timeline && enables) return true;
        if (event->parent != timeline || event->start < latest) continue;
        latest = event->start;
        is_enabled = enables;
    }
    return is_enabled;
}

static bool can_move_off(const reach *r, int timeline) {
    int piece = timeline;
    while (r->level->nodes.items[piece].parent != SN_NONE)
        piece = r->level->nodes.items[piece].parent;
    for (int i = 0; i < r->triggers[piece].count; i++)
        if (can_fire(r, r->triggers[piece].items[i], timeline)) return true;
    return false;
}

static bool can_start(const reach *r, int node) {
    const sn_level_node *it = &r->level->nodes.items[node];
    for (int i = 0; i < r->resets[node].count; i++)
        if (is_reached(r, r->resets[node].items[i])) return true;
    return r->level->nodes.items[it->parent].thing == SN_RT_TIMELINE
               ? is_reached(r, node)
               : (it->flags & SN_RT_AUTOPLAYS) || can_move_off(r, node);
}

static void look_again(reach *r, int timeline) {
    if (r->level->nodes.items[timeline].thing != SN_RT_TIMELINE || r->is_waiting[timeline]) return;
    r->is_waiting[timeline] = true;
    SN_PUSH(r->arena, r->waiting, timeline);
}

/* Has the timelines looked at again that this node of a timeline may set going. */
static void pass(reach *r, int node) {
    const sn_level_node *nodes = r->level->nodes.items, *it = &nodes[node];
    look_again(r, effect_of(it) == SN_RT_RESET_TIMELINE ? timeline_meant(it) : node);
    if (effect_of(it) != SN_RT_ENABLE_TRIGGER || it->params[0].target == SN_NONE) return;
    const sn_int_list *pieces = &nodes[it->params[0].target].links;
    for (int i = 0; i < pieces->count; i++)
        for (int k = 0; k < r->timelines[pieces->items[i]].count; k++)
            look_again(r, r->timelines[pieces->items[i]].items[k]);
}

static bool go_on(reach *r, int node) {
    const sn_level_node *nodes = r->level->nodes.items;
    if (r->until[node] == NOT_STARTED ? !can_start(r, node) : r->pause[node] == SN_NONE || !can_move_off(r, node))
        return false;
    r->pause[node] = SN_NONE;
    r->until[node] = nodes[node].duration;
    for (const member *next; (next = &r->held[r->next_held[node]])->timeline == node && next->start <= r->until[node];
         r->next_held[node]++) {
        pass(r, next->node);
        if (r->pause[node] != SN_NONE || effect_of(&nodes[next->node]) != SN_RT_PAUSE ||
            timeline_meant(&nodes[next->node]) != node)
            continue;
        r->pause[node] = next->node;
        r->until[node] = next->start;
    }
    return true;
}

static int by_timeline_and_start(const void *left, const void *right) {
    const member *a = left, *b = right;
    if (a->timeline != b->timeline) return a->timeline - b->timeline;
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start) : a->node - b->node;
}

static void list_held(reach *r) {
    const sn_level_node *nodes = r->level->nodes.items;
    int count = r->level->nodes.count;
    r->held = SN_ARRAY(r->arena, member, count + 1);
    r->next_held = SN_ARRAY(r->arena, int, count);
    for (int node = 0; node < count; node++) {
        r->held[node] = (member){nodes[node].parent, node, nodes[node].start};
        r->next_held[node] = count;
    }
    sn_sort(r->held, (size_t)count, sizeof *r->held, by_timeline_and_start);
    r->held[count].timeline = SN_NONE;
    for (int i = count - 1; i >= 0 && r->held[i].timeline != SN_NONE; i--)
        r->next_held[r->held[i].timeline] = i;
}

static void report_stages(const reach *r) {
    sn_level *level = r->level;
    for (int node = 0; node < level->nodes.count; node++) {
        const sn_level_node *it = &level->nodes.items[node];
        if (it->thing == SN_RT_TRIGGER && !can_fire(r, node, SN_NONE))
            sn_level_warning(level, node, "nothing ever enables it");
        if (it->thing != SN_RT_TIMELINE) continue;
        if (r->until[node] == NOT_STARTED && level->nodes.items[it->parent].thing == SN_RT_SETPIECE)
            sn_level_error(level, node, "it can never start: no trigger that can be enabled starts %s",
                           level->nodes.items[it->parent].path);
        if (r->until[node] != NOT_STARTED && r->pause[node] != SN_NONE && r->until[node] < it->duration)
            sn_level_error(level, r->pause[node],
                           "the stage after this pause can never start: no trigger of its set piece is enabled then");
    }
}

void sn_level_check_stages(sn_level *level) {
    sn_arena *arena = sn_arena_child(level->step->arena);
    int count = level->nodes.count;
    sn_int_list *lists = SN_ARRAY(arena, sn_int_list, count); /* a node needs only one of the three */
    reach r = {level,
               SN_ARRAY(arena, sn_ticks, count),
               SN_ARRAY(arena, int, count),
               lists,
               lists,
               lists,
               SN_ARRAY(arena, sn_int_list, count),
               arena,
               .is_waiting = SN_ARRAY(arena, bool, count)};
    list_held(&r);
    for (int node = 0, piece = 0; node < count; node++) {
        const sn_level_node *it = &level->nodes.items[node];
        r.until[node] = NOT_STARTED;
        if (it->thing == SN_RT_SETPIECE) piece = node;
        if (it->thing == SN_RT_TIMELINE) SN_PUSH(arena, r.timelines[piece], node);
        look_again(&r, node);
        for (int i = 0; i < it->links.count; i++)
            SN_PUSH(arena, r.triggers[it->links.items[i]], node);
        sn_rt_effect effect = effect_of(it);
        if ((effect == SN_RT_ENABLE_TRIGGER || effect == SN_RT_DISABLE_TRIGGER) && it->params[0].target != SN_NONE &&
            level->nodes.items[it->params[0].target].thing == SN_RT_TRIGGER)
            SN_PUSH(arena, r.switchings[it->params[0].target], node);
        if (effect == SN_RT_RESET_TIMELINE && level->nodes.items[timeline_meant(it)].thing == SN_RT_TIMELINE)
            SN_PUSH(arena, r.resets[timeline_meant(it)], node);
    }
    for (int i = 0; i < r.waiting.count; i++) {
        int timeline = r.waiting.items[i];
        while (go_on(&r, timeline)) {
        }
        r.is_waiting[timeline] = false;
    }
    report_stages(&r);
    sn_arena_free(arena);
}

static void hold_to_budgets(sn_level *level, int node, const json_t *content, int first, int end) {
    static const char *const names[] = {"timelines", "animations", "bones", "bodies", "triangles", "emitters"};
    const json_t *budgets = json_object_get(content, "budgets");
    if (!budgets || !sn_level_check_keys(level, node, budgets, "timelines animations bones bodies triangles emitters"))
        return;
    double used[SN_COUNT(names)] = {0};
    for (int held = first; held < end; held++) {
        const sn_level_node *it = &level->nodes.items[held];
        const sn_pack none = {0}, *pack = it->pack == SN_NONE ? &none : &level->packs.items[it->pack];
        const int counts[] = {it->thing == SN_RT_TIMELINE, it->pack != SN_NONE, pack->joints.count,
                              pack->bodies.count,          pack->triangles,     it->kind == SN_RT_EMITTER};
        for (int i = 0; i < SN_COUNT(names); i++)
            used[i] += counts[i];
    }
    for (int i = 0; i < SN_COUNT(names); i++) {
        double budget = sn_level_number(level, node, budgets, names[i], HUGE_VAL, 0, 1e12);
        if (used[i] > budget)
            sn_level_error(level, node, "it has %.0f %s, and the budget is %.0f", used[i], names[i], budget);
    }
}

void sn_level_check_budgets(sn_level *level) {
    hold_to_budgets(level, SN_NONE, level->content, 0, level->nodes.count);
    for (int node = 0; node < level->nodes.count; node = level->nodes.items[node].end)
        if (level->nodes.items[node].thing == SN_RT_SETPIECE)
            hold_to_budgets(level, node, level->nodes.items[node].content, node, level->nodes.items[node].end);
}
