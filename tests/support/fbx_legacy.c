#include "base/text.h"
#include "support/fbx_files.h"

#define QUAD                                                                                                           \
    " Vertices: 0,0,0,10,0,0,0,10,0,10,10,0 PolygonVertexIndex: 0,1,-3,1,3,-3\n"                                       \
    " LayerElementMaterial: 0 { MappingInformationType: 'ByPolygon' Materials: 0,1 }\n"                                \
    " LayerElementTexture: 0 { MappingInformationType: 'ByPolygon' TextureId: -1,0 }\n"                                \
    " Shape: 'Smile' { Indexes: 2 Vertices: 0,0,4 } NodeAttributeName: 'Geometry::Quad' }\n"

#define FLAGGED " Property: 'Color', 'ColorRGB', 'N',1,1,1\n"

static const char OBJECTS[] =
    "; FBX 6.1.0 project file\n"
    "FBXHeaderExtension: { FBXHeaderVersion: 1003 FBXVersion: 6100 }\n"
    "Objects: {\n"
    "Model: 'Model::Hips', 'LimbNode' { Version: 232 Properties60: {\n"
    " Property: 'Lcl Translation', 'Lcl Translation', 'A+',0,7,0\n"
    " Property: 'Grip', 'Number', 'A+U',0.5,0,1\n" FLAGGED " } TypeFlags: 'Skeleton' }\n"
    "Model: 'Model::rig::Knee', 'Limb' { Version: 232 Properties60: {\n"
    " Property: 'RotationActive', 'bool', '',1 Property: 'PreRotation', 'Vector3D', '',0,0,90\n"
    " Property: 'Lcl Translation', 'Lcl Translation', 'A+',3,0,0 Property: 'Size', 'double', '',100 }\n"
    " TypeFlags: 'Skeleton' }\n"
    "Model: 'Model::Body', 'Mesh' { Version: 232 Properties60: {\n" FLAGGED
    " Property: 'Smile', 'Number', 'A+N',25 }\n" QUAD "Model: 'Model::Eye', 'Camera' { Version: 232 Properties60: {\n"
    " Property: 'ApertureMode', 'enum', '',3 Property: 'FocalLength', 'Real', 'A+',50\n"
    " Property: 'AspectW', 'double', '',640 } TypeFlags: 'Camera' }\n"
    "Model: 'Model::Lamp', 'Light' { Version: 232 Properties60: {\n" FLAGGED
    " Property: 'Cone angle', 'Number', 'A+N',45 } TypeFlags: 'Light' NodeAttributeName: 'NodeAttribute::Bulb' }\n"
    "Model: 'Model::Twin', 'Mesh' { Version: 232 Properties60: {\n" FLAGGED
    " Property: 'Smile', 'Number', 'A+N',25 }\n" QUAD
    "Model: 'Model::Camera Switcher', 'CameraSwitcher' { Version: 232 Properties60: {\n"
    " Property: 'Camera Index', 'Integer', 'A+',1 } Version: 101 CameraId: 0 CameraIndexName: }\n"
    "Material: 'Material::Red', '' { Properties60: { Property: 'DiffuseColor', 'ColorRGB', '',1,0,0 } }\n"
    "Material: 'Material::Skin', '' { }\n"
    "Texture: 'Texture::Skin', 'TextureVideoClip' { RelativeFilename: 'skin.png' }\n"
    "Video: 'Video::Skin', 'Clip' { Content: , 'cGlj', 'dHVyZQ==' }\n"
    "Deformer: 'Deformer::Skin', 'Skin' { }\n"
    "Deformer: 'SubDeformer::Hips', 'Cluster' { Indexes: 0,1,2,3 Weights: 1,1,1,1\n"
    " Transform: 1,0,0,0,0,1,0,0,0,0,1,0,0,-7,0,1 TransformLink: 1,0,0,0,0,1,0,0,0,0,1,0,0,7,0,1 }\n"
    "Deformer: 'SubDeformer::Knee', 'Cluster' { Indexes: Weights: }\n"
    "Pose: 'Pose::Bind', 'BindPose' { NbPoseNodes: 1\n"
    " PoseNode: { Node: 'Model::Hips' Matrix: 1,0,0,0,0,1,0,0,0,0,1,0,0,7,0,1 } }\n"
    "Constraint: 'Constraint::Aim', 'Aim' { Secret: 1.5, 'x' }\n"
    "GlobalSettings: { Properties60: { Property: 'UnitScaleFactor', 'double', '',2.54 } } }\n";

