#include "support/fbx_files.h"

static const char RIG_HEAD[] =
    "FBXHeaderExtension: { FBXHeaderVersion: 1003 FBXVersion: 7400 }\n"
    "Documents: { Document: 1000000, \"\", \"Scene\" { Properties70: {\n"
    "  P: \"ActiveAnimStackName\", \"KString\", \"\", \"\", \"Idle\" } } }\n"
    "Definitions: { Count: 35\n"
    " ObjectType: \"Model\" { Count: 5 PropertyTemplate: \"FbxNode\" { Properties70: {\n"
    "  P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",0,7,0 } } }\n"
    " ObjectType: \"NodeAttribute\" { Count: 3 } ObjectType: \"Geometry\" { Count: 2 }\n"
    " ObjectType: \"Deformer\" { Count: 5 } ObjectType: \"Material\" { Count: 1 } ObjectType: \"Pose\" { Count: 1 }\n"
    " ObjectType: \"Texture\" { Count: 1 } ObjectType: \"Video\" { Count: 1 } ObjectType: \"Constraint\" { Count: 1 }\n"
    " ObjectType: \"AnimationStack\" { Count: 2 } ObjectType: \"AnimationLayer\" { Count: 2 }\n"
    " ObjectType: \"AnimationCurveNode\" { Count: 5 } ObjectType: \"AnimationCurve\" { Count: 6 } }\n"
    "Takes: { Current: \"Idle\" Take: \"Walk\" { LocalTime: 0,46186158000 Comments: \"kept\" }\n"
    " Take: \"Idle\" { LocalTime: 0,92372316000 } }";

static const char RIG_OBJECTS[] =
    "Model: 10, \"Model::Hips\", \"LimbNode\" { Properties70: {\n"
    " P: \"Mood\", \"Enum\", \"\", \"A+U\",1, \"calm~angry\"\n"
    " P: \"Grip\", \"Number\", \"\", \"A+U\",0.5,0,1 } }\n"
    "Model: 11, \"Model::Knee\", \"LimbNode\" { Properties70: {\n"
    " P: \"PreRotation\", \"Vector3D\", \"Vector\", \"\",0,0,45\n"
    " P: \"Lcl Rotation\", \"Lcl Rotation\", \"\", \"A+L1\",0,0,0 } }\n"
    "Model: 12, \"Model::Body\", \"Mesh\" { }\n"
    "Model: 13, \"Model::Eye\", \"Camera\" { }\n"
    "Model: 14, \"Model::Lamp\", \"Light\" { } ; lights the knee\n"
    "NodeAttribute: 20, \"NodeAttribute::\", \"LimbNode\" { TypeFlags: \"Skeleton\" }\n"
    "NodeAttribute: 21, \"NodeAttribute::\", \"Camera\" { }\n"
    "NodeAttribute: 22, \"NodeAttribute::\", \"Light\" { }\n"
    "Geometry: 30, \"Geometry::\", \"Mesh\" { Vertices: *9 { a: 0,0,0,10,0,0,0,10.123456789012,0 }\n"
    " PolygonVertexIndex: *3 { a: 0,1,-3 } Edges: *3 { a: 0,1,2 } }\n"
    "Deformer: 31, \"Deformer::\", \"Skin\" { SkinningType: \"DualQuaternion\" }\n"
    "Deformer: 32, \"SubDeformer::\", \"Cluster\" { Indexes: *2 { a: 0,1 } Weights: *2 { a: 1,0.25 } }\n"
    "Deformer: 33, \"SubDeformer::\", \"Cluster\" { Indexes: *2 { a: 1,2 } Weights: *2 { a: 0.75,1 }\n"
    " Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,-14,0,1 }\n"
    " TransformLink: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,14,0,1 } }\n"
    "Deformer: 34, \"Deformer::Face\", \"BlendShape\" { }\n"
    "Deformer: 35, \"SubDeformer::Face.Smile\", \"BlendShapeChannel\" { DeformPercent: 25 }\n"
    "Geometry: 36, \"Geometry::Smile\", \"Shape\" { Indexes: *1 { a: 2 } Vertices: *3 { a: 0,0,4 } }\n"
    "Pose: 37, \"Pose::\", \"BindPose\" { NbPoseNodes: 2 PoseNode: { Node: 11 } PoseNode: { Node: 12 } }\n"
    "Material: 40, \"Material::Skin\", \"\" { }\n"
    "Texture: 41, \"Texture::\", \"\" { RelativeFilename: \"maps\\skin.png\" }\n"
    "Video: 42, \"Video::\", \"Clip\" { Content: , \"cGlj\", \"dHVyZQ==\" }\n"
    "Constraint: 50, \"Constraint::Aim\", \"Aim\" { Secret: 1.5, \"x\" }\n"
    "AnimationStack: 60, \"AnimStack::Walk\", \"\" { } AnimationLayer: 61, \"AnimLayer::Base\", \"\" { }\n"
    "AnimationStack: 62, \"AnimStack::Idle\", \"\" { } AnimationLayer: 63, \"AnimLayer::Base\", \"\" { }\n"
    "AnimationCurveNode: 70, \"AnimCurveNode::R\", \"\" { Properties70: {\n"
    " P: \"d|Y\", \"Number\", \"\", \"A\",0 } }\n"
    " AnimationCurveNode: 71, \"AnimCurveNode::\", \"\" { }\n"
    "AnimationCurveNode: 72, \"AnimCurveNode::\", \"\" { } AnimationCurveNode: 73, \"AnimCurveNode::\", \"\" { }\n"
    "AnimationCurveNode: 74, \"AnimCurveNode::\", \"\" { }\n";

