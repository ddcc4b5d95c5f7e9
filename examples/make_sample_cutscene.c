/* Writes a cutscene as a vendor would deliver it: an FBX file and a manifest for each shot, and the scene's manifest.
 * One rig plays every role, a role's namespace changes between shots, and each shot has frame numbers of its own. */
#include "base/json.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "formats/document.h"
#include "motion/retarget/retarget.h"
#include "rig/puppet/luggage.h"
#include "samples/samples.h"
#include "takes/timing.h"

#include <stdio.h>
#include <stdlib.h>

enum { FPS = 30, MOTIONS = 3, USUAL_SHOTS = 4, USUAL_FRAMES = 40, USUAL_ROLES = 2, MOST_SHOTS = 800 };

static const char *const ROLES[] = {"hero", "guard", "pilot", "medic", "scout", "cook"};
static const char CRATE[] = "crate_rig:crate_PropCTRL";
static const double LANE = 110; /* centimetres between characters */

typedef struct delivery {
    sn_arena *arena;
    const char *folder;
    int shot_count, frame_count, role_count;
    bool is_crowded; /* every role is in every shot */
    sn_scene *mannequin;
    sn_scene *acted; /* the mannequin with a take for each motion */
    int hips;
} delivery;

static bool act(delivery *d, sn_error *err) {
    d->mannequin = sample_mannequin(d->arena);
    d->acted = sn_scene_clone(d->arena, d->mannequin);
    sn_character actor, character;
    if (!sn_characterize_posed(d->arena, d->mannequin, NULL, NULL, NULL, &character, err)) return false;
    d->hips = character.joints.hips;
    for (int motion = 0; motion < MOTIONS; motion++) {
        sn_scene *clip = sample_actor(d->arena, motion, FPS, d->frame_count).scene;
        if (!sn_characterize_posed(d->arena, clip, NULL, NULL, NULL, &actor, err)) return false;
        sn_retarget_settings settings = {.travel = SN_TRAVEL_ON_HIPS};
        sn_retarget_plan plan = sn_plan_retarget(d->arena, sn_skeleton_of(d->arena, clip, &actor),
                                                 sn_skeleton_of(d->arena, d->acted, &character), &settings);
        sn_retarget_report report;
        if (!sn_retarget_take(&plan, clip->takes.items, (sn_driven_parts){0}, d->acted, &report, err)) return false;
    }
    return true;
}

static void add_character(const delivery *d, sn_scene *shot, const char *rig, int role, int motion) {
    sn_arena *arena = shot->arena;
    int top = sn_scene_add_node(shot, sn_text_format(arena, "%s:Reference", rig), SN_NONE, SN_NODE_PLAIN);
    shot->nodes.items[top].transform.translation.x = LANE * (role - 0.5 * (d->role_count - 1));
    sn_hang_scene(shot, d->mannequin, top, sn_text_format(arena, "%s:", rig), NULL);
    const sn_layer *acted = d->acted->takes.items[motion].layers.items;
    sn_take *take = shot->takes.items;
    for (int i = 0; i < acted->tracks.count; i++) {
        sn_track track = acted->tracks.items[i];
        track.node += top + 1;
        SN_PUSH(arena, take->layers.items[0].tracks, track);
    }
    SN_PUSH(arena, take->events, (sn_event){"Line", top + 1 + d->hips, take->stop / 3});
}

/* Eases from one value to the other over the whole take. */
static const sn_curve *ease(const sn_scene *shot, double from, double to) {
    const sn_segment flat = {SN_CUBIC, 0, 0, SN_EVEN_WEIGHT, SN_EVEN_WEIGHT};
    sn_curve curve = {2, SN_COPY(shot->arena, sn_ticks, ((sn_ticks[]){0, shot->takes.items[0].stop}), 2),
                      SN_COPY(shot->arena, double, ((double[]){from, to}), 2),
                      SN_COPY(shot->arena, sn_segment, ((sn_segment[]){flat, flat}), 2)};
    return SN_COPY(shot->arena, sn_curve, &curve, 1);
}

