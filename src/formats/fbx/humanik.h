/* What the reader and the writer of HumanIK characters both know of their records. */
#pragma once

#include "formats/fbx/record.h"
#include "scene/humanik.h"

/* A slot is the property `<slot>Link`, to which its model is connected. */
#define SN_FBX_LINK_SUFFIX "Link"
#define SN_FBX_REFERENCE_GROUP "REFERENCE"

extern const char *const sn_fbx_foot_contacts[SN_CONTACT_COUNT], *const sn_fbx_hand_contacts[SN_CONTACT_COUNT];

/* The records of a stance: its world position, XYZ angles and scale, and a rotation that is always zero. */
enum { SN_FBX_STANCE_PART_COUNT = 4 };
extern const char *const sn_fbx_stance_parts[SN_FBX_STANCE_PART_COUNT][3];

/* `record` may be NULL. */
sn_affine sn_fbx_read_stance(const sn_fbx_record *record);

/* The slot that a connection's property stands for, or NULL. */
const char *sn_fbx_slot_of_property(sn_arena *arena, const char *property);
