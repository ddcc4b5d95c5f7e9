/* A key is its time, its value and then one of:
 *
 *   L                      linear
 *   C [s|n]                constant; n holds the next key's value
 *   U s|b slopes weights   cubic, with its own right slope and the next key's left one; b is broken
 *   U a                    automatic
 *   U p|q|d biases weights automatic, leaning
 *   U t tension continuity bias
 *
 * Weights are `n` or `c` for none, `r right`, `l left` or `a right left`. Velocities may follow in the same form.
 * Which of these groups a key has depends on KeyVer, but each starts with a letter and the next key with a number. */
#include "formats/fbx/legacy/keys.h"

#include "formats/fbx/array.h"
#include "formats/fbx/schema.h"

enum { LEGACY_KEY_VERSION = 4005, EVEN_WEIGHT = SN_FBX_FULL_WEIGHT / 3 };
enum { LEAST_KEY_VALUES = 3, MOST_KEY_VALUES = 9 };

typedef struct scanner {
    sn_bytes rest;
    sn_fbx_value next;
    bool is_broken;
} scanner;

typedef struct key_attributes {
    int flags;
    sn_fbx_key_data data;
} key_attributes;

static sn_fbx_value advance(scanner *in) {
    sn_fbx_value taken = in->next;
    if (!sn_fbx_take_value(&in->rest, &in->next)) in->next = (sn_fbx_value){0};
    return taken;
}

static sn_fbx_value take_number(scanner *in) {
    in->is_broken |= in->next.type == 'C' || !sn_fbx_is_number(in->next.type);
    return advance(in);
}

/* 0 if no letter comes next. */
static char take_letter(scanner *in) {
    return in->next.type == 'C' ? (char)advance(in).integer : '\0';
}

static uint16_t take_weight(scanner *in) {
    double weight = take_number(in).number;
    return isfinite(weight) ? (uint16_t)lround(sn_clamp(weight, 0, 1) * SN_FBX_FULL_WEIGHT) : EVEN_WEIGHT;
}

static void take_weights(scanner *in, key_attributes *key) {
    char sides = take_letter(in);
    in->is_broken |= sides && !strchr("ncrla", sides);
    if (sides == 'r' || sides == 'a') {
        key->flags |= SN_FBX_KEY_START_WEIGHT;
        key->data.start_weight = take_weight(in);
    }
    if (sides == 'l' || sides == 'a') {
        key->flags |= SN_FBX_KEY_END_WEIGHT;
        key->data.end_weight = take_weight(in);
    }
}

static void take_tangent(scanner *in, key_attributes *key) {
    char mode = take_letter(in);
    in->is_broken |= !mode || !strchr("sbapqdt", mode);
    if (mode != 'a') {
        key->data.start_slope = (float)take_number(in).number;
        key->data.end_slope = (float)take_number(in).number;
    }
    if (mode == 't') {
        key->flags |= SN_FBX_KEY_TCB;
        key->data.bias = (float)take_number(in).number;
        return;
    }
    key->flags |= mode == 's' || mode == 'b' ? SN_FBX_KEY_USER : SN_FBX_KEY_AUTOMATIC;
    key->flags |= mode == 'b' || mode == 'q' ? SN_FBX_KEY_BROKEN : 0;
    take_weights(in, key);
    key_attributes velocities = {0}; /* they do not change the curve's values */
    take_weights(in, &velocities);
}

static key_attributes take_attributes(scanner *in) {
    key_attributes key = {0, {.start_weight = EVEN_WEIGHT, .end_weight = EVEN_WEIGHT}};
    switch (take_letter(in)) {
    case 'L': key.flags = SN_FBX_KEY_LINEAR; break;
    case 'C': key.flags = SN_FBX_KEY_CONSTANT | (take_letter(in) == 'n' ? SN_FBX_KEY_HOLD_NEXT : 0); break;
    case 'U':
        key.flags = SN_FBX_KEY_CUBIC;
        take_tangent(in, &key);
        break;
    default: in->is_broken = true;
    }
    return key;
}

static void copy_extrapolation(sn_arena *arena, const sn_fbx_record *from, sn_fbx_record *to) {
    static const char *const names[] = {"Pre-Extrapolation", "Post-Extrapolation"};
    for (int i = 0; i < SN_COUNT(names); i++)
        if (sn_fbx_child(from, names[i])) SN_PUSH(arena, to->children, sn_fbx_child(from, names[i]));
}

typedef struct key_arrays {
    int count;
    int64_t *times;
    float *values;
    sn_int_list flags, lengths;
    SN_LIST(sn_fbx_key_data) data;
} key_arrays;

static bool take_key(scanner *in, sn_arena *scratch, key_arrays *keys) {
    int64_t time = take_number(in).integer;
    double value = take_number(in).number;
    key_attributes key = take_attributes(in);
    if (in->is_broken) return false;
    keys->times[keys->count] = time;
    keys->values[keys->count] = (float)value;
    sn_bytes data = {(const uint8_t *)&key.data, sizeof key.data};
    if (keys->count++ == 0 || key.flags != *SN_LAST(keys->flags) ||
        !sn_bytes_equal(data, (sn_bytes){(const uint8_t *)SN_LAST(keys->data), data.size})) {
        SN_PUSH(scratch, keys->flags, key.flags);
        SN_PUSH(scratch, keys->data, key.data);
        SN_PUSH(scratch, keys->lengths, 0);
    }
    ++*SN_LAST(keys->lengths);
    return true;
}

