/* Cuts the data of removed accessors out of shared views. */
#include "formats/gltf/sweep.h"

#include "base/sort.h"
#include "formats/gltf/links.h"

/* The bytes of a view that an accessor needs. The start is rounded down, so that moving them keeps the alignment. */
typedef struct view_span {
    int view, accessor;
    size_t start, end;
} view_span;

typedef SN_LIST(view_span) span_list;

static void spare_view(void *context, sn_gltf_part target, json_t *index) {
    if (target == SN_GLTF_VIEWS) ((bool *)context)[sn_gltf_whole(index)] = false;
}

static bool stays(const sn_gltf_draft *draft, sn_gltf_part part, int index) {
    return draft->parts[part].items[index].fate == SN_GLTF_KEEP;
}

/* A source's accessor that has become the draft's own is a placeholder, or has been given other data. */
static bool needs_its_data(const sn_gltf_draft *draft, int accessor) {
    return stays(draft, SN_GLTF_ACCESSORS, accessor) && !draft->parts[SN_GLTF_ACCESSORS].items[accessor].is_own;
}

/* Those that stay, have lost an accessor, and are used by plain accessors alone. */
static const bool *views_to_trim(const sn_gltf_draft *draft) {
    const sn_gltf_asset *asset = draft->asset;
    bool *marked = SN_ARRAY(draft->arena, bool, draft->parts[SN_GLTF_VIEWS].count);
    for (int i = 0; i < asset->parts[SN_GLTF_ACCESSORS].count; i++) {
        int view = asset->accessors[i].view;
        if (view != SN_NONE && !needs_its_data(draft, i)) marked[view] = stays(draft, SN_GLTF_VIEWS, view);
    }
    for (int i = 0; i < asset->parts[SN_GLTF_ACCESSORS].count; i++)
        if (stays(draft, SN_GLTF_ACCESSORS, i) && asset->accessors[i].sparse.indices)
            sn_gltf_visit_links(SN_GLTF_ACCESSORS, sn_gltf_record(draft, SN_GLTF_ACCESSORS, i), spare_view, marked);
    for (int i = 0; i < asset->parts[SN_GLTF_IMAGES].count; i++)
        sn_gltf_visit_links(SN_GLTF_IMAGES, sn_gltf_record(draft, SN_GLTF_IMAGES, i), spare_view, marked);
    for (int i = 0; i < asset->parts[SN_GLTF_MESHES].count; i++)
        sn_gltf_visit_links(SN_GLTF_MESHES, sn_gltf_record(draft, SN_GLTF_MESHES, i), spare_view, marked);
    for (int i = 0; i < asset->foreign_numbers.count; i++)
        if (asset->foreign_numbers.items[i] < asset->parts[SN_GLTF_VIEWS].count)
            marked[asset->foreign_numbers.items[i]] = false;
    return marked;
}

static size_t offset_in_view(const sn_gltf_draft *draft, int accessor) {
    return (size_t)sn_gltf_int(sn_gltf_record(draft, SN_GLTF_ACCESSORS, accessor), "byteOffset", 0);
}

static span_list spans_in_use(const sn_gltf_draft *draft, const bool *marked) {
    span_list spans = {0};
    for (int i = 0; i < draft->asset->parts[SN_GLTF_ACCESSORS].count; i++) {
        const sn_gltf_accessor *accessor = &draft->asset->accessors[i];
        if (accessor->view == SN_NONE || !marked[accessor->view] || !needs_its_data(draft, i)) continue;
        size_t offset = offset_in_view(draft, i), start = offset - offset % SN_GLTF_ALIGNMENT;
        SN_PUSH(draft->arena, spans, (view_span){accessor->view, i, start, offset + accessor->bytes.size});
    }
    return spans;
}

static int compare_spans(const void *a, const void *b) {
    const view_span *left = a, *right = b;
    if (left->view != right->view) return left->view - right->view;
    if (left->start != right->start) return left->start < right->start ? -1 : 1;
    return left->accessor - right->accessor;
}

/* The spans are one view's, in order. Those that overlap, as interleaved ones do, move together. */
static void trim_view(sn_gltf_draft *draft, const view_span *spans, int count) {
    const sn_gltf_view *view = &draft->asset->views[spans[0].view];
    sn_buffer kept = {.arena = draft->arena};
    size_t copied_to = 0;
    for (int i = 0; i < count; i++) {
        if (spans[i].start > copied_to) {
            sn_buffer_repeat(&kept, 0, sn_gltf_aligned(kept.size) - kept.size);
            copied_to = spans[i].start;
        }
        size_t offset = offset_in_view(draft, spans[i].accessor) - (copied_to - kept.size);
        sn_gltf_set_int(sn_gltf_edit(draft, SN_GLTF_ACCESSORS, spans[i].accessor), "byteOffset", (int)offset);
        if (spans[i].end <= copied_to) continue;
        sn_buffer_add(&kept, view->bytes.data + copied_to, spans[i].end - copied_to);
        copied_to = spans[i].end;
    }
    size_t shortest = SN_MIN((size_t)view->stride, view->bytes.size);
    if (kept.size < shortest) sn_buffer_repeat(&kept, 0, shortest - kept.size);
    draft->view_bytes.items[spans[0].view] = sn_buffer_bytes(&kept);
}

void sn_gltf_trim_views(sn_gltf_draft *draft) {
    span_list spans = spans_in_use(draft, views_to_trim(draft));
    if (spans.count == 0) return;
    sn_sort(spans.items, (size_t)spans.count, sizeof(view_span), compare_spans);
    for (int first = 0, end = 0; first < spans.count; first = end) {
        while (end < spans.count && spans.items[end].view == spans.items[first].view)
            end++;
        trim_view(draft, spans.items + first, end - first);
    }
}
