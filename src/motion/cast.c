#include "motion/cast.h"

#include "base/path.h"

bool sn_step_characterize(sn_step *step, const sn_document *document, const char *map_path, sn_character *out,
                          sn_error *err) {
    bool required = map_path != NULL;
    if (!map_path && document->path) map_path = sn_path_with_suffix(step->arena, document->path, SN_CHARACTER_SUFFIX);
    sn_bytes text = {NULL, 0};
    if (map_path && !step->host->read(step->host->self, map_path, required, &text, err)) return false;
    if (!text.data) return sn_characterize(step->arena, document->scene, NULL, step->notes, out, err);

    const json_t *corrections = sn_json_parse(step->arena, text, err);
    if (corrections && sn_characterize(step->arena, document->scene, corrections, step->notes, out, err)) return true;
    return sn_fail_in(err, "%s", map_path);
}
