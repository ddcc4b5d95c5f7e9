#include "character/names.h"

#include "support/check.h"

static void parts_and_sides_are_read_from_any_convention(void **state) {
    (void)state;
    static const struct {
        const char *name;
        unsigned parts;
        int side;
    } cases[] = {
        {"mixamorig1:LeftForeArm", SN_PART_FOREARM, 1},
        {"left:head:Hips", SN_PART_HIPS, 0},
        {"lowerarm_r", SN_PART_FOREARM, -1},
        {"DEF-upper_arm.L", SN_PART_UPPER_ARM, 1},
        {"Bip01 R Calf", SN_PART_SHIN, -1},
        {"lShldr", SN_PART_COLLAR | SN_PART_UPPER_ARM, 1},
        {"RFoot", SN_PART_FOOT, -1},
        {"RIGHTLEG", SN_PART_THIGH | SN_PART_SHIN, -1},
        {"LeftHandIndex1", SN_PART_FINGER, 1},
        {"Armature", 0, 0},
        {"LowerBack", 0, 0},
        {"\xe5\xb7\xa6\xe8\xb6\xb3", 0, 0},
        {"", 0, 0},
    };
    for (int i = 0; i < SN_COUNT(cases); i++) {
        sn_name_hint hint = sn_name_hint_of(cases[i].name);
        require(hint.parts == cases[i].parts && hint.side == cases[i].side, "%s: parts %x, side %d", cases[i].name,
                hint.parts, hint.side);
    }
}

static void helpers_twists_ends_and_fingers_are_marked(void **state) {
    (void)state;
    assert_true(sn_name_hint_of("ik_foot_l").is_helper);
    assert_true(sn_name_hint_of("LeftFootIK").is_helper);
    assert_false(sn_name_hint_of("Viking_Foot").is_helper);
    assert_true(sn_name_hint_of("upperarm_twist_01_l").is_twist);
    assert_true(sn_name_hint_of("HeadTop_End").is_end);
    assert_false(sn_name_hint_of("lThighBend").is_end);
    assert_int_equal(sn_name_hint_of("thumb_mid_l").finger, 0);
    assert_int_equal(sn_name_hint_of("RightHandPinky2").finger, 4);
    assert_int_equal(sn_name_hint_of("RightHand").finger, SN_NONE);
}

static void a_very_long_name_is_safe(void **state) {
    char *name = SN_ARRAY(*state, char, 5001);
    for (int i = 0; i < 5000; i++)
        name[i] = i % 2 ? 'q' : 'Q';
    assert_int_equal(sn_name_hint_of(name).parts, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_and_sides_are_read_from_any_convention),
        cmocka_unit_test(helpers_twists_ends_and_fingers_are_marked),
        arena_test(a_very_long_name_is_safe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
