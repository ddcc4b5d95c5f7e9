#include "fuzz/seeds.h"

static const char OBJECTS[] =
    "; FBX 6.1.0 project file\nFBXHeaderExtension: {\nFBXVersion: 6100\n}\nDocument: {\nName: \"\"\n}\n"
    "Definitions: {\nCount: 3\nObjectType: \"Model\" {\nCount: 3\n}\n}\nObjects: {\n"
    "Model: \"Model::Hips\", \"LimbNode\" {\nVersion: 232\nProperties60: {\n"
    "Property: \"RotationActive\", \"bool\", \"\",1\nProperty: \"PreRotation\", \"Vector3D\", \"\",0,0,45\n"
    "Property: \"Lcl Translation\", \"Lcl Translation\", \"A+\",0,7,0\nProperty: \"Show\", \"bool\", \"\",1\n"
    "Property: \"Grip\", \"Number\", \"A+U\",0.5,0,1\nProperty: \"Size\", \"double\", \"\",9\n}\n"
    "TypeFlags: \"Skeleton\"\n}\n"
    "Model: \"Model::Body\", \"Mesh\" {\nProperties60: {\nProperty: \"Smile\", \"Number\", \"A+N\",25\n}\n"
    "Vertices: 0,0,0,10,0,0,0,10,0\nPolygonVertexIndex: 0,1,-3\n"
    "LayerElementUV: 0 {\nMappingInformationType: \"ByPolygonVertex\"\nReferenceInformationType: \"IndexToDirect\"\n"
    "UV: 0,0,1,1\nUVIndex: 0,1,0\n}\n"
    "LayerElementMaterial: 0 {\nMappingInformationType: \"AllSame\"\nMaterials: 0\n}\n"
    "LayerElementTexture: 0 {\nMappingInformationType: \"ByPolygon\"\nTextureId: 0\n}\n"
    "Shape: \"Smile\" {\nIndexes: 2\nVertices: 0,0,4\n}\n}\n"
    "Model: \"Model::Eye\", \"Camera\" {\nProperties60: {\nProperty: \"FocalLength\", \"Real\", \"A+\",35\n}\n}\n"
    "Model: \"Model::Camera Switcher\", \"CameraSwitcher\" {\nProperties60: {\n"
    "Property: \"Camera Index\", \"Integer\", \"A+\",1\n}\nCameraId: 0\nCameraIndexName: \"Eye\"\n}\n"
    "Material: \"Material::Skin\", \"\" {\nProperties60: {\nProperty: \"DiffuseColor\", \"ColorRGB\", "
    "\"\",1,0,0\n}\n}\n"
    "Texture: \"Texture::Map\", \"TextureVideoClip\" {\nRelativeFilename: \"a.png\"\n}\n"
    "Video: \"Video::Map\", \"Clip\" {\nContent: , \"cGlj\"\n}\nDeformer: \"Deformer::Skin\", \"Skin\" {\n}\n"
    "Deformer: \"SubDeformer::Bone\", \"Cluster\" {\nIndexes: 0,1\nWeights: 1,0.5\n"
    "Transform: 1,0,0,0,0,1,0,0,0,0,1,0,0,-7,0,1\nTransformLink: 1,0,0,0,0,1,0,0,0,0,1,0,0,7,0,1\n}\n"
    "Pose: \"Pose::Bind\", \"BindPose\" {\nNbPoseNodes: 1\nPoseNode: {\nNode: \"Model::Hips\"\n}\n}\n"
    "GlobalSettings: {\nProperties60: {\nProperty: \"UnitScaleFactor\", \"double\", \"\",2.54\n}\n}\n}\n"
    "Relations: {\nModel: \"Model::Hips\", \"LimbNode\" {\n}\n}\n";

static const char *const LINKS[][2] = {
    {"Model::Hips", "Model::Scene"},         {"Model::Body", "Model::Scene"},
    {"Model::Eye", "Model::Hips"},           {"Model::Camera Switcher", "Model::Scene"},
    {"Material::Skin", "Model::Body"},       {"Texture::Map", "Model::Body"},
    {"Video::Map", "Texture::Map"},          {"Deformer::Skin", "Model::Body"},
    {"SubDeformer::Bone", "Deformer::Skin"}, {"Model::Hips", "SubDeformer::Bone"},
};

static const char TAKES[] =
    "Takes: {\nCurrent: \"Walk\"\nTake: \"Walk\" {\nLocalTime: 0,4618615800\nReferenceTime: 0,4618615800\n"
    "Model: \"Model::Hips\" {\nChannel: \"Transform\" {\nChannel: \"T\" {\n"
    "Channel: \"X\" {\nDefault: 0\nKeyVer: 4005\nKeyCount: 4\n"
    "Key: 0,1,U,s,2,3,a,0.3,0.4,1539538600,2,U,t,0,0.5,0,3079077200,0,C,n,4618615800,5,L\n"
    "Post-Extrapolation: {\nType: R\nRepetition: 2\n}\n}\nChannel: \"Y\" {\nDefault: 7\n}\nLayerType: 1\n}\n"
    "Channel: \"R\" {\nChannel: \"Z\" {\nKeyCount: 2\nKey: 0,0,U,a,n,4618615800,90,U,q,1,2,r,0.2,l,1\n}\n}\n}\n"
    "Channel: \"Grip\" {\nKeyCount: 1\nKey: 0,1,L\n}\n}\n"
    "Model: \"Model::Body\" {\nChannel: \"Smile\" {\nKeyCount: 2\nKey: 0,0,L,4618615800,100,L\n}\n}\n"
    "Model: \"Model::Eye\" {\nChannel: \"FocalLength\" {\nKeyCount: 1\nKey: 0,50,L\n}\n}\n"
    "Model: \"Model::Camera Switcher\" {\nChannel: \"Camera Index\" {\nKeyCount: 1\nKey: 0,1,C,s\n}\n}\n}\n"
    "Take: \"Idle\" {\n}\n}\nVersion5: {\nSettings: {\nFrameRate: \"24\"\n}\n}\n";

sn_bytes rich_fbx6(sn_arena *arena) {
    sn_buffer text = {.arena = arena};
    sn_buffer_format(&text, "%sConnections: {\n", OBJECTS);
    for (int i = 0; i < SN_COUNT(LINKS); i++)
        sn_buffer_format(&text, "Connect: \"OO\", \"%s\", \"%s\"\n", LINKS[i][0], LINKS[i][1]);
    sn_buffer_format(&text, "}\n%s", TAKES);
    return sn_bytes_of_text(sn_buffer_text(&text));
}
