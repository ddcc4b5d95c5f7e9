#include "cutscene/reel.h"

#include "base/sort.h"
#include "base/text.h"
#include "cutscene/joining.h"
#include "takes/bake.h"

#include <string.h>

static const char MORPH_PREFIX[] = "morph_";

typedef struct lane {
    sn_track property; /* without curves; for a foreign curve, `index` is its origin */
    SN_LIST(sn_piece) pieces;
} lane;

typedef struct lanes {
    SN_LIST(lane) list;
    sn_map places;
} lanes;

struct sn_reel {
    sn_arena *arena;
    sn_scene *scene;
    sn_notes *notes;
    lanes own, foreign;
};

const char *sn_morph_property(sn_arena *arena, const char *morph) {
    return sn_text_format(arena, "%s%s", MORPH_PREFIX, morph);
}

bool sn_footage_of(sn_scene *scene, sn_take *take, sn_notes *notes, sn_footage *out, sn_error *err) {
    if (take->layers.count == 0) sn_take_add_layer(scene->arena, take, SN_BASE_LAYER_NAME);
    bool is_plain = !take->layers.items[0].muted;
    for (int i = 1; i < take->layers.count; i++)
        is_plain &= take->layers.items[i].tracks.count == 0;
    if (!is_plain) {
        sn_notes_add(notes, SN_NOTE_INFO, "the layers of take \"%s\" are baked into one", take->name);
        if (!sn_take_bake(scene, take, scene->rate, notes, err)) return false;
    }
    *out = (sn_footage){scene, take};
    for (int i = 0; i < take->layers.items[0].tracks.count; i++) {
        sn_track *track = &take->layers.items[0].tracks.items[i];
        const sn_transform *rest = &scene->nodes.items[track->node].transform;
        if (track->channel == SN_CHANNEL_QUATERNION)
            *track = sn_track_to_euler(scene->arena, track, rest->order, rest->rotation, scene->rate);
        sn_map_put(scene->arena, &out->tracks, sn_property_key(track->node, track->channel, track->index), i);
    }
    return true;
}

const sn_track *sn_footage_track(const sn_footage *footage, int node, sn_channel channel, int index) {
    int place = sn_map_get(&footage->tracks, sn_property_key(node, channel, index));
    return place == SN_NONE ? NULL : &footage->take->layers.items[0].tracks.items[place];
}

sn_reel *sn_reel_new(sn_scene *scene, sn_notes *notes) {
    return SN_COPY(scene->arena, sn_reel, (&(sn_reel){sn_arena_child(scene->arena), scene, notes}), 1);
}

static lane *lane_for(sn_reel *reel, lanes *all, sn_track property) {
    int64_t key = sn_property_key(property.node, property.channel, property.index);
    if (sn_map_get(&all->places, key) == SN_NONE) {
        sn_map_put(reel->arena, &all->places, key, all->list.count);
        SN_PUSH(reel->arena, all->list, (lane){property});
    }
    return &all->list.items[sn_map_get(&all->places, key)];
}

typedef struct addition {
    sn_reel *reel;
    const sn_footage *footage;
    int node, source;
    sn_placing placing;
} addition;

static void add_as(const addition *add, sn_channel channel, int index, sn_channel new_channel, int new_index) {
    const sn_track *track = sn_footage_track(add->footage, add->source, channel, index);
    sn_piece piece = {add->placing, sn_node_value(&add->footage->scene->nodes.items[add->source], channel, index)};
    for (int part = 0; track && part < 3; part++) {
        piece.curves[part] = track->curves[part];
        piece.constants.at[part] = track->constants[part];
    }
    lane *to = lane_for(add->reel, &add->reel->own, (sn_track){add->node, new_channel, new_index});
    SN_PUSH(add->reel->arena, to->pieces, piece);
}

static int find_morph(const sn_mesh *mesh, const char *name, int likely) {
    if (mesh && likely < mesh->morph_count && sn_text_equal(mesh->morphs[likely].name, name)) return likely;
    for (int i = 0; mesh && i < mesh->morph_count; i++)
        if (sn_text_equal(mesh->morphs[i].name, name)) return i;
    return SN_NONE;
}

static void add_morphs(const addition *add, const sn_node *from, const sn_node *to) {
    for (int i = 0; from->mesh && i < from->mesh->morph_count; i++) {
        const char *name = from->mesh->morphs[i].name;
        if (from->properties.count > 0 &&
            sn_node_find_property(from, sn_morph_property(add->reel->arena, name)) != SN_NONE)
            continue;
        int morph = find_morph(to->mesh, name, i);
        if (morph != SN_NONE)
            add_as(add, SN_CHANNEL_MORPH, i, SN_CHANNEL_MORPH, morph);
        else if (sn_footage_track(add->footage, add->source, SN_CHANNEL_MORPH, i))
            sn_notes_add(add->reel->notes, SN_NOTE_DROPPED, "the curve of blend shape \"%s\", which \"%s\" lacks", name,
                         to->name);
    }
}

