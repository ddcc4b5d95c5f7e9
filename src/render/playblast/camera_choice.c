#include "render/playblast/camera_choice.h"

#include "base/text.h"
#include "cutscene/assets.h"

enum { MOST_LISTED = 12 };

static bool *animated_nodes(sn_arena *arena, const sn_scene *scene, const sn_take *take) {
    bool *is_animated = SN_ARRAY(arena, bool, scene->nodes.count);
    for (int layer = 0; layer < take->layers.count; layer++)
        for (int i = 0; i < take->layers.items[layer].tracks.count; i++)
            is_animated[take->layers.items[layer].tracks.items[i].node] = true;
    return is_animated;
}

static int first_moved(sn_arena *arena, const sn_scene *scene, const sn_take *take, sn_int_list cameras) {
    const bool *is_animated = animated_nodes(arena, scene, take);
    for (int i = 0; i < cameras.count; i++)
        for (int node = cameras.items[i]; node != SN_NONE; node = scene->nodes.items[node].parent)
            if (is_animated[node]) return cameras.items[i];
    return cameras.count > 0 ? cameras.items[0] : SN_NONE;
}

bool sn_choose_camera(sn_arena *arena, const sn_scene *scene, const sn_take *take, const char *name, sn_notes *notes,
                      int *out, sn_error *err) {
    sn_int_list cameras = {0};
    sn_text_list names = {0};
    for (int node = 0; node < scene->nodes.count; node++) {
        if (!sn_is_shot_camera(&scene->nodes.items[node])) continue;
        SN_PUSH(arena, cameras, node);
        SN_PUSH(arena, names, scene->nodes.items[node].name);
    }
    if (!name) {
        *out = take->cuts.count > 0 ? SN_NONE : first_moved(arena, scene, take, cameras);
        if (*out != SN_NONE && cameras.count > 1)
            sn_notes_add(notes, SN_NOTE_INFO, "looking through \"%s\", one of %d cameras; --camera picks another",
                         scene->nodes.items[*out].name, cameras.count);
        return true;
    }
    *out = sn_scene_find_node(arena, scene, name, err);
    if (*out != SN_NONE && scene->nodes.items[*out].camera) return true;
    if (cameras.count == 0) return sn_fail(err, SN_ERR_INPUT, "no camera \"%s\"; it has none", name);
    return sn_fail(err, SN_ERR_INPUT, "no one camera is named \"%s\"; it has %s", name,
                   sn_text_join(arena, names.items, names.count, MOST_LISTED));
}
