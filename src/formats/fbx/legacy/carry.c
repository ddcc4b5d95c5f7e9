/* Properties and animation are carried back. Anything else must be as it was. */
#include "formats/fbx/legacy/carry.h"

#include "base/number.h"
#include "base/text.h"
#include "formats/fbx/ktime.h"
#include "formats/fbx/property.h"

bool sn_fbx_carrier_refuse(sn_fbx_carrier *carrier, const char *obstacle) {
    carrier->obstacle = obstacle;
    return false;
}

static bool is_animation(sn_fbx_kind kind) {
    return kind >= SN_FBX_CURVE && kind <= SN_FBX_STACK;
}

static bool keeps_objects(const sn_fbx_carrier *carrier) {
    const sn_fbx_graph *after = &carrier->after;
    int count = carrier->legacy->first_animation;
    if (after->objects.count < count) return false;
    for (int i = SN_FBX_ROOT + 1; i < after->objects.count; i++) {
        const sn_fbx_object *object = &after->objects.items[i];
        if (is_animation(object->kind) != (i >= count)) return false;
        if (i < count && !sn_bytes_equal(object->record->values, carrier->before->objects.items[i].record->values))
            return false;
    }
    return true;
}

/* The next link from `*place` on that is not animation's, or NULL. */
static const sn_fbx_record *next_link(const sn_fbx_graph *graph, int *place) {
    while (*place < graph->links.count) {
        const sn_fbx_link *link = &graph->links.items[(*place)++];
        if (link->source == SN_NONE || !is_animation(graph->objects.items[link->source].kind)) return link->record;
    }
    return NULL;
}

static bool keeps_links(const sn_fbx_carrier *carrier) {
    for (int old = 0, new = 0;;) {
        const sn_fbx_record *link = next_link(carrier->before, &old);
        if (link != next_link(&carrier->after, &new)) return false;
        if (!link) return true;
    }
}

static const sn_fbx_record *next_besides_properties(const sn_fbx_record *record, int *place) {
    while (*place < record->children.count) {
        const sn_fbx_record *child = record->children.items[(*place)++];
        if (!sn_fbx_spells(child->name, "Properties70")) return child;
    }
    return NULL;
}

static bool differs_only_in_properties(const sn_fbx_record *before, const sn_fbx_record *after) {
    for (int old = 0, new = 0;;) {
        const sn_fbx_record *child = next_besides_properties(before, &old);
        if (child != next_besides_properties(after, &new)) return false;
        if (!child) return true;
    }
}

/* The places of an object's properties in a list that a model may share with its attribute, by their new names. Where
 * both have one of a name, the flag tells them apart. */
static sn_map index_stored(sn_arena *arena, const sn_fbx_record *stored, bool is_attribute) {
    sn_map places = {0};
    for (int i = 0; i < stored->children.count; i++) {
        const sn_fbx_record *property = stored->children.items[i];
        const char *name = sn_fbx_copy_text(arena, sn_fbx_value_at(sn_fbx_upgrade_property(arena, property), 0));
        bool is_flagged = sn_fbx_has_attribute_flag(property), is_known = sn_map_get_text(&places, name) != SN_NONE;
        if (is_attribute ? is_flagged || !is_known : !is_flagged && !is_known) sn_map_put_text(arena, &places, name, i);
    }
    return places;
}

static void carry_properties(sn_arena *arena, const sn_fbx_record *before, const sn_fbx_record *after,
                             sn_fbx_record *owner, bool is_attribute) {
    before = sn_fbx_child(before, "Properties70");
    after = sn_fbx_child(after, "Properties70");
    sn_fbx_record *stored = sn_fbx_edit_child(arena, owner, "Properties60");
    sn_map places = index_stored(arena, stored, is_attribute);
    sn_map old = sn_fbx_index_children(arena, before, "P"), new = sn_fbx_index_children(arena, after, "P");
    for (int i = 0; i < sn_fbx_child_count(after); i++) {
        const sn_fbx_record *property = after->children.items[i];
        sn_fbx_value name = sn_fbx_value_at(property, 0);
        const char *key = sn_fbx_copy_text(arena, name);
        int was = sn_map_get_text(&old, key), place = sn_map_get_text(&places, key);
        if (sn_map_get_text(&new, key) != i || (was != SN_NONE && before->children.items[was] == property)) continue;
        if (place == SN_NONE) {
            SN_PUSH(arena, stored->children, sn_fbx_downgrade_property(arena, property, name, is_attribute));
            continue;
        }
        const sn_fbx_record **slot = &stored->children.items[place];
        *slot = sn_fbx_downgrade_property(arena, property, sn_fbx_value_at(*slot, 0), sn_fbx_has_attribute_flag(*slot));
    }
    for (int i = 0; i < sn_fbx_child_count(before); i++) {
        const char *key = sn_fbx_copy_text(arena, sn_fbx_value_at(before->children.items[i], 0));
        int place = sn_map_get_text(&places, key);
        if (place != SN_NONE && sn_map_get_text(&new, key) == SN_NONE) stored->children.items[place] = NULL;
    }
    sn_fbx_close_gaps(stored);
    stored->has_block = true;
}

