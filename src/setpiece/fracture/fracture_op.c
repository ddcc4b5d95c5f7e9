#include "setpiece/fracture/fracture_op.h"

#include "base/layout.h"
#include "base/limits.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/document.h"
#include "op/node_choice.h"
#include "setpiece/fracture/fracture.h"

#include <limits.h>
#include <string.h>

enum { USUAL_PIECES = 20, PLANE_NUMBERS = 6, LITRES = 1000 };
static const double USUAL_SWELL = 4; /* times the noise */
static const double FARTHEST = 1e9;

typedef struct options {
    sn_text_list nodes, planes;
    int pieces, seed, pattern;
    sn_numbers impact;
    double impact_radius, noise, noise_size, thickness, uv_size, least_volume, explode;
    bool repair;
    const char *inner_material, *sets;
} options;

static const char *const pattern_names[] = {"voronoi", "planes", NULL};

#define LENGTH_OPTION(flag, field, words)                                                                              \
    {                                                                                                                  \
        .name = (flag), .type = SN_OPTION_NUMBER, .offset = offsetof(options, field), .unit = "metres",                \
        .least = 0.0001, .most = 10000, .help = (words)                                                                \
    }

static const sn_option option_list[] = {
    {.name = "pieces",
     .type = SN_OPTION_INT,
     .offset = offsetof(options, pieces),
     .least = 1,
     .most = SN_MAX_FRACTURE_PIECES,
     .help = "How many pieces to aim for, shared among the meshes by volume. Parts that come apart add to it. If not "
             "given, 20, or with --plane only what the planes make."},
    {.name = "seed",
     .type = SN_OPTION_INT,
     .offset = offsetof(options, seed),
     .initial = "1",
     .most = INT_MAX,
     .help = "Another seed gives other pieces."},
    SN_NODES_OPTION(options, nodes, false,
                    "A mesh, a group of meshes, a pattern or a set. If not given, all meshes that are not hidden."),
    {.name = "pattern",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(options, pattern),
     .choices = pattern_names,
     .help = "Cells around scattered points, or random planes that each halve the largest piece. If not given, "
             "voronoi, or planes with --noise."},
    {.name = "impact",
     .type = SN_OPTION_NUMBERS,
     .offset = offsetof(options, impact),
     .unit = "X,Y,Z",
     .help = "A place around which pieces are smaller."},
    LENGTH_OPTION(
        "impact-radius", impact_radius,
        "The distance from the impact at which pieces are twice as wide. If not given, 15% of the meshes' diagonal."),
    {.name = "plane",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, planes),
     .unit = "X,Y,Z,NX,NY,NZ",
     .help = "A plane to cut along first: a place on it, and its normal."},
    LENGTH_OPTION("noise", noise, "How far the cuts of planes, given or random, may stray from flat."),
    LENGTH_OPTION("noise-size", noise_size, "The width of one bump. If not given, four times the noise."),
    {.name = "min-volume",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(options, least_volume),
     .unit = "litres",
     .initial = "0",
     .most = 1e9,
     .help = "Leave out crumbs that are smaller."},
    {.name = "repair",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, repair),
     .help = "Close holes, turn flipped faces, and unite parts of a mesh that overlap."},
    LENGTH_OPTION("thickness", thickness,
                  "Make open surfaces solid, this far behind their faces. With --repair, only those that are flat or "
                  "mostly open."),
    {.name = "inner-material",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, inner_material),
     .unit = "NAME",
     .initial = "Inner",
     .help = "The material of cut faces. It is made if no mesh has one of that name."},
    {.name = "uv-size",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(options, uv_size),
     .unit = "metres",
     .initial = "1",
     .least = 0.0001,
     .most = 10000,
     .help = "The length on a cut face over which its UVs rise by 1."},
    {.name = "explode",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(options, explode),
     .initial = "0",
     .most = 100,
     .help = "To inspect the pieces, move each outward by this share of its distance from the middle."},
    SN_SETS_OPTION(options, sets),
};

static bool parse_plane(const char *text, sn_blade *plane, sn_error *err) {
    double numbers[PLANE_NUMBERS] = {0};
    const char *at = text, *end = text + strlen(text);
    for (int i = 0; at && i < PLANE_NUMBERS; i++) {
        at = sn_parse_double(at + strspn(at, " "), end, &numbers[i]);
        if (at) at += strspn(at, " ");
        if (at && i + 1 < PLANE_NUMBERS) at = *at == ',' ? at + 1 : NULL;
        if (fabs(numbers[i]) > FARTHEST) at = NULL;
    }
    *plane =
        (sn_blade){sn_v3(numbers[0], numbers[1], numbers[2]), sn_v3_unit(sn_v3(numbers[3], numbers[4], numbers[5]))};
    if (at == end && sn_v3_length(plane->normal) > 0.5) return true;
    return sn_fail(err, SN_ERR_USAGE,
                   "--plane takes a place and a normal that is not zero, as in 0,2,0,0,1,0, not \"%s\"", text);
}

static double or_else(double given, double otherwise) {
    return isnan(given) ? otherwise : given;
}

