#include "diff/diff.h"

#include "base/path.h"
#include "diff/changes.h"
#include "formats/gltf/gltf.h"
#include "formats/space_text.h"
#include "scene/compare.h"
#include "scene/convert.h"

enum { RATE_DIGITS = 5 };

static bool only_aims_camera(const sn_scene *scene, const sn_hierarchy *tree, int index) {
    const sn_node *node = &scene->nodes.items[index];
    const sn_node *parent = node->parent == SN_NONE ? NULL : &scene->nodes.items[node->parent];
    return node->camera && parent && !parent->camera && tree->size[index] == 1 && node->kind == SN_NODE_PLAIN &&
           !node->mesh && sn_v3_is_zero(node->transform.translation) &&
           sn_text_equal(node->name, sn_text_format(scene->arena, "%s" SN_GLTF_VIEW_SUFFIX, parent->name));
}

/* Gives a camera back to its node, from the child that our glTF writer hangs it on. */
static void fold_view_nodes(sn_scene *scene) {
    sn_hierarchy tree = sn_hierarchy_of(scene->arena, scene);
    SN_LIST(sn_track *) tracks = {0};
    bool *folded = SN_ARRAY(scene->arena, bool, tree.count);
    for (int node = 0; node < tree.count; node++)
        folded[node] = only_aims_camera(scene, &tree, node);
    for (int take = 0; take < scene->takes.count; take++) {
        sn_layer *layer = scene->takes.items[take].layers.items;
        for (int i = 0; layer && i < layer->tracks.count; i++) {
            folded[layer->tracks.items[i].node] &= layer->tracks.items[i].channel == SN_CHANNEL_LENS;
            SN_PUSH(scene->arena, tracks, &layer->tracks.items[i]);
        }
    }
    for (int i = 0; i < tracks.count; i++)
        if (folded[tracks.items[i]->node]) tracks.items[i]->node = tree.parent[tracks.items[i]->node];
    for (int node = 0; node < tree.count; node++) {
        if (!folded[node]) continue;
        const sn_node *view = &scene->nodes.items[node];
        sn_camera *camera = SN_COPY(scene->arena, sn_camera, view->camera, 1);
        camera->aim = sn_q_mul(sn_euler_to_quat(view->transform.rotation, view->transform.order), camera->aim);
        scene->nodes.items[view->parent].camera = camera;
    }
    sn_scene_remove_nodes(scene, folded);
}

static sn_version version_of(sn_arena *arena, const sn_document *document, sn_space space) {
    sn_scene *scene = document ? sn_scene_clone(arena, document->scene) : sn_scene_new(arena);
    sn_space canonical = sn_space_y_up(1);
    scene->space = space;
    if (document && document->format == &sn_gltf_format) fold_view_nodes(scene);
    if (!sn_space_equal(&space, &canonical)) sn_scene_convert_space(scene, &canonical);
    return (sn_version){scene, sn_hierarchy_of(arena, scene), sn_scene_rest_world(arena, scene),
                        sn_scene_node_labels(arena, scene),
                        document && document->path ? sn_path_stem(arena, document->path) : NULL};
}

/* What the user says of the first file's units and axes holds for a second that would be inferred alike. */
static sn_space later_space(sn_arena *arena, const sn_document *before, const sn_document *after) {
    if (!before || !after->format || before->format != after->format || !after->format->infer_space)
        return after->scene->space;
    sn_space inferred = before->format->infer_space(arena, before->source.scene);
    return sn_space_equal(&inferred, &after->scene->space) ? before->scene->space : after->scene->space;
}

static const char *axes_words(sn_arena *arena, const sn_space *space) {
    bool is_left_handed = sn_v3_dot(sn_v3_cross(space->right, space->up), space->front) < 0;
    return sn_text_format(arena, "%s up and %s front%s", sn_axis_name(space->up), sn_axis_name(space->front),
                          is_left_handed ? ", left-handed" : "");
}

static const char *rate_words(sn_arena *arena, const sn_scene *scene) {
    return sn_text_format(arena, "%s fps", sn_number_words(arena, sn_rate_fps(scene->rate), RATE_DIGITS));
}

