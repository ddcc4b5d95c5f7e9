/* Gives each object an id, and splits off what a 6100 model holds of its mesh, camera, light or bone. */
#include "formats/fbx/legacy/upgrade.h"

#include "base/text.h"
#include "formats/fbx/property.h"
#include "formats/fbx/property_edit.h"

#define ATTRIBUTE_NAME "NodeAttributeName"

static bool is_among(sn_bytes word, const char *const *words, int count) {
    for (int i = 0; i < count; i++)
        if (sn_fbx_spells(word, words[i])) return true;
    return false;
}

/* An attribute may have a Version too, which comes after the model's. */
static bool is_models_own(const sn_fbx_record *model, int place) {
    static const char *const names[] = {"Properties60", "MultiLayer", "MultiTake", "Shading", "Culling", "Hidden"};
    sn_bytes name = model->children.items[place]->name;
    return sn_fbx_spells(name, "Version") ? place == 0 : is_among(name, names, SN_COUNT(names));
}

static bool is_node_property(const sn_fbx_record *property) {
    static const char *const starts[] = {"Lcl ",    "Translation", "Rotation",      "Scaling",   "Geometric",
                                         "MinDamp", "MaxDamp",     "PreferedAngle", "Visibility"};
    static const char *const names[] = {"QuaternionInterpolate", "AxisLen",     "PreRotation",
                                        "PostRotation",          "InheritType", "LookAtProperty",
                                        "UpVectorProperty",      "Show",        "NegativePercentShapeSupport",
                                        "DefaultAttributeIndex", "Freeze",      "LODBox"};
    sn_bytes name = sn_fbx_value_at(property, 0).bytes,
             flags = sn_fbx_value_at(property, SN_FBX_LEGACY_FLAGS_VALUE).bytes;
    for (int i = 0; i < SN_COUNT(starts); i++)
        if (sn_bytes_start_with(name, starts[i])) return true;
    return is_among(name, names, SN_COUNT(names)) || (flags.size > 0 && memchr(flags.data, 'U', flags.size));
}

static bool is_geometry(sn_bytes subtype) {
    static const char *const subtypes[] = {"Mesh",  "Nurb",     "NurbsCurve", "NurbsSurface", "TrimNurbsSurface",
                                           "Patch", "Boundary", "Line",       "Subdiv"};
    return is_among(subtype, subtypes, SN_COUNT(subtypes));
}

static bool holds_attribute(const sn_fbx_record *model) {
    for (int i = 0; i < model->children.count; i++)
        if (!is_models_own(model, i)) return true;
    return false;
}

static bool is_part_of_attribute(const sn_fbx_record *model, int place) {
    return !is_models_own(model, place) && !sn_fbx_spells(model->children.items[place]->name, ATTRIBUTE_NAME);
}

static bool is_instance(const sn_fbx_record *model, const sn_fbx_record *first) {
    if (model->children.count != first->children.count ||
        !sn_bytes_equal(sn_fbx_value_at(model, 1).bytes, sn_fbx_value_at(first, 1).bytes))
        return false;
    for (int i = 0; i < model->children.count; i++)
        if (!is_models_own(model, i) && !sn_fbx_same_record(model->children.items[i], first->children.items[i]))
            return false;
    return true;
}

static sn_fbx_value text_at(const sn_fbx_record *record, int index) {
    sn_fbx_value value = sn_fbx_value_at(record, index);
    return value.type == 'S' ? value : sn_fbx_text("");
}

/* Of objects with one name, the first is the one that the name means. */
static int add_named(sn_fbx_upgrader *up, sn_bytes type, sn_fbx_value name, sn_fbx_forebear forebear) {
    int object = sn_fbx_upgrader_add(up, type, name, text_at(forebear.record, 1), forebear);
    const char *key = sn_fbx_legacy_key(up->arena, name, type);
    if (sn_map_get_text(&up->legacy->by_name, key) == SN_NONE)
        sn_map_put_text(up->arena, &up->legacy->by_name, key, object);
    return object;
}

/* Each instance holds a copy of the attribute, under the same name. */
static int attribute_for(sn_fbx_upgrader *up, int model) {
    sn_fbx_forebear holder = up->legacy->forebears.items[model];
    sn_bytes type = sn_bytes_of_text(is_geometry(text_at(holder.record, 1).bytes) ? "Geometry" : "NodeAttribute");
    sn_fbx_value name = sn_fbx_child_value(holder.record, ATTRIBUTE_NAME);
    holder.model = model;
    if (name.type != 'S')
        return sn_fbx_upgrader_add(up, type, sn_fbx_object_name(up->scratch, (sn_bytes){0}, type),
                                   text_at(holder.record, 1), holder);
    int known = sn_fbx_legacy_find(up->scratch, up->legacy, name, type);
    sn_fbx_forebear *first = known == SN_NONE ? NULL : &up->legacy->forebears.items[known];
    if (!first || !first->model || !is_instance(holder.record, first->record)) return add_named(up, type, name, holder);
    first->is_shared = true;
    return known;
}

