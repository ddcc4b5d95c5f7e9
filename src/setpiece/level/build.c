/* Writes a level's tables as runtime/level_data.h lays them out. */
#include "setpiece/level/level.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/sort.h"
#include "base/text.h"

#include <string.h>

/* Where a pack's rows went. */
typedef struct placed_pack {
    uint32_t first_clip, first_shape;
} placed_pack;

typedef struct builder {
    const sn_level *level;
    sn_arena *arena;
    sn_buffer tables[SN_RT_TABLE_COUNT];
    sn_map texts;
    placed_pack *packs;
    int *animation_of;                 /* for each node that is one */
    int *rows_before[SN_RT_ENTRY + 1]; /* for each node and one past the last: the things of that kind in front of it */
    sn_rt_level header;
} builder;

static uint32_t rows(const builder *b, sn_rt_table table) {
    return (uint32_t)(b->tables[table].size / sn_rt_row_sizes[table]);
}

/* No row has padding, so its bytes are all its own. */
static void add_row(builder *b, sn_rt_table table, const void *row) {
    sn_buffer_add(&b->tables[table], row, sn_rt_row_sizes[table]);
}

static uint32_t add_text(builder *b, const char *text) {
    if (sn_map_get_text(&b->texts, text) == SN_NONE) {
        sn_map_put_text(b->arena, &b->texts, text, (int)rows(b, SN_RT_TEXT));
        sn_buffer_add(&b->tables[SN_RT_TEXT], text, strlen(text) + 1);
    }
    return (uint32_t)sn_map_get_text(&b->texts, text);
}

static void align(sn_buffer *buffer) {
    sn_buffer_repeat(buffer, 0, (SN_RT_ALIGNMENT - buffer->size % SN_RT_ALIGNMENT) % SN_RT_ALIGNMENT);
}

static sn_rt_run add_block(builder *b, sn_rt_table table, sn_bytes block) {
    if (table == SN_RT_BLOBS) align(&b->tables[table]);
    sn_rt_run run = {rows(b, table), (uint32_t)(block.size / sn_rt_row_sizes[table])};
    sn_buffer_add(&b->tables[table], block.data, (size_t)run.count * sn_rt_row_sizes[table]);
    return run;
}

static void add_packs(builder *b) {
    for (int i = 0; i < b->level->packs.count; i++) {
        const sn_bytes *blocks = b->level->packs.items[i].blocks;
        sn_rt_asset_data asset = {add_block(b, SN_RT_BLOBS, blocks[SN_PACK_SKELETON]),
                                  add_block(b, SN_RT_BINDS, blocks[SN_PACK_BINDS])};
        add_row(b, SN_RT_ASSETS, &asset);
        b->header.most_joints = SN_MAX(b->header.most_joints, asset.binds.count);
        b->packs[i].first_shape = rows(b, SN_RT_SHAPES);
        uint32_t first_point = add_block(b, SN_RT_POINTS, blocks[SN_PACK_POINTS]).first;
        uint32_t first_index = add_block(b, SN_RT_INDICES, blocks[SN_PACK_INDICES]).first;
        sn_rt_shape_data shape;
        for (size_t at = 0; at + sizeof shape <= blocks[SN_PACK_SHAPES].size; at += sizeof shape) {
            memcpy(&shape, blocks[SN_PACK_SHAPES].data + at, sizeof shape);
            shape.points.first += first_point;
            shape.indices.first += first_index;
            add_row(b, SN_RT_SHAPES, &shape);
        }
    }
    for (int i = 0; i < b->level->packs.count; i++) {
        const sn_pack *pack = &b->level->packs.items[i];
        b->packs[i].first_clip = rows(b, SN_RT_CLIPS);
        for (int k = 0; k < pack->clips.count; k++)
            add_row(b, SN_RT_CLIPS,
                    &(sn_rt_clip_data){add_block(b, SN_RT_BLOBS, pack->clips.items[k].bytes), (uint32_t)i});
    }
}

static sn_rt_label label_of(builder *b, const sn_level_node *node) {
    sn_rt_label label = {sn_rt_hash_bytes(node->path, strlen(node->path)), add_text(b, node->path), node->flags};
    add_row(b, SN_RT_IDS, &(sn_rt_id_data){label.id, node->thing, (uint32_t)node->row});
    return label;
}

