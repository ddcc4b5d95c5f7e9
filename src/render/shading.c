#include "render/shading.h"

#include "render/lanes.h"
#include "render/palette.h"
#include "render/texture.h"

static const float KEY_LIGHT[] = {0.80F, 0.76F, 0.69F}, FILL_LIGHT[] = {0.13F, 0.16F, 0.21F};
static const float RIM_LIGHT[] = {0.42F, 0.48F, 0.58F};
static const float SKY_LIGHT[] = {0.17F, 0.19F, 0.23F}, FLOOR_LIGHT[] = {0.07F, 0.07F, 0.08F};
static const float KEY_WRAP = 0.15F; /* how far the key reaches round a form, which softens its edge */
static const float HIGHLIGHT_STRENGTH = 0.3F, MATT_SHARPNESS = 4, POLISHED_SHARPNESS = 64;
static const float SUNKEN[] = {0.85F, 0.16F, 0.2F}, SUNKEN_TINT = 0.6F; /* a screen colour */
static const float TINY = 1e-20F;

enum { BATCH = 4 * SN_LANES, KEPT_FACETS = 512 };

/* What the pixels of a facet have in common. */
typedef struct prepared {
    const sn_facet *facet;
    int x, y;           /* the pixel that `shares` are counted from, near enough for floats */
    float shares[3][3]; /* for each corner: its weight there, and the change with x and with y */
    float normals[3][3];
    float sunk[3]; /* each corner's depth under the floor, in pixels */
    float color[3], emission[3], gloss;
    bool takes_shadow;
} prepared;

typedef struct batch {
    float x[BATCH], y[BATCH], normal[3][BATCH], color[3][BATCH], emission[3][BATCH];
    float gloss[BATCH], sunk[BATCH], dimming[BATCH], share[BATCH];
    sn_rgb lit[BATCH];
    sn_rgb *pixels[BATCH];
} batch;

struct sn_shader {
    const sn_view *view;
    const sn_shadow *shadow;
    double floor_height;
    float key[3], fill[3], rim[3], backdrop[3];
    float first_ray[3], right[3], down[3]; /* the top left pixel's, and a pixel's steps */
    int count;
    batch waiting;
    prepared kept[KEPT_FACETS];
};

/* `right` and `back` are level with the floor, so shadows fall alike however the camera tilts or rolls. */
static sn_vec3 light_direction(const sn_view *view, double right, double up, double back) {
    sn_vec3 level_right = sn_v3_cross(view->forward, sn_v3(0, 1, 0));
    level_right = sn_v3_length(level_right) > 0.1 ? sn_v3_unit(level_right) : view->right;
    sn_vec3 level_back = sn_v3_cross(level_right, sn_v3(0, 1, 0));
    return sn_v3_unit(sn_v3_add_scaled(sn_v3_add_scaled(sn_v3(0, up, 0), level_right, right), level_back, back));
}

sn_lights sn_lights_for(const sn_view *view) {
    return (sn_lights){.key = light_direction(view, -0.5, 0.85, 0.6),
                       .fill = light_direction(view, 0.8, 0.1, 0.6),
                       .rim = light_direction(view, 0.7, 0.45, -0.6)};
}

sn_shader *sn_shader_new(sn_arena *arena, const sn_view *view, sn_lights lights, const sn_shadow *shadow,
                         double floor_height) {
    sn_shader *shader = SN_NEW(arena, sn_shader);
    shader->view = view;
    shader->shadow = shadow;
    shader->floor_height = floor_height;
    sn_v3_store(shader->key, lights.key);
    sn_v3_store(shader->fill, lights.fill);
    sn_v3_store(shader->rim, lights.rim);
    sn_v3_store(shader->backdrop, sn_rgb_to_color(SN_RGB_BACKDROP));
    sn_v3_store(shader->first_ray, sn_view_ray(view, 0.5, 0.5));
    sn_v3_store(shader->right, sn_v3_scale(view->right, 1 / view->focal_length));
    sn_v3_store(shader->down, sn_v3_scale(view->up, -1 / view->focal_length));
    return shader;
}

static void prepare_normals(const sn_facet *facet, sn_vec3 seen_side, prepared *out) {
    double agreement = 0;
    for (int corner = 0; corner < 3; corner++)
        agreement += sn_v3_dot(sn_v3_load(facet->normals[corner]), seen_side);
    for (int corner = 0; corner < 3; corner++) {
        sn_vec3 own = sn_v3_scale(sn_v3_load(facet->normals[corner]), agreement < 0 ? -1 : 1);
        sn_v3_store(out->normals[corner], fabs(agreement) > 0 ? own : seen_side);
    }
}

