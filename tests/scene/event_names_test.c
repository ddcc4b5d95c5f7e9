#include "scene/event_names.h"

#include "base/list.h"
#include "support/check.h"

static void sides_swap_as_whole_words(void **state) {
    static const char *const twins[][2] = {{"LeftFrontFootstep", "RightFrontFootstep"},
                                           {"cast_l", "cast_r"},
                                           {"FIRE_LEFT", "FIRE_RIGHT"},
                                           {"LFoot2", "RFoot2"},
                                           {"hit left, then right", "hit right, then left"},
                                           {"Bright", "Bright"},
                                           {"Leftover", "Leftover"},
                                           {"Räuspern", "Räuspern"},
                                           {"URL", "URL"},
                                           {"", ""}};
    for (int i = 0; i < SN_COUNT(twins); i++)
        for (int side = 0; side < 2; side++)
            assert_string_equal(sn_event_name_mirrored(*state, twins[i][side]), twins[i][!side]);
}

int main(void) {
    const struct CMUnitTest tests[] = {arena_test(sides_swap_as_whole_words)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
