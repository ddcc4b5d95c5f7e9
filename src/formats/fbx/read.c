#include "formats/fbx/read.h"

#include "formats/fbx/ascii.h"
#include "formats/fbx/binary.h"
#include "formats/fbx/property.h"
#include "formats/fbx/schema.h"

enum { FIRST_VERSION = 1000, FIRST_VERSION_WITH_IDS = 7000, FIRST_UNKNOWN_VERSION = 8000 };

/* From a nanometre to ten thousand kilometres. */
static const double SMALLEST_UNIT_FACTOR = 1e-7, LARGEST_UNIT_FACTOR = 1e9;

bool sn_fbx_blame(const sn_fbx_reader *reader, int object) {
    const sn_fbx_object *blamed = &reader->objects[object];
    if (blamed->name[0]) return sn_fail_in(reader->err, "%s \"%s\"", blamed->type, blamed->name);
    return sn_fail_in(reader->err, "%s %lld", blamed->type, (long long)blamed->id);
}

bool sn_fbx_first_reading(sn_fbx_reader *reader, int object) {
    bool is_first = !reader->meanings[object].is_read;
    reader->meanings[object].is_read = true;
    return is_first;
}

static void read_axes(sn_fbx_reader *reader) {
    sn_vec3 directions[3] = {0};
    for (int i = 0; i < 3; i++) {
        int64_t axis = sn_fbx_get_integer(&reader->graph->settings, sn_fbx_axes[i].axis, i);
        if (axis >= 0 && axis < 3)
            directions[i].at[axis] = sn_fbx_get_integer(&reader->graph->settings, sn_fbx_axes[i].sign, 1) < 0 ? -1 : 1;
    }
    if (sn_v3_dot(sn_v3_cross(directions[0], directions[1]), directions[2]) == 0) {
        sn_notes_add(reader->reading->notes, SN_NOTE_WARNING,
                     "the stated axes are not at right angles; Y is taken as up");
        return;
    }
    reader->scene->space.right = directions[0];
    reader->scene->space.up = directions[1];
    reader->scene->space.front = directions[2];
}

static void read_settings(sn_fbx_reader *reader) {
    const sn_fbx_object *settings = &reader->graph->settings;
    double factor = sn_fbx_get_number(settings, "UnitScaleFactor", 1);
    if (factor < SMALLEST_UNIT_FACTOR || factor > LARGEST_UNIT_FACTOR) {
        sn_notes_add(reader->reading->notes, SN_NOTE_WARNING, "the stated unit is no length; centimetres are taken");
        factor = 1;
    }
    reader->scene->space = sn_space_y_up(factor * SN_FBX_METRES_PER_UNIT);
    read_axes(reader);
    reader->scene->rate =
        sn_fbx_rate_of(sn_fbx_get_integer(settings, "TimeMode", 0), sn_fbx_get_number(settings, "CustomFrameRate", 0));
}

static bool read_scene(sn_fbx_reader *reader) {
    read_settings(reader);
    if (!sn_fbx_read_nodes(reader)) return false;
    sn_fbx_read_characters(reader);
    sn_fbx_index_videos(reader);
    for (int i = 0; i < reader->scene->nodes.count; i++) {
        sn_node *node = &reader->scene->nodes.items[i];
        if (!sn_fbx_attach_mesh(reader, node)) return false;
        if (node->mesh) sn_fbx_attach_materials(reader, node);
        sn_fbx_attach_camera(reader, node);
    }
    return sn_fbx_read_takes(reader);
}

static bool is_known_version(int version) {
    return version == SN_FBX_LEGACY_VERSION || (version >= FIRST_VERSION_WITH_IDS && version < FIRST_UNKNOWN_VERSION);
}

/* A version that sinew does not know is the better reason for whatever the parser found, unless the file ends
 * in the middle of it. */
static bool parse_tree(sn_arena *arena, sn_bytes bytes, sn_fbx_tree *tree, sn_error *err) {
    bool is_parsed = (sn_fbx_is_binary(bytes) ? sn_fbx_parse_binary : sn_fbx_parse_ascii)(arena, bytes, tree, err);
    if (is_known_version(tree->version) || (!is_parsed && tree->version < FIRST_VERSION)) return is_parsed;
    return sn_fail(err, SN_ERR_INPUT, "it is FBX %d.%d, and sinew reads FBX 6.1 and 7; export it as FBX 2006 to 2020",
                   tree->version / 1000, tree->version / 100 % 10);
}

static bool open_file(sn_arena *arena, sn_bytes bytes, sn_fbx_file *file, sn_error *err) {
    if (!parse_tree(arena, bytes, &file->tree, err)) return false;
    if (file->tree.version == SN_FBX_LEGACY_VERSION) {
        file->legacy = sn_fbx_upgrade(arena, &file->tree, err);
        if (!file->legacy) return false;
    }
    if (!sn_fbx_graph_build(arena, file->tree.root, &file->graph, err)) return false;
    file->clock = sn_fbx_clock_of(file->tree.root);
    file->meanings = SN_ARRAY(arena, sn_fbx_meaning, file->graph.objects.count);
    return true;
}

static void index_curves(sn_arena *arena, sn_fbx_file *file) {
    for (int object = 0; object < file->graph.objects.count; object++) {
        const sn_fbx_meaning *meaning = &file->meanings[object];
        if (file->graph.objects.items[object].kind != SN_FBX_CURVE || !meaning->curve) continue;
        sn_map_put_pointer(arena, &file->curve_objects, meaning->curve, object);
        if (meaning->fraction_curve) sn_map_put_pointer(arena, &file->curve_objects, meaning->fraction_curve, object);
    }
}

bool sn_fbx_read(const sn_reading *reading, sn_scene **scene, const void **tree, sn_error *err) {
    sn_fbx_file *file = SN_NEW(reading->arena, sn_fbx_file);
    if (!open_file(reading->arena, reading->bytes, file, err)) return false;
    sn_arena *scratch = sn_arena_child(reading->arena);
    sn_fbx_reader reader = {.reading = reading,
                            .arena = reading->arena,
                            .scratch = scratch,
                            .file = file,
                            .graph = &file->graph,
                            .objects = file->graph.objects.items,
                            .meanings = file->meanings,
                            .scene = sn_scene_new(reading->arena),
                            .inflater = {.arena = scratch},
                            .event_joints = {scratch},
                            .err = err};
    bool is_read = read_scene(&reader);
    sn_arena_free(scratch);
    if (is_read) index_curves(reading->arena, file);
    *scene = reader.scene;
    *tree = file;
    return is_read;
}
