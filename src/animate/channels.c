#include "animate/channels.h"

#include "base/number.h"
#include "base/text.h"
#include "base/wildcard.h"

#include <string.h>

enum { MOST_NAMES_LISTED = 24 };

static const char *morph_name(const sn_morph *morph) {
    const char *name = morph->name, *dot = strrchr(name, '.');
    /* FBX puts the deformer's name in front, as in blendShape1.smile. Blender numbers its copies: smile.001. */
    if (dot && dot[1] && !sn_ascii_is_digit(dot[1]) && strlen(dot) > 2) name = dot + 1;
    return sn_name_without_namespace(name);
}

sn_knob_list sn_bare_knobs(sn_arena *arena, const sn_scene *scene, int index) {
    const sn_node *node = &scene->nodes.items[index];
    sn_knob_list knobs = {0};
    SN_PUSH(arena, knobs, (sn_knob){"translate", index, SN_CHANNEL_TRANSLATION, 0, 3});
    SN_PUSH(arena, knobs, (sn_knob){"rotate", index, SN_CHANNEL_EULER, 0, 3});
    SN_PUSH(arena, knobs, (sn_knob){"scale", index, SN_CHANNEL_SCALE, 0, 3});
    SN_PUSH(arena, knobs, (sn_knob){"visibility", index, SN_CHANNEL_VISIBILITY, 0, 1});
    if (node->camera) SN_PUSH(arena, knobs, (sn_knob){"lens", index, SN_CHANNEL_LENS, 0, 1});
    for (int at = 0; at < node->properties.count; at++) {
        sn_track track = {index, SN_CHANNEL_PROPERTY, at};
        if (node->properties.items[at].type != SN_PROPERTY_TEXT)
            SN_PUSH(
                arena, knobs,
                (sn_knob){node->properties.items[at].name, index, track.channel, at, sn_track_width(scene, &track)});
    }
    for (int morph = 0; node->mesh && morph < node->mesh->morph_count; morph++)
        SN_PUSH(arena, knobs, (sn_knob){morph_name(&node->mesh->morphs[morph]), index, SN_CHANNEL_MORPH, morph, 1});
    return knobs;
}

sn_knob_list sn_node_knobs(sn_arena *arena, const sn_desk *desk, int index) {
    const sn_part_played *part = &desk->parts[index];
    int locks = sn_desk_is_control(desk, index) ? part->puppet->rig->nodes.items[part->control].locks : 0;
    const sn_rig_attribute **declared =
        SN_ARRAY(arena, const sn_rig_attribute *, desk->scene->nodes.items[index].properties.count);
    for (int at = 0; at < part->attributes.count; at++)
        declared[part->puppet->properties[part->attributes.items[at]]] =
            &part->puppet->rig->attributes.items[part->attributes.items[at]];
    sn_knob_list knobs = sn_bare_knobs(arena, desk->scene, index);
    for (int at = 0; at < knobs.count; at++) {
        sn_knob *knob = &knobs.items[at];
        if (knob->channel == SN_CHANNEL_PROPERTY) knob->attribute = declared[knob->index];
        if (knob->channel == SN_CHANNEL_TRANSLATION) knob->is_locked = locks & SN_LOCK_TRANSLATE;
        if (knob->channel == SN_CHANNEL_EULER) knob->is_locked = locks & SN_LOCK_ROTATE;
        if (knob->channel == SN_CHANNEL_SCALE) knob->is_locked = locks & SN_LOCK_SCALE;
    }
    return knobs;
}

const char *sn_knob_part_name(sn_arena *arena, const sn_knob *knob, int part) {
    return knob->width == 1 ? knob->name : sn_text_format(arena, "%s.%c", knob->name, 'x' + part);
}

bool sn_knob_fits(sn_arena *arena, const sn_knob *knob, const char *typed, unsigned *parts) {
    *parts = 0;
    if (sn_wildcard_fits(typed, knob->name)) return true;
    size_t length = strlen(typed);
    if (knob->width != 3 || length < 3 || typed[length - 2] != '.') return false;
    int axis = sn_ascii_lower(typed[length - 1]) - 'x';
    if (axis < 0 || axis > 2) return false;
    *parts = 1U << axis;
    return sn_wildcard_fits(sn_text_copy(arena, typed, length - 2), knob->name);
}

