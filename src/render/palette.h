/* The colours that mean the same thing throughout a picture. */
#pragma once

#include "character/character.h"
#include "render/facet.h"

enum {
    SN_RGB_PAGE = 0x15171C,
    SN_RGB_PANEL = 0x1F232B,
    SN_RGB_BACKDROP = 0x2A2F3A,
    SN_RGB_RULE = 0x343A46,
    SN_RGB_TEXT = 0xEEF1F6,
    SN_RGB_QUIET_TEXT = 0x98A1B2,
    SN_RGB_LEFT = 0x45B4FF,
    SN_RGB_RIGHT = 0xFF9A3C,
    SN_RGB_NO_SIDE = 0xE4E6EA,
};

/* `side` is an sn_side, or SN_NONE. */
static inline sn_rgb sn_side_rgb(int side) {
    return side == SN_LEFT ? SN_RGB_LEFT : side == SN_RIGHT ? SN_RGB_RIGHT : SN_RGB_NO_SIDE;
}

static inline const sn_finish *sn_side_finish(sn_arena *arena, int side) {
    sn_finish *finish = SN_NEW(arena, sn_finish);
    finish->color = sn_color_to_linear(sn_rgb_to_color(sn_side_rgb(side)));
    finish->emission = sn_v3_scale(finish->color, 0.12); /* keeps thin bones from going dark */
    return finish;
}
