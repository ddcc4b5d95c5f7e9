#include "formats/fbx/legacy/upgrade.h"

#include "base/number.h"
#include "base/text.h"
#include "formats/fbx/ktime.h"
#include "formats/fbx/property.h"
#include "formats/fbx/property_edit.h"

enum { DEFINITIONS_VERSION = 100, SETTINGS_VERSION = 1000 };

int sn_fbx_upgrader_add(sn_fbx_upgrader *up, sn_bytes type, sn_fbx_value name, sn_fbx_value subtype,
                        sn_fbx_forebear forebear) {
    int object = up->legacy->forebears.count;
    sn_fbx_record *record =
        sn_fbx_add_values(up->arena, up->objects, "", SN_FBX_VALUES(sn_fbx_long(object), name, subtype));
    record->name = type;
    record->has_block = true;
    SN_PUSH(up->arena, up->legacy->forebears, forebear);
    return object;
}

sn_fbx_record *sn_fbx_upgrader_object(const sn_fbx_upgrader *up, int object) {
    return sn_fbx_edit(up->arena, &up->objects->children.items[object - 1]);
}

void sn_fbx_upgrader_link(sn_fbx_upgrader *up, int source, int target, const char *property) {
    sn_fbx_value values[] = {sn_fbx_text(property ? "OP" : "OO"), sn_fbx_long(source), sn_fbx_long(target),
                             sn_fbx_text(property ? property : "")};
    sn_fbx_add_values(up->arena, up->links, "C", (sn_fbx_values){values, SN_COUNT(values) - !property});
}

/* Older files have the frame rate only as text, in the Version5 section. */
static void add_frame_rate(sn_fbx_upgrader *up, sn_fbx_record *settings) {
    if (sn_fbx_get_integer(&(sn_fbx_object){settings}, "TimeMode", 0) != 0) return;
    sn_fbx_value stated =
        sn_fbx_child_value(sn_fbx_child(sn_fbx_child(up->stored, "Version5"), "Settings"), "FrameRate");
    const char *text = sn_fbx_copy_text(up->scratch, stated);
    double fps = stated.number;
    if (stated.type == 'S' && !sn_parse_double(text, text + strlen(text), &fps)) return;
    if (!(fps > 0) || !isfinite(fps)) return;
    sn_rate rate = sn_fbx_rate_of(SN_FBX_CUSTOM_TIME_MODE, fps);
    sn_fbx_put_property(up->arena, settings, "TimeMode", SN_FBX_ENUM,
                        SN_FBX_VALUES(sn_fbx_int(sn_fbx_time_mode_of(rate))));
    sn_fbx_put_property(up->arena, settings, "CustomFrameRate", SN_FBX_DOUBLE,
                        SN_FBX_VALUES(sn_fbx_double(sn_rate_fps(rate))));
}

/* Two of the objects are no objects in FBX 7. */
static void add_settings(sn_fbx_upgrader *up, sn_fbx_record *root) {
    const sn_fbx_record *objects = sn_fbx_child(up->stored, "Objects");
    const sn_fbx_record *info = sn_fbx_child(objects, "SceneInfo"), *stated = sn_fbx_child(objects, "GlobalSettings");
    if (info) {
        sn_fbx_record *header = sn_fbx_edit_child(up->arena, root, "FBXHeaderExtension");
        SN_PUSH(up->arena, header->children, sn_fbx_upgrade_record(up, info));
    }
    if (stated) SN_PUSH(up->arena, root->children, sn_fbx_upgrade_record(up, stated));
    sn_fbx_record *settings = sn_fbx_edit_child(up->arena, root, "GlobalSettings");
    if (!stated) sn_fbx_add(up->arena, settings, "Version", sn_fbx_int(SETTINGS_VERSION));
    add_frame_rate(up, settings);
}

static void add_document(sn_fbx_upgrader *up, sn_fbx_record *section) {
    sn_fbx_add(up->arena, section, "Count", sn_fbx_int(1));
    sn_fbx_value name = sn_fbx_child_value(sn_fbx_child(up->stored, "Document"), "Name");
    sn_fbx_value values[] = {sn_fbx_long(up->legacy->forebears.count), name.type == 'S' ? name : sn_fbx_text(""),
                             sn_fbx_text("Scene")};
    sn_fbx_record *document =
        sn_fbx_add_values(up->arena, section, "Document", (sn_fbx_values){values, SN_COUNT(values)});
    sn_fbx_value active = sn_fbx_child_value(up->take_list, "Current");
    if (active.type == 'S')
        sn_fbx_put_property(up->arena, document, "ActiveAnimStackName", SN_FBX_STRING, SN_FBX_VALUES(active));
    sn_fbx_add(up->arena, document, "RootNode", sn_fbx_long(SN_FBX_ROOT));
}