static void add_arrays(sn_arena *arena, const key_arrays *keys, sn_fbx_record *curve) {
    int runs = keys->flags.count;
    sn_fbx_add(arena, curve, "KeyVer", sn_fbx_int(SN_FBX_KEY_VERSION));
    sn_fbx_add(arena, curve, "KeyTime", sn_fbx_items('l', keys->times, keys->count));
    sn_fbx_add(arena, curve, "KeyValueFloat", sn_fbx_items('f', keys->values, keys->count));
    sn_fbx_add(arena, curve, "KeyAttrFlags", sn_fbx_items('i', keys->flags.items, runs));
    sn_fbx_add(arena, curve, "KeyAttrDataFloat", sn_fbx_items('f', keys->data.items, runs * SN_FBX_KEY_DATA_FLOATS));
    sn_fbx_add(arena, curve, "KeyAttrRefCount", sn_fbx_items('i', keys->lengths.items, runs));
}

bool sn_fbx_upgrade_keys(sn_arena *arena, const sn_fbx_record *channel, sn_fbx_record *curve, sn_error *err) {
    const sn_fbx_record *list = sn_fbx_child(channel, "Key");
    sn_arena *scratch = sn_arena_child(arena);
    int room = list->value_count / LEAST_KEY_VALUES;
    key_arrays keys = {.times = SN_ARRAY_UNSET(scratch, int64_t, room), .values = SN_ARRAY_UNSET(scratch, float, room)};
    scanner in = {.rest = list->values};
    advance(&in);
    while (in.next.type)
        if (!take_key(&in, scratch, &keys)) return sn_fail(err, SN_ERR_INPUT, "key %d is damaged", keys.count + 1);
    sn_fbx_add(arena, curve, "Default", sn_fbx_double(sn_fbx_child_value(channel, "Default").number));
    add_arrays(arena, &keys, curve);
    copy_extrapolation(arena, channel, curve);
    sn_arena_free(scratch);
    return true;
}

/* Returns the end of what it put. */
static sn_fbx_value *put_attributes(sn_fbx_value *out, int flags, const sn_fbx_key_data *data) {
    *out++ = sn_fbx_char(flags & SN_FBX_KEY_CUBIC ? 'U' : flags & SN_FBX_KEY_CONSTANT ? 'C' : 'L');
    if (flags & SN_FBX_KEY_CONSTANT) *out++ = sn_fbx_char(flags & SN_FBX_KEY_HOLD_NEXT ? 'n' : 's');
    if (!(flags & SN_FBX_KEY_CUBIC)) return out;
    bool is_weighted = flags & (SN_FBX_KEY_START_WEIGHT | SN_FBX_KEY_END_WEIGHT);
    *out++ = sn_fbx_char(flags & SN_FBX_KEY_BROKEN ? 'b' : 's');
    *out++ = sn_fbx_double(data->start_slope);
    *out++ = sn_fbx_double(data->end_slope);
    *out++ = sn_fbx_char(is_weighted ? 'a' : 'n');
    if (!is_weighted) return out;
    *out++ = sn_fbx_double((double)data->start_weight / SN_FBX_FULL_WEIGHT);
    *out++ = sn_fbx_double((double)data->end_weight / SN_FBX_FULL_WEIGHT);
    return out;
}

/* The writer's arrays are plain, so reading them cannot fail. */
static sn_fbx_array array_of(sn_arena *scratch, const sn_fbx_record *curve, const char *name, char type) {
    sn_fbx_array array = {0};
    sn_error ignored;
    sn_fbx_read_array(&(sn_fbx_inflater){.arena = scratch}, scratch, curve, name, type, &array, &ignored);
    return array;
}

void sn_fbx_downgrade_keys(sn_arena *arena, const sn_fbx_record *curve, sn_fbx_record *channel) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_fbx_array times = array_of(scratch, curve, "KeyTime", 'l'),
                 values = array_of(scratch, curve, "KeyValueFloat", 'd');
    sn_fbx_array flags = array_of(scratch, curve, "KeyAttrFlags", 'i');
    const int *lengths = array_of(scratch, curve, "KeyAttrRefCount", 'i').ints;
    const sn_fbx_key_data *data = array_of(scratch, curve, "KeyAttrDataFloat", 'f').items;
    sn_fbx_value *list = SN_ARRAY_UNSET(scratch, sn_fbx_value, (size_t)times.count * MOST_KEY_VALUES), *out = list;
    for (int run = 0, key = 0; run < flags.count; run++) {
        for (int i = 0; i < lengths[run]; i++, key++) {
            *out++ = sn_fbx_long(times.longs[key]);
            *out++ = sn_fbx_double(values.doubles[key]);
            out = put_attributes(out, flags.ints[run], &data[run]);
        }
    }
    sn_fbx_add(arena, channel, "KeyVer", sn_fbx_int(LEGACY_KEY_VERSION));
    sn_fbx_add(arena, channel, "KeyCount", sn_fbx_int(times.count));
    sn_fbx_add_values(arena, channel, "Key", (sn_fbx_values){list, (int)(out - list)});
    copy_extrapolation(arena, curve, channel);
    sn_arena_free(scratch);
}
