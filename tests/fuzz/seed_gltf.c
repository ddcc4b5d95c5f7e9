#include "fuzz/seeds.h"

#include "support/bvh_text.h"
#include "support/gltf_files.h"

static const char FIELDS[] =
    "'extensionsUsed':['KHR_lights_punctual','KHR_texture_transform','ACME_tool'],'scene':0,"
    "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point'}]}},'scenes':[{'nodes':[0,2,3]}],"
    "'nodes':[{'name':'Hips','children':[1],'translation':[0,1,0],'extras':{'grip':0.5,'tag':'a','at':[1,2,3]}},"
    "{'name':'Knee','rotation':[0,0,0.6,0.8],'scale':[1,2,1],'extensions':{'ACME_tool':{'node':0}}},"
    "{'mesh':0,'skin':0,'weights':[0.25]},{'camera':0,'children':[4],'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,0,1,5,1]},"
    "{'camera':1,'mesh':0,'extensions':{'KHR_lights_punctual':{'light':0}}}],"
    "'cameras':[{'type':'perspective','perspective':{'yfov':0.7,'aspectRatio':1.5,'znear':0.1,'zfar':9}},"
    "{'type':'orthographic','orthographic':{'xmag':1,'ymag':2,'znear':0,'zfar':9}}],"
    "'skins':[{'joints':[0,1],'skeleton':0,'inverseBindMatrices':5}],"
    "'meshes':[{'extras':{'targetNames':['Smile']},'weights':[0.5],'primitives':["
    "{'attributes':{'POSITION':0,'NORMAL':0,'COLOR_0':0,'TEXCOORD_0':1,'JOINTS_0':2,'WEIGHTS_0':3},"
    "'indices':4,'material':0,'targets':[{'POSITION':10}]},"
    "{'attributes':{'POSITION':0,'JOINTS_0':2,'WEIGHTS_0':3},'mode':5,'targets':[{'POSITION':0}]}]}],"
    "'materials':[{'doubleSided':true,'alphaMode':'BLEND','emissiveFactor':[1,0,0],'normalTexture':{'index':1},"
    "'pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0.5],'baseColorTexture':{'index':0}}}],"
    "'textures':[{'source':0,'sampler':0},{'source':1}],'samplers':[{}],"
    "'images':[{'uri':'data:image/png;base64,iVBORw0KGgoA'},{'uri':'maps/a%20b.png'}],"
    "'animations':[{'name':'Walk','extras':{'sinew_events':{'events':[{'name':'Step','joint':'Knee','time':0.1}]}},"
    "'samplers':[{'input':6,'output':7},{'input':6,'output':8,'interpolation':'CUBICSPLINE'},"
    "{'input':6,'output':6,'interpolation':'STEP'},{'input':6,'output':9,'interpolation':'CUBICSPLINE'}],"
    "'channels':[{'sampler':0,'target':{'node':1,'path':'rotation'}},"
    "{'sampler':1,'target':{'node':0,'path':'translation'}},{'sampler':2,'target':{'node':2,'path':'weights'}},"
    "{'sampler':1,'target':{'node':1,'path':'scale'}},{'sampler':3,'target':{'node':0,'path':'rotation'}}]}]";

static const char SPARSE_ACCESSOR[] = ",{\"componentType\":5126,\"count\":3,\"type\":\"VEC3\",\"sparse\":{\"count\":1,"
                                      "\"indices\":{\"bufferView\":0,\"componentType\":5121},"
                                      "\"values\":{\"bufferView\":0,\"byteOffset\":12}}}],\"bufferViews\"";

sn_file_list rich_gltf(sn_arena *arena) {
    const gltf_array arrays[] = {
        GLTF_TRIANGLE,
        GLTF_FLOATS("VEC2", 0, 0, 1, 0, 0, 1),
        GLTF_BYTES("VEC4", 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0),
        GLTF_FLOATS("VEC4", 0.5F, 0.5F, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0),
        GLTF_BYTES("SCALAR", 0, 1, 2),
        GLTF_FLOATS("MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,
                    0, 1),
        GLTF_FLOATS("SCALAR", 0, 0.1F),
        GLTF_FLOATS("VEC4", 0, 0, 0, 1, 0, 0.6F, 0, 0.8F),
        GLTF_FLOATS("VEC3", 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 2, 1, 1, 0, 0, 0),
        GLTF_FLOATS("VEC4", 0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0.6F, 0, 0, 0.8F, 0, 0, 0, 0),
    };
    sn_file_list files = gltf_compose(arena, FIELDS, arrays, SN_COUNT(arrays));
    const char *json = (const char *)files.items[0].content.data;
    files.items[0].content = sn_bytes_of_text(replaced(arena, json, "],\"bufferViews\"", SPARSE_ACCESSOR));
    return files;
}