static bool read_breakup(sn_arena *arena, const options *o, sn_breakup_settings *out, sn_error *err) {
    double noise = or_else(o->noise, 0);
    *out = (sn_breakup_settings){.pattern = o->pattern != SN_NONE ? (sn_fracture_pattern)o->pattern
                                            : noise > 0           ? SN_PATTERN_PLANES
                                                                  : SN_PATTERN_VORONOI,
                                 .pieces = o->pieces != SN_NONE ? o->pieces
                                           : o->planes.count    ? 1
                                                                : USUAL_PIECES,
                                 .seed = o->seed,
                                 .roughness = noise,
                                 .swell = or_else(o->noise_size, USUAL_SWELL * noise)};
    if (noise > 0 && out->pattern == SN_PATTERN_VORONOI && o->planes.count == 0)
        return sn_fail(err, SN_ERR_USAGE, "Voronoi cells have flat sides; --noise needs --pattern planes or a --plane");
    if (noise == 0 && !isnan(o->noise_size)) return sn_fail(err, SN_ERR_USAGE, "--noise-size needs --noise");
    if (out->swell < 2 * noise) return sn_fail(err, SN_ERR_USAGE, "--noise-size has to be at least twice --noise");
    if (o->impact.count == 0 && !isnan(o->impact_radius))
        return sn_fail(err, SN_ERR_USAGE, "--impact-radius needs --impact");
    if (o->impact.count) {
        const double *at = o->impact.values;
        if (o->impact.count != 3 || sn_v3_length(sn_v3(at[0], at[1], at[2])) > FARTHEST)
            return sn_fail(err, SN_ERR_USAGE, "--impact takes a place, as in 0,1.5,0");
        out->impact = (sn_impact){sn_v3(at[0], at[1], at[2]), o->impact_radius};
    }
    for (int i = 0; i < o->planes.count; i++) {
        sn_blade plane;
        if (!parse_plane(o->planes.items[i], &plane, err)) return false;
        SN_PUSH(arena, out->planes, plane);
    }
    return true;
}

/* A mesh that is named counts even if it is hidden. One that is only below a named node does not. */
static bool choose_meshes(sn_step *step, const options *o, sn_int_list *meshes, sn_error *err) {
    const sn_scene *scene = step->document->scene;
    const sn_node *nodes = scene->nodes.items;
    sn_int_list named = {0};
    if (!sn_choose_nodes(step, scene, o->nodes, o->sets, &named, err)) return false;
    bool *is_named = SN_ARRAY(step->arena, bool, scene->nodes.count);
    for (int i = 0; i < named.count; i++)
        is_named[named.items[i]] = true;
    for (int i = 0; i < scene->nodes.count; i++) {
        if (!nodes[i].mesh || (nodes[i].mesh->face_count == 0 && !nodes[i].mesh->sealed_by)) continue;
        int at = i;
        while (at != SN_NONE && !is_named[at] && !nodes[at].hidden)
            at = nodes[at].parent;
        if (at == SN_NONE ? o->nodes.count == 0 : is_named[at] && (at == i || !nodes[at].mesh))
            SN_PUSH(step->arena, *meshes, i);
    }
    return meshes->count ||
           sn_fail(err, SN_ERR_INPUT, o->nodes.count ? "--node names no mesh" : "it has no visible mesh to fracture");
}

static void report(sn_step *step, const sn_fractured *results, int count) {
    const char **labels = sn_scene_node_labels(step->arena, step->document->scene);
    json_t *entries = json_array();
    json_object_set_new(step->result, "meshes", entries);
    for (const sn_fractured *at = results; at < results + count; at++)
        json_array_append_new(entries, json_pack("{so si si so so so}", "name", sn_json_text(labels[at->node]),
                                                 "pieces", at->piece_count, "triangles", at->triangle_count, "volume",
                                                 sn_json_number(at->volume), "smallest", sn_json_number(at->smallest),
                                                 "largest", sn_json_number(at->largest)));
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_fracture_settings settings = {.mend = {.repair = o->repair, .thickness = or_else(o->thickness, 0)},
                                     .inner_material = o->inner_material,
                                     .uv_size = o->uv_size,
                                     .least_volume = o->least_volume / LITRES,
                                     .explode = o->explode};
    sn_int_list meshes = {0};
    if (!read_breakup(step->arena, o, &settings.breakup, err) || !choose_meshes(step, o, &meshes, err)) return false;
    sn_fractured *results = SN_ARRAY(step->arena, sn_fractured, meshes.count);
    sn_cut_progress progress = {step->host->progress, step->host->self};
    if (!sn_fracture(step->document->scene, meshes, &settings, &progress, step->notes, results, err)) return false;
    report(step, results, meshes.count);
    return true;
}

static void describe(const json_t *result, sn_buffer *out) {
    static const char *const headings[] = {"mesh", "pieces", "triangles", "cubic metres", "smallest", "largest"};
    static const char *const keys[] = {"pieces", "triangles", "volume", "smallest", "largest"};
    const json_t *meshes = json_object_get(result, "meshes");
    sn_table table = {.arena = out->arena, .columns = "lrrrrr"};
    for (int i = 0; i < SN_COUNT(headings); i++)
        sn_table_add(&table, headings[i]);
    for (size_t i = 0; i < json_array_size(meshes); i++) {
        const json_t *mesh = json_array_get(meshes, i);
        sn_table_add(&table, json_string_value(json_object_get(mesh, "name")));
        for (int k = 0; k < SN_COUNT(keys); k++) {
            const json_t *value = json_object_get(mesh, keys[k]);
            sn_table_add_number(&table, json_number_value(value), k < 2 ? 0 : 6);
        }
    }
    sn_table_write(out, &table, 0);
}

const sn_op sn_fracture_op = {
    .name = "fracture",
    .summary = "Break meshes into closed pieces",
    .help =
        "Each mesh's node becomes a group, with a node for each piece below it. UVs, normals, colours and materials "
        "are kept, and cut faces get an inner material. A mesh that is open or overlaps itself is refused unless "
        "--repair or --thickness says what to do.\n"
        "Places are in the world, in metres with Y up, whatever the file's units and axes.",
    .example =
        "sinew fracture wall.fbx --pieces 80 --impact 0,1.5,0 -o wall_broken.fbx\n"
        "sinew fracture level.glb --node Tower --repair --plane 0,4,0,0.2,1,0 --noise 0.1 --pieces 40 -o broken.glb",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