static void compare_settings(sn_comparison *diff, const sn_document *before, const sn_document *after,
                             const sn_space *space) {
    sn_arena *arena = diff->arena;
    const sn_scene *old = before->scene, *now = after->scene;
    if (before->format && after->format)
        sn_report_setting(diff, (sn_change){"format", .unseen = true}, "The format", before->format->name,
                          after->format->name);
    sn_report_setting(diff, (sn_change){"units", .unseen = true}, "The units",
                      sn_units_name(arena, old->space.metres_per_unit), sn_units_name(arena, space->metres_per_unit));
    sn_report_setting(diff, (sn_change){"axes", .unseen = true}, "The axes", axes_words(arena, &old->space),
                      axes_words(arena, space));
    if (old->takes.count > 0 && now->takes.count > 0)
        sn_report_setting(diff, (sn_change){"rate"}, "The frame rate", rate_words(arena, old), rate_words(arena, now));
}

static sn_text_list unread_of(sn_arena *arena, const sn_document *document) {
    sn_notes notes = {arena};
    sn_text_list texts = {0};
    if (document && document->format && document->format->note_unread)
        document->format->note_unread(&document->source, &notes);
    for (int i = 0; i < notes.list.count; i++)
        SN_PUSH(arena, texts, notes.list.items[i].text);
    return texts;
}

/* Of what the scene does not hold, only the kinds and their numbers can be compared. */
static void compare_unread(sn_comparison *diff, const sn_document *before, const sn_document *after) {
    const sn_text_list lists[] = {unread_of(diff->arena, before), unread_of(diff->arena, after)};
    sn_pairing pairing = sn_pair_named(diff->arena, lists[SN_BEFORE].items, lists[SN_BEFORE].count,
                                       lists[SN_AFTER].items, lists[SN_AFTER].count, sizeof(const char *));
    for (sn_era era = 0; era < SN_ERA_COUNT; era++) {
        for (int i = 0; i < lists[era].count; i++) {
            sn_change change = {"data", era == SN_AFTER ? "added" : "removed", lists[era].items[i], .unseen = true};
            if (pairing.partners[era][i] == SN_NONE)
                sn_report(diff, change, "The file %s holds %s", era == SN_AFTER ? "now" : "no longer", change.name);
        }
    }
}

bool sn_diff(sn_arena *arena, const sn_document *before, const sn_document *after, sn_tolerance tolerance,
             const sn_host *host, json_t *result, sn_error *err) {
    sn_space space = after ? later_space(arena, before, after) : sn_space_y_up(1);
    sn_comparison diff = {
        .arena = arena,
        .versions = {version_of(arena, before, before ? before->scene->space : space), version_of(arena, after, space)},
        .same_format = before && after && before->format == after->format,
        /* A scale may move a point as far as a turn may. */
        .tolerance = {{tolerance.metres, tolerance.degrees, tolerance.degrees * SN_RADIANS}},
        .changes = json_array(),
    };
    json_object_set_new(result, "changes", diff.changes);
    if (before && after) compare_settings(&diff, before, after, &space);
    sn_match_nodes(&diff);
    sn_diff_hierarchy(&diff);
    sn_diff_axes(&diff);
    sn_diff_rest_pose(&diff);
    sn_diff_attributes(&diff);
    sn_diff_meshes(&diff);
    sn_diff_materials(&diff);
    if (!sn_diff_takes(&diff, host, err)) return false;
    compare_unread(&diff, before, after);
    if (json_array_size(diff.changes) == 0 && before && after &&
        !sn_bytes_equal(before->source.bytes, after->source.bytes))
        sn_report(&diff, (sn_change){"data", "changed", .unseen = true},
                  "The files differ only within the tolerance, in how they are stored, or in data that sinew does not "
                  "evaluate");
    return true;
}

void sn_diff_describe(const json_t *result, sn_buffer *out) {
    const json_t *changes = json_object_get(result, "changes");
    bool any_visible = false;
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        any_visible |= json_is_true(json_object_get(change, "visible"));
        sn_buffer_format(out, "%s\n",
                         sn_text_printable(out->arena, json_string_value(json_object_get(change, "text"))));
    }
    if (!any_visible) sn_buffer_add_text(out, json_array_size(changes) ? "No visible change\n" : "No change\n");
}
