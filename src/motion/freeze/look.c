#include "motion/freeze/freeze.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const double GHOST_OPACITY = 0.4;

enum { HEX_DIGITS = 6, IN_ROTATION = 8 };

static const struct {
    const char *name;
    unsigned long rgb;
} COLORS[] = {{"red", 0xE5484D},    {"green", 0x3DB86B},  {"blue", 0x3E8BFF}, {"yellow", 0xF5C93A},
              {"purple", 0x9D62E8}, {"orange", 0xF58A2E}, {"cyan", 0x2FC4D6}, {"pink", 0xF277B8},
              {"white", 0xF2F2F2},  {"grey", 0x8C8C8C},   {"gray", 0x8C8C8C}, {"black", 0x1A1A1A}};

static bool parse_color(sn_arena *arena, const char *text, unsigned long *rgb, sn_error *err) {
    const char *names[SN_COUNT(COLORS)], *digits = text + (*text == '#');
    for (int i = 0; i < SN_COUNT(COLORS); i++) {
        names[i] = COLORS[i].name;
        *rgb = COLORS[i].rgb;
        if (sn_text_equal_folded(text, names[i])) return true;
    }
    *rgb = strtoul(digits, NULL, 16);
    return (strlen(digits) == HEX_DIGITS && strspn(digits, "0123456789abcdefABCDEF") == HEX_DIGITS) ||
           sn_fail(err, SN_ERR_USAGE, "no colour \"%s\"; give one as #ff8800, or as one of %s", text,
                   sn_text_join(arena, names, SN_COUNT(names), SN_COUNT(names)));
}

static double srgb_to_linear(unsigned long byte) {
    double value = (double)(byte & 255) / 255;
    return value <= 0.04045 ? value / 12.92 : sn_pow((value + 0.055) / 1.055, 2.4);
}

bool sn_pose_look_of(sn_arena *arena, const sn_pose_look_options *options, int index, sn_pose_look *out,
                     sn_error *err) {
    unsigned long rgb = COLORS[index % IN_ROTATION].rgb, given;
    for (int i = 0; i < options->colors.count; i++) {
        if (!parse_color(arena, options->colors.items[i], &given, err)) return false;
        if (i == index % options->colors.count) rgb = given;
    }
    out->color = sn_v3(srgb_to_linear(rgb >> 16), srgb_to_linear(rgb >> 8), srgb_to_linear(rgb));
    out->opacity = !isnan(options->opacity) ? options->opacity : options->ghost ? GHOST_OPACITY : 1;
    return true;
}
