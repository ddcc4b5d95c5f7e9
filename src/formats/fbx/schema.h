/* FBX's names and codes for what the scene holds. Reading and writing share them. */
#pragma once

#include "scene/scene.h"

/* Morph weights and layer weights are stored as percentages. */
#define SN_FBX_PERCENT 100.0

#define SN_FBX_METRES_PER_UNIT 0.01 /* at a UnitScaleFactor of 1 */
#define SN_FBX_MILLIMETRES_PER_INCH 25.4
#define SN_FBX_ORTHO_EXTENT 30.0 /* the units that a camera sees at an OrthoZoom of 1 */

/* A vector of sn_transform, and the property that holds it. */
typedef struct sn_fbx_transform_part {
    const char *name;
    size_t offset;
    double usual; /* each component's value where nothing states it */
    bool is_animatable;
    bool needs_active_rotation;
} sn_fbx_transform_part;

enum { SN_FBX_TRANSFORM_PART_COUNT = 9 };
extern const sn_fbx_transform_part sn_fbx_transform_parts[SN_FBX_TRANSFORM_PART_COUNT];

bool sn_fbx_trs_equal(const sn_trs *a, const sn_trs *b);

/* The property that a channel animates; NULL for a user's own. */
extern const char *const sn_fbx_channel_properties[SN_CHANNEL_PROPERTY + 1];

/* The properties that limit a channel. Of each pair, the lower comes first. */
typedef struct sn_fbx_limits {
    const char *active, *bounds[2], *flags[2][3];
} sn_fbx_limits;
extern const sn_fbx_limits sn_fbx_channel_limits[SN_CHANNEL_SCALE + 1];

/* The curves that a track of this node has in FBX: 3, 1, or 0 for text. */
int sn_fbx_component_count(const sn_node *node, const sn_track *track);

/* A map's key for one property of one node. */
int64_t sn_fbx_track_key(int node, sn_channel channel, int index);

/* The properties of a curve node that has three. */
extern const char *const sn_fbx_components[3];

/* The properties of GlobalSettings for right, up and front. */
typedef struct sn_fbx_axis {
    const char *axis, *sign;
} sn_fbx_axis;
extern const sn_fbx_axis sn_fbx_axes[3];

/* InheritType and sn_inherit, either way round. */
int sn_fbx_swap_inherit(int code);

/* The records of a value that a mesh has at each corner. */
typedef struct sn_fbx_attribute {
    const char *element, *values, *indices;
    int width;
    float blank; /* for a corner that has no value */
} sn_fbx_attribute;
extern const sn_fbx_attribute sn_fbx_normals, sn_fbx_uvs, sn_fbx_colors;

/* The property of a material that takes each kind of picture. */
extern const char *const sn_fbx_texture_properties[SN_TEXTURE_SLOT_COUNT];

/* The slot that a picture on that property fills, or SN_NONE. */
int sn_fbx_texture_slot(const char *property);

/* Phong's exponent is this times the square of (1 - roughness). */
#define SN_FBX_MIRROR_SHININESS 100.0

typedef enum sn_fbx_aperture {
    SN_FBX_APERTURE_BOTH_ANGLES,
    SN_FBX_APERTURE_HORIZONTAL,
    SN_FBX_APERTURE_VERTICAL,
    SN_FBX_APERTURE_LENS
} sn_fbx_aperture;

typedef enum sn_fbx_gate {
    SN_FBX_GATE_NONE,
    SN_FBX_GATE_VERTICAL,
    SN_FBX_GATE_HORIZONTAL,
    SN_FBX_GATE_FILL,
    SN_FBX_GATE_OVERSCAN
} sn_fbx_gate;

/* An FBX camera looks along +X. */
sn_quat sn_fbx_camera_aim(void);

/* A take that states no range has that of its keys. False, with the range left alone, if it has none. */
bool sn_fbx_span_keys(sn_take *take);

/* The bits of KeyAttrFlags. */
enum {
    SN_FBX_KEY_CONSTANT = 0x2,
    SN_FBX_KEY_LINEAR = 0x4,
    SN_FBX_KEY_CUBIC = 0x8,
    SN_FBX_KEY_HOLD_NEXT = 0x100, /* on a constant key */
    SN_FBX_KEY_AUTOMATIC = 0x100, /* on a cubic one */
    SN_FBX_KEY_TCB = 0x200,
    SN_FBX_KEY_USER = 0x400,
    SN_FBX_KEY_BROKEN = 0x800,
    SN_FBX_KEY_CLAMP = 0x1000,
    SN_FBX_KEY_TIME_INDEPENDENT = 0x2000,
    SN_FBX_KEY_PROGRESSIVE_CLAMP = 0x4000,
    SN_FBX_KEY_START_WEIGHT = 0x01000000,
    SN_FBX_KEY_END_WEIGHT = 0x02000000,
};

/* The four floats of KeyAttrDataFloat that go with each set of flags. */
typedef union sn_fbx_key_data {
    struct {
        float start_slope, end_slope;
        uint16_t start_weight, end_weight; /* in parts of SN_FBX_FULL_WEIGHT */
        uint16_t velocities[2];
    };
    struct {
        float tension, continuity, bias;
    };
} sn_fbx_key_data;

/* KeyVer. From this one on, which came with FBX 7.2, ASCII files spell those floats as integers with the same bits. */
enum { SN_FBX_KEY_VERSION = 4008 };

enum { SN_FBX_KEY_DATA_FLOATS = 4, SN_FBX_FULL_WEIGHT = 9999 };

/* The letter of each sn_extrapolation_mode. */
#define SN_FBX_EXTRAPOLATION_LETTERS "CRMAK"
