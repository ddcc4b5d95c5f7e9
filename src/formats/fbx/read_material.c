#include "formats/fbx/read.h"

#include "base/text.h"
#include "formats/fbx/property.h"
#include "formats/fbx/schema.h"
#include "formats/neighbours.h"

static const double USUAL_DIFFUSE = 0.8, USUAL_SHININESS = 20;

/* Textures and videos spell the record for the whole path differently. */
static const char *path_of(sn_arena *arena, const sn_fbx_record *record) {
    static const char *const names[] = {"RelativeFilename", "FileName", "Filename"};
    for (int i = 0; i < SN_COUNT(names); i++) {
        const char *path = sn_fbx_copy_text(arena, sn_fbx_child_value(record, names[i]));
        if (path[0]) return path;
    }
    return NULL;
}

static sn_bytes content_of(const sn_fbx_object *video) {
    sn_fbx_value content = sn_fbx_child_value(video->record, "Content");
    return content.type == 'R' ? content.bytes : (sn_bytes){0};
}

/* Of the videos that name one picture, only one holds it. */
void sn_fbx_index_videos(sn_fbx_reader *reader) {
    for (int object = 0; object < reader->graph->objects.count; object++) {
        const sn_fbx_object *video = &reader->objects[object];
        if (video->kind != SN_FBX_VIDEO || content_of(video).size == 0) continue;
        const char *path = path_of(reader->scratch, video->record);
        if (path) sn_map_put_text(reader->scratch, &reader->video_by_path, path, object);
    }
}

static const sn_texture *read_texture(sn_fbx_reader *reader, int object) {
    sn_fbx_meaning *meaning = &reader->meanings[object];
    if (!sn_fbx_first_reading(reader, object)) return meaning->texture;
    sn_texture texture = {.path = path_of(reader->arena, reader->objects[object].record)};
    int video = sn_fbx_input(reader->graph, object, SN_FBX_VIDEO, NULL);
    if (video != SN_NONE) {
        texture.image = content_of(&reader->objects[video]);
        if (!texture.path) texture.path = path_of(reader->arena, reader->objects[video].record);
    }
    if (texture.image.size == 0 && texture.path) {
        video = sn_map_get_text(&reader->video_by_path, texture.path);
        if (video == SN_NONE)
            sn_neighbour_find(reader->scratch, &reader->reading->neighbours, "", texture.path, &texture.image);
        else
            texture.image = content_of(&reader->objects[video]);
    }
    if (texture.path || texture.image.size > 0) meaning->texture = SN_COPY(reader->arena, sn_texture, &texture, 1);
    return meaning->texture;
}

static void read_textures(sn_fbx_reader *reader, sn_material *material) {
    const sn_int_list *inputs = &reader->objects[material->origin].inputs;
    for (int i = 0; i < inputs->count; i++) {
        const sn_fbx_link *link = &reader->graph->links.items[inputs->items[i]];
        int slot = sn_fbx_texture_slot(link->property), object = link->source;
        if (slot == SN_NONE || material->textures[slot]) continue;
        if (reader->objects[object].kind == SN_FBX_LAYERED_TEXTURE)
            object = sn_fbx_input(reader->graph, object, SN_FBX_TEXTURE, NULL);
        if (object != SN_NONE && reader->objects[object].kind == SN_FBX_TEXTURE)
            material->textures[slot] = read_texture(reader, object);
    }
}

/* A picture stands in for the colour, and only the factor still counts. */
static sn_vec3 color_of(const sn_fbx_object *material, const char *color, const char *factor, double usual,
                        const sn_texture *picture) {
    sn_vec3 stated = picture ? sn_v3(1, 1, 1) : sn_fbx_get_vector(material, color, sn_v3(usual, usual, usual));
    return sn_v3_scale(stated, sn_fbx_get_number(material, factor, 1));
}

static double strength_of(const sn_fbx_object *material, const char *color, const char *factor, double usual_factor) {
    sn_vec3 stated = sn_fbx_get_vector(material, color, sn_v3(0, 0, 0));
    return (stated.x + stated.y + stated.z) / 3 * sn_fbx_get_number(material, factor, usual_factor);
}

static double roughness_of(const sn_fbx_object *material) {
    sn_bytes shading = sn_fbx_child_value(material->record, "ShadingModel").bytes;
    if (sn_fbx_spells(shading, "lambert") || sn_fbx_spells(shading, "Lambert")) return 1;
    double shininess = sn_fbx_get_number(material, "ShininessExponent", USUAL_SHININESS);
    return 1 - sqrt(sn_clamp(shininess / SN_FBX_MIRROR_SHININESS, 0, 1));
}

static const sn_material *read_material(sn_fbx_reader *reader, int object) {
    if (!sn_fbx_first_reading(reader, object)) return reader->meanings[object].material;
    const sn_fbx_object *stated = &reader->objects[object];
    sn_material *material = SN_NEW(reader->arena, sn_material);
    *material = (sn_material){.name = stated->name, .origin = object, .roughness = roughness_of(stated)};
    read_textures(reader, material);
    const sn_texture *const *textures = material->textures;
    material->color = color_of(stated, "DiffuseColor", "DiffuseFactor", USUAL_DIFFUSE, textures[SN_TEXTURE_COLOR]);
    material->emission = color_of(stated, "EmissiveColor", "EmissiveFactor", 0, textures[SN_TEXTURE_EMISSION]);
    double transparency = strength_of(stated, "TransparentColor", "TransparencyFactor", 0);
    material->opacity = sn_clamp(sn_fbx_get_number(stated, "Opacity", 1 - transparency), 0, 1);
    material->metallic = sn_clamp(strength_of(stated, "ReflectionColor", "ReflectionFactor", 1), 0, 1);
    reader->meanings[object].material = material;
    return material;
}

void sn_fbx_attach_materials(sn_fbx_reader *reader, sn_node *node) {
    sn_int_list slots = sn_fbx_parts(reader->scratch, reader->graph, node->origin, SN_FBX_MATERIAL);
    for (int i = 0; i < slots.count; i++)
        SN_PUSH(reader->arena, node->materials, read_material(reader, slots.items[i]));
}