/* A corner's weight is the volume that the ray spans with the opposite edge, which is linear across the picture. */
static void prepare(const sn_shader *shader, const sn_fragment *first, prepared *out) {
    const sn_view *view = shader->view;
    const sn_facet *facet = out->facet = first->facet;
    const sn_finish *finish = facet->finish;
    sn_vec3 to[3];
    for (int corner = 0; corner < 3; corner++)
        to[corner] = sn_v3_sub(sn_v3_load(facet->points[corner]), view->eye);
    const sn_vec3 edges[] = {sn_v3_cross(to[1], to[2]), sn_v3_cross(to[2], to[0]), sn_v3_cross(to[0], to[1])};
    sn_vec3 across = sn_v3_add(sn_v3_add(edges[0], edges[1]), edges[2]);
    double scale = copysign(1 / (sn_v3_length(across) + TINY * TINY), sn_v3_dot(across, to[0]));
    double step = scale / view->focal_length;
    double pixels_per_metre = view->focal_length / (sn_v3_length(to[0]) + TINY);
    sn_vec3 ray = sn_view_ray(view, first->x + 0.5, first->y + 0.5);
    out->x = first->x;
    out->y = first->y;
    for (int corner = 0; corner < 3; corner++) {
        sn_vec3 edge = edges[corner];
        sn_v3_store(out->shares[corner], sn_v3(sn_v3_dot(ray, edge) * scale, sn_v3_dot(view->right, edge) * step,
                                               -sn_v3_dot(view->up, edge) * step));
        double sunk = shader->floor_height - facet->points[corner][1];
        out->sunk[corner] = finish->is_scenery ? 0 : (float)(sunk * pixels_per_metre);
    }
    prepare_normals(facet, sn_v3_scale(across, -scale), out);
    sn_v3_store(out->color, finish->color);
    sn_v3_store(out->emission, finish->emission);
    out->gloss = (float)finish->gloss;
    out->takes_shadow = sn_shadow_falls_on(shader->shadow, facet, shader->floor_height);
}

static inline float blend(const float shares[3], float a, float b, float c) {
    return shares[0] * a + shares[1] * b + shares[2] * c;
}

/* What the texture and the floor's shadow multiply the colour by. */
static sn_vec3 pattern_at(const sn_shader *shader, const prepared *p, const float shares[3]) {
    const sn_facet *f = p->facet;
    sn_vec3 screen = sn_v3(1, 1, 1);
    if (f->finish->texture)
        screen = sn_texture_sample(f->finish->texture, blend(shares, f->uvs[0][0], f->uvs[1][0], f->uvs[2][0]),
                                   blend(shares, f->uvs[0][1], f->uvs[1][1], f->uvs[2][1]));
    if (!p->takes_shadow) return sn_color_to_linear(screen);
    double darkness = sn_shadow_at(shader->shadow, blend(shares, f->points[0][0], f->points[1][0], f->points[2][0]),
                                   blend(shares, f->points[0][2], f->points[1][2], f->points[2][2]));
    return sn_color_to_linear(sn_v3_scale(screen, 1 - SN_SHADOW_STRENGTH * darkness));
}

/* A pixel's centre may lie outside a facet that covers some of its samples, so the point is held inside. */
static inline float weight_of(const float plane[3], float x, float y) {
    return sn_lane_positive(plane[0] + plane[1] * x + plane[2] * y) + TINY;
}

static inline void queue_channel(batch *b, int i, const prepared *p, const float shares[3], int k) {
    b->normal[k][i] = blend(shares, p->normals[0][k], p->normals[1][k], p->normals[2][k]);
    b->color[k][i] = p->color[k];
    b->emission[k][i] = p->emission[k];
}

