#include "motion/retarget/values.h"

#include "base/text.h"
#include "scene/convert.h"
#include "scene/namesakes.h"

enum { MOST_LISTED = 12 };

/* A blend shape or a property of the character. */
typedef struct sn_value_place {
    int node, index;
    int next; /* with the same name, or SN_NONE */
} place;

static const char *name_of(const sn_node *node, sn_channel channel, int index) {
    return channel == SN_CHANNEL_MORPH ? node->mesh->morphs[index].name : node->properties.items[index].name;
}

/* Equal for two that can share curves. */
static const char *key_of(sn_arena *arena, const sn_node *node, sn_channel channel, int index) {
    const char *name = sn_text_lower(arena, sn_name_without_namespace(name_of(node, channel, index)));
    return sn_text_format(arena, "%d %s", channel == SN_CHANNEL_MORPH ? -1 : (int)node->properties.items[index].type,
                          name);
}

static const char *key_on(sn_arena *arena, int node, const char *key) {
    return sn_text_format(arena, "%d %s", node, key);
}

static void add_place(sn_value_carrier *carrier, int node, sn_channel channel, int index) {
    sn_arena *arena = carrier->plan->arena;
    const char *key = key_of(arena, &carrier->plan->to.scene->nodes.items[node], channel, index);
    SN_PUSH(arena, carrier->places, (place){node, index, sn_map_get_text(&carrier->by_name, key)});
    sn_map_put_text(arena, &carrier->by_name, key, carrier->places.count - 1);
    sn_map_put_text(arena, &carrier->by_node_and_name, key_on(arena, node, key), carrier->places.count - 1);
}

sn_value_carrier sn_value_carrier_of(const sn_retarget_plan *plan, bool without_meshes) {
    return (sn_value_carrier){plan, .without_meshes = without_meshes};
}

/* Most clips have no such curves, so this waits for the first. */
static void find_places(sn_value_carrier *carrier) {
    const sn_retarget_plan *plan = carrier->plan;
    carrier->namesakes = sn_find_namesakes(plan->arena, plan->from.scene, plan->to.scene, NULL);
    for (int index = 0; index < plan->to.scene->nodes.count; index++) {
        const sn_node *node = &plan->to.scene->nodes.items[index];
        if (carrier->without_meshes && (node->mesh || node->camera)) continue;
        for (int morph = 0; node->mesh && morph < node->mesh->morph_count; morph++)
            add_place(carrier, index, SN_CHANNEL_MORPH, morph);
        for (int property = 0; property < node->properties.count; property++)
            add_place(carrier, index, SN_CHANNEL_PROPERTY, property);
    }
}

/* Exporters key every property, and losing a curve that only repeats the rest value is not worth a word. */
static bool leaves_rest(const sn_scene *scene, const sn_track *track) {
    static const double ROUNDING = 1e-6;
    sn_vec3 rest = sn_node_value(&scene->nodes.items[track->node], track->channel, track->index);
    for (int part = 0; part < sn_track_width(scene, track); part++)
        for (int key = 0; track->curves[part] && key < track->curves[part]->key_count; key++)
            if (fabs(track->curves[part]->values[key] - rest.at[part]) > ROUNDING * (1 + fabs(rest.at[part])))
                return true;
    return false;
}

/* The take's blend shape and property tracks alone. */
static sn_take values_of(sn_value_carrier *carrier, const sn_take *take) {
    sn_arena *arena = carrier->plan->arena;
    sn_take values = {.name = take->name, .start = take->start, .stop = take->stop};
    carrier->drops_cameras |= take->cuts.count > 1;
    for (int i = 0; i < take->layers.count; i++) {
        sn_layer layer = take->layers.items[i];
        layer.tracks.items = NULL;
        layer.tracks.count = layer.tracks.capacity = layer.foreign_count = 0;
        for (int k = 0; k < take->layers.items[i].tracks.count; k++) {
            const sn_track *track = &take->layers.items[i].tracks.items[k];
            if (track->channel == SN_CHANNEL_MORPH || track->channel == SN_CHANNEL_PROPERTY)
                SN_PUSH(arena, layer.tracks, *track);
            carrier->drops_cameras |=
                carrier->plan->from.scene->nodes.items[track->node].camera &&
                (track->channel == SN_CHANNEL_QUATERNION || leaves_rest(carrier->plan->from.scene, track));
        }
        SN_PUSH(arena, values.layers, layer);
    }
    return values;
}

