#include "rig/ops/ops.h"

#include "base/text.h"
#include "rig/ops/tool.h"

typedef struct options {
    sn_tool_options tool;
    const char *group, *name, *prop;
} options;

static const sn_option option_list[] = {
    {.name = "name",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, name),
     .unit = "NAME",
     .initial = "Wind",
     .help = "The new layer's name. One that is taken gets a number."},
    {.name = "group",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, group),
     .unit = "NAME",
     .initial = "wind",
     .help = "The group of attributes that make the effect. The rig's set of that name gets the keys."},
    {.name = "prop",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, prop),
     .unit = "NAMESPACE",
     .help = "Only this prop, and not every rig that has the group."},
    {.name = "range",
     .type = SN_OPTION_RANGE,
     .offset = offsetof(options, tool.range),
     .help = "Only these frames, and not the whole take."},
    SN_TAKE_OPTION(options, tool.takes),
    SN_RIG_FILES_OPTION(options, tool.rigs),
};

/* One rig's effect. */
typedef struct effect {
    const sn_puppet *puppet;
    const sn_int_list *controls;
    sn_int_list attributes, switches; /* the second let those controls through */
} effect;

typedef struct baking {
    sn_step *step;
    const options *options;
    SN_LIST(effect) effects;
} baking;

static void calm(void *self, const sn_rig_state *state, sn_ticks time) {
    const effect *wind = self;
    (void)time;
    for (int i = 0; i < wind->attributes.count; i++)
        sn_rig_set_attribute(state, wind->attributes.items[i],
                             state->rig->attributes.items[wind->attributes.items[i]].initial);
    for (int i = 0; i < wind->switches.count; i++)
        sn_rig_set_attribute(state, wind->switches.items[i], 1);
}

static void hold_and_calm(void *self, const sn_rig_state *state, sn_ticks time) {
    const effect *wind = self;
    sn_rig_find_matches(state);
    for (int i = 0; i < wind->controls->count; i++) {
        int control = wind->controls->items[i];
        const sn_affine *match = sn_rig_match(state, control);
        sn_rig_pin(state, control, match ? match : sn_rig_world(state, control));
    }
    calm(self, state, time);
}

static const char *unused_name(sn_arena *arena, const sn_take *take, const char *wanted) {
    const char *name = wanted;
    for (int layer = 0, number = 1; layer < take->layers.count; layer++) {
        if (!sn_text_equal_folded(take->layers.items[layer].name, name)) continue;
        name = sn_text_format(arena, "%s %d", wanted, ++number);
        layer = -1;
    }
    return name;
}

static void drop_attribute_tracks(sn_layer *layer) {
    int kept = 0;
    for (int i = 0; i < layer->tracks.count; i++)
        if (layer->tracks.items[i].channel != SN_CHANNEL_PROPERTY) layer->tracks.items[kept++] = layer->tracks.items[i];
    layer->tracks.count = kept;
}

/* The attributes are calmed on the first layer. On the new one, muting it would bring the live effect back, and its
 * weight would only trade one for the other. */
static bool bake_take(void *self, sn_rekeying *job, sn_rekeyed *out, sn_error *err) {
    baking *work = self;
    sn_arena *arena = work->effects.items[0].puppet->scene->arena;
    sn_take *take = job->take;
    sn_take_add_layer(arena, take, unused_name(arena, take, work->options->name));
    for (effect *wind = work->effects.items; wind && wind < work->effects.items + work->effects.count; wind++) {
        sn_rekeyed attributes = {0};
        if (!sn_puppet_rekey(wind->puppet, &(sn_rekeying){take, take->layers.count - 1, job->span, hold_and_calm, wind},
                             out, err))
            return false;
        drop_attribute_tracks(SN_LAST(take->layers));
        if (!sn_puppet_rekey(wind->puppet, &(sn_rekeying){take, 0, job->span, calm, wind}, &attributes, err))
            return false;
    }
    if (SN_LAST(take->layers)->tracks.count > 0) return true;
    take->layers.count--;
    sn_notes_add(work->step->notes, SN_NOTE_WARNING, "take \"%s\" has no live %s to bake", take->name,
                 work->options->group);
    return true;
}

static bool lets_through(const sn_rig_attribute *attribute, const bool *is_keyed) {
    for (int i = 0; i < attribute->matches[1].count; i++)
        if (is_keyed[attribute->matches[1].items[i]]) return true;
    return false;
}

static void find_effect(sn_arena *arena, const sn_puppet *puppet, baking *work) {
    const sn_rig *rig = puppet->rig;
    effect wind = {puppet};
    for (int i = 0; i < rig->sets.count; i++)
        if (sn_text_equal_folded(rig->sets.items[i].name, work->options->group))
            wind.controls = &rig->sets.items[i].nodes;
    bool *is_keyed = SN_ARRAY(arena, bool, rig->nodes.count);
    for (int i = 0; wind.controls && i < wind.controls->count; i++) {
        if (rig->nodes.items[wind.controls->items[i]].kind == SN_RIG_JOINT) return;
        is_keyed[wind.controls->items[i]] = true;
    }
    for (int i = 0; i < rig->attributes.count; i++) {
        const sn_rig_attribute *attribute = &rig->attributes.items[i];
        if (attribute->group && sn_text_equal_folded(attribute->group, work->options->group))
            SN_PUSH(arena, wind.attributes, i);
        if (lets_through(attribute, is_keyed)) SN_PUSH(arena, wind.switches, i);
    }
    if (wind.controls && wind.attributes.count > 0) SN_PUSH(arena, work->effects, wind);
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_troupe troupe;
    if (!sn_step_require_troupe(step, o->tool.rigs, &troupe, err)) return false;
    const sn_puppet *only = o->prop ? sn_choose_prop(step->arena, &troupe, o->prop, err) : NULL;
    if (o->prop && !only) return false;
    baking work = {step, o};
    for (int i = 0; i < troupe.count; i++)
        if (!only || only == &troupe.items[i]) find_effect(step->arena, &troupe.items[i], &work);
    if (work.effects.count == 0)
        return sn_fail(err, SN_ERR_INPUT,
                       "no rig here has both attributes in the group \"%s\" and a set of controls of that name",
                       o->group);
    return sn_run_tool(step, &o->tool, &troupe, bake_take, &work, true, err);
}

const sn_op sn_rig_bake_wind_op = {
    .name = "rig bake-wind",
    .summary = "Turn a prop's live wind and noise into keys on a new layer",
    .help = "The joints move exactly as before, but the motion is now on the control of each joint, and the wind "
            "attributes are back at their defaults. Set them again and bake again to stack another wind. A layer's "
            "weight scales its wind.",
    .example = "sinew rig bake-wind glide.fbx -o glide.fbx\n"
               "sinew rig bake-wind glide.fbx --name Gust --range 40..70 -o glide.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = sn_describe_tool,
};
