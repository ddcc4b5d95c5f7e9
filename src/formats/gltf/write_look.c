/* Writes materials with their textures, and cameras. */
#include "formats/gltf/write.h"

#include "base/text.h"
#include "formats/gltf/remap.h"
#include "formats/gltf/uri.h"

#define LEAST_LENGTH 1e-6 /* glTF allows no camera with a size or a near plane of 0 */

static int source_image(const sn_gltf_asset *asset, const sn_texture *texture) {
    size_t place = ((uintptr_t)texture - (uintptr_t)asset->images) / sizeof *texture;
    return place < (size_t)asset->parts[SN_GLTF_IMAGES].count ? (int)place : SN_NONE;
}

static int write_image(sn_gltf_writer *writer, const sn_texture *texture) {
    const char *type = sn_gltf_picture_type(texture->image), *path = texture->path ? texture->path : "";
    if (!sn_text_equal(type, "image/png") && !sn_text_equal(type, "image/jpeg")) {
        sn_notes_add(writer->notes, SN_NOTE_DROPPED, "the texture \"%s\": %s", path,
                     texture->image.size > 0 ? "glTF holds only PNG and JPEG" : "its picture was not found");
        return SN_NONE;
    }
    int view = sn_gltf_add_view(&writer->draft, texture->image, SN_GLTF_OTHER_DATA);
    return sn_gltf_add(&writer->draft, SN_GLTF_IMAGES, json_pack("{si ss}", "bufferView", view, "mimeType", type));
}

static int write_texture(sn_gltf_writer *writer, const sn_texture *texture) {
    if (!texture) return SN_NONE;
    int record = sn_map_get_pointer(&writer->texture_records, texture);
    if (record != SN_NONE) return record;
    int image = source_image(writer->asset, texture);
    if (image == SN_NONE) image = write_image(writer, texture);
    if (image == SN_NONE) return SN_NONE;
    record = sn_gltf_add(&writer->draft, SN_GLTF_TEXTURES, json_pack("{si}", "source", image));
    sn_map_put_pointer(writer->arena, &writer->texture_records, texture, record);
    return record;
}

static void set_textures(sn_gltf_writer *writer, json_t *record, const sn_material *now, const sn_material *before) {
    static const char *const keys[SN_TEXTURE_SLOT_COUNT] = {
        [SN_TEXTURE_COLOR] = "baseColorTexture",
        [SN_TEXTURE_NORMAL] = "normalTexture",
        [SN_TEXTURE_EMISSION] = "emissiveTexture",
    };
    for (int slot = 0; slot < SN_TEXTURE_SLOT_COUNT; slot++) {
        if (now->textures[slot] == before->textures[slot]) continue;
        int texture = write_texture(writer, now->textures[slot]);
        json_t *holder = slot == SN_TEXTURE_COLOR ? sn_gltf_object_in(record, "pbrMetallicRoughness") : record;
        sn_gltf_set(holder, keys[slot], texture == SN_NONE ? NULL : json_pack("{si}", "index", texture));
    }
}

static double fraction(double value) {
    return value > 0 ? SN_MIN(value, 1) : 0;
}

static void set_factors(json_t *record, const sn_material *now, const sn_material *before) {
    static const double white[4] = {1, 1, 1, 1}, black[3] = {0};
    double color[4] = {fraction(now->color.x), fraction(now->color.y), fraction(now->color.z), fraction(now->opacity)};
    double emission[3] = {fraction(now->emission.x), fraction(now->emission.y), fraction(now->emission.z)};
    json_t *surface = sn_gltf_object_in(record, "pbrMetallicRoughness");
    sn_gltf_set_name(record, now->name);
    sn_gltf_set_numbers(surface, "baseColorFactor", color, white, 4);
    sn_gltf_set(surface, "metallicFactor", sn_json_number(fraction(now->metallic)));
    sn_gltf_set(surface, "roughnessFactor", sn_json_number(fraction(now->roughness)));
    sn_gltf_set_numbers(record, "emissiveFactor", emission, black, 3);
    sn_gltf_set(record, "doubleSided", now->double_sided ? json_true() : NULL);
    if (now->opacity < 1 && now->opacity != before->opacity) sn_gltf_set(record, "alphaMode", json_string("BLEND"));
}

/* An edited material starts from its origin's record, and so keeps the textures and extensions that it lacks. */
int sn_gltf_write_material(sn_gltf_writer *writer, const sn_material *material) {
    static const sn_material blank = {.opacity = 1};
    if (!material) return SN_NONE;
    int original = sn_gltf_record_of(writer->asset, SN_GLTF_MATERIALS, material->origin);
    const sn_material *before = original == SN_NONE ? &blank : &writer->asset->materials[original];
    int index = material == before ? original : sn_map_get_pointer(&writer->material_records, material);
    if (index != SN_NONE) return index;
    index = sn_gltf_add_copy(&writer->draft, SN_GLTF_MATERIALS, original);
    sn_map_put_pointer(writer->arena, &writer->material_records, material, index);
    json_t *record = sn_gltf_edit(&writer->draft, SN_GLTF_MATERIALS, index);
    set_factors(record, material, before);
    set_textures(writer, record, material, before);
    return index;
}

static double positive(double value) {
    return value > LEAST_LENGTH ? SN_MIN(value, FLT_MAX) : LEAST_LENGTH;
}

static json_t *camera_record(const sn_camera *camera) {
    double aspect = positive(camera->film_width) / positive(camera->film_height);
    double near_plane = positive(camera->near_plane);
    double far_plane = camera->far_plane > near_plane ? camera->far_plane : 2 * near_plane;
    if (camera->ortho_height > 0) {
        double half_height = positive(camera->ortho_height / 2);
        return json_pack("{ss s{sf sf sf sf}}", "type", "orthographic", "orthographic", "xmag",
                         positive(half_height * aspect), "ymag", half_height, "znear", near_plane, "zfar",
                         positive(far_plane));
    }
    double angle = sn_gltf_angle_of_view(camera, camera->focal_length);
    return json_pack("{ss s{sf sf sf sf}}", "type", "perspective", "perspective", "aspectRatio", aspect, "yfov",
                     positive(angle), "znear", near_plane, "zfar", positive(far_plane));
}

int sn_gltf_write_camera(sn_gltf_writer *writer, const sn_camera *camera) {
    int original = sn_gltf_record_of(writer->asset, SN_GLTF_CAMERAS, camera->origin);
    if (original != SN_NONE && camera == &writer->asset->cameras[original]) return original;
    int index = sn_map_get_pointer(&writer->camera_records, camera);
    if (index != SN_NONE) return index;
    index = sn_gltf_add_copy(&writer->draft, SN_GLTF_CAMERAS, original);
    sn_map_put_pointer(writer->arena, &writer->camera_records, camera, index);
    json_t *record = sn_gltf_edit(&writer->draft, SN_GLTF_CAMERAS, index);
    sn_gltf_set(record, "perspective", NULL);
    sn_gltf_set(record, "orthographic", NULL);
    json_object_update_new(record, camera_record(camera));
    return index;
}
