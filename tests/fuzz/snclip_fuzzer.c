/* Compressed clips. Checksums are set right first, so that damage reaches the checks behind them. */
#include "fuzz/fuzz.h"

#include "runtime/clip_format.h"

#include <stdlib.h>
#include <string.h>

static void reseal(uint8_t *data, size_t size, size_t start, size_t length) {
    if (length < sizeof(sn_rt_seal) || start + length > size) return;
    uint64_t checksum = sn_rt_seal_checksum(data + start, length);
    memcpy(data + start + offsetof(sn_rt_seal, checksum), &checksum, sizeof checksum);
}

static void play(const sn_rt_clip_file *file) {
    int count = sn_rt_joint_count(file->skeleton);
    sn_rt_pose *pose = malloc(sn_rt_pose_size(count));
    sn_rt_matrix *model = malloc((size_t)count * sizeof *model + 1);
    for (int part = -1; pose && model && part < 40; part++) {
        sn_rt_sample(file->skeleton, file->clip, sn_rt_clip_duration(file->clip) / 37 * part, pose);
        sn_rt_blend(file->skeleton, pose, pose, 0.5F, pose);
        sn_rt_model_pose(file->skeleton, pose, NULL, model);
    }
    free(pose);
    free(model);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    sn_rt_file_header header;
    uint8_t *copy = size < sizeof header ? NULL : malloc(size);
    if (!copy) return 0;
    memcpy(copy, data, size);
    memcpy(&header, data, sizeof header);
    reseal(copy, size, sizeof header, header.clip_size);
    reseal(copy, size, sizeof header + header.clip_size, header.skeleton_size);
    sn_rt_clip_file file;
    if (sn_rt_clip_file_open(copy, size, &file) && file.skeleton) play(&file);
    fuzz_run(copy, size, fuzz_exercise_file);
    free(copy);
    return 0;
}

/* The header states the file's size, so only a change in place can get past it. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    if (size == 0 || seed % 16 == 0) return LLVMFuzzerMutate(data, size, room);
    size_t start = seed / 16 % size, length = size - start < 8 ? size - start : 8;
    LLVMFuzzerMutate(data + start, length, length);
    return size;
}
