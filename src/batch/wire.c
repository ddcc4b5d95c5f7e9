#include "batch/wire.h"

#include "base/path.h"
#include "base/text.h"

#include <string.h>

enum { LEAST_STAMP_BYTES = 4 * SN_WIRE_NUMBER_BYTES + 1 };

sn_wire_reader sn_wire_open(sn_bytes bytes) {
    return (sn_wire_reader){bytes.data, bytes.data + bytes.size};
}

uint64_t sn_wire_number(sn_wire_reader *reader) {
    reader->failed = reader->failed || reader->end - reader->at < SN_WIRE_NUMBER_BYTES;
    uint64_t number = 0;
    for (int i = 0; !reader->failed && i < SN_WIRE_NUMBER_BYTES; i++)
        number |= (uint64_t)*reader->at++ << (8 * i);
    return number;
}

const char *sn_wire_text(sn_wire_reader *reader) {
    const uint8_t *text = reader->at, *zero = memchr(text, 0, (size_t)(reader->end - text));
    reader->failed = reader->failed || !zero;
    if (!zero) return "";
    reader->at = zero + 1;
    return (const char *)text;
}

void sn_wire_add_number(sn_buffer *out, uint64_t number) {
    uint8_t *bytes = sn_buffer_extend(out, SN_WIRE_NUMBER_BYTES);
    for (int i = 0; i < SN_WIRE_NUMBER_BYTES; i++)
        bytes[i] = (uint8_t)(number >> (8 * i));
}

void sn_wire_add_text(sn_buffer *out, const char *text) {
    sn_buffer_add(out, text, strlen(text) + 1);
}

sn_stamp_list sn_wire_stamps(sn_arena *arena, sn_wire_reader *reader, const sn_recipe *recipe) {
    uint64_t count = sn_wire_number(reader);
    reader->failed = reader->failed || count > (uint64_t)(reader->end - reader->at) / LEAST_STAMP_BYTES;
    if (reader->failed) return (sn_stamp_list){0};
    sn_stamp_list stamps = {SN_ARRAY(arena, sn_stamp, count), (int)count, (int)count};
    for (int i = 0; i < stamps.count; i++) {
        sn_stamp *stamp = &stamps.items[i];
        stamp->found = sn_wire_number(reader) != 0;
        stamp->size = sn_wire_number(reader);
        stamp->hash = sn_wire_number(reader);
        stamp->modified_ns = (int64_t)sn_wire_number(reader);
        const char *stored = sn_wire_text(reader), *path = sn_path_join(arena, recipe ? recipe->folder : "", stored);
        stamp->path = path == stored ? sn_text_copy(arena, path, strlen(path)) : path;
    }
    return stamps;
}

void sn_wire_add_stamps(sn_buffer *out, const sn_stamp_list *stamps, const sn_recipe *recipe) {
    sn_wire_add_number(out, (uint64_t)stamps->count);
    for (int i = 0; i < stamps->count; i++) {
        const sn_stamp *stamp = &stamps->items[i];
        sn_wire_add_number(out, stamp->found);
        sn_wire_add_number(out, stamp->size);
        sn_wire_add_number(out, stamp->hash);
        sn_wire_add_number(out, (uint64_t)stamp->modified_ns);
        sn_wire_add_text(out, recipe ? sn_recipe_relative(recipe, stamp->path) : stamp->path);
    }
}
