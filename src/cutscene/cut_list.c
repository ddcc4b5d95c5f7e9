#include "cutscene/cut_list_formats.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "cutscene/manifest.h"

#include <string.h>

static sn_listed_cut part_of(sn_listed_cut cut, int64_t first, int64_t last) {
    cut.source =
        (sn_frame_range){cut.source.first + first - cut.record.first, cut.source.first + last - cut.record.first};
    cut.record = (sn_frame_range){first, last};
    return cut;
}

bool sn_cut_list_overlay(sn_arena *arena, sn_cut_list *list, sn_listed_cut cut, sn_error *err) {
    if (cut.record.last < cut.record.first) return true;
    if (list->cuts.count >= SN_MAX_CUTS) return sn_fail(err, SN_ERR_LIMIT, "it has more than %d cuts", SN_MAX_CUTS);
    SN_RESERVE(arena, list->cuts, list->cuts.count + 2);
    sn_listed_cut *cuts = list->cuts.items, pieces[3];
    int end = list->cuts.count, count = 0;
    while (end > 0 && cuts[end - 1].record.first > cut.record.last)
        end--;
    int first = end;
    while (first > 0 && cuts[first - 1].record.last >= cut.record.first)
        first--;
    if (first < end && cuts[first].record.first < cut.record.first)
        pieces[count++] = part_of(cuts[first], cuts[first].record.first, cut.record.first - 1);
    if (cut.shot) pieces[count++] = cut;
    if (first < end && cuts[end - 1].record.last > cut.record.last)
        pieces[count++] = part_of(cuts[end - 1], cut.record.last + 1, cuts[end - 1].record.last);
    memmove(cuts + first + count, cuts + end, (size_t)(list->cuts.count - end) * sizeof *cuts);
    memcpy(cuts + first, pieces, (size_t)count * sizeof *cuts);
    list->cuts.count += count - (end - first);
    return true;
}

const char *sn_shot_of_clip(sn_arena *arena, const char *name) {
    static const char *const extensions[] = {".mp4", ".mov", ".mxf", ".avi", ".fbx"};
    for (int i = 0; i < SN_COUNT(extensions); i++) {
        if (!sn_text_ends_with_folded(name, extensions[i])) continue;
        const char *shot = sn_shot_of_file_name(arena, name);
        return shot ? shot : sn_text_copy(arena, name, strlen(name) - strlen(extensions[i]));
    }
    return sn_text_format(arena, "%s", name);
}

static bool is_edl(const char *path) {
    return sn_text_ends_with_folded(path, ".edl");
}

static bool check_extension(const char *path, sn_error *err) {
    return is_edl(path) || sn_text_ends_with_folded(path, ".otio") ||
           sn_fail(err, SN_ERR_USAGE, "%s: a cut list must end in .otio or .edl", path);
}

bool sn_cut_list_read(sn_arena *arena, const char *path, sn_bytes text, sn_rate rate, sn_cut_list *out, sn_notes *notes,
                      sn_error *err) {
    *out = (sn_cut_list){sn_path_stem(arena, path), rate};
    if (!check_extension(path, err)) return false;
    bool is_read =
        is_edl(path)
            ? sn_edl_read(arena, sn_text_valid(arena, (const char *)sn_text_decode(arena, text).data), out, notes, err)
            : sn_otio_read(arena, text, out, notes, err);
    if (is_read && out->cuts.count == 0) is_read = sn_fail(err, SN_ERR_INPUT, "it holds no video clip");
    return is_read || sn_fail_in(err, "%s", path);
}

bool sn_cut_list_write(const sn_cut_list *list, const char *path, sn_buffer *out, sn_notes *notes, sn_error *err) {
    if (!check_extension(path, err)) return false;
    if (is_edl(path)) return sn_edl_write(list, out, notes, err) || sn_fail_in(err, "%s", path);
    sn_otio_write(list, out);
    return true;
}
