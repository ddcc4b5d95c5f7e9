/* An assignment is the recipe's fingerprint and then each clip's path, as in wire.h. */
#include "batch/farm/shard.h"

#include "base/map.h"
#include "base/text.h"
#include "batch/wire.h"

const char *sn_shard_name(sn_arena *arena, sn_shard shard) {
    return shard.count > 0 ? sn_text_format(arena, "%d-of-%d", shard.number, shard.count) : NULL;
}

sn_bytes sn_shard_assignment(sn_arena *arena, const sn_recipe *recipe, sn_text_list inputs) {
    sn_buffer out = {.arena = arena};
    sn_wire_add_number(&out, recipe->fingerprint);
    for (int i = 0; i < inputs.count; i++)
        sn_wire_add_text(&out, inputs.items[i]);
    return sn_buffer_bytes(&out);
}

static bool read_assignment(sn_arena *arena, const sn_recipe *recipe, const char *path, sn_map *inputs, sn_error *err) {
    sn_bytes content;
    if (!sn_file_read(arena, path, &content, err)) return false;
    sn_wire_reader reader = sn_wire_open(content);
    if (sn_wire_number(&reader) != recipe->fingerprint)
        return sn_fail(err, SN_ERR_INPUT, "%s: the recipe or sinew is not as it was when this job was submitted", path);
    while (reader.at < reader.end && !reader.failed)
        sn_map_put_text(arena, inputs, sn_wire_text(&reader), 0);
    return true;
}

/* Neighbours in a folder tend to cost alike, so they are dealt out in turn. */
bool sn_shard_pick(sn_arena *arena, const sn_recipe *recipe, sn_shard shard, sn_clip_list *clips, sn_error *err) {
    if (shard.count == 0) return true;
    sn_map assigned = {0};
    if (shard.assignment && !read_assignment(arena, recipe, shard.assignment, &assigned, err)) return false;
    int picked = 0;
    for (int i = 0; i < clips->count; i++) {
        sn_clip clip = clips->items[i];
        bool is_ours =
            shard.assignment ? sn_map_get_text(&assigned, clip.input) != SN_NONE : i % shard.count == shard.number - 1;
        if (!is_ours) continue;
        clips->items[i] = clips->items[picked];
        clips->items[picked++] = clip;
    }
    clips->count = picked;
    return true;
}
