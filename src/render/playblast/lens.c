#include "render/playblast/lens.h"

/* A parallel projection is drawn from this many of its heights away. Further, and depths would merge. */
static const double PARALLEL_DISTANCE = 4096;
static const double LEAST_NEAR_PLANE = 1e-5, LEAST_FOCAL_LENGTH = 1e-3; /* metres, and millimetres */

static double pixels_per_millimetre(const sn_camera *camera, sn_picture_size size) {
    double by_width = size.width / camera->film_width, by_height = size.height / camera->film_height;
    switch (size.fit) {
    case SN_FIT_HORIZONTAL: return by_width;
    case SN_FIT_VERTICAL: return by_height;
    case SN_FIT_FILL: return fmax(by_width, by_height);
    default: return fmin(by_width, by_height);
    }
}

/* A camera's scale changes nothing that it sees. */
static sn_view placed_view(const sn_affine *world, sn_quat aim) {
    sn_view view = {.eye = world->origin};
    view.forward = sn_v3_unit(sn_affine_vector(world, sn_q_rotate(aim, sn_v3(0, 0, -1))));
    view.right = sn_v3_unit(sn_v3_cross(view.forward, sn_affine_vector(world, sn_q_rotate(aim, sn_v3(0, 1, 0)))));
    view.up = sn_v3_cross(view.right, view.forward);
    return view;
}

static int margin(int picture, double film) {
    return (int)fmax(round((picture - fmax(film, 0)) / 2), 0);
}

sn_lens_view sn_lens_view_of(const sn_figure *figure, int node, sn_picture_size size) {
    const sn_camera *camera = figure->scene->nodes.items[node].camera;
    double metres = figure->scene->space.metres_per_unit, scale = pixels_per_millimetre(camera, size);
    int left = margin(size.width, camera->film_width * scale), top = margin(size.height, camera->film_height * scale);
    sn_lens_view lens = {placed_view(&figure->world[node], camera->aim),
                         {left, top, size.width - 2 * left, size.height - 2 * top}};
    sn_view *view = &lens.view;
    view->width = size.width;
    view->height = size.height;
    view->near_plane = fmax(camera->near_plane * metres, LEAST_NEAR_PLANE);
    if (camera->ortho_height > 0) {
        double distance = PARALLEL_DISTANCE * camera->ortho_height * metres;
        view->eye = sn_v3_add_scaled(view->eye, view->forward, -distance);
        view->near_plane += distance;
        view->focal_length = PARALLEL_DISTANCE * camera->film_height * scale;
        return lens;
    }
    lens.focal_length = sn_sampler_value(figure->sampler, figure->time, node, SN_CHANNEL_LENS, 0).x;
    view->focal_length = fmax(lens.focal_length, LEAST_FOCAL_LENGTH) * scale;
    return lens;
}
