#include "batch/pattern.h"

#include "base/list.h"
#include "base/path.h"
#include "base/text.h"
#include "engine/take_files.h"
#include "formats/profile.h"
#include "motion/retarget/casting.h"
#include "motion/retarget/ops.h"

#include <string.h>

static const char STEM[] = "{stem}", FOLDER[] = "{folder}", NAME[] = "{file}", RIG[] = "{rig}", YEAR[] = "{year}";

enum { USUAL_FBX_YEAR = 2020 };

bool sn_pattern_check(sn_arena *arena, const char *pattern, sn_error *err) {
    static const char *const known[] = {STEM, FOLDER, SN_TAKE_FIELD, RIG, YEAR, NAME};
    for (const char *open = strchr(pattern, '{'); open; open = strchr(open + 1, '{')) {
        bool is_known = false;
        for (int i = 0; i < SN_COUNT(known); i++)
            is_known |= sn_text_starts_with(open, known[i]);
        if (is_known) continue;
        const char *close = strchr(open, '}');
        const char *word = close ? sn_text_copy(arena, open, (size_t)(close - open) + 1) : open;
        return sn_fail(err, SN_ERR_INPUT, "it can hold %s, but not %s%s",
                       sn_text_join(arena, known, SN_COUNT(known), SN_COUNT(known)), word,
                       sn_text_suggestion(arena, word, known, SN_COUNT(known)));
    }
    return true;
}

static const char *replaced(sn_arena *arena, const char *pattern, const char *field, const char *value) {
    sn_buffer out = {.arena = arena};
    for (const char *at = strstr(pattern, field); at; at = strstr(pattern, field)) {
        sn_buffer_add(&out, pattern, (size_t)(at - pattern));
        sn_buffer_add_text(&out, value);
        pattern = at + strlen(field);
    }
    sn_buffer_add_text(&out, pattern);
    return sn_buffer_text(&out);
}

static bool settle_rig(sn_arena *arena, const sn_plan *plan, const char **pattern, sn_error *err) {
    const char *rig = NULL;
    for (int i = 0; i < plan->steps.count; i++)
        if (plan->steps.items[i].op == &sn_retarget_op || plan->steps.items[i].op == &sn_combine_op)
            rig = sn_path_stem(arena, ((const sn_casting_options *)plan->steps.items[i].options)->to);
    if (!rig) return sn_fail(err, SN_ERR_INPUT, "%s needs a retarget or combine step, whose character it names", RIG);
    if (strchr(rig, '{'))
        return sn_fail(err, SN_ERR_INPUT, "%s cannot stand for \"%s\", which holds a brace", RIG, rig);
    *pattern = replaced(arena, *pattern, RIG, rig);
    return true;
}

static bool settle_year(sn_arena *arena, sn_plan *plan, const char **pattern, sn_error *err) {
    if (!sn_text_ends_with_folded(*pattern, ".fbx"))
        return sn_fail(err, SN_ERR_INPUT, "%s is the FBX version, so it needs a name that ends in .fbx", YEAR);
    const sn_profile *profile = sn_profile_of(plan->write.target);
    if (plan->write.fbx_year == SN_NONE)
        plan->write.fbx_year = profile && profile->fbx_year > 0 ? profile->fbx_year : USUAL_FBX_YEAR;
    *pattern = replaced(arena, *pattern, YEAR, sn_text_format(arena, "%d", plan->write.fbx_year));
    return true;
}

bool sn_pattern_settle(sn_arena *arena, sn_plan *plan, const char **pattern, sn_error *err) {
    return sn_pattern_check(arena, *pattern, err) &&
           (!strstr(*pattern, YEAR) || settle_year(arena, plan, pattern, err)) &&
           (!strstr(*pattern, RIG) || settle_rig(arena, plan, pattern, err)) &&
           sn_plan_check_output(plan, *pattern, err);
}

const char *sn_pattern_expand(sn_arena *arena, const char *pattern, const char *clip) {
    sn_buffer path = {.arena = arena};
    while (*pattern) {
        size_t length = strcspn(pattern, "{");
        sn_buffer_add(&path, pattern, length);
        pattern += length;
        if (sn_text_starts_with(pattern, STEM)) {
            sn_buffer_add_text(&path, sn_path_stem(arena, clip));
            pattern += strlen(STEM);
        } else if (sn_text_starts_with(pattern, NAME)) {
            sn_buffer_add_text(&path, sn_path_name(clip));
            pattern += strlen(NAME);
        } else if (sn_text_starts_with(pattern, SN_TAKE_FIELD)) {
            sn_buffer_add(&path, pattern++, 1);
        } else if (*pattern) {
            sn_buffer_add_text(&path, sn_path_folder(arena, clip));
            pattern += strlen(FOLDER);
            /* A clip directly in rootdir has no folder, which must not leave a path that starts at the root. */
            bool ends_a_folder = path.size == 0 || path.data[path.size - 1] == '/';
            if (ends_a_folder && *pattern == '/') pattern++;
        }
    }
    return sn_buffer_text(&path);
}

size_t sn_pattern_fixed_length(const char *pattern) {
    size_t length = strcspn(pattern, "{");
    while (length > 0 && pattern[length - 1] != '/')
        length--;
    return length;
}
