#include "setpiece/fracture/fracture.h"

#include "base/limits.h"
#include "base/text.h"
#include "base/unique.h"
#include "setpiece/fracture/piece_mesh.h"
#include "setpiece/shapes.h"

#include <string.h>

static const double MENDING_SHARE = 0.3;  /* of the time */
static const double IMPACT_RADIUS = 0.15; /* of the meshes' diagonal */

typedef struct stage {
    const sn_cut_progress *whole;
    double start, span;
} stage;

typedef struct placing {
    sn_scene *scene;
    const sn_fracture_settings *settings;
    const sn_material *inner;
    const sn_blade *blades;
    sn_names_in_use names;
    sn_vec3 middle; /* of all the meshes */
} placing;

static bool tell(void *self, double done, sn_error *err) {
    const stage *part = self;
    return part->whole->tell(part->whole->self, part->start + part->span * done, err);
}

static const sn_material *inner_material(sn_scene *scene, const char *name) {
    for (int i = 0; i < scene->nodes.count; i++)
        for (int slot = 0; slot < scene->nodes.items[i].materials.count; slot++) {
            const sn_material *material = scene->nodes.items[i].materials.items[slot];
            if (material && sn_text_equal(material->name, name)) return material;
        }
    sn_material made = {sn_text_copy(scene->arena, name, strlen(name)), .color = sn_v3(0.45, 0.33, 0.24), .opacity = 1,
                        .roughness = 1};
    return SN_COPY(scene->arena, sn_material, &made, 1);
}

/* Gives the node the inner material, after every slot that its faces name. Returns its slot. */
static int add_inner_slot(sn_arena *arena, sn_node *node, const sn_material *inner) {
    SN_UNSHARE(arena, node->materials);
    for (int slot = 0; slot < node->materials.count; slot++)
        if (node->materials.items[slot] == inner) return slot;
    for (int face = 0; face < node->mesh->face_count; face++)
        while (node->materials.count <= (node->mesh->face_slots ? node->mesh->face_slots[face] : 0))
            SN_PUSH(arena, node->materials, NULL);
    SN_PUSH(arena, node->materials, inner);
    return node->materials.count - 1;
}

static void make_group(sn_node *node, sn_notes *notes) {
    if (node->skin || node->mesh->morph_count)
        sn_notes_add(notes, SN_NOTE_WARNING, "the pieces of \"%s\" are rigid: they have no skin and no morphs",
                     node->name);
    node->mesh = NULL;
    node->skin = NULL;
    node->morph_weights = NULL;
    node->geometric = sn_trs_identity();
    memset(&node->materials, 0, sizeof node->materials);
}

static void drop_morph_tracks(sn_scene *scene) {
    for (int take = 0; take < scene->takes.count; take++)
        for (int index = 0; index < scene->takes.items[take].layers.count; index++) {
            sn_layer *layer = &scene->takes.items[take].layers.items[index];
            int kept = 0;
            for (int i = 0; i < layer->tracks.count; i++) {
                sn_track track = layer->tracks.items[i];
                if (track.channel != SN_CHANNEL_MORPH || scene->nodes.items[track.node].mesh)
                    layer->tracks.items[kept++] = track;
            }
            layer->tracks.count = kept;
        }
}

static void drop_crumbs(sn_solids *pieces, double least_volume, const char *name, sn_notes *notes) {
    int kept = 0;
    for (int i = 0; i < pieces->count; i++)
        if (sn_solid_volume(&pieces->items[i], NULL) >= least_volume) pieces->items[kept++] = pieces->items[i];
    if (kept < pieces->count)
        sn_notes_add(notes, SN_NOTE_INFO, "\"%s\": crumbs left out: %d", name, pieces->count - kept);
    pieces->count = kept;
}

