#include "motion/cast.h"

#include "base/path.h"

bool sn_step_characterize(sn_step *step, const sn_document *document, const char *map_path, sn_character *out,
                          sn_error *err) {
    return sn_step_characterize_posed(step, document, map_path, NULL, out, err);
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

bool sn_step_characterize_posed(sn_step *step, const sn_document *document, const char *map_path, const char *pose_path,
                                sn_character *out, sn_error *err) {
    bool required = map_path != NULL;
    if (!map_path && document->path) map_path = sn_path_with_suffix(step->arena, document->path, SN_CHARACTER_SUFFIX);
    sn_bytes text = {NULL, 0};
    if (map_path && !step->host->read(step->host->self, map_path, required, &text, err)) return false;
    const json_t *corrections = text.data ? sn_json_parse(step->arena, text, err) : NULL;
    if (text.data && !corrections) return sn_fail_in(err, "%s", map_path);
    const sn_document *pose = pose_path ? step->host->open(step->host->self, pose_path, err) : NULL;
    if (pose_path && !pose) return false;

    if (document->findings && document->findings->scene == document->scene && !corrections && !pose)
        return characterize_once(step, document, out, err);
    if (sn_characterize_posed(step->arena, document->scene, corrections, pose ? pose->scene : NULL, step->notes, out,
                              err))
        return true;
    if (pose) sn_error_locate(err, "with the pose of %s", pose_path);
    return corrections ? sn_fail_in(err, "%s", map_path) : false;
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
