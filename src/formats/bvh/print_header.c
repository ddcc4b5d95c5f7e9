/* The text up to the frame time: the old file's with its changes put in, or else a new one. */
#include "formats/bvh/draft.h"

#include "base/number.h"
#include "base/sort.h"
#include "base/text.h"

enum { FRAME_TIME_DECIMALS = 9 };

#define ADDED_TIP_SHARE 0.5 /* of the bone before it. Some readers drop a bone of no length */

static const char *fixed_text(sn_arena *arena, double value, int decimals) {
    sn_buffer text = {.arena = arena};
    sn_buffer_add_fixed(&text, value, decimals);
    return sn_buffer_text(&text);
}

static const char *frame_time_text(const sn_bvh_draft *draft) {
    return fixed_text(draft->arena, 1 / sn_rate_fps(draft->tree.rate), FRAME_TIME_DECIMALS);
}

static const char *channels_text(sn_arena *arena, const sn_bvh_joint *joint) {
    sn_buffer text = {.arena = arena};
    sn_buffer_add_int(&text, joint->channel_count);
    for (int i = 0; i < joint->channel_count; i++)
        sn_buffer_format(&text, " %s", sn_bvh_channel_name(joint->channels[i].part, joint->channels[i].axis));
    return sn_buffer_text(&text);
}

typedef struct printer {
    sn_buffer *out;
    const char *line_end;
    int depth;
} printer;

static void start_line(printer *p, const char *text) {
    sn_buffer_add_text(p->out, p->line_end);
    sn_buffer_repeat(p->out, '\t', (size_t)p->depth);
    sn_buffer_add_text(p->out, text);
}

static void open_block(printer *p, sn_vec3 offset) {
    start_line(p, "{");
    p->depth++;
    start_line(p, "OFFSET");
    for (int axis = 0; axis < 3; axis++) {
        sn_buffer_add_text(p->out, " ");
        sn_buffer_add_fixed(p->out, offset.at[axis], SN_BVH_DECIMALS);
    }
}

static void close_block(printer *p) {
    p->depth--;
    start_line(p, "}");
}

static void open_joint(printer *p, sn_arena *arena, const sn_bvh_joint *joint) {
    start_line(p, joint->is_tip ? "End Site" : joint->parent == SN_NONE ? "ROOT " : "JOINT ");
    if (!joint->is_tip) sn_buffer_add_text(p->out, joint->name);
    open_block(p, joint->offset);
    if (joint->is_tip && joint->channel_count == 0) return;
    start_line(p, "CHANNELS ");
    sn_buffer_add_text(p->out, channels_text(arena, joint));
}

static void add_tip(printer *p, const sn_bvh_joint *leaf) {
    start_line(p, "End Site");
    open_block(p, leaf->parent == SN_NONE ? sn_v3(0, 1, 0) : sn_v3_scale(leaf->offset, ADDED_TIP_SHARE));
    close_block(p);
}

static void print_new_header(const sn_bvh_draft *draft, printer *p) {
    const sn_bvh_joint *joints = draft->tree.joints.items;
    sn_buffer_add_text(p->out, "HIERARCHY");
    for (int j = 0; j < draft->tree.joints.count; j++) {
        int next_parent = j + 1 < draft->tree.joints.count ? joints[j + 1].parent : SN_NONE;
        open_joint(p, draft->arena, &joints[j]);
        if (next_parent != j && !joints[j].is_tip) add_tip(p, &joints[j]);
        for (int open = j; open != next_parent; open = joints[open].parent)
            close_block(p);
    }
    start_line(p, "MOTION");
    start_line(p, "Frames: ");
    sn_buffer_add_int(p->out, draft->tree.frame_count);
    start_line(p, "Frame Time: ");
    sn_buffer_add_text(p->out, frame_time_text(draft));
}

typedef struct patch {
    sn_bvh_span place; /* NULL if the old text has no place for it */
    const char *text;
} patch;

typedef SN_LIST(patch) patch_list;

static void patch_joint(sn_arena *arena, const sn_bvh_joint *joint, const sn_bvh_joint *old, patch_list *patches) {
    if (!joint->is_tip && !sn_text_equal(joint->name, old->name)) {
        const char *gap = old->name_text.start == old->name_text.end ? " " : "";
        SN_PUSH(arena, *patches, (patch){old->name_text, sn_text_format(arena, "%s%s", gap, joint->name)});
    }
    for (int axis = 0; axis < 3; axis++)
        if (fabs(joint->offset.at[axis] - old->offset.at[axis]) >= SN_BVH_ROUNDING)
            SN_PUSH(arena, *patches,
                    (patch){old->offset_text[axis], fixed_text(arena, joint->offset.at[axis], SN_BVH_DECIMALS)});
    if (!sn_text_equal(channels_text(arena, joint), channels_text(arena, old)))
        SN_PUSH(arena, *patches, (patch){old->channels_text, channels_text(arena, joint)});
}

static int compare_patches(const void *a, const void *b) {
    const char *first = ((const patch *)a)->place.start, *second = ((const patch *)b)->place.start;
    return (first > second) - (first < second);
}

/* False if the old text cannot be made to fit. */
static bool find_patches(const sn_bvh_draft *draft, patch_list *patches) {
    const sn_bvh_tree *tree = &draft->tree, *old = draft->old;
    if (!old || old->joints.count != tree->joints.count) return false;
    for (int j = 0; j < tree->joints.count; j++) {
        const sn_bvh_joint *joint = &tree->joints.items[j], *was = &old->joints.items[j];
        if (draft->origins[j].old != was || joint->parent != was->parent || joint->is_tip != was->is_tip) return false;
        patch_joint(draft->arena, joint, was, patches);
    }
    const char *frame_count = sn_text_format(draft->arena, "%d", tree->frame_count);
    SN_PUSH(draft->arena, *patches, (patch){old->frame_count_text, frame_count});
    if (!sn_rate_equal(tree->rate, old->rate))
        SN_PUSH(draft->arena, *patches, (patch){old->frame_time_text, frame_time_text(draft)});
    for (int i = 0; i < patches->count; i++)
        if (!patches->items[i].place.start) return false;
    sn_sort(patches->items, (size_t)patches->count, sizeof(patch), compare_patches);
    return true;
}

static void print_patched_header(const sn_bvh_tree *old, const patch_list *patches, sn_buffer *out) {
    const char *copied = old->text.start;
    for (int i = 0; i < patches->count; i++) {
        sn_buffer_add(out, copied, (size_t)(patches->items[i].place.start - copied));
        sn_buffer_add_text(out, patches->items[i].text);
        copied = patches->items[i].place.end;
    }
    sn_buffer_add(out, copied, (size_t)(old->frame_time_text.end - copied));
}

void sn_bvh_print_header(const sn_bvh_draft *draft, const char *line_end, sn_buffer *out) {
    patch_list patches = {0};
    if (find_patches(draft, &patches))
        print_patched_header(draft->old, &patches, out);
    else
        print_new_header(draft, &(printer){out, line_end});
}
