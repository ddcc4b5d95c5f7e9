/* The option `--interpolation`. */
#pragma once

#include "scene/keyer.h"

extern const char *const sn_key_shape_names[]; /* from SN_KEY_LINEAR on; ends with NULL */

/* The entry in a list of options. The field is an int. */
#define SN_SHAPE_OPTION(options_type, field)                                                                           \
    {                                                                                                                  \
        .name = "interpolation", .type = SN_OPTION_CHOICE, .offset = offsetof(options_type, field),                    \
        .choices = sn_key_shape_names,                                                                                 \
        .help = "How the curve goes on from the new keys, if not as it did there: smooth follows the neighbouring "    \
                "keys, and flat comes to rest."                                                                        \
    }

static inline sn_key_shape sn_shape_from_option(int choice) {
    return choice == SN_NONE ? SN_KEY_AS_FOUND : (sn_key_shape)(SN_KEY_LINEAR + choice);
}
