/* The one way in which operations choose takes: by name, by `#2`, or by a pattern with * and ?. */
#pragma once

#include "op/op.h"
#include "scene/scene.h"

/* The entry for `--take` in a list of options. The field is an sn_text_list. */
#define SN_TAKE_OPTION(options_type, field)                                                                            \
    {                                                                                                                  \
        .name = "take", .type = SN_OPTION_TEXTS, .offset = offsetof(options_type, field), .unit = "NAME",              \
        .help = "Only the takes with this name or pattern, and not all of them."                                       \
    }

/* The takes that any of the names fits, in the file's order; with no names, all. A take's own name is never read as a
 * pattern. Fails if a name fits none, or if the scene has none. */
bool sn_choose_takes(sn_arena *arena, const sn_scene *scene, sn_text_list names, sn_int_list *out, sn_error *err);
