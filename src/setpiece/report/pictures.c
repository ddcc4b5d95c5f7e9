#include "setpiece/report/pictures.h"

#include "base/list.h"
#include "base/text.h"

#include <string.h>

enum { LONGEST_SIDE = 1 << 20, DDS_HEADER = 128, DDS_DX10_HEADER = 148 };

/* Both give 0 past the end. */
static int64_t big_endian(sn_bytes file, size_t at, size_t size) {
    int64_t value = 0;
    for (size_t i = 0; i < size && at + size <= file.size; i++)
        value = value << 8 | file.data[at + i];
    return value;
}

static int64_t little_endian(sn_bytes file, size_t at, size_t size) {
    int64_t value = 0;
    for (size_t i = size; i > 0 && at + size <= file.size; i--)
        value = value << 8 | file.data[at + i - 1];
    return value;
}

static sn_picture_facts facts(const char *format, int64_t width, int64_t height) {
    if (width < 1 || height < 1 || width > LONGEST_SIDE || height > LONGEST_SIDE) return (sn_picture_facts){0};
    sn_picture_facts out = {format, (int)width, (int)height, 4};
    for (; width > 1 || height > 1; width = SN_MAX(width / 2, 1), height = SN_MAX(height / 2, 1))
        out.memory += 4 * width * height;
    return out;
}

static sn_picture_facts jpeg_facts(sn_bytes file) {
    for (size_t at = 2; big_endian(file, at, 1) == 0xFF;) {
        int64_t marker = big_endian(file, at + 1, 1);
        bool starts_frame = marker >= 0xC0 && marker <= 0xCF && marker != 0xC4 && marker != 0xC8 && marker != 0xCC;
        if (starts_frame) return facts("JPEG", big_endian(file, at + 7, 2), big_endian(file, at + 5, 2));
        at += marker == 0xFF ? 1 : 2 + (size_t)big_endian(file, at + 2, 2);
    }
    return (sn_picture_facts){0};
}

static sn_picture_facts dds_facts(sn_arena *arena, sn_bytes file) {
    static const char *const block_formats[] = {"BC1", "BC2", "BC3", "BC4", "BC5", NULL, NULL, NULL, "BC6H", "BC7"};
    enum { CODE_AT = 84, FIRST_BLOCK_FORMAT = 70 }; /* DXGI numbers three variants of each */
    if (file.size < DDS_DX10_HEADER && (file.size < DDS_HEADER || memcmp(file.data + CODE_AT, "DX10", 4) == 0))
        return (sn_picture_facts){0};
    const char *code = sn_text_copy(arena, (const char *)file.data + CODE_AT, 4);
    bool is_dx10 = sn_text_equal(code, "DX10");
    int64_t number = is_dx10 ? little_endian(file, DDS_HEADER, 4) - FIRST_BLOCK_FORMAT : -1;
    if (number >= 0 && number / 3 < SN_COUNT(block_formats) && block_formats[number / 3])
        code = block_formats[number / 3];
    sn_picture_facts out = facts(*code >= 'A' && *code <= 'Z' ? sn_text_format(arena, "DDS %s", code) : "DDS",
                                 little_endian(file, 16, 4), little_endian(file, 12, 4));
    if (out.format) out.memory = (int64_t)file.size - (is_dx10 ? DDS_DX10_HEADER : DDS_HEADER);
    return out;
}

sn_picture_facts sn_picture_facts_of(sn_arena *arena, const char *name, sn_bytes file) {
    if (sn_bytes_start_with(file, "\x89PNG")) return facts("PNG", big_endian(file, 16, 4), big_endian(file, 20, 4));
    if (sn_bytes_start_with(file, "\xFF\xD8\xFF")) return jpeg_facts(file);
    if (sn_bytes_start_with(file, "DDS ")) return dds_facts(arena, file);
    if (sn_bytes_start_with(file, "8BPS")) return facts("PSD", big_endian(file, 18, 4), big_endian(file, 14, 4));
    if (sn_bytes_start_with(file, "BM")) {
        int64_t rows = little_endian(file, 22, 4); /* negative if they run from the top */
        return facts("BMP", little_endian(file, 18, 4), SN_MIN(rows, ((int64_t)1 << 32) - rows));
    }
    if (sn_text_ends_with_folded(name, ".tga"))
        return facts("TGA", little_endian(file, 12, 2), little_endian(file, 14, 2));
    return (sn_picture_facts){0};
}
