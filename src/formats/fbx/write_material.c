#include "formats/fbx/write.h"

#include "base/path.h"
#include "base/text.h"
#include "formats/fbx/schema.h"

enum { MATERIAL_VERSION = 102, TEXTURE_VERSION = 202 };

typedef struct material_writer {
    sn_fbx_writer *writer;
    sn_map materials, textures; /* from each one written to its object */
    sn_map file_names;          /* of the embedded pictures, in lower case */
} material_writer;

/* Importers unpack embedded pictures into one folder, and go by their extensions. */
static const char *embedded_name(material_writer *out, const sn_texture *texture) {
    sn_arena *arena = out->writer->arena;
    const char *stem = texture->path && texture->path[0] ? sn_path_stem(arena, texture->path) : "texture";
    const char *extension = texture->path ? sn_path_extension(texture->path) : "";
    if (!extension[0]) extension = sn_bytes_start_with(texture->image, "\xff\xd8") ? ".jpg" : ".png";
    const char *name = sn_text_format(arena, "%s%s", stem, extension);
    for (int number = out->textures.count; sn_map_get_text(&out->file_names, sn_text_lower(arena, name)) != SN_NONE;)
        name = sn_text_format(arena, "%s_%d%s", stem, ++number, extension);
    sn_map_put_text(arena, &out->file_names, sn_text_lower(arena, name), 0);
    return name;
}

static int add_video(sn_fbx_draft *draft, const char *name, const char *path, sn_bytes image) {
    int video = sn_fbx_add_object(draft, SN_FBX_VIDEO, name);
    sn_fbx_record *record = sn_fbx_edit_object(draft, video);
    sn_fbx_add(draft->arena, record, "Type", sn_fbx_text("Clip"));
    sn_fbx_put_property(draft->arena, record, "Path", SN_FBX_URL, SN_FBX_VALUES(sn_fbx_text(path)));
    sn_fbx_add(draft->arena, record, "UseMipMap", sn_fbx_int(0));
    sn_fbx_add(draft->arena, record, "Filename", sn_fbx_text(path));
    sn_fbx_add(draft->arena, record, "RelativeFilename", sn_fbx_text(path));
    if (image.size > 0) sn_fbx_add(draft->arena, record, "Content", sn_fbx_raw(image));
    return video;
}

static int texture_object(material_writer *out, const sn_texture *texture) {
    int object = sn_map_get_pointer(&out->textures, texture);
    if (object != SN_NONE) return object;
    sn_fbx_draft *draft = out->writer->draft;
    const char *path = texture->image.size > 0 ? embedded_name(out, texture) : texture->path ? texture->path : "";
    const char *name = sn_path_stem(draft->arena, path);
    object = sn_fbx_add_object(draft, SN_FBX_TEXTURE, name);
    int video = add_video(draft, name, path, texture->image);
    sn_fbx_record *record = sn_fbx_edit_object(draft, object);
    sn_fbx_add(draft->arena, record, "Type", sn_fbx_text("TextureVideoClip"));
    sn_fbx_add(draft->arena, record, "Version", sn_fbx_int(TEXTURE_VERSION));
    sn_fbx_add(draft->arena, record, "TextureName", sn_fbx_value_at(record, SN_FBX_NAME_VALUE));
    sn_fbx_set_number(draft, object, "UseMaterial", SN_FBX_BOOL, true, SN_FBX_ALWAYS);
    sn_fbx_add(draft->arena, record, "Media", sn_fbx_value_at(draft->objects.items[video].record, SN_FBX_NAME_VALUE));
    sn_fbx_add(draft->arena, record, "FileName", sn_fbx_text(path));
    sn_fbx_add(draft->arena, record, "RelativeFilename", sn_fbx_text(path));
    sn_fbx_connect(draft, video, object, NULL);
    sn_map_put_pointer(draft->arena, &out->textures, texture, object);
    return object;
}

