/* An edit changes its own records and no other: all the rest keep their values, bit for bit, and their order.
 *
 * It runs on generated files, and on every FBX file under $SINEW_FBX_FOLDER, or else under ../shared/corpus beside the
 * checkout. What each edit may change is stated in the `may_differ` functions. */
#include "base/path.h"
#include "base/text.h"
#include "formats/events_json.h"
#include "formats/fbx/property.h"
#include "scene/compare.h"
#include "support/check.h"
#include "support/fbx_files.h"
#include "support/scenes.h"

/* A record and those above it. */
typedef struct place {
    const sn_fbx_record *record;
    const struct place *above;
} place;

typedef struct trial {
    sn_arena *arena;
    const sn_source *source; /* the file at hand: before the edit or after it */
    int node;
    bool (*may_differ)(const struct trial *trial, const place *at);
} trial;

/* Whether the records down to this one have these names: "Objects/Model". */
static bool is_at(const trial *in, const place *at, const char *path) {
    const char *names = "";
    for (; at->above; at = at->above)
        names = sn_text_format(in->arena, "/%.*s%s", (int)at->record->name.size, at->record->name.data, names);
    return sn_text_equal(names + 1, path);
}

static bool has_name(const place *at, const char *name) {
    return sn_fbx_spells(at->record->name, name);
}

static bool starts_with(const place *at, const char *text) {
    return sn_fbx_spells(sn_fbx_value_at(at->record, 0).bytes, text);
}

static bool events_may_differ(const trial *in, const place *at) {
    return sn_bytes_start_with(sn_fbx_value_at(at->record, 0).bytes, SN_EVENTS_KEY) &&
           (is_at(in, at, "Objects/AnimationStack/Properties70/P") ||
            is_at(in, at, "Takes/Take/Properties60/Property"));
}

static int model_of(const trial *in) {
    return in->source->scene->nodes.items[in->node].origin;
}

static const sn_fbx_record *stored_model(const trial *in) {
    const sn_fbx_file *file = fbx_file(in->source);
    return file->legacy ? file->legacy->forebears.items[model_of(in)].record
                        : file->graph.objects.items[model_of(in)].record;
}

static bool rest_may_differ(const trial *in, const place *at) {
    return starts_with(at, "Lcl Translation") && at->above->above && at->above->above->record == stored_model(in);
}

/* Whether an id is that of the node's rotation in the first layer of the first take, or of its X curve. */
static bool is_edited_curve(const trial *in, sn_fbx_value id) {
    const sn_fbx_graph *graph = &fbx_file(in->source)->graph;
    const sn_layer *layer = in->source->scene->takes.items[0].layers.items;
    for (int i = 0; id.type == 'L' && i < layer->tracks.count; i++) {
        if (layer->tracks.items[i].node != in->node || layer->tracks.items[i].channel != SN_CHANNEL_EULER) continue;
        int curve_node = graph->links.items[fbx_file(in->source)->meanings[layer->origin].bindings[i]].source;
        int object = sn_map_get(&graph->by_id, id.integer);
        return object != SN_NONE &&
               (object == curve_node || object == sn_fbx_input(graph, curve_node, SN_FBX_CURVE, "d|X"));
    }
    return false;
}

static bool legacy_keys_may_differ(const trial *in, const place *at) {
    if (!starts_with(at, "R") || !is_at(in, at, "Takes/Take/Model/Channel/Channel")) return false;
    const place *entry = at->above->above;
    return starts_with(entry->above, in->source->scene->takes.items[0].name) &&
           sn_bytes_equal(sn_fbx_value_at(entry->record, 0).bytes, sn_fbx_value_at(stored_model(in), 0).bytes);
}