static bool carry_object(sn_fbx_carrier *carrier, int object) {
    const sn_fbx_record *before = carrier->before->objects.items[object].record;
    const sn_fbx_record *after = carrier->after.objects.items[object].record;
    if (before == after) return true;
    const sn_fbx_forebear *forebear = &carrier->legacy->forebears.items[object];
    if (!differs_only_in_properties(before, after))
        return sn_fbx_carrier_refuse(carrier, "meshes, skins or poses changed");
    if (forebear->is_shared) return sn_fbx_carrier_refuse(carrier, "an instanced object changed");
    sn_fbx_record *objects = sn_fbx_edit_child(carrier->arena, carrier->root, "Objects");
    carry_properties(carrier->arena, before, after,
                     sn_fbx_edit(carrier->arena, &objects->children.items[forebear->place]), forebear->model != 0);
    return true;
}

static sn_rate rate_of(const sn_fbx_object *settings) {
    return sn_fbx_rate_of(sn_fbx_get_integer(settings, "TimeMode", 0),
                          sn_fbx_get_number(settings, "CustomFrameRate", 0));
}

static bool carry_settings(sn_fbx_carrier *carrier) {
    const sn_fbx_object *before = &carrier->before->settings, *after = &carrier->after.settings;
    sn_arena *arena = carrier->arena;
    if (before->record == after->record) return true;
    if (!sn_fbx_child(sn_fbx_child(carrier->root, "Objects"), "GlobalSettings"))
        return sn_fbx_carrier_refuse(carrier, "the scene's settings changed");
    sn_fbx_record *objects = sn_fbx_edit_child(arena, carrier->root, "Objects");
    carry_properties(arena, before->record, after->record, sn_fbx_edit_child(arena, objects, "GlobalSettings"), false);
    if (sn_rate_equal(rate_of(before), rate_of(after))) return true;
    sn_buffer fps = {.arena = arena};
    sn_buffer_add_float(&fps, (float)sn_rate_fps(rate_of(after)));
    sn_fbx_record *section = sn_fbx_edit_child(arena, carrier->root, "Version5");
    sn_fbx_set_child(arena, sn_fbx_edit_child(arena, section, "Settings"), "FrameRate",
                     sn_fbx_text(sn_buffer_text(&fps)));
    return true;
}

static bool carry(sn_fbx_carrier *carrier) {
    sn_error ignored;
    if (!sn_fbx_graph_build(carrier->arena, carrier->edited, &carrier->after, &ignored) || !keeps_objects(carrier))
        return sn_fbx_carrier_refuse(carrier, "objects were added, removed or renamed");
    if (!keeps_links(carrier)) return sn_fbx_carrier_refuse(carrier, "objects were connected anew");
    for (int object = SN_FBX_ROOT + 1; object < carrier->legacy->first_animation; object++)
        if (!carry_object(carrier, object)) return false;
    return carry_settings(carrier) && sn_fbx_carry_takes(carrier);
}

sn_fbx_record *sn_fbx_carry_back(sn_arena *arena, const sn_fbx_legacy *legacy, const sn_fbx_graph *before,
                                 const sn_fbx_record *edited, const char **obstacle) {
    sn_fbx_carrier carrier = {arena, legacy, before, .edited = edited,
                              .root = sn_fbx_record_copy(arena, legacy->tree.root)};
    bool is_carried = carry(&carrier);
    *obstacle = carrier.obstacle;
    return is_carried ? carrier.root : NULL;
}
