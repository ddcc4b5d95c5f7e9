/* Layers and keys: how a take's motion is made, as against what it shows. */
#include "diff/changes.h"

#include "base/map.h"

static bool curves_alike(const sn_curve *old, const sn_curve *now, sn_ticks shift) {
    if (!old || !now || old->key_count != now->key_count) return !old && !now;
    if (old->before.mode != now->before.mode || old->before.repetitions != now->before.repetitions ||
        old->after.mode != now->after.mode || old->after.repetitions != now->after.repetitions)
        return false;
    const sn_ticks rounding = SN_TICKS_PER_SECOND / 100000;
    for (int key = 0; key < now->key_count; key++) {
        sn_ticks gap = now->times[key] - shift - old->times[key];
        if (gap > rounding || gap < -rounding || !sn_numbers_alike(old->values[key], now->values[key])) return false;
        if (key + 1 == now->key_count) break;
        if (sn_curve_interpolation(old, key) != sn_curve_interpolation(now, key)) return false;
        if (sn_curve_interpolation(now, key) != SN_CUBIC) continue;
        const sn_segment *a = &old->segments[key], *b = &now->segments[key];
        if (!sn_numbers_alike(a->start_slope, b->start_slope) || !sn_numbers_alike(a->end_slope, b->end_slope) ||
            !sn_numbers_alike(a->start_weight, b->start_weight) || !sn_numbers_alike(a->end_weight, b->end_weight))
            return false;
    }
    return true;
}

static bool tracks_alike(const sn_track *old, const sn_track *now, sn_ticks shift) {
    for (int part = 0; part < 4; part++)
        if (!curves_alike(old->curves[part], now->curves[part], shift) ||
            (!now->curves[part] && !sn_numbers_alike(old->constants[part], now->constants[part])))
            return false;
    return old->channel == now->channel;
}

/* By node, as numbered after the change. */
typedef struct key_census {
    bool *differs;
    long long *counts[SN_ERA_COUNT];
} key_census;

static int node_now(const sn_comparison *diff, sn_era era, int node) {
    if (era == SN_BEFORE) return diff->nodes.partners[SN_BEFORE][node];
    return sn_node_was(diff, node) == SN_NONE ? SN_NONE : node;
}

static void count_keys(const sn_comparison *diff, const sn_layer *layer, sn_era era, bool is_paired,
                       key_census *census) {
    for (int i = 0; i < layer->tracks.count; i++) {
        const sn_track *track = &layer->tracks.items[i];
        int node = node_now(diff, era, track->node);
        if (node == SN_NONE) continue;
        census->differs[node] |= !is_paired;
        for (int part = 0; part < 4; part++)
            census->counts[era][node] += track->curves[part] ? track->curves[part]->key_count : 0;
    }
}

static void compare_tracks(const sn_comparison *diff, const sn_take_pair *pair, const sn_layer *old,
                           const sn_layer *now, bool *differs) {
    sn_map places = {0};
    bool *remains = SN_ARRAY(pair->arena, bool, old->tracks.count);
    for (int i = 0; i < old->tracks.count; i++) {
        const sn_track *track = &old->tracks.items[i];
        sn_map_put(pair->arena, &places, sn_property_key(track->node, track->channel, track->index), i);
    }
    for (int i = 0; i < now->tracks.count; i++) {
        const sn_track *track = &now->tracks.items[i];
        int was = sn_node_was(diff, track->node);
        if (was == SN_NONE) continue;
        int place = sn_map_get(&places, sn_property_key(was, track->channel, track->index));
        if (place != SN_NONE) remains[place] = true;
        differs[track->node] |= place == SN_NONE || !tracks_alike(&old->tracks.items[place], track, pair->shift);
    }
    for (int i = 0; i < old->tracks.count; i++) {
        int node = node_now(diff, SN_BEFORE, old->tracks.items[i].node);
        if (!remains[i] && node != SN_NONE) differs[node] = true;
    }
}

static const char *layer_words(sn_arena *arena, const sn_layer *layer) {
    static const char *const blends[] = {
        [SN_BLEND_ADD] = "additive", [SN_BLEND_OVERRIDE] = "override", [SN_BLEND_PASS_THROUGH] = "pass-through"};
    const char *weight = sn_text_format(arena, "%s%%", sn_number_words(arena, 100 * layer->weight, 3));
    return sn_text_format(arena, "%s%s%s at %s", layer->muted ? "muted " : "", blends[layer->blend],
                          layer->rotation_by_channel || layer->scale_by_channel ? " by channel" : "",
                          layer->weight_curve ? "a keyed weight" : weight);
}

