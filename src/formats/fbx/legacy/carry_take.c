/* The writer never changes a curve node: it removes the old one and adds another. So a take is edited by replacing
 * and removing the channels of those. */
#include "formats/fbx/legacy/carry.h"

#include "base/text.h"
#include "formats/fbx/legacy/keys.h"
#include "formats/fbx/property.h"
#include "scene/take.h"

static const double ENTRY_VERSION = 1.1;

typedef struct take_carrier {
    sn_fbx_carrier *carrier;
    sn_arena *arena;
    sn_map by_values;           /* from the KeyValueFloat record of each curve that was read to that curve */
    const sn_fbx_record **take; /* its slot in the section */
    sn_map entries;             /* by sn_fbx_legacy_key: their places in the take */
} take_carrier;

static bool was_read(const take_carrier *out, const sn_fbx_object *object) {
    return object->id < out->carrier->legacy->forebears.count;
}

static const char *key_of(const take_carrier *out, const sn_fbx_record *named) {
    return sn_fbx_legacy_key(out->arena, sn_fbx_value_at(named, 0), named->name);
}

/* The take's record for an object, or for the object of another such record. */
static sn_fbx_record *edit_entry(take_carrier *out, const sn_fbx_record *named) {
    sn_fbx_record *take = sn_fbx_edit(out->arena, out->take);
    int place = sn_map_get_text(&out->entries, key_of(out, named));
    if (place != SN_NONE) return sn_fbx_edit(out->arena, &take->children.items[place]);
    sn_map_put_text(out->arena, &out->entries, key_of(out, named), take->children.count);
    sn_fbx_record *entry = sn_fbx_add(out->arena, take, "", sn_fbx_value_at(named, 0));
    entry->name = named->name;
    sn_fbx_add(out->arena, entry, "Version", sn_fbx_double(ENTRY_VERSION));
    return entry;
}

/* The slot of the channel of that name, which is added if there is none. */
static const sn_fbx_record **channel_slot(sn_arena *arena, sn_fbx_record *parent, const char *name) {
    for (int i = 0; i < parent->children.count; i++) {
        const sn_fbx_record *child = parent->children.items[i];
        if (sn_fbx_spells(child->name, "Channel") && sn_fbx_spells(sn_fbx_value_at(child, 0).bytes, name))
            return &parent->children.items[i];
    }
    sn_fbx_add(arena, parent, "Channel", sn_fbx_text(name));
    return SN_LAST(parent->children);
}

/* A curve that was read has its channel, with the tangent modes as they were stored, wherever it is used now. */
static const sn_fbx_record *component_channel(take_carrier *out, int curve_node, const sn_fbx_record *component,
                                              const char *name) {
    const sn_fbx_graph *after = &out->carrier->after;
    int curve =
        sn_fbx_input(after, curve_node, SN_FBX_CURVE, sn_fbx_copy_text(out->arena, sn_fbx_value_at(component, 0)));
    const sn_fbx_record *keys = curve == SN_NONE ? NULL : after->objects.items[curve].record;
    int source = keys ? sn_map_get_pointer(&out->by_values, sn_fbx_child(keys, "KeyValueFloat")) : SN_NONE;
    if (source != SN_NONE) {
        const sn_fbx_record *stored = out->carrier->legacy->forebears.items[source].record;
        if (!sn_fbx_spells(stored->name, "Channel") || !sn_fbx_spells(sn_fbx_value_at(stored, 0).bytes, name) ||
            sn_fbx_child(stored, "LayerChannel")) {
            sn_fbx_record *copy = sn_fbx_edit(out->arena, &stored);
            copy->name = sn_bytes_of_text("Channel");
            sn_fbx_set_values(out->arena, copy, SN_FBX_VALUES(sn_fbx_text(name)));
            sn_fbx_remove_children(copy, "LayerChannel");
            sn_fbx_remove_children(copy, "LayerID");
        }
        return stored;
    }
    sn_fbx_record *channel = sn_fbx_record_new(out->arena, "Channel", SN_FBX_VALUES(sn_fbx_text(name)));
    sn_fbx_add(out->arena, channel, "Default", sn_fbx_double(sn_fbx_value_at(component, SN_FBX_FIRST_VALUE).number));
    if (keys) sn_fbx_downgrade_keys(out->arena, keys, channel);
    return channel;
}

static const sn_fbx_record *channel_of(take_carrier *out, int curve_node, const char *name, bool is_transform) {
    static const char *const axes[] = {"X", "Y", "Z"};
    static const char parts[] = "TRS"; /* LayerType counts these from 1 */
    const sn_fbx_record *components =
        sn_fbx_child(out->carrier->after.objects.items[curve_node].record, "Properties70");
    if (components->children.count == 1) return component_channel(out, curve_node, components->children.items[0], name);
    sn_fbx_record *channel = sn_fbx_record_new(out->arena, "Channel", SN_FBX_VALUES(sn_fbx_text(name)));
    for (int i = 0; i < SN_COUNT(axes); i++)
        SN_PUSH(out->arena, channel->children,
                component_channel(out, curve_node, components->children.items[i], axes[i]));
    channel->has_block = true;
    if (is_transform)
        sn_fbx_add(out->arena, channel, "LayerType", sn_fbx_int((int)(strchr(parts, name[0]) - parts) + 1));
    return channel;
}

