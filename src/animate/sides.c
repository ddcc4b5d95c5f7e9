#include "animate/sides.h"

#include "motion/cast.h"

const sn_character *sn_desk_character(const sn_desk *desk) {
    sn_step quiet = *desk->step;
    quiet.notes = NULL;
    sn_character *character = SN_NEW(quiet.arena, sn_character);
    sn_error ignored;
    return sn_step_characterize(&quiet, quiet.document, NULL, character, &ignored) ? character : NULL;
}

sn_symmetry sn_desk_symmetry(const sn_desk *desk, const sn_hierarchy *tree) {
    return sn_symmetry_of(desk->step->arena, desk->scene, tree, sn_desk_character(desk));
}
