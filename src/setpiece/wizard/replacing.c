/* Puts the asset in the place of a prototype, on the timelines that play that. */
#include "setpiece/wizard/wizard.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const sn_ticks SAME_MOMENT = SN_TICKS_PER_SECOND / 1000;

typedef struct replacement {
    sn_wizard *w;
    const sn_level_node *nodes;
    int top;                /* the node that the user named; searches start there, so that messages name its entries */
    sn_int_list animations; /* all instances of the entries that change */
    sn_map renames;         /* to the index of the option */
    bool *is_rename_used;
    sn_text_list bones, clips; /* of the new asset */
    json_t *missing;
} replacement;

static bool is_animation(const sn_level_node *node) {
    return node->thing == SN_RT_ENTRY && node->file;
}

/* The same for all instances of one entry. */
static const char *entry_key(sn_arena *arena, const sn_level_node *node) {
    return sn_text_format(arena, "%s#%s", node->holder, sn_wizard_id_of(node));
}

static bool find_prototype(replacement *r, sn_error *err) {
    const sn_level *level = &r->w->before;
    sn_arena *arena = r->w->arena;
    const char *path = r->w->options->replace;
    int top = r->top = sn_map_get_text(&level->by_path, path);
    sn_text_list paths = {0};
    for (int node = 0; top == SN_NONE && node < level->nodes.count; node++)
        if (r->nodes[node].file) SN_PUSH(arena, paths, r->nodes[node].path);
    if (top == SN_NONE)
        return sn_fail(err, SN_ERR_INPUT, "%s has no \"%s\"%s", level->path, path,
                       sn_text_suggestion(arena, path, paths.items, paths.count));
    sn_map chosen = {0};
    const char *prototype = NULL;
    bool is_mixed = false;
    for (int node = top; node < r->nodes[top].end; node++) {
        if (!is_animation(&r->nodes[node])) continue;
        is_mixed |= prototype && !sn_text_equal(prototype, r->nodes[node].file);
        prototype = r->nodes[node].file;
        SN_PUSH(arena, paths, r->nodes[node].path);
        sn_map_put_text(arena, &chosen, entry_key(arena, &r->nodes[node]), node);
    }
    if (!prototype) return sn_fail(err, SN_ERR_INPUT, "\"%s\" holds no animation to replace", path);
    if (is_mixed)
        return sn_fail(err, SN_ERR_INPUT, "\"%s\" plays several assets; name one of %s", path,
                       sn_text_join(arena, paths.items, paths.count, 8));
    json_t *affected = json_array();
    json_object_update_new(r->w->step->result, json_pack("{ss so so so}", "action", "replace", "id", sn_json_text(path),
                                                         "prototype", sn_json_text(prototype), "instances", affected));
    for (int i = 0; i < level->nodes.count; i++) {
        int node = (top + i) % level->nodes.count;
        if (is_animation(&r->nodes[node]) && sn_map_get_text(&chosen, entry_key(arena, &r->nodes[node])) != SN_NONE) {
            SN_PUSH(arena, r->animations, node);
            json_array_append_new(affected, sn_json_text(r->nodes[node].path));
        }
    }
    return true;
}

static bool read_renames(replacement *r, sn_error *err) {
    sn_text_list given = r->w->options->renames;
    r->is_rename_used = SN_ARRAY(r->w->arena, bool, given.count);
    for (int i = 0; i < given.count; i++) {
        const char *sign = strchr(given.items[i], '=');
        if (!sign) return sn_fail(err, SN_ERR_USAGE, "--rename takes OLD=NEW, not \"%s\"", given.items[i]);
        sn_map_put_text(r->w->arena, &r->renames,
                        sn_text_copy(r->w->arena, given.items[i], (size_t)(sign - given.items[i])), i);
    }
    return true;
}

/* Renames the bone or clip that an entry has at `keys`, and lists it if the new asset lacks it. */
static bool carry_over(replacement *r, const sn_level_node *user, const char *const *keys, const char *name,
                       bool is_bone, sn_error *err) {
    if (!name) return true;
    int rename = sn_map_get_text(&r->renames, name);
    if (rename != SN_NONE) {
        r->is_rename_used[rename] = true;
        name = strchr(r->w->options->renames.items[rename], '=') + 1;
        if (!sn_draft_set(r->w->draft, user->holder, keys, sn_json_text(name), err)) return false;
    }
    sn_text_list known = is_bone ? r->bones : r->clips;
    for (int i = 0; i < known.count; i++)
        if (sn_text_equal(known.items[i], name)) return true;
    int nearest = sn_text_nearest(name, known.items, known.count);
    json_array_append_new(r->missing,
                          json_pack("{ss so so so so}", "kind", is_bone ? "bone" : "clip", "name", sn_json_text(name),
                                    "path", sn_json_text(user->path), "file", sn_json_text(user->holder), "nearest",
                                    sn_json_text(nearest == SN_NONE ? NULL : known.items[nearest])));
    return true;
}

static bool swap_asset(replacement *r, const sn_level_node *animation, sn_error *err) {
    const char *id = sn_wizard_id_of(animation);
    const json_t *clips = json_object_get(animation->stated, "clips");
    if (!sn_draft_set(r->w->draft, animation->holder, SN_KEYS("entries", id, "file"),
                      sn_wizard_asset_path(r->w, animation->holder), err))
        return false;
    for (size_t i = 0; i < json_array_size(clips); i++) {
        const json_t *clip = json_array_get(clips, i), *inner = json_object_get(clip, "clip");
        const char *index = sn_text_format(r->w->arena, "%zu", i);
        if (!carry_over(r, animation, SN_KEYS("entries", id, "clips", index, inner ? "clip" : NULL),
                        json_string_value(inner ? inner : clip), false, err))
            return false;
    }
    return true;
}

