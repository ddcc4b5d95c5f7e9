#include "batch/audit/standard.h"

#include "base/map.h"
#include "base/number.h"
#include "base/sort.h"
#include "base/text.h"
#include "formats/space_text.h"

/* No two performers differ so much, and no two units less: an inch is 2.54 centimetres. */
static const double OTHER_SIZE = 2.2;

static const char *rate_in_words(sn_arena *arena, sn_rate rate) {
    sn_buffer words = {.arena = arena};
    sn_buffer_add_double(&words, round(sn_rate_fps(rate) * 1000) / 1000);
    sn_buffer_add_text(&words, " fps");
    return sn_buffer_text(&words);
}

/* A file's kind in one respect, or NULL if it has no say. */
typedef const char *kind_of(sn_arena *arena, const sn_audited_file *file);

static const char *skeleton_kind(sn_arena *arena, const sn_audited_file *file) {
    const sn_joint_set *joints = file->skeleton.joints;
    return joints->count > 0 ? sn_text_format(arena, "%llx", (unsigned long long)joints->hash) : NULL;
}

static const char *space_kind(sn_arena *arena, const sn_audited_file *file) {
    if (!file->chooses_space) return NULL;
    return sn_text_format(arena, "%s with %s up", sn_units_name(arena, file->space.metres_per_unit),
                          sn_axis_name(file->space.up));
}

static const char *rate_kind(sn_arena *arena, const sn_audited_file *file) {
    return file->quality.takes.count > 0 ? rate_in_words(arena, file->rate) : NULL;
}

static const sn_audited_file *most_usual(sn_arena *arena, const sn_audited_file *files, int count, kind_of *kind) {
    sn_map first_of_kind = {0};
    int *votes = SN_ARRAY(arena, int, count), best = 0;
    for (int i = 0; i < count; i++) {
        const char *own = files[i].state == SN_CLIP_BUILT ? kind(arena, &files[i]) : NULL;
        if (!own) continue;
        if (sn_map_get_text(&first_of_kind, own) == SN_NONE) sn_map_put_text(arena, &first_of_kind, own, i);
        votes[sn_map_get_text(&first_of_kind, own)]++;
    }
    for (int i = 0; i < count; i++)
        if (votes[i] > votes[best]) best = i;
    return votes[best] > 0 ? &files[best] : NULL;
}

typedef struct sized_file {
    double scale;
    const sn_audited_file *file;
} sized_file;

static int by_scale(const void *a, const void *b) {
    const sized_file *first = a, *second = b;
    if (first->scale != second->scale) return first->scale < second->scale ? -1 : 1;
    return (first->file > second->file) - (first->file < second->file);
}

/* The first file with the usual skeleton may be the very one that is a hundred times too large. */
static const sn_audited_file *of_middle_size(sn_arena *arena, const sn_audited_file *files, int count,
                                             const sn_audited_file *model) {
    sized_file *sized = SN_ARRAY_UNSET(arena, sized_file, count);
    int found = 0;
    for (int i = 0; i < count; i++)
        if (files[i].state == SN_CLIP_BUILT && files[i].skeleton.joints->hash == model->skeleton.joints->hash)
            sized[found++] = (sized_file){sn_outline_scale(&files[i].skeleton, &model->skeleton), &files[i]};
    sn_sort(sized, (size_t)found, sizeof *sized, by_scale);
    return sized[(found - 1) / 2].file;
}

sn_audit_standard sn_audit_standard_of(sn_arena *arena, const sn_audited_file *files, int count) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_audit_standard standard = {most_usual(scratch, files, count, skeleton_kind),
                                  most_usual(scratch, files, count, space_kind),
                                  most_usual(scratch, files, count, rate_kind)};
    if (standard.skeleton) standard.skeleton = of_middle_size(scratch, files, count, standard.skeleton);
    sn_arena_free(scratch);
    return standard;
}

static const char *other_kind(sn_arena *arena, const sn_audited_file *file, const sn_audited_file *model,
                              kind_of *kind) {
    const char *own = kind(arena, file), *usual = model ? kind(arena, model) : NULL;
    return own && usual && !sn_text_equal(own, usual) ? sn_text_format(arena, "is %s, not %s", own, usual) : NULL;
}

static const char *other_size(sn_arena *arena, double scale) {
    double times = fmax(scale, 1 / scale);
    if (!(times > OTHER_SIZE)) return NULL;
    sn_buffer words = {.arena = arena};
    sn_buffer_add_text(&words, "makes the skeleton ");
    sn_buffer_add_double(&words, round(times * 100) / 100);
    sn_buffer_format(&words, " times too %s", scale > 1 ? "large" : "small");
    return sn_buffer_text(&words);
}

static void compare_skeleton(sn_arena *arena, const sn_audit_standard *standard, const sn_audited_file *file,
                             const char **found) {
    const sn_skeleton_outline *own = &file->skeleton, *usual = &standard->skeleton->skeleton;
    found[SN_CHECK_SKELETON] = sn_joint_set_difference(arena, own->joints, usual->joints);
    if (found[SN_CHECK_SKELETON]) return;
    double scale = sn_outline_scale(own, usual);
    found[SN_CHECK_UNIT] = other_size(arena, scale);
    /* Each performer of a shoot has bones of their own. A rig has only one set. */
    if (standard->is_reference)
        found[SN_CHECK_SKELETON] = sn_outline_bone_difference(arena, own, usual, found[SN_CHECK_UNIT] ? scale : 1);
}

void sn_audit_compare(sn_arena *arena, const sn_audit_standard *standard, sn_audited_file *file) {
    sn_arena *scratch = sn_arena_child(arena);
    const char *found[SN_CHECK_COUNT] = {0}, *space = other_kind(scratch, file, standard->space, space_kind);
    if (standard->skeleton && file->skeleton.joints->count > 0) compare_skeleton(scratch, standard, file, found);
    if (space && found[SN_CHECK_UNIT]) space = sn_text_format(scratch, "%s, and %s", space, found[SN_CHECK_UNIT]);
    if (space) found[SN_CHECK_UNIT] = space;
    found[SN_CHECK_RATE] = other_kind(scratch, file, standard->rate, rate_kind);
    for (int check = 0; check < SN_CHECK_COUNT; check++)
        if (found[check]) file->mismatches[check] = sn_text_format(arena, "%s", found[check]);
    sn_arena_free(scratch);
}

const char *sn_audit_standard_in_words(sn_arena *arena, const sn_audit_standard *standard) {
    sn_text_list parts = {0};
    if (standard->skeleton)
        SN_PUSH(arena, parts,
                sn_text_format(arena, "the %d joints of %s", standard->skeleton->skeleton.joints->count,
                               standard->skeleton->name));
    if (standard->space) SN_PUSH(arena, parts, space_kind(arena, standard->space));
    if (standard->rate) SN_PUSH(arena, parts, rate_kind(arena, standard->rate));
    return parts.count ? sn_text_join(arena, parts.items, parts.count, parts.count) : "nothing";
}