static void add_crate(sn_scene *shot, int index) {
    static const float points[] = {-25, 0, -25, 25, 0, -25, 25, 50, -25, -25, 50, -25,
                                   -25, 0, 25,  25, 0, 25,  25, 50, 25,  -25, 50, 25};
    static const int corners[] = {0, 3, 2, 1, 4, 5, 6, 7, 0, 1, 5, 4, 3, 7, 6, 2, 0, 4, 7, 3, 1, 2, 6, 5};
    static const int starts[] = {0, 4, 8, 12, 16, 20, 24};
    static const sn_mesh box = {"crate", 0, 8, 24, 6, points, corners, starts};
    int node = sn_scene_add_node(shot, CRATE, SN_NONE, SN_NODE_PLAIN);
    shot->nodes.items[node].mesh = &box;
    shot->nodes.items[node].transform.translation = sn_v3(-150, 0, 60 + index);
    sn_track turn = {node, SN_CHANNEL_EULER, .curves = {NULL, ease(shot, 0, 40)}};
    SN_PUSH(shot->arena, shot->takes.items[0].layers.items[0].tracks, turn);
}

static void add_camera(sn_scene *shot, const char *number, int index) {
    static const sn_camera lens = {0, {{0, 0, 0, 1}}, 28, 36, 20.25, 10, 10000};
    int node = sn_scene_add_node(shot, sn_text_format(shot->arena, "cam_%s", number), SN_NONE, SN_NODE_PLAIN);
    double bearing = 25.0 * (index % 4) - 35, x = 600 * sin(bearing * SN_RADIANS);
    sn_vec3 place = sn_v3(x, 150, 100 + 600 * cos(bearing * SN_RADIANS));
    shot->nodes.items[node].camera = &lens;
    shot->nodes.items[node].transform.translation = place;
    shot->nodes.items[node].transform.rotation = sn_v3(-6, bearing, 0);
    sn_layer *layer = shot->takes.items[0].layers.items;
    SN_PUSH(shot->arena, layer->tracks,
            (sn_track){node, SN_CHANNEL_TRANSLATION, 0, {ease(shot, x, x + 40)}, {x, place.y, place.z}});
    SN_PUSH(shot->arena, layer->tracks, (sn_track){node, SN_CHANNEL_LENS, 0, {ease(shot, 28, 35 + index % 4)}});
}

static bool write_manifest(sn_arena *arena, const delivery *d, const char *name, json_t *manifest, sn_error *err) {
    sn_buffer text = {.arena = arena};
    sn_json_write(&text, sn_json_own(arena, manifest), true);
    sn_file file = {sn_text_format(arena, "%s/scene_data/%s.json", d->folder, name), sn_buffer_bytes(&text)};
    return sn_files_write(arena, &file, 1, err);
}

/* Of each four shots, the hero is in the first three and the others in the last two; in the last, the second role
 * takes over the hero's namespace. */