static sn_rt_run held_by(const builder *b, int node, sn_rt_thing thing) {
    const int *before = b->rows_before[thing];
    return (sn_rt_run){(uint32_t)before[node], (uint32_t)(before[b->level->nodes.items[node].end] - before[node])};
}

static uint32_t fixed_speed(double speed) {
    return (uint32_t)llround(speed * SN_RT_UNIT_SPEED);
}

static void add_trigger(builder *b, const sn_level_node *node) {
    sn_affine inverse = sn_affine_inverse(&node->world);
    sn_rt_trigger_data row = {label_of(b, node),
                              {rows(b, SN_RT_LINKS), (uint32_t)node->links.count},
                              sn_runtime_matrix(&node->world),
                              sn_runtime_matrix(&inverse)};
    for (int i = 0; i < node->links.count; i++)
        add_row(b, SN_RT_LINKS, &(uint32_t){(uint32_t)b->level->nodes.items[node->links.items[i]].row});
    add_row(b, SN_RT_TRIGGERS, &row);
}

typedef struct ranked_cue {
    sn_rt_cue_data cue;
    int rank;
} ranked_cue;

typedef SN_LIST(ranked_cue) cue_list;

/* At one time, what ends comes before what begins, and a reset, which leaves that time, comes last. */
static void add_cue(builder *b, cue_list *cues, const sn_level_node *node, sn_ticks time, sn_rt_cue_action action,
                    int serial) {
    bool resets = node->definition && node->definition->effect == SN_RT_RESET_TIMELINE;
    int group = resets ? 2 : (action == SN_RT_END && time > node->start) || action == SN_RT_REST ? 0 : 1;
    ranked_cue ranked = {{time, (uint16_t)action, (uint16_t)serial, (uint32_t)node->row},
                         group * (INT32_MAX / 3) + cues->count};
    if (time <= b->level->nodes.items[node->parent].duration) SN_PUSH(b->arena, *cues, ranked);
}

static int by_time(const void *left, const void *right) {
    const ranked_cue *a = left, *c = right;
    return a->cue.time != c->cue.time ? (a->cue.time > c->cue.time) - (a->cue.time < c->cue.time)
                                      : (a->rank > c->rank) - (a->rank < c->rank);
}

static void add_cues_of(builder *b, cue_list *cues, const sn_level_node *node) {
    if (node->thing == SN_RT_TIMELINE) {
        add_cue(b, cues, node, node->start, SN_RT_START_NESTED, 0);
        return;
    }
    add_cue(b, cues, node, node->start, SN_RT_BEGIN, 0);
    for (int i = 0; i + 1 < node->stages.count; i++)
        add_cue(b, cues, node, node->stages.items[i].stop, SN_RT_REST, 0);
    int launches = node->kind == SN_RT_DEBRIS ? (int)json_number_value(node->params[SN_RT_COUNT].value) : 0;
    for (int i = 0; i < launches; i++)
        add_cue(b, cues, node, node->start + (node->stop - node->start) * i / launches, SN_RT_LAUNCH, i);
    if (node->kind != SN_RT_GAME_EVENT) add_cue(b, cues, node, node->stop, SN_RT_END, 0);
}

static void add_clock(builder *b, int index) {
    const sn_level_node *nodes = b->level->nodes.items, *node = &nodes[index];
    cue_list cues = {0};
    for (int held = index + 1; held < node->end; held = nodes[held].end)
        add_cues_of(b, &cues, &nodes[held]);
    sn_sort(cues.items, (size_t)cues.count, sizeof *cues.items, by_time);
    sn_rt_clock_data row = {label_of(b, node),
                            node->start,
                            node->duration,
                            fixed_speed(node->speed),
                            fixed_speed(node->rate),
                            .parent = nodes[node->parent].thing == SN_RT_TIMELINE ? nodes[node->parent].row : -1,
                            .piece = (uint32_t)b->rows_before[SN_RT_SETPIECE][index] - 1,
                            .end = (uint32_t)b->rows_before[SN_RT_TIMELINE][node->end],
                            .cues = {rows(b, SN_RT_CUES), (uint32_t)cues.count},
                            .entries = held_by(b, index, SN_RT_ENTRY)};
    for (int i = 0; i < cues.count; i++)
        add_row(b, SN_RT_CUES, &cues.items[i].cue);
    add_row(b, SN_RT_CLOCKS, &row);
}

