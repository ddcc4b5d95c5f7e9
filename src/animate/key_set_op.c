#include "animate/ops.h"

#include "animate/keys.h"
#include "animate/moments.h"
#include "animate/shapes.h"
#include "base/text.h"
#include "formats/document.h"

#include <string.h>

typedef struct options {
    sn_knob_choice choice;
    sn_text_list values, takes, rigs;
    sn_when when;
    const char *layer;
    int shape, every;
    bool relative, extend;
} options;

static const sn_option option_list[] = {
    SN_KNOB_OPTIONS(options, choice, true),
    {.name = "value",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, values),
     .unit = "CHANNEL=VALUE",
     .help = "What to key, such as rotate=0,90,0 or translate.y=12 or smile=0.5. Lengths are in the file's units."},
    {.name = "relative",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, relative),
     .help = "Add the values to those that show now."},
    SN_WHEN_OPTIONS(options, when, "Set one key here.", "Show the values over these frames, and change no other."),
    {.name = "every",
     .type = SN_OPTION_INT,
     .offset = offsetof(options, every),
     .unit = "frames",
     .least = 1,
     .most = 1e6,
     .help = "Set single keys this far apart over the range."},
    SN_SHAPE_OPTION(options, shape),
    SN_LAYER_OPTION(options, layer),
    {.name = "extend",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, extend),
     .help = "Lengthen the take if the keys lie outside it."},
    SN_TAKE_OPTION(options, takes),
    SN_RIG_FILES_OPTION(options, rigs),
};

/* What was typed for one knob. */
typedef struct setting {
    sn_knob knob;
    unsigned given; /* a bit for each component */
    sn_vec3 value;
} setting;

typedef struct keying {
    const options *o;
    SN_LIST(setting) settings;
} keying;

static bool read_value(sn_arena *arena, setting *s, unsigned parts, const char *text, sn_error *err) {
    sn_text_list fields = {0};
    for (const char *at = text, *end = text; *end || at == text; at = end + 1) {
        end = at + strcspn(at, ",");
        SN_PUSH(arena, fields, sn_text_copy(arena, at, (size_t)(end - at)));
    }
    int wanted = parts ? 1 : s->knob.width;
    if (fields.count != wanted && !(fields.count == 1 && s->knob.channel == SN_CHANNEL_SCALE))
        return sn_fail(err, SN_ERR_USAGE, "%s takes %s, not \"%s\"", s->knob.name,
                       wanted == 1 ? "one number there" : "three numbers, as in 0,90,0", text);
    for (int part = 0; part < s->knob.width; part++) {
        if (parts && !(parts & 1U << part)) continue;
        if (!sn_knob_read_number(arena, &s->knob, fields.items[fields.count > 1 ? part : 0], &s->value.at[part], err))
            return false;
        s->given |= 1U << part;
    }
    return true;
}

static bool read_settings(const sn_desk *desk, keying *work, sn_error *err) {
    sn_arena *arena = desk->step->arena;
    const options *o = work->o;
    sn_knob_choice choice = o->choice;
    bool holds_all = !o->values.count && !choice.channels.count && !choice.groups.count && !choice.only_attributes;
    int first_value = choice.channels.count;
    SN_UNSHARE(arena, choice.channels);
    for (int index = 0; index < o->values.count; index++) {
        const char *typed = o->values.items[index], *equals = strrchr(typed, '=');
        if (!equals) return sn_fail(err, SN_ERR_USAGE, "\"%s\" must be CHANNEL=VALUE, as in rotate.y=90", typed);
        SN_PUSH(arena, choice.channels, sn_text_copy(arena, typed, (size_t)(equals - typed)));
    }
    sn_knob_list knobs;
    if (!sn_choose_knobs(desk, &choice, &knobs, err)) return false;
    for (int at = 0; at < knobs.count; at++) {
        setting s = {knobs.items[at]};
        for (int index = 0; index < o->values.count; index++) {
            unsigned parts;
            if (sn_knob_fits(arena, &s.knob, choice.channels.items[first_value + index], &parts) &&
                !read_value(arena, &s, parts, strrchr(o->values.items[index], '=') + 1, err))
                return sn_fail_in(err, "%s", desk->labels[s.knob.node]);
        }
        if (!holds_all || s.knob.channel != SN_CHANNEL_VISIBILITY) SN_PUSH(arena, work->settings, s);
    }
    return true;
}

