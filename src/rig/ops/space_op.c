#include "rig/ops/ops.h"

#include "base/text.h"
#include "rig/ops/tool.h"

enum { MOST_NAMES = 12 };

typedef struct options {
    sn_tool_options tool;
    sn_text_list controls;
    const char *to, *attribute, *sets;
} options;

static const sn_option option_list[] = {
    {.name = "control",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, controls),
     .unit = "NAME",
     .required = true,
     .help = "The controls, by name, pattern or set. Those without spaces are passed over."},
    {.name = "to",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, to),
     .unit = "SPACE",
     .required = true,
     .help = "What they are to follow."},
    {.name = "attribute",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, attribute),
     .unit = "NAME",
     .initial = "space",
     .help = "The attribute that chooses it."},
    SN_TOOL_OPTIONS,
    SN_SETS_OPTION(options, sets),
};

typedef struct setting {
    int attribute, choice;
} setting;

typedef SN_LIST(setting) setting_list;

typedef struct switching {
    sn_troupe troupe;
    setting_list *settings; /* for each puppet */
} switching;

static void switch_frame(void *self, const sn_rig_state *state, sn_ticks time) {
    const setting_list *settings = self;
    (void)time;
    sn_hold_controls(state);
    for (int i = 0; i < settings->count; i++)
        sn_rig_set_attribute(state, settings->items[i].attribute, settings->items[i].choice);
}

static bool switch_take(void *self, sn_rekeying *job, sn_rekeyed *out, sn_error *err) {
    const switching *work = self;
    job->change = switch_frame;
    for (int p = 0; p < work->troupe.count; p++) {
        job->self = &work->settings[p];
        if (work->settings[p].count > 0 && !sn_puppet_rekey(&work->troupe.items[p], job, out, err)) return false;
    }
    return true;
}

static bool choose(sn_arena *arena, const options *o, const sn_puppet *puppet, const bool *chosen, setting_list *out,
                   sn_error *err) {
    for (int i = 0; i < puppet->rig->attributes.count; i++) {
        const sn_rig_attribute *attribute = &puppet->rig->attributes.items[i];
        const sn_text_list *choices = &attribute->choices;
        if (!chosen[puppet->parts[attribute->node].node] || !sn_text_equal_folded(attribute->name, o->attribute) ||
            choices->count == 0)
            continue;
        int choice = 0;
        while (choice < choices->count && !sn_text_equal_folded(choices->items[choice], o->to))
            choice++;
        if (choice == choices->count)
            return sn_fail(err, SN_ERR_INPUT, "%s has no space \"%s\"; it has %s",
                           puppet->rig->nodes.items[attribute->node].name, o->to,
                           sn_text_join(arena, choices->items, choices->count, MOST_NAMES));
        SN_PUSH(arena, *out, (setting){i, choice});
    }
    return true;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    switching work;
    if (!sn_step_require_troupe(step, o->tool.rigs, &work.troupe, err)) return false;
    const bool *chosen = sn_mark_chosen(step, o->controls, o->sets, err);
    if (!chosen) return false;
    work.settings = SN_ARRAY(step->arena, setting_list, work.troupe.count);
    bool has_any = false;
    for (int p = 0; p < work.troupe.count; p++) {
        if (!choose(step->arena, o, &work.troupe.items[p], chosen, &work.settings[p], err)) return false;
        has_any |= work.settings[p].count > 0;
    }
    if (!has_any)
        return sn_fail(err, SN_ERR_INPUT,
                       "no chosen control has the attribute \"%s\"; `sinew rig info` lists those that do",
                       o->attribute);
    return sn_run_tool(step, &o->tool, &work.troupe, switch_take, &work, true, err);
}

const sn_op sn_rig_space_op = {
    .name = "rig space",
    .summary = "Change what controls follow without moving them",
    .help =
        "Keys the new space, and the values that keep each control where it is. Frames outside the range stay as they "
        "are. A biped's set `followers` holds all that can follow the driver root: the COG, hands, feet and poles.",
    .example = "sinew rig space hang.fbx --control followers --to driver_root -o hang.fbx\n"
               "sinew rig space hang.fbx --control left_hand_ik --to chest --range 20.. -o hang.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = sn_describe_tool,
};