static void drop(sn_value_carrier *carrier, const sn_track *track, const char *key) {
    const sn_retarget_plan *plan = carrier->plan;
    if (sn_map_get_text(&carrier->is_dropped, key) != SN_NONE || !leaves_rest(plan->from.scene, track)) return;
    sn_map_put_text(plan->arena, &carrier->is_dropped, key, 0);
    sn_text_list *names = track->channel == SN_CHANNEL_MORPH ? &carrier->dropped_morphs : &carrier->dropped_properties;
    SN_PUSH(plan->arena, *names, name_of(&plan->from.scene->nodes.items[track->node], track->channel, track->index));
}

/* On the node that stands for the track's own, by its role or by its name. */
static int own_place(const sn_value_carrier *carrier, const sn_track *track, const char *key) {
    const int nodes[] = {carrier->plan->counterparts[track->node], carrier->namesakes[track->node]};
    int found = SN_NONE;
    for (int i = 0; i < SN_COUNT(nodes) && found == SN_NONE; i++)
        found = sn_map_get_text(&carrier->by_node_and_name, key_on(carrier->plan->arena, nodes[i], key));
    return found;
}

/* A track goes to its own place first. The places of that name that are left take the first such track: every mesh
 * with the shape, as a face and its teeth, but a property only where the character has just one of the name. */
static const sn_track **assign(sn_value_carrier *carrier, const sn_layer *layer) {
    sn_arena *arena = carrier->plan->arena;
    const place *places = carrier->places.items;
    const sn_track **drivers = SN_ARRAY(arena, const sn_track *, carrier->places.count);
    const char **keys = SN_ARRAY_UNSET(arena, const char *, layer->tracks.count);
    bool *is_carried = SN_ARRAY(arena, bool, layer->tracks.count);
    for (int i = 0; i < layer->tracks.count; i++) {
        const sn_track *track = &layer->tracks.items[i];
        keys[i] = key_of(arena, &carrier->plan->from.scene->nodes.items[track->node], track->channel, track->index);
        int own = own_place(carrier, track, keys[i]);
        is_carried[i] = own != SN_NONE && !drivers[own];
        if (is_carried[i]) drivers[own] = track;
    }
    sn_map is_spread = {0};
    for (int i = 0; i < layer->tracks.count; i++) {
        const sn_track *track = &layer->tracks.items[i];
        int first = sn_map_get_text(&carrier->by_name, keys[i]);
        bool is_morph = track->channel == SN_CHANNEL_MORPH;
        if (first != SN_NONE && sn_map_get(&is_spread, first) == SN_NONE &&
            (is_morph || places[first].next == SN_NONE)) {
            sn_map_put(arena, &is_spread, first, 0);
            for (int at = first; at != SN_NONE; at = places[at].next) {
                is_carried[i] |= !drivers[at];
                if (!drivers[at]) drivers[at] = track;
            }
        }
        if (!is_carried[i] && !(is_morph && first != SN_NONE)) drop(carrier, track, keys[i]);
    }
    return drivers;
}

bool sn_carry_values(sn_value_carrier *carrier, const sn_take *take, sn_take *made, sn_error *err) {
    sn_take values = values_of(carrier, take);
    if (values.layers.count == 0 || !sn_take_has_tracks(&values)) return true;
    sn_scene source = *carrier->plan->from.scene;
    source.arena = carrier->plan->arena;
    if ((values.layers.count > 1 || values.layers.items[0].muted) &&
        !sn_take_resample(&source, &values, source.rate, err))
        return false;
    if (!carrier->namesakes) find_places(carrier);
    const sn_track **drivers = assign(carrier, values.layers.items);
    for (int i = 0; i < carrier->places.count; i++) {
        if (!drivers[i]) continue;
        sn_track track = *drivers[i];
        track.node = carrier->places.items[i].node;
        track.index = carrier->places.items[i].index;
        SN_PUSH(source.arena, made->layers.items[0].tracks, track);
    }
    return true;
}

void sn_note_dropped_values(const sn_value_carrier *carrier, sn_notes *notes) {
    sn_arena *arena = carrier->plan->arena;
    const sn_text_list *morphs = &carrier->dropped_morphs, *properties = &carrier->dropped_properties;
    if (morphs->count > 0)
        sn_notes_add(notes, SN_NOTE_DROPPED, "curves of blend shapes that %s: %s",
                     carrier->without_meshes ? "a bare skeleton cannot hold" : "the character lacks",
                     sn_text_join(arena, morphs->items, morphs->count, MOST_LISTED));
    if (properties->count > 0)
        sn_notes_add(notes, SN_NOTE_DROPPED, "curves of custom properties that the character has no place for: %s",
                     sn_text_join(arena, properties->items, properties->count, MOST_LISTED));
    if (carrier->drops_cameras) sn_notes_add(notes, SN_NOTE_DROPPED, "the animation of the input's cameras");
}