static bool add_channel(take_carrier *out, int curve_node, const sn_fbx_link *link) {
    const sn_fbx_legacy *legacy = out->carrier->legacy;
    if (link->target >= legacy->first_animation) return sn_fbx_carrier_refuse(out->carrier, "layers changed");
    const sn_fbx_forebear *driven = &legacy->forebears.items[link->target];
    int named = sn_map_get_text(&legacy->by_name, key_of(out, driven->record));
    if (sn_fbx_legacy_holder(out->arena, legacy, named, link->property) != link->target)
        return sn_fbx_carrier_refuse(out->carrier, "an object whose name is not its own alone was animated");
    sn_fbx_record *parent = edit_entry(out, driven->record);
    const char *part = sn_fbx_transform_channel(link->property), *name = part ? part : link->property;
    if (part) parent = sn_fbx_edit(out->arena, channel_slot(out->arena, parent, SN_FBX_LEGACY_TRANSFORM));
    *channel_slot(out->arena, parent, name) = channel_of(out, curve_node, name, part != NULL);
    return true;
}

static void remove_channel(sn_arena *arena, sn_fbx_record *parent, const sn_fbx_record *channel) {
    for (int i = 0; i < parent->children.count; i++) {
        const sn_fbx_record **slot = &parent->children.items[i];
        if (*slot == channel)
            *slot = NULL;
        else if (sn_fbx_spells(sn_fbx_value_at(*slot, 0).bytes, SN_FBX_LEGACY_TRANSFORM))
            remove_channel(arena, sn_fbx_edit(arena, slot), channel);
    }
    sn_fbx_close_gaps(parent);
}

static bool add_new_channels(take_carrier *out, int layer, bool *has_any) {
    const sn_fbx_graph *after = &out->carrier->after;
    sn_int_list curve_nodes = sn_fbx_parts(out->arena, after, layer, SN_FBX_CURVE_NODE);
    for (int i = 0; i < curve_nodes.count; i++) {
        const sn_fbx_object *curve_node = &after->objects.items[curve_nodes.items[i]];
        if (was_read(out, curve_node)) continue;
        *has_any = true;
        for (int k = 0; k < curve_node->outputs.count; k++) {
            const sn_fbx_link *link = &after->links.items[curve_node->outputs.items[k]];
            if (link->property && !add_channel(out, curve_nodes.items[i], link)) return false;
        }
    }
    return true;
}

static void remove_old_channels(take_carrier *out, int old_layer, bool *has_any) {
    const sn_fbx_carrier *carrier = out->carrier;
    sn_int_list curve_nodes = sn_fbx_parts(out->arena, carrier->before, old_layer, SN_FBX_CURVE_NODE);
    for (int i = 0; i < curve_nodes.count; i++) {
        if (sn_map_get(&carrier->after.by_id, curve_nodes.items[i]) != SN_NONE) continue;
        const sn_fbx_forebear *gone = &carrier->legacy->forebears.items[curve_nodes.items[i]];
        remove_channel(out->arena, edit_entry(out, gone->entry), gone->record);
        *has_any = true;
    }
}

static bool keeps_layers(const take_carrier *out, sn_int_list layers, sn_int_list old_layers) {
    for (int i = 0; layers.count == old_layers.count && i < layers.count; i++)
        if (out->carrier->after.objects.items[layers.items[i]].record !=
            out->carrier->before->objects.items[old_layers.items[i]].record)
            return false;
    return layers.count == old_layers.count;
}

static bool is_plain_layer(const sn_fbx_object *layer) {
    return sn_text_equal(layer->name, SN_BASE_LAYER_NAME) &&
           sn_fbx_child_count(sn_fbx_child(layer->record, "Properties70")) == 0;
}

/* A take with several layers stays only while its curves do. */
static bool carry_curves(take_carrier *out, int stack, int old_stack) {
    sn_fbx_carrier *carrier = out->carrier;
    sn_int_list layers = sn_fbx_parts(out->arena, &carrier->after, stack, SN_FBX_LAYER), old_layers = {0};
    if (old_stack != SN_NONE) old_layers = sn_fbx_parts(out->arena, carrier->before, old_stack, SN_FBX_LAYER);
    bool is_single = layers.count == 1 && old_layers.count <= 1, has_changed = false;
    if (!keeps_layers(out, layers, old_layers) &&
        !(is_single && is_plain_layer(&carrier->after.objects.items[layers.items[0]])))
        return sn_fbx_carrier_refuse(carrier, "layers changed");
    for (int i = 0; i < layers.count; i++)
        if (!add_new_channels(out, layers.items[i], &has_changed)) return false;
    for (int i = 0; i < old_layers.count; i++)
        remove_old_channels(out, old_layers.items[i], &has_changed);
    return is_single || !has_changed || sn_fbx_carrier_refuse(carrier, "layers changed");
}

