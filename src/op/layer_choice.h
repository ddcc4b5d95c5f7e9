/* The one way in which operations choose an animation layer: by name, in any letter case, or by `#1`. */
#pragma once

#include "op/op.h"
#include "scene/take.h"

/* The entry for `--layer` in a list of options. The field is a const char *. */
#define SN_LAYER_OPTION(options_type, field)                                                                           \
    {                                                                                                                  \
        .name = "layer", .type = SN_OPTION_TEXT, .offset = offsetof(options_type, field), .unit = "NAME",              \
        .help = "The animation layer to work on, if not the first."                                                    \
    }

/* No name gives the first. Returns SN_NONE on failure, with an error that lists the take's layers. */
int sn_choose_layer(sn_arena *arena, const sn_take *take, const char *name, sn_error *err);
