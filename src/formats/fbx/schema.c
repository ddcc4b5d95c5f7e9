#include "formats/fbx/schema.h"

#include "base/text.h"

const sn_fbx_transform_part sn_fbx_transform_parts[SN_FBX_TRANSFORM_PART_COUNT] = {
    {"RotationOffset", offsetof(sn_transform, rotation_offset)},
    {"RotationPivot", offsetof(sn_transform, rotation_pivot)},
    {"ScalingOffset", offsetof(sn_transform, scale_offset)},
    {"ScalingPivot", offsetof(sn_transform, scale_pivot)},
    {"PreRotation", offsetof(sn_transform, pre_rotation), .needs_active_rotation = true},
    {"PostRotation", offsetof(sn_transform, post_rotation), .needs_active_rotation = true},
    {"Lcl Translation", offsetof(sn_transform, translation), .is_animatable = true},
    {"Lcl Rotation", offsetof(sn_transform, rotation), .is_animatable = true},
    {"Lcl Scaling", offsetof(sn_transform, scale), .usual = 1, .is_animatable = true},
};

const char *const sn_fbx_channel_properties[SN_CHANNEL_PROPERTY + 1] = {
    [SN_CHANNEL_TRANSLATION] = "Lcl Translation",
    [SN_CHANNEL_EULER] = "Lcl Rotation",
    [SN_CHANNEL_QUATERNION] = "Lcl Rotation",
    [SN_CHANNEL_SCALE] = "Lcl Scaling",
    [SN_CHANNEL_VISIBILITY] = "Visibility",
    [SN_CHANNEL_MORPH] = "DeformPercent",
    [SN_CHANNEL_LENS] = "FocalLength",
};

#define FLAGS(bound)                                                                                                   \
    { bound "X", bound "Y", bound "Z" }
#define LIMITS(part)                                                                                                   \
    {                                                                                                                  \
        part "Active", {part "Min", part "Max"}, {                                                                     \
            FLAGS(part "Min"), FLAGS(part "Max")                                                                       \
        }                                                                                                              \
    }

const sn_fbx_limits sn_fbx_channel_limits[SN_CHANNEL_SCALE + 1] = {
    [SN_CHANNEL_TRANSLATION] = LIMITS("Translation"),
    [SN_CHANNEL_EULER] = LIMITS("Rotation"),
    [SN_CHANNEL_QUATERNION] = LIMITS("Rotation"),
    [SN_CHANNEL_SCALE] = LIMITS("Scaling"),
};

int sn_fbx_component_count(const sn_node *node, const sn_track *track) {
    if (track->channel != SN_CHANNEL_PROPERTY) return track->channel <= SN_CHANNEL_SCALE ? 3 : 1;
    sn_property_type type = node->properties.items[track->index].type;
    return type == SN_PROPERTY_TEXT ? 0 : type == SN_PROPERTY_VECTOR || type == SN_PROPERTY_COLOR ? 3 : 1;
}

int64_t sn_fbx_track_key(int node, sn_channel channel, int index) {
    if (channel == SN_CHANNEL_QUATERNION) channel = SN_CHANNEL_EULER;
    return ((int64_t)node * (SN_CHANNEL_PROPERTY + 1) + channel) * INT32_MAX + index;
}

const char *const sn_fbx_components[3] = {"d|X", "d|Y", "d|Z"};

const sn_fbx_axis sn_fbx_axes[3] = {
    {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};

int sn_fbx_swap_inherit(int code) {
    return code == SN_INHERIT_NO_SCALE ? code : 1 - code;
}

const sn_fbx_attribute sn_fbx_normals = {"LayerElementNormal", "Normals", "NormalsIndex", 3, 0};
const sn_fbx_attribute sn_fbx_uvs = {"LayerElementUV", "UV", "UVIndex", 2, 0};
const sn_fbx_attribute sn_fbx_colors = {"LayerElementColor", "Colors", "ColorIndex", 4, 1};

const char *const sn_fbx_texture_properties[SN_TEXTURE_SLOT_COUNT] = {
    [SN_TEXTURE_COLOR] = "DiffuseColor", [SN_TEXTURE_NORMAL] = "NormalMap", [SN_TEXTURE_EMISSION] = "EmissiveColor"};

int sn_fbx_texture_slot(const char *property) {
    /* The physically based shaders of Maya and 3ds Max put their own names after a bar. */
    static const char *const endings[SN_TEXTURE_SLOT_COUNT][3] = {
        [SN_TEXTURE_COLOR] = {"|baseColor", "|TEX_color_map", "|base_color_map"},
        [SN_TEXTURE_NORMAL] = {"|normalCamera", "|TEX_normal_map", "|norm_map"},
        [SN_TEXTURE_EMISSION] = {"|emissionColor", "|TEX_emissive_map", "|emit_color_map"},
    };
    for (int slot = 0; property && slot < SN_TEXTURE_SLOT_COUNT; slot++) {
        if (sn_text_equal(property, sn_fbx_texture_properties[slot])) return slot;
        for (int i = 0; i < SN_COUNT(endings[slot]); i++)
            if (sn_text_ends_with_folded(property, endings[slot][i])) return slot;
    }
    return SN_NONE;
}

sn_quat sn_fbx_camera_aim(void) {
    return sn_q(0, -sqrt(0.5), 0, sqrt(0.5));
}

bool sn_fbx_trs_equal(const sn_trs *a, const sn_trs *b) {
    for (int i = 0; i < SN_COUNT(a->rotation.at); i++)
        if (a->rotation.at[i] != b->rotation.at[i]) return false;
    return sn_v3_equal(a->position, b->position) && sn_v3_equal(a->scale, b->scale);
}

bool sn_fbx_span_keys(sn_take *take) {
    bool has_keys = false;
    for (int i = 0; i < take->layers.count; i++) {
        const sn_layer *layer = &take->layers.items[i];
        for (int k = 0; k < layer->tracks.count * 3; k++) {
            const sn_curve *curve = layer->tracks.items[k / 3].curves[k % 3];
            if (!curve) continue;
            sn_ticks first = curve->times[0], last = curve->times[curve->key_count - 1];
            take->start = has_keys ? SN_MIN(take->start, first) : first;
            take->stop = has_keys ? SN_MAX(take->stop, last) : last;
            has_keys = true;
        }
    }
    return has_keys;
}
