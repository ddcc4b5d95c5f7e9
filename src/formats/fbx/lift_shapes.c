#include "formats/fbx/lift_shapes.h"

#include "base/text.h"
#include "formats/fbx/property.h"
#include "formats/fbx/property_edit.h"
#include "formats/fbx/schema.h"

#define WEIGHT "DeformPercent"
#define COMPONENT "d|" WEIGHT

static int add_channel(sn_fbx_draft *draft, int deformer, const sn_fbx_record *shape, const char *name, double weight) {
    int channel = sn_fbx_add_morph_part(draft, SN_FBX_MORPH, name, deformer);
    sn_fbx_set_number(draft, channel, WEIGHT, SN_FBX_NUMBER, weight, SN_FBX_ALWAYS);
    sn_fbx_record *record = sn_fbx_edit_object(draft, channel);
    sn_fbx_add(draft->arena, record, WEIGHT, sn_fbx_double(weight));
    sn_fbx_add(draft->arena, record, "FullWeights", sn_fbx_items('d', &(double){SN_FBX_PERCENT}, 1));
    record = sn_fbx_edit_object(draft, sn_fbx_add_morph_part(draft, SN_FBX_SHAPE, name, channel));
    for (int i = 0; i < shape->children.count; i++)
        SN_PUSH(draft->arena, record->children, shape->children.items[i]);
    return channel;
}

/* Importers know the one component of a curve node by the name of the property. */
static void move_curve_node(sn_fbx_draft *draft, int curve_node, int channel) {
    const sn_fbx_graph *graph = draft->graph;
    sn_fbx_connect(draft, curve_node, channel, WEIGHT);
    sn_fbx_rename(draft, curve_node, WEIGHT);
    sn_fbx_record *properties = sn_fbx_edit_child(draft->arena, sn_fbx_edit_object(draft, curve_node), "Properties70");
    for (int i = 0; i < properties->children.count; i++)
        if (sn_bytes_start_with(sn_fbx_value_at(properties->children.items[i], 0).bytes, "d|"))
            sn_fbx_replace_value(draft->arena, sn_fbx_edit(draft->arena, &properties->children.items[i]), 0,
                                 sn_fbx_text(COMPONENT));
    const sn_int_list *inputs = &graph->objects.items[curve_node].inputs;
    for (int i = 0; i < inputs->count; i++) {
        int curve = graph->links.items[inputs->items[i]].source;
        if (graph->objects.items[curve].kind != SN_FBX_CURVE || !draft->links.items[inputs->items[i]]) continue;
        sn_fbx_cut(draft, inputs->items[i]);
        sn_fbx_connect(draft, curve, curve_node, COMPONENT);
    }
}

static void lift_mesh(sn_fbx_draft *draft, int object) {
    const sn_fbx_graph *graph = draft->graph;
    const sn_fbx_object *mesh = &graph->objects.items[object];
    int deformer =
        sn_fbx_add_morph_part(draft, SN_FBX_BLEND_SHAPE, sn_text_format(draft->arena, "%s_morphs", mesh->name), object);
    sn_fbx_object weights = sn_fbx_indexed(draft->arena, mesh->record);
    sn_map channels = {0};
    for (int i = 0; i < mesh->record->children.count; i++) {
        const sn_fbx_record *shape = mesh->record->children.items[i];
        if (!sn_fbx_spells(shape->name, "Shape")) continue;
        const char *name = sn_fbx_copy_text(draft->arena, sn_fbx_value_at(shape, 0));
        int channel = add_channel(draft, deformer, shape, name, sn_fbx_get_number(&weights, name, 0));
        if (sn_map_get_text(&channels, name) == SN_NONE) sn_map_put_text(draft->arena, &channels, name, channel);
    }
    for (int i = 0; i < mesh->inputs.count; i++) {
        const sn_fbx_link *link = &graph->links.items[mesh->inputs.items[i]];
        int channel = link->property ? sn_map_get_text(&channels, link->property) : SN_NONE;
        if (channel == SN_NONE || graph->objects.items[link->source].kind != SN_FBX_CURVE_NODE) continue;
        sn_fbx_cut(draft, mesh->inputs.items[i]);
        move_curve_node(draft, link->source, channel);
    }
    sn_fbx_remove_children(sn_fbx_edit_object(draft, object), "Shape");
}

sn_fbx_record *sn_fbx_lift_shapes(sn_arena *arena, sn_fbx_record *root, sn_error *err) {
    sn_fbx_graph graph;
    if (!sn_fbx_graph_build(arena, root, &graph, err)) return NULL;
    sn_fbx_draft draft = sn_fbx_draft_open(arena, root, &graph);
    for (int object = 0; object < graph.objects.count; object++)
        if (graph.objects.items[object].kind == SN_FBX_MESH &&
            sn_fbx_child(graph.objects.items[object].record, "Shape"))
            lift_mesh(&draft, object);
    return sn_fbx_draft_close(&draft, NULL, NULL);
}