/* One list of names, and what was on offer for them. */
typedef struct filter {
    const char *noun;
    sn_text_list typed, offered;
    sn_map is_offered;
    bool *has_fit;
} filter;

static filter filter_of(sn_arena *arena, const char *noun, sn_text_list typed) {
    return (filter){noun, typed, .has_fit = SN_ARRAY(arena, bool, typed.count)};
}

/* Whether any name fits; the knob gets the components that they name. */
static bool passes(sn_arena *arena, filter *f, sn_knob *knob) {
    if (sn_map_get_text(&f->is_offered, knob->name) == SN_NONE) {
        sn_map_put_text(arena, &f->is_offered, knob->name, 0);
        SN_PUSH(arena, f->offered, knob->name);
    }
    bool fits = false, is_whole = false;
    for (int index = 0; index < f->typed.count; index++) {
        unsigned parts;
        if (!sn_knob_fits(arena, knob, f->typed.items[index], &parts)) continue;
        fits = f->has_fit[index] = true;
        is_whole |= parts == 0;
        knob->parts = is_whole ? 0 : knob->parts | parts;
    }
    return fits;
}

static bool check_all_fit(sn_arena *arena, const filter *f, sn_error *err) {
    for (int index = 0; index < f->typed.count; index++)
        if (!f->has_fit[index])
            return sn_fail(err, SN_ERR_INPUT, "the chosen nodes have no %s \"%s\" that can be keyed; they have %s",
                           f->noun, f->typed.items[index],
                           f->offered.count ? sn_text_join(arena, f->offered.items, f->offered.count, MOST_NAMES_LISTED)
                                            : "none");
    return true;
}

bool sn_choose_knobs(const sn_desk *desk, const sn_knob_choice *choice, sn_knob_list *out, sn_error *err) {
    sn_arena *arena = desk->step->arena;
    sn_int_list nodes;
    if (!sn_desk_choose(desk, choice->nodes, choice->sets_file, &nodes, err)) return false;
    filter channels = filter_of(arena, "channel", choice->channels), groups = filter_of(arena, "group", choice->groups);
    bool takes_all = !choice->channels.count && !choice->groups.count && !choice->only_attributes;
    *out = (sn_knob_list){0};
    for (int index = 0; index < nodes.count; index++) {
        sn_knob_list knobs = sn_node_knobs(arena, desk, nodes.items[index]);
        for (int at = 0; at < knobs.count; at++) {
            sn_knob knob = knobs.items[at], group = {knob.attribute ? knob.attribute->group : NULL};
            if (knob.is_locked) continue;
            bool is_named = passes(arena, &channels, &knob), is_grouped = group.name && passes(arena, &groups, &group);
            if (takes_all || is_named || is_grouped || (choice->only_attributes && knob.channel == SN_CHANNEL_PROPERTY))
                SN_PUSH(arena, *out, knob);
        }
    }
    return check_all_fit(arena, &channels, err) && check_all_fit(arena, &groups, err) &&
           (out->count > 0 || sn_fail(err, SN_ERR_INPUT, "the chosen nodes have no attributes"));
}

bool sn_knob_read_number(sn_arena *arena, const sn_knob *knob, const char *text, double *out, sn_error *err) {
    static const char *const switches[] = {"off", "on", "false", "true"};
    const sn_rig_attribute *attribute = knob->attribute;
    sn_text_list choices = attribute ? attribute->choices : (sn_text_list){0};
    for (int index = 0; index < choices.count + SN_COUNT(switches); index++) {
        bool is_choice = index < choices.count;
        if (!sn_text_equal_folded(text, is_choice ? choices.items[index] : switches[index - choices.count])) continue;
        *out = is_choice ? index : (index - choices.count) % 2;
        return true;
    }
    const char *end = strchr(text, 0);
    bool is_number = sn_parse_double(text + strspn(text, " "), end, out) == end && fabs(*out) < 1e15;
    if (choices.count > 0 && !(is_number && *out == floor(*out) && *out >= 0 && *out < choices.count))
        return sn_fail(err, SN_ERR_INPUT, "%s cannot be \"%s\"; choose from %s", knob->name, text,
                       sn_text_join(arena, choices.items, choices.count, MOST_NAMES_LISTED));
    if (!is_number) return sn_fail(err, SN_ERR_USAGE, "%s takes a number, and \"%s\" is none", knob->name, text);
    return true;
}
