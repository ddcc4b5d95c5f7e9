#include "formats/fbx/write.h"

#include "base/text.h"
#include "formats/fbx/read.h"
#include "formats/fbx/schema.h"
#include "scene/compare.h"

enum { GEOMETRY_VERSION = 124, PICTURE_HEIGHT = 1080 };

typedef struct lens_track {
    int take, layer, node; /* their origins */
    const sn_track *track;
} lens_track;

typedef SN_LIST(lens_track) lens_tracks;

static lens_tracks list_lens_tracks(sn_arena *arena, const sn_scene *scene) {
    lens_tracks found = {0};
    for (int t = 0; t < scene->takes.count; t++) {
        const sn_take *take = &scene->takes.items[t];
        for (int i = 0; i < take->layers.count; i++) {
            const sn_layer *layer = &take->layers.items[i];
            for (int k = 0; k < layer->tracks.count; k++) {
                const sn_track *track = &layer->tracks.items[k];
                lens_track entry = {take->origin, layer->origin, scene->nodes.items[track->node].origin, track};
                if (track->channel == SN_CHANNEL_LENS) SN_PUSH(arena, found, entry);
            }
        }
    }
    return found;
}

/* New lens curves are focal lengths, and a camera that goes by its angle of view would ignore them. So once any is
 * edited, this marks every node that has one. */
static const bool *find_edited_lenses(const sn_fbx_writer *writer) {
    lens_tracks now = list_lens_tracks(writer->arena, writer->scene),
                old = list_lens_tracks(writer->arena, writer->old);
    bool is_kept = now.count == old.count;
    for (int i = 0; is_kept && i < now.count; i++) {
        const lens_track *a = &now.items[i], *b = &old.items[i];
        is_kept =
            a->take == b->take && a->layer == b->layer && a->node == b->node && sn_track_equal(a->track, b->track);
    }
    bool *is_edited = SN_ARRAY(writer->arena, bool, writer->scene->nodes.count);
    for (int i = 0; !is_kept && i < now.count; i++)
        is_edited[now.items[i].track->node] = true;
    return is_edited;
}

static void set(sn_fbx_draft *draft, int object, const char *name, sn_fbx_type type, double value) {
    sn_fbx_set_number(draft, object, name, type, value, SN_FBX_ALWAYS);
}

static double angle_of_view(double film, double focal_length) {
    return 2 * sn_atan2(film / 2, focal_length) / SN_RADIANS;
}

/* Some importers read the angles whatever the aperture mode says, so they are written too. */
static void write_lens(sn_fbx_draft *draft, int object, const sn_camera *camera) {
    set(draft, object, "FilmWidth", SN_FBX_NUMBER, camera->film_width / SN_FBX_MILLIMETRES_PER_INCH);
    set(draft, object, "FilmHeight", SN_FBX_NUMBER, camera->film_height / SN_FBX_MILLIMETRES_PER_INCH);
    set(draft, object, "FilmAspectRatio", SN_FBX_DOUBLE, camera->film_width / camera->film_height);
    set(draft, object, "ApertureMode", SN_FBX_ENUM, SN_FBX_APERTURE_LENS);
    set(draft, object, "FocalLength", SN_FBX_NUMBER, camera->focal_length);
    set(draft, object, "FieldOfView", SN_FBX_SELF_NAMED, angle_of_view(camera->film_width, camera->focal_length));
    set(draft, object, "FieldOfViewX", SN_FBX_SELF_NAMED, angle_of_view(camera->film_width, camera->focal_length));
    set(draft, object, "FieldOfViewY", SN_FBX_SELF_NAMED, angle_of_view(camera->film_height, camera->focal_length));
}

