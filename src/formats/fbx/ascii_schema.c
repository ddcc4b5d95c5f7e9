#include "formats/fbx/ascii_schema.h"

#include "base/text.h"
#include "formats/fbx/record_edit.h"
#include "formats/fbx/schema.h"

const sn_fbx_escape sn_fbx_escapes[SN_FBX_ESCAPE_COUNT] = {{'"', "&quot;"}, {'\r', "&cr;"}, {'\n', "&lf;"}};

/* A `*` at either end of a pattern stands for any text. Each table ends with a row for all other names. */
typedef struct rule {
    const char *pattern;
    char type;
} rule;

static const rule ARRAYS[] = {
    {"KeyTime", 'l'},   {"KeyValueFloat", 'f'}, {"KeyAttrDataFloat", 'f'},
    {"KeyAttr*", 'i'},  {"*Index", 'i'},        {"*Indexes", 'i'},
    {"Edges", 'i'},     {"Materials", 'i'},     {"Smoothing", 'i'},
    {"TextureId", 'i'}, {"PolygonGroup", 'i'},  {"Multiplicity*", 'i'},
    {"Hole", 'b'},      {"Visibility", 'b'},    {"*", 'd'},
};

/* The type of each value, where an array is written as a list. */
static const rule LISTS[] = {
    {"Vertices", 'D'},
    {"PolygonVertexIndex", 'I'},
    {"Edges", 'I'},
    {"Normals", 'D'},
    {"Binormals", 'D'},
    {"Tangents", 'D'},
    {"NormalsW", 'D'},
    {"BinormalsW", 'D'},
    {"TangentsW", 'D'},
    {"UV", 'D'},
    {"Colors", 'D'},
    {"NormalsIndex", 'I'},
    {"NormalIndex", 'I'},
    {"BinormalsIndex", 'I'},
    {"TangentsIndex", 'I'},
    {"UVIndex", 'I'},
    {"ColorIndex", 'I'},
    {"PointsIndex", 'I'},
    {"Materials", 'I'},
    {"Smoothing", 'I'},
    {"TextureId", 'I'},
    {"PolygonGroup", 'I'},
    {"Hole", 'I'},
    {"Visibility", 'I'},
    {"EdgeCrease", 'D'},
    {"VertexCrease", 'D'},
    {"Indexes", 'I'},
    {"Weights", 'D'},
    {"BlendWeights", 'D'},
    {"Transform*", 'D'},
    {"Matrix", 'D'},
    {"Points", 'D'},
    {"KnotVector*", 'D'},
    {"Multiplicity*", 'I'},
    {"*", 0},
};

/* N is text that names an object, R is base64, and ? goes by the looks of the numbers. */
static const rule RECORDS[] = {
    {"C", 'L'},
    {"Version", 'I'},
    {"Default", 'D'},
    {"Node", 'L'},
    {"RootNode", 'L'},
    {"Document", 'L'},
    {"LocalTime", 'L'},
    {"ReferenceTime", 'L'},
    {"DeformPercent", 'D'},
    {"Link_DeformAcuracy", 'D'},
    {"Position", 'D'},
    {"Up", 'D'},
    {"LookAt", 'D'},
    {"CameraOrthoZoom", 'D'},
    {"ModelUV*", 'D'},
    {"Alphas", 'D'},
    {"*OFFSETX", 'D'},
    {"*OFFSETY", 'D'},
    {"*OFFSETZ", 'D'},
    {"AXISLEN", 'D'},
    {"MIN", 'D'},
    {"MAX", 'D'},
    {"PRE", 'D'},
    {"POST", 'D'},
    {"Offset", 'D'},
    {"*Color", 'D'},
    {"CameraResolutionW", 'D'},
    {"CameraResolutionH", 'D'},
    {"FogDensity", 'D'},
    {"FogStart", 'D'},
    {"FogEnd", 'D'},
    {"TextureAlpha", 'D'},
    {"TimeLine*", 'L'},
    {"NodeAttributeName", 'N'},
    {"SceneInfo", 'N'},
    {"TextureName", 'N'},
    {"Media", 'N'},
    {"Content", 'R'},
    {"BinaryData", 'R'},
    {"*", '?'},
};

/* By a property's type. */
static const rule PROPERTIES[] = {
    {"Lcl*", 'D'},   {"Vector*", 'D'}, {"Number", 'D'}, {"double", 'D'},    {"bool", 'I'},
    {"Bool", 'I'},   {"enum", 'I'},    {"Enum", 'I'},   {"int", 'I'},       {"*Integer", 'I'},
    {"Action", 'I'}, {"Blob", 'I'},    {"KTime", 'L'},  {"*LongLong", 'L'}, {"Visibility Inheritance", 'I'},
    {"*Short", 'Y'}, {"float", 'F'},   {"Float", 'F'},  {"Distance", 'F'},  {"*", 'D'},
};

static bool matches(sn_bytes name, const char *pattern) {
    size_t size = strlen(pattern) - 1;
    if (pattern[0] == '*')
        return size == 0 || (name.size >= size && memcmp(name.data + name.size - size, pattern + 1, size) == 0);
    if (pattern[size] == '*') return name.size >= size && memcmp(name.data, pattern, size) == 0;
    return sn_fbx_spells(name, pattern);
}

static char look_up(const rule *rules, sn_bytes name) {
    while (!matches(name, rules->pattern))
        rules++;
    return rules->type;
}

const char *sn_fbx_escaped(char character) {
    for (int i = 0; i < SN_FBX_ESCAPE_COUNT; i++)
        if (sn_fbx_escapes[i].character == character) return sn_fbx_escapes[i].spelling;
    return NULL;
}

