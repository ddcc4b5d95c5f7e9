#include "formats/fbx/read.h"

#include "base/text.h"
#include "formats/fbx/humanik.h"
#include "formats/fbx/property.h"

#include <float.h>

const char *const sn_fbx_foot_contacts[SN_CONTACT_COUNT] = {"FootBottomToAnkle", "FootBackToAnkle", "FootMiddleToAnkle",
                                                            "FootFrontToMiddle", "FootInToAnkle",   "FootOutToAnkle"};
const char *const sn_fbx_hand_contacts[SN_CONTACT_COUNT] = {"HandBottomToWrist", "HandBackToWrist", "HandMiddleToWrist",
                                                            "HandFrontToMiddle", "HandInToWrist",   "HandOutToWrist"};

const char *const sn_fbx_stance_parts[SN_FBX_STANCE_PART_COUNT][3] = {
    {"TOFFSETX", "TOFFSETY", "TOFFSETZ"},
    {"ROFFSETX", "ROFFSETY", "ROFFSETZ"},
    {"SOFFSETX", "SOFFSETY", "SOFFSETZ"},
    {"PARENTROFFSETX", "PARENTROFFSETY", "PARENTROFFSETZ"},
};

static sn_vec3 read_part(const sn_fbx_record *record, const char *const names[3], double usual) {
    sn_vec3 part;
    for (int axis = 0; axis < 3; axis++) {
        sn_fbx_value value = sn_fbx_child_value(record, names[axis]);
        part.at[axis] = sn_fbx_is_number(value.type) && fabs(value.number) < FLT_MAX ? value.number : usual;
    }
    return part;
}

sn_affine sn_fbx_read_stance(const sn_fbx_record *record) {
    sn_trs stance = {read_part(record, sn_fbx_stance_parts[0], 0),
                     sn_euler_to_quat(read_part(record, sn_fbx_stance_parts[1], 0), SN_XYZ),
                     read_part(record, sn_fbx_stance_parts[2], 1)};
    return sn_affine_from_trs(&stance);
}

const char *sn_fbx_slot_of_property(sn_arena *arena, const char *property) {
    size_t suffix = strlen(SN_FBX_LINK_SUFFIX), length = property ? strlen(property) : 0;
    if (length <= suffix || !sn_text_equal(property + length - suffix, SN_FBX_LINK_SUFFIX)) return NULL;
    return sn_text_copy(arena, property, length - suffix);
}

static void read_stances(sn_fbx_reader *reader, const sn_fbx_record *record, const sn_map *slot_by_name,
                         sn_humanik *character) {
    if (!character->slots.items) return;
    int reference = sn_map_get_text(slot_by_name, SN_REFERENCE_SLOT);
    if (reference != SN_NONE)
        character->slots.items[reference].stance = sn_fbx_read_stance(sn_fbx_child(record, SN_FBX_REFERENCE_GROUP));
    for (int i = 0; i < record->children.count; i++) {
        const sn_fbx_record *group = record->children.items[i];
        for (int k = 0; k < group->children.count; k++) {
            const sn_fbx_record *entry = group->children.items[k];
            if (!sn_fbx_spells(entry->name, "LINK")) continue;
            int slot = sn_map_get_text(slot_by_name, sn_fbx_copy_text(reader->scratch, sn_fbx_value_at(entry, 0)));
            if (slot != SN_NONE) character->slots.items[slot].stance = sn_fbx_read_stance(entry);
        }
    }
}

static sn_humanik read_character(sn_fbx_reader *reader, int index) {
    const sn_fbx_object *object = &reader->objects[index];
    sn_humanik character = {object->name, index, sn_fbx_child_value(object->record, "CHARACTERIZE").integer != 0};
    sn_map slot_by_name = {0};
    for (int i = 0; i < object->inputs.count; i++) {
        const sn_fbx_link *link = &reader->graph->links.items[object->inputs.items[i]];
        const char *name = sn_fbx_slot_of_property(reader->arena, link->property);
        if (!name || reader->objects[link->source].kind != SN_FBX_MODEL) continue;
        if (sn_map_get_text(&slot_by_name, name) != SN_NONE) continue;
        sn_map_put_text(reader->scratch, &slot_by_name, name, character.slots.count);
        SN_PUSH(reader->arena, character.slots,
                (sn_slot){name, reader->meanings[link->source].index, sn_affine_identity()});
    }
    read_stances(reader, object->record, &slot_by_name, &character);
    for (int edge = 0; edge < SN_CONTACT_COUNT; edge++) {
        character.foot_contacts[edge] = sn_fbx_get_number(object, sn_fbx_foot_contacts[edge], 0);
        character.hand_contacts[edge] = sn_fbx_get_number(object, sn_fbx_hand_contacts[edge], 0);
    }
    return character;
}

void sn_fbx_read_characters(sn_fbx_reader *reader) {
    for (int object = 0; object < reader->graph->objects.count; object++) {
        if (reader->objects[object].kind != SN_FBX_CHARACTER) continue;
        reader->meanings[object] = (sn_fbx_meaning){.is_read = true, .index = reader->scene->characters.count};
        sn_humanik character = read_character(reader, object);
        SN_PUSH(reader->arena, reader->scene->characters, character);
    }
}
