/* What nodes hold besides a transform and a mesh: visibility, cameras, custom properties and morph weights. */
#include "diff/changes.h"

#include "base/map.h"

enum { DIGITS = 6 };

static const char *title_of(const sn_comparison *diff, const sn_shared_value *value) {
    return sn_text_format(diff->arena, "The %s%s%s of %s", value->subject, value->name ? " " : "",
                          value->name ? value->name : "", sn_node_label(diff, value->node));
}

static void compare_number(sn_comparison *diff, sn_shared_value value, double before, double after, const char *unit) {
    if (sn_numbers_alike(before, after)) return;
    sn_report_setting(diff, (sn_change){value.subject, NULL, value.name, sn_node_label(diff, value.node)},
                      title_of(diff, &value),
                      sn_text_format(diff->arena, "%s%s", sn_number_words(diff->arena, before, DIGITS), unit),
                      sn_text_format(diff->arena, "%s%s", sn_number_words(diff->arena, after, DIGITS), unit));
}

static void report_presence(sn_comparison *diff, sn_shared_value value, sn_era era) {
    sn_change change = {value.subject, era == SN_AFTER ? "added" : "removed", value.name,
                        sn_node_label(diff, value.node)};
    sn_report(diff, change, "%s was %s", title_of(diff, &value), change.kind);
}

static void compare_visibility(sn_comparison *diff, int node, const sn_node *old, const sn_node *now) {
    sn_shared_value value = {node, SN_CHANNEL_VISIBILITY, {0}, "visibility", NULL, 1};
    SN_PUSH(diff->arena, diff->values, value);
    if (old->hidden == now->hidden) return;
    sn_report_setting(diff, (sn_change){value.subject, .node = sn_node_label(diff, node)}, title_of(diff, &value),
                      old->hidden ? "hidden" : "shown", now->hidden ? "hidden" : "shown");
}

/* glTF keeps only the angle of view, so across formats the later camera is given the earlier one's film. */
static void compare_cameras(sn_comparison *diff, int node, const sn_camera *old, const sn_camera *now) {
    if (!old != !now) report_presence(diff, (sn_shared_value){node, .subject = "camera"}, now ? SN_AFTER : SN_BEFORE);
    if (!old || !now) return;
    double factor = diff->same_format || !(now->film_height > 0) ? 1 : old->film_height / now->film_height;
    const struct {
        const char *name, *unit;
        double before, after;
    } settings[] = {
        {"focal length", " mm", old->focal_length, now->focal_length * factor},
        {"film width", " mm", old->film_width, now->film_width * factor},
        {"film height", " mm", old->film_height, now->film_height * factor},
        {"near plane", " m", old->near_plane, now->near_plane},
        {"far plane", " m", old->far_plane, now->far_plane},
        {"orthographic height", " m", old->ortho_height, now->ortho_height},
    };
    bool has_lens = !(old->ortho_height > 0 && now->ortho_height > 0);
    for (int i = has_lens ? 0 : 1; i < SN_COUNT(settings); i++)
        compare_number(diff, (sn_shared_value){node, .subject = "camera", .name = settings[i].name}, settings[i].before,
                       settings[i].after, settings[i].unit);
    if (has_lens)
        SN_PUSH(diff->arena, diff->values,
                (sn_shared_value){node, SN_CHANNEL_LENS, {0}, "camera", "focal length", factor});
}

static const char *property_words(sn_arena *arena, const sn_property *property) {
    switch (property->type) {
    case SN_PROPERTY_BOOL: return property->value.x != 0 ? "on" : "off";
    case SN_PROPERTY_TEXT: return sn_text_format(arena, "\"%s\"", property->text ? property->text : "");
    case SN_PROPERTY_VECTOR:
    case SN_PROPERTY_COLOR: return sn_vector_words(arena, property->value);
    default: return sn_number_words(arena, property->value.x, DIGITS);
    }
}

static void compare_property(sn_comparison *diff, sn_shared_value value, const sn_property *old,
                             const sn_property *now) {
    static const char *const types[] = {
        [SN_PROPERTY_BOOL] = "a switch",   [SN_PROPERTY_INT] = "an integer", [SN_PROPERTY_NUMBER] = "a number",
        [SN_PROPERTY_VECTOR] = "a vector", [SN_PROPERTY_COLOR] = "a colour", [SN_PROPERTY_TEXT] = "text"};
    sn_change change = {value.subject, NULL, value.name, sn_node_label(diff, value.node)};
    bool is_exact = now->type == SN_PROPERTY_INT || now->type == SN_PROPERTY_TEXT || old->type == SN_PROPERTY_TEXT;
    if (is_exact || !sn_vectors_alike(old->value, now->value))
        sn_report_setting(diff, change, title_of(diff, &value), property_words(diff->arena, old),
                          property_words(diff->arena, now));
    change.unseen = true;
    if (old->type != now->type)
        sn_report_setting(diff, change, title_of(diff, &value), types[old->type], types[now->type]);
}

/* Reports what only one era has, and lists what both have. `items` are structs that begin with their name. */
static void share_named(sn_comparison *diff, sn_shared_value value, const void *const items[SN_ERA_COUNT],
                        const int counts[SN_ERA_COUNT], size_t item_size) {
    if (counts[SN_BEFORE] + counts[SN_AFTER] == 0) return;
    sn_pairing pairing =
        sn_pair_named(diff->arena, items[SN_BEFORE], counts[SN_BEFORE], items[SN_AFTER], counts[SN_AFTER], item_size);
    for (sn_era era = 0; era < SN_ERA_COUNT; era++) {
        for (int i = 0; i < counts[era]; i++) {
            value.name = sn_name_of_item(items[era], i, item_size);
            value.indices[SN_BEFORE] = pairing.partners[era][i];
            value.indices[SN_AFTER] = i;
            if (pairing.partners[era][i] == SN_NONE)
                report_presence(diff, value, era);
            else if (era == SN_AFTER)
                SN_PUSH(diff->arena, diff->values, value);
        }
    }
}

