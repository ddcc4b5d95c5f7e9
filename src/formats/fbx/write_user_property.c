#include "formats/fbx/write.h"

#include "formats/fbx/property.h"
#include "scene/compare.h"

static int values_of(const sn_property *property, sn_fbx_value values[3]) {
    for (int axis = 0; axis < 3; axis++)
        values[axis] = sn_fbx_double(property->value.at[axis]);
    if (property->type == SN_PROPERTY_TEXT) values[0] = sn_fbx_text(property->text ? property->text : "");
    if (property->type == SN_PROPERTY_BOOL) values[0] = sn_fbx_int(property->value.x != 0);
    if (property->type == SN_PROPERTY_INT && fabs(property->value.x) <= INT32_MAX)
        values[0] = sn_fbx_int((int)property->value.x);
    return property->type == SN_PROPERTY_VECTOR || property->type == SN_PROPERTY_COLOR ? 3 : 1;
}

static const sn_fbx_record *new_record(sn_arena *arena, const sn_property *property) {
    static const sn_fbx_type types[] = {
        [SN_PROPERTY_BOOL] = SN_FBX_USER_BOOL,     [SN_PROPERTY_INT] = SN_FBX_USER_INT,
        [SN_PROPERTY_NUMBER] = SN_FBX_USER_NUMBER, [SN_PROPERTY_VECTOR] = SN_FBX_USER_VECTOR,
        [SN_PROPERTY_COLOR] = SN_FBX_USER_COLOR,   [SN_PROPERTY_TEXT] = SN_FBX_USER_STRING,
    };
    sn_fbx_value values[3];
    int count = values_of(property, values);
    bool is_too_large = property->type == SN_PROPERTY_INT && values[0].type == 'D';
    sn_fbx_type type = is_too_large ? SN_FBX_USER_NUMBER : types[property->type];
    return sn_fbx_property_new(arena, property->name, type, (sn_fbx_values){values, count});
}

/* Keeps the record's exact type, its flags, and its limits or choices. */
static const sn_fbx_record *updated_record(sn_arena *arena, const sn_fbx_record *record, const sn_property *property,
                                           const sn_property *old) {
    if (sn_property_equal(property, old)) return record;
    sn_fbx_value values[3];
    int count = values_of(property, values);
    if (property->type != old->type || (property->type == SN_PROPERTY_INT && values[0].type == 'D'))
        return new_record(arena, property);
    sn_fbx_record *copy = sn_fbx_record_copy(arena, record);
    for (int i = 0; i < count; i++) {
        char stored = sn_fbx_value_at(record, SN_FBX_FIRST_VALUE + i).type;
        if (values[i].type == 'I' ? sn_fbx_is_number(stored) : stored == 'F') values[i].type = stored;
        sn_fbx_replace_value(arena, copy, SN_FBX_FIRST_VALUE + i, values[i]);
    }
    return copy;
}

static bool are_kept(const sn_node *node, const sn_node *old) {
    if (node->properties.count != (old ? old->properties.count : 0)) return false;
    for (int i = 0; i < node->properties.count; i++)
        if (!sn_property_equal(&node->properties.items[i], &old->properties.items[i])) return false;
    return true;
}

/* What drives a property goes with it. */
static void cut_drivers(sn_fbx_writer *writer, int model, const sn_map *removed) {
    const sn_fbx_graph *graph = &writer->file->graph;
    const sn_int_list *inputs = &graph->objects.items[model].inputs;
    for (int i = 0; i < inputs->count; i++) {
        const char *property = graph->links.items[inputs->items[i]].property;
        if (property && sn_map_get_text(removed, property) != SN_NONE) sn_fbx_cut(writer->draft, inputs->items[i]);
    }
}

/* Updates or removes the records that the reader took, and marks the properties that have one. */
static void update_records(sn_fbx_writer *writer, int index, sn_fbx_record *records, bool *is_written) {
    const sn_node *node = &writer->scene->nodes.items[index];
    sn_map by_name = {0}, removed = {0};
    for (int i = 0; i < node->properties.count; i++)
        sn_map_put_text(writer->arena, &by_name, node->properties.items[i].name, i);
    for (int i = 0; i < records->children.count; i++) {
        const sn_fbx_record **slot = &records->children.items[i];
        sn_property old;
        if (!sn_fbx_read_user_property(writer->arena, *slot, &old)) continue;
        int kept = sn_map_get_text(&by_name, old.name);
        *slot = kept == SN_NONE ? NULL : updated_record(writer->arena, *slot, &node->properties.items[kept], &old);
        if (kept == SN_NONE)
            sn_map_put_text(writer->arena, &removed, old.name, 0);
        else
            is_written[kept] = true;
    }
    sn_fbx_close_gaps(records);
    cut_drivers(writer, writer->models[index], &removed);
}

void sn_fbx_write_user_properties(sn_fbx_writer *writer, int index) {
    const sn_node *node = &writer->scene->nodes.items[index], *old = writer->places[index].old;
    if (are_kept(node, old)) return;
    sn_fbx_record *model = sn_fbx_edit_object(writer->draft, writer->models[index]);
    sn_fbx_record *records = sn_fbx_edit_child(writer->arena, model, "Properties70");
    bool *is_written = SN_ARRAY(writer->arena, bool, node->properties.count);
    if (old) update_records(writer, index, records, is_written);
    records->has_block = true;
    for (int i = 0; i < node->properties.count; i++) {
        const sn_property *property = &node->properties.items[i];
        if (is_written[i]) continue;
        if (sn_fbx_is_reserved(sn_bytes_of_text(property->name)))
            sn_notes_add(writer->notes, SN_NOTE_DROPPED, "user properties named \"%s\", which FBX does not allow",
                         property->name);
        else
            SN_PUSH(writer->arena, records->children, new_record(writer->arena, property));
    }
}
