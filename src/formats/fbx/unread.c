#include "formats/fbx/read.h"

#include "base/text.h"
#include "formats/fbx/property.h"
#include "formats/fbx/schema.h"

typedef struct tally {
    const char *label;
    int count;
} tally;

typedef struct census {
    sn_arena *arena;
    SN_LIST(tally) tallies; /* in the order first met */
    sn_map by_label;
} census;

static void count(census *found, const char *label) {
    SN_RESERVE(found->arena, found->tallies, found->tallies.count + 1);
    int index = sn_map_get_text(&found->by_label, label);
    if (index == SN_NONE) {
        index = found->tallies.count;
        sn_map_put_text(found->arena, &found->by_label, label, index);
        SN_PUSH(found->arena, found->tallies, (tally){label, 0});
    }
    found->tallies.items[index].count++;
}

/* NULL for an object that only serves another, which is counted in its place. */
static const char *label_of_other(sn_arena *arena, const sn_fbx_object *object) {
    static const struct {
        const char *type, *subtype_start, *label;
    } known[] = {
        {"NodeAttribute", "Light", "lights"},
        {"NodeAttribute", "FKEffector", NULL},
        {"NodeAttribute", "IKEffector", NULL},

        {"Constraint", "", "constraints"},
        {"ControlSetPlug", "", "HumanIK control rigs"},
        {"Geometry", "", "NURBS and other curves and surfaces"},
        {"CollectionExclusive", "", "display layers"},
        {"SelectionNode", "", NULL},
        {"BindingTable", "", NULL},
        {"MotionBuilder_System", "", "MotionBuilder settings"},
        {"MotionBuilder_Generic", "", "MotionBuilder settings"},
    };
    const char *subtype = sn_fbx_copy_text(arena, sn_fbx_value_at(object->record, SN_FBX_SUBTYPE_VALUE));
    for (int i = 0; i < SN_COUNT(known); i++)
        if (sn_text_equal(object->type, known[i].type) && sn_text_starts_with(subtype, known[i].subtype_start))
            return known[i].label;
    return sn_text_format(arena, "%s objects", subtype[0] ? subtype : object->type);
}

static bool has_keys(const sn_fbx_graph *graph, const sn_fbx_object *curve_node) {
    for (int i = 0; i < curve_node->inputs.count; i++)
        if (graph->objects.items[graph->links.items[curve_node->inputs.items[i]].source].kind == SN_FBX_CURVE)
            return true;
    return false;
}

static void count_mesh_layers(census *found, const sn_fbx_record *geometry) {
    int color_sets = 0;
    for (int i = 0; i < geometry->children.count; i++)
        if (sn_fbx_spells(geometry->children.items[i]->name, "LayerElementColor") && color_sets++ > 0)
            count(found, "further colour sets");
    if (sn_fbx_child(geometry, "LayerElementTangent")) count(found, "sets of tangents");
    if (sn_fbx_child(geometry, "LayerElementEdgeCrease")) count(found, "sets of creases");
}

static bool has_limits(const sn_fbx_object *model) {
    for (int channel = 0; channel <= SN_CHANNEL_SCALE; channel++) {
        const sn_fbx_limits *names = &sn_fbx_channel_limits[channel];
        if (!sn_fbx_get_integer(model, names->active, 0)) continue;
        for (int axis = 0; axis < 3; axis++)
            if (sn_fbx_get_integer(model, names->flags[0][axis], 0) ||
                sn_fbx_get_integer(model, names->flags[1][axis], 0))
                return true;
    }
    return false;
}

static void count_model(census *found, const sn_fbx_graph *graph, int object) {
    if (has_limits(&graph->objects.items[object])) count(found, "limits of nodes");
    if (sn_fbx_input(graph, object, SN_FBX_MODEL, "LookAtProperty") != SN_NONE) count(found, "look-at targets");
    const sn_fbx_record *properties = sn_fbx_child(graph->objects.items[object].record, "Properties70");
    for (int i = 0; i < sn_fbx_child_count(properties); i++) {
        const sn_fbx_record *property = properties->children.items[i];
        sn_property unused;
        if (sn_fbx_is_user_property(property) && property->value_count > SN_FBX_FIRST_VALUE &&
            !sn_fbx_read_user_property(found->arena, property, &unused))
            count(found, "user properties of other types");
    }
}

static void count_object(census *found, const sn_fbx_file *file, int index) {
    const sn_fbx_object *object = &file->graph.objects.items[index];
    bool is_read = file->meanings[index].is_read;
    const char *label = NULL;
    switch (object->kind) {
    case SN_FBX_OTHER: label = label_of_other(found->arena, object); break;
    case SN_FBX_MODEL: count_model(found, &file->graph, index); break;
    case SN_FBX_MESH: count_mesh_layers(found, object->record); break;
    case SN_FBX_SHADER: label = "shader settings"; break;
    case SN_FBX_TEXTURE: label = is_read ? NULL : "textures of other kinds"; break;
    case SN_FBX_CURVE_NODE:
        label = is_read || !has_keys(&file->graph, object) ? NULL : "other animated properties";
        break;
    case SN_FBX_POSE: label = sn_fbx_spells(sn_fbx_subtype(object), "BindPose") ? NULL : "stored poses"; break;
    case SN_FBX_SKIN: {
        sn_bytes type = sn_fbx_child_value(object->record, "SkinningType").bytes;
        if (sn_fbx_spells(type, "DualQuaternion") || sn_fbx_spells(type, "Blend")) label = "dual-quaternion skinning";
        break;
    }
    default: break;
    }
    if (label) count(found, label);
}

void sn_fbx_note_unread(const sn_source *source, sn_notes *notes) {
    if (!notes) return;
    const sn_fbx_file *file = source->tree;
    census found = {.arena = sn_arena_child(notes->arena)};
    for (int object = SN_FBX_ROOT + 1; object < file->graph.objects.count; object++)
        count_object(&found, file, object);
    for (int i = 0; i < found.tallies.count; i++)
        sn_notes_add(notes, SN_NOTE_DROPPED, "%s (%d)", found.tallies.items[i].label, found.tallies.items[i].count);
    sn_arena_free(found.arena);
}
