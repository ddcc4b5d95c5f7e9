#include "setpiece/wizard/wizard.h"

#include "base/file.h"
#include "base/path.h"
#include "base/relative_path.h"
#include "base/text.h"

#include <string.h>

json_t *sn_wizard_asset_path(const sn_wizard *w, const char *holder) {
    return sn_json_text(sn_path_relative(w->arena, sn_path_folder(w->arena, holder), w->step->input));
}

/* It must come back as the same tick, or a pause would cut its action short. */
json_t *sn_wizard_seconds(sn_ticks time) {
    double seconds = sn_ticks_to_seconds(time);
    for (int64_t unit = 1; unit <= 1000000000; unit *= 10) {
        double rounded = round(seconds * (double)unit) / (double)unit;
        if (sn_seconds_to_ticks(rounded) == time) return sn_json_number(rounded);
    }
    return sn_json_number(seconds);
}

json_t *sn_wizard_vector(sn_vec3 vector) {
    for (int axis = 0; axis < 3; axis++)
        vector.at[axis] = round(vector.at[axis] * 1e4) / 1e4 + 0.0; /* the sum leaves no -0 */
    return sn_json_numbers(vector.at, 3);
}

bool sn_wizard_same_file(sn_arena *arena, const char *a, const char *b) {
    return a && b && (sn_text_equal(sn_path_absolute(arena, a), sn_path_absolute(arena, b)) || sn_file_same(a, b));
}

const char *sn_wizard_id_of(const sn_level_node *node) {
    const char *slash = strrchr(node->path, '/');
    return slash ? slash + 1 : node->path;
}