static const char *defined_type(sn_arena *arena, const sn_fbx_record *object) {
    bool is_character = sn_fbx_spells(object->name, "Constraint") &&
                        sn_fbx_spells(sn_fbx_value_at(object, SN_FBX_SUBTYPE_VALUE).bytes, "Character");
    return is_character ? "Character" : sn_text_copy(arena, (const char *)object->name.data, object->name.size);
}

static void add_definitions(sn_fbx_upgrader *up, sn_fbx_record *section) {
    sn_text_list types = {0};
    sn_int_list counts = {0};
    sn_map by_type = {0};
    SN_RESERVE(up->scratch, counts, SN_FBX_KIND_COUNT);
    for (int i = -1; i < up->objects->children.count; i++) {
        const char *type = i < 0 ? "GlobalSettings" : defined_type(up->scratch, up->objects->children.items[i]);
        if (sn_map_get_text(&by_type, type) == SN_NONE) {
            sn_map_put_text(up->scratch, &by_type, type, types.count);
            SN_PUSH(up->scratch, types, type);
            SN_PUSH(up->scratch, counts, 0);
        }
        counts.items[sn_map_get_text(&by_type, type)]++;
    }
    sn_fbx_add(up->arena, section, "Version", sn_fbx_int(DEFINITIONS_VERSION));
    sn_fbx_add(up->arena, section, "Count", sn_fbx_int(up->objects->children.count + 1));
    for (int i = 0; i < types.count; i++) {
        sn_fbx_record *type = sn_fbx_add(up->arena, section, "ObjectType", sn_fbx_text(types.items[i]));
        sn_fbx_add(up->arena, type, "Count", sn_fbx_int(counts.items[i]));
    }
}

/* Relations only lists the objects once more. */
static bool is_rebuilt(sn_bytes section) {
    static const char *const names[] = {"Document",  "References",  "Definitions", "Objects",
                                        "Relations", "Connections", "Takes"};
    for (int i = 0; i < SN_COUNT(names); i++)
        if (sn_fbx_spells(section, names[i])) return true;
    return false;
}

static void keep_sections(sn_fbx_upgrader *up, sn_fbx_record *root, int first, int end) {
    for (int i = first; i < end; i++) {
        const sn_fbx_record *section = up->stored->children.items[i];
        if (!is_rebuilt(section->name)) SN_PUSH(up->arena, root->children, section);
    }
}

static bool fill_root(sn_fbx_upgrader *up, sn_fbx_record *root) {
    int middle = sn_fbx_child_index(up->stored, "Objects");
    keep_sections(up, root, 0, middle);
    add_settings(up, root);
    sn_fbx_record *documents = sn_fbx_add_block(up->arena, root, "Documents");
    const sn_fbx_record *references = sn_fbx_child(up->stored, "References");
    if (references) SN_PUSH(up->arena, root->children, references);
    sn_fbx_record *definitions = sn_fbx_add_block(up->arena, root, "Definitions");
    up->objects = sn_fbx_add_block(up->arena, root, "Objects");
    up->links = sn_fbx_add_block(up->arena, root, "Connections");
    up->take_list = sn_fbx_add_block(up->arena, root, "Takes");
    keep_sections(up, root, middle, up->stored->children.count);

    sn_fbx_upgrade_objects(up);
    sn_fbx_upgrade_links(up);
    if (!sn_fbx_upgrade_textures(up, root) || !sn_fbx_upgrade_takes(up)) return false;
    add_document(up, documents);
    add_definitions(up, definitions);
    return true;
}

/* A source's records are shared between threads, so a writer must copy what it changes. */
static void freeze(const sn_fbx_record *record) {
    if (!record->is_draft) return;
    ((sn_fbx_record *)record)->is_draft = false;
    for (int i = 0; i < record->children.count; i++)
        freeze(record->children.items[i]);
}

const sn_fbx_legacy *sn_fbx_upgrade(sn_arena *arena, sn_fbx_tree *tree, sn_error *err) {
    if (!sn_fbx_check_sections(tree->root, err)) return NULL;
    sn_fbx_legacy *legacy = SN_NEW(arena, sn_fbx_legacy);
    legacy->tree = *tree;
    SN_PUSH(arena, legacy->forebears, (sn_fbx_forebear){0});
    sn_map_put_text(arena, &legacy->by_name, "Model::Scene", SN_FBX_ROOT);
    sn_fbx_upgrader up = {arena, sn_arena_child(arena), legacy, tree->root, .err = err};
    sn_fbx_record *root = sn_fbx_record_new(arena, "", (sn_fbx_values){0});
    bool is_filled = fill_root(&up, root);
    sn_arena_free(up.scratch);
    if (!is_filled) return NULL;
    freeze(root);
    tree->root = root;
    tree->version = SN_FBX_UPGRADED_VERSION;
    return legacy;
}
