#include "formats/fbx/property_edit.h"

#include "formats/fbx/property.h"

#include <assert.h>

enum { MOST_VALUES = 3 };

static const struct {
    const char *name, *label, *flags;
} TYPES[] = {
    [SN_FBX_BOOL] = {"bool", "", ""},
    [SN_FBX_ENUM] = {"enum", "", ""},
    [SN_FBX_INT] = {"int", "Integer", ""},
    [SN_FBX_TIME] = {"KTime", "Time", ""},
    [SN_FBX_DOUBLE] = {"double", "Number", ""},
    [SN_FBX_VECTOR] = {"Vector3D", "Vector", ""},
    [SN_FBX_STRING] = {"KString", "", ""},
    [SN_FBX_URL] = {"KString", "XRefUrl", ""},
    [SN_FBX_OBJECT] = {"object", "", ""},
    [SN_FBX_NUMBER] = {"Number", "", "A"},
    [SN_FBX_ANIMATED_INT] = {"Integer", "", "A"},
    [SN_FBX_COLOR] = {"Color", "", "A"},
    [SN_FBX_SELF_NAMED] = {NULL, "", "A"},
    [SN_FBX_USER_BOOL] = {"Bool", "", "A+U"},
    [SN_FBX_USER_INT] = {"Integer", "", "A+U"},
    [SN_FBX_USER_NUMBER] = {"Number", "", "A+U"},
    [SN_FBX_USER_VECTOR] = {"Vector", "", "A+U"},
    [SN_FBX_USER_COLOR] = {"Color", "", "A+U"},
    [SN_FBX_USER_STRING] = {"KString", "", "U"},
};

sn_fbx_record *sn_fbx_property_new(sn_arena *arena, const char *name, sn_fbx_type type, sn_fbx_values values) {
    assert(values.count <= MOST_VALUES);
    sn_fbx_value all[SN_FBX_FIRST_VALUE + MOST_VALUES] = {
        sn_fbx_text(name), sn_fbx_text(TYPES[type].name ? TYPES[type].name : name), sn_fbx_text(TYPES[type].label),
        sn_fbx_text(TYPES[type].flags)};
    for (int i = 0; i < values.count; i++)
        all[SN_FBX_FIRST_VALUE + i] = values.items[i];
    return sn_fbx_record_new(arena, "P", (sn_fbx_values){all, SN_FBX_FIRST_VALUE + values.count});
}

void sn_fbx_put_property(sn_arena *arena, sn_fbx_record *owner, const char *name, sn_fbx_type type,
                         sn_fbx_values values) {
    sn_fbx_record *properties = sn_fbx_edit_child(arena, owner, "Properties70");
    sn_fbx_record *property = sn_fbx_property_new(arena, name, type, values);
    int index = sn_fbx_property_index(properties, name);
    properties->has_block = true;
    if (index == SN_NONE) {
        SN_PUSH(arena, properties->children, property);
        return;
    }
    sn_fbx_value flags = sn_fbx_value_at(properties->children.items[index], SN_FBX_FLAGS_VALUE);
    if (flags.type == 'S') sn_fbx_replace_value(arena, property, SN_FBX_FLAGS_VALUE, flags);
    properties->children.items[index] = property;
}

sn_fbx_object sn_fbx_as_it_stands(const sn_fbx_draft *draft, int object) {
    const sn_fbx_draft_object *edited = &draft->objects.items[object];
    return (sn_fbx_object){.record = edited->record, .defaults = draft->graph->templates[edited->kind]};
}

void sn_fbx_set_number(sn_fbx_draft *draft, int object, const char *name, sn_fbx_type type, double value,
                       double usual) {
    sn_fbx_object current = sn_fbx_as_it_stands(draft, object);
    if (sn_fbx_get_number(&current, name, usual) == value) return;
    sn_fbx_value stored = type <= SN_FBX_INT ? sn_fbx_int((int)value) : sn_fbx_double(value);
    sn_fbx_put_property(draft->arena, sn_fbx_edit_object(draft, object), name, type, SN_FBX_VALUES(stored));
}

void sn_fbx_set_vector(sn_fbx_draft *draft, int object, const char *name, sn_fbx_type type, sn_vec3 value,
                       double usual) {
    sn_fbx_object current = sn_fbx_as_it_stands(draft, object);
    if (sn_v3_equal(sn_fbx_property_vector(sn_fbx_property(&current, name), sn_v3(usual, usual, usual)), value)) return;
    sn_fbx_put_property(draft->arena, sn_fbx_edit_object(draft, object), name, type,
                        SN_FBX_VALUES(sn_fbx_double(value.x), sn_fbx_double(value.y), sn_fbx_double(value.z)));
}

void sn_fbx_set_time(sn_fbx_draft *draft, int object, const char *name, int64_t time) {
    sn_fbx_put_property(draft->arena, sn_fbx_edit_object(draft, object), name, SN_FBX_TIME,
                        SN_FBX_VALUES(sn_fbx_long(time)));
}
