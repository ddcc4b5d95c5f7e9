#include "render/shading.h"

#include "render/texture.h"

static const sn_vec3 KEY_LIGHT = {{0.80, 0.76, 0.69}}, FILL_LIGHT = {{0.13, 0.16, 0.21}};
static const sn_vec3 RIM_LIGHT = {{0.42, 0.48, 0.58}};
static const sn_vec3 SKY_LIGHT = {{0.17, 0.19, 0.23}}, FLOOR_LIGHT = {{0.07, 0.07, 0.08}};
static const double KEY_WRAP = 0.15; /* how far the key reaches round a form, which softens its edge */
static const double HIGHLIGHT_STRENGTH = 0.3, MATT_SHARPNESS = 4, POLISHED_SHARPNESS = 64;

/* `right` and `back` are level with the floor, so shadows fall alike however the camera tilts. */
static sn_vec3 light_direction(const sn_view *view, double right, double up, double back) {
    sn_vec3 level_back = sn_v3_cross(view->right, sn_v3(0, 1, 0));
    return sn_v3_unit(sn_v3_add_scaled(sn_v3_add_scaled(sn_v3(0, up, 0), view->right, right), level_back, back));
}

sn_lights sn_lights_for(const sn_view *view) {
    return (sn_lights){.key = light_direction(view, -0.5, 0.85, 0.6),
                       .fill = light_direction(view, 0.8, 0.1, 0.6),
                       .rim = light_direction(view, 0.7, 0.45, -0.6)};
}

static double positive(double value) {
    return value > 0 ? value : 0;
}

/* Each corner's share of the point where the ray meets the facet's plane. A pixel's centre may lie outside a facet
 * that covers some of its samples, so the point is held inside. */
static sn_vec3 corner_shares(const sn_vec3 corners[3], sn_vec3 eye, sn_vec3 ray) {
    sn_vec3 a = sn_v3_sub(corners[0], eye), b = sn_v3_sub(corners[1], eye), c = sn_v3_sub(corners[2], eye);
    sn_vec3 shares =
        sn_v3(sn_v3_dot(ray, sn_v3_cross(b, c)), sn_v3_dot(ray, sn_v3_cross(c, a)), sn_v3_dot(ray, sn_v3_cross(a, b)));
    if (shares.x + shares.y + shares.z < 0) shares = sn_v3_scale(shares, -1);
    shares = sn_v3(positive(shares.x), positive(shares.y), positive(shares.z));
    double total = shares.x + shares.y + shares.z;
    return total > 0 ? sn_v3_scale(shares, 1 / total) : sn_v3(1, 0, 0);
}

static sn_vec3 blend(const float (*values)[3], sn_vec3 shares) {
    sn_vec3 sum = sn_v3_add_scaled(sn_v3_scale(sn_v3_load(values[0]), shares.x), sn_v3_load(values[1]), shares.y);
    return sn_v3_add_scaled(sum, sn_v3_load(values[2]), shares.z);
}

static sn_vec3 surface_color(const sn_facet *facet, sn_vec3 shares) {
    const sn_finish *finish = facet->finish;
    if (!finish->texture) return finish->color;
    double u = sn_v3_dot(shares, sn_v3(facet->uvs[0][0], facet->uvs[1][0], facet->uvs[2][0]));
    double v = sn_v3_dot(shares, sn_v3(facet->uvs[0][1], facet->uvs[1][1], facet->uvs[2][1]));
    return sn_v3_mul(finish->color, sn_color_to_linear(sn_texture_sample(finish->texture, u, v)));
}

/* Schlick's stand-in for a power of the cosine, squared to shorten its tail. */
static double highlight(double cosine, double gloss) {
    double sharpness = sn_lerp(MATT_SHARPNESS, POLISHED_SHARPNESS, gloss * gloss);
    double lobe = cosine / (sharpness - sharpness * cosine + cosine);
    return lobe * lobe * gloss * HIGHLIGHT_STRENGTH;
}

static sn_vec3 light_surface(const sn_lights *lights, sn_vec3 color, double gloss, sn_vec3 normal, sn_vec3 to_eye) {
    double key = positive((sn_v3_dot(normal, lights->key) + KEY_WRAP) / (1 + KEY_WRAP));
    sn_vec3 light = sn_v3_lerp(FLOOR_LIGHT, SKY_LIGHT, normal.y * 0.5 + 0.5);
    light = sn_v3_add_scaled(light, KEY_LIGHT, key);
    light = sn_v3_add_scaled(light, FILL_LIGHT, positive(sn_v3_dot(normal, lights->fill)));

    sn_vec3 halfway = sn_v3_unit(sn_v3_add(lights->key, to_eye));
    double grazing = 1 - positive(sn_v3_dot(normal, to_eye));
    sn_vec3 shine = sn_v3_scale(KEY_LIGHT, highlight(positive(sn_v3_dot(normal, halfway)), gloss));
    shine = sn_v3_add_scaled(shine, RIM_LIGHT, grazing * grazing * positive(sn_v3_dot(normal, lights->rim)));
    return sn_v3_add(sn_v3_mul(color, light), shine);
}

sn_shaded sn_shade_facet(const sn_facet *facet, const sn_lights *lights, sn_vec3 eye, sn_vec3 ray) {
    sn_vec3 corners[3];
    sn_facet_corners(facet, corners);
    sn_vec3 shares = corner_shares(corners, eye, ray);
    sn_vec3 seen_side = sn_v3_cross(sn_v3_sub(corners[1], corners[0]), sn_v3_sub(corners[2], corners[0]));
    if (sn_v3_dot(seen_side, ray) > 0) seen_side = sn_v3_scale(seen_side, -1);

    sn_vec3 normal = blend(facet->normals, shares);
    if (sn_v3_is_zero(normal)) normal = seen_side;
    if (sn_v3_dot(normal, seen_side) < 0) normal = sn_v3_scale(normal, -1);

    sn_vec3 lit = light_surface(lights, surface_color(facet, shares), facet->finish->gloss, sn_v3_unit(normal),
                                sn_v3_scale(sn_v3_unit(ray), -1));
    return (sn_shaded){sn_color_to_screen(sn_v3_add(lit, facet->finish->emission)), blend(facet->points, shares)};
}