static const char REST[] =
    "Connections: {\n"
    "Connect: 'OO', 'Model::Hips', 'Model::Scene' Connect: 'OO', 'Model::rig::Knee', 'Model::Hips'\n"
    "Connect: 'OO', 'Model::Body', 'Model::Scene' Connect: 'OO', 'Model::Eye', 'Model::Scene'\n"
    "Connect: 'OO', 'Model::Lamp', 'Model::Scene' Connect: 'OO', 'Model::Twin', 'Model::Scene'\n"
    "Connect: 'OO', 'Material::Red', 'Model::Body' Connect: 'OO', 'Material::Skin', 'Model::Body'\n"
    "Connect: 'OO', 'Texture::Skin', 'Model::Body' Connect: 'OO', 'Video::Skin', 'Texture::Skin'\n"
    "Connect: 'OO', 'Deformer::Skin', 'Model::Body' Connect: 'OO', 'SubDeformer::Hips', 'Deformer::Skin'\n"
    "Connect: 'OO', 'SubDeformer::Knee', 'Deformer::Skin' Connect: 'OO', 'Model::Hips', 'SubDeformer::Hips'\n"
    "Connect: 'OO', 'Model::rig::Knee', 'SubDeformer::Knee'\n"
    "Connect: 'PO', 'Constraint::Aim', 'Constrained Object', 'Model::Lamp' }\n"
    "Takes: { Current: 'Walk'\n"
    "Take: 'Walk' { FileName: 'Walk.tak' LocalTime: 0,92372316000 Comments: 'kept'\n"
    " Model: 'Model::rig::Knee' { Channel: 'Transform' { Channel: 'R' {\n"
    "  Channel: 'X' { Default: 0 KeyVer: 4005 Key: 0,0,U,s,30,0,a,0.5,0.25,92372316000,40,U,a,n }\n"
    "  Channel: 'Y' { Default: 5 }\n"
    "  Channel: 'Z' { Default: 0 Key: 0,0,L,46186158000,10,L Post-Extrapolation: { Type: A Repetition: -1 } } } } }\n"
    " Model: 'Model::Hips' { Channel: 'Grip' { Default: 0 Key: 0,0,C,n,92372316000,1,C,s } }\n"
    " Model: 'Model::Body' { Channel: 'Smile' { Default: 0 Key: 0,0,L,92372316000,100,L } }\n"
    " Model: 'Model::Eye' { Channel: 'FocalLength' { Default: 0 Key: 0,30,L,92372316000,70,L } }\n"
    " Model: 'Model::Lamp' { Channel: 'Cone angle' { Default: 0 Key: 0,45,U,t,0.5,0,0,92372316000,90,L } }\n"
    " Model: 'Model::Camera Switcher' { Channel: 'Camera Index' { Default: 1 Key: 0,1,C,s } } }\n"
    "Take: 'Idle' { FileName: 'Idle.tak' LocalTime: 0,46186158000 LayerNames: { LN: 'Base' LN: 'Sway' }\n"
    " Model: 'Model::Hips' { Channel: 'Transform' { Channel: 'T' { Channel: 'X' { Default: 1 }\n"
    "  LayerChannel: 'T' { Channel: 'X' { Key: 0,0,L,46186158000,8,L } Channel: 'Y' { Default: 0 } LayerID: 1 }\n"
    " } } } } }\n"
    "Version5: { Settings: { FrameRate: '29.97' } }\n";

sn_bytes fbx_legacy_text(sn_arena *arena) {
    char *text = sn_text_format(arena, "%s%s", OBJECTS, REST);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    return sn_bytes_of_text(text);
}
