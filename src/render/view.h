/* A perspective camera, and the picture that it takes. */
#pragma once

#include "math/vec.h"

typedef struct sn_view {
    sn_vec3 eye;
    sn_vec3 right, up, forward; /* unit axes */
    int width, height;          /* pixels */
    double focal_length;        /* pixels */
    double near_plane;          /* above 0 */
} sn_view;

/* A level camera at the origin that looks back along `heading` (horizontal, of unit length), tilted down by `pitch`
 * radians. Only the axes are set. */
sn_view sn_view_facing(sn_vec3 heading, double pitch);

/* A point along the view's axes: right, up, and depth. */
static inline sn_vec3 sn_view_local(const sn_view *view, sn_vec3 point) {
    sn_vec3 offset = sn_v3_sub(point, view->eye);
    return sn_v3(sn_v3_dot(offset, view->right), sn_v3_dot(offset, view->up), sn_v3_dot(offset, view->forward));
}

/* From a local point in front of the eye to pixels from the top left, with 1 / depth as z. */
static inline sn_vec3 sn_view_project(const sn_view *view, sn_vec3 local) {
    double nearness = 1 / local.z, scale = view->focal_length * nearness;
    return sn_v3(view->width * 0.5 + local.x * scale, view->height * 0.5 - local.y * scale, nearness);
}

/* The way from the eye through a place in the picture, scaled to a depth of 1. */
static inline sn_vec3 sn_view_ray(const sn_view *view, double x, double y) {
    sn_vec3 ray = sn_v3_add_scaled(view->forward, view->right, (x - view->width * 0.5) / view->focal_length);
    return sn_v3_add_scaled(ray, view->up, (view->height * 0.5 - y) / view->focal_length);
}

/* Projects the part of a triangle that lies beyond the near plane, and returns how many corners it has. */
int sn_view_clip(const sn_view *view, const sn_vec3 corners[3], sn_vec3 kept[4]);
