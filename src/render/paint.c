#include "render/paint.h"

#include "base/list.h"

static double squared_distance_to_line(sn_spot spot, sn_spot from, sn_spot to) {
    double along_x = to.x - from.x, along_y = to.y - from.y, x = spot.x - from.x, y = spot.y - from.y;
    double squared_length = along_x * along_x + along_y * along_y;
    double share = squared_length > 0 ? sn_clamp((x * along_x + y * along_y) / squared_length, 0, 1) : 0;
    x -= share * along_x;
    y -= share * along_y;
    return x * x + y * y;
}

static double distance_to_path(sn_spot spot, const sn_spot *spots, int count) {
    double nearest = squared_distance_to_line(spot, spots[0], spots[0]);
    for (int i = 1; i < count; i++)
        nearest = SN_MIN(nearest, squared_distance_to_line(spot, spots[i - 1], spots[i]));
    return sqrt(nearest);
}

void sn_paint_path(const sn_image *image, const sn_spot *spots, int count, double width, sn_rgb rgb) {
    sn_spot low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int i = 0; i < count; i++) {
        if (!isfinite(spots[i].x + spots[i].y)) return;
        low = (sn_spot){fmin(low.x, spots[i].x), fmin(low.y, spots[i].y)};
        high = (sn_spot){fmax(high.x, spots[i].x), fmax(high.y, spots[i].y)};
    }
    double reach = width / 2 + 0.5;
    int left = (int)sn_clamp(low.x - reach, 0, image->width), top = (int)sn_clamp(low.y - reach, 0, image->height);
    int right = (int)sn_clamp(high.x + reach + 1, 0, image->width);
    int bottom = (int)sn_clamp(high.y + reach + 1, 0, image->height);
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++) {
            double cover = reach - distance_to_path((sn_spot){x + 0.5, y + 0.5}, spots, count);
            sn_rgb *pixel = sn_image_pixel(image, x, y);
            if (cover > 0) *pixel = sn_rgb_mix(*pixel, rgb, (float)SN_MIN(cover, 1));
        }
}

void sn_paint_line(const sn_image *image, sn_spot from, sn_spot to, double width, sn_rgb rgb) {
    sn_paint_path(image, (sn_spot[]){from, to}, 2, width, rgb);
}
