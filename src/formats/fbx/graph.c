#include "formats/fbx/graph.h"

#include "base/text.h"

const sn_fbx_class sn_fbx_classes[SN_FBX_KIND_COUNT] = {
    [SN_FBX_OTHER] = {"", "", ""},
    [SN_FBX_CURVE] = {"AnimationCurve", "AnimCurve", ""},
    [SN_FBX_CURVE_NODE] = {"AnimationCurveNode", "AnimCurveNode", ""},
    [SN_FBX_LAYER] = {"AnimationLayer", "AnimLayer", ""},
    [SN_FBX_STACK] = {"AnimationStack", "AnimStack", ""},
    [SN_FBX_MODEL] = {"Model", "Model", "Null"},
    [SN_FBX_SKELETON] = {"NodeAttribute", "NodeAttribute", "LimbNode", true},
    [SN_FBX_NULL] = {"NodeAttribute", "NodeAttribute", "Null", true},
    [SN_FBX_CAMERA] = {"NodeAttribute", "NodeAttribute", "Camera", true},
    [SN_FBX_SWITCHER] = {"NodeAttribute", "NodeAttribute", "CameraSwitcher", true},
    [SN_FBX_MESH] = {"Geometry", "Geometry", "Mesh", true},
    [SN_FBX_SHAPE] = {"Geometry", "Geometry", "Shape", true},
    [SN_FBX_SKIN] = {"Deformer", "Deformer", "Skin", true},
    [SN_FBX_CLUSTER] = {"Deformer", "SubDeformer", "Cluster", true},
    [SN_FBX_BLEND_SHAPE] = {"Deformer", "Deformer", "BlendShape", true},
    [SN_FBX_MORPH] = {"Deformer", "SubDeformer", "BlendShapeChannel", true},
    [SN_FBX_POSE] = {"Pose", "Pose", "BindPose"},
    [SN_FBX_MATERIAL] = {"Material", "Material", ""},
    [SN_FBX_TEXTURE] = {"Texture", "Texture", ""},
    [SN_FBX_LAYERED_TEXTURE] = {"LayeredTexture", "LayeredTexture", ""},
    [SN_FBX_VIDEO] = {"Video", "Video", "Clip"},
    [SN_FBX_SHADER] = {"Implementation", "Implementation", ""},
    [SN_FBX_CHARACTER] = {"Constraint", "Constraint", "Character", true},
};

sn_bytes sn_fbx_subtype(const sn_fbx_object *object) {
    return sn_fbx_value_at(object->record, SN_FBX_SUBTYPE_VALUE).bytes;
}

static sn_fbx_kind kind_of(const sn_fbx_object *object) {
    sn_bytes type = object->record->name, subtype = sn_fbx_subtype(object);
    for (int kind = SN_FBX_OTHER + 1; kind < SN_FBX_KIND_COUNT; kind++) {
        const sn_fbx_class *known = &sn_fbx_classes[kind];
        if (sn_fbx_spells(type, known->type) && (!known->needs_subtype || sn_fbx_spells(subtype, known->subtype)))
            return (sn_fbx_kind)kind;
    }
    bool is_bone = sn_fbx_spells(subtype, "Limb") || sn_fbx_spells(subtype, "Root");
    return is_bone && sn_fbx_spells(type, "NodeAttribute") ? SN_FBX_SKELETON : SN_FBX_OTHER;
}

const sn_fbx_template *sn_fbx_index_template(sn_arena *arena, const sn_fbx_record *record) {
    sn_fbx_template *made = SN_NEW(arena, sn_fbx_template);
    made->properties = sn_fbx_child(record, "Properties70");
    made->by_name = sn_fbx_index_children(arena, made->properties, "P");
    return made;
}

/* Node attributes of all kinds share one type, and so its template may be for any of them. */
static const sn_fbx_template *template_of(sn_arena *arena, const sn_fbx_record *definitions, sn_fbx_kind kind) {
    for (int i = 0; i < sn_fbx_child_count(definitions); i++) {
        const sn_fbx_record *type = definitions->children.items[i];
        if (!sn_fbx_spells(sn_fbx_value_at(type, 0).bytes, sn_fbx_defined_type(kind))) continue;
        for (int k = 0; k < type->children.count; k++) {
            const sn_fbx_record *child = type->children.items[k];
            if (!sn_fbx_spells(child->name, "PropertyTemplate")) continue;
            const char *class_name = sn_fbx_copy_text(arena, sn_fbx_value_at(child, 0));
            if (kind != SN_FBX_CAMERA || sn_text_ends_with_folded(class_name, "FbxCamera"))
                return sn_fbx_index_template(arena, child);
        }
    }
    return NULL;
}

static void add_object(sn_arena *arena, sn_fbx_graph *graph, const sn_fbx_record *record) {
    sn_fbx_value id = sn_fbx_value_at(record, SN_FBX_ID_VALUE);
    sn_fbx_object object = {.record = record, .id = id.integer};
    object.name = sn_fbx_copy_text(arena, sn_fbx_value_at(record, SN_FBX_NAME_VALUE));
    object.kind = sn_fbx_is_number(id.type) ? kind_of(&object) : SN_FBX_OTHER;
    object.type = object.kind == SN_FBX_OTHER ? sn_text_copy(arena, (const char *)record->name.data, record->name.size)
                                              : sn_fbx_classes[object.kind].type;
    object.defaults = graph->templates[object.kind];
    if (sn_map_get(&graph->by_id, object.id) == SN_NONE)
        sn_map_put(arena, &graph->by_id, object.id, graph->objects.count);
    SN_PUSH(arena, graph->objects, object);
}

