#include "motion/secondary/settings.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/text.h"
#include "op/options.h"
#include "op/take_choice.h"

#include <string.h>

enum { VERSION = 1, PART_OPTION_COUNT = 8 };
#define WIDEST_COLLIDER 100

#define NAMES(option, field, value, words)                                                                             \
    {                                                                                                                  \
        .name = (option), .type = SN_OPTION_TEXTS, .offset = offsetof(sn_secondary_options, field), .unit = (value),   \
        .help = (words)                                                                                                \
    }
#define FEEL(option, field, in, usual, low, high, words)                                                               \
    {                                                                                                                  \
        .name = (option), .type = SN_OPTION_NUMBER, .offset = offsetof(sn_secondary_options, feel.field),              \
        .unit = (in), .initial = (usual), .least = (low), .most = (high), .help = (words)                              \
    }

const sn_option sn_secondary_option_list[SN_SECONDARY_OPTION_COUNT] = {
    NAMES("chain", chains, "JOINT", "A joint, or a pattern, that swings with all the joints below it."),
    NAMES("bounce", bounces, "JOINT", "A joint, or a pattern, that bounces without turning."),
    FEEL("stiffness", stiffness, "Hz", "2.5", 0.1, 100,
         "How fast the end of a chain, or a bouncing joint, swings to and fro."),
    FEEL("damping", damping, "ratio", "0.35", 0.01, 10, "At 1 or more it comes back without overshooting."),
    FEEL("gravity-scale", gravity, "factor", "0", 0, 100, "How much it sags. At 0, what stands still keeps its pose."),
    FEEL("limit", limit, "degrees", "45", 0, 180, "The most that each joint of a chain bends away from its animation."),
    FEEL("travel", travel, "metres", "0.05", 0, 100, "The farthest that a joint bounces."),
    FEEL("thickness", thickness, "metres", "0.01", 0, 100, "The room kept between the joints and the colliders."),
    NAMES("collider", colliders, "JOINT[,JOINT]=METRES",
          "A ball at a joint, or a capsule between two, and its radius."),
    {.name = "character",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(sn_secondary_options, space),
     .unit = "PATTERN",
     .help = "Only the characters in these namespaces."},
    {.name = "settings",
     .type = SN_OPTION_FILES,
     .offset = offsetof(sn_secondary_options, files),
     .unit = "FILE",
     .help = "A rig's saved settings, in place of those beside the input. Give one for each rig."},
    {.name = "layer",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(sn_secondary_options, layer),
     .unit = "NAME",
     .initial = "Secondary",
     .help = "The layer that gets the motion. One of that name is replaced."},
    SN_TAKE_OPTION(sn_secondary_options, takes),
};

static void lay_parts(sn_arena *arena, sn_text_list joints, bool bounces, sn_feel feel, sn_secondary_settings *out) {
    for (int i = 0; i < joints.count; i++) {
        int at = 0;
        while (at < out->parts.count && !sn_text_equal_folded(out->parts.items[at].joint, joints.items[i]))
            at++;
        if (at == out->parts.count) SN_PUSH(arena, out->parts, (sn_loose_part){0});
        out->parts.items[at] = (sn_loose_part){joints.items[i], bounces, feel};
    }
}

static bool lay_collider(sn_arena *arena, const char *text, sn_secondary_settings *out, sn_error *err) {
    const char *sign = strrchr(text, '='), *comma = strchr(text, ',');
    const char *end = text + strlen(text);
    sn_collider added = {0};
    if (!sign || sign == text || (comma && comma > sign) || sn_parse_double(sign + 1, end, &added.radius) != end ||
        !(added.radius > 0 && added.radius <= WIDEST_COLLIDER))
        return sn_fail(err, SN_ERR_USAGE,
                       "a collider is one or two joints and a radius of up to %d metres, such as Hips,Spine2=0.12, "
                       "not \"%s\"",
                       WIDEST_COLLIDER, text);
    added.from = sn_text_copy(arena, text, (size_t)((comma ? comma : sign) - text));
    added.to = comma ? sn_text_copy(arena, comma + 1, (size_t)(sign - comma - 1)) : added.from;
    for (int i = 0; i < out->colliders.count; i++) {
        sn_collider *other = &out->colliders.items[i];
        if (!sn_text_equal_folded(other->from, added.from) || !sn_text_equal_folded(other->to, added.to)) continue;
        *other = added;
        return true;
    }
    SN_PUSH(arena, out->colliders, added);
    return true;
}

