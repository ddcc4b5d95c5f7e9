#include "sinew_clip.h"

#include <math.h>
#include <string.h>

/* A joint is a rotation, a position and a scale. */
enum { FLOATS = 10 };

struct sn_rt_skeleton {
    uint32_t size, count;
    struct {
        int32_t parent;
        uint32_t name;
        float rest[FLOATS];
    } joints[];
};

struct sn_rt_clip {
    uint32_t size, count;
    int64_t duration, frames;
    float keys[];
};

const sn_rt_skeleton *sn_rt_skeleton_open(const void *data, size_t size) {
    return size >= sizeof(sn_rt_skeleton) && ((const sn_rt_skeleton *)data)->size == size ? data : NULL;
}

const sn_rt_clip *sn_rt_clip_open(const void *data, size_t size) {
    return size >= sizeof(sn_rt_clip) && ((const sn_rt_clip *)data)->size == size ? data : NULL;
}

int sn_rt_joint_count(const sn_rt_skeleton *skeleton) {
    return (int)skeleton->count;
}

const char *sn_rt_joint_name(const sn_rt_skeleton *skeleton, int joint) {
    return (const char *)skeleton + skeleton->joints[joint].name;
}

int sn_rt_joint_parent(const sn_rt_skeleton *skeleton, int joint) {
    return skeleton->joints[joint].parent;
}

bool sn_rt_clip_fits(const sn_rt_clip *clip, const sn_rt_skeleton *skeleton) {
    return clip->count == skeleton->count;
}

sn_rt_ticks sn_rt_clip_duration(const sn_rt_clip *clip) {
    return clip->duration;
}

size_t sn_rt_pose_size(int joint_count) {
    return ((size_t)joint_count + 7) / 8 * 8 * FLOATS * sizeof(float);
}

void sn_rt_rest_pose(const sn_rt_skeleton *skeleton, sn_rt_pose *out) {
    for (size_t joint = 0; joint < skeleton->count; joint++)
        memcpy((float *)out + joint * FLOATS, skeleton->joints[joint].rest, FLOATS * sizeof(float));
}

static void mix(const float *a, const float *b, float weight, size_t count, float *out) {
    for (; count; count--, a += FLOATS, b += FLOATS, out += FLOATS) {
        float sign = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] < 0 ? -1 : 1;
        for (int at = 0; at < FLOATS; at++)
            out[at] = a[at] + ((at < 4 ? sign * b[at] : b[at]) - a[at]) * weight;
        float length = sqrtf(out[0] * out[0] + out[1] * out[1] + out[2] * out[2] + out[3] * out[3]);
        for (int at = 0; at < 4; at++)
            out[at] /= length;
    }
}

void sn_rt_sample(const sn_rt_skeleton *skeleton, const sn_rt_clip *clip, sn_rt_ticks time, sn_rt_pose *out) {
    double at = time <= 0                ? 0
                : time >= clip->duration ? (double)(clip->frames - 1)
                                         : (double)time * (double)(clip->frames - 1) / (double)clip->duration;
    int64_t frame = (int64_t)at, next = frame + (frame + 1 < clip->frames), stride = skeleton->count * FLOATS;
    mix(clip->keys + frame * stride, clip->keys + next * stride, (float)(at - (double)frame), skeleton->count,
        (float *)out);
}

void sn_rt_blend(const sn_rt_skeleton *skeleton, const sn_rt_pose *a, const sn_rt_pose *b, float weight,
                 sn_rt_pose *out) {
    mix((const float *)a, (const float *)b, weight, skeleton->count, (float *)out);
}

static sn_rt_matrix product(const sn_rt_matrix *a, const sn_rt_matrix *b) {
    sn_rt_matrix out;
    for (int row = 0; row < 3; row++)
        for (int at = 0; at < 4; at++)
            out.rows[row][at] = a->rows[row][0] * b->rows[0][at] + a->rows[row][1] * b->rows[1][at] +
                                a->rows[row][2] * b->rows[2][at] + (at == 3 ? a->rows[row][3] : 0);
    return out;
}

void sn_rt_model_pose(const sn_rt_skeleton *skeleton, const sn_rt_pose *pose, const sn_rt_matrix *root,
                      sn_rt_matrix *out) {
    for (size_t joint = 0; joint < skeleton->count; joint++) {
        const float *q = (const float *)pose + joint * FLOATS, *s = q + 7;
        float x = q[0], y = q[1], z = q[2], w = q[3];
        sn_rt_matrix local = {
            {{(1 - 2 * (y * y + z * z)) * s[0], 2 * (x * y - z * w) * s[1], 2 * (x * z + y * w) * s[2], q[4]},
             {2 * (x * y + z * w) * s[0], (1 - 2 * (x * x + z * z)) * s[1], 2 * (y * z - x * w) * s[2], q[5]},
             {2 * (x * z - y * w) * s[0], 2 * (y * z + x * w) * s[1], (1 - 2 * (x * x + y * y)) * s[2], q[6]}}};
        int parent = skeleton->joints[joint].parent;
        out[joint] = parent >= 0 ? product(&out[parent], &local) : root ? product(root, &local) : local;
    }
}

void sn_rt_palette(const sn_rt_matrix *joints, const sn_rt_matrix *inverse_binds, int count, sn_rt_matrix *out) {
    for (int joint = 0; joint < count; joint++)
        out[joint] = product(&joints[joint], &inverse_binds[joint]);
}
