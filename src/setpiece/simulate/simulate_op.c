#include "setpiece/simulate/simulate_op.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/document.h"
#include "setpiece/simulate/baking.h"
#include "setpiece/simulate/bonds.h"
#include "setpiece/simulate/pieces.h"
#include "setpiece/simulate/rigging.h"

#include <string.h>

#define USUAL_TAKE "Action_Collapse"
#define PATIENCE 20  /* seconds to wait for rest */
#define SHAPING 0.15 /* of the work */

/* Exporters write an empty take into a static model. It becomes ours, so that the result is the first. */
static sn_take *choose_take(sn_scene *scene, const char *name) {
    for (int i = 0; i < scene->takes.count; i++) {
        sn_take *take = &scene->takes.items[i];
        if (name ? sn_text_equal_folded(take->name, name) : sn_take_has_tracks(take)) return take;
    }
    name = name ? sn_text_copy(scene->arena, name, strlen(name)) : USUAL_TAKE;
    for (int i = 0; i < scene->takes.count; i++) {
        sn_take *take = &scene->takes.items[i];
        if (sn_take_has_tracks(take) || (scene->takes.count > 1 && !sn_text_equal(take->name, name))) continue;
        take->name = name;
        return take;
    }
    return sn_scene_add_take(scene, name, 0, 0);
}

static bool set_clock(sn_sim_stage *stage, sn_sim_model *model, sn_frames *frames, sn_error *err) {
    const sn_simulate_options *general = &stage->setup->general;
    sn_take *take = stage->take;
    sn_rate rate = stage->scene->rate;
    sn_ticks least = sn_take_has_tracks(take) ? take->stop - take->start : 0;
    sn_ticks most = SN_MAX(least, sn_seconds_to_ticks(PATIENCE));
    if (general->duration.text) {
        if (!sn_time_resolve(&general->duration, NULL, rate, &most, err)) return false;
        least = most;
    }
    double frame_count = round(sn_ticks_to_frames(rate, most)) + 1;
    if (frame_count < 2) return sn_fail(err, SN_ERR_USAGE, "the duration must be at least one frame");
    if (sn_ticks_to_seconds(most) > SN_MAX_SIMULATED_SECONDS ||
        frame_count * stage->tree.count > SN_MAX_SIMULATED_POSES)
        return sn_fail(err, SN_ERR_LIMIT,
                       "a simulation may last %d seconds, and its frames times the scene's nodes may be %d; shorten "
                       "--duration",
                       SN_MAX_SIMULATED_SECONDS, SN_MAX_SIMULATED_POSES);
    take->stop = take->start + most;
    if (!sn_take_frames(stage->scene->arena, take, rate, frames, err)) return false;
    model->frame_seconds = 1 / sn_rate_fps(rate);
    model->steps_in_frame = SN_MAX(1, (int)ceil(general->steps * model->frame_seconds - 0.01));
    model->least_frames = (int)round(sn_ticks_to_frames(rate, least)) + 1;
    model->most_frames = frames->count;
    return true;
}

static void report(const sn_sim_stage *stage, const sn_sim_model *model, const sn_collapse *record, int moved) {
    int pieces = 0, obstacles = 0, broken = 0;
    double mass = 0;
    for (int i = 0; i < model->pieces.count; i++) {
        const sn_sim_piece *piece = &model->pieces.items[i];
        pieces += !piece->is_obstacle;
        obstacles += piece->is_obstacle && piece->node != SN_NONE;
        mass += piece->is_obstacle ? 0 : piece->mass.mass;
    }
    for (int i = 0; i < model->bonds.count; i++)
        broken += model->bonds.items[i].is_broken;
    double seconds = sn_ticks_to_seconds(stage->take->stop - stage->take->start);
    json_t *events = sn_sim_tag_events(stage, model, record);
    json_object_update_new(stage->step->result,
                           json_pack("{so si so sb si si so si si si so}", "take", sn_json_text(stage->take->name),
                                     "frames", record->frames.count, "seconds",
                                     sn_json_number(round(seconds * 1000) / 1000), "at_rest", record->is_at_rest,
                                     "pieces", pieces, "moved", moved, "kilograms",
                                     sn_json_number(round(mass * 1000) / 1000), "obstacles", obstacles, "bonds",
                                     model->bonds.count, "broken", broken, "events", events));
    if (moved == 0)
        sn_notes_add(stage->step->notes, SN_NOTE_WARNING, "nothing moves; see --blast, --release and --strength");
    if (!record->is_at_rest && !stage->setup->general.duration.text)
        sn_notes_add(stage->step->notes, SN_NOTE_WARNING, "pieces still move when the take ends; see --duration");
}

