#include "op/take_choice.h"

#include "base/text.h"
#include "base/wildcard.h"

enum { MOST_NAMES_LISTED = 8 };

static bool mark_equal(const sn_scene *scene, const char *name, bool *chosen) {
    bool found = false;
    for (int take = 0; take < scene->takes.count; take++)
        if (sn_text_equal(name, scene->takes.items[take].name)) found = chosen[take] = true;
    return found;
}

static bool mark_by_pattern(sn_arena *arena, const sn_scene *scene, const char *pattern, bool *chosen, sn_error *err) {
    sn_text_list names = {0};
    bool found = false;
    for (int take = 0; take < scene->takes.count; take++) {
        SN_PUSH(arena, names, scene->takes.items[take].name);
        if (sn_wildcard_fits(pattern, names.items[take])) found = chosen[take] = true;
    }
    return found || sn_fail(err, SN_ERR_INPUT, "no take fits \"%s\"; the file has %s", pattern,
                            sn_text_join(arena, names.items, names.count, MOST_NAMES_LISTED));
}

static bool mark(sn_arena *arena, const sn_scene *scene, const char *name, bool *chosen, sn_error *err) {
    if (mark_equal(scene, name, chosen)) return true;
    if (sn_has_wildcards(name)) return mark_by_pattern(arena, scene, name, chosen, err);
    int take = sn_scene_find_take(arena, scene, name, err);
    if (take != SN_NONE) chosen[take] = true;
    return take != SN_NONE;
}

bool sn_choose_takes(sn_arena *arena, const sn_scene *scene, sn_text_list names, sn_int_list *out, sn_error *err) {
    *out = (sn_int_list){0};
    if (scene->takes.count == 0) return sn_fail(err, SN_ERR_INPUT, "it holds no animation");
    bool *chosen = SN_ARRAY(arena, bool, scene->takes.count);
    for (int i = 0; i < names.count; i++)
        if (!mark(arena, scene, names.items[i], chosen, err)) return false;
    for (int take = 0; take < scene->takes.count; take++)
        if (chosen[take] || names.count == 0) SN_PUSH(arena, *out, take);
    return true;
}