static void compare_lists(sn_comparison *diff, int node, const sn_node *old, const sn_node *now) {
    int first = diff->values.count;
    share_named(diff, (sn_shared_value){node, SN_CHANNEL_PROPERTY, .subject = "property", .factor = 1},
                (const void *[]){old->properties.items, now->properties.items},
                (int[]){old->properties.count, now->properties.count}, sizeof(sn_property));
    if (old->mesh && now->mesh)
        share_named(diff, (sn_shared_value){node, SN_CHANNEL_MORPH, .subject = "morph", .factor = 1},
                    (const void *[]){old->mesh->morphs, now->mesh->morphs},
                    (int[]){old->mesh->morph_count, now->mesh->morph_count}, sizeof(sn_morph));
    for (int i = first; i < diff->values.count; i++) {
        sn_shared_value value = diff->values.items[i];
        int before = value.indices[SN_BEFORE], after = value.indices[SN_AFTER];
        if (value.channel == SN_CHANNEL_PROPERTY)
            compare_property(diff, value, &old->properties.items[before], &now->properties.items[after]);
        else
            compare_number(diff, value, old->morph_weights ? old->morph_weights[before] : 0,
                           now->morph_weights ? now->morph_weights[after] : 0, "");
    }
}

void sn_diff_attributes(sn_comparison *diff) {
    for (int node = 0; node < diff->nodes.counts[SN_AFTER]; node++) {
        if (sn_node_was(diff, node) == SN_NONE) continue;
        const sn_node *old = sn_node_in(diff, SN_BEFORE, sn_node_was(diff, node));
        const sn_node *now = sn_node_in(diff, SN_AFTER, node);
        compare_visibility(diff, node, old, now);
        compare_cameras(diff, node, old->camera, now->camera);
        compare_lists(diff, node, old, now);
    }
}

static sn_vec3 value_at(const sn_comparison *diff, const sn_take_pair *pair, const sn_shared_value *value, sn_era era,
                        sn_ticks time) {
    int node = era == SN_AFTER ? value->node : sn_node_was(diff, value->node);
    sn_vec3 found = sn_sampler_value(pair->samplers[era], era == SN_AFTER ? time : time - pair->shift, node,
                                     value->channel, value->indices[era]);
    if (value->channel == SN_CHANNEL_VISIBILITY) return sn_v3(found.x != 0, 0, 0);
    return era == SN_AFTER ? sn_v3_scale(found, value->factor) : found;
}

static void compare_curves(sn_comparison *diff, sn_take_pair *pair, const sn_shared_value *value) {
    const double share = 1e-4; /* of the value; wider than at rest, since keys' times are rounded too */
    sn_extent extent = {0};
    for (int frame = 0; frame < pair->frames.count; frame++) {
        sn_vec3 before = value_at(diff, pair, value, SN_BEFORE, pair->frames.times[frame]);
        double gap = sn_v3_distance(before, value_at(diff, pair, value, SN_AFTER, pair->frames.times[frame]));
        if (gap > share * fmax(1, sn_v3_length(before))) sn_extent_add(pair->arena, &extent, frame, gap);
    }
    if (extent.count == 0) return;
    pair->explained[value->node] = true;
    const char *amount = sn_text_format(diff->arena, " by up to %s%s", sn_number_words(diff->arena, extent.peak, 2),
                                        value->channel == SN_CHANNEL_LENS ? " mm" : "");
    sn_change change = {value->subject, "changed", value->name, sn_node_label(diff, value->node),
                        pair->takes[SN_AFTER]->name};
    json_t *record =
        sn_report(diff, change, "%s changed%s %s", title_of(diff, value),
                  value->channel == SN_CHANNEL_VISIBILITY ? "" : amount, sn_extent_words(diff, pair, &extent));
    sn_report_extent(diff, record, pair, &extent);
}

static sn_map animated_properties(sn_arena *arena, const sn_take *take) {
    sn_map animated = {0};
    for (int layer = 0; layer < take->layers.count; layer++) {
        for (int i = 0; i < take->layers.items[layer].tracks.count; i++) {
            const sn_track *track = &take->layers.items[layer].tracks.items[i];
            sn_map_put(arena, &animated, sn_property_key(track->node, track->channel, track->index), 0);
        }
    }
    return animated;
}

void sn_diff_values(sn_comparison *diff, sn_take_pair *pair) {
    sn_map old = animated_properties(pair->arena, pair->takes[SN_BEFORE]);
    sn_map now = animated_properties(pair->arena, pair->takes[SN_AFTER]);
    for (int i = 0; i < diff->values.count; i++) {
        const sn_shared_value *value = &diff->values.items[i];
        int was = sn_node_was(diff, value->node);
        if (sn_map_get(&old, sn_property_key(was, value->channel, value->indices[SN_BEFORE])) != SN_NONE ||
            sn_map_get(&now, sn_property_key(value->node, value->channel, value->indices[SN_AFTER])) != SN_NONE)
            compare_curves(diff, pair, value);
    }
}
