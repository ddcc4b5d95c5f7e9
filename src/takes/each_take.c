#include "takes/each_take.h"

#include "formats/document.h"
#include "takes/summary.h"

bool sn_take_is_empty(const sn_take *take) {
    for (int layer = 0; layer < take->layers.count; layer++)
        if (take->layers.items[layer].foreign_count > 0) return false;
    return !sn_take_has_tracks(take) && take->events.count == 0 && take->cuts.count == 0;
}

bool sn_choose_takes_to_edit(sn_step *step, sn_text_list names, sn_int_list *out, sn_error *err) {
    const sn_scene *scene = step->document->scene;
    if (!sn_choose_takes(step->arena, scene, names, out, err)) return false;
    sn_int_list filled = {0};
    for (int take = 0; names.count == 0 && take < scene->takes.count; take++)
        if (!sn_take_is_empty(&scene->takes.items[take])) SN_PUSH(step->arena, filled, take);
    if (filled.count > 0) *out = filled;
    return true;
}

bool sn_edit_takes(sn_step *step, sn_text_list names, sn_take_edit *edit, const void *options, sn_error *err) {
    sn_scene *scene = step->document->scene;
    sn_int_list chosen;
    if (!sn_choose_takes_to_edit(step, names, &chosen, err)) return false;
    for (int i = 0; i < chosen.count; i++) {
        sn_take *take = &scene->takes.items[chosen.items[i]];
        json_t *findings = sn_json_own(step->arena, json_object());
        if (!step->host->progress(step->host->self, (double)i / chosen.count, err)) return false;
        if (!edit(step, take, options, findings, err)) return false;
        json_object_update(sn_summarize_take(step->result, scene, take), findings);
    }
    return true;
}

void sn_keep_takes(sn_scene *scene, sn_int_list kept) {
    for (int i = 0; i < kept.count; i++)
        scene->takes.items[i] = scene->takes.items[kept.items[i]];
    scene->takes.count = kept.count;
}
