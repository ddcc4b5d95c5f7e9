#include "formats/fbx/look_at.h"

#include "formats/fbx/file.h"
#include "formats/fbx/property.h"

sn_fbx_look_at sn_fbx_look_at_of(const sn_source *source, int origin) {
    const sn_fbx_graph *graph = &((const sn_fbx_file *)source->tree)->graph;
    int target = sn_fbx_input(graph, origin, SN_FBX_MODEL, "LookAtProperty");
    int up = sn_fbx_input(graph, origin, SN_FBX_MODEL, "UpVectorProperty");
    int camera = sn_fbx_input(graph, origin, SN_FBX_CAMERA, NULL);
    bool rolls = camera != SN_NONE && (sn_fbx_get_number(&graph->objects.items[camera], "Roll", 0) != 0 ||
                                       sn_fbx_input(graph, camera, SN_FBX_CURVE_NODE, "Roll") != SN_NONE);
    return (sn_fbx_look_at){target == SN_NONE ? 0 : target, up == SN_NONE ? 0 : up, rolls};
}