static void cut_textures(sn_fbx_writer *writer, int object, int slot) {
    const sn_fbx_graph *graph = &writer->file->graph;
    const sn_int_list *inputs = &graph->objects.items[object].inputs;
    for (int i = 0; i < inputs->count; i++) {
        const sn_fbx_link *link = &graph->links.items[inputs->items[i]];
        if (sn_fbx_texture_slot(link->property) == slot && graph->objects.items[link->source].kind != SN_FBX_CURVE_NODE)
            sn_fbx_cut(writer->draft, inputs->items[i]);
    }
}

/* A picture stands in for the colour, so of a tint only its brightness can stay, as the factor. */
static void write_color(sn_fbx_writer *writer, int object, const char *name, const char *factor_name, sn_vec3 color,
                        const sn_texture *picture) {
    double factor = picture ? (color.x + color.y + color.z) / 3 : 1;
    if (picture && (color.x != color.y || color.y != color.z))
        sn_notes_add(writer->notes, SN_NOTE_DROPPED, "the tints of textures");
    sn_fbx_set_vector(writer->draft, object, name, SN_FBX_COLOR, color, SN_FBX_ALWAYS);
    sn_fbx_set_number(writer->draft, object, factor_name, SN_FBX_NUMBER, factor, SN_FBX_ALWAYS);
}

static void write_strength(sn_fbx_draft *draft, int object, const char *color, const char *factor, double strength) {
    sn_fbx_set_vector(draft, object, color, SN_FBX_COLOR, sn_v3(1, 1, 1), SN_FBX_ALWAYS);
    sn_fbx_set_number(draft, object, factor, SN_FBX_NUMBER, strength, SN_FBX_ALWAYS);
}

static void write_gloss(sn_fbx_draft *draft, int object, const sn_material *material) {
    double shininess = SN_FBX_MIRROR_SHININESS * (1 - material->roughness) * (1 - material->roughness);
    sn_fbx_set_child(draft->arena, sn_fbx_edit_object(draft, object), "ShadingModel", sn_fbx_text("phong"));
    sn_fbx_set_number(draft, object, "ShininessExponent", SN_FBX_NUMBER, shininess, SN_FBX_ALWAYS);
    sn_fbx_set_number(draft, object, "Shininess", SN_FBX_DOUBLE, shininess, SN_FBX_ALWAYS);
    write_strength(draft, object, "ReflectionColor", "ReflectionFactor", material->metallic);
}

static void write_material(material_writer *out, int object, const sn_material *material, const sn_material *old) {
    sn_fbx_writer *writer = out->writer;
    bool has_new_picture = false;
    for (int slot = 0; slot < SN_TEXTURE_SLOT_COUNT; slot++) {
        const sn_texture *texture = material->textures[slot];
        if (texture == (old ? old->textures[slot] : NULL)) continue;
        has_new_picture = true;
        if (old) cut_textures(writer, object, slot);
        if (texture)
            sn_fbx_connect(writer->draft, texture_object(out, texture), object, sn_fbx_texture_properties[slot]);
    }
    if (old && !sn_text_equal(material->name, old->name)) sn_fbx_rename(writer->draft, object, material->name);
    if (!old || material->roughness != old->roughness || material->metallic != old->metallic)
        write_gloss(writer->draft, object, material);
    if (!old || has_new_picture || !sn_v3_equal(material->color, old->color))
        write_color(writer, object, "DiffuseColor", "DiffuseFactor", material->color,
                    material->textures[SN_TEXTURE_COLOR]);
    if (!old || has_new_picture || !sn_v3_equal(material->emission, old->emission))
        write_color(writer, object, "EmissiveColor", "EmissiveFactor", material->emission,
                    material->textures[SN_TEXTURE_EMISSION]);
    if (!old || material->opacity != old->opacity) {
        write_strength(writer->draft, object, "TransparentColor", "TransparencyFactor", 1 - material->opacity);
        sn_fbx_set_number(writer->draft, object, "Opacity", SN_FBX_DOUBLE, material->opacity, SN_FBX_ALWAYS);
    }
    if (material->double_sided) sn_notes_add(writer->notes, SN_NOTE_DROPPED, "which materials are double-sided");
}

