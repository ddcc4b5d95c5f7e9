#include "formats/fbx/binary.h"

#include "base/limits.h"

#include <limits.h>

enum { MOST_INFLATION = 1032 }; /* what deflate can reach at best */

typedef struct parser {
    sn_arena *arena, *scratch;
    sn_bytes bytes;
    size_t at, field_size;
    size_t inflated_size;
    sn_fbx_pending pending;
    sn_error *err;
} parser;

typedef struct header {
    uint64_t end, value_count, values_size;
    uint8_t name_size;
} header;

bool sn_fbx_is_binary(sn_bytes bytes) {
    return sn_bytes_start_with(bytes, SN_FBX_MAGIC);
}

static bool fail_cut_short(const parser *in) {
    return sn_fail(in->err, SN_ERR_INPUT, "the file is cut short: it ends at byte %zu, before its records do",
                   in->bytes.size);
}

static bool fail_damaged(const parser *in, size_t start, const char *cause) {
    return sn_fail(in->err, SN_ERR_INPUT, "the record at byte %zu is damaged: %s", start, cause);
}

static uint64_t take_field(parser *in) {
    const uint8_t *bytes = in->bytes.data + in->at;
    in->at += in->field_size;
    uint64_t high = in->field_size == sizeof(uint64_t) ? sn_fbx_load_u32(bytes + sizeof(uint32_t)) : 0;
    return high << 32 | sn_fbx_load_u32(bytes);
}

static bool take_header(parser *in, header *out) {
    if (in->bytes.size - in->at < 3 * in->field_size + 1) return fail_cut_short(in);
    out->end = take_field(in);
    out->value_count = take_field(in);
    out->values_size = take_field(in);
    out->name_size = in->bytes.data[in->at++];
    return out->end <= in->bytes.size || fail_cut_short(in);
}

/* Checks every value once, so that nothing after the parser has to. */
static bool check_values(parser *in, size_t start, const sn_fbx_record *record) {
    sn_bytes rest = record->values;
    for (int i = 0; i < record->value_count; i++) {
        sn_fbx_value value;
        if (!sn_fbx_take_value(&rest, &value)) return fail_damaged(in, start, "a value has a wrong type or length");
        if (!value.is_deflated) continue;
        size_t size = (size_t)value.count * sn_fbx_type_size(value.type);
        if (size / MOST_INFLATION > value.bytes.size) return fail_damaged(in, start, "an array has a wrong length");
        in->inflated_size += size;
        if (in->inflated_size > SN_MAX_FILE_SIZE)
            return sn_fail(in->err, SN_ERR_LIMIT, "its arrays inflate to more than %zu MB", SN_MAX_FILE_SIZE >> 20);
    }
    return rest.size == 0 || fail_damaged(in, start, "its values do not fill their length");
}

static bool parse_children(parser *in, sn_fbx_record *parent, size_t end, int depth);

static bool parse_record(parser *in, size_t start, const header *head, int depth) {
    if (head->end < in->at + head->name_size || head->values_size > head->end - in->at - head->name_size ||
        head->value_count > SN_MIN(head->values_size, INT_MAX))
        return fail_damaged(in, start, "its lengths disagree");
    const uint8_t *name = in->bytes.data + in->at;
    in->at += head->name_size + head->values_size;
    sn_fbx_record *record = SN_ARRAY_UNSET(in->arena, sn_fbx_record, 1);
    *record = (sn_fbx_record){.name = {name, head->name_size},
                              .values = {name + head->name_size, head->values_size},
                              .value_count = (int)head->value_count,
                              .has_block = in->at < head->end};
    if (!check_values(in, start, record)) return false;
    if (record->has_block && !parse_children(in, record, head->end, depth + 1)) return false;
    if (in->at != head->end) return fail_damaged(in, start, "its children do not fill its length");
    SN_PUSH(in->scratch, in->pending, record);
    return true;
}

/* Only the top level, which has no length of its own, must be closed by a null record. */
static bool parse_children(parser *in, sn_fbx_record *parent, size_t end, int depth) {
    if (depth > SN_MAX_RECORD_DEPTH)
        return sn_fail(in->err, SN_ERR_LIMIT, "byte %zu: records nest more than %d deep", in->at, SN_MAX_RECORD_DEPTH);
    int first = in->pending.count;
    while (depth == 0 || in->at < end) {
        size_t start = in->at;
        header head;
        if (!take_header(in, &head)) return false;
        if (head.end == 0) break;
        if (!parse_record(in, start, &head, depth)) return false;
    }
    sn_fbx_close_record(in->arena, parent, &in->pending, first);
    return true;
}

/* What follows the footer of a 6100 file is mostly a summary of it, which readers do without. */
static bool has_appended_files(const parser *in) {
    static const char name[] = "\011Embedding"; /* after its length */
    for (size_t at = in->at; at < in->bytes.size; at++)
        if (sn_bytes_start_with((sn_bytes){in->bytes.data + at, in->bytes.size - at}, name)) return true;
    return false;
}

bool sn_fbx_parse_binary(sn_arena *arena, sn_bytes bytes, sn_fbx_tree *out, sn_error *err) {
    parser in = {.arena = arena, .bytes = bytes, .at = sizeof SN_FBX_MAGIC + sizeof(uint32_t), .err = err};
    if (bytes.size < in.at) return fail_cut_short(&in);
    if (bytes.data[sizeof SN_FBX_MAGIC - 1] != 0)
        return sn_fail(err, SN_ERR_INPUT, "it is a big-endian FBX file, which sinew does not read");
    sn_fbx_record *root = SN_NEW(arena, sn_fbx_record);
    uint32_t version = sn_fbx_load_u32(bytes.data + sizeof SN_FBX_MAGIC);
    *out = (sn_fbx_tree){.root = root, .version = (int)SN_MIN(version, INT_MAX), .is_binary = true};
    in.field_size = sn_fbx_field_size(out->version);
    in.scratch = sn_arena_child(arena);
    bool parsed = parse_children(&in, root, bytes.size, 0);
    sn_arena_free(in.scratch);
    if (parsed && bytes.size - in.at >= SN_FBX_FOOTER_ID_SIZE)
        out->footer_id = (sn_bytes){bytes.data + in.at, SN_FBX_FOOTER_ID_SIZE};
    out->has_appended_files = parsed && has_appended_files(&in);
    return parsed;
}
