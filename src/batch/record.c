/* A record is a row of sections, of which the later ones count. A section is its size, the heading, the recipe's
 * fingerprint, builds, and a hash of the last three. A build is two lists of stamps. See wire.h for the bytes. */
#include "batch/record.h"

#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "base/sort.h"
#include "base/text.h"
#include "batch/wire.h"

#include <string.h>

static const char HEADING[] = "sinew record 1\n";

static const char *whole_run_path(sn_arena *arena, const sn_recipe *recipe, const char *suffix) {
    return sn_path_join(arena, recipe->folder,
                        sn_text_format(arena, ".sinew/%s%s", sn_path_name(recipe->path), suffix));
}

const char *sn_record_path(sn_arena *arena, const sn_recipe *recipe, const char *suffix) {
    if (recipe->shard) suffix = sn_text_format(arena, ".shards/%s%s", recipe->shard, suffix);
    return whole_run_path(arena, recipe, suffix);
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

static void add_if_found(sn_arena *arena, const char *path, sn_stamp_list *files) {
    sn_file_info info;
    if (sn_file_stat(path, &info)) SN_PUSH(arena, *files, (sn_stamp){path, .modified_ns = info.modified_ns});
}

static sn_stamp_list shard_records(sn_arena *arena, const sn_recipe *recipe) {
    const char *folder = whole_run_path(arena, recipe, ".shards");
    sn_text_list names = {0};
    sn_stamp_list files = {0};
    sn_error none;
    sn_folder_list(arena, folder, false, &names, &none);
    for (int i = 0; i < names.count; i++)
        if (sn_text_equal(sn_path_extension(names.items[i]), ".record"))
            add_if_found(arena, sn_path_join(arena, folder, names.items[i]), &files);
    return files;
}

static int compare_times(const void *a, const void *b) {
    const sn_stamp *first = a, *second = b;
    if (first->modified_ns == second->modified_ns) return strcmp(first->path, second->path);
    return first->modified_ns < second->modified_ns ? -1 : 1;
}

/* The newest counts. To take a stale build for the latest costs a rebuild and no more, since stamps are checked. */
static void load_records(sn_arena *arena, const sn_recipe *recipe, bool shards_only, sn_clip_list *clips) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_stamp_list files = shard_records(scratch, recipe);
    if (!shards_only) add_if_found(scratch, whole_run_path(scratch, recipe, ".record"), &files);
    sn_sort(files.items, (size_t)files.count, sizeof *files.items, compare_times);
    sn_map clip_of_input = {0};
    for (int i = 0; i < clips->count && files.count > 0; i++) {
        const sn_clip *clip = &clips->items[i];
        if (clip->state == SN_CLIP_WAITING || (clip->state == SN_CLIP_BUILT && clip->build.inputs.count == 0))
            sn_map_put_text(scratch, &clip_of_input, clip->input, i);
    }
    for (int i = 0; i < files.count; i++) {
        sn_bytes record;
        sn_error folded_or_growing;
        if (sn_file_read(scratch, files.items[i].path, &record, &folded_or_growing))
            load_sections(arena, recipe, record, &clip_of_input, clips);
    }
    sn_arena_free(scratch);
}

void sn_record_load(sn_arena *arena, const sn_recipe *recipe, sn_clip_list *clips) {
    load_records(arena, recipe, false, clips);
}

void sn_record_load_shards(sn_arena *arena, const sn_recipe *recipe, sn_clip_list *clips) {
    load_records(arena, recipe, true, clips);
}

static sn_bytes section_of(sn_arena *arena, const sn_recipe *recipe, const sn_clip *clips, int count) {
    sn_buffer record = {.arena = arena};
    sn_buffer_add_text(&record, HEADING);
    sn_wire_add_number(&record, recipe->fingerprint);
    for (int i = 0; i < count; i++) {
        const sn_build *build = &clips[i].build;
        if (build->inputs.count == 0 || build->outputs.count == 0) continue;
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
    /* A shard that is still at work writes its record again at its end. */
    sn_stamp_list folded = saved && !recipe->shard ? shard_records(scratch, recipe) : (sn_stamp_list){0};
    for (int i = 0; i < folded.count; i++)
        sn_file_remove(folded.items[i].path);
    sn_arena_free(scratch);
    return saved;
}
