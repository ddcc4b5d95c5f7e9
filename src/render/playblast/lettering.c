#include "render/playblast/lettering.h"

#include "base/map.h"
#include "base/text.h"

#include <string.h>

static const float PLATE_OPACITY = 0.55F;

struct sn_lettering {
    sn_arena *arena;
    int height;
    sn_map places;            /* by a character's bytes */
    SN_LIST(sn_image) glyphs; /* white on black, as high as a plate */
};

sn_lettering *sn_lettering_new(sn_arena *arena, int height) {
    sn_lettering *lettering = SN_NEW(arena, sn_lettering);
    *lettering = (sn_lettering){arena, height};
    return lettering;
}

int sn_lettering_line_height(const sn_lettering *lettering) {
    return 2 * lettering->height;
}

/* Steps over one character. */
static sn_image next_glyph(sn_lettering *lettering, const char **text) {
    char character[5] = {*(*text)++};
    for (int length = 1; length < 4 && (**text & 0xC0) == 0x80; length++)
        character[length] = *(*text)++;
    uint32_t key;
    memcpy(&key, character, sizeof key);
    int place = sn_map_get(&lettering->places, key);
    if (place != SN_NONE)
        return lettering->glyphs.items[place]; /* NOLINT(*NullDereference): the map names only what is listed */

    double height = lettering->height;
    int width = (int)round(sn_label_width(sn_ascii_is_digit(*character) ? "4" : character, height));
    sn_image glyph = sn_image_new(lettering->arena, width, sn_lettering_line_height(lettering), 0);
    sn_paint_label(&glyph, (sn_spot){width / 2.0, 1.45 * height}, character,
                   (sn_label_style){height, 0xFFFFFF, SN_ALIGN_CENTER});
    sn_map_put(lettering->arena, &lettering->places, key, lettering->glyphs.count);
    SN_PUSH(lettering->arena, lettering->glyphs, glyph);
    return glyph;
}

static void stamp(const sn_image *plate, int left, const sn_image *glyph, sn_rgb rgb) {
    for (int y = 0; y < glyph->height; y++)
        for (int x = 0; x < glyph->width; x++) {
            sn_rgb ink = *sn_image_pixel(glyph, x, y) & 255, *pixel = sn_image_pixel(plate, left + x, y);
            if (ink) *pixel = sn_rgb_mix(*pixel, rgb, (float)ink / 255);
        }
}

int sn_lettering_paint(sn_lettering *lettering, const sn_image *image, sn_plate plate, const char *text) {
    int padding = lettering->height / 2, width = 2 * padding, height = sn_lettering_line_height(lettering);
    const char *end = text;
    for (const char *next = text; *next; end = next) {
        int wider = width + next_glyph(lettering, &next).width;
        if (wider > plate.most_width) break;
        width = wider;
    }
    int left = plate.x - (plate.align == SN_ALIGN_LEFT ? 0 : plate.align == SN_ALIGN_RIGHT ? width : width / 2);
    if (end == text || left < 0 || left + width > image->width || plate.top < 0 || plate.top + height > image->height)
        return 0;
    sn_image part = sn_image_part(image, (sn_rect){left, plate.top, width, height});
    for (int y = 0; y < height; y++)
        for (sn_rgb *pixel = sn_image_pixel(&part, 0, y), *last = pixel + width - 1; pixel <= last; pixel++)
            *pixel = sn_rgb_mix(*pixel, 0, PLATE_OPACITY);
    for (int pen = padding; text < end;) {
        sn_image glyph = next_glyph(lettering, &text);
        stamp(&part, pen, &glyph, plate.rgb);
        pen += glyph.width;
    }
    return width;
}