static void add_object(sn_fbx_upgrader *up, const sn_fbx_record *record, int place) {
    int object = add_named(up, record->name, text_at(record, 0), (sn_fbx_forebear){record, .place = place});
    if (!sn_fbx_spells(record->name, "Model") || !holds_attribute(record)) return;
    int attribute = attribute_for(up, object);
    up->legacy->forebears.items[object].attribute = attribute;
    sn_fbx_upgrader_link(up, attribute, object, NULL);
}

static void note_moved(sn_fbx_upgrader *up, int model, const sn_fbx_record *named) {
    const char *name = sn_fbx_upgraded_name(sn_fbx_copy_text(up->scratch, sn_fbx_value_at(named, 0)));
    sn_map_put_text(up->arena, &up->legacy->moved, sn_fbx_property_key(up->arena, model, name),
                    up->legacy->forebears.items[model].attribute);
}

/* Files from before 2008 flag nothing. There an attribute gets all that is neither a node's nor a user's. */
static bool has_flags(const sn_fbx_record *properties) {
    for (int i = 0; i < sn_fbx_child_count(properties); i++)
        if (sn_fbx_has_attribute_flag(properties->children.items[i]) &&
            sn_fbx_spells(sn_fbx_value_at(properties->children.items[i], 0).bytes, "Color"))
            return true;
    return false;
}

/* `attribute` is NULL for a further instance. */
static void split_properties(sn_fbx_upgrader *up, int model, const sn_fbx_record *properties,
                             sn_fbx_record *attribute) {
    sn_fbx_record *own = sn_fbx_add_block(up->arena, sn_fbx_upgrader_object(up, model), "Properties70");
    sn_fbx_record *other = attribute ? sn_fbx_edit_child(up->arena, attribute, "Properties70") : NULL;
    bool is_flagged = has_flags(properties);
    for (int i = 0; i < properties->children.count; i++) {
        const sn_fbx_record *property = properties->children.items[i];
        bool moves = sn_fbx_has_attribute_flag(property) || (!is_flagged && !is_node_property(property));
        if (moves) note_moved(up, model, property);
        sn_fbx_record *list = moves ? other : own;
        if (list) SN_PUSH(up->arena, list->children, sn_fbx_upgrade_record(up, property));
    }
}

/* FBX 7 shows no attribute of a model unless this property picks one. */
static void show_attribute(sn_arena *arena, sn_fbx_record *model) {
    static const char name[] = "DefaultAttributeIndex";
    if (sn_fbx_get_integer(&(sn_fbx_object){model}, name, SN_NONE) < 0)
        sn_fbx_put_property(arena, model, name, SN_FBX_INT, SN_FBX_VALUES(sn_fbx_int(0)));
}

static void split_model(sn_fbx_upgrader *up, int object) {
    const sn_fbx_forebear *forebear = &up->legacy->forebears.items[object];
    const sn_fbx_record *model = forebear->record;
    bool is_first = up->legacy->forebears.items[forebear->attribute].model == object;
    sn_fbx_record *attribute = is_first ? sn_fbx_upgrader_object(up, forebear->attribute) : NULL;
    for (int i = 0; i < model->children.count; i++) {
        const sn_fbx_record *child = model->children.items[i];
        if (sn_fbx_spells(child->name, "Shape")) note_moved(up, object, child);
        if (sn_fbx_spells(child->name, "Properties60"))
            split_properties(up, object, child, attribute);
        else if (is_models_own(model, i))
            SN_PUSH(up->arena, sn_fbx_upgrader_object(up, object)->children, child);
        else if (attribute && is_part_of_attribute(model, i))
            SN_PUSH(up->arena, attribute->children, sn_fbx_upgrade_record(up, child));
    }
    show_attribute(up->arena, sn_fbx_upgrader_object(up, object));
}

static void fill_object(sn_fbx_upgrader *up, int object) {
    const sn_fbx_record *stored = up->legacy->forebears.items[object].record;
    sn_fbx_record *record = sn_fbx_upgrader_object(up, object);
    for (int i = 0; i < stored->children.count; i++)
        if (!sn_fbx_spells(stored->children.items[i]->name, ATTRIBUTE_NAME))
            SN_PUSH(up->arena, record->children, sn_fbx_upgrade_record(up, stored->children.items[i]));
}

/* All are named before any is filled, since poses name the models. */
void sn_fbx_upgrade_objects(sn_fbx_upgrader *up) {
    const sn_fbx_record *objects = sn_fbx_child(up->stored, "Objects");
    const sn_fbx_record *info = sn_fbx_child(objects, "SceneInfo"), *settings = sn_fbx_child(objects, "GlobalSettings");
    for (int i = 0; i < objects->children.count; i++)
        if (objects->children.items[i] != info && objects->children.items[i] != settings)
            add_object(up, objects->children.items[i], i);
    up->legacy->first_animation = up->legacy->forebears.count;
    for (int object = SN_FBX_ROOT + 1; object < up->legacy->forebears.count; object++) {
        const sn_fbx_forebear *forebear = &up->legacy->forebears.items[object];
        if (forebear->attribute)
            split_model(up, object);
        else if (!forebear->model)
            fill_object(up, object);
    }
}