static void write_projection(sn_fbx_draft *draft, int object, const sn_camera *camera) {
    set(draft, object, "NearPlane", SN_FBX_DOUBLE, camera->near_plane);
    set(draft, object, "FarPlane", SN_FBX_DOUBLE, camera->far_plane);
    sn_fbx_set_number(draft, object, "CameraProjectionType", SN_FBX_ENUM, camera->ortho_height > 0, 0);
    if (camera->ortho_height <= 0) return;
    double zoom = camera->ortho_height / SN_FBX_ORTHO_EXTENT;
    set(draft, object, "GateFit", SN_FBX_ENUM, SN_FBX_GATE_VERTICAL);
    set(draft, object, "OrthoZoom", SN_FBX_DOUBLE, zoom);
    sn_fbx_set_child(draft->arena, sn_fbx_edit_object(draft, object), "CameraOrthoZoom", sn_fbx_double(zoom));
}

static int add_camera(sn_fbx_draft *draft, const sn_node *node) {
    int object = sn_fbx_add_object(draft, SN_FBX_CAMERA, node->name);
    set(draft, object, "AspectWidth", SN_FBX_DOUBLE,
        PICTURE_HEIGHT * node->camera->film_width / node->camera->film_height);
    set(draft, object, "AspectHeight", SN_FBX_DOUBLE, PICTURE_HEIGHT);
    set(draft, object, "GateFit", SN_FBX_ENUM, SN_FBX_GATE_VERTICAL);
    sn_fbx_add(draft->arena, sn_fbx_edit_object(draft, object), "TypeFlags", sn_fbx_text("Camera"));
    sn_fbx_add(draft->arena, sn_fbx_edit_object(draft, object), "GeometryVersion", sn_fbx_int(GEOMETRY_VERSION));
    return object;
}

static bool keeps_camera(const sn_fbx_writer *writer, const sn_node *node, const sn_node *old, bool has_edited_lens) {
    if (!old || !node->camera || node->camera != old->camera) return false;
    const sn_fbx_object *stated = &writer->file->graph.objects.items[old->camera->origin];
    return !has_edited_lens || sn_text_equal(sn_fbx_lens_property(stated), sn_fbx_channel_properties[SN_CHANNEL_LENS]);
}

static void write_camera(sn_fbx_writer *writer, int index) {
    const sn_node *node = &writer->scene->nodes.items[index];
    sn_fbx_place *place = &writer->places[index];
    const sn_camera *old = place->old ? place->old->camera : NULL;
    bool is_patched = old && node->camera && sn_fbx_claim(writer, old->origin, SN_FBX_CAMERA);
    if (old && !is_patched) sn_fbx_cut_inputs(writer->draft, writer->models[index], SN_FBX_CAMERA, NULL);
    if (!node->camera) return;
    place->camera = is_patched ? old->origin : add_camera(writer->draft, node);
    place->lens_property = sn_fbx_channel_properties[SN_CHANNEL_LENS];
    /* A camera that went by its angle of view ignored such curves, and would now obey them. */
    if (is_patched &&
        !sn_text_equal(sn_fbx_lens_property(&writer->file->graph.objects.items[old->origin]), place->lens_property))
        sn_fbx_cut_inputs(writer->draft, place->camera, SN_FBX_CURVE_NODE, place->lens_property);
    write_lens(writer->draft, place->camera, node->camera);
    write_projection(writer->draft, place->camera, node->camera);
    if (!is_patched) sn_fbx_connect(writer->draft, place->camera, writer->models[index], NULL);
}

void sn_fbx_write_cameras(sn_fbx_writer *writer) {
    const bool *has_edited_lens = find_edited_lenses(writer);
    for (int i = 0; i < writer->scene->nodes.count; i++) {
        const sn_node *node = &writer->scene->nodes.items[i];
        sn_fbx_place *place = &writer->places[i];
        place->camera = keeps_camera(writer, node, place->old, has_edited_lens[i]) ? node->camera->origin : SN_NONE;
        if (place->camera == SN_NONE) continue;
        place->lens_property = sn_fbx_lens_property(&writer->file->graph.objects.items[place->camera]);
        writer->is_claimed[place->camera] = true;
    }
    for (int i = 0; i < writer->scene->nodes.count; i++)
        if (writer->places[i].camera == SN_NONE) write_camera(writer, i);
}
