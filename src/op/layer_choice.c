#include "op/layer_choice.h"

#include "base/text.h"

enum { MOST_NAMES_LISTED = 16 };

int sn_choose_layer(sn_arena *arena, const sn_take *take, const char *name, sn_error *err) {
    if (!name) return 0;
    sn_text_list names = {0};
    int loose = SN_NONE;
    for (int layer = 0; layer < take->layers.count; layer++) {
        SN_PUSH(arena, names, take->layers.items[layer].name);
        if (sn_text_equal(name, names.items[layer])) return layer;
        if (loose == SN_NONE && (sn_text_equal_folded(name, names.items[layer]) ||
                                 sn_text_equal(name, sn_text_format(arena, "#%d", layer))))
            loose = layer;
    }
    if (loose == SN_NONE)
        sn_error_set(err, SN_ERR_INPUT, "take \"%s\" has no layer named \"%s\"; it has %s", take->name, name,
                     names.count ? sn_text_join(arena, names.items, names.count, MOST_NAMES_LISTED) : "none");
    return loose;
}
