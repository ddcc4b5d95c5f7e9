#include "formats/fbx/write.h"

#include "base/text.h"
#include "formats/fbx/schema.h"

double sn_fbx_morph_weight(const sn_node *node, int morph) {
    return node->morph_weights ? node->morph_weights[morph] : 0;
}

static void add_shape(sn_fbx_draft *draft, const char *name, const sn_morph_shape *shape, int channel) {
    /* The SDK drops a shape without points, and with it the numbering of the others. */
    const sn_morph_shape still = {.count = 1, .points = (const int[]){0}, .offsets = (const float[3]){0}};
    if (shape->count == 0) shape = &still;
    sn_fbx_record *record = sn_fbx_edit_object(draft, sn_fbx_add_morph_part(draft, SN_FBX_SHAPE, name, channel));
    sn_fbx_add(draft->arena, record, "Indexes", sn_fbx_items('i', shape->points, shape->count));
    sn_fbx_add(draft->arena, record, "Vertices", sn_fbx_widened(draft->arena, shape->offsets, 3 * shape->count));
}

static void write_weight(sn_fbx_draft *draft, int channel, double weight) {
    double percentage = weight * SN_FBX_PERCENT;
    sn_fbx_set_number(draft, channel, "DeformPercent", SN_FBX_NUMBER, percentage, SN_FBX_ALWAYS);
    sn_fbx_set_child(draft->arena, sn_fbx_edit_object(draft, channel), "DeformPercent", sn_fbx_double(percentage));
}

static int add_channel(sn_fbx_draft *draft, const sn_morph *morph, double weight, int deformer) {
    const char *name = morph->name ? morph->name : "";
    int channel = sn_fbx_add_morph_part(draft, SN_FBX_MORPH, name, deformer);
    double *percentages = SN_ARRAY(draft->arena, double, morph->shape_count);
    for (int i = 0; i < morph->shape_count; i++) {
        bool is_last = i == morph->shape_count - 1;
        add_shape(draft, is_last ? name : sn_text_format(draft->arena, "%s_%d", name, i + 1), &morph->shapes[i],
                  channel);
        percentages[i] = morph->shapes[i].full_weight * SN_FBX_PERCENT;
    }
    write_weight(draft, channel, weight);
    sn_fbx_add(draft->arena, sn_fbx_edit_object(draft, channel), "FullWeights",
               sn_fbx_items('d', percentages, morph->shape_count));
    return channel;
}

static void write_weights(sn_fbx_draft *draft, const sn_node *node, int geometry, const sn_fbx_meaning *old) {
    for (int i = 0; i < node->mesh->morph_count; i++) {
        double weight = sn_fbx_morph_weight(node, i);
        if (weight == old->weights[i]) continue;
        if (old->morphs[i] == geometry)
            sn_fbx_set_number(draft, geometry, node->mesh->morphs[i].name, SN_FBX_NUMBER, weight * SN_FBX_PERCENT, 0);
        else
            write_weight(draft, old->morphs[i], weight);
    }
}

void sn_fbx_write_morphs(sn_fbx_writer *writer, int index, const sn_fbx_meaning *old) {
    const sn_node *node = &writer->scene->nodes.items[index];
    const sn_mesh *mesh = node->mesh;
    sn_fbx_place *place = &writer->places[index];
    if (old && mesh->morphs == old->mesh->morphs && mesh->morph_count == old->mesh->morph_count) {
        place->morphs = old->morphs;
        write_weights(writer->draft, node, place->geometry, old);
        return;
    }
    if (sn_fbx_child(writer->draft->objects.items[place->geometry].record, "Shape"))
        sn_fbx_remove_children(sn_fbx_edit_object(writer->draft, place->geometry), "Shape");
    sn_fbx_cut_inputs(writer->draft, place->geometry, SN_FBX_BLEND_SHAPE, NULL);
    if (mesh->morph_count == 0) return;
    int deformer = sn_fbx_add_morph_part(writer->draft, SN_FBX_BLEND_SHAPE,
                                         sn_text_format(writer->arena, "%s_morphs", node->name), place->geometry);
    int *channels = SN_ARRAY(writer->arena, int, mesh->morph_count);
    for (int i = 0; i < mesh->morph_count; i++)
        channels[i] = add_channel(writer->draft, &mesh->morphs[i], sn_fbx_morph_weight(node, i), deformer);
    place->morphs = channels;
}
