#include "fuzz/seeds.h"

#include "support/bvh_text.h"
#include "support/gltf_files.h"

#define POINTER(to)                                                                                                    \
    "{'sampler':2,'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'" to "'}}}}"

static const char FIELDS[] =
    "'extensionsUsed':['KHR_lights_punctual','KHR_texture_transform','ACME_tool',"
    "'KHR_animation_pointer','KHR_node_visibility'],'scene':0,"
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
    "'animations':[{'name':'Walk','extras':{'sinew_events':{'events':[{'name':'Step','joint':'Knee','time':0.1}]},"
    "'sinew_layers':{'version':1,'times':[[0,70560000]],'layers':[{'name':'Base','blend':'add','weight':1},"
    "{'name':'Idea','blend':'override','muted':true,'weight':{'times':0,'values':[0,1]},'tracks':["
    "{'node':3,'name':'','channel':'angles','curves':[0,0,"
    "{'times':0,'values':[0,720],'segments':[[1,2,0.5,0.5],'hold'],'after':['mirror',2]}]}]}]}},"
    "'samplers':[{'input':6,'output':7},{'input':6,'output':8,'interpolation':'CUBICSPLINE'},"
    "{'input':6,'output':6,'interpolation':'STEP'},{'input':6,'output':9,'interpolation':'CUBICSPLINE'}],"
    "'channels':[{'sampler':0,'target':{'node':1,'path':'rotation'}},"
    "{'sampler':1,'target':{'node':0,'path':'translation'}},{'sampler':2,'target':{'node':2,'path':'weights'}},"
    "{'sampler':1,'target':{'node':1,'path':'scale'}},{'sampler':3,'target':{'node':0,'path':'rotation'}}"
    "," POINTER("/cameras/0/perspective/yfov") "," POINTER("/nodes/0/extras/grip") "," POINTER(
        "/nodes/1/extensions/KHR_node_visibility/visible") "," POINTER("/nodes/4/weights/0") "]}]";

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

#define PACKED_VIEW(place, rest)                                                                                       \
    "{'buffer':1,'byteLength':8,'extensions':{'EXT_meshopt_compression':{'buffer':0," place "," rest "}}}"

// clang-format off
static const char COMPRESSED_FIELDS[] =
    "'extensionsUsed':['EXT_meshopt_compression','KHR_draco_mesh_compression'],"
    "'extensionsRequired':['EXT_meshopt_compression','KHR_draco_mesh_compression'],"
    "'buffers':[{'uri':'a.bin','byteLength':200},"
    "{'byteLength':8,'extensions':{'EXT_meshopt_compression':{'fallback':true}}}],"
    "'bufferViews':["
    PACKED_VIEW("'byteLength':45", "'byteStride':4,'count':3,'mode':'ATTRIBUTES','filter':'OCTAHEDRAL'") ","
    PACKED_VIEW("'byteOffset':50,'byteLength':41",
                "'byteStride':8,'count':1,'mode':'ATTRIBUTES','filter':'QUATERNION'") ","
    PACKED_VIEW("'byteOffset':100,'byteLength':37",
                "'byteStride':4,'count':1,'mode':'ATTRIBUTES','filter':'EXPONENTIAL'") ","
    PACKED_VIEW("'byteOffset':150,'byteLength':18", "'byteStride':2,'count':3,'mode':'TRIANGLES'") ","
    PACKED_VIEW("'byteOffset':180,'byteLength':8", "'byteStride':4,'count':3,'mode':'INDICES'") "],"
    "'accessors':[{'bufferView':0,'componentType':5120,'count':3,'type':'VEC3'},"
    "{'bufferView':1,'componentType':5122,'normalized':true,'count':1,'type':'VEC4'},"
    "{'bufferView':2,'componentType':5126,'count':1,'type':'SCALAR'},"
    "{'bufferView':3,'componentType':5123,'count':3,'type':'SCALAR'},"
    "{'componentType':5126,'count':9000000,'type':'VEC3'}],"
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':3}]},"
    "{'primitives':[{'attributes':{'POSITION':4},"
    "'extensions':{'KHR_draco_mesh_compression':{'bufferView':4,'attributes':{'POSITION':0}}}}]}],"
    "'nodes':[{'mesh':0},{'mesh':1}],"
    "'animations':[{'samplers':[{'input':2,'output':1}],"
    "'channels':[{'sampler':0,'target':{'node':0,'path':'rotation'}}]}]";
// clang-format on

sn_file_list compressed_gltf(sn_arena *arena) {
    /* Each stream starts with its signature. The first has one group of four-bit deltas, and the fourth one triangle.
     */
    static const uint8_t streams[200] = {
        0xA0, 2, 0x16, [50] = 0xA0, [100] = 0xA0, [150] = 0xE1, 0xF0, [180] = 0xD1, 4, 4};
    sn_file_list files = gltf_compose(arena, COMPRESSED_FIELDS, NULL, 0);
    SN_PUSH(arena, files, (sn_file){"a.bin", {streams, sizeof streams}});
    return files;
}
