/* Reads materials and cameras. */
#include "formats/gltf/read.h"

#include "formats/gltf/remap.h"

#include <string.h>

/* glTF gives only an angle of view, so cameras get the film of a full-frame still camera. */
#define FILM_WIDTH 36.0
#define USUAL_ASPECT 1.5
#define ENDLESS_FAR_PLANE 1e5 /* metres, for a camera that states none */
#define USUAL_FOCAL_LENGTH 50.0

static const sn_texture *read_texture(const sn_gltf_asset *asset, const json_t *holder, const char *key) {
    int texture = sn_gltf_int(json_object_get(holder, key), "index", SN_NONE);
    if (texture == SN_NONE) return NULL;
    int image = sn_gltf_int(asset->parts[SN_GLTF_TEXTURES].items[texture], "source", SN_NONE);
    if (image == SN_NONE) return NULL;
    const sn_texture *found = &asset->images[image];
    return found->path || found->image.size > 0 ? found : NULL;
}

bool sn_gltf_read_material(sn_gltf_reader *reader, int index, sn_error *err) {
    const sn_gltf_asset *asset = reader->asset;
    const json_t *record = asset->parts[SN_GLTF_MATERIALS].items[index];
    const json_t *surface = json_object_get(record, "pbrMetallicRoughness");
    double color[4] = {1, 1, 1, 1};
    if (!sn_gltf_numbers(surface, "baseColorFactor", 4, color, err)) return false;
    asset->materials[index] = (sn_material){
        .name = sn_gltf_text(record, "name", ""),
        .origin = sn_gltf_origin(index),
        .color = sn_v3(color[0], color[1], color[2]),
        .opacity = strcmp(sn_gltf_text(record, "alphaMode", "OPAQUE"), "OPAQUE") == 0 ? 1 : color[3],
        .roughness = sn_gltf_number(surface, "roughnessFactor", 1),
        .metallic = sn_gltf_number(surface, "metallicFactor", 1),
        .double_sided = json_is_true(json_object_get(record, "doubleSided")),
        .textures = {[SN_TEXTURE_COLOR] = read_texture(asset, surface, "baseColorTexture"),
                     [SN_TEXTURE_NORMAL] = read_texture(asset, record, "normalTexture"),
                     [SN_TEXTURE_EMISSION] = read_texture(asset, record, "emissiveTexture")},
    };
    return sn_gltf_numbers(record, "emissiveFactor", 3, asset->materials[index].emission.at, err);
}

bool sn_gltf_read_camera(sn_gltf_reader *reader, int index, sn_error *err) {
    const double least = 1e-9; /* keeps the divisions finite */
    const json_t *record = reader->asset->parts[SN_GLTF_CAMERAS].items[index];
    const char *type = sn_gltf_text(record, "type", "");
    const json_t *lens = json_object_get(record, type);
    sn_camera *camera = &reader->asset->cameras[index];
    *camera = (sn_camera){
        .origin = sn_gltf_origin(index),
        .aim = sn_q_identity(),
        .focal_length = USUAL_FOCAL_LENGTH,
        .film_width = FILM_WIDTH,
        .near_plane = sn_gltf_number(lens, "znear", 0),
        .far_plane = sn_gltf_number(lens, "zfar", ENDLESS_FAR_PLANE),
    };
    if (strcmp(type, "orthographic") == 0) {
        double half_width = fabs(sn_gltf_number(lens, "xmag", 0)), half_height = fabs(sn_gltf_number(lens, "ymag", 0));
        if (half_width < least || half_height < least)
            return sn_fail(err, SN_ERR_INPUT, "\"xmag\" and \"ymag\" must be numbers other than 0");
        camera->film_height = FILM_WIDTH * half_height / half_width;
        camera->ortho_height = 2 * half_height;
        return true;
    }
    double angle = sn_gltf_number(lens, "yfov", 0), aspect = sn_gltf_number(lens, "aspectRatio", 0);
    if (angle < least) return sn_fail(err, SN_ERR_INPUT, "it needs a \"type\", and a \"yfov\" above 0");
    camera->film_height = FILM_WIDTH / (aspect < least ? USUAL_ASPECT : aspect);
    camera->focal_length = sn_gltf_focal_length(camera, angle);
    return true;
}