static sn_fractured add_pieces(placing *work, const sn_fracture_source *source, const sn_solids *pieces) {
    sn_scene *scene = work->scene;
    sn_node whole = scene->nodes.items[source->node];
    sn_piece_look look = {source, work->blades, add_inner_slot(scene->arena, &whole, work->inner),
                          work->settings->uv_size};
    sn_fractured result = {source->node, scene->nodes.count, pieces->count, .smallest = HUGE_VAL};
    for (int i = 0; i < pieces->count; i++) {
        sn_vec3 centre;
        double volume = sn_solid_volume(&pieces->items[i], &centre);
        const char *name = sn_claim_name(
            &work->names, sn_text_format(scene->arena, "%s_%03d", *whole.name ? whole.name : "Piece", i + 1));
        int index = sn_scene_add_node(scene, name, source->node, SN_NODE_PLAIN);
        sn_node *node = &scene->nodes.items[index];
        sn_vec3 outward = sn_v3_sub(sn_v3_add(centre, source->middle), work->middle);
        node->transform.translation =
            sn_affine_point(&source->to_node, sn_v3_add_scaled(centre, outward, work->settings->explode));
        node->mesh = sn_piece_mesh(scene->arena, name, &pieces->items[i], centre, &look);
        node->hidden = whole.hidden;
        for (int slot = 0; slot < whole.materials.count; slot++)
            SN_PUSH(scene->arena, node->materials, whole.materials.items[slot]);
        result.triangle_count += node->mesh->face_count;
        result.volume += volume;
        result.smallest = fmin(result.smallest, volume);
        result.largest = fmax(result.largest, volume);
    }
    return result;
}

static bool check_swell(const sn_fracture_source *source, const sn_breakup_settings *settings, sn_error *err) {
    sn_box3 box = sn_points_bounds(&source->solid.points);
    if (settings->roughness == 0 || sn_v3_distance(box.low, box.high) <= SN_MAX_FRACTURE_BUMPS * settings->swell)
        return true;
    return sn_fail(err, SN_ERR_LIMIT, "more than %d bumps would fit across it, which is the limit; raise --noise-size",
                   SN_MAX_FRACTURE_BUMPS);
}

bool sn_fracture(sn_scene *scene, sn_int_list nodes, const sn_fracture_settings *settings,
                 const sn_cut_progress *progress, sn_notes *notes, sn_fractured *results, sn_error *err) {
    sn_arena *scratch = sn_arena_child(scene->arena);
    const sn_affine *world = sn_canonical_rest(scratch, scene);
    const char **labels = sn_scene_node_labels(scratch, scene);
    sn_fracture_source *sources = SN_ARRAY(scratch, sn_fracture_source, nodes.count);
    sn_box3 box = sn_box3_empty();
    stage part = {progress, 0, MENDING_SHARE / nodes.count};
    sn_cut_progress within = {tell, &part};
    for (int i = 0; i < nodes.count; i++, part.start += part.span) {
        if (!sn_fracture_source_of(scratch, scene, world, nodes.items[i], settings->mend, &within, notes, &sources[i],
                                   err) ||
            !check_swell(&sources[i], &settings->breakup, err))
            return err->status != SN_ERR_CANCELLED && sn_fail_in(err, "the mesh \"%s\"", labels[nodes.items[i]]);
        for (int k = 0; k < sources[i].solid.points.count; k++)
            sn_box3_add(&box, sn_v3_add(sources[i].solid.points.items[k], sources[i].middle));
    }
    sn_breakup_settings plan = settings->breakup;
    if (isnan(plan.impact.radius)) plan.impact.radius = IMPACT_RADIUS * sn_v3_distance(box.low, box.high);
    part.span = 1 - part.start;
    sn_breakup broken;
    if (!sn_break_up(scratch, sources, nodes.count, &plan, &within, &broken, err)) return false;
    for (int i = 0; i < nodes.count; i++) {
        const char *label = labels[nodes.items[i]];
        if (broken.pieces[i].count == 0) return sn_fail(err, SN_ERR_INPUT, "the mesh \"%s\" has no volume", label);
        drop_crumbs(&broken.pieces[i], settings->least_volume, label, notes);
        if (broken.pieces[i].count == 0)
            return sn_fail(err, SN_ERR_INPUT, "--min-volume leaves no piece of the mesh \"%s\"", label);
    }

    placing work = {scene,
                    settings,
                    inner_material(scene, settings->inner_material),
                    broken.blades.items,
                    {scene->arena},
                    sn_v3_lerp(box.low, box.high, 0.5)};
    for (int i = 0; i < scene->nodes.count; i++)
        sn_claim_name(&work.names, scene->nodes.items[i].name);
    for (int i = 0; i < nodes.count; i++) {
        results[i] = add_pieces(&work, &sources[i], &broken.pieces[i]);
        make_group(&scene->nodes.items[nodes.items[i]], notes);
    }
    drop_morph_tracks(scene);
    sn_arena_free(scratch);
    return true;
}
