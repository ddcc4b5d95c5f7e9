#include "formats/fbx/lod_groups.h"

#include "formats/fbx/fbx.h"
#include "formats/fbx/file.h"

int *sn_fbx_lod_levels(sn_arena *arena, const sn_document *document) {
    const sn_scene *scene = document->scene;
    const sn_fbx_file *file = document->format == &sn_fbx_format ? document->source.tree : NULL;
    int *levels = SN_ARRAY_UNSET(arena, int, scene->nodes.count);
    for (int node = 0; node < scene->nodes.count; node++)
        levels[node] = SN_NONE;
    for (int node = 0; file && node < scene->nodes.count; node++) {
        int object = scene->nodes.items[node].origin;
        if (object == SN_FBX_ROOT || !sn_fbx_spells(sn_fbx_subtype(&file->graph.objects.items[object]), "LodGroup"))
            continue;
        sn_int_list children = sn_fbx_parts(arena, &file->graph, object, SN_FBX_MODEL);
        for (int i = 0; i < children.count; i++) {
            int child = file->meanings[children.items[i]].index;
            if (scene->nodes.items[child].parent == node) levels[child] = i;
        }
    }
    return levels;
}
