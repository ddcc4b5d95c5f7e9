/* From the Takes section to stacks, layers, curve nodes and curves:
 *
 *   Take { Model: name { Channel: "Transform" { Channel: "T" { Channel: "X" { keys }, LayerChannel {..} } } } }
 *
 * Any other property has a channel of its own name beside Transform. */
#include "formats/fbx/legacy/upgrade.h"

#include "base/text.h"
#include "formats/fbx/legacy/keys.h"
#include "formats/fbx/property_edit.h"
#include "scene/take.h"

enum { MOST_LAYERS = 256 };

typedef struct take_upgrader {
    sn_fbx_upgrader *up;
    const sn_fbx_record *take, *entry;
    int stack;
    sn_int_list layers; /* by LayerID; 0 for one that nothing is on */
} take_upgrader;

/* What a channel animates. */
typedef struct target {
    int object;
    const char *property, *channel;
} target;

static int add_object(take_upgrader *in, sn_fbx_kind kind, const char *name, const sn_fbx_record *stored) {
    const sn_fbx_class *known = &sn_fbx_classes[kind];
    sn_fbx_value full =
        sn_fbx_object_name(in->up->scratch, sn_bytes_of_text(name), sn_bytes_of_text(known->class_name));
    return sn_fbx_upgrader_add(in->up, sn_bytes_of_text(known->type), full, sn_fbx_text(""),
                               (sn_fbx_forebear){stored, in->entry});
}

static const char *name_of(const take_upgrader *in, const sn_fbx_record *record) {
    return sn_fbx_copy_text(in->up->scratch, sn_fbx_value_at(record, 0));
}

static const char *layer_name(const take_upgrader *in, int id) {
    const sn_fbx_record *names = sn_fbx_child(in->take, "LayerNames");
    const char *stated = id < sn_fbx_child_count(names) ? name_of(in, names->children.items[id]) : "";
    return stated[0] ? stated : id == 0 ? SN_BASE_LAYER_NAME : sn_text_format(in->up->scratch, "Layer%d", id);
}

static int layer_at(take_upgrader *in, int id) {
    while (in->layers.count <= id)
        SN_PUSH(in->up->scratch, in->layers, 0);
    if (!in->layers.items[id]) in->layers.items[id] = add_object(in, SN_FBX_LAYER, layer_name(in, id), NULL);
    return in->layers.items[id];
}

static bool add_component(take_upgrader *in, int curve_node, const sn_fbx_record *channel, const char *name) {
    sn_fbx_upgrader *up = in->up;
    const char *component = sn_text_format(up->scratch, "d|%s", name);
    sn_fbx_value value = sn_fbx_double(sn_fbx_child_value(channel, "Default").number);
    sn_fbx_record *properties = sn_fbx_edit_child(up->arena, sn_fbx_upgrader_object(up, curve_node), "Properties70");
    SN_PUSH(up->arena, properties->children,
            sn_fbx_property_new(up->arena, component, SN_FBX_NUMBER, SN_FBX_VALUES(value)));
    if (!sn_fbx_child_value(channel, "Key").type) return true;
    int curve = add_object(in, SN_FBX_CURVE, "", channel);
    sn_fbx_upgrader_link(up, curve, curve_node, component);
    return sn_fbx_upgrade_keys(up->arena, channel, sn_fbx_upgrader_object(up, curve), up->err);
}

static bool add_curve_node(take_upgrader *in, const target *driven, const sn_fbx_record *channel, int layer_id) {
    bool is_single = !sn_fbx_child(channel, "Channel");
    if (is_single && !sn_fbx_child(channel, "Default") && !sn_fbx_child(channel, "Key")) return true;
    int layer = layer_at(in, layer_id), curve_node = add_object(in, SN_FBX_CURVE_NODE, driven->channel, channel);
    sn_fbx_upgrader_link(in->up, curve_node, layer, NULL);
    sn_fbx_upgrader_link(in->up, curve_node, driven->object, driven->property);
    if (is_single) return add_component(in, curve_node, channel, driven->property);
    for (int i = 0; i < channel->children.count; i++) {
        const sn_fbx_record *part = channel->children.items[i];
        if (sn_fbx_spells(part->name, "Channel") && !add_component(in, curve_node, part, name_of(in, part)))
            return sn_fail_in(in->up->err, "%s", name_of(in, part));
    }
    return true;
}