static const char RIG_CONNECTIONS[] =
    "C: \"OO\",10,0 C: \"OO\",11,10 C: \"OO\",12,0 C: \"OO\",13,0 C: \"OO\",14,0 C: \"OO\",20,10 C: \"OO\",21,13\n"
    "C: \"OO\",22,14 C: \"OO\",30,12 C: \"OO\",31,30 C: \"OO\",32,31 C: \"OO\",33,31 C: \"OO\",10,32 C: \"OO\",11,33\n"
    "C: \"OO\",34,30 C: \"OO\",35,34 C: \"OO\",36,35 C: \"OO\",40,12 C: \"OP\",41,40,\"DiffuseColor\" C: \"OO\",42,41\n"
    "C: \"OP\",14,50,\"Constrained Object\" C: \"OO\",61,60 C: \"OO\",63,62\n"
    "C: \"OO\",70,61 C: \"OP\",70,11,\"Lcl Rotation\" C: \"OP\",80,70,\"d|X\" C: \"OP\",85,70,\"d|Z\"\n"
    "C: \"OO\",71,61 C: \"OP\",71,35,\"DeformPercent\" C: \"OP\",81,71,\"d|DeformPercent\"\n"
    "C: \"OO\",72,61 C: \"OP\",72,22,\"Intensity\" C: \"OP\",82,72,\"d|Intensity\"\n"
    "C: \"OO\",73,63 C: \"OP\",73,10,\"Grip\" C: \"OP\",83,73,\"d|Grip\"\n"
    "C: \"OO\",74,63 C: \"OP\",74,21,\"FieldOfView\" C: \"OP\",84,74,\"d|FieldOfView\"";

sn_bytes fbx_rig_text(sn_arena *arena) {
    sn_buffer objects = {.arena = arena};
    sn_buffer_add_text(&objects, RIG_OBJECTS);
    /* Automatic tangents, and a first time that falls between two of sinew's ticks. */
    for (int id = 80; id <= 85; id++)
        sn_buffer_format(&objects,
                         "AnimationCurve: %d, \"AnimCurve::\", \"\" { KeyTime: *3 { a: 7,23093079000,46186158000 }\n"
                         " KeyValueFloat: *3 { a: 20,%d,90 } KeyAttrFlags: *1 { a: 264 }\n"
                         " KeyAttrDataFloat: *4 { a: 0,0,218434821,0 } KeyAttrRefCount: *1 { a: 3 } }\n",
                         id, id - 50);
    return fbx_text(arena, RIG_HEAD, sn_buffer_text(&objects), RIG_CONNECTIONS);
}