static void compare_layer(sn_comparison *diff, const sn_take_pair *pair, const sn_layer *old, const sn_layer *now) {
    sn_change change = {"layer", "changed", now->name, .take = pair->takes[SN_AFTER]->name, .unseen = true};
    const char *title = sn_text_format(diff->arena, "The layer %s of %s", now->name, change.take);
    sn_report_setting(diff, change, title, layer_words(diff->arena, old), layer_words(diff->arena, now));
    if (old->weight_curve && now->weight_curve && !curves_alike(old->weight_curve, now->weight_curve, pair->shift))
        sn_report(diff, change, "%s has other keys on its weight", title);
    change.kind = "renamed";
    change.was = old->name;
    if (!sn_text_equal(old->name, now->name))
        sn_report(diff, change, "The layer %s of %s was renamed %s", old->name, change.take, now->name);
}

static const char *place_in_stack(const void *context, sn_era era, int index) {
    (void)era;
    return sn_text_format((sn_arena *)context, "%d", index);
}

static void compare_layers(sn_comparison *diff, const sn_take_pair *pair, key_census *census) {
    const sn_take *old = pair->takes[SN_BEFORE], *now = pair->takes[SN_AFTER];
    sn_pairing layers = sn_pair_named(pair->arena, old->layers.items, old->layers.count, now->layers.items,
                                      now->layers.count, sizeof(sn_layer));
    sn_pair_by(pair->arena, &layers, place_in_stack, pair->arena);
    for (sn_era era = 0; era < SN_ERA_COUNT; era++) {
        for (int i = 0; i < layers.counts[era]; i++) {
            const sn_layer *layer = &pair->takes[era]->layers.items[i];
            int partner = layers.partners[era][i];
            sn_change change = {"layer", era == SN_AFTER ? "added" : "removed", layer->name, .take = now->name,
                                .unseen = true};
            count_keys(diff, layer, era, partner != SN_NONE, census);
            if (partner == SN_NONE) {
                sn_report(diff, change, "The layer %s of %s was %s", layer->name, now->name, change.kind);
            } else if (era == SN_AFTER && diff->same_format) {
                compare_layer(diff, pair, &old->layers.items[partner], layer);
                compare_tracks(diff, pair, &old->layers.items[partner], layer, census->differs);
            }
        }
    }
}

/* Leaves marked only the nodes of which nothing has been said yet, and lists them. */
static sn_text_list unexplained(const sn_comparison *diff, const sn_take_pair *pair, bool *differs) {
    sn_text_list names = {0};
    for (int node = 0; node < diff->nodes.counts[SN_AFTER]; node++) {
        differs[node] &= !pair->explained[node];
        if (differs[node]) SN_PUSH(pair->arena, names, sn_node_label(diff, node));
    }
    return names;
}

/* Formats key the same motion in their own ways, so keys are compared only within one. */
void sn_diff_keys(sn_comparison *diff, sn_take_pair *pair) {
    int count = diff->nodes.counts[SN_AFTER];
    key_census census = {SN_ARRAY(pair->arena, bool, count),
                         {SN_ARRAY(pair->arena, long long, count), SN_ARRAY(pair->arena, long long, count)}};
    compare_layers(diff, pair, &census);
    if (!diff->same_format || unexplained(diff, pair, census.differs).count == 0) return;
    sn_diff_motion_between(diff, pair, census.differs);
    sn_text_list names = unexplained(diff, pair, census.differs);
    if (names.count == 0) return;
    long long totals[SN_ERA_COUNT] = {0};
    for (int node = 0; node < count; node++)
        for (sn_era era = 0; census.differs[node] && era < SN_ERA_COUNT; era++)
            totals[era] += census.counts[era][node];
    const char *how = totals[SN_BEFORE] == totals[SN_AFTER]
                          ? "other keys or tangents"
                          : sn_text_format(diff->arena, "%s in place of %lld",
                                           sn_count_words(diff->arena, totals[SN_AFTER], "key"), totals[SN_BEFORE]);
    sn_change change = {"keys", "changed", .take = pair->takes[SN_AFTER]->name, .unseen = true};
    json_t *record =
        sn_report(diff, change, "%s %s %s in %s, to no visible effect of %s own", sn_names_words(diff->arena, &names),
                  names.count == 1 ? "has" : "have", how, change.take, names.count == 1 ? "its" : "their");
    sn_report_names(record, "nodes", &names);
}
