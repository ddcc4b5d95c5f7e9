#include "formats/fbx/write.h"

#include "base/text.h"
#include "formats/events_json.h"
#include "formats/fbx/events.h"
#include "formats/fbx/schema.h"
#include "scene/compare.h"

static void write_layer(sn_fbx_writer *writer, int object, const sn_layer *layer, const sn_layer *old) {
    sn_fbx_draft *draft = writer->draft;
    if (old && !sn_text_equal(layer->name, old->name)) sn_fbx_rename(draft, object, layer->name);
    if (!old || layer->weight != old->weight || layer->weight_curve != old->weight_curve)
        sn_fbx_write_layer_weight(writer, object, layer);
    sn_fbx_set_number(draft, object, "Mute", SN_FBX_BOOL, layer->muted, false);
    sn_fbx_set_number(draft, object, "BlendMode", SN_FBX_ENUM, layer->blend, SN_BLEND_ADD);
    sn_fbx_set_number(draft, object, "RotationAccumulationMode", SN_FBX_ENUM, layer->rotation_by_channel, false);
    sn_fbx_set_number(draft, object, "ScaleAccumulationMode", SN_FBX_ENUM, layer->scale_by_channel, false);
    sn_fbx_write_tracks(writer, object, layer, old);
    if (old) sn_fbx_write_foreign_curves(writer, layer);
}

/* A layer keeps its object only in the take that it was read in. */
static const sn_layer *claim_layer(sn_fbx_writer *writer, const sn_layer *layer, const sn_take *old) {
    if (!old || !sn_fbx_is_origin(writer, layer->origin, SN_FBX_LAYER)) return NULL;
    int index = writer->file->meanings[layer->origin].index;
    if (index >= old->layers.count || old->layers.items[index].origin != layer->origin) return NULL;
    return sn_fbx_claim(writer, layer->origin, SN_FBX_LAYER) ? &old->layers.items[index] : NULL;
}

/* The reader gives an empty layer to a stack that has none. */
static bool has_only_stand_in(const sn_take *take) {
    return take && take->layers.count == 1 && take->layers.items[0].origin == 0 && !sn_take_has_tracks(take) &&
           take->cuts.count == 0;
}

static void write_layers(sn_fbx_writer *writer, int stack, const sn_take *take, const sn_take *old) {
    if (has_only_stand_in(old) && has_only_stand_in(take) &&
        sn_layer_settings_equal(take->layers.items, old->layers.items))
        return;
    int *objects = SN_ARRAY(writer->arena, int, take->layers.count);
    bool keeps_order = old && old->layers.count == take->layers.count;
    for (int i = 0; i < take->layers.count; i++) {
        const sn_layer *layer = &take->layers.items[i], *old_layer = claim_layer(writer, layer, old);
        objects[i] = old_layer ? layer->origin : sn_fbx_add_object(writer->draft, SN_FBX_LAYER, layer->name);
        keeps_order = keeps_order && old_layer && old_layer == &old->layers.items[i];
        write_layer(writer, objects[i], layer, old_layer);
    }
    if (take->layers.count > 0) sn_fbx_write_cuts(writer, objects[0], take, old);
    if (keeps_order) return;
    sn_fbx_cut_inputs(writer->draft, stack, SN_FBX_LAYER, NULL);
    for (int i = 0; i < take->layers.count; i++)
        sn_fbx_connect(writer->draft, objects[i], stack, NULL);
}

static void write_range(sn_fbx_writer *writer, int stack, const sn_take *take) {
    int64_t start = sn_fbx_time_from_ticks(writer->file->clock, take->start);
    int64_t stop = sn_fbx_time_from_ticks(writer->file->clock, take->stop);
    sn_fbx_set_time(writer->draft, stack, "LocalStart", start);
    sn_fbx_set_time(writer->draft, stack, "LocalStop", stop);
    sn_fbx_set_time(writer->draft, stack, "ReferenceStart", start);
    sn_fbx_set_time(writer->draft, stack, "ReferenceStop", stop);
}

/* The stored form also follows the take's start, the frame rate and the joints' names, so it is what gets compared. */
static const char *events_text(sn_arena *arena, const sn_scene *scene, const sn_take *take, sn_event_joints *joints) {
    if (!take || take->events.count == 0) return NULL;
    sn_buffer text = {.arena = arena};
    sn_json_write(&text, sn_json_own(arena, sn_events_to_json(arena, scene, take, joints)), false);
    return sn_buffer_text(&text);
}

static void write_events(sn_fbx_writer *writer, int stack, const sn_take *take, const sn_take *old) {
    const char *text = events_text(writer->arena, writer->scene, take, &writer->event_joints);
    if (sn_text_equal(text, events_text(writer->arena, writer->old, old, &writer->old_event_joints))) return;
    sn_fbx_set_events(writer->arena, sn_fbx_edit_object(writer->draft, stack), text);
}

/* A take that was read without a range has that of its keys, which any edit may move. */
static bool keeps_range(const sn_fbx_writer *writer, const sn_take *take, const sn_take *old) {
    if (!old || take->start != old->start || take->stop != old->stop) return false;
    if (!writer->file->meanings[old->origin].spans_keys) return true;
    sn_take spanned = *take, spanned_before = *old;
    if (!sn_fbx_span_keys(&spanned)) return !sn_fbx_span_keys(&spanned_before);
    return spanned.start == take->start && spanned.stop == take->stop;
}

static void write_take(sn_fbx_writer *writer, int stack, const sn_take *take, const sn_take *old) {
    if (old && !sn_text_equal(take->name, old->name)) sn_fbx_rename(writer->draft, stack, take->name);
    if (!keeps_range(writer, take, old)) write_range(writer, stack, take);
    write_events(writer, stack, take, old);
    write_layers(writer, stack, take, old);
}

void sn_fbx_write_takes(sn_fbx_writer *writer) {
    int count = writer->scene->takes.count;
    const sn_take **old_takes = SN_ARRAY(writer->arena, const sn_take *, count);
    writer->stacks = SN_ARRAY(writer->arena, int, count);
    sn_fbx_write_switcher(writer);
    for (int i = 0; i < count; i++) {
        const sn_take *take = &writer->scene->takes.items[i];
        if (sn_fbx_claim(writer, take->origin, SN_FBX_STACK))
            old_takes[i] = &writer->old->takes.items[writer->file->meanings[take->origin].index];
        writer->stacks[i] = old_takes[i] ? take->origin : sn_fbx_add_object(writer->draft, SN_FBX_STACK, take->name);
        write_take(writer, writer->stacks[i], take, old_takes[i]);
    }
    for (int i = 0; i < writer->old->takes.count; i++) {
        int stack = writer->old->takes.items[i].origin;
        if (!writer->is_claimed[stack]) sn_fbx_remove_object(writer->draft, stack);
    }
    sn_fbx_write_take_list(writer, old_takes);
}
