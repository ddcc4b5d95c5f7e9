#include "formats/fbx/read.h"

#include "formats/events_json.h"
#include "formats/fbx/events.h"
#include "formats/fbx/property.h"
#include "formats/fbx/schema.h"

static bool read_layer(sn_fbx_reader *reader, sn_take *take, int object) {
    const sn_fbx_object *stated = &reader->objects[object];
    reader->meanings[object].index = take->layers.count;
    sn_layer *layer = sn_take_add_layer(reader->arena, take, stated->name);
    int64_t blend = sn_fbx_get_integer(stated, "BlendMode", SN_BLEND_ADD); /* sn_blend has FBX's numbers */
    layer->origin = object;
    layer->blend = blend >= 0 && blend <= SN_BLEND_PASS_THROUGH ? (sn_blend)blend : SN_BLEND_ADD;
    layer->weight = sn_fbx_get_number(stated, "Weight", SN_FBX_PERCENT) / SN_FBX_PERCENT;
    layer->muted = sn_fbx_get_integer(stated, "Mute", 0) != 0;
    layer->rotation_by_channel = sn_fbx_get_integer(stated, "RotationAccumulationMode", 0) != 0;
    layer->scale_by_channel = sn_fbx_get_integer(stated, "ScaleAccumulationMode", 0) != 0;
    int curve_node = sn_fbx_input(reader->graph, object, SN_FBX_CURVE_NODE, "Weight");
    if (curve_node != SN_NONE) {
        sn_track weight = {0};
        if (!sn_fbx_read_single(reader, curve_node, true, &weight)) return sn_fbx_blame(reader, object);
        reader->meanings[curve_node].is_read = true;
        layer->weight_curve = weight.curves[0];
    }
    return sn_fbx_read_tracks(reader, layer);
}

/* `listed` is the take's record in the Takes section, or NULL. */
static void read_range(const sn_fbx_reader *reader, const sn_fbx_record *listed, sn_take *take) {
    const sn_fbx_object *stack = &reader->objects[take->origin];
    const sn_fbx_record *local = sn_fbx_child(listed, "LocalTime");
    const int64_t ranges[][2] = {
        {sn_fbx_get_integer(stack, "LocalStart", 0), sn_fbx_get_integer(stack, "LocalStop", 0)},
        {sn_fbx_get_integer(stack, "ReferenceStart", 0), sn_fbx_get_integer(stack, "ReferenceStop", 0)},
        {sn_fbx_value_at(local, 0).integer, sn_fbx_value_at(local, 1).integer},
    };
    for (int i = 0; i < SN_COUNT(ranges); i++) {
        take->start = sn_fbx_time_to_ticks(reader->file->clock, ranges[i][0]);
        take->stop = sn_fbx_time_to_ticks(reader->file->clock, ranges[i][1]);
        /* The SDK writes the ends of all time for a range that was never set. */
        if (take->start < take->stop && take->start > -SN_FBX_LONGEST_TIME && take->stop < SN_FBX_LONGEST_TIME) return;
    }
    take->start = take->stop =
        ranges[0][0] == ranges[0][1] ? sn_fbx_time_to_ticks(reader->file->clock, ranges[0][0]) : 0;
    sn_fbx_span_keys(take);
    reader->meanings[take->origin].spans_keys = true;
}

static void read_events(sn_fbx_reader *reader, sn_take *take) {
    const char *text = sn_fbx_get_events(reader->scratch, reader->objects[take->origin].record);
    if (!text) return;
    sn_error damage;
    const json_t *stored = sn_json_parse(reader->scratch, sn_bytes_of_text(text), &damage);
    if (stored)
        sn_events_from_json(reader->scene, take, stored, &reader->event_joints, reader->reading->notes);
    else
        sn_notes_add(reader->reading->notes, SN_NOTE_WARNING, "the events of take \"%s\" are left out: %s", take->name,
                     damage.message);
}

static bool read_take(sn_fbx_reader *reader, int object, const sn_fbx_record *listed) {
    sn_take take = {.name = reader->objects[object].name, .origin = object};
    reader->meanings[object] = (sn_fbx_meaning){.is_read = true, .index = reader->scene->takes.count};
    sn_int_list layers = sn_fbx_parts(reader->scratch, reader->graph, object, SN_FBX_LAYER);
    for (int i = 0; i < layers.count; i++)
        if (sn_fbx_first_reading(reader, layers.items[i]) && !read_layer(reader, &take, layers.items[i]))
            return sn_fail_in(reader->err, "take \"%s\"", take.name);
    if (take.layers.count == 0) sn_take_add_layer(reader->arena, &take, "BaseLayer");
    read_range(reader, listed, &take);
    read_events(reader, &take);

    SN_PUSH(reader->arena, reader->scene->takes, take);
    return true;
}

static bool read_foreign_curves(sn_fbx_reader *reader, sn_layer *layer) {
    SN_LIST(sn_foreign_curve) found = {0};
    sn_int_list curve_nodes = sn_fbx_parts(reader->scratch, reader->graph, layer->origin, SN_FBX_CURVE_NODE);
    for (int i = 0; i < curve_nodes.count; i++) {
        if (reader->meanings[curve_nodes.items[i]].is_read) continue;
        const sn_int_list *inputs = &reader->objects[curve_nodes.items[i]].inputs;
        for (int k = 0; k < inputs->count; k++) {
            sn_foreign_curve foreign = {reader->graph->links.items[inputs->items[k]].source};
            if (reader->objects[foreign.origin].kind != SN_FBX_CURVE || reader->meanings[foreign.origin].is_read)
                continue;
            if (!sn_fbx_read_curve(reader, foreign.origin, false, &foreign.curve)) return false;
            if (foreign.curve) SN_PUSH(reader->arena, found, foreign);
        }
    }
    layer->foreign_curves = found.items;
    layer->foreign_count = found.count;
    return true;
}

/* No pose depends on these, so damage to one is no reason to refuse the file. */
static void read_all_foreign_curves(sn_fbx_reader *reader) {
    for (int i = 0; i < reader->scene->takes.count; i++) {
        const sn_take *take = &reader->scene->takes.items[i];
        for (sn_layer *layer = take->layers.items; layer < take->layers.items + take->layers.count; layer++) {
            if (layer->origin == 0 || read_foreign_curves(reader, layer)) continue;
            sn_notes_add(reader->reading->notes, SN_NOTE_WARNING, "%s", reader->err->message);
            return;
        }
    }
}

bool sn_fbx_read_takes(sn_fbx_reader *reader) {
    const sn_fbx_record *section = sn_fbx_child(reader->file->tree.root, "Takes");
    sn_map listed = sn_fbx_index_children(reader->scratch, section, "Take");
    for (int object = 0; object < reader->graph->objects.count; object++) {
        if (reader->objects[object].kind != SN_FBX_STACK) continue;
        int place = sn_map_get_text(&listed, reader->objects[object].name);
        if (!read_take(reader, object, place == SN_NONE ? NULL : section->children.items[place])) return false;
    }
    if (!sn_fbx_read_cuts(reader)) return false;
    read_all_foreign_curves(reader);
    return true;
}
