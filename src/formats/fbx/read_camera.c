#include "formats/fbx/read.h"

#include "formats/fbx/property.h"
#include "formats/fbx/schema.h"

/* What the SDK takes where a file states nothing. */
static const double USUAL_FILM_WIDTH = 0.816, USUAL_FILM_HEIGHT = 0.612, USUAL_FOCAL_LENGTH = 34.89327622;
static const double USUAL_ANGLE = 25.115, USUAL_ANGLE_XY = 40, USUAL_NEAR = 10, USUAL_FAR = 4000;
static const double USUAL_ASPECT_WIDTH = 320, USUAL_ASPECT_HEIGHT = 200;

static const double NARROWEST_ANGLE = 0.001, WIDEST_ANGLE = 179.9;

enum { STEPS_PER_SECOND = 30, MOST_STEPS_PER_SEGMENT = 64 };

static double positive(const sn_fbx_object *camera, const char *name, double usual) {
    double value = sn_fbx_get_number(camera, name, usual);
    return (float)value > 0 && isfinite((float)value) ? value : usual;
}

static sn_fbx_aperture aperture_of(const sn_fbx_object *camera) {
    int64_t mode = sn_fbx_get_integer(camera, "ApertureMode", SN_FBX_APERTURE_VERTICAL);
    return mode >= 0 && mode <= SN_FBX_APERTURE_LENS ? (sn_fbx_aperture)mode : SN_FBX_APERTURE_LENS;
}

const char *sn_fbx_lens_property(const sn_fbx_object *camera) {
    sn_fbx_aperture mode = aperture_of(camera);
    return mode == SN_FBX_APERTURE_LENS          ? "FocalLength"
           : mode == SN_FBX_APERTURE_BOTH_ANGLES ? "FieldOfViewY"
                                                 : "FieldOfView";
}

/* The film that one millimetre of focal length needs for an angle of view. */
static double spread_of(double degrees) {
    return 2 * sn_tan(sn_clamp(degrees, NARROWEST_ANGLE, WIDEST_ANGLE) * SN_RADIANS / 2);
}

static double focal_length_of(const sn_camera *camera, sn_fbx_aperture mode, double value) {
    if (mode == SN_FBX_APERTURE_LENS) return value;
    return (mode == SN_FBX_APERTURE_HORIZONTAL ? camera->film_width : camera->film_height) / spread_of(value);
}

double sn_fbx_focal_length(const sn_fbx_reader *reader, int camera, double value) {
    return focal_length_of(reader->meanings[camera].camera, aperture_of(&reader->objects[camera]), value);
}

static bool is_stepped(const sn_curve *curve, int key) {
    sn_interpolation way = curve->segments ? curve->segments[key].interpolation : SN_LINEAR;
    return way == SN_HOLD || way == SN_HOLD_NEXT;
}

/* Focal length is not linear in the angle, so a curve of angles gets further keys between its own. */
const sn_curve *sn_fbx_lens_curve(sn_fbx_reader *reader, int camera, const sn_curve *curve) {
    sn_fbx_aperture mode = aperture_of(&reader->objects[camera]);
    if (!curve || mode == SN_FBX_APERTURE_LENS) return curve;
    SN_LIST(sn_ticks) times = {0};
    SN_LIST(double) values = {0};
    SN_LIST(sn_segment) segments = {0};
    for (int key = 0, cursor = 0; key < curve->key_count; key++) {
        sn_ticks span = key + 1 < curve->key_count ? curve->times[key + 1] - curve->times[key] : 0;
        double wanted = is_stepped(curve, key) ? 1 : round(sn_ticks_to_seconds(span) * STEPS_PER_SECOND);
        int steps = (int)sn_clamp(wanted, 1, MOST_STEPS_PER_SEGMENT);
        sn_segment linear = {SN_LINEAR, .start_weight = SN_EVEN_WEIGHT, .end_weight = SN_EVEN_WEIGHT};
        for (int step = 0; step < steps; step++) {
            sn_ticks time = curve->times[key] + span / steps * step;
            double angle = step == 0 ? curve->values[key] : sn_curve_value(curve, time, &cursor);
            SN_PUSH(reader->arena, times, time);
            SN_PUSH(reader->arena, values, focal_length_of(reader->meanings[camera].camera, mode, angle));
            SN_PUSH(reader->arena, segments, is_stepped(curve, key) ? curve->segments[key] : linear);
        }
    }
    sn_curve lens = {times.count, times.items, values.items, segments.items, curve->before, curve->after};
    return SN_COPY(reader->arena, sn_curve, &lens, 1);
}

/* OrthoZoom sizes the side of the picture that the film is fitted to. */
static double ortho_height_of(const sn_fbx_object *stated, const sn_camera *camera) {
    double extent = SN_FBX_ORTHO_EXTENT * positive(stated, "OrthoZoom", 1);
    double aspect =
        positive(stated, "AspectWidth", USUAL_ASPECT_WIDTH) / positive(stated, "AspectHeight", USUAL_ASPECT_HEIGHT);
    bool is_wider = aspect > camera->film_width / camera->film_height;
    int64_t gate = sn_fbx_get_integer(stated, "GateFit", SN_FBX_GATE_NONE);
    bool fits_width = gate == SN_FBX_GATE_HORIZONTAL || gate == (is_wider ? SN_FBX_GATE_FILL : SN_FBX_GATE_OVERSCAN);
    return fits_width ? extent / aspect : extent;
}

static const sn_camera *read_camera(sn_arena *arena, const sn_fbx_object *stated, int object) {
    sn_camera camera = {
        .origin = object,
        .aim = sn_fbx_camera_aim(),
        .film_width = positive(stated, "FilmWidth", USUAL_FILM_WIDTH) * SN_FBX_MILLIMETRES_PER_INCH,
        .film_height = positive(stated, "FilmHeight", USUAL_FILM_HEIGHT) * SN_FBX_MILLIMETRES_PER_INCH,
        .near_plane = sn_fbx_get_number(stated, "NearPlane", USUAL_NEAR),
        .far_plane = sn_fbx_get_number(stated, "FarPlane", USUAL_FAR),
    };
    sn_fbx_aperture mode = aperture_of(stated);
    double usual = mode == SN_FBX_APERTURE_LENS          ? USUAL_FOCAL_LENGTH
                   : mode == SN_FBX_APERTURE_BOTH_ANGLES ? USUAL_ANGLE_XY
                                                         : USUAL_ANGLE;
    camera.focal_length = focal_length_of(&camera, mode, positive(stated, sn_fbx_lens_property(stated), usual));
    if (mode == SN_FBX_APERTURE_BOTH_ANGLES)
        camera.film_width = camera.focal_length * spread_of(positive(stated, "FieldOfViewX", USUAL_ANGLE_XY));
    if (sn_fbx_get_integer(stated, "CameraProjectionType", 0) == 1)
        camera.ortho_height = ortho_height_of(stated, &camera);
    return SN_COPY(arena, sn_camera, &camera, 1);
}

void sn_fbx_attach_camera(sn_fbx_reader *reader, sn_node *node) {
    int object = sn_fbx_input(reader->graph, node->origin, SN_FBX_CAMERA, NULL);
    if (object == SN_NONE) return;
    if (sn_fbx_first_reading(reader, object))
        reader->meanings[object].camera = read_camera(reader->arena, &reader->objects[object], object);
    node->camera = reader->meanings[object].camera;
}