char sn_fbx_array_type(sn_bytes name) {
    return look_up(ARRAYS, name);
}

bool sn_fbx_is_listed_array(sn_bytes name) {
    return look_up(LISTS, name);
}

bool sn_fbx_spells_float_bits(sn_bytes name, int64_t key_version) {
    return key_version >= SN_FBX_KEY_VERSION && sn_fbx_spells(name, "KeyAttrDataFloat");
}

/* `Class::name` is split at its first pair of colons, since the name may hold more. */
static void settle_name(sn_arena *arena, sn_fbx_value *value) {
    sn_bytes text = value->bytes;
    for (size_t i = 0; value->type == 'S' && i + 1 < text.size; i++) {
        if (text.data[i] != ':' || text.data[i + 1] != ':') continue;
        *value = sn_fbx_object_name(arena, (sn_bytes){text.data + i + 2, text.size - i - 2}, (sn_bytes){text.data, i});
        return;
    }
}

static int settle_base64(sn_arena *arena, sn_fbx_value *values, int count) {
    sn_buffer joined = {.arena = arena};
    for (int i = 0; i < count; i++) {
        sn_bytes piece;
        if (!sn_base64_decode(arena, values[i].bytes, &piece)) return SN_NONE;
        sn_buffer_add(&joined, piece.data, piece.size);
    }
    values[0] = sn_fbx_raw(sn_buffer_bytes(&joined));
    return 1;
}

bool sn_fbx_has_ascii_form(sn_arena *arena, const sn_fbx_record *record) {
    for (size_t i = 0; i < record->name.size; i++)
        if (!sn_fbx_is_word_part((char)record->name.data[i])) return false;
    char first_type = sn_fbx_value_at(record, 0).type;
    bool is_base64 = (first_type == 'S' || first_type == 'R') && look_up(RECORDS, record->name) == 'R';
    sn_bytes rest = record->values, decoded;
    for (sn_fbx_value value; sn_fbx_take_value(&rest, &value);) {
        if (sn_fbx_is_array(value.type) && record->value_count > 1) return false;
        if (is_base64 && value.type == 'S' && !sn_base64_decode(arena, value.bytes, &decoded)) return false;
        if (value.type == 'R' && record->value_count > 1 && sn_fbx_spells(record->name, "Content")) return false;
    }
    return record->name.size > 0;
}

static bool fits(int64_t integer, char type) {
    if (type == 'Y') return integer >= INT16_MIN && integer <= INT16_MAX;
    return type != 'I' || (integer >= INT32_MIN && integer <= INT32_MAX);
}

/* A number that the type cannot hold keeps the wide type of its looks. */
static void settle_numbers(sn_fbx_value *values, int count, char type) {
    for (int i = 0; i < count; i++) {
        bool is_whole = values[i].type == 'L', is_fraction = values[i].type == 'D';
        if ((is_whole && fits(values[i].integer, type)) || (is_fraction && type == 'F')) values[i].type = type;
    }
}

static char type_by_looks(const sn_fbx_value *values, int count) {
    for (int i = 0; i < count; i++)
        if (values[i].type == 'D') return 'D';
    return 'I';
}

static bool starts_key(const sn_fbx_value *letter) {
    return letter->type == 'C' && letter->integer >= 'A' && letter->integer <= 'Z';
}

/* Among the keys of FBX 6100, a time comes two places before each capital letter. */
static void settle_keys(sn_fbx_value *values, int count) {
    for (int i = 0; i < count; i++)
        if (values[i].type == 'L' && (i + 2 >= count || !starts_key(&values[i + 2]))) values[i].type = 'D';
}

/* FBX 6100 names objects where FBX 7 has their ids. */
static bool settle_references(sn_arena *arena, sn_bytes parent, sn_bytes name, sn_fbx_value *values, int count) {
    if (values[0].type != 'S') return false;
    if (sn_fbx_spells(name, "Connect")) {
        int target = sn_bytes_start_with(values[0].bytes, "P") ? 3 : 2;
        if (count > 1) settle_name(arena, &values[1]);
        if (count > target) settle_name(arena, &values[target]);
        return true;
    }
    bool is_animated =
        sn_fbx_spells(parent, "Take") && !sn_fbx_spells(name, "FileName") && !sn_fbx_spells(name, "Comments");
    if (!is_animated && !sn_fbx_spells(parent, "Relations") && !sn_fbx_spells(name, "Node")) return false;
    settle_name(arena, &values[0]);
    return true;
}

int sn_fbx_settle_types(sn_arena *arena, sn_bytes parent, sn_bytes name, sn_fbx_value *values, int count) {
    if (count == 0) return 0;
    if (count > 1 && (sn_fbx_spells(name, "P") || sn_fbx_spells(name, "Property"))) {
        settle_numbers(values, count, look_up(PROPERTIES, values[1].bytes));
        return count;
    }
    if (sn_fbx_spells(parent, "Objects")) {
        settle_name(arena, &values[count > 1 && values[0].type != 'S' ? 1 : 0]);
        return count;
    }
    if (settle_references(arena, parent, name, values, count)) return count;
    if (sn_fbx_spells(name, "Key")) {
        settle_keys(values, count);
        return count;
    }
    char type = look_up(RECORDS, name);
    if (type == '?' && sn_fbx_is_listed_array(name)) type = look_up(LISTS, name);
    if (type == 'R') return values[0].type == 'S' ? settle_base64(arena, values, count) : count;
    if (type == 'N')
        settle_name(arena, &values[0]);
    else
        settle_numbers(values, count, type == '?' ? type_by_looks(values, count) : type);
    return count;
}
