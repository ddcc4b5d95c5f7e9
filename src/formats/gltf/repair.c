#include "formats/gltf/repair.h"

#include "base/text.h"
#include "formats/gltf/draft_data.h"
#include "formats/gltf/links.h"
#include "formats/gltf/primitive.h"

#include <string.h>

/* Writes each set's numbers for one vertex. One without any weight is given wholly to its first joint, if that is
 * among the `joint_count` that the skin is known to have. */
static void normalize_vertex(const sn_gltf_primitive *primitive, int vertex, int joint_count, float *const *out) {
    const sn_gltf_accessor_list *sets = &primitive->weight_sets;
    double total = 0, weights[SN_GLTF_SET_SIZE] = {0}, joints[SN_GLTF_SET_SIZE] = {0};
    for (int set = 0; set < sets->count; set++) {
        sn_gltf_element(sets->items[set], vertex, weights);
        for (int i = 0; i < SN_GLTF_SET_SIZE; i++)
            total += SN_MAX(weights[i], 0);
    }
    for (int set = 0; total > 0 && set < sets->count; set++) {
        sn_gltf_element(sets->items[set], vertex, weights);
        for (int i = 0; i < SN_GLTF_SET_SIZE; i++)
            out[set][vertex * SN_GLTF_SET_SIZE + i] = (float)(SN_MAX(weights[i], 0) / total);
    }
    sn_gltf_element(primitive->joint_sets.items[0], vertex, joints);
    if (total == 0 && joints[0] >= 0 && joints[0] < joint_count) out[0][vertex * SN_GLTF_SET_SIZE] = 1;
}

static void replace_weights(sn_gltf_draft *draft, const sn_gltf_primitive *primitive, int joint_count,
                            const json_t *attributes) {
    const sn_gltf_accessor_list *sets = &primitive->weight_sets;
    int count = sets->items[0]->count;
    float **weights = SN_ARRAY(draft->arena, float *, sets->count);
    for (int set = 0; set < sets->count; set++)
        weights[set] = SN_ARRAY(draft->arena, float, (size_t)count *SN_GLTF_SET_SIZE);
    for (int vertex = 0; vertex < count; vertex++)
        normalize_vertex(primitive, vertex, joint_count, weights);
    for (int set = 0; set < sets->count; set++) {
        int accessor = sn_gltf_int(attributes, sn_text_format(draft->arena, "WEIGHTS_%d", set), SN_NONE);
        sn_gltf_floats floats = {weights[set], count, SN_GLTF_SET_SIZE, SN_GLTF_SET_SIZE};
        int mended = sn_gltf_add_floats(draft, floats, SN_GLTF_VERTEX_DATA);
        sn_gltf_replace(draft, SN_GLTF_ACCESSORS, accessor,
                        json_deep_copy(sn_gltf_record(draft, SN_GLTF_ACCESSORS, mended)));
    }
}

void sn_gltf_repair_weights(sn_gltf_draft *draft, int mesh, sn_notes *notes) {
    const sn_gltf_asset *asset = draft->asset;
    const sn_int_list *faulty = &asset->meshes[mesh].unnormalized_primitives;
    const json_t *primitives = json_object_get(asset->parts[SN_GLTF_MESHES].items[mesh], "primitives");
    for (int i = 0; i < faulty->count; i++) {
        const json_t *record = json_array_get(primitives, faulty->items[i]);
        const json_t *attributes = json_object_get(record, "attributes");
        bool mended = draft->parts[SN_GLTF_ACCESSORS].items[sn_gltf_int(attributes, "WEIGHTS_0", SN_NONE)].is_own;
        sn_gltf_primitive primitive;
        sn_error unused; /* it opened when the file was read */
        if (mended || !sn_gltf_primitive_open(draft->arena, asset, record, &primitive, &unused)) continue;
        replace_weights(draft, &primitive, SN_MAX(asset->meshes[mesh].joints_needed, 1), attributes);
        sn_notes_add(notes, SN_NOTE_INFO, "scaled skin weights to add up to 1, as glTF requires");
    }
}

static void pack_tightly(void *context, sn_gltf_part target, json_t *link) {
    sn_gltf_draft *draft = context;
    const sn_gltf_asset *asset = draft->asset;
    int index = sn_gltf_whole(link);
    if (target != SN_GLTF_ACCESSORS || draft->parts[target].items[index].is_own) return;
    const sn_gltf_accessor *accessor = &asset->accessors[index];
    if (accessor->view == SN_NONE || asset->views[accessor->view].stride == 0) return;
    size_t size = (size_t)accessor->element_size, count = (size_t)accessor->count;
    uint8_t *bytes = sn_alloc_unset(draft->arena, count, size);
    for (size_t i = 0; i < count; i++)
        memcpy(bytes + i * size, accessor->bytes.data + i * accessor->stride, size);
    int view = sn_gltf_add_view(draft, (sn_bytes){bytes, count * size}, SN_GLTF_OTHER_DATA);
    json_t *record = sn_gltf_edit(draft, SN_GLTF_ACCESSORS, index);
    sn_gltf_set_int(record, "bufferView", view);
    sn_gltf_set_int(record, "byteOffset", SN_NONE);
}

void sn_gltf_repair_strides(sn_gltf_draft *draft) {
    const sn_gltf_part parts[] = {SN_GLTF_ANIMATIONS, SN_GLTF_SKINS};
    for (int which = 0; which < SN_COUNT(parts); which++) {
        const sn_gltf_entry_list *entries = &draft->parts[parts[which]];
        for (int i = 0; i < entries->count; i++)
            if (entries->items[i].fate == SN_GLTF_KEEP)
                sn_gltf_visit_links(parts[which], entries->items[i].record, pack_tightly, draft);
    }
}
