#include "formats/gltf/sweep.h"

#include "formats/gltf/draft_data.h"
#include "formats/gltf/links.h"

#include <assert.h>

static void keep(void *context, sn_gltf_part target, json_t *index) {
    sn_gltf_entry *entry = &((sn_gltf_draft *)context)->parts[target].items[sn_gltf_whole(index)];
    if (entry->fate == SN_GLTF_IF_LINKED) entry->fate = SN_GLTF_KEEP;
}

/* Removing a node or a mesh is an edit, which wins over a number that may mean nothing. Other data is only kept. */
static void keep_what_extensions_may_use(sn_gltf_draft *draft, sn_gltf_part part) {
    const sn_int_list *numbers = &draft->asset->foreign_numbers;
    if (part == SN_GLTF_NODES || part == SN_GLTF_MESHES) return;
    for (int i = 0; i < numbers->count; i++)
        if (numbers->items[i] < draft->asset->parts[part].count)
            draft->parts[part].items[numbers->items[i]].fate = SN_GLTF_KEEP;
}

/* How many of a part's first records must keep their indices. */
static int fixed_count(const sn_gltf_asset *asset, sn_gltf_part part) {
    int count = 0;
    for (int i = 0; i < asset->foreign_numbers.count; i++)
        if (asset->foreign_numbers.items[i] < asset->parts[part].count)
            count = SN_MAX(count, asset->foreign_numbers.items[i] + 1);
    return count;
}

static json_t *placeholder_accessor(void) {
    return json_pack("{si si ss s[iii] s[iii]}", "componentType", SN_GLTF_FLOAT, "count", 1, "type", "VEC3", "min", 0,
                     0, 0, "max", 0, 0, 0);
}

static json_t *placeholder_mesh(sn_gltf_draft *draft) {
    enum { POINTS = 0 };
    static const float origin[3] = {0};
    int point = sn_gltf_add_bounded_floats(draft, (sn_gltf_floats){origin, 1, 3, 3}, SN_GLTF_VERTEX_DATA);
    return json_pack("{s[{s{si} si}]}", "primitives", "attributes", "POSITION", point, "mode", POINTS);
}

/* Records of the parts not named here hold their own places. */
static void hold_place(sn_gltf_draft *draft, sn_gltf_part part, int index) {
    static const uint8_t zeros[SN_GLTF_ALIGNMENT] = {0};
    if (part == SN_GLTF_NODES)
        sn_gltf_replace(draft, part, index, json_pack("{s{sb}}", "extras", SN_GLTF_UNUSED_KEY, true));
    if (part == SN_GLTF_MESHES) sn_gltf_replace(draft, part, index, placeholder_mesh(draft));
    if (part == SN_GLTF_ACCESSORS) sn_gltf_replace(draft, part, index, placeholder_accessor());
    if (part == SN_GLTF_VIEWS) {
        sn_gltf_replace(draft, part, index, json_object());
        draft->view_bytes.items[index] = (sn_bytes){zeros, sizeof zeros};
    }
    draft->parts[part].items[index].fate = SN_GLTF_KEEP;
}

void sn_gltf_sweep(sn_gltf_draft *draft) {
    for (sn_gltf_part part = 0; part < SN_GLTF_BUFFERS; part++) {
        /* Engines would list a placeholder for a clip or a skeleton to the user, so those parts always close up. */
        if (part != SN_GLTF_ANIMATIONS && part != SN_GLTF_SKINS) {
            keep_what_extensions_may_use(draft, part);
            for (int i = fixed_count(draft->asset, part) - 1; i >= 0; i--)
                if (draft->parts[part].items[i].fate != SN_GLTF_KEEP) hold_place(draft, part, i);
        }
        for (int i = 0; i < draft->parts[part].count; i++)
            if (draft->parts[part].items[i].fate == SN_GLTF_KEEP)
                sn_gltf_visit_links(part, sn_gltf_record(draft, part, i), keep, draft);
    }
}

static void renumber(void *context, sn_gltf_part target, json_t *index) {
    int *const *new_indices = context;
    if (target == SN_GLTF_BUFFERS) return;
    int new_index = new_indices[target][sn_gltf_whole(index)];
    assert(new_index != SN_NONE);
    if (json_is_integer(index))
        json_integer_set(index, new_index);
    else
        json_real_set(index, new_index);
}

void sn_gltf_close_up(sn_gltf_draft *draft) {
    int *new_indices[SN_GLTF_BUFFERS];
    for (sn_gltf_part part = 0; part < SN_GLTF_BUFFERS; part++) {
        new_indices[part] = SN_ARRAY_UNSET(draft->arena, int, draft->parts[part].count);
        for (int i = 0, kept = 0; i < draft->parts[part].count; i++)
            new_indices[part][i] = draft->parts[part].items[i].fate == SN_GLTF_KEEP ? kept++ : SN_NONE;
    }
    for (sn_gltf_part part = 0; part < SN_GLTF_BUFFERS; part++) {
        json_t *list = sn_gltf_list_in(draft->root, sn_gltf_part_name(part));
        for (int i = 0; i < draft->parts[part].count; i++) {
            if (new_indices[part][i] == SN_NONE) continue;
            json_t *record = sn_gltf_edit(draft, part, i);
            sn_gltf_visit_links(part, record, renumber, new_indices);
            json_array_append(list, record);
        }
        sn_gltf_remove_if_empty(draft->root, sn_gltf_part_name(part));
    }
}