static void add_properties(const addition *add, const sn_node *from, sn_node *to) {
    for (int i = 0; i < from->properties.count; i++) {
        sn_property property = from->properties.items[i];
        int morph = sn_text_starts_with(property.name, MORPH_PREFIX)
                        ? find_morph(to->mesh, property.name + strlen(MORPH_PREFIX), i)
                        : SN_NONE;
        if (morph != SN_NONE) {
            add_as(add, SN_CHANNEL_PROPERTY, i, SN_CHANNEL_MORPH, morph);
            continue;
        }
        bool is_in_place = i < to->properties.count && sn_text_equal(to->properties.items[i].name, property.name);
        int index = is_in_place ? i : sn_node_find_property(to, property.name);
        if (index == SN_NONE) {
            index = to->properties.count;
            SN_PUSH(add->reel->scene->arena, to->properties, property);
        }
        if (property.type != SN_PROPERTY_TEXT && to->properties.items[index].type != SN_PROPERTY_TEXT)
            add_as(add, SN_CHANNEL_PROPERTY, i, SN_CHANNEL_PROPERTY, index);
    }
}

void sn_reel_add(sn_reel *reel, int node, const sn_footage *footage, int source, sn_placing placing) {
    static const sn_channel usual[] = {SN_CHANNEL_TRANSLATION, SN_CHANNEL_EULER, SN_CHANNEL_SCALE,
                                       SN_CHANNEL_VISIBILITY};
    addition add = {reel, footage, node, source, placing};
    const sn_node *from = &footage->scene->nodes.items[source];
    sn_node *to = &reel->scene->nodes.items[node];
    for (int i = 0; i < SN_COUNT(usual); i++)
        add_as(&add, usual[i], 0, usual[i], 0);
    if (from->camera && to->camera) add_as(&add, SN_CHANNEL_LENS, 0, SN_CHANNEL_LENS, 0);
    add_morphs(&add, from, to);
    add_properties(&add, from, to);
}

void sn_reel_add_foreign(sn_reel *reel, const sn_footage *footage, sn_placing placing) {
    const sn_layer *layer = footage->take->layers.items;
    for (int i = 0; i < layer->foreign_count; i++) {
        lane *to = lane_for(reel, &reel->foreign, (sn_track){0, SN_CHANNEL_PROPERTY, layer->foreign_curves[i].origin});
        SN_PUSH(reel->arena, to->pieces, (sn_piece){placing, .curves = {layer->foreign_curves[i].curve}});
    }
}

void sn_reel_hide(sn_reel *reel, int node, sn_span span) {
    lane *to = lane_for(reel, &reel->own, (sn_track){node, SN_CHANNEL_VISIBILITY});
    SN_PUSH(reel->arena, to->pieces, (sn_piece){{span, span.start}});
}

static int by_time(const void *left, const void *right) {
    sn_ticks a = ((const sn_piece *)left)->placing.to, b = ((const sn_piece *)right)->placing.to;
    return (a > b) - (a < b);
}

static bool only_rests(const lane *it, sn_vec3 rest, int width) {
    for (const sn_piece *piece = it->pieces.items; piece <= SN_LAST(it->pieces); piece++)
        for (int part = 0; part < width; part++)
            if (piece->curves[part] || piece->constants.at[part] != rest.at[part]) return false;
    return true;
}

static bool stays_at(const sn_curve *curve, double value) {
    for (int key = 0; key < curve->key_count; key++)
        if (curve->values[key] != value) return false;
    return true;
}

static void finish_lane(sn_reel *reel, sn_joiner *joiner, lane *it, sn_layer *layer, bool keys_all) {
    sn_track track = it->property;
    int width = sn_track_width(reel->scene, &track);
    sn_vec3 rest = sn_node_value(&reel->scene->nodes.items[track.node], track.channel, track.index);
    if (!(keys_all && track.channel <= SN_CHANNEL_SCALE) && only_rests(it, rest, width)) return;
    sn_sort(it->pieces.items, (size_t)it->pieces.count, sizeof(sn_piece), by_time);
    for (int part = 0; part < width; part++)
        track.curves[part] =
            sn_join_pieces(joiner, it->pieces.items, it->pieces.count, part, sn_track_is_discrete(reel->scene, &track));
    if (track.channel != SN_CHANNEL_VISIBILITY || !stays_at(track.curves[0], rest.x))
        SN_PUSH(reel->scene->arena, layer->tracks, track);
}

void sn_reel_finish(sn_reel *reel, sn_layer *layer, bool keys_all) {
    sn_joiner joiner = {reel->scene->arena, reel->arena, reel->scene->rate};
    memset(&layer->tracks, 0, sizeof layer->tracks);
    for (int i = 0; i < reel->own.list.count; i++)
        finish_lane(reel, &joiner, &reel->own.list.items[i], layer, keys_all);
    if (reel->foreign.list.count > 0) {
        sn_foreign_curve *curves = SN_ARRAY(reel->scene->arena, sn_foreign_curve, reel->foreign.list.count);
        for (int i = 0; i < reel->foreign.list.count; i++) {
            const lane *it = &reel->foreign.list.items[i];
            curves[i] = (sn_foreign_curve){it->property.index,
                                           sn_join_pieces(&joiner, it->pieces.items, it->pieces.count, 0, false)};
        }
        layer->foreign_curves = curves;
        layer->foreign_count = reel->foreign.list.count;
    }
    sn_arena_free(reel->arena);
}
