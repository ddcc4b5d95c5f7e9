#include "base/list.h"
#include "render/label.h"
#include "render/texture.h"
#include "support/pictures.h"

enum { WHITE = 0xFFFFFF };

static sn_bytes png_of(sn_arena *arena, const sn_image *image) {
    sn_bytes png;
    sn_error err;
    assert_ok(sn_image_to_png(arena, image, &png, &err), err);
    return png;
}

static sn_image noise(sn_arena *arena, int width, int height) {
    sn_image image = sn_image_new(arena, width, height, 0);
    uint64_t seed = 1;
    for (size_t i = 0; i < image.stride * (size_t)height; i++)
        image.pixels[i] = (sn_rgb)random_bits(&seed) & 0xFFFFFF;
    return image;
}

static void part_of_an_image_survives_png(void **state) {
    sn_image whole = noise(*state, 300, 200), part = sn_image_part(&whole, (sn_rect){7, 5, 251, 190});
    int64_t pixels_left = 251 * 190;
    const sn_image *read = sn_texture_decode(*state, png_of(*state, &part), &pixels_left);
    require(read, "the picture was refused");
    assert_true(images_equal(read, &part));
    assert_int_equal(pixels_left, 0);
}

static void large_damaged_and_unknown_textures_are_refused(void **state) {
    sn_image image = noise(*state, 8, 8);
    sn_bytes png = png_of(*state, &image);
    int64_t pixels_left = 63;
    assert_null(sn_texture_decode(*state, png, &pixels_left));
    pixels_left = 1 << 20;
    const size_t trailer = 16; /* the last checksum and the end mark, which the decoder can do without */
    for (size_t size = 0; size < png.size - trailer; size++)
        assert_null(sn_texture_decode(*state, (sn_bytes){png.data, size}, &pixels_left));
    assert_null(sn_texture_decode(*state, sn_bytes_of_text("P6 1 1 255 abc"), &pixels_left));
}

static void a_texture_repeats_and_v_rises_from_its_bottom(void **state) {
    sn_image image = sn_image_new(*state, 2, 2, 0);
    *sn_image_pixel(&image, 0, 1) = 0xFF0000;
    assert_near(sn_texture_sample(&image, 0.25, 0.25).x, 1, 1e-9);
    assert_near(sn_texture_sample(&image, 0.25, 0.75).x, 0, 1e-9);
    assert_near(sn_texture_sample(&image, -2.75, 7.25).x, 1, 1e-9);
    assert_near(sn_texture_sample(&image, 1, 0.25).x, 0.5, 1.0 / 255);
    assert_near(sn_texture_sample(&image, NAN, 1e300).x, 0.25, 1.0 / 255);
}

static void a_line_covers_its_area_and_stays_in_its_window(void **state) {
    sn_image image = sn_image_new(*state, 64, 64, 0);
    sn_paint_line(&image, (sn_spot){10, 10}, (sn_spot){40, 50}, 6, WHITE);
    assert_near(ink_of(&image), 50 * 6 + SN_PI * 9, 2);

    sn_image_fill(&image, 0);
    sn_image window = sn_image_part(&image, (sn_rect){8, 8, 10, 10});
    sn_paint_line(&window, (sn_spot){-1e12, 5}, (sn_spot){1e12, 5}, 99, WHITE);
    sn_paint_line(&image, (sn_spot){NAN, 5}, (sn_spot){9, 5}, 99, WHITE);
    assert_near(ink_of(&image), 100, 1e-9);
}

static sn_image lettering(sn_arena *arena, const char *text) {
    sn_image image = sn_image_new(arena, 120, 32, 0);
    sn_paint_label(&image, (sn_spot){4, 22}, text, (sn_label_style){16, WHITE});
    return image;
}

static void every_printable_character_has_a_shape_of_its_own(void **state) {
    sn_image shapes['~' + 1];
    for (int letter = ' '; letter <= '~'; letter++) {
        shapes[letter] = lettering(*state, (char[]){(char)letter, 0});
        for (int other = ' '; other < letter; other++)
            require(!images_equal(&shapes[letter], &shapes[other]), "%c looks like %c", letter, other);
    }
}

static void other_characters_lose_their_marks_or_become_one_box_each(void **state) {
    static const char *const alike[][2] = {{"\xC3\x85ngstr\xC3\xB6m", "Angstrom"},
                                           {"\xC5\x81\xC3\xB3\xC5\xBE", "Loz"},
                                           {"a\xE6\xAD\xA9\xF0\x9F\x8F\x83z", "a\1\1z"},
                                           {"caf\xE9", "cafe"},
                                           {"cafe\xCC\x81s", "cafes"}};
    for (int i = 0; i < SN_COUNT(alike); i++) {
        sn_image a = lettering(*state, alike[i][0]), b = lettering(*state, alike[i][1]);
        assert_true(images_equal(&a, &b));
    }
    sn_image box = lettering(*state, "\1");
    assert_true(ink_of(&box) > 20);
}

static void a_label_ends_at_its_anchor_when_aligned_right(void **state) {
    sn_image image = sn_image_new(*state, 120, 32, 0);
    double width = sn_paint_label(&image, (sn_spot){100, 22}, "HALT", (sn_label_style){16, WHITE, SN_ALIGN_RIGHT});
    sn_image box = sn_image_part(&image, (sn_rect){100 - (int)ceil(width), 5, (int)ceil(width), 18});
    assert_true(ink_of(&box) > 100);
    assert_near(ink_of(&box), ink_of(&image), 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(part_of_an_image_survives_png),
        arena_test(large_damaged_and_unknown_textures_are_refused),
        arena_test(a_texture_repeats_and_v_rises_from_its_bottom),
        arena_test(a_line_covers_its_area_and_stays_in_its_window),
        arena_test(every_printable_character_has_a_shape_of_its_own),
        arena_test(other_characters_lose_their_marks_or_become_one_box_each),
        arena_test(a_label_ends_at_its_anchor_when_aligned_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
