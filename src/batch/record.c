/* A record is a row of sections, of which the later ones count. A section is its size, the heading, the recipe's
 * fingerprint, builds, and a hash of the last three. A build is two lists of stamps. See wire.h for the bytes. */
#include "batch/record.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/wire.h"

#include <string.h>

static const char HEADING[] = "sinew record 1\n";

const char *sn_record_path(sn_arena *arena, const sn_recipe *recipe, const char *suffix) {
    return sn_path_join(arena, recipe->folder,
                        sn_text_format(arena, ".sinew/%s%s", sn_path_name(recipe->path), suffix));
}

/* Leaves the reader at the fingerprint. */
static bool open_section(sn_bytes section, sn_wire_reader *reader) {
    if (section.size < strlen(HEADING) + SN_WIRE_NUMBER_BYTES || !sn_bytes_start_with(section, HEADING)) return false;
    sn_bytes body = {section.data, section.size - SN_WIRE_NUMBER_BYTES};
    sn_wire_reader trailer = {body.data + body.size, section.data + section.size};
    *reader = (sn_wire_reader){body.data + strlen(HEADING), body.data + body.size};
    return sn_wire_number(&trailer) == sn_hash(body);
}

static void load_section(sn_arena *arena, const sn_recipe *recipe, sn_bytes section, const sn_map *clip_of_input,
                         sn_clip_list *clips) {
    sn_wire_reader reader;
    if (!open_section(section, &reader)) return;
    bool is_current = sn_wire_number(&reader) == recipe->fingerprint;
    while (reader.at < reader.end) {
        sn_build build = {.inputs = sn_wire_stamps(arena, &reader, recipe)};
        build.outputs = sn_wire_stamps(arena, &reader, recipe);
        if (reader.failed || build.inputs.count == 0 || build.outputs.count == 0) return;
        int clip = sn_map_get_text(clip_of_input, build.inputs.items[0].path);
        if (clip == SN_NONE) continue;
        if (is_current)
            clips->items[clip].build = build;
        else
            clips->items[clip].reason = "the recipe, its options or sinew has changed";
    }
}

static void load_sections(sn_arena *arena, const sn_recipe *recipe, sn_bytes record, const sn_map *clip_of_input,
                          sn_clip_list *clips) {
    for (sn_wire_reader reader = sn_wire_open(record); reader.at < reader.end;) {
        uint64_t size = sn_wire_number(&reader);
        if (reader.failed || size > (uint64_t)(reader.end - reader.at)) return;
        load_section(arena, recipe, (sn_bytes){reader.at, size}, clip_of_input, clips);
        reader.at += size;
    }
}

void sn_record_load(sn_arena *arena, const sn_recipe *recipe, sn_clip_list *clips) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_map clip_of_input = {0};
    for (int i = 0; i < clips->count; i++)
        sn_map_put_text(scratch, &clip_of_input, clips->items[i].input, i);
    sn_bytes record;
    sn_error missing;
    if (sn_file_read(scratch, sn_record_path(scratch, recipe, ".record"), &record, &missing))
        load_sections(arena, recipe, record, &clip_of_input, clips);
    sn_arena_free(scratch);
}

static sn_bytes section_of(sn_arena *arena, const sn_recipe *recipe, const sn_clip *clips, int count) {
    sn_buffer record = {.arena = arena};
    sn_buffer_add_text(&record, HEADING);
    sn_wire_add_number(&record, recipe->fingerprint);
    for (int i = 0; i < count; i++) {
        const sn_build *build = &clips[i].build;
        if (build->outputs.count == 0) continue;
        sn_wire_add_stamps(&record, &build->inputs, recipe);
        sn_wire_add_stamps(&record, &build->outputs, recipe);
    }
    sn_wire_add_number(&record, sn_hash(sn_buffer_bytes(&record)));
    sn_bytes body = sn_buffer_bytes(&record);
    sn_buffer section = {.arena = arena};
    sn_wire_add_number(&section, body.size);
    sn_buffer_add(&section, body.data, body.size);
    return sn_buffer_bytes(&section);
}

void sn_record_add(sn_arena *arena, const sn_recipe *recipe, const sn_clip *clip) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_error left_to_the_final_save;
    sn_file_append(sn_record_path(scratch, recipe, ".record"), section_of(scratch, recipe, clip, 1),
                   &left_to_the_final_save);
    sn_arena_free(scratch);
}

bool sn_record_save(sn_arena *arena, const sn_recipe *recipe, const sn_clip_list *clips, sn_error *err) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_file file = {sn_record_path(scratch, recipe, ".record"),
                    section_of(scratch, recipe, clips->items, clips->count)};
    sn_bytes earlier;
    sn_error missing;
    bool saved = (sn_file_read(scratch, file.path, &earlier, &missing) && sn_bytes_equal(earlier, file.content)) ||
                 sn_files_write(scratch, &file, 1, err);
    sn_arena_free(scratch);
    return saved;
}
