#include "formats/fbx/reclock.h"

#include "formats/fbx/array.h"
#include "formats/fbx/ktime.h"
#include "formats/fbx/property.h"
#include "formats/fbx/property_edit.h"

typedef struct reclocker {
    sn_arena *arena;
    sn_fbx_inflater inflater;
    sn_error *err;
} reclocker;

/* The ends of all time mark a range that was never set, on either clock. */
static int64_t usual_time(int64_t coarse) {
    if (coarse >= INT64_MAX - 1 || coarse <= -INT64_MAX + 1) return coarse;
    return sn_fbx_time_from_ticks(SN_FBX_CLOCK_USUAL, sn_fbx_time_to_ticks(SN_FBX_CLOCK_COARSE, coarse));
}

static bool holds_times(const sn_fbx_record *record) {
    static const char *const names[] = {"LocalTime", "ReferenceTime", "TimeLineStartTime", "TimeLineStopTime"};
    for (int i = 0; i < SN_COUNT(names); i++)
        if (sn_fbx_spells(record->name, names[i])) return true;
    return sn_fbx_spells(record->name, "P") && sn_fbx_spells(sn_fbx_value_at(record, SN_FBX_TYPE_VALUE).bytes, "KTime");
}

static void reclock_values(sn_arena *arena, sn_fbx_record *record) {
    sn_fbx_value *values = SN_ARRAY(arena, sn_fbx_value, record->value_count);
    sn_bytes rest = record->values;
    for (int i = 0; i < record->value_count; i++)
        if (sn_fbx_take_value(&rest, &values[i]) && sn_fbx_is_number(values[i].type))
            values[i] = sn_fbx_long(usual_time(values[i].integer));
    sn_fbx_set_values(arena, record, (sn_fbx_values){values, record->value_count});
}

static bool reclock_keys(reclocker *work, sn_fbx_record *curve) {
    sn_fbx_array times;
    if (!sn_fbx_read_array(&work->inflater, work->arena, curve, "KeyTime", 'l', &times, work->err)) return false;
    for (int key = 0; key < times.count; key++)
        times.longs[key] = usual_time(times.longs[key]);
    /* A new record, since baked curves share the one that is there. */
    curve->children.items[sn_fbx_child_index(curve, "KeyTime")] =
        sn_fbx_record_new(work->arena, "KeyTime", SN_FBX_VALUES(sn_fbx_items('l', times.items, times.count)));
    return true;
}

static bool reclock(reclocker *work, const sn_fbx_record **slot) {
    if (holds_times(*slot)) reclock_values(work->arena, sn_fbx_edit(work->arena, slot));
    if (sn_fbx_child(*slot, "KeyTime") && !reclock_keys(work, sn_fbx_edit(work->arena, slot))) return false;
    for (int i = 0; i < (*slot)->children.count; i++) {
        const sn_fbx_record *child = (*slot)->children.items[i];
        if (!reclock(work, &child)) return false;
        if (child != (*slot)->children.items[i]) sn_fbx_edit(work->arena, slot)->children.items[i] = child;
    }
    return true;
}

static sn_fbx_record *edit_header(sn_arena *arena, sn_fbx_record *root) {
    return sn_fbx_edit_child(arena, root, "FBXHeaderExtension");
}

bool sn_fbx_reclock(sn_arena *arena, sn_fbx_record *root, sn_error *err) {
    sn_fbx_record *flags = sn_fbx_edit_child(arena, edit_header(arena, root), "OtherFlags");
    sn_fbx_set_child(arena, flags, "TCDefinition", sn_fbx_int(SN_FBX_USUAL_CLOCK_CODE));
    const sn_fbx_record *slot = root;
    return reclock(&(reclocker){arena, {.arena = arena}, err}, &slot);
}

static void predate_rate(sn_arena *arena, sn_fbx_record *root) {
    int64_t mode = sn_fbx_get_integer(&(sn_fbx_object){sn_fbx_child(root, "GlobalSettings")}, "TimeMode", 0);
    sn_rate rate = sn_fbx_rate_of(mode, 0);
    if (sn_fbx_time_mode_of(rate) != SN_FBX_CUSTOM_TIME_MODE) return;
    sn_fbx_record *settings = sn_fbx_edit_child(arena, root, "GlobalSettings");
    sn_fbx_put_property(arena, settings, "TimeMode", SN_FBX_ENUM, SN_FBX_VALUES(sn_fbx_int(SN_FBX_CUSTOM_TIME_MODE)));
    sn_fbx_put_property(arena, settings, "CustomFrameRate", SN_FBX_DOUBLE,
                        SN_FBX_VALUES(sn_fbx_double(sn_rate_fps(rate))));
}

void sn_fbx_predate_2019(sn_arena *arena, sn_fbx_record *root) {
    predate_rate(arena, root);
    const sn_fbx_record *stated = sn_fbx_child(root, "FBXHeaderExtension");
    if (sn_fbx_child_value(stated, "FBXHeaderVersion").integer < SN_FBX_FIRST_HEADER_WITH_CLOCK) return;
    sn_fbx_record *header = edit_header(arena, root);
    sn_fbx_set_child(arena, header, "FBXHeaderVersion", sn_fbx_int(SN_FBX_FIRST_HEADER_WITH_CLOCK - 1));
    if (sn_fbx_child(header, "OtherFlags"))
        sn_fbx_remove_children(sn_fbx_edit_child(arena, header, "OtherFlags"), "TCDefinition");
}
