#include "formats/fbx/header.h"

#include "formats/fbx/binary.h"
#include "formats/fbx/read.h"

static const char BLANK_FILE[] = "; FBX 7.4.0 project file\n"
                                 "FBXHeaderExtension: {\n"
                                 "\tFBXHeaderVersion: 1003\n"
                                 "\tFBXVersion: 7400\n"
                                 "\tCreationTimeStamp: {\n"
                                 "\t\tVersion: 1000\n"
                                 "\t\tYear: 2001\n"
                                 "\t\tMonth: 2\n"
                                 "\t\tDay: 3\n"
                                 "\t\tHour: 4\n"
                                 "\t\tMinute: 5\n"
                                 "\t\tSecond: 6\n"
                                 "\t\tMillisecond: 70\n"
                                 "\t}\n"
                                 "\tCreator: \"sinew\"\n"
                                 "}\n"
                                 "Creator: \"sinew\"\n"
                                 "GlobalSettings: {\n"
                                 "\tVersion: 1000\n"
                                 "\tProperties70: {\n"
                                 "\t\tP: \"UpAxis\", \"int\", \"Integer\", \"\", 1\n"
                                 "\t\tP: \"UpAxisSign\", \"int\", \"Integer\", \"\", 1\n"
                                 "\t\tP: \"FrontAxis\", \"int\", \"Integer\", \"\", 2\n"
                                 "\t\tP: \"FrontAxisSign\", \"int\", \"Integer\", \"\", 1\n"
                                 "\t\tP: \"CoordAxis\", \"int\", \"Integer\", \"\", 0\n"
                                 "\t\tP: \"CoordAxisSign\", \"int\", \"Integer\", \"\", 1\n"
                                 "\t\tP: \"UnitScaleFactor\", \"double\", \"Number\", \"\", 1\n"
                                 "\t\tP: \"OriginalUnitScaleFactor\", \"double\", \"Number\", \"\", 1\n"
                                 "\t\tP: \"TimeMode\", \"enum\", \"\", \"\", 6\n"
                                 "\t\tP: \"CustomFrameRate\", \"double\", \"Number\", \"\", 30\n"
                                 "\t}\n"
                                 "}\n"
                                 "Documents: {\n"
                                 "\tCount: 1\n"
                                 "\tDocument: 1, \"\", \"Scene\" {\n"
                                 "\t\tProperties70: {\n"
                                 "\t\t\tP: \"SourceObject\", \"object\", \"\", \"\"\n"
                                 "\t\t}\n"
                                 "\t\tRootNode: 0\n"
                                 "\t}\n"
                                 "}\n"
                                 "References: {\n"
                                 "}\n"
                                 "Definitions: {\n"
                                 "\tVersion: 100\n"
                                 "\tCount: 1\n"
                                 "\tObjectType: \"GlobalSettings\" {\n"
                                 "\t\tCount: 1\n"
                                 "\t}\n"
                                 "}\n"
                                 "Objects: {\n"
                                 "}\n"
                                 "Connections: {\n"
                                 "}\n"
                                 "Takes: {\n"
                                 "\tCurrent: \"\"\n"
                                 "}\n";

/* The SDK reads a binary file as empty unless its footer's id follows from its FileId and CreationTime. These three
 * agree, and using them every time keeps the clock out of the output. */
static const char CREATION_TIME[] = "2001-02-03 04:05:06:070";
static const uint8_t FILE_ID[] = {0x28, 0xb5, 0x2c, 0xee, 0xb2, 0x24, 0xcc, 0xc0,
                                  0xbd, 0xcd, 0xb6, 0x25, 0xa1, 0x22, 0xf5, 0xfd};
static const uint8_t FOOTER_ID[SN_FBX_FOOTER_ID_SIZE] = {0xfa, 0xbc, 0xab, 0x0f, 0xd6, 0xcb, 0xd6, 0x65,
                                                         0xb3, 0x77, 0xfb, 0x87, 0x1a, 0xfc, 0x28, 0x7c};

static void stamp_version(sn_arena *arena, sn_fbx_record *root, int version) {
    if (sn_fbx_child_value(sn_fbx_child(root, "FBXHeaderExtension"), "FBXVersion").integer == version) return;
    sn_fbx_set_child(arena, sn_fbx_edit_child(arena, root, "FBXHeaderExtension"), "FBXVersion", sn_fbx_int(version));
}

/* Only binary files have an id, and it comes right after the header. */
static void stamp_id(sn_arena *arena, sn_fbx_record *root, sn_fbx_tree *tree) {
    if (tree->is_binary && tree->footer_id.size > 0) return;
    sn_fbx_remove_children(root, "FileId");
    if (!tree->is_binary) return;
    sn_fbx_remove_children(root, "CreationTime");
    int place = sn_fbx_child_index(root, "FBXHeaderExtension") + 1;
    sn_fbx_add(arena, root, "FileId", sn_fbx_raw((sn_bytes){FILE_ID, sizeof FILE_ID}));
    sn_fbx_move_last_child(root, place);
    sn_fbx_add(arena, root, "CreationTime", sn_fbx_text(CREATION_TIME));
    sn_fbx_move_last_child(root, place + 1);
    tree->footer_id = (sn_bytes){FOOTER_ID, sizeof FOOTER_ID};
}

bool sn_fbx_open_blank(sn_arena *arena, sn_source *out, sn_error *err) {
    sn_scene *scene = NULL;
    *out = (sn_source){.bytes = sn_bytes_of_text(BLANK_FILE)};
    bool is_read = sn_fbx_read(&(sn_reading){arena, "", out->bytes}, &scene, &out->tree, err);
    out->scene = scene;
    return is_read;
}

void sn_fbx_stamp_header(sn_arena *arena, sn_fbx_record *root, sn_fbx_tree *tree) {
    stamp_version(arena, root, tree->version);
    stamp_id(arena, root, tree);
    tree->root = root;
}
