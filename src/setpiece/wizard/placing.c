/* Puts an instance of the asset's set piece into the level. */
#include "setpiece/wizard/wizard.h"

#include "base/path.h"
#include "base/relative_path.h"
#include "base/text.h"
#include "setpiece/asset/origin.h"

#include <string.h>

static const double SAME_PLACE = 0.001; /* metres; or of a unit axis */

static bool is_id(sn_arena *arena, const char *text) {
    return *text && !strpbrk(text, "/#") && sn_text_equal(sn_text_valid(arena, text), text);
}

/* Tower_A.fbx gives tower. */
static const char *plain_name(const sn_wizard *w) {
    char *name = sn_text_lower(w->arena, sn_as_file_word(w->arena, sn_path_stem(w->arena, w->step->input)));
    size_t length = strlen(name);
    if (length > 2 && name[length - 2] == '_' && strchr("ai", name[length - 1])) name[length - 2] = 0;
    for (char *mark = strchr(name, '#'); mark; mark = strchr(mark, '#'))
        *mark = '_';
    return sn_text_valid(w->arena, name);
}

static const char *free_id(const sn_wizard *w, const char *name) {
    const char *id = name;
    for (int number = 2; sn_map_get_text(&w->before.by_path, id) != SN_NONE; number++)
        id = sn_text_format(w->arena, "%s_%d", name, number);
    return id;
}

/* If it `leads`, only the first animation counts: a prop within a greater set piece does not make that its own. */
static bool plays_asset(const sn_wizard *w, const sn_level *level, int piece, bool leads) {
    for (int held = piece + 1; held < level->nodes.items[piece].end; held++) {
        const sn_level_node *it = &level->nodes.items[held];
        if (it->thing != SN_RT_ENTRY || !it->file) continue;
        if (sn_wizard_same_file(w->arena, it->file, w->step->input)) return true;
        if (leads) break;
    }
    return false;
}

static const char *setpiece_path(const sn_wizard *w, const char *name) {
    const sn_import_options *o = w->options;
    const sn_level *level = &w->before;
    for (int node = 0; node < level->nodes.count && !o->name && !o->folder; node = level->nodes.items[node].end)
        if (plays_asset(w, level, node, true)) return level->nodes.items[node].file;
    return sn_path_join(w->arena, o->folder ? o->folder : sn_path_folder(w->arena, o->level),
                        sn_text_format(w->arena, "%s" SN_SETPIECE_SUFFIX, name));
}

static sn_vec3 position_of(const sn_wizard *w) {
    const double *given = w->options->position.values;
    if (w->options->position.count > 0) return sn_v3(given[0], given[1], given[2]);
    sn_level_origin origin;
    sn_error none;
    if (sn_origin_parse(w->arena, sn_scene_origin_text(w->asset), &origin, &none)) return origin.place;
    sn_notes_add(w->step->notes, SN_NOTE_INFO, "it was not extracted from a level, so it goes to the level's origin");
    return sn_v3(0, 0, 0);
}

static json_t *instance_of(const sn_wizard *w, const char *path) {
    const sn_import_options *o = w->options;
    json_t *instance =
        json_pack("{so so}", "file", sn_json_text(sn_path_relative(w->arena, sn_path_folder(w->arena, o->level), path)),
                  "position", sn_wizard_vector(position_of(w)));
    if (o->rotation.count > 0) json_object_set_new(instance, "rotation", sn_json_numbers(o->rotation.values, 3));
    if (o->scale != 1) json_object_set_new(instance, "scale", sn_json_number(o->scale));
    if (o->speed != 1) json_object_set_new(instance, "speed", sn_json_number(o->speed));
    return sn_json_own(w->arena, instance);
}

/* Running the same import twice must not stack two towers in one place. */
static bool check_place_is_free(const sn_wizard *w, const sn_level *level, int piece, sn_error *err) {
    const sn_level_node *placed = &level->nodes.items[piece];
    for (int node = 0; node < level->nodes.count; node = level->nodes.items[node].end) {
        const sn_level_node *it = &level->nodes.items[node];
        double apart = sn_v3_distance(it->world.origin, placed->world.origin);
        for (int axis = 0; axis < 3; axis++)
            apart += sn_v3_distance(it->world.axes[axis], placed->world.axes[axis]);
        if (node != piece && apart < SAME_PLACE && sn_wizard_same_file(w->arena, it->file, placed->file))
            return sn_fail(err, SN_ERR_INPUT, "it stands there already, as \"%s\"; give another --position", it->path);
    }
    return true;
}

/* The set piece, laid out, shows which triggers its events name. */
static bool link_instance(sn_wizard *w, const char *id, bool is_reused, json_t *instance, sn_error *err) {
    sn_level level;
    if (!sn_draft_try_level(w->draft, w->options->level, SN_KEYS("setpieces", id), instance, &level, err)) return false;
    int piece = sn_map_get_text(&level.by_path, id);
    if (is_reused && !plays_asset(w, &level, piece, false))
        return sn_fail(err, SN_ERR_INPUT,
                       "%s is there already, and does not play it; choose another --name, or --replace",
                       level.nodes.items[piece].file);
    return (!is_reused || sn_wizard_check_reuse(w, &level, piece, err)) && check_place_is_free(w, &level, piece, err) &&
           sn_wizard_add_triggers(w, &level, piece, instance, err);
}

bool sn_wizard_place(sn_wizard *w, sn_error *err) {
    const sn_import_options *o = w->options;
    const char *name = o->name ? o->name : plain_name(w), *id = o->id ? o->id : free_id(w, name);
    if (!sn_check_file_word("set piece", name, err)) return false;
    const char *wrong = !is_id(w->arena, name) ? name : !is_id(w->arena, id) ? id : NULL;
    for (int i = 0; i < o->triggers.count; i++)
        if (!is_id(w->arena, o->triggers.items[i])) wrong = o->triggers.items[i];
    if (wrong) return sn_fail(err, SN_ERR_USAGE, "the id \"%s\" is empty, holds a / or #, or is not UTF-8", wrong);
    if (sn_map_get_text(&w->before.by_path, id) != SN_NONE)
        return sn_fail(err, SN_ERR_INPUT, "%s has a \"%s\" already; choose another --id, or --replace it", o->level,
                       id);

    const char *path = setpiece_path(w, name);
    sn_bytes there;
    if (!sn_draft_read(w->draft, path, &there, err) || (!there.data && !sn_wizard_create(w, path, name, id, err)))
        return false;
    json_object_update_new(w->step->result,
                           json_pack("{ss so so}", "action", there.data ? "place" : "create", "id", sn_json_text(id),
                                     "setpiece", sn_json_text(sn_path_normalize(w->arena, path))));
    return link_instance(w, id, there.data != NULL, instance_of(w, path), err);
}
