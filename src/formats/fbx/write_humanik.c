#include "formats/fbx/write.h"

#include "base/text.h"
#include "formats/fbx/humanik.h"
#include "formats/fbx/property.h"
#include "scene/compare.h"

enum { CHARACTER_VERSION = 201650 };

static const char *const GROUPS[] = {SN_FBX_REFERENCE_GROUP,
                                     "LEFT_FLOOR",
                                     "RIGHT_FLOOR",
                                     "LEFT_HANDFLOOR",
                                     "RIGHT_HANDFLOOR",
                                     "BASE",
                                     "AUXILIARY",
                                     "SPINE",
                                     "NECK",
                                     "ROLL",
                                     "SPECIAL",
                                     "LEFTHAND",
                                     "RIGHTHAND",
                                     "LEFTFOOT",
                                     "RIGHTFOOT",
                                     "PROPS"};

/* For the slots that sinew fills. The others stay in the group in which their file has them. */
static const char *group_of(const char *slot) {
    static const struct {
        const char *part, *group;
    } rules[] = {
        {"Roll", "ROLL"}, {"LeftHand", "LEFTHAND"}, {"RightHand", "RIGHTHAND"}, {"Spine", "SPINE"}, {"Neck", "NECK"}};
    bool is_numbered = sn_ascii_is_digit(slot[strlen(slot) - 1]);
    for (int i = 0; i < SN_COUNT(rules); i++)
        if (strstr(slot, rules[i].part) && (i == 0 || is_numbered)) return rules[i].group;
    return strstr(slot, "ToeBase") || strstr(slot, "Shoulder") || strstr(slot, "Neck") ? "AUXILIARY" : "BASE";
}

static void write_stance(sn_arena *arena, sn_fbx_record *record, const sn_affine *stance) {
    sn_trs parts = sn_affine_to_trs(stance);
    sn_vec3 zero = sn_v3(0, 0, 0), angles = sn_euler_tidied(sn_euler_from_quat(parts.rotation, SN_XYZ, zero));
    const sn_vec3 values[SN_FBX_STANCE_PART_COUNT] = {parts.position, angles, parts.scale, zero};
    record->has_block = true;
    for (int part = 0; part < SN_FBX_STANCE_PART_COUNT; part++)
        for (int axis = 0; axis < 3; axis++)
            sn_fbx_set_child(arena, record, sn_fbx_stance_parts[part][axis], sn_fbx_double(values[part].at[axis]));
}

static int add_character(sn_fbx_writer *writer, const char *name) {
    sn_arena *arena = writer->arena;
    int object = sn_fbx_add_object(writer->draft, SN_FBX_CHARACTER, name);
    sn_fbx_record *record = sn_fbx_edit_object(writer->draft, object);
    sn_fbx_add(arena, record, "Type", sn_fbx_text("Character"));
    sn_fbx_add(arena, record, "MultiLayer", sn_fbx_int(0));
    sn_fbx_add(arena, record, "Version", sn_fbx_int(CHARACTER_VERSION));
    sn_fbx_set_number(writer->draft, object, "Active", SN_FBX_BOOL, false, SN_FBX_ALWAYS);
    sn_fbx_add(arena, record, "CHARACTERIZE", sn_fbx_int(0));
    sn_fbx_add(arena, record, "LOCK_XFORM", sn_fbx_int(0));
    sn_fbx_add(arena, record, "LOCK_PICK", sn_fbx_int(0));
    for (int i = 0; i < SN_COUNT(GROUPS); i++)
        sn_fbx_add_block(arena, record, GROUPS[i]);
    sn_affine identity = sn_affine_identity();
    write_stance(arena, sn_fbx_edit_child(arena, record, SN_FBX_REFERENCE_GROUP), &identity);
    return object;
}

/* Marks the slots whose model is connected already. */
static void cut_stale_links(sn_fbx_writer *writer, int object, const sn_humanik *character, const sn_map *slot_by_name,
                            bool *is_connected) {
    const sn_fbx_graph *graph = &writer->file->graph;
    const sn_int_list *inputs = &graph->objects.items[object].inputs;
    for (int i = 0; i < inputs->count; i++) {
        const sn_fbx_link *link = &graph->links.items[inputs->items[i]];
        const char *name = sn_fbx_slot_of_property(writer->arena, link->property);
        if (!name || graph->objects.items[link->source].kind != SN_FBX_MODEL) continue;
        int slot = sn_map_get_text(slot_by_name, name);
        if (slot != SN_NONE && writer->models[character->slots.items[slot].node] == link->source)
            is_connected[slot] = true;
        else
            sn_fbx_cut(writer->draft, inputs->items[i]);
    }
}

static void write_links(sn_fbx_writer *writer, int object, const sn_humanik *character, const sn_map *slot_by_name) {
    bool *is_connected = SN_ARRAY(writer->arena, bool, character->slots.count);
    if (object == character->origin) cut_stale_links(writer, object, character, slot_by_name, is_connected);
    for (int i = 0; i < character->slots.count; i++) {
        if (is_connected[i]) continue;
        const sn_slot *slot = &character->slots.items[i];
        const char *property = sn_text_format(writer->arena, "%s" SN_FBX_LINK_SUFFIX, slot->name);
        sn_fbx_put_property(writer->arena, sn_fbx_edit_object(writer->draft, object), property, SN_FBX_OBJECT,
                            (sn_fbx_values){0});
        sn_fbx_connect(writer->draft, writer->models[slot->node], object, property);
    }
}

