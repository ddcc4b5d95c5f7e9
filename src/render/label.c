#include "render/label.h"

#include "base/list.h"
#include "render/glyphs.h"

#include <assert.h>
#include <string.h>

enum { CURVE_STEPS = 5, MOST_STROKE_SPOTS = 64 };

/* In the font's units. */
static const double WIDENING = 1.1, LETTER_GAP = 3.1, SPACE_WIDTH = 1.8, STROKE_WIDTH = 1.55;

/* Steps over one UTF-8 character; a stray byte is Latin-1. The font holds none of more than two bytes. */
static const char *next_glyph(const char **text) {
    const unsigned char *bytes = (const unsigned char *)*text;
    int length = 1;
    while (bytes[0] >= 0x80 && (bytes[length] & 0xC0) == 0x80)
        length++;
    *text += length;
    if (length > 2) return sn_glyph_strokes(UINT32_MAX);
    return sn_glyph_strokes(length == 1 ? bytes[0] : (bytes[0] & 0x1FU) << 6 | (bytes[1] & 0x3FU));
}

static double advance_of(const char *strokes) {
    if (!*strokes) return 0;
    if (*strokes == ' ') return SPACE_WIDTH + LETTER_GAP;
    int widest = 0;
    for (; *strokes; strokes++)
        if (*strokes >= '0' && *strokes <= '9') widest = SN_MAX(widest, *strokes - '0');
    return widest * WIDENING + LETTER_GAP;
}

/* Strokes through the centres of the top and bottom rows of pixels stay sharp. */
static double scale_for(double height) {
    return (height - 1) / SN_GLYPH_CAPITAL_HEIGHT;
}

double sn_label_width(const char *text, double height) {
    double width = 0;
    while (*text)
        width += advance_of(next_glyph(&text));
    return width * scale_for(height);
}

static sn_spot read_spot(const char **strokes, sn_spot origin, double scale) {
    const char *point = *strokes;
    *strokes += 2;
    return (sn_spot){origin.x + (point[0] - '0') * WIDENING * scale, origin.y - (point[1] - SN_GLYPH_BASELINE) * scale};
}

static double along_curve(double from, double control, double to, double t) {
    return sn_lerp(sn_lerp(from, control, t), sn_lerp(control, to, t), t);
}

/* Returns the number of spots. */
static int read_stroke(const char **strokes, sn_spot origin, double scale, sn_spot spots[MOST_STROKE_SPOTS]) {
    spots[0] = read_spot(strokes, origin, scale);
    int count = 1;
    while (**strokes && **strokes != ' ') {
        assert(count + CURVE_STEPS <= MOST_STROKE_SPOTS);
        if (**strokes != SN_GLYPH_CONTROL) {
            spots[count++] = read_spot(strokes, origin, scale);
            continue;
        }
        ++*strokes;
        sn_spot from = spots[count - 1], control = read_spot(strokes, origin, scale);
        sn_spot to = read_spot(strokes, origin, scale);
        for (int step = 1; step <= CURVE_STEPS; step++) {
            double t = (double)step / CURVE_STEPS;
            spots[count++] =
                (sn_spot){along_curve(from.x, control.x, to.x, t), along_curve(from.y, control.y, to.y, t)};
        }
    }
    return count;
}

static void paint_glyph(const sn_image *image, const char *strokes, sn_spot origin, double scale, sn_rgb rgb) {
    for (strokes += strspn(strokes, " "); *strokes; strokes += strspn(strokes, " ")) {
        sn_spot spots[MOST_STROKE_SPOTS];
        int count = read_stroke(&strokes, origin, scale, spots);
        sn_paint_path(image, spots, count, STROKE_WIDTH * scale, rgb);
    }
}

double sn_paint_label(const sn_image *image, sn_spot anchor, const char *text, sn_label_style style) {
    double scale = scale_for(style.height), width = sn_label_width(text, style.height);
    double before = style.align == SN_ALIGN_LEFT ? 0 : style.align == SN_ALIGN_RIGHT ? width : width / 2;
    sn_spot pen = {anchor.x - before + LETTER_GAP / 2 * scale, round(anchor.y) - 0.5};
    while (*text && pen.x < image->width) {
        const char *strokes = next_glyph(&text);
        paint_glyph(image, strokes, pen, scale, style.rgb);
        pen.x += advance_of(strokes) * scale;
    }
    return width;
}