static bool write_shot(sn_arena *arena, const delivery *d, int index, const char *number, sn_error *err) {
    static const int starts[] = {101, 161, 40, 1276};
    const char *name = sn_text_format(arena, "shot_%s", number);
    int turn = index % 4, start = starts[turn];
    sn_scene *shot = sn_scene_new(arena);
    shot->space = d->mannequin->space;
    sn_scene_add_take(shot, name, 0, sn_frame_to_ticks(shot->rate, d->frame_count - 1));
    json_t *characters = json_object(), *props = json_object();
    for (int role = 0, present = 0; role < d->role_count; role++) {
        if (!d->is_crowded && (role == 0 ? turn == 3 : turn < 2)) continue;
        const char *rig = present++ ? sn_text_format(arena, "mannequin_rig%d", present - 1) : "mannequin_rig";
        add_character(d, shot, rig, role, (index + role) % MOTIONS);
        json_object_set_new(characters, rig, json_string(ROLES[role]));
    }
    if (index % 2 == 0) {
        add_crate(shot, index);
        json_object_set_new(props, CRATE, json_string("crate"));
    }
    add_camera(shot, number, index);
    SN_PUSH(arena, shot->takes.items[0].events, (sn_event){"Music", SN_NONE, shot->takes.items[0].stop / 2});
    sn_take_shift(arena, shot->takes.items, sn_frame_to_ticks(shot->rate, start));

    json_t *manifest =
        json_pack("{ss ss ss si si so so s{} s{}}", "campaign", "sample", "scene", "patrol", "shot", number,
                  "start_frame", start, "end_frame", start + d->frame_count - 1, "character_tags", characters,
                  "rigid_object_tags", props, "vehicle_tags", "weapon_tags");
    sn_write_options options = sn_write_defaults();
    sn_file_list files = {0};
    return write_manifest(arena, d, name, manifest, err) &&
           sn_document_encode(arena, sn_document_wrap(arena, shot), sn_text_format(arena, "%s/%s.fbx", d->folder, name),
                              &options, NULL, &files, err) &&
           sn_files_write(arena, files.items, files.count, err);
}

static bool write_delivery(void *context, sn_error *err) {
    delivery *d = context;
    if (!act(d, err)) return false;
    json_t *shots = sn_json_own(d->arena, json_array()), *roles = sn_json_own(d->arena, json_array());
    for (int index = 0; index < d->shot_count; index++) {
        sn_arena *scratch = sn_arena_child(d->arena);
        const char *number = sn_text_format(scratch, "%d", 1010 + 10 * index + 5 * (index % 2));
        if (!write_shot(scratch, d, index, number, err)) return false;
        json_array_append_new(shots, json_string(number));
        sn_arena_free(scratch);
    }
    for (int role = 0; role < d->role_count; role++)
        json_array_append_new(roles, json_string(ROLES[role]));
    json_t *manifest = json_pack("{ss ss sO s{ss} sO s[] s[]}", "campaign", "sample", "scene", "patrol", "characters",
                                 roles, "rigid_object_tags", CRATE, "crate", "shots", shots, "vehicles", "weapons");
    return write_manifest(d->arena, d, "patrol", manifest, err);
}

static int number_from(const char *text, int least, int most) {
    long number = strtol(text, NULL, 10);
    return number >= least && number <= most ? (int)number : 0;
}

int main(int argc, char **argv) {
    delivery d = {.shot_count = USUAL_SHOTS, .frame_count = USUAL_FRAMES, .role_count = USUAL_ROLES};
    if (argc == 3) d.frame_count = number_from(argv[2], 2, SN_MAX_FRAMES);
    if (argc == 5)
        d = (delivery){.shot_count = number_from(argv[2], 1, MOST_SHOTS),
                       .frame_count = number_from(argv[3], 2, SN_MAX_FRAMES),
                       .role_count = number_from(argv[4], 1, SN_COUNT(ROLES)),
                       .is_crowded = true};
    if ((argc != 2 && argc != 3 && argc != 5) || argv[1][0] == '-' || !d.shot_count || !d.frame_count ||
        !d.role_count) {
        fputs("usage: make_sample_cutscene FOLDER [FRAMES_IN_EACH | SHOTS FRAMES_IN_EACH CHARACTERS_IN_EACH]\n",
              stderr);
        return 2;
    }
    d.arena = sn_arena_root(SN_MAX_MEMORY);
    d.folder = argv[1];
    sn_error err = {.message = "out of memory"};
    bool written = d.arena && sn_arena_guard(d.arena, write_delivery, &d, &err);
    if (!written) fprintf(stderr, "make_sample_cutscene: %s\n", err.message);
    if (d.arena) sn_arena_free(d.arena);
    return written ? 0 : 1;
}
