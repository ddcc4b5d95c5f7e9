#include "formats/fbx/property.h"

#include "base/text.h"

int sn_fbx_property_index(const sn_fbx_record *properties, const char *name) {
    const size_t before_name = 1 + sizeof(uint32_t);
    size_t length = strlen(name);
    for (int i = 0, count = sn_fbx_child_count(properties); i < count; i++) {
        /* Compares the stored form, since this is the reader's busiest loop. */
        sn_bytes values = properties->children.items[i]->values;
        if (values.size >= before_name + length && values.data[0] == 'S' &&
            sn_fbx_load_u32(values.data + 1) == length && memcmp(values.data + before_name, name, length) == 0)
            return i;
    }
    return SN_NONE;
}

const sn_fbx_record *sn_fbx_property(const sn_fbx_object *object, const char *name) {
    const sn_fbx_record *properties = sn_fbx_child(object->record, "Properties70");
    int index = sn_fbx_property_index(properties, name);
    if (index == SN_NONE && object->defaults) {
        properties = object->defaults->properties;
        index = sn_map_get_text(&object->defaults->by_name, name);
    }
    return index == SN_NONE ? NULL : properties->children.items[index];
}

sn_fbx_value sn_fbx_property_value(const sn_fbx_object *object, const char *name) {
    return sn_fbx_value_at(sn_fbx_property(object, name), SN_FBX_FIRST_VALUE);
}

int64_t sn_fbx_get_integer(const sn_fbx_object *object, const char *name, int64_t fallback) {
    sn_fbx_value value = sn_fbx_property_value(object, name);
    return sn_fbx_is_number(value.type) ? value.integer : fallback;
}

double sn_fbx_get_number(const sn_fbx_object *object, const char *name, double fallback) {
    sn_fbx_value value = sn_fbx_property_value(object, name);
    return sn_fbx_is_number(value.type) && isfinite(value.number) ? value.number : fallback;
}

sn_vec3 sn_fbx_get_vector(const sn_fbx_object *object, const char *name, sn_vec3 fallback) {
    sn_vec3 vector = sn_fbx_property_vector(sn_fbx_property(object, name), fallback);
    return isfinite(vector.x + vector.y + vector.z) ? vector : fallback;
}

sn_vec3 sn_fbx_property_vector(const sn_fbx_record *property, sn_vec3 fallback) {
    sn_bytes rest = property ? property->values : (sn_bytes){0};
    sn_fbx_value value;
    sn_fbx_skip_values(&rest, SN_FBX_FIRST_VALUE);
    for (int axis = 0; axis < 3 && sn_fbx_take_value(&rest, &value); axis++)
        if (sn_fbx_is_number(value.type)) fallback.at[axis] = value.number;
    return fallback;
}

sn_fbx_object sn_fbx_indexed(sn_arena *arena, const sn_fbx_record *record) {
    return (sn_fbx_object){.defaults = sn_fbx_index_template(arena, record)};
}

const char *sn_fbx_property_key(sn_arena *arena, int object, const char *name) {
    return sn_text_format(arena, "%d %s", object, name);
}

bool sn_fbx_has_active_rotation(const sn_fbx_object *model) {
    return sn_fbx_get_integer(model, "RotationActive", 0) && !sn_fbx_get_integer(model, "RotationSpaceForLimitOnly", 0);
}

/* One number may be followed by its two limits, so the count of values does not tell the type. */
static sn_property_type type_of(sn_bytes name, sn_fbx_value first) {
    if (first.type == 'S') return SN_PROPERTY_TEXT;
    if (sn_fbx_spells(name, "Bool") || sn_fbx_spells(name, "bool")) return SN_PROPERTY_BOOL;
    if (sn_bytes_start_with(name, "Color")) return SN_PROPERTY_COLOR;
    if (sn_bytes_start_with(name, "Vector") || sn_bytes_start_with(name, "Lcl ") ||
        sn_fbx_spells(name, "Translation") || sn_fbx_spells(name, "Rotation") || sn_fbx_spells(name, "Scaling"))
        return SN_PROPERTY_VECTOR;
    return first.type == 'D' || first.type == 'F' ? SN_PROPERTY_NUMBER : SN_PROPERTY_INT;
}

bool sn_fbx_is_reserved(sn_bytes name) {
    static const char *const reserved[] = {
        "Lcl Translation",
        "Lcl Rotation",
        "Lcl Scaling",
        "PreRotation",
        "PostRotation",
        "RotationOffset",
        "RotationPivot",
        "ScalingOffset",
        "ScalingPivot",
        "RotationOrder",
        "RotationActive",
        "InheritType",
        "GeometricTranslation",
        "GeometricRotation",
        "GeometricScaling",
        "Visibility",
        "Show",
        "DefaultAttributeIndex",
        "RotationSpaceForLimitOnly",
    };
    for (int i = 0; i < SN_COUNT(reserved); i++)
        if (sn_fbx_spells(name, reserved[i])) return true;
    return name.size == 0;
}

bool sn_fbx_is_user_property(const sn_fbx_record *property) {
    sn_bytes flags = sn_fbx_value_at(property, SN_FBX_FLAGS_VALUE).bytes;
    return flags.size > 0 && memchr(flags.data, 'U', flags.size) &&
           !sn_fbx_is_reserved(sn_fbx_value_at(property, 0).bytes);
}

bool sn_fbx_read_user_property(sn_arena *arena, const sn_fbx_record *property, sn_property *out) {
    if (!sn_fbx_is_user_property(property)) return false;
    sn_bytes type = sn_fbx_value_at(property, SN_FBX_TYPE_VALUE).bytes;
    sn_fbx_value first = sn_fbx_value_at(property, SN_FBX_FIRST_VALUE);
    if ((first.type != 'S' && !sn_fbx_is_number(first.type)) || sn_fbx_spells(type, "Blob")) return false;
    *out = (sn_property){.name = sn_fbx_copy_text(arena, sn_fbx_value_at(property, 0)), .type = type_of(type, first)};
    if (out->type == SN_PROPERTY_TEXT)
        out->text = sn_fbx_copy_text(arena, first);
    else if (out->type == SN_PROPERTY_VECTOR || out->type == SN_PROPERTY_COLOR)
        out->value = sn_fbx_property_vector(property, out->value);
    else
        out->value.x = out->type == SN_PROPERTY_BOOL ? first.number != 0 : first.number;
    return isfinite(out->value.x + out->value.y + out->value.z);
}
