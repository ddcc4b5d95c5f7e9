#include "cutscene/vendor.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/sort.h"
#include "base/text.h"
#include "base/unique.h"
#include "base/wildcard.h"
#include "cutscene/guessing.h"
#include "cutscene/shot.h"

#include <string.h>

static bool is_version(const char *stem, size_t digits) {
    return digits >= 2 && sn_ascii_lower(stem[digits - 1]) == 'v' && strchr("_-. ", stem[digits - 2]);
}

/* `duel_1010a_v003` gives 1010a. */
static const char *shot_number(sn_arena *arena, const char *stem) {
    for (size_t end = strlen(stem); end > 0; end--) {
        if (!sn_ascii_is_digit(stem[end - 1])) continue;
        size_t start = end;
        while (start > 0 && sn_ascii_is_digit(stem[start - 1]))
            start--;
        char letter = sn_ascii_lower(stem[end]);
        bool has_letter = letter >= 'a' && letter <= 'z' && strchr("_-. ", stem[end + 1]);
        if (!is_version(stem, start)) return sn_text_copy(arena, stem + start, end - start + has_letter);
        end = start + 1;
    }
    return NULL;
}

static int by_number(const void *left, const void *right) {
    const char *a = ((const sn_shot_manifest *)left)->name, *b = ((const sn_shot_manifest *)right)->name;
    const char *x = a + strspn(a, "0"), *y = b + strspn(b, "0");
    size_t x_digits = strspn(x, "0123456789"), y_digits = strspn(y, "0123456789");
    int order = x_digits != y_digits ? (x_digits > y_digits) - (x_digits < y_digits) : strcmp(x, y);
    return order ? order : strcmp(a, b);
}

static bool list_shots(sn_step *step, const char *folder, sn_manifest *out, sn_error *err) {
    sn_text_list names = {0};
    if (!step->host->list_folder(step->host->self, folder, false, &names, err)) return false;
    for (int i = 0; i < names.count; i++) {
        if (!sn_text_ends_with_folded(names.items[i], ".fbx")) continue;
        const char *number = shot_number(step->arena, sn_path_stem(step->arena, names.items[i]));
        if (number)
            SN_PUSH(step->arena, out->shots,
                    (sn_shot_manifest){number, sn_path_join(step->arena, folder, names.items[i])});
        else
            sn_notes_add(step->notes, SN_NOTE_WARNING, "%s is left out: its name holds no shot's number",
                         names.items[i]);
    }
    if (out->shots.count == 0)
        return sn_fail(err, SN_ERR_INPUT, "it holds no FBX file with a shot's number in its name");
    if (out->shots.count > SN_MAX_CUTS) return sn_fail(err, SN_ERR_LIMIT, "it holds more than %d shots", SN_MAX_CUTS);
    sn_sort(out->shots.items, (size_t)out->shots.count, sizeof *out->shots.items, by_number);
    for (const sn_shot_manifest *shot = out->shots.items + 1; shot <= SN_LAST(out->shots); shot++)
        if (sn_text_equal_folded(shot->name, shot[-1].name))
            return sn_fail(err, SN_ERR_INPUT, "both %s and %s are shot %s; take one away", sn_path_name(shot[-1].file),
                           sn_path_name(shot->file), shot->name);
    return true;
}

static sn_tag with_hints(sn_arena *arena, const sn_vendor_hints *hints, sn_tag tag) {
    for (int i = 0; i < hints->roles.count; i++) {
        const char *rule = hints->roles.items[i], *equals = strchr(rule, '=');
        const char *role =
            sn_wildcard_replace(arena, sn_text_copy(arena, rule, (size_t)(equals - rule)), tag.name, equals + 1);
        if (role && *role) tag.role = role;
    }
    for (int kind = 0; kind < SN_ROLE_KINDS; kind++)
        for (int i = 0; i < hints->kinds[kind].count; i++)
            if (sn_wildcard_fits(hints->kinds[kind].items[i], tag.role)) tag.kind = (sn_asset_kind)kind;
    return tag;
}

/* `--role set:hero=knight` says that `set` is no role itself. */
static sn_text_list groups_named(sn_arena *arena, const sn_vendor_hints *hints) {
    sn_text_list groups = {0};
    for (int i = 0; i < hints->roles.count; i++)
        for (const char *rule = hints->roles.items[i], *at = rule; *at != '='; at++)
            if (*at == ':') SN_PUSH(arena, groups, sn_text_copy(arena, rule, (size_t)(at - rule)));
    return groups;
}

static bool survey_shot(sn_step *step, const sn_vendor_hints *hints, sn_shot_manifest *shot, sn_error *err) {
    const sn_document *file = step->host->open(step->host->self, shot->file, err);
    if (!file) return false;
    const sn_take *take = sn_main_take(file->scene);
    if (!take) return sn_fail(err, SN_ERR_INPUT, "%s: it has no take", shot->file);
    shot->frames = sn_frames_of_take(file->scene->rate, take);
    if (shot->frames.last < shot->frames.first)
        return sn_fail(err, SN_ERR_INPUT, "%s: its take holds no frame", shot->file);
    shot->tags =
        sn_guess_tags_in_groups(step->arena, file->scene, (sn_asset_list){0}, groups_named(step->arena, hints));
    sn_names_in_use roles = {step->arena};
    for (int i = 0; i < shot->tags.count; i++) {
        shot->tags.items[i] = with_hints(step->arena, hints, shot->tags.items[i]);
        shot->tags.items[i].role = sn_claim_name(&roles, shot->tags.items[i].role);
    }
    return true;
}

bool sn_survey_vendor(sn_step *step, const char *folder, const sn_vendor_hints *hints, sn_manifest *out,
                      sn_error *err) {
    for (int i = 0; i < hints->roles.count; i++)
        if (!strchr(hints->roles.items[i], '='))
            return sn_fail(err, SN_ERR_USAGE, "--role takes NAMESPACE=ROLE, not \"%s\"", hints->roles.items[i]);
    const char *real = sn_file_resolve(step->arena, folder);
    *out = (sn_manifest){hints->campaign ? hints->campaign : "",
                         hints->scene ? hints->scene : sn_path_name(real ? real : folder)};
    if (!sn_check_file_word("scene", out->scene, err) || !list_shots(step, folder, out, err)) return false;
    for (int i = 0; i < out->shots.count; i++)
        if (!step->host->progress(step->host->self, 0.5 * i / out->shots.count, err) ||
            !survey_shot(step, hints, &out->shots.items[i], err))
            return sn_fail_in(err, "shot %s", out->shots.items[i].name);
    return sn_manifest_check_kinds(step->arena, out, err);
}
