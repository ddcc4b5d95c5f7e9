#include "motion/cast.h"

#include "base/path.h"
#include "base/text.h"

#include <string.h>

bool sn_step_characterize(sn_step *step, const sn_document *document, const char *map_path, sn_character *out,
                          sn_error *err) {
    return sn_step_characterize_as(step, document, &(sn_map_choice){map_path}, out, err);
}

/* A batch puts every clip on the same character, whose mesh may be large. */
static bool characterize_once(sn_step *step, const sn_document *document, sn_character *out, sn_error *err) {
    sn_findings *findings = document->findings;
    sn_arena *arena = NULL;
    if (!findings->character) {
        arena = sn_arena_child(findings->arena);
        findings->character_notes = (sn_notes){.arena = arena};
        if (sn_characterize(arena, document->scene, NULL, &findings->character_notes, out, err))
            findings->character = SN_COPY(arena, sn_character, out, 1);
    }
    for (int i = 0; i < findings->character_notes.list.count; i++)
        sn_notes_add(step->notes, findings->character_notes.list.items[i].kind, "%s",
                     findings->character_notes.list.items[i].text);
    if (findings->character)
        *out = *findings->character;
    else
        sn_arena_free(arena);
    return findings->character != NULL;
}

static json_t *joints_named(sn_arena *arena, const char *names) {
    if (!strchr(names, ',')) return *names ? sn_json_text(names) : json_null();
    json_t *list = json_array();
    for (const char *at = names; *at; at += *at == ',') {
        size_t length = strcspn(at, ",");
        if (length > 0) json_array_append_new(list, sn_json_text(sn_text_copy(arena, at, length)));
        at += length;
    }
    return list;
}

static json_t *object_in(json_t *holder, const char *key) {
    if (!json_is_object(json_object_get(holder, key))) json_object_set_new(holder, key, json_object());
    return json_object_get(holder, key);
}

static bool add_roles(sn_arena *arena, sn_text_list roles, json_t *corrections, sn_error *err) {
    for (int i = 0; i < roles.count; i++) {
        char *role = sn_text_format(arena, "%s", sn_text_valid(arena, roles.items[i])), *joints = strchr(role, '=');
        if (!joints) return sn_fail(err, SN_ERR_USAGE, "a role is given as ROLE=JOINT, not as \"%s\"", role);
        *joints++ = 0;
        char *dot = strchr(role, '.');
        if (dot) *dot = 0;
        json_object_set_new(dot ? object_in(object_in(corrections, "legs"), role) : corrections, dot ? dot + 1 : role,
                            joints_named(arena, joints));
    }
    return true;
}

bool sn_step_characterize_as(sn_step *step, const sn_document *document, const sn_map_choice *choice, sn_character *out,
                             sn_error *err) {
    const char *map_path = choice->map_path, *pose_path = choice->pose_path;
    bool required = map_path != NULL;
    if (!map_path && document->path) map_path = sn_path_with_suffix(step->arena, document->path, SN_CHARACTER_SUFFIX);
    sn_bytes text = {NULL, 0};
    if (map_path && !step->host->read(step->host->self, map_path, required, &text, err)) return false;
    json_t *corrections = text.data ? sn_json_parse(step->arena, text, err) : NULL;
    if (text.data && !corrections) return sn_fail_in(err, "%s", map_path);
    if (!corrections && choice->roles.count > 0) corrections = sn_json_own(step->arena, json_object());
    if (!add_roles(step->arena, choice->roles, corrections, err)) return false;
    const sn_document *pose = pose_path ? step->host->open(step->host->self, pose_path, err) : NULL;
    if (pose_path && !pose) return false;

    if (document->findings && document->findings->scene == document->scene && !corrections && !pose)
        return characterize_once(step, document, out, err);
    if (sn_characterize_posed(step->arena, document->scene, corrections, pose ? pose->scene : NULL, step->notes, out,
                              err))
        return true;
    if (pose) sn_error_locate(err, "with the pose of %s", pose_path);
    return text.data ? sn_fail_in(err, "%s", map_path) : false;
}

bool sn_step_find_character(sn_step *step, const char *map_path, const sn_character **out, sn_error *err) {
    sn_character *character = SN_NEW(step->arena, sn_character);
    const char *path = step->document->path;
    *out = sn_step_characterize(step, step->document, map_path, character, err) ? character : NULL;
    if (*out) return true;
    if (map_path || err->status != SN_ERR_INPUT) return false;
    sn_bytes beside = {NULL, 0};
    return !path || (step->host->read(step->host->self, sn_path_with_suffix(step->arena, path, SN_CHARACTER_SUFFIX),
                                      false, &beside, err) &&
                     !beside.data);
}