static void carry_range(take_carrier *out, const sn_fbx_object *stack, const char *stored, const char *start,
                        const char *stop) {
    if (!sn_fbx_property(stack, start)) return;
    sn_fbx_value range[] = {sn_fbx_long(sn_fbx_get_integer(stack, start, 0)),
                            sn_fbx_long(sn_fbx_get_integer(stack, stop, 0))};
    const sn_fbx_record *old = sn_fbx_child(*out->take, stored);
    if (old && sn_fbx_value_at(old, 0).integer == range[0].integer &&
        sn_fbx_value_at(old, 1).integer == range[1].integer)
        return;
    sn_fbx_record *record = sn_fbx_edit_child(out->arena, sn_fbx_edit(out->arena, out->take), stored);
    sn_fbx_set_values(out->arena, record, (sn_fbx_values){range, SN_COUNT(range)});
    record->has_block = false;
}

/* A 6100 take has no properties of its own, and Autodesk's reader passes over these. */
static void carry_user_properties(take_carrier *out, const sn_fbx_object *stack) {
    sn_fbx_record *take = sn_fbx_edit(out->arena, out->take);
    sn_fbx_remove_children(take, "Properties60");
    const sn_fbx_record *properties = sn_fbx_child(stack->record, "Properties70");
    for (int i = 0; i < sn_fbx_child_count(properties); i++) {
        const sn_fbx_record *property = properties->children.items[i];
        if (!sn_fbx_is_user_property(property)) continue;
        sn_fbx_record *stored = sn_fbx_edit_child(out->arena, take, "Properties60");
        SN_PUSH(out->arena, stored->children,
                sn_fbx_downgrade_property(out->arena, property, sn_fbx_value_at(property, 0), false));
    }
}

static void carry_stack(take_carrier *out, const sn_fbx_object *stack) {
    if (!sn_fbx_spells(sn_fbx_value_at(*out->take, 0).bytes, stack->name) || !sn_fbx_child(*out->take, "FileName")) {
        sn_fbx_record *take = sn_fbx_edit(out->arena, out->take);
        sn_fbx_set_values(out->arena, take, SN_FBX_VALUES(sn_fbx_text(stack->name)));
        sn_fbx_set_child(out->arena, take, "FileName", sn_fbx_text(sn_text_format(out->arena, "%s.tak", stack->name)));
    }
    carry_range(out, stack, "LocalTime", "LocalStart", "LocalStop");
    carry_range(out, stack, "ReferenceTime", "ReferenceStart", "ReferenceStop");
    carry_user_properties(out, stack);
}

static bool carry_take(take_carrier *out, sn_fbx_record *section, int index) {
    const sn_fbx_object *stack = &out->carrier->after.objects.items[index];
    bool is_old = was_read(out, stack);
    if (is_old)
        SN_PUSH(out->arena, section->children, out->carrier->legacy->forebears.items[stack->id].record);
    else
        sn_fbx_add_block(out->arena, section, "Take");
    out->take = SN_LAST(section->children);
    if (!is_old || stack->record != out->carrier->before->objects.items[stack->id].record) carry_stack(out, stack);
    out->entries = (sn_map){0};
    for (int i = (*out->take)->children.count - 1; i >= 0; i--)
        sn_map_put_text(out->arena, &out->entries, key_of(out, (*out->take)->children.items[i]), i);
    return carry_curves(out, index, is_old ? (int)stack->id : SN_NONE);
}

bool sn_fbx_carry_takes(sn_fbx_carrier *carrier) {
    take_carrier out = {carrier, carrier->arena};
    for (int object = carrier->legacy->first_animation; object < carrier->before->objects.count; object++) {
        const sn_fbx_record *values = sn_fbx_child(carrier->before->objects.items[object].record, "KeyValueFloat");
        if (values) sn_map_put_pointer(out.arena, &out.by_values, values, object);
    }
    sn_fbx_value active = sn_fbx_child_value(sn_fbx_child(carrier->edited, "Takes"), "Current");
    if (!active.type && carrier->after.objects.count == carrier->legacy->first_animation &&
        !sn_fbx_child(carrier->root, "Takes"))
        return true;
    sn_fbx_record *section = sn_fbx_edit_child(out.arena, carrier->root, "Takes");
    sn_fbx_remove_children(section, "Take");
    section->has_block = true;
    if (active.type && !sn_bytes_equal(active.bytes, sn_fbx_child_value(section, "Current").bytes))
        sn_fbx_set_child(out.arena, section, "Current", active);
    for (int object = carrier->legacy->first_animation; object < carrier->after.objects.count; object++)
        if (carrier->after.objects.items[object].kind == SN_FBX_STACK && !carry_take(&out, section, object))
            return false;
    return true;
}
