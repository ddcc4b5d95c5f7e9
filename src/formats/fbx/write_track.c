#include "formats/fbx/write.h"

#include "base/text.h"
#include "formats/fbx/property.h"
#include "formats/fbx/schema.h"
#include "scene/compare.h"

/* The property that a track drives. */
typedef struct target {
    int object;
    const char *property;
    int component_count; /* 0 if FBX has no place for the track */
    bool is_percentage;
} target;

/* What a layer holds for one target. */
typedef struct binding {
    const sn_track *old, *written;
    int link; /* of the old track */
} binding;

typedef struct layer_writer {
    sn_fbx_writer *writer;
    int layer;
    SN_LIST(binding) bindings;
    sn_map by_target;
} layer_writer;

static target target_of(const sn_fbx_writer *writer, const sn_track *track) {
    const sn_node *node = &writer->scene->nodes.items[track->node];
    const sn_fbx_place *place = &writer->places[track->node];
    target out = {writer->models[track->node], sn_fbx_channel_properties[track->channel],
                  sn_fbx_component_count(node, track)};
    if (track->channel == SN_CHANNEL_PROPERTY) {
        out.property = node->properties.items[track->index].name;
        if (sn_fbx_is_reserved(sn_bytes_of_text(out.property))) out.component_count = 0;
    } else if (track->channel == SN_CHANNEL_LENS) {
        out = (target){place->camera, place->lens_property, node->camera != NULL};
    } else if (track->channel == SN_CHANNEL_MORPH) {
        out.is_percentage = true;
        out.component_count = node->mesh && track->index < node->mesh->morph_count;
        if (out.component_count == 0) return out;
        out.object = place->morphs[track->index];
        if (out.object == place->geometry) out.property = node->mesh->morphs[track->index].name;
    }
    return out;
}

static binding *binding_of(layer_writer *out, int object, const char *property) {
    sn_arena *arena = out->writer->arena;
    const char *key = sn_fbx_property_key(arena, object, property);
    int index = sn_map_get_text(&out->by_target, key);
    if (index != SN_NONE) return &out->bindings.items[index];
    sn_map_put_text(arena, &out->by_target, key, out->bindings.count);
    SN_PUSH(arena, out->bindings, (binding){0});
    return SN_LAST(out->bindings);
}

/* Importers tell the three parts of a transform by these names. */
static const char *curve_node_name(const sn_track *track, const target *driven) {
    static const char *const names[] = {
        [SN_CHANNEL_TRANSLATION] = "T", [SN_CHANNEL_EULER] = "R", [SN_CHANNEL_SCALE] = "S"};
    return track->channel <= SN_CHANNEL_SCALE ? names[track->channel] : driven->property;
}

/* A curve that the replaced track had in the same place keeps its object. */
static int curve_object(sn_fbx_writer *writer, const sn_track *track, const sn_track *old, int component,
                        bool is_percentage) {
    const sn_curve *curve = track->curves[component];
    int kept =
        old && old->curves[component] == curve ? sn_map_get_pointer(&writer->file->curve_objects, curve) : SN_NONE;
    return kept != SN_NONE ? kept : sn_fbx_write_curve(writer, curve, is_percentage);
}

static void add_curve_node(sn_fbx_writer *writer, int layer, const target *driven, const sn_track *track,
                           const sn_track *old) {
    sn_fbx_draft *draft = writer->draft;
    int object = sn_fbx_add_object(draft, SN_FBX_CURVE_NODE, curve_node_name(track, driven));
    sn_fbx_connect(draft, object, layer, NULL);
    sn_fbx_connect(draft, object, driven->object, driven->property);
    for (int i = 0; i < driven->component_count; i++) {
        const char *component = driven->component_count == 3 ? sn_fbx_components[i]
                                                             : sn_text_format(draft->arena, "d|%s", driven->property);
        double value = track->curves[i] ? track->curves[i]->values[0] : track->constants[i];
        sn_fbx_set_number(draft, object, component, SN_FBX_NUMBER, value * (driven->is_percentage ? SN_FBX_PERCENT : 1),
                          SN_FBX_ALWAYS);
        if (track->curves[i])
            sn_fbx_connect(draft, curve_object(writer, track, old, i, driven->is_percentage), object, component);
    }
}

