#include "formats/fbx/read.h"

#include "base/text.h"
#include "formats/fbx/property.h"
#include "formats/fbx/schema.h"

typedef struct layer_reader {
    sn_fbx_reader *reader;
    sn_layer *layer;
    sn_arena *scratch;
    sn_int_list bindings;
    sn_map taken; /* the properties that have a track */
} layer_reader;

static void add_track(layer_reader *in, const sn_track *track, int link) {
    int64_t key = sn_fbx_track_key(track->node, track->channel, track->index);
    if (sn_map_get(&in->taken, key) != SN_NONE) return;
    sn_map_put(in->scratch, &in->taken, key, 0);
    SN_PUSH(in->reader->arena, in->layer->tracks, *track);
    SN_PUSH(in->reader->arena, in->bindings, link);
}

/* A component without a curve has the value that its curve node states, not that of the model. */
static bool read_three(sn_fbx_reader *reader, int curve_node, sn_vec3 rest, sn_track *track) {
    for (int i = 0; i < 3; i++) {
        track->constants[i] = sn_fbx_get_number(&reader->objects[curve_node], sn_fbx_components[i], rest.at[i]);
        int curve = sn_fbx_input(reader->graph, curve_node, SN_FBX_CURVE, sn_fbx_components[i]);
        if (curve != SN_NONE && !sn_fbx_read_curve(reader, curve, false, &track->curves[i])) return false;
    }
    return true;
}

/* Exporters name the one component after the property or call it X, so its name is not looked at. */
bool sn_fbx_read_single(sn_fbx_reader *reader, int curve_node, bool is_percentage, sn_track *track) {
    const sn_fbx_object *object = &reader->objects[curve_node];
    const sn_fbx_record *properties = sn_fbx_child(object->record, "Properties70");
    for (int i = 0; i < sn_fbx_child_count(properties); i++) {
        sn_fbx_value value = sn_fbx_value_at(properties->children.items[i], SN_FBX_FIRST_VALUE);
        if (!sn_fbx_is_number(value.type) || !isfinite(value.number)) continue;
        track->constants[0] = is_percentage ? value.number / SN_FBX_PERCENT : value.number;
        break;
    }
    for (int i = 0; i < object->inputs.count; i++) {
        int source = reader->graph->links.items[object->inputs.items[i]].source;
        if (reader->objects[source].kind == SN_FBX_CURVE)
            return sn_fbx_read_curve(reader, source, is_percentage, &track->curves[0]);
    }
    return true;
}

/* Finds the channel that a property of a model is, and its value at rest. Returns the number of components. */
static int resolve_channel(sn_fbx_reader *reader, const char *property, sn_track *track, sn_vec3 *rest) {
    const sn_node *node = &reader->scene->nodes.items[track->node];
    const struct {
        sn_channel channel;
        sn_vec3 rest;
    } built_in[] = {{SN_CHANNEL_TRANSLATION, node->transform.translation},
                    {SN_CHANNEL_EULER, node->transform.rotation},
                    {SN_CHANNEL_SCALE, node->transform.scale},
                    {SN_CHANNEL_VISIBILITY, sn_v3(!node->hidden, 0, 0)}};
    for (int i = 0; i < SN_COUNT(built_in); i++) {
        if (!sn_text_equal(property, sn_fbx_channel_properties[built_in[i].channel])) continue;
        track->channel = built_in[i].channel;
        *rest = built_in[i].rest;
        return sn_fbx_component_count(node, track);
    }
    track->channel = SN_CHANNEL_PROPERTY;
    track->index = sn_map_get_text(&reader->named, sn_fbx_property_key(reader->scratch, node->origin, property));
    if (track->index == SN_NONE) return 0;
    *rest = node->properties.items[track->index].value;
    return sn_fbx_component_count(node, track);
}

static bool read_model_track(layer_reader *in, int index) {
    sn_fbx_reader *reader = in->reader;
    const sn_fbx_link *link = &reader->graph->links.items[index];
    sn_track track = {.node = reader->meanings[link->target].index};
    sn_vec3 rest = {0};
    int count = resolve_channel(reader, link->property, &track, &rest);
    if (count == 0) return true;
    track.constants[0] = rest.x;
    if (!(count == 3 ? read_three(reader, link->source, rest, &track)
                     : sn_fbx_read_single(reader, link->source, false, &track)))
        return sn_fail_in(reader->err, "%s of \"%s\"", link->property, reader->objects[link->target].name);
    reader->meanings[link->source].is_read = true;
    add_track(in, &track, index);
    return true;
}