/* A channel holds the same channel on each further layer. */
static bool add_on_layers(take_upgrader *in, const target *driven, const sn_fbx_record *channel, int layer_id) {
    if (!add_curve_node(in, driven, channel, layer_id)) return false;
    for (int i = 0; i < channel->children.count; i++) {
        const sn_fbx_record *above = channel->children.items[i];
        if (!sn_fbx_spells(above->name, "LayerChannel")) continue;
        int64_t id = SN_MAX(sn_fbx_child_value(above, "LayerID").integer, 1);
        if (id >= MOST_LAYERS) return sn_fail(in->up->err, SN_ERR_LIMIT, "it has more than %d layers", MOST_LAYERS);
        if (!add_on_layers(in, driven, above, (int)id)) return false;
    }
    return true;
}

/* The oldest files mark the channel of a blend shape. */
static const char *property_of(sn_arena *arena, const char *channel) {
    static const char mark[] = " (Shape)";
    if (!sn_text_ends_with_folded(channel, mark)) return sn_fbx_upgraded_name(channel);
    return sn_text_copy(arena, channel, strlen(channel) - strlen(mark));
}

static bool add_channels(take_upgrader *in, int object, const sn_fbx_record *parent) {
    sn_fbx_upgrader *up = in->up;
    bool is_transform = parent != in->entry;
    for (int i = 0; i < parent->children.count; i++) {
        const sn_fbx_record *channel = parent->children.items[i];
        if (!sn_fbx_spells(channel->name, "Channel")) continue;
        const char *name = name_of(in, channel);
        if (!is_transform && sn_text_equal(name, SN_FBX_LEGACY_TRANSFORM) && sn_fbx_child(channel, "Channel")) {
            if (!add_channels(in, object, channel)) return false;
            continue;
        }
        const char *property = is_transform ? sn_fbx_transform_property(name) : NULL;
        if (!property) property = property_of(up->scratch, name);
        target driven = {sn_fbx_legacy_holder(up->scratch, up->legacy, object, property), property, name};
        if (!add_on_layers(in, &driven, channel, 0))
            return sn_fail_in(up->err, "%s of \"%s\"", property, name_of(in, in->entry));
    }
    return true;
}

static void add_range(take_upgrader *in, const char *stored, const char *start, const char *stop) {
    const sn_fbx_record *range = sn_fbx_child(in->take, stored);
    const char *const names[] = {start, stop};
    for (int i = 0; range && i < SN_COUNT(names); i++)
        sn_fbx_put_property(in->up->arena, sn_fbx_upgrader_object(in->up, in->stack), names[i], SN_FBX_TIME,
                            SN_FBX_VALUES(sn_fbx_long(sn_fbx_value_at(range, i).integer)));
}

/* A take has properties only where sinew stored its events. */
static void add_stack(take_upgrader *in) {
    sn_fbx_upgrader *up = in->up;
    in->stack = add_object(in, SN_FBX_STACK, name_of(in, in->take), in->take);
    const sn_fbx_record *properties = sn_fbx_child(in->take, "Properties60");
    if (properties)
        SN_PUSH(up->arena, sn_fbx_upgrader_object(up, in->stack)->children, sn_fbx_upgrade_record(up, properties));
    add_range(in, "LocalTime", "LocalStart", "LocalStop");
    add_range(in, "ReferenceTime", "ReferenceStart", "ReferenceStop");
    layer_at(in, 0);
}

static bool upgrade_take(sn_fbx_upgrader *up, const sn_fbx_record *take) {
    take_upgrader in = {up, take};
    add_stack(&in);
    sn_fbx_record *listed = sn_fbx_add(up->arena, up->take_list, "Take", sn_fbx_text(name_of(&in, take)));
    for (int i = 0; i < take->children.count; i++) {
        in.entry = take->children.items[i];
        if (sn_fbx_child(in.entry, "Channel")) {
            int object = sn_fbx_legacy_find(up->scratch, up->legacy, sn_fbx_value_at(in.entry, 0), in.entry->name);
            if (object > SN_FBX_ROOT && !add_channels(&in, object, in.entry))
                return sn_fail_in(up->err, "take \"%s\"", name_of(&in, take));
        } else if (in.entry->children.count == 0) {
            SN_PUSH(up->arena, listed->children, in.entry);
        }
    }
    listed->has_block = true;
    for (int id = 0; id < in.layers.count; id++)
        if (in.layers.items[id]) sn_fbx_upgrader_link(up, in.layers.items[id], in.stack, NULL);
    return true;
}

bool sn_fbx_upgrade_takes(sn_fbx_upgrader *up) {
    const sn_fbx_record *section = sn_fbx_child(up->stored, "Takes");
    for (int i = 0; i < sn_fbx_child_count(section); i++) {
        const sn_fbx_record *child = section->children.items[i];
        if (!sn_fbx_spells(child->name, "Take"))
            SN_PUSH(up->arena, up->take_list->children, child);
        else if (!upgrade_take(up, child))
            return false;
    }
    return true;
}
