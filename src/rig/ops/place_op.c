#include "rig/ops/ops.h"

#include "formats/document.h"
#include "rig/ops/tool.h"

typedef struct options {
    sn_tool_options tool;
    const char *control, *on, *sets;
    sn_numbers position;
    bool follow;
} options;

static const sn_option option_list[] = {
    {.name = "on",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, on),
     .unit = "NODE",
     .help = "Put it where this node is on the first frame of the range."},
    {.name = "follow",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, follow),
     .help = "Keep it on that node on every frame."},
    {.name = "position",
     .type = SN_OPTION_NUMBERS,
     .offset = offsetof(options, position),
     .unit = "metres",
     .least = -1e6,
     .most = 1e6,
     .help = "Put it at X,Y,Z, with Y up. With --on, this counts from the node."},
    {.name = "control",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, control),
     .unit = "NAME",
     .initial = "driver_root",
     .help = "The control to move."},
    SN_TOOL_OPTIONS,
    SN_SETS_OPTION(options, sets),
};

typedef struct placing {
    const options *given;
    const sn_puppet *puppet;
    int control, target; /* of the rig, and of the scene or SN_NONE */
    sn_sampler *sampler;
    sn_affine *world;
    bool has_sampled;
} placing;

static void place_frame(void *self, const sn_rig_state *state, sn_ticks time) {
    placing *work = self;
    const sn_numbers *offset = &work->given->position;
    sn_affine pin = *sn_rig_world(state, work->control);
    pin.origin = offset->count ? sn_v3(offset->values[0], offset->values[1], offset->values[2]) : sn_v3(0, 0, 0);
    if (work->target != SN_NONE) {
        if (work->given->follow || !work->has_sampled) sn_sampler_world(work->sampler, time, work->world);
        work->has_sampled = true;
        pin.origin = sn_v3_add(pin.origin, sn_affine_point(&work->puppet->to_rig, work->world[work->target].origin));
    }
    sn_hold_controls(state);
    sn_rig_pin(state, work->control, &pin);
}

static bool place_take(void *self, sn_rekeying *job, sn_rekeyed *out, sn_error *err) {
    placing *work = job->self = self;
    sn_scene *scene = work->puppet->scene;
    job->change = place_frame;
    work->sampler = sn_sampler_new(scene->arena, scene, job->take);
    work->has_sampled = false;
    return sn_puppet_rekey(work->puppet, job, out, err);
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    const sn_scene *scene = step->document->scene;
    sn_troupe troupe;
    if (o->position.count != 3 && (o->position.count > 0 || !o->on))
        return sn_fail(err, SN_ERR_USAGE, "give --on NODE, or --position X,Y,Z");
    if (o->follow && !o->on) return sn_fail(err, SN_ERR_USAGE, "--follow needs --on");
    if (!sn_step_require_troupe(step, o->tool.rigs, &troupe, err)) return false;
    int node = sn_choose_node(step, scene, o->control, o->sets, err);
    if (node == SN_NONE) return false;
    placing work = {o, .target = o->on ? sn_choose_node(step, scene, o->on, o->sets, err) : SN_NONE};
    if (o->on && work.target == SN_NONE) return false;
    for (const sn_puppet *puppet = troupe.items; puppet && puppet < troupe.items + troupe.count; puppet++) {
        for (int i = 0; i < puppet->rig->nodes.count; i++) {
            bool can_move =
                puppet->parts[i].frame != SN_NONE && !(puppet->rig->nodes.items[i].locks & SN_LOCK_TRANSLATE);
            if (puppet->parts[i].node != node || !can_move) continue;
            work.puppet = puppet;
            work.control = i;
        }
    }
    if (!work.puppet)
        return sn_fail(err, SN_ERR_INPUT, "%s is not a control that can move", scene->nodes.items[node].name);
    work.world = SN_ARRAY(step->arena, sn_affine, scene->nodes.count);
    return sn_run_tool(step, &o->tool, &troupe, place_take, &work, true, err);
}

const sn_op sn_rig_place_op = {
    .name = "rig place",
    .summary = "Move the driver root without moving what follows it",
    .help = "Puts a pivot where the body is to turn about, and keys every control that follows it so that it stays.",
    .example = "sinew rig place hang.fbx --on left_hand_ik -o hang.fbx\n"
               "sinew rig place hang.fbx --position 0,2.4,0 --range 30..60 -o hang.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = sn_describe_tool,
};