/* The curve node and its X curve, their connections, and the counts of such objects. */
static bool keys_may_differ(const trial *in, const place *at) {
    const sn_fbx_file *file = fbx_file(in->source);
    if (file->legacy) return legacy_keys_may_differ(in, at);
    if (has_name(at->above, "Objects")) return is_edited_curve(in, sn_fbx_value_at(at->record, 0));
    if (has_name(at->above, "Connections"))
        return is_edited_curve(in, sn_fbx_value_at(at->record, 1)) ||
               is_edited_curve(in, sn_fbx_value_at(at->record, 2));
    if (has_name(at, "Count") && is_at(in, at, "Definitions/Count")) return true;
    return has_name(at, "Count") &&
           (starts_with(at->above, "AnimationCurve") || starts_with(at->above, "AnimationCurveNode"));
}

/* What holds nothing but the edit may have been added for it. */
static bool is_empty_holder(const place *at, const sn_fbx_record *rest) {
    int count = rest->children.count;
    if (has_name(at->above, "Take") && has_name(at, "Model")) return count == (sn_fbx_child(rest, "Version") != NULL);
    return count == 0 && (has_name(at, "Properties70") || has_name(at, "Properties60") || has_name(at, "ObjectType") ||
                          (has_name(at, "Channel") && starts_with(at, "Transform")));
}

static const sn_fbx_record *all_the_rest(const trial *in, const place *at) {
    if (at->record->children.count == 0) return at->record;
    sn_fbx_record *rest = sn_fbx_record_copy(in->arena, at->record);
    for (int i = 0; i < rest->children.count; i++) {
        place child = {at->record->children.items[i], at};
        const sn_fbx_record *kept = in->may_differ(in, &child) ? NULL : all_the_rest(in, &child);
        rest->children.items[i] = kept && is_empty_holder(&child, kept) ? NULL : kept;
    }
    sn_fbx_close_gaps(rest);
    return rest;
}

static const char *first_difference(sn_arena *arena, const sn_fbx_record *a, const sn_fbx_record *b) {
    const char *below = "";
    for (int i = 0; a && b && !below[0] && i < SN_MAX(a->children.count, b->children.count); i++) {
        const sn_fbx_record *left = i < a->children.count ? a->children.items[i] : NULL;
        const sn_fbx_record *right = i < b->children.count ? b->children.items[i] : NULL;
        if (!sn_fbx_same_record(left, right)) below = first_difference(arena, left, right);
    }
    const sn_fbx_record *shown = b ? b : a;
    require(shown, "neither record exists");
    return sn_text_format(arena, "/%.*s %s%s", (int)shown->name.size,
                          shown->name.size ? (const char *)shown->name.data : "",
                          sn_fbx_copy_text(arena, sn_fbx_value_at(shown, 0)), below);
}

static sn_source save_and_compare(trial *in, const char *name, const sn_scene *edited) {
    const sn_source *before = in->source;
    sn_source after =
        fbx_open(in->arena, fbx_save(in->arena, edited, before, (sn_write_options){SN_ENCODING_KEEP, SN_NONE}, NULL));
    trial later = {in->arena, &after, in->node, in->may_differ};
    const sn_fbx_record *old = all_the_rest(in, &(place){fbx_stored_tree(before)->root});
    const sn_fbx_record *new = all_the_rest(&later, &(place){fbx_stored_tree(&after)->root});
    require(sn_fbx_same_record(old, new), "%s: %s differs", name, first_difference(in->arena, old, new));
    assert_int_equal(fbx_stored_tree(&after)->version, fbx_stored_tree(before)->version);
    assert_int_equal(fbx_stored_tree(&after)->is_binary, fbx_stored_tree(before)->is_binary);
    return after;
}

static void tag_events(trial in, const char *name) {
    sn_scene *scene = sn_scene_clone(in.arena, in.source->scene);
    for (int i = 0; i < scene->takes.count; i++) {
        sn_take *take = &scene->takes.items[i];
        take->events.count = 0;
        SN_PUSH(in.arena, take->events, (sn_event){"LeftFootstep", SN_NONE, take->start});
    }
    in.may_differ = events_may_differ;
    const sn_scene *saved = save_and_compare(&in, name, scene).scene;
    for (int i = 0; i < scene->takes.count; i++)
        require(saved->takes.items[i].events.count == 1, "%s: the event is lost", name);
}