static sn_track as_euler(const sn_fbx_writer *writer, const sn_track *track) {
    if (track->channel != SN_CHANNEL_QUATERNION) return *track;
    const sn_transform *rest = &writer->scene->nodes.items[track->node].transform;
    return sn_track_to_euler(writer->arena, track, rest->order, rest->rotation, writer->scene->rate);
}

/* The index of a property shifts when another is removed, and the target has settled which one is meant. */
static bool has_same_keys(const sn_track *track, const sn_track *other) {
    sn_track renumbered = *track;
    renumbered.index = other->index;
    return sn_track_equal(&renumbered, other);
}

static void write_track(layer_writer *out, const sn_track *track) {
    sn_fbx_writer *writer = out->writer;
    target driven = target_of(writer, track);
    if (driven.component_count == 0) return;
    binding *bound = binding_of(out, driven.object, driven.property);
    if (bound->written) {
        if (!has_same_keys(track, bound->written))
            sn_notes_add(writer->notes, SN_NOTE_DROPPED,
                         "the %s curves of \"%s\", since another node shares that property", driven.property,
                         writer->scene->nodes.items[track->node].name);
        return;
    }
    bound->written = track;
    if (bound->old && has_same_keys(track, bound->old)) return;
    if (bound->old) sn_fbx_cut(writer->draft, bound->link);
    sn_track keyed = as_euler(writer, track);
    sn_fbx_lift_limits(writer, &keyed);
    add_curve_node(writer, out->layer, &driven, &keyed, bound->old);
}

/* A morph's track is filed under its channel even where, as in old files, its link goes to the mesh. */
static void add_old_track(layer_writer *out, const sn_track *track, int index) {
    const sn_fbx_file *file = out->writer->file;
    sn_fbx_link link = file->graph.links.items[index];
    if (file->graph.objects.items[link.target].kind == SN_FBX_MESH &&
        file->meanings[link.target].morphs[track->index] != link.target) {
        link.target = file->meanings[link.target].morphs[track->index];
        link.property = sn_fbx_channel_properties[SN_CHANNEL_MORPH];
    }
    *binding_of(out, link.target, link.property) = (binding){.old = track, .link = index};
}

void sn_fbx_write_tracks(sn_fbx_writer *writer, int object, const sn_layer *layer, const sn_layer *old) {
    layer_writer out = {.writer = writer, .layer = object};
    for (int i = 0; old && i < old->tracks.count; i++)
        add_old_track(&out, &old->tracks.items[i], writer->file->meanings[object].bindings[i]);
    for (int i = 0; i < layer->tracks.count; i++)
        write_track(&out, &layer->tracks.items[i]);
    for (int i = 0; i < out.bindings.count; i++)
        if (!out.bindings.items[i].written) sn_fbx_cut(writer->draft, out.bindings.items[i].link);
}

void sn_fbx_drive_number(sn_fbx_writer *writer, int layer, int object, const char *property, const sn_curve *curve,
                         bool is_percentage) {
    sn_track track = {.channel = SN_CHANNEL_PROPERTY, .curves = {curve}};
    add_curve_node(writer, layer, &(target){object, property, 1, is_percentage}, &track, NULL);
}

void sn_fbx_write_layer_weight(sn_fbx_writer *writer, int object, const sn_layer *layer) {
    sn_fbx_set_number(writer->draft, object, "Weight", SN_FBX_NUMBER, layer->weight * SN_FBX_PERCENT, SN_FBX_PERCENT);
    sn_fbx_cut_inputs(writer->draft, object, SN_FBX_CURVE_NODE, "Weight");
    if (layer->weight_curve) sn_fbx_drive_number(writer, object, object, "Weight", layer->weight_curve, true);
}
