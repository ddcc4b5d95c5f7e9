/* The frames. Numbers that an edit left alone keep their text and the space before them. */
#include "formats/bvh/draft.h"

#include "base/number.h"
#include "formats/bvh/scanner.h"

typedef struct column {
    const double *values;
    const double *old_values; /* NULL for a channel that the old file lacks */
    int old_column;
} column;

static column *list_columns(const sn_bvh_draft *draft) {
    column *columns = SN_ARRAY(draft->arena, column, draft->tree.column_count);
    for (int j = 0; j < draft->tree.joints.count; j++) {
        const sn_bvh_joint *joint = &draft->tree.joints.items[j], *old = draft->origins[j].old;
        for (int i = 0; i < joint->channel_count; i++) {
            const sn_bvh_channel *channel = &joint->channels[i];
            int was = old ? sn_bvh_find_channel(old, channel->part, channel->axis) : SN_NONE;
            column *listed = &columns[joint->first_column + i];
            listed->values = channel->values;
            if (was == SN_NONE) continue;
            listed->old_values = old->channels[was].values;
            listed->old_column = old->first_column + was;
        }
    }
    return columns;
}

/* Splits the old row that follows `at` into its numbers, and returns where it ends. */
static const char *split_old_row(const sn_bvh_tree *old, const char *at, sn_bvh_span *numbers) {
    const sn_bvh_scanner scanner = {.text = old->text};
    for (int i = 0; i < old->column_count; i++) {
        numbers[i] = sn_bvh_word_at(&scanner, at);
        at = numbers[i].end;
    }
    return at;
}

static void copy_text(sn_buffer *out, const char *start, const char *end) {
    sn_buffer_add(out, start, (size_t)(end - start));
}

/* `old_numbers` is NULL where the old file has no such row. */
static void print_row(const column *columns, int count, int frame, const sn_bvh_span *old_numbers, sn_buffer *out) {
    for (int i = 0; i < count; i++) {
        const column *c = &columns[i];
        const sn_bvh_span *old = old_numbers && c->old_values ? &old_numbers[c->old_column] : NULL;
        if (i > 0 && old && c->old_column > 0)
            copy_text(out, old[-1].end, old->start);
        else if (i > 0)
            sn_buffer_add_text(out, " ");
        if (old && fabs(c->values[frame] - c->old_values[frame]) < SN_BVH_ROUNDING)
            copy_text(out, old->start, old->end);
        else
            sn_buffer_add_fixed(out, c->values[frame], SN_BVH_DECIMALS);
    }
}

void sn_bvh_print_rows(const sn_bvh_draft *draft, const char *line_end, sn_buffer *out) {
    const sn_bvh_tree *tree = &draft->tree, *old = draft->old;
    const column *columns = list_columns(draft);
    int frame = 0;
    if (old) {
        sn_bvh_span *numbers = SN_ARRAY(draft->arena, sn_bvh_span, old->column_count);
        const char *at = old->frame_time_text.end;
        for (; frame < SN_MIN(tree->frame_count, old->frame_count); frame++) {
            copy_text(out, at, sn_bvh_skip_space(at));
            at = split_old_row(old, at, numbers);
            print_row(columns, tree->column_count, frame, numbers, out);
        }
        copy_text(out, at, sn_bvh_skip_blanks(at));
    }
    for (; frame < tree->frame_count; frame++) {
        sn_buffer_add_text(out, line_end);
        print_row(columns, tree->column_count, frame, NULL, out);
    }
    sn_buffer_add_text(out, line_end);
}
