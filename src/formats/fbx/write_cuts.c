#include "formats/fbx/write.h"

#include "base/text.h"
#include "formats/fbx/schema.h"
#include "formats/fbx/switcher.h"

enum { SWITCHER_VERSION = 101, UNNAMED_CAMERA = 100 };

static bool has_cuts(const sn_scene *scene) {
    for (int i = 0; i < scene->takes.count; i++)
        if (scene->takes.items[i].cuts.count > 0) return true;
    return false;
}

/* SN_NONE unless the node was read as a switcher. */
static int old_attribute(const sn_fbx_writer *writer, int model) {
    if (!sn_fbx_is_origin(writer, model, SN_FBX_MODEL)) return SN_NONE;
    return sn_fbx_input(&writer->file->graph, model, SN_FBX_SWITCHER, NULL);
}

void sn_fbx_find_switcher(sn_fbx_writer *writer) {
    sn_scene *scene = writer->scene;
    writer->switcher.node = SN_NONE;
    if (!has_cuts(scene)) return;
    for (int i = 0; i < scene->nodes.count; i++) {
        const sn_node *node = &scene->nodes.items[i];
        bool is_old = old_attribute(writer, node->origin) != SN_NONE;
        bool is_bare = node->kind == SN_NODE_PLAIN && !node->mesh && !node->camera;
        if (is_old || (is_bare && sn_text_equal(node->name, SN_FBX_SWITCHER_NAME))) writer->switcher.node = i;
        if (is_old) return;
    }
    if (writer->switcher.node == SN_NONE)
        writer->switcher.node = sn_scene_add_node(scene, SN_FBX_SWITCHER_NAME, SN_NONE, SN_NODE_PLAIN);
}

static int add_attribute(sn_fbx_draft *draft, int model) {
    sn_arena *arena = draft->arena;
    int attribute = sn_fbx_add_object(draft, SN_FBX_SWITCHER, SN_FBX_SWITCHER_NAME);
    sn_fbx_record *record = sn_fbx_edit_object(draft, attribute);
    sn_fbx_put_property(arena, record, SN_FBX_CAMERA_INDEX, SN_FBX_ANIMATED_INT, SN_FBX_VALUES(sn_fbx_int(1)));
    sn_fbx_add(arena, record, "Version", sn_fbx_int(SWITCHER_VERSION));
    sn_fbx_add(arena, record, "Name", sn_fbx_text("Model::" SN_FBX_SWITCHER_NAME));
    sn_fbx_add(arena, record, "CameraId", sn_fbx_int(0));
    sn_fbx_add(arena, record, "CameraName", sn_fbx_int(UNNAMED_CAMERA));
    sn_fbx_add_block(arena, record, "CameraIndexName");
    sn_fbx_value subtype = sn_fbx_text(sn_fbx_classes[SN_FBX_SWITCHER].subtype);
    sn_fbx_replace_value(arena, sn_fbx_edit_object(draft, model), SN_FBX_SUBTYPE_VALUE, subtype);
    sn_fbx_set_number(draft, model, "DefaultAttributeIndex", SN_FBX_INT, 0, SN_NONE);
    sn_fbx_cut_inputs(draft, model, SN_FBX_NULL, NULL);
    sn_fbx_connect(draft, attribute, model, NULL);
    return attribute;
}

void sn_fbx_write_switcher(sn_fbx_writer *writer) {
    if (writer->switcher.node == SN_NONE) return;
    int model = writer->models[writer->switcher.node], attribute = old_attribute(writer, model);
    writer->switcher.attribute = attribute == SN_NONE ? add_attribute(writer->draft, model) : attribute;
    sn_int_list cameras = sn_fbx_switched_cameras(writer->arena, &writer->file->graph, writer->scene, writer->models);
    writer->switcher.camera_count = cameras.count;
    writer->switcher.indices = SN_ARRAY(writer->arena, int, writer->scene->nodes.count);
    for (int i = 0; i < cameras.count; i++)
        writer->switcher.indices[cameras.items[i]] = i + 1;
}

/* The same cuts need other keys once the cameras are counted differently. */
static bool keeps_keys(const sn_fbx_writer *writer, const sn_take *take, const sn_take *old) {
    const sn_fbx_cut_keys *keys = &writer->file->meanings[old->origin].cuts;
    if (take->cuts.count != old->cuts.count) return false;
    if (take->cuts.count == 0) return true;
    if (!writer->is_claimed[keys->layer] ||
        writer->file->graph.links.items[keys->link].target != writer->switcher.attribute)
        return false;
    for (int i = 0, cursor = 0; i < take->cuts.count; i++) {
        const sn_cut *cut = &take->cuts.items[i];
        double index = sn_clamp(sn_curve_value(keys->curve, cut->time, &cursor), 1, writer->switcher.camera_count);
        if (cut->time != old->cuts.items[i].time || lround(index) != writer->switcher.indices[cut->camera])
            return false;
    }
    return true;
}

/* NULL if no cut is left. */
static const sn_curve *curve_of(const sn_fbx_writer *writer, const sn_take *take) {
    sn_ticks *times = SN_ARRAY(writer->arena, sn_ticks, take->cuts.count);
    double *values = SN_ARRAY(writer->arena, double, take->cuts.count);
    sn_segment *segments = SN_ARRAY(writer->arena, sn_segment, take->cuts.count);
    sn_curve curve = {0, times, values, segments};
    for (int i = 0; i < take->cuts.count; i++) {
        const sn_cut *cut = &take->cuts.items[i];
        if (writer->switcher.indices[cut->camera] == 0) {
            sn_notes_add(writer->notes, SN_NOTE_DROPPED, "cuts to \"%s\", which FBX cannot switch to",
                         writer->scene->nodes.items[cut->camera].name);
            continue;
        }
        times[curve.key_count] = cut->time;
        values[curve.key_count] = writer->switcher.indices[cut->camera];
        segments[curve.key_count++] =
            (sn_segment){SN_HOLD, .start_weight = SN_EVEN_WEIGHT, .end_weight = SN_EVEN_WEIGHT};
    }
    return curve.key_count > 0 ? SN_COPY(writer->arena, sn_curve, &curve, 1) : NULL;
}

void sn_fbx_write_cuts(sn_fbx_writer *writer, int layer, const sn_take *take, const sn_take *old) {
    if (old && keeps_keys(writer, take, old)) return;
    const sn_fbx_cut_keys *keys = old ? &writer->file->meanings[old->origin].cuts : NULL;
    if (keys && keys->layer) sn_fbx_cut(writer->draft, keys->link);
    const sn_curve *curve = curve_of(writer, take);
    if (curve) sn_fbx_drive_number(writer, layer, writer->switcher.attribute, SN_FBX_CAMERA_INDEX, curve, false);
}
