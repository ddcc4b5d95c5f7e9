#include "rig/ops/ops.h"

#include "base/text.h"
#include "rig/ops/tool.h"

typedef struct options {
    sn_tool_options tool;
    sn_text_list controls;
    const char *attribute, *sets;
    int to;
    bool switches;
} options;

static const char *const sides[] = {"fk", "ik", "off", "on", NULL};

static const sn_option option_list[] = {
    {.name = "to",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(options, to),
     .choices = sides,
     .required = true,
     .help = "The controls that take over the pose. Off and on are for a switch other than IK."},
    {.name = "control",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, controls),
     .unit = "NAME",
     .help = "Only the limbs with a control of this name, pattern or set, and not all of them."},
    {.name = "attribute",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, attribute),
     .unit = "NAME",
     .initial = "ik",
     .help = "The switch."},
    {.name = "switch",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, switches),
     .initial = "true",
     .help = "Key the switch too."},
    SN_TOOL_OPTIONS,
    SN_SETS_OPTION(options, sets),
};

typedef struct matching {
    const options *given;
    sn_troupe troupe;
    sn_int_list *switches; /* for each puppet, its chosen attributes */
    int current;
} matching;

static void match_frame(void *self, const sn_rig_state *state, sn_ticks time) {
    const matching *work = self;
    const sn_int_list *switches = &work->switches[work->current];
    int side = work->given->to % 2;
    (void)time;
    sn_rig_find_matches(state);
    sn_hold_controls(state);
    for (int i = 0; i < switches->count; i++) {
        const sn_int_list *controls = &state->rig->attributes.items[switches->items[i]].matches[side];
        for (int k = 0; k < controls->count; k++)
            sn_rig_pin(state, controls->items[k], sn_rig_match(state, controls->items[k]));
        if (work->given->switches) sn_rig_set_attribute(state, switches->items[i], side);
    }
}

static bool match_take(void *self, sn_rekeying *job, sn_rekeyed *out, sn_error *err) {
    matching *work = job->self = self;
    job->change = match_frame;
    for (work->current = 0; work->current < work->troupe.count; work->current++)
        if (work->switches[work->current].count > 0 &&
            !sn_puppet_rekey(&work->troupe.items[work->current], job, out, err))
            return false;
    return true;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    matching work = {o};
    if (!sn_step_require_troupe(step, o->tool.rigs, &work.troupe, err)) return false;
    const bool *chosen = sn_mark_chosen(step, o->controls, o->sets, err);
    if (!chosen) return false;
    work.switches = SN_ARRAY(step->arena, sn_int_list, work.troupe.count);
    bool has_any = false;
    for (int p = 0; p < work.troupe.count; p++) {
        const sn_puppet *puppet = &work.troupe.items[p];
        for (int i = 0; i < puppet->rig->attributes.count; i++) {
            const sn_rig_attribute *attribute = &puppet->rig->attributes.items[i];
            if (sn_text_equal_folded(attribute->name, o->attribute) &&
                attribute->matches[0].count + attribute->matches[1].count > 0 &&
                (o->controls.count == 0 || sn_switch_is_chosen(puppet, attribute, chosen)))
                SN_PUSH(step->arena, work.switches[p], i);
        }
        has_any |= work.switches[p].count > 0;
    }
    if (!has_any)
        return sn_fail(err, SN_ERR_INPUT,
                       "no %scontrol belongs to a switch named \"%s\"; `sinew rig info` lists the attributes",
                       o->controls.count ? "chosen " : "", o->attribute);
    return sn_run_tool(step, &o->tool, &work.troupe, match_take, &work, true, err);
}

const sn_op sn_rig_match_op = {
    .name = "rig match",
    .summary = "Switch limbs between IK and FK without moving them",
    .help =
        "Puts the other set of controls on the present pose, and keys them and the switch. Frames outside the range "
        "stay as they are. A pole never flips, even on a straight or over-extended limb.",
    .example = "sinew rig match walk.fbx --control left_arm --to ik --range 10..40 -o walk.fbx\n"
               "sinew rig match walk.fbx --to fk -o walk.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = sn_describe_tool,
};
