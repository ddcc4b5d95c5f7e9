/* FBX 6100 gives textures to a model, and its mesh says which polygon has which. FBX 7 gives them to materials. So
 * each material gets the texture of the first of its polygons that has one. */
#include "formats/fbx/legacy/upgrade.h"

#include "base/text.h"
#include "formats/fbx/array.h"
#include "formats/fbx/property.h"

typedef struct assigner {
    sn_fbx_upgrader *up;
    sn_fbx_graph graph;
    sn_fbx_inflater inflater;
    sn_map assigned; /* by sn_fbx_property_key */
    sn_int_list materials, textures;
    sn_fbx_array slots; /* of the polygons */
} assigner;

/* NULL for a record that is no layer of textures. */
static const char *property_of(sn_bytes element) {
    static const struct {
        const char *element, *property;
    } known[] = {
        {"LayerElementTexture", "DiffuseColor"},
        {"LayerElementDiffuseFactorTextures", "DiffuseFactor"},
        {"LayerElementEmissive_Textures", "EmissiveColor"},
        {"LayerElementEmissiveTextures", "EmissiveColor"},
        {"LayerElementEmissiveFactorTextures", "EmissiveFactor"},
        {"LayerElementAmbientTextures", "AmbientColor"},
        {"LayerElementAmbientFactorTextures", "AmbientFactor"},
        {"LayerElementSpecularTextures", "SpecularColor"},
        {"LayerElementSpecularFactorTextures", "SpecularFactor"},
        {"LayerElementShininessTextures", "ShininessExponent"},
        {"LayerElementNormalMapTextures", "NormalMap"},
        {"LayerElementBumpTextures", "Bump"},
        {"LayerElementTransparentTextures", "TransparentColor"},
        {"LayerElementTransparencyFactorTextures", "TransparencyFactor"},
        {"LayerElementReflectionTextures", "ReflectionColor"},
        {"LayerElementReflectionFactorTextures", "ReflectionFactor"},
        {"LayerElementDisplacementTextures", "DisplacementColor"},
        {"LayerElementVectorDisplacementTextures", "VectorDisplacementColor"},
    };
    for (int i = 0; i < SN_COUNT(known); i++)
        if (sn_fbx_spells(element, known[i].element)) return known[i].property;
    return NULL;
}

/* A list of one stands for all polygons. */
static int entry_at(sn_fbx_array list, int face) {
    return list.count == 0 ? 0 : list.ints[SN_MIN(face, list.count - 1)];
}

static void assign(assigner *in, int texture, int material, const char *property) {
    const char *key = sn_fbx_property_key(in->up->scratch, material, property);
    if (sn_map_get_text(&in->assigned, key) != SN_NONE) return;
    sn_map_put_text(in->up->scratch, &in->assigned, key, 0);
    if (sn_fbx_input(&in->graph, material, SN_FBX_TEXTURE, property) == SN_NONE)
        sn_fbx_upgrader_link(in->up, texture, material, property);
}

static bool assign_layer(assigner *in, const sn_fbx_record *element, const char *property) {
    sn_fbx_array ids;
    if (!sn_fbx_read_array(&in->inflater, in->up->scratch, element, "TextureId", 'i', &ids, in->up->err)) return false;
    if (ids.count == 0) return true;
    bool *is_done = SN_ARRAY(in->up->scratch, bool, in->materials.count);
    for (int face = 0; face < SN_MAX(ids.count, in->slots.count); face++) {
        int slot = entry_at(in->slots, face), id = entry_at(ids, face);
        if (slot < 0 || slot >= in->materials.count || id < 0 || id >= in->textures.count || is_done[slot]) continue;
        is_done[slot] = true;
        assign(in, in->textures.items[id], in->materials.items[slot], property);
    }
    return true;
}

static bool assign_model(assigner *in, int model) {
    sn_arena *scratch = in->up->scratch;
    int mesh = sn_fbx_input(&in->graph, model, SN_FBX_MESH, NULL);
    if (mesh == SN_NONE) return true;
    in->textures = sn_fbx_parts(scratch, &in->graph, model, SN_FBX_TEXTURE);
    in->materials = sn_fbx_parts(scratch, &in->graph, model, SN_FBX_MATERIAL);
    if (in->textures.count == 0) return true;
    const sn_fbx_record *geometry = in->graph.objects.items[mesh].record;
    if (!sn_fbx_read_array(&in->inflater, scratch, sn_fbx_child(geometry, "LayerElementMaterial"), "Materials", 'i',
                           &in->slots, in->up->err))
        return false;
    for (int i = 0; i < geometry->children.count; i++) {
        const char *property = property_of(geometry->children.items[i]->name);
        if (property && !assign_layer(in, geometry->children.items[i], property)) return false;
    }
    return true;
}

bool sn_fbx_upgrade_textures(sn_fbx_upgrader *up, const sn_fbx_record *root) {
    if (!sn_fbx_child(up->objects, "Texture")) return true;
    assigner in = {up, .inflater = {.arena = up->scratch}};
    if (!sn_fbx_graph_build(up->scratch, root, &in.graph, up->err)) return false;
    for (int object = 0; object < in.graph.objects.count; object++)
        if (in.graph.objects.items[object].kind == SN_FBX_MODEL && !assign_model(&in, object)) return false;
    return true;
}