static void move_joint(trial in, const char *name) {
    sn_scene *scene = sn_scene_clone(in.arena, in.source->scene);
    sn_transform *transform = &scene->nodes.items[in.node].transform;
    transform->translation.y += 1;
    in.may_differ = rest_may_differ;
    const sn_scene *saved = save_and_compare(&in, name, scene).scene;
    require(sn_transform_equal(&saved->nodes.items[in.node].transform, transform), "%s: the move is lost", name);
}

static sn_track *rotation_of(sn_arena *arena, sn_layer *layer, int node) {
    for (int i = 0; i < layer->tracks.count; i++)
        if (layer->tracks.items[i].node == node && layer->tracks.items[i].channel == SN_CHANNEL_EULER)
            return &layer->tracks.items[i];
    SN_PUSH(arena, layer->tracks, (sn_track){node, SN_CHANNEL_EULER});
    return SN_LAST(layer->tracks);
}

static void key_joint(trial in, const char *name) {
    sn_scene *scene = sn_scene_clone(in.arena, in.source->scene);
    sn_take *take = scene->takes.items;
    const sn_ticks times[] = {take->start, take->stop};
    rotation_of(in.arena, take->layers.items, in.node)->curves[0] =
        sn_curve_linear(in.arena, times, (double[]){1, 2}, 2);
    in.may_differ = keys_may_differ;
    sn_scene *saved = sn_scene_clone(in.arena, save_and_compare(&in, name, scene).scene);
    const sn_curve *curve = rotation_of(in.arena, saved->takes.items[0].layers.items, in.node)->curves[0];
    require(curve && curve->key_count == 2 && curve->values[1] == 2, "%s: the keys are lost", name);
}

/* The last joint, or else the first node. */
static int node_to_edit(const sn_scene *scene) {
    int node = scene->nodes.count - 1;
    while (node > 0 && scene->nodes.items[node].kind != SN_NODE_JOINT)
        node--;
    return node;
}

static void try_edits(sn_arena *parent, const char *name, sn_bytes bytes) {
    sn_arena *arena = sn_arena_child(parent);
    sn_source source = fbx_open(arena, bytes);
    trial in = {arena, &source, node_to_edit(source.scene)};
    if (source.scene->takes.count > 0) tag_events(in, name);
    if (in.node != SN_NONE) move_joint(in, name);
    if (in.node != SN_NONE && source.scene->takes.count > 0) key_joint(in, name);
    sn_arena_free(arena);
}

static void generated_files_keep_the_rest(void **state) {
    const sn_bytes texts[] = {fbx_rig_text(*state), fbx_legacy_text(*state)};
    for (int i = 0; i < SN_COUNT(texts); i++) {
        sn_source source = fbx_open(*state, texts[i]);
        try_edits(*state, "ASCII", texts[i]);
        try_edits(*state, "binary",
                  fbx_save(*state, source.scene, &source, (sn_write_options){SN_ENCODING_BINARY, SN_NONE}, NULL));
    }
}

static void real_files_keep_the_rest(void **state) {
    const char *given = getenv("SINEW_FBX_FOLDER"); /* NOLINT(concurrency-mt-unsafe): one thread */
    const char *folder = given ? given : sn_path_normalize(*state, FIXTURE_FOLDER "/../../../shared/corpus");
    sn_file_info info;
    if (!given && !sn_file_stat(folder, &info)) skip();
    sn_text_list names = {0};
    sn_error err;
    assert_ok(sn_folder_list(*state, folder, true, &names, &err), err);
    int count = 0;
    for (int i = 0; i < names.count; i++) {
        if (!sn_text_ends_with_folded(names.items[i], ".fbx")) continue;
        sn_arena *arena = sn_arena_child(*state);
        sn_bytes bytes;
        assert_ok(sn_file_read(arena, sn_path_join(arena, folder, names.items[i]), &bytes, &err), err);
        try_edits(arena, names.items[i], bytes);
        sn_arena_free(arena);
        count++;
    }
    require(count > 0, "%s holds no FBX files", folder);
    print_message("%d files\n", count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(generated_files_keep_the_rest),
        arena_test(real_files_keep_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
