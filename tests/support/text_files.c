#include "support/text_files.h"

#include "base/file.h"
#include "support/check.h"

const char SLIDING_BVH[] = "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\n"
                           "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
                           "JOINT Head\n{\nOFFSET 0 100 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
                           "End Site\n{\nOFFSET 0 20 0\n}\n}\n}\n"
                           "MOTION\nFrames: 3\nFrame Time: 0.1\n"
                           "0 50 0 0 0 0 0 0 0\n10 50 0 0 0 0 0 0 0\n20 50 0 0 0 0 0 0 0\n";

const char *write_text_file(const temporary_folder *folder, const char *name, const char *text) {
    sn_file file = {path_inside(folder, name), sn_bytes_of_text(text)};
    sn_error err;
    assert_ok(sn_files_write(folder->arena, &file, 1, &err), err);
    return file.path;
}

const char *read_text_file(const temporary_folder *folder, const char *name) {
    sn_bytes content;
    sn_error err;
    return sn_file_read(folder->arena, path_inside(folder, name), &content, &err) ? (const char *)content.data : NULL;
}