static bool uses_angles(const setting *s) {
    return s->knob.channel == SN_CHANNEL_EULER && (s->given || s->knob.parts);
}

static bool change(const sn_desk *desk, const setting *s, bool relative, sn_vec3 *value, sn_error *err) {
    for (int part = 0; part < s->knob.width; part++)
        if (s->given & 1U << part) value->at[part] = s->value.at[part] + (relative ? value->at[part] : 0);
    const sn_rig_attribute *attribute = s->knob.attribute;
    if (!attribute || (value->x >= attribute->least && value->x <= attribute->most)) return true;
    return sn_fail(err, SN_ERR_INPUT, "%s.%s cannot be %.10g; its rig allows %.10g to %.10g",
                   desk->labels[s->knob.node], s->knob.name, value->x, attribute->least, attribute->most);
}

static bool key_take(sn_sitting *sitting, void *context, sn_error *err) {
    const keying *work = context;
    const options *o = work->o;
    sn_scene *scene = sitting->desk->scene;
    sn_frames frames;
    if (!sn_when_frames(sitting->scratch, &o->when, sitting->take, scene->rate, o->extend, SN_MAX(o->every, 1), &frames,
                        err))
        return false;
    sn_keyer *keyer = sn_keyer_new(sitting->scratch, scene, sitting->take, sitting->layer);
    for (int index = 0; index < work->settings.count; index++)
        if (uses_angles(&work->settings.items[index]))
            sn_keyer_use_angles(keyer, work->settings.items[index].knob.node);
    sn_sampler *sampler = sn_sampler_new(sitting->scratch, scene, sitting->take);
    sn_knob_runs runs = {0};
    for (int index = 0; index < work->settings.count; index++) {
        const setting *s = &work->settings.items[index];
        sn_knob_run run = sn_knob_sample(sitting->scratch, sampler, &s->knob, frames, uses_angles(s));
        for (int frame = 0; s->given && frame < frames.count; frame++)
            if (!change(sitting->desk, s, o->relative, &run.values[frame], err)) return false;
        SN_PUSH(sitting->scratch, runs, run);
    }
    bool inserts = o->when.frame.text || o->every != SN_NONE || o->values.count == 0;
    return sn_sitting_key(sitting, runs, frames, sn_shape_from_option(o->shape), inserts, err);
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    keying work = {given};
    sn_desk desk;
    if (!work.o->when.frame.text && !work.o->when.range.text)
        return sn_fail(err, SN_ERR_USAGE, "say when, with --at or --range; start..end is the whole take");
    sn_require_take(step->document->scene);
    return sn_desk_open(step, work.o->rigs, &desk, err) && read_settings(&desk, &work, err) &&
           sn_desk_each_take(&desk, work.o->takes, work.o->layer, key_take, &work, err);
}

const sn_op sn_key_set_op = {
    .name = "key set",
    .summary = "Set keys on controls, joints, attributes or blend shapes",
    .help =
        "A value is what the take is to show with all of its layers, so the keys on a layer make up the difference. A "
        "channel without a value is keyed as it stands, which holds the pose and keeps the curve's shape.\n"
        "With --at the curve runs from its other keys to the new one. With --range the keys within are replaced, "
        "and every frame outside stays as it was.",
    .example = "sinew key set shot.fbx --node Head --at 20 --value rotate.y=35 --layer Polish -o shot.fbx\n"
               "sinew key set shot.fbx --node @arms --at 10 -o shot.fbx\n"
               "sinew key set shot.fbx --node Hips --range 10..40 --value translate.y=-5 --relative -o shot.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = sn_describe_keying,
};