static int object_at(sn_arena *arena, sn_fbx_graph *graph, sn_fbx_value id) {
    if (!sn_fbx_is_number(id.type)) return SN_NONE;
    int object = sn_map_get(&graph->by_id, id.integer);
    if (object == SN_NONE) sn_map_put(arena, &graph->stray_ids, id.integer, 0);
    return object;
}

static sn_fbx_value take_or_none(sn_bytes *rest) {
    sn_fbx_value value = {0};
    sn_fbx_take_value(rest, &value);
    return value;
}

/* `"OP", source, target, property`: each end marked P is followed by its property. */
static void add_link(sn_arena *arena, sn_fbx_graph *graph, const sn_fbx_record *record) {
    sn_fbx_link link = {.record = record};
    sn_bytes rest = record->values, ends = take_or_none(&rest).bytes;
    link.source = object_at(arena, graph, take_or_none(&rest));
    if (sn_bytes_start_with(ends, "P")) take_or_none(&rest);
    link.target = object_at(arena, graph, take_or_none(&rest));
    if (!sn_fbx_spells(ends, "OO")) link.property = sn_fbx_copy_text(arena, take_or_none(&rest));
    if (link.source == SN_NONE || link.source == SN_FBX_ROOT || link.target == SN_NONE) {
        link.source = link.target = SN_NONE;
    } else {
        SN_PUSH(arena, graph->objects.items[link.source].outputs, graph->links.count);
        SN_PUSH(arena, graph->objects.items[link.target].inputs, graph->links.count);
    }
    SN_PUSH(arena, graph->links, link);
}

bool sn_fbx_check_sections(const sn_fbx_record *root, sn_error *err) {
    const sn_fbx_record *objects = sn_fbx_child(root, "Objects"), *links = sn_fbx_child(root, "Connections");
    if (!objects || !links || (links->text.size > 0 && !links->has_block))
        return sn_fail(err, SN_ERR_INPUT, "the file is cut short or damaged: it has no %s section",
                       objects ? "Connections" : "Objects");
    return true;
}

bool sn_fbx_graph_build(sn_arena *arena, const sn_fbx_record *root, sn_fbx_graph *out, sn_error *err) {
    if (!sn_fbx_check_sections(root, err)) return false;
    const sn_fbx_record *objects = sn_fbx_child(root, "Objects"), *links = sn_fbx_child(root, "Connections");
    *out = (sn_fbx_graph){.settings = {.record = sn_fbx_child(root, "GlobalSettings")}};
    const sn_fbx_kind with_templates[] = {SN_FBX_MODEL, SN_FBX_CAMERA, SN_FBX_MATERIAL,
                                          SN_FBX_STACK, SN_FBX_LAYER,  SN_FBX_CHARACTER};
    for (int i = 0; i < SN_COUNT(with_templates); i++)
        out->templates[with_templates[i]] = template_of(arena, sn_fbx_child(root, "Definitions"), with_templates[i]);

    SN_RESERVE(arena, out->objects, objects->children.count + 1);
    SN_PUSH(arena, out->objects, (sn_fbx_object){.type = "", .name = ""});
    sn_map_put(arena, &out->by_id, 0, SN_FBX_ROOT);
    for (int i = 0; i < objects->children.count; i++)
        add_object(arena, out, objects->children.items[i]);
    SN_RESERVE(arena, out->links, links->children.count);
    for (int i = 0; i < links->children.count; i++)
        add_link(arena, out, links->children.items[i]);
    object_at(arena, out, sn_fbx_child_value(sn_fbx_child(root, "Documents"), "Document"));
    return true;
}

static sn_int_list neighbours(sn_arena *arena, const sn_fbx_graph *graph, const sn_int_list *links, int object,
                              sn_fbx_kind kind) {
    sn_int_list found = {0};
    for (int i = 0; i < links->count; i++) {
        const sn_fbx_link *link = &graph->links.items[links->items[i]];
        int other = link->source == object ? link->target : link->source;
        if (!link->property && graph->objects.items[other].kind == kind) SN_PUSH(arena, found, other);
    }
    return found;
}

sn_int_list sn_fbx_parts(sn_arena *arena, const sn_fbx_graph *graph, int object, sn_fbx_kind kind) {
    return neighbours(arena, graph, &graph->objects.items[object].inputs, object, kind);
}

sn_int_list sn_fbx_owners(sn_arena *arena, const sn_fbx_graph *graph, int object, sn_fbx_kind kind) {
    return neighbours(arena, graph, &graph->objects.items[object].outputs, object, kind);
}

int sn_fbx_input(const sn_fbx_graph *graph, int object, sn_fbx_kind kind, const char *property) {
    const sn_int_list *inputs = &graph->objects.items[object].inputs;
    for (int i = 0; i < inputs->count; i++) {
        const sn_fbx_link *link = &graph->links.items[inputs->items[i]];
        if (graph->objects.items[link->source].kind == kind && sn_text_equal(link->property, property))
            return link->source;
    }
    return SN_NONE;
}
