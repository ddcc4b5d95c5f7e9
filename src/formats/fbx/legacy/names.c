#include "formats/fbx/legacy/names.h"

#include "base/text.h"
#include "formats/fbx/property.h"

#define ATTRIBUTE_FLAG 'N'

typedef const char *const pair[2];

static pair RENAMED[] = {
    {"AspectW", "AspectWidth"}, {"AspectH", "AspectHeight"}, {"HotSpot", "InnerAngle"}, {"Cone angle", "OuterAngle"}};

static pair TRANSFORM[] = {{"T", "Lcl Translation"}, {"R", "Lcl Rotation"}, {"S", "Lcl Scaling"}};

static pair LABELS[] = {
    {"int", "Integer"}, {"double", "Number"}, {"Vector3D", "Vector"}, {"ColorRGB", "Color"}, {"KTime", "Time"}};

static const char *partner(pair *pairs, int count, int side, sn_bytes word) {
    for (int i = 0; i < count; i++)
        if (sn_fbx_spells(word, pairs[i][side])) return pairs[i][1 - side];
    return NULL;
}

const char *sn_fbx_legacy_key(sn_arena *arena, sn_fbx_value name, sn_bytes usual_class) {
    const char *own = sn_fbx_copy_text(arena, name);
    size_t class_start = strlen(own) + SN_FBX_CLASS_MARK_SIZE;
    if (name.type == 'S' && class_start <= name.bytes.size)
        usual_class = (sn_bytes){name.bytes.data + class_start, name.bytes.size - class_start};
    return sn_text_format(arena, "%.*s::%s", (int)usual_class.size,
                          usual_class.size > 0 ? (const char *)usual_class.data : "", own);
}

int sn_fbx_legacy_find(sn_arena *arena, const sn_fbx_legacy *legacy, sn_fbx_value name, sn_bytes usual_class) {
    return sn_map_get_text(&legacy->by_name, sn_fbx_legacy_key(arena, name, usual_class));
}

int sn_fbx_legacy_holder(sn_arena *arena, const sn_fbx_legacy *legacy, int object, const char *property) {
    int attribute = sn_map_get_text(&legacy->moved, sn_fbx_property_key(arena, object, property));
    return attribute == SN_NONE ? object : attribute;
}

const char *sn_fbx_upgraded_name(const char *name) {
    const char *renamed = partner(RENAMED, SN_COUNT(RENAMED), 0, sn_bytes_of_text(name));
    return renamed ? renamed : name;
}

const char *sn_fbx_transform_property(const char *channel) {
    return partner(TRANSFORM, SN_COUNT(TRANSFORM), 0, sn_bytes_of_text(channel));
}

const char *sn_fbx_transform_channel(const char *property) {
    return partner(TRANSFORM, SN_COUNT(TRANSFORM), 1, sn_bytes_of_text(property));
}

static bool has_flag(sn_bytes flags, char flag) {
    return flags.size > 0 && memchr(flags.data, flag, flags.size);
}

bool sn_fbx_has_attribute_flag(const sn_fbx_record *property) {
    return has_flag(sn_fbx_value_at(property, SN_FBX_LEGACY_FLAGS_VALUE).bytes, ATTRIBUTE_FLAG);
}

static sn_fbx_value take_text(sn_bytes *rest, int *left) {
    sn_bytes after = *rest;
    sn_fbx_value value;
    if (!sn_fbx_take_value(&after, &value) || value.type != 'S') return sn_fbx_text("");
    *rest = after;
    --*left;
    return value;
}

/* A record of `head` and then of values that are stored already. */
static sn_fbx_record *joined(sn_arena *arena, const char *name, sn_fbx_values head, sn_bytes rest, int rest_count,
                             const sn_fbx_record *like) {
    sn_fbx_record *record = sn_fbx_record_new(arena, name, head);
    uint8_t *values = SN_ARRAY_UNSET(arena, uint8_t, record->values.size + rest.size);
    memcpy(values, record->values.data, record->values.size);
    if (rest.size > 0) memcpy(values + record->values.size, rest.data, rest.size);
    record->values = (sn_bytes){values, record->values.size + rest.size};
    record->value_count += rest_count;
    record->children = like->children;
    record->has_block = like->children.count > 0;
    if (record->has_block) SN_UNSHARE(arena, record->children);
    return record;
}

static sn_fbx_value without_attribute_flag(sn_arena *arena, sn_fbx_value flags) {
    if (!has_flag(flags.bytes, ATTRIBUTE_FLAG)) return flags;
    uint8_t *kept = SN_ARRAY_UNSET(arena, uint8_t, flags.bytes.size);
    size_t size = 0;
    for (size_t i = 0; i < flags.bytes.size; i++)
        if (flags.bytes.data[i] != ATTRIBUTE_FLAG) kept[size++] = flags.bytes.data[i];
    return (sn_fbx_value){.type = 'S', .bytes = {kept, size}};
}

sn_fbx_record *sn_fbx_upgrade_property(sn_arena *arena, const sn_fbx_record *property) {
    sn_bytes rest = property->values;
    int left = property->value_count;
    sn_fbx_value name = take_text(&rest, &left), type = take_text(&rest, &left), flags = take_text(&rest, &left);
    const char *renamed = has_flag(flags.bytes, 'U') ? NULL : partner(RENAMED, SN_COUNT(RENAMED), 0, name.bytes);
    const char *label = partner(LABELS, SN_COUNT(LABELS), 0, type.bytes);
    sn_fbx_value head[] = {renamed ? sn_fbx_text(renamed) : name,
                           sn_fbx_spells(type.bytes, "Real") ? sn_fbx_text("Number") : type,
                           sn_fbx_text(label ? label : ""), without_attribute_flag(arena, flags)};
    return joined(arena, "P", (sn_fbx_values){head, SN_COUNT(head)}, rest, left, property);
}

sn_fbx_record *sn_fbx_downgrade_property(sn_arena *arena, const sn_fbx_record *property, sn_fbx_value name,
                                         bool is_flagged) {
    sn_bytes rest = property->values;
    int left = property->value_count;
    sn_fbx_value stated[SN_FBX_FIRST_VALUE];
    for (int i = 0; i < SN_FBX_FIRST_VALUE; i++)
        stated[i] = take_text(&rest, &left);
    const char *flags = sn_fbx_copy_text(arena, stated[SN_FBX_FLAGS_VALUE]);
    sn_fbx_value head[] = {name, stated[SN_FBX_TYPE_VALUE],
                           sn_fbx_text(is_flagged ? sn_text_format(arena, "%s%c", flags, ATTRIBUTE_FLAG) : flags)};
    return joined(arena, "Property", (sn_fbx_values){head, SN_COUNT(head)}, rest, left, property);
}
