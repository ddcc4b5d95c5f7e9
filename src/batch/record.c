/* A record is a row of sections, of which the later ones count. A section is its size, the heading, the recipe's
 * fingerprint, builds, and a hash of the last three. A build is two lists of stamps, each a count and then for every
 * stamp: found, size, hash, time, and a path that ends with a zero byte. Numbers are 64 bits, little-endian. */
#include "batch/record.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

static const char HEADING[] = "sinew record 1\n";

enum { NUMBER_BYTES = 8 };

typedef struct record_reader {
    const uint8_t *at, *end;
    bool failed;
} record_reader;

static const char *record_path(sn_arena *arena, const sn_recipe *recipe) {
    return sn_path_join(arena, recipe->folder, sn_text_format(arena, ".sinew/%s.record", sn_path_name(recipe->path)));
}

static uint64_t read_number(record_reader *reader) {
    reader->failed = reader->failed || reader->end - reader->at < NUMBER_BYTES;
    uint64_t number = 0;
    for (int i = 0; !reader->failed && i < NUMBER_BYTES; i++)
        number |= (uint64_t)*reader->at++ << (8 * i);
    return number;
}

static const char *read_text(record_reader *reader) {
    const uint8_t *text = reader->at, *zero = memchr(text, 0, (size_t)(reader->end - text));
    reader->failed = reader->failed || !zero;
    if (!zero) return "";
    reader->at = zero + 1;
    return (const char *)text;
}

static sn_stamp_list read_stamps(sn_arena *arena, const sn_recipe *recipe, record_reader *reader) {
    sn_stamp_list stamps = {0};
    uint64_t count = read_number(reader);
    reader->failed = reader->failed || count == 0;
    for (uint64_t i = 0; i < count && !reader->failed; i++) {
        sn_stamp stamp = {.found = read_number(reader) != 0};
        stamp.size = read_number(reader);
        stamp.hash = read_number(reader);
        stamp.modified_ns = (int64_t)read_number(reader);
        stamp.path = sn_path_join(arena, recipe->folder, read_text(reader));
        SN_PUSH(arena, stamps, stamp);
    }
    return stamps;
}

/* Leaves the reader at the first build. */
static bool open_section(sn_bytes record, uint64_t fingerprint, record_reader *reader) {
    if (record.size < strlen(HEADING) + NUMBER_BYTES || !sn_bytes_start_with(record, HEADING)) return false;
    sn_bytes body = {record.data, record.size - NUMBER_BYTES};
    record_reader trailer = {body.data + body.size, record.data + record.size};
    *reader = (record_reader){body.data + strlen(HEADING), body.data + body.size};
    return read_number(&trailer) == sn_hash(body) && read_number(reader) == fingerprint && !reader->failed;
}

static void load_section(sn_arena *arena, const sn_recipe *recipe, sn_bytes section, const sn_map *clip_of_input,
                         sn_clip_list *clips) {
    record_reader reader;
    if (!open_section(section, recipe->fingerprint, &reader)) return;
    while (reader.at < reader.end) {
        sn_build build = {.inputs = read_stamps(arena, recipe, &reader)};
        build.outputs = read_stamps(arena, recipe, &reader);
        if (reader.failed || build.inputs.count == 0) return;
        int clip = sn_map_get_text(clip_of_input, build.inputs.items[0].path);
        if (clip != SN_NONE) clips->items[clip].build = build;
    }
}

void sn_record_load(sn_arena *arena, const sn_recipe *recipe, sn_clip_list *clips) {
    sn_bytes record;
    sn_error missing;
    if (!sn_file_read(arena, record_path(arena, recipe), &record, &missing)) return;
    sn_map clip_of_input = {0};
    for (int i = 0; i < clips->count; i++)
        sn_map_put_text(arena, &clip_of_input, clips->items[i].input, i);
    for (record_reader reader = {record.data, record.data + record.size}; reader.at < reader.end;) {
        uint64_t size = read_number(&reader);
        if (reader.failed || size > (uint64_t)(reader.end - reader.at)) return;
        load_section(arena, recipe, (sn_bytes){reader.at, size}, &clip_of_input, clips);
        reader.at += size;
    }
}

static void add_number(sn_buffer *out, uint64_t number) {
    uint8_t *bytes = sn_buffer_extend(out, NUMBER_BYTES);
    for (int i = 0; i < NUMBER_BYTES; i++)
        bytes[i] = (uint8_t)(number >> (8 * i));
}

static void add_stamps(sn_buffer *out, const sn_recipe *recipe, const sn_stamp_list *stamps) {
    add_number(out, (uint64_t)stamps->count);
    for (int i = 0; i < stamps->count; i++) {
        const sn_stamp *stamp = &stamps->items[i];
        const char *path = sn_recipe_relative(recipe, stamp->path);
        add_number(out, stamp->found);
        add_number(out, stamp->size);
        add_number(out, stamp->hash);
        add_number(out, (uint64_t)stamp->modified_ns);
        sn_buffer_add(out, path, strlen(path) + 1);
    }
}

static sn_bytes section_of(sn_arena *arena, const sn_recipe *recipe, const sn_clip *clips, int count) {
    sn_buffer record = {.arena = arena};
    sn_buffer_add_text(&record, HEADING);
    add_number(&record, recipe->fingerprint);
    for (int i = 0; i < count; i++) {
        const sn_build *build = &clips[i].build;
        if (build->inputs.count == 0) continue;
        add_stamps(&record, recipe, &build->inputs);
        add_stamps(&record, recipe, &build->outputs);
    }
    add_number(&record, sn_hash(sn_buffer_bytes(&record)));
    sn_bytes body = sn_buffer_bytes(&record);
    sn_buffer section = {.arena = arena};
    add_number(&section, body.size);
    sn_buffer_add(&section, body.data, body.size);
    return sn_buffer_bytes(&section);
}

void sn_record_add(sn_arena *arena, const sn_recipe *recipe, const sn_clip *clip) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_error left_to_the_final_save;
    sn_file_append(record_path(scratch, recipe), section_of(scratch, recipe, clip, 1), &left_to_the_final_save);
    sn_arena_free(scratch);
}

bool sn_record_save(sn_arena *arena, const sn_recipe *recipe, const sn_clip_list *clips, sn_error *err) {
    sn_file file = {record_path(arena, recipe), section_of(arena, recipe, clips->items, clips->count)};
    sn_bytes earlier;
    sn_error missing;
    if (sn_file_read(arena, file.path, &earlier, &missing) && sn_bytes_equal(earlier, file.content)) return true;
    return sn_files_write(arena, &file, 1, err);
}
