// Plays half a second of a clip through the runtime's headers, and prints where its first joint is.
#include "sinew_clip.h"
#include "sinew_level.h"

#include <cstddef>
#include <cstdio>
#include <fstream>

namespace {
constexpr std::size_t MOST_BYTES = 1 << 16;
alignas(SN_RT_ALIGNMENT) char data[MOST_BYTES];
alignas(SN_RT_ALIGNMENT) char pose_memory[MOST_BYTES];
} // namespace

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    std::ifstream stream(argv[1], std::ios::binary);
    const auto size = static_cast<std::size_t>(stream.read(data, sizeof data).gcount());
    sn_rt_clip_file file;
    if (sn_rt_level_open(data, size) || !sn_rt_clip_file_open(data, size, &file)) return 1;
    auto *pose = reinterpret_cast<sn_rt_pose *>(pose_memory);
    sn_rt_sample(file.skeleton, file.clip, SN_RT_TICKS_PER_SECOND / 2, pose);
    const sn_rt_transform root = sn_rt_pose_joint(pose, 0);
    std::printf("%s %.2f %.2f\n", sn_rt_joint_name(file.skeleton, 0), static_cast<double>(root.position[0]),
                static_cast<double>(root.position[1]));
}
