#include "render/label.h"

#include <stb_easy_font.h>

enum { CAPITAL = 7 };

double sn_label_width(const char *text, double height) {
    double width = 0;
    for (; *text; text++)
        width += stb_easy_font_width((char[]){*text >= ' ' && *text <= '~' ? *text : '?', 0});
    return width * height / CAPITAL;
}

double sn_paint_label(const sn_image *image, sn_spot anchor, const char *text, sn_label_style style) {
    double scale = style.height / CAPITAL, width = sn_label_width(text, style.height);
    double x = anchor.x - width * style.align / 2, y = anchor.y - style.height;
    for (; *text; text++) {
        char letter[] = {*text >= ' ' && *text <= '~' ? *text : '?', 0};
        float quads[32][16];
        int count = stb_easy_font_print(0, 0, letter, NULL, quads, sizeof quads);
        for (int i = 0; i < count; i++)
            sn_paint_line(image, (sn_spot){x + (quads[i][0] + 0.5) * scale, y + (quads[i][1] + 0.5) * scale},
                          (sn_spot){x + (quads[i][8] - 0.5) * scale, y + (quads[i][9] - 0.5) * scale}, scale,
                          style.rgb);
        x += sn_label_width(letter, style.height);
    }
    return width;
}