static int add_material(material_writer *out, const sn_material *material) {
    sn_fbx_draft *draft = out->writer->draft;
    int object = sn_fbx_add_object(draft, SN_FBX_MATERIAL, material->name);
    sn_fbx_add(draft->arena, sn_fbx_edit_object(draft, object), "Version", sn_fbx_int(MATERIAL_VERSION));
    sn_fbx_add(draft->arena, sn_fbx_edit_object(draft, object), "MultiLayer", sn_fbx_int(0));
    write_material(out, object, material, NULL);
    return object;
}

static int material_object(material_writer *out, const sn_material *material) {
    int object = sn_map_get_pointer(&out->materials, material);
    if (object != SN_NONE) return object;
    if (sn_fbx_claim(out->writer, material->origin, SN_FBX_MATERIAL)) {
        object = material->origin;
        write_material(out, object, material, out->writer->file->meanings[object].material);
    } else {
        object = add_material(out, material);
    }
    sn_map_put_pointer(out->writer->arena, &out->materials, material, object);
    return object;
}

static bool keeps_slots(material_writer *out, const sn_node *node, const sn_node *old) {
    if (node->materials.count != (old ? old->materials.count : 0)) return false;
    for (int i = 0; i < node->materials.count; i++)
        if (!node->materials.items[i] ||
            material_object(out, node->materials.items[i]) != old->materials.items[i]->origin)
            return false;
    return true;
}

/* A slot is a connection, so none can be empty, and a material that fills two needs a copy. */
static void write_slots(material_writer *out, int index) {
    static const sn_material plain = {
        .name = "default", .color = {.at = {0.8, 0.8, 0.8}}, .opacity = 1, .roughness = 1};
    sn_fbx_writer *writer = out->writer;
    const sn_node *node = &writer->scene->nodes.items[index];
    const sn_fbx_place *place = &writer->places[index];
    if (keeps_slots(out, node, place->old)) return;
    sn_fbx_cut_inputs(writer->draft, writer->models[index], SN_FBX_MATERIAL, NULL);
    sn_map connected = {0};
    for (int i = 0; i < node->materials.count; i++) {
        const sn_material *material = node->materials.items[i] ? node->materials.items[i] : &plain;
        int object = material_object(out, material);
        if (sn_map_get(&connected, object) != SN_NONE) object = add_material(out, material);
        sn_map_put(writer->arena, &connected, object, i);
        sn_fbx_connect(writer->draft, object, writer->models[index], NULL);
    }
    if (node->mesh && !sn_fbx_child(writer->draft->objects.items[place->geometry].record, "LayerElementMaterial"))
        sn_fbx_write_surface(writer->arena, sn_fbx_edit_object(writer->draft, place->geometry), node->mesh, node->mesh);
}

/* The materials and textures that are as they were read keep their objects, before any edited copy can take them. */
static void keep_unedited(material_writer *out) {
    sn_fbx_writer *writer = out->writer;
    const sn_fbx_meaning *meanings = writer->file->meanings;
    for (int i = 0; i < writer->scene->nodes.count; i++) {
        const sn_node *node = &writer->scene->nodes.items[i];
        for (int k = 0; k < node->materials.count; k++) {
            const sn_material *material = node->materials.items[k];
            if (material && sn_fbx_is_origin(writer, material->origin, SN_FBX_MATERIAL) &&
                meanings[material->origin].material == material &&
                sn_fbx_claim(writer, material->origin, SN_FBX_MATERIAL))
                sn_map_put_pointer(writer->arena, &out->materials, material, material->origin);
        }
    }
    for (int object = 0; object < writer->file->graph.objects.count; object++) {
        const sn_texture *texture = sn_fbx_is_origin(writer, object, SN_FBX_TEXTURE) ? meanings[object].texture : NULL;
        if (!texture) continue;
        sn_map_put_pointer(writer->arena, &out->textures, texture, object);
        if (texture->path)
            sn_map_put_text(writer->arena, &out->file_names, sn_text_lower(writer->arena, sn_path_name(texture->path)),
                            0);
    }
}

void sn_fbx_write_materials(sn_fbx_writer *writer) {
    material_writer out = {.writer = writer};
    keep_unedited(&out);
    for (int i = 0; i < writer->scene->nodes.count; i++)
        write_slots(&out, i);
}