bool sn_secondary_lay_over(sn_arena *arena, const sn_secondary_options *given, sn_secondary_settings *settings,
                           sn_error *err) {
    if (given->space) settings->space = given->space;
    lay_parts(arena, given->chains, false, given->feel, settings);
    lay_parts(arena, given->bounces, true, given->feel, settings);
    for (int i = 0; i < given->colliders.count; i++)
        if (!lay_collider(arena, given->colliders.items[i], settings, err)) return false;
    return settings->parts.count + settings->colliders.count <= SN_MAX_LOOSE_PARTS ||
           sn_fail(err, SN_ERR_INPUT, "a rig may have at most %d parts and colliders", SN_MAX_LOOSE_PARTS);
}

static bool lay_object(sn_arena *arena, const json_t *object, sn_option_group group, sn_secondary_settings *out,
                       sn_error *err) {
    sn_secondary_options saved = {0};
    return sn_options_bind(arena, group, &(sn_arguments){.values = object}, &saved, err) &&
           sn_secondary_lay_over(arena, &saved, out, err);
}

static bool names_joint(const json_t *value) {
    return json_is_string(value) || json_array_size(value) > 0;
}

static bool lay_file(sn_arena *arena, sn_bytes text, sn_secondary_settings *out, sn_error *err) {
    static const char *const file_keys[] = {"version", "parts", "collider", "character"};
    const char *part_keys[PART_OPTION_COUNT];
    for (int i = 0; i < PART_OPTION_COUNT; i++)
        part_keys[i] = sn_secondary_option_list[i].name;
    const json_t *file = sn_json_parse(arena, text, err), *parts = json_object_get(file, "parts");
    if (!file || !sn_json_check_version(file, VERSION, err) ||
        !sn_json_check_keys(arena, file, file_keys, SN_COUNT(file_keys), err))
        return false;
    if (!json_is_array(parts)) return sn_fail(err, SN_ERR_INPUT, "\"parts\" must be a list");
    for (size_t i = 0; i < json_array_size(parts); i++) {
        const json_t *part = json_array_get(parts, i);
        if (!sn_json_check_keys(arena, part, part_keys, PART_OPTION_COUNT, err) ||
            !lay_object(arena, part, (sn_option_group){sn_secondary_option_list, PART_OPTION_COUNT}, out, err))
            return sn_fail_in(err, "part %zu", i + 1);
        if (!names_joint(json_object_get(part, "chain")) && !names_joint(json_object_get(part, "bounce")))
            return sn_fail(err, SN_ERR_INPUT, "part %zu names no joint under \"chain\" or \"bounce\"", i + 1);
    }
    sn_option_group shared = {sn_secondary_option_list + PART_OPTION_COUNT, SN_SAVED_OPTION_COUNT - PART_OPTION_COUNT};
    return lay_object(arena, file, shared, out, err);
}

bool sn_secondary_read(sn_step *step, const char *path, bool required, sn_secondary_settings *out, sn_error *err) {
    sn_bytes text;
    *out = (sn_secondary_settings){.path = path};
    if (!step->host->read(step->host->self, path, required, &text, err)) return false;
    if (!text.data || lay_file(step->arena, text, out, err)) return true;
    err->status = SN_ERR_INPUT; /* the call was right */
    return sn_fail_in(err, "%s", path);
}

void sn_secondary_to_json(sn_arena *arena, const sn_secondary_settings *settings, json_t *file) {
    json_t *parts = json_array(), *colliders = json_array();
    for (int i = 0; i < settings->parts.count; i++) {
        const sn_loose_part *part = &settings->parts.items[i];
        const sn_feel *feel = &part->feel;
        json_array_append_new(parts,
                              json_pack("{sosfsfsfsfsf}", part->bounces ? "bounce" : "chain", sn_json_text(part->joint),
                                        "stiffness", feel->stiffness, "damping", feel->damping, "gravity-scale",
                                        feel->gravity, part->bounces ? "travel" : "limit",
                                        part->bounces ? feel->travel : feel->limit, "thickness", feel->thickness));
    }
    for (int i = 0; i < settings->colliders.count; i++) {
        const sn_collider *collider = &settings->colliders.items[i];
        sn_buffer text = {.arena = arena};
        sn_buffer_add_text(&text, collider->from);
        if (collider->to != collider->from) sn_buffer_format(&text, ",%s", collider->to);
        sn_buffer_add_text(&text, "=");
        sn_buffer_add_double(&text, collider->radius);
        json_array_append_new(colliders, sn_json_text(sn_buffer_text(&text)));
    }
    json_object_set_new(file, "version", json_integer(VERSION));
    if (settings->space) json_object_set_new(file, "character", sn_json_text(settings->space));
    json_object_set_new(file, "parts", parts);
    json_object_set_new(file, "collider", colliders);
}