/* A morph or a lens belongs to an object that many nodes may share, and each of them gets the track. */
static void add_to_instances(layer_reader *in, int shared, sn_track track, int link) {
    sn_fbx_reader *reader = in->reader;
    sn_int_list models = sn_fbx_owners(in->scratch, reader->graph, shared, SN_FBX_MODEL);
    reader->meanings[reader->graph->links.items[link].source].is_read = true;
    for (int i = 0; i < models.count; i++) {
        track.node = reader->meanings[models.items[i]].index;
        const sn_node *node = &reader->scene->nodes.items[track.node];
        if ((node->mesh && node->mesh->origin == shared) || (node->camera && node->camera->origin == shared))
            add_track(in, &track, link);
    }
}

/* Before FBX 7.2, a morph's curves drive a property of its mesh that has its name. */
static int morph_at(sn_fbx_reader *reader, const sn_fbx_link *link, int *mesh) {
    *mesh = link->target;
    if (reader->objects[link->target].kind == SN_FBX_MESH)
        return sn_map_get_text(&reader->named, sn_fbx_property_key(reader->scratch, link->target, link->property));
    const sn_fbx_meaning *morph = &reader->meanings[link->target];
    *mesh = morph->owner;
    return sn_text_equal(link->property, sn_fbx_channel_properties[SN_CHANNEL_MORPH]) ? morph->index : SN_NONE;
}

static bool read_morph_track(layer_reader *in, int index) {
    sn_fbx_reader *reader = in->reader;
    const sn_fbx_link *link = &reader->graph->links.items[index];
    int mesh = SN_NONE;
    sn_track track = {.channel = SN_CHANNEL_MORPH, .index = morph_at(reader, link, &mesh)};
    if (track.index == SN_NONE) return true;
    track.constants[0] = reader->meanings[mesh].weights[track.index];
    if (!sn_fbx_read_single(reader, link->source, true, &track)) return sn_fbx_blame(reader, link->target);
    add_to_instances(in, mesh, track, index);
    return true;
}

static bool read_lens_track(layer_reader *in, int index) {
    sn_fbx_reader *reader = in->reader;
    const sn_fbx_link *link = &reader->graph->links.items[index];
    if (!sn_text_equal(link->property, sn_fbx_lens_property(&reader->objects[link->target]))) return true;
    sn_track track = {.channel = SN_CHANNEL_LENS, .constants = {NAN}};
    if (!sn_fbx_read_single(reader, link->source, false, &track)) return sn_fbx_blame(reader, link->target);
    track.curves[0] = sn_fbx_lens_curve(reader, link->target, track.curves[0]);
    track.constants[0] = isnan(track.constants[0]) ? reader->meanings[link->target].camera->focal_length
                                                   : sn_fbx_focal_length(reader, link->target, track.constants[0]);
    add_to_instances(in, link->target, track, index);
    return true;
}

static bool read_track(layer_reader *in, int index) {
    const sn_fbx_link *link = &in->reader->graph->links.items[index];
    if (!link->property || !in->reader->meanings[link->target].is_read) return true;
    switch (in->reader->objects[link->target].kind) {
    case SN_FBX_MODEL: return read_model_track(in, index);
    case SN_FBX_MESH:
    case SN_FBX_MORPH: return read_morph_track(in, index);
    case SN_FBX_CAMERA: return read_lens_track(in, index);
    default: return true;
    }
}

bool sn_fbx_read_tracks(sn_fbx_reader *reader, sn_layer *layer) {
    layer_reader in = {.reader = reader, .layer = layer, .scratch = sn_arena_child(reader->scratch)};
    sn_int_list curve_nodes = sn_fbx_parts(in.scratch, reader->graph, layer->origin, SN_FBX_CURVE_NODE);
    for (int i = 0; i < curve_nodes.count; i++) {
        if (reader->meanings[curve_nodes.items[i]].is_read) continue;
        const sn_int_list *outputs = &reader->objects[curve_nodes.items[i]].outputs;
        for (int k = 0; k < outputs->count; k++)
            if (!read_track(&in, outputs->items[k])) return false;
    }
    reader->meanings[layer->origin].bindings = in.bindings.items;
    sn_arena_free(in.scratch);
    return true;
}