static void add_animation(builder *b, const sn_level_node *node) {
    const sn_pack *pack = &b->level->packs.items[node->pack];
    const placed_pack *placed = &b->packs[node->pack];
    sn_rt_animation_data row = {node->blend,
                                (uint32_t)node->row,
                                (uint32_t)node->pack,
                                fixed_speed(node->speed),
                                b->header.matrix_count,
                                {rows(b, SN_RT_STAGES), (uint32_t)node->stages.count},
                                {rows(b, SN_RT_BODIES), (uint32_t)pack->bodies.count}};
    row.clock = (uint32_t)b->level->nodes.items[node->parent].row;
    row.flags = node->flags;
    row.transform = sn_runtime_matrix(&node->world);
    add_row(b, SN_RT_ANIMATIONS, &row);
    b->header.matrix_count = SN_MIN(b->header.matrix_count + (uint32_t)pack->joints.count, SN_RT_MOST_MATRICES + 1u);
    for (int i = 0; i < node->stages.count; i++) {
        sn_rt_stage_data stage = node->stages.items[i];
        stage.idle += stage.idle == SN_NONE ? 0 : (int32_t)placed->first_clip;
        stage.action += stage.action == SN_NONE ? 0 : (int32_t)placed->first_clip;
        add_row(b, SN_RT_STAGES, &stage);
    }
    for (int i = 0; i < pack->bodies.count; i++) {
        sn_rt_body_data body;
        memcpy(&body, pack->blocks[SN_PACK_BODIES].data + i * sizeof body, sizeof body);
        body.name = add_text(b, pack->bodies.items[i]);
        body.shapes.first += placed->first_shape;
        add_row(b, SN_RT_BODIES, &body);
    }
}

static void add_param(builder *b, const sn_param_definition *definition, const sn_level_param *param) {
    const sn_level_node *target = param->target == SN_NONE ? NULL : &b->level->nodes.items[param->target];
    double number = definition->type == SN_RT_BOOL ? json_is_true(param->value) : json_number_value(param->value);
    const char *text = target ? target->path : definition->type == SN_RT_STRING ? json_string_value(param->value) : "";
    int32_t whole = target                            ? target->row
                    : definition->type == SN_RT_NODE  ? -1
                    : definition->type == SN_RT_FLOAT ? 0
                                                      : (int32_t)number;
    sn_rt_param_data row = {add_text(b, definition->name), definition->type, whole, (float)number};
    row.text = add_text(b, text);
    row.thing = target ? target->thing : SN_RT_ENTRY;
    add_row(b, SN_RT_PARAMS, &row);
}

static const char *type_of(const builder *b, const sn_level_node *node) {
    if (node->kind != SN_RT_ANIMATION) return node->definition ? node->definition->name : node->clip_event;
    const char *relative = sn_path_under(sn_path_normalize(b->arena, b->level->packing.folder), node->file);
    return relative ? relative : json_string_value(json_object_get(node->stated, "file"));
}

static void add_entry(builder *b, int index) {
    const sn_level_node *node = &b->level->nodes.items[index];
    const sn_definition *definition = node->definition;
    int carrier = node->kind == SN_RT_ANIMATION ? index : node->rides;
    sn_rt_entry_data row = {label_of(b, node),
                            node->start,
                            SN_MIN(node->stop, SN_RT_ENDLESS),
                            .kind = node->kind,
                            .clock = (uint32_t)b->level->nodes.items[node->parent].row,
                            .effect = definition ? definition->effect : SN_RT_NO_EFFECT,
                            .animation = carrier == SN_NONE ? -1 : b->animation_of[carrier],
                            .bone = (uint32_t)node->bone,
                            .params = {rows(b, SN_RT_PARAMS), definition ? (uint32_t)definition->params.count : 0},
                            .transform = sn_runtime_matrix(node->rides == SN_NONE ? &node->world : &node->local),
                            .type_id = definition ? definition->id : -1};
    row.type = add_text(b, type_of(b, node));
    if (row.effect == SN_RT_RESET_TIMELINE)
        row.reset_to = sn_seconds_to_ticks(json_number_value(node->params[1].value));
    if (node->kind == SN_RT_AREA) row.reach = (float)sn_v3_length(node->world.axes[0]);
    if (node->kind == SN_RT_DEBRIS)
        row.reach = (float)sn_tan(json_number_value(node->params[SN_RT_SPREAD].value) * SN_RADIANS);
    for (int i = 0; definition && i < definition->params.count; i++)
        add_param(b, &definition->params.items[i], &node->params[i]);
    add_row(b, SN_RT_ENTRIES, &row);
    if (node->kind == SN_RT_ANIMATION) add_animation(b, node);
}