void sn_shader_add(sn_shader *shader, const sn_fragment *fragment) {
    prepared *p = &shader->kept[(unsigned)fragment->id % KEPT_FACETS];
    if (p->facet != fragment->facet) prepare(shader, fragment, p);
    float x = (float)(fragment->x - p->x), y = (float)(fragment->y - p->y);
    float u = weight_of(p->shares[0], x, y), v = weight_of(p->shares[1], x, y), w = weight_of(p->shares[2], x, y);
    float per_total = 1 / (u + v + w);
    const float shares[] = {u * per_total, v * per_total, w * per_total};

    batch *b = &shader->waiting;
    int i = shader->count++;
    queue_channel(b, i, p, shares, 0);
    queue_channel(b, i, p, shares, 1);
    queue_channel(b, i, p, shares, 2);
    b->x[i] = (float)fragment->x;
    b->y[i] = (float)fragment->y;
    b->gloss[i] = p->gloss;
    b->sunk[i] = blend(shares, p->sunk[0], p->sunk[1], p->sunk[2]);
    b->dimming[i] = fragment->dimming;
    b->share[i] = fragment->share;
    b->pixels[i] = fragment->pixel;
    if (p->takes_shadow || p->facet->finish->texture) {
        sn_vec3 pattern = pattern_at(shader, p, shares);
        for (int k = 0; k < 3; k++)
            b->color[k][i] *= (float)pattern.at[k];
    }
    if (shader->count == BATCH) sn_shader_flush(shader);
}

typedef struct direction {
    float x, y, z;
} direction;

static inline direction unit(float x, float y, float z) {
    float scale = 1 / sqrtf(x * x + y * y + z * z + TINY);
    return (direction){x * scale, y * scale, z * scale};
}

static inline float along(direction a, float x, float y, float z) {
    return a.x * x + a.y * y + a.z * z;
}

/* Schlick's stand-in for a power of the cosine, squared to shorten its tail. */
static inline float highlight(float cosine, float gloss) {
    float sharpness = sn_lane_lerp(MATT_SHARPNESS, POLISHED_SHARPNESS, gloss * gloss);
    float lobe = cosine / (sharpness - sharpness * cosine + cosine);
    return lobe * lobe * gloss * HIGHLIGHT_STRENGTH;
}

/* How strongly each light reaches a place. */
typedef struct exposure {
    float sky, key, fill, highlight, rim;
} exposure;

static inline float screen_channel(const sn_shader *s, int i, exposure e, int k) {
    const batch *b = &s->waiting;
    float light = sn_lane_lerp(FLOOR_LIGHT[k], SKY_LIGHT[k], e.sky) + KEY_LIGHT[k] * e.key + FILL_LIGHT[k] * e.fill;
    float linear = b->color[k][i] * light + KEY_LIGHT[k] * e.highlight + RIM_LIGHT[k] * e.rim + b->emission[k][i];
    float screen = sn_lane_up_to_1(sqrtf(sn_lane_positive(linear)));
    screen = sn_lane_lerp(screen, SUNKEN[k], SUNKEN_TINT * sn_lane_up_to_1(sn_lane_positive(b->sunk[i])));
    return sn_lane_lerp(screen, s->backdrop[k], b->dimming[i]);
}

static inline float towards_eye(const sn_shader *s, int i, int k) {
    return -(s->first_ray[k] + s->right[k] * s->waiting.x[i] + s->down[k] * s->waiting.y[i]);
}

SN_WIDE static void light_batch(sn_shader *s) {
    for (int i = 0; i < BATCH; i++) {
        direction normal = unit(s->waiting.normal[0][i], s->waiting.normal[1][i], s->waiting.normal[2][i]);
        direction eye = unit(towards_eye(s, i, 0), towards_eye(s, i, 1), towards_eye(s, i, 2));
        direction halfway = unit(s->key[0] + eye.x, s->key[1] + eye.y, s->key[2] + eye.z);
        float grazing = 1 - sn_lane_positive(along(normal, eye.x, eye.y, eye.z));
        exposure e = {
            .sky = normal.y * 0.5F + 0.5F,
            .key = sn_lane_positive(along(normal, s->key[0], s->key[1], s->key[2]) + KEY_WRAP) * (1 / (1 + KEY_WRAP)),
            .fill = sn_lane_positive(along(normal, s->fill[0], s->fill[1], s->fill[2])),
            .highlight =
                highlight(sn_lane_positive(along(normal, halfway.x, halfway.y, halfway.z)), s->waiting.gloss[i]),
            .rim = grazing * grazing * sn_lane_positive(along(normal, s->rim[0], s->rim[1], s->rim[2]))};
        s->waiting.lit[i] =
            sn_lane_rgb(screen_channel(s, i, e, 0), screen_channel(s, i, e, 1), screen_channel(s, i, e, 2));
    }
}

void sn_shader_flush(sn_shader *shader) {
    const batch *b = &shader->waiting;
    light_batch(shader);
    for (int i = 0; i < shader->count; i++)
        *b->pixels[i] = sn_rgb_mix(*b->pixels[i], b->lit[i], b->share[i]);
    shader->count = 0;
}