static bool holds_stance(const sn_fbx_record *entry, const sn_slot *slot) {
    sn_affine held = sn_fbx_read_stance(entry);
    return sn_affine_equal(&held, &slot->stance);
}

/* Brings the entries that a group has up to date, and takes out those of the `old` slots that are empty now. */
static void update_group(sn_fbx_writer *writer, int object, int place, const sn_humanik *character,
                         const sn_map *slot_by_name, const sn_map *old, bool *has_entry) {
    const sn_fbx_record *group = writer->draft->objects.items[object].record->children.items[place];
    sn_fbx_record *edited = NULL;
    for (int i = 0; i < group->children.count; i++) {
        const sn_fbx_record *entry = group->children.items[i];
        if (!sn_fbx_spells(entry->name, "LINK")) continue;
        const char *name = sn_fbx_copy_text(writer->arena, sn_fbx_value_at(entry, 0));
        int slot = sn_map_get_text(slot_by_name, name);
        if (slot != SN_NONE) has_entry[slot] = true;
        if (slot == SN_NONE ? sn_map_get_text(old, name) == SN_NONE
                            : holds_stance(entry, &character->slots.items[slot]))
            continue;
        edited = sn_fbx_edit(writer->arena, &sn_fbx_edit_object(writer->draft, object)->children.items[place]);
        if (slot == SN_NONE)
            edited->children.items[i] = NULL;
        else
            write_stance(writer->arena, sn_fbx_edit(writer->arena, &edited->children.items[i]),
                         &character->slots.items[slot].stance);
    }
    if (edited) sn_fbx_close_gaps(edited);
}

static void write_stances(sn_fbx_writer *writer, int object, const sn_humanik *character, const sn_map *slot_by_name,
                          const sn_map *old) {
    sn_arena *arena = writer->arena;
    bool *has_entry = SN_ARRAY(arena, bool, character->slots.count);
    for (int place = 0; place < writer->draft->objects.items[object].record->children.count; place++)
        update_group(writer, object, place, character, slot_by_name, old, has_entry);
    for (int i = 0; i < character->slots.count; i++) {
        const sn_slot *slot = &character->slots.items[i];
        const sn_fbx_record *record = writer->draft->objects.items[object].record;
        bool is_reference = sn_text_equal(slot->name, SN_REFERENCE_SLOT);
        if (has_entry[i] || (is_reference && holds_stance(sn_fbx_child(record, SN_FBX_REFERENCE_GROUP), slot)))
            continue;
        if (!is_reference && sn_map_get_text(old, slot->name) != SN_NONE && holds_stance(NULL, slot)) continue;
        sn_fbx_record *group = sn_fbx_edit_child(arena, sn_fbx_edit_object(writer->draft, object),
                                                 is_reference ? SN_FBX_REFERENCE_GROUP : group_of(slot->name));
        write_stance(arena, is_reference ? group : sn_fbx_add(arena, group, "LINK", sn_fbx_text(slot->name)),
                     &slot->stance);
    }
}

static sn_map index_slots(sn_arena *arena, const sn_humanik *character) {
    sn_map by_name = {0};
    for (int i = 0; i < character->slots.count; i++)
        sn_map_put_text(arena, &by_name, character->slots.items[i].name, i);
    return by_name;
}

static void write_character(sn_fbx_writer *writer, const sn_humanik *given) {
    sn_humanik character = *given, old = {.name = given->name};
    if (sn_fbx_claim(writer, character.origin, SN_FBX_CHARACTER))
        old = writer->old->characters.items[writer->file->meanings[character.origin].index];
    else
        character.origin = SN_NONE;
    int object = character.origin == SN_NONE ? add_character(writer, character.name) : character.origin;
    if (!sn_text_equal(character.name, old.name)) sn_fbx_rename(writer->draft, object, character.name);
    if (character.is_locked != old.is_locked)
        sn_fbx_set_child(writer->arena, sn_fbx_edit_object(writer->draft, object), "CHARACTERIZE",
                         sn_fbx_int(character.is_locked));
    for (int edge = 0; edge < SN_CONTACT_COUNT; edge++) {
        sn_fbx_set_number(writer->draft, object, sn_fbx_foot_contacts[edge], SN_FBX_DOUBLE,
                          character.foot_contacts[edge], 0);
        sn_fbx_set_number(writer->draft, object, sn_fbx_hand_contacts[edge], SN_FBX_DOUBLE,
                          character.hand_contacts[edge], 0);
    }
    sn_map slot_by_name = index_slots(writer->arena, &character), old_slots = index_slots(writer->arena, &old);
    write_links(writer, object, &character, &slot_by_name);
    write_stances(writer, object, &character, &slot_by_name, &old_slots);
}

void sn_fbx_write_characters(sn_fbx_writer *writer) {
    for (int i = 0; i < writer->scene->characters.count; i++)
        write_character(writer, &writer->scene->characters.items[i]);
    for (int i = 0; i < writer->old->characters.count; i++) {
        int object = writer->old->characters.items[i].origin;
        if (!writer->is_claimed[object]) sn_fbx_remove_object(writer->draft, object);
    }
}