static bool run(sn_step *step, const void *options, sn_error *err) {
    sn_scene *scene = step->document->scene;
    sn_sim_setup setup;
    if (!sn_sim_read_setup(step, options, &setup, err)) return false;
    sn_sim_stage stage = {step, scene, &setup, choose_take(scene, setup.general.take),
                          sn_hierarchy_of(step->arena, scene)};
    sn_sim_model model = {.gravity = sn_v3(0, -setup.general.gravity, 0)};
    sn_frames frames;
    if (!set_clock(&stage, &model, &frames, err)) return false;
    sn_frames keyed = {frames.times, sn_take_has_tracks(stage.take) ? frames.count : 1};
    stage.keyed = sn_poses_sample(step->arena, scene, stage.take, keyed, NULL);
    if (!sn_sim_cast(&stage, err) || !sn_sim_add_pieces(&stage, &model, SHAPING, err) ||
        !sn_sim_add_joints(&stage, &model, err))
        return false;
    sn_sim_find_bonds(step->arena, &model);
    sn_collapse record;
    if (!sn_sim_add_blasts(&stage, &model, err) || !sn_simulate(step, &model, SHAPING, &record, err)) return false;
    stage.take->stop = frames.times[record.frames.count - 1];
    int moved = sn_sim_key_pieces(&stage, &model, &record, frames, err);
    if (moved == SN_NONE) return false;
    report(&stage, &model, &record, moved);
    return true;
}

static int count_of(const json_t *result, const char *key) {
    return (int)json_integer_value(json_object_get(result, key));
}

static void describe(const json_t *result, sn_buffer *out) {
    sn_buffer_format(
        out, "%s: %d frames, ending %s\n%d of %d pieces move, and %d of %d bonds break\n",
        sn_text_printable(out->arena, json_string_value(json_object_get(result, "take"))), count_of(result, "frames"),
        json_is_true(json_object_get(result, "at_rest")) ? "at rest" : "in motion", count_of(result, "moved"),
        count_of(result, "pieces"), count_of(result, "broken"), count_of(result, "bonds"));
    const json_t *events = json_object_get(result, "events");
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        const char *node = json_string_value(json_object_get(event, "node"));
        sn_buffer_add_text(out, "  ");
        sn_buffer_add_fixed(out, json_number_value(json_object_get(event, "time")), 2);
        sn_buffer_format(out, " s  %s%s%s\n", json_string_value(json_object_get(event, "name")), node ? "  " : "",
                         node ? sn_text_printable(out->arena, node) : "");
    }
}

const sn_op sn_simulate_op = {
    .name = "simulate",
    .summary = "Let pieces fall, break and settle, and bake that to keys",
    .help = "The pieces that fracture made hold together, and stand still until a blast, a blow or a release breaks "
            "them. Other meshes are obstacles, and those with keys push the pieces. If nothing is set to happen, a "
            "blast goes off at the foot of the pieces. Blasts, breaks and big impacts become events.\n"
            "Places are in metres with Y up, whatever the file's own units and axes.",
    .example = "sinew simulate tower_pieces.fbx -o tower_falls.fbx\n"
               "sinew simulate wall.fbx --blast 0,1,-0.5 --blast-radius 1.5 --blast-time 0.5s -o breach.fbx\n"
               "sinew simulate yard.fbx --setup wrecking_ball.json -o wrecked.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = sn_simulate_option_list,
    .option_count = SN_SIMULATE_OPTION_COUNT,
    .options_size = sizeof(sn_simulate_options),
    .run = run,
    .describe = describe,
};
