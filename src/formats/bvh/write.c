#include "formats/bvh/write.h"

#include "base/text.h"
#include "formats/bvh/draft.h"
#include "scene/compare.h"

#include <string.h>

enum { MOST_TAKES_IN_NOTE = 5 };

const sn_take *sn_bvh_choose_take(const sn_scene *scene) {
    for (int i = 0; i < scene->takes.count; i++) {
        const sn_take *take = &scene->takes.items[i];
        if (sn_take_has_tracks(take) && take->stop > take->start) return take;
    }
    return scene->takes.count > 0 ? &scene->takes.items[0] : NULL;
}

static void note_dropped_takes(sn_arena *arena, const sn_scene *scene, const sn_take *kept, sn_notes *notes) {
    sn_text_list others = {0};
    for (int i = 0; i < scene->takes.count; i++)
        if (&scene->takes.items[i] != kept)
            SN_PUSH(arena, others, sn_text_printable(arena, scene->takes.items[i].name));
    if (others.count > 0)
        sn_notes_add(notes, SN_NOTE_DROPPED, "every take but \"%s\", since BVH holds one: %s",
                     sn_text_printable(arena, kept->name),
                     sn_text_join(arena, others.items, others.count, MOST_TAKES_IN_NOTE));
}

static const char *dropped_curves(sn_channel channel) {
    switch (channel) {
    case SN_CHANNEL_VISIBILITY: return "visibility curves";
    case SN_CHANNEL_MORPH: return "blend shape curves";
    case SN_CHANNEL_LENS: return "lens curves";
    case SN_CHANNEL_PROPERTY: return "the curves of custom properties";
    default: return NULL;
    }
}

static void note_dropped_from_take(const sn_take *take, sn_notes *notes) {
    if (take->cuts.count > 0) sn_notes_add(notes, SN_NOTE_DROPPED, "camera cuts");
    if (take->layers.count > 1) sn_notes_add(notes, SN_NOTE_DROPPED, "layers (their motion is merged)");
    if (take->start != 0) sn_notes_add(notes, SN_NOTE_DROPPED, "the take's start time, since BVH starts at 0");
    for (int i = 0; i < take->layers.count; i++) {
        const sn_layer *layer = &take->layers.items[i];
        for (int t = 0; t < layer->tracks.count; t++) {
            const char *curves = dropped_curves(layer->tracks.items[t].channel);
            if (curves) sn_notes_add(notes, SN_NOTE_DROPPED, "%s", curves);
        }
    }
}

static void note_dropped_from_nodes(const sn_scene *scene, sn_notes *notes) {
    for (int i = 0; i < scene->nodes.count; i++) {
        const sn_node *node = &scene->nodes.items[i];
        if (node->mesh) sn_notes_add(notes, SN_NOTE_DROPPED, "meshes, with their skins and materials");
        if (node->camera) sn_notes_add(notes, SN_NOTE_DROPPED, "cameras");
        if (node->properties.count > 0) sn_notes_add(notes, SN_NOTE_DROPPED, "custom properties");
    }
}

/* Units, axes, events and a take's name are not in the file, so changing them is no edit of it. */
static bool is_unedited(sn_arena *arena, const sn_scene *scene, const sn_scene *as_read) {
    if (scene->takes.count != 1) return false;
    sn_scene *held = sn_scene_clone(arena, scene);
    held->space = as_read->space;
    held->takes.items[0].name = as_read->takes.items[0].name;
    held->takes.items[0].events = as_read->takes.items[0].events;
    return sn_scene_equal(held, as_read);
}

static const char *line_end_of(const sn_bvh_tree *old) {
    const char *first = old ? strpbrk(old->text.start, "\r\n") : NULL;
    return !first || first[0] == '\n' ? "\n" : first[1] == '\n' ? "\r\n" : "\r";
}

static bool encode(const sn_writing *writing, const sn_take *take, sn_bytes *content, sn_error *err) {
    sn_bvh_draft draft = {.arena = sn_arena_child(writing->arena), .scene = writing->scene, .notes = writing->notes};
    draft.keeps_space = writing->source || writing->keeps_space;
    if (writing->source) {
        draft.old = writing->source->tree;
        draft.old_scene = writing->source->scene;
    }
    sn_bvh_choose_joints(&draft);
    bool baked = sn_bvh_bake(&draft, take, err);
    if (baked) {
        sn_buffer out = {.arena = writing->arena};
        sn_bvh_print_header(&draft, line_end_of(draft.old), &out);
        sn_bvh_print_rows(&draft, line_end_of(draft.old), &out);
        *content = sn_buffer_bytes(&out);
    }
    sn_arena_free(draft.arena);
    return baked;
}

bool sn_bvh_write(const sn_writing *writing, sn_file_list *files, sn_error *err) {
    const sn_scene *scene = writing->scene;
    const sn_take *take = sn_bvh_choose_take(scene);
    sn_file file = {.path = writing->path};
    if (writing->source && is_unedited(writing->arena, scene, writing->source->scene))
        file.content = writing->source->bytes;
    else if (!encode(writing, take, &file.content, err))
        return false;
    SN_PUSH(writing->arena, *files, file);

    note_dropped_from_nodes(scene, writing->notes);
    if (take) {
        note_dropped_takes(writing->arena, scene, take, writing->notes);
        note_dropped_from_take(take, writing->notes);
    }
    return true;
}