/* The prototype's file may be gone, and then nothing rides on it; so this goes by what the entry states. */
static int carrier_of(const replacement *r, const sn_level_node *rider) {
    const char *on = json_string_value(json_object_get(rider->stated, "on"));
    for (int scope = rider->parent; on && scope != SN_NONE; scope = r->nodes[scope].parent) {
        int found =
            sn_map_get_text(&r->w->before.by_path, sn_text_format(r->w->arena, "%s/%s", r->nodes[scope].path, on));
        if (found != SN_NONE) return found;
    }
    return on ? sn_map_get_text(&r->w->before.by_path, on) : SN_NONE;
}

static bool is_first_instance(sn_arena *arena, sn_map *seen, const sn_level_node *node) {
    const char *key = entry_key(arena, node);
    bool is_first = sn_map_get_text(seen, key) == SN_NONE;
    sn_map_put_text(arena, seen, key, 0);
    return is_first;
}

static bool edit_entries(replacement *r, sn_error *err) {
    sn_arena *arena = r->w->arena;
    bool *is_replaced = SN_ARRAY(arena, bool, r->w->before.nodes.count);
    sn_map seen = {0};
    for (int i = 0; i < r->animations.count; i++) {
        const sn_level_node *it = &r->nodes[r->animations.items[i]];
        is_replaced[r->animations.items[i]] = true;
        if (is_first_instance(arena, &seen, it) && !swap_asset(r, it, err)) return false;
    }
    for (int i = 0; i < r->w->before.nodes.count; i++) {
        const sn_level_node *it = &r->nodes[(r->top + i) % r->w->before.nodes.count];
        int carrier = carrier_of(r, it);
        if (carrier != SN_NONE && is_replaced[carrier] && is_first_instance(arena, &seen, it) &&
            !carry_over(r, it, SN_KEYS("entries", sn_wizard_id_of(it), "bone"),
                        json_string_value(json_object_get(it->stated, "bone")), true, err))
            return false;
    }
    for (int i = 0; i < r->w->options->renames.count; i++)
        if (!r->is_rename_used[i])
            sn_notes_add(r->w->step->notes, SN_NOTE_WARNING, "--rename %s fits no entry",
                         r->w->options->renames.items[i]);
    return true;
}

/* Where a moment at which an action ended or began lies now; any other stays. */
static sn_ticks moved_time(const sn_level_node *was, const sn_level_node *now, sn_ticks time) {
    for (int stage = 0; stage + 1 < SN_MIN(was->stages.count, now->stages.count); stage++) {
        const sn_rt_stage_data *old = &was->stages.items[stage], *fresh = &now->stages.items[stage];
        if (time > was->start && llabs(time - old->start) <= SAME_MOMENT)
            return old->start == fresh->start ? time : fresh->start;
        if (llabs(time - old->stop) <= SAME_MOMENT) return old->stop == fresh->stop ? time : fresh->stop;
    }
    return time;
}

static bool follow_actions(replacement *r, sn_error *err) {
    sn_wizard *w = r->w;
    sn_level after;
    sn_map seen = {0};
    if (!sn_draft_read_level(w->draft, w->options->level, &after, err)) return false;
    for (int i = 0; i < r->animations.count; i++) {
        const sn_level_node *was = &r->nodes[r->animations.items[i]];
        const sn_level_node *now = &after.nodes.items[sn_map_get_text(&after.by_path, was->path)];
        if (was->pack == SN_NONE)
            sn_notes_add(w->step->notes, SN_NOTE_WARNING,
                         "%s cannot be read, so no entry follows its actions; check the times in %s", was->file,
                         was->holder);
        for (int held = was->parent + 1; held < r->nodes[was->parent].end; held = r->nodes[held].end) {
            const sn_level_node *it = &r->nodes[held];
            sn_ticks time = moved_time(was, now, it->start);
            if (!it->stated || it == was || time == it->start || !is_first_instance(w->arena, &seen, it)) continue;
            if (!w->options->retime)
                sn_notes_add(w->step->notes, SN_NOTE_WARNING,
                             "%s stays at %g s, but the action that it met is now at %g s; --retime moves it", it->path,
                             sn_ticks_to_seconds(it->start), sn_ticks_to_seconds(time));
            else if (!sn_draft_set(w->draft, it->holder, SN_KEYS("entries", sn_wizard_id_of(it), "time"),
                                   sn_wizard_seconds(time), err))
                return false;
        }
    }
    return true;
}

bool sn_wizard_replace(sn_wizard *w, sn_error *err) {
    replacement r = {w, w->before.nodes.items, .bones = w->pack.joints, .missing = sn_json_own(w->arena, json_array())};
    for (int i = 0; i < w->pack.clips.count; i++)
        SN_PUSH(w->arena, r.clips, w->pack.clips.items[i].name);
    if (!read_renames(&r, err) || !find_prototype(&r, err) || !edit_entries(&r, err)) return false;
    json_object_set(w->step->result, "missing", r.missing);
    if (json_array_size(r.missing) == 0) return follow_actions(&r, err);
    w->step->fails_check = true;
    return sn_fail(err, SN_ERR_INPUT, "it lacks %zu of the bones and clips that entries use; --rename OLD=NEW maps one",
                   json_array_size(r.missing));
}