static void count_rows(builder *b) {
    int count = b->level->nodes.count;
    for (int thing = 0; thing <= SN_RT_ENTRY; thing++) {
        int *before = b->rows_before[thing] = SN_ARRAY(b->arena, int, count + 1);
        for (int node = 0; node < count; node++)
            before[node + 1] = before[node] + (b->level->nodes.items[node].thing == (sn_rt_thing)thing);
    }
    for (int node = 0, animations = 0; node < count; node++)
        if (b->level->nodes.items[node].pack != SN_NONE) b->animation_of[node] = animations++;
}

static int by_id(const void *left, const void *right) {
    uint64_t a = ((const sn_rt_id_data *)left)->id, c = ((const sn_rt_id_data *)right)->id;
    return (a > c) - (a < c);
}

static bool assemble(builder *b, sn_bytes *out, sn_error *err) {
    size_t size = sizeof b->header;
    for (int table = 0; table < SN_RT_TABLE_COUNT; table++) {
        size = (size + SN_RT_ALIGNMENT - 1) / SN_RT_ALIGNMENT * SN_RT_ALIGNMENT;
        b->header.tables[table] = (sn_rt_run){(uint32_t)size, rows(b, (sn_rt_table)table)};
        size += b->tables[table].size;
    }
    if (size >= SN_MAX_FILE_SIZE || b->header.matrix_count > SN_RT_MOST_MATRICES)
        return sn_fail(err, SN_ERR_LIMIT, "it would be larger than 2 GB, or have more than %d bones",
                       SN_RT_MOST_MATRICES);
    b->header.size = (uint32_t)size;
    uint8_t *data = sn_runtime_memory(b->level->step->arena, size);
    for (int table = 0; table < SN_RT_TABLE_COUNT; table++)
        if (b->tables[table].size > 0)
            memcpy(data + b->header.tables[table].first, b->tables[table].data, b->tables[table].size);
    memcpy(data, &b->header, sizeof b->header);
    size_t summed = offsetof(sn_rt_level, debris_pool);
    b->header.checksum = sn_rt_hash_bytes(data + summed, size - summed);
    memcpy(data, &b->header, sizeof b->header);
    *out = (sn_bytes){data, size};
    return sn_rt_level_open(data, size) ||
           sn_fail(err, SN_ERR_INPUT, "the runtime refuses what was built; remove .sinew/packs and build again");
}

void *sn_runtime_memory(sn_arena *arena, size_t size) {
    char *memory = sn_alloc(arena, size + SN_RT_ALIGNMENT, 1);
    return memory + (SN_RT_ALIGNMENT - (uintptr_t)memory % SN_RT_ALIGNMENT) % SN_RT_ALIGNMENT;
}

bool sn_level_build(const sn_level *level, sn_bytes *out, sn_error *err) {
    sn_arena *arena = sn_arena_child(level->step->arena);
    builder b = {level, arena, .packs = SN_ARRAY(arena, placed_pack, level->packs.count),
                 .animation_of = SN_ARRAY(arena, int, level->nodes.count),
                 .header = {.version = SN_RT_LEVEL_VERSION, .debris_pool = (uint32_t)level->debris_pool}};
    memcpy(b.header.magic, SN_RT_LEVEL_MAGIC, sizeof b.header.magic);
    for (int table = 0; table < SN_RT_TABLE_COUNT; table++)
        b.tables[table].arena = arena;
    add_text(&b, "");
    add_packs(&b);
    count_rows(&b);
    for (int index = 0; index < level->nodes.count; index++) {
        const sn_level_node *node = &level->nodes.items[index];
        if (node->thing == SN_RT_SETPIECE)
            add_row(&b, SN_RT_PIECES,
                    &(sn_rt_piece_data){label_of(&b, node), held_by(&b, index, SN_RT_TIMELINE), node->power_level});
        if (node->thing == SN_RT_TRIGGER) add_trigger(&b, node);
        if (node->thing == SN_RT_TIMELINE) add_clock(&b, index);
        if (node->thing == SN_RT_ENTRY) add_entry(&b, index);
    }
    if (level->nodes.count > 0) sn_sort(b.tables[SN_RT_IDS].data, rows(&b, SN_RT_IDS), sizeof(sn_rt_id_data), by_id);
    bool is_built = assemble(&b, out, err);
    sn_arena_free(arena);
    return is_built;
}
