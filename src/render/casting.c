#include "render/casting.h"

#include "motion/cast.h"
#include "rig/puppet/show.h"

static bool choose_take(sn_step *step, const char *name, const sn_take **out, sn_error *err) {
    const sn_scene *scene = step->document->scene;
    int index = name ? sn_scene_find_take(step->arena, scene, name, err) : 0;
    if (index == SN_NONE) return false;
    *out = scene->takes.count ? &scene->takes.items[index] : NULL;
    if (!name && scene->takes.count > 1)
        sn_notes_add(step->notes, SN_NOTE_INFO, "showing \"%s\", the first of %d takes; --take picks another",
                     scene->takes.items[0].name, scene->takes.count);
    return true;
}

static bool has_joints(const sn_scene *scene) {
    for (int node = 0; node < scene->nodes.count; node++)
        if (scene->nodes.items[node].kind == SN_NODE_JOINT) return true;
    return false;
}

/* NULL for a scene that holds no humanoid, which is drawn all the same. */
static const sn_character *find_character(const sn_step *step, sn_notes *notes) {
    sn_step quiet = *step; /* how the character was worked out has no bearing on a picture */
    quiet.notes = NULL;
    sn_character *character = SN_NEW(step->arena, sn_character);
    sn_error cause;
    if (sn_step_characterize(&quiet, step->document, NULL, character, &cause)) return character;
    if (has_joints(step->document->scene))
        sn_notes_add(notes, SN_NOTE_INFO, "drawn without left and right: %s", cause.message);
    return NULL;
}

/* A DCC that edits controls leaves the joints as they were, so the rigs are run first. */
static sn_troupe run_rigs(sn_step *step, sn_text_list files, const sn_take *take) {
    sn_troupe troupe;
    sn_error cause;
    if (sn_step_open_troupe(step, files, (sn_text_list){0}, &troupe, &cause) &&
        (!take || sn_troupe_show(&troupe, (sn_take *)take, SN_SHOW_JOINTS | SN_SHOW_FRAMES, step->notes, &cause)))
        return troupe;
    sn_notes_add(step->notes, SN_NOTE_WARNING, "drawn without its rig: %s", cause.message);
    return (sn_troupe){0};
}

bool sn_step_cast_subject(const sn_step *step, const sn_document *document, const sn_casting *casting, sn_subject *out,
                          sn_error *err) {
    sn_step own = *step;
    own.document = sn_document_clone(step->arena, document);
    const sn_take *take;
    if (!choose_take(&own, casting->take, &take, err)) return false;
    sn_troupe troupe = run_rigs(&own, casting->rigs, take);
    const sn_character *character = find_character(&own, casting->names_sides ? step->notes : NULL);
    sn_figure figure = sn_figure_new(step->arena, own.document->scene, take, character);
    *out = sn_subject_new(step->arena, figure, casting->skeleton, step->notes);
    if (casting->collision) sn_subject_show_collision(step->arena, out, casting->skeleton);
    if (casting->collision && out->shapes.count == 0)
        sn_notes_add(step->notes, SN_NOTE_WARNING,
                     "there are no collision shapes to draw; `sinew collision` makes them");
    if (!casting->collision && out->surfaces.count == 0 && sn_drawn_shapes_of(step->arena, &figure).count > 0)
        sn_notes_add(step->notes, SN_NOTE_INFO, "it has collision shapes but no mesh; --collision draws them");
    if (casting->controls) out->troupe = troupe;
    return true;
}
