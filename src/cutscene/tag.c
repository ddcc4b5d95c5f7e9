#include "cutscene/tag.h"

#include "base/text.h"

#include <string.h>

const sn_kind_names sn_asset_kinds[] = {
    [SN_CHARACTER] = {"character", "characters", "character_tags", "characters"},
    [SN_VEHICLE] = {"vehicle", "vehicles", "vehicle_tags", "vehicles"},
    [SN_WEAPON] = {"weapon", "weapons", "weapon_tags", "weapons"},
    [SN_PROP] = {"prop", "props", "rigid_object_tags", "rigid_object_tags"},
    [SN_CAMERA] = {"camera", "cameras"},
};

int sn_asset_kind_named(const char *word) {
    for (int kind = 0; kind < SN_COUNT(sn_asset_kinds); kind++)
        if (sn_text_equal(sn_asset_kinds[kind].word, word)) return kind;
    return SN_NONE;
}

bool sn_tag_names_node(const sn_tag *tag) {
    return !sn_text_equal(tag->name, tag->space);
}

sn_tag sn_node_tag(sn_arena *arena, sn_asset_kind kind, const char *role, const char *name) {
    const char *colon = strrchr(name, ':');
    return (sn_tag){kind, role, name, colon ? sn_text_copy(arena, name, (size_t)(colon - name)) : ""};
}

const char *sn_tag_rig(const sn_tag *tag) {
    return *tag->space ? tag->space : tag->name;
}

sn_tag sn_tag_with_rig(sn_arena *arena, sn_tag tag, const char *rig) {
    if (!*tag.space) return (sn_tag){tag.kind, tag.role, rig, ""};
    const char *name =
        sn_tag_names_node(&tag) ? sn_text_format(arena, "%s:%s", rig, sn_tag_local_name(&tag, tag.name)) : rig;
    return (sn_tag){tag.kind, tag.role, name, rig};
}

const char *sn_tag_local_name(const sn_tag *tag, const char *name) {
    size_t length = strlen(tag->space);
    return length > 0 && sn_text_starts_with(name, tag->space) && name[length] == ':' ? name + length + 1 : name;
}

const char *sn_tag_rename(sn_arena *arena, const sn_tag *from, const sn_tag *to, const char *name) {
    if (sn_tag_names_node(from) && sn_tag_names_node(to) && sn_text_equal(name, from->name)) return to->name;
    const char *local = sn_tag_local_name(from, name);
    bool is_outside = *from->space && local == name;
    return is_outside || !*to->space ? local : sn_text_format(arena, "%s:%s", to->space, local);
}
