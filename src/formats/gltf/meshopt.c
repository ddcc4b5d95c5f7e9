#include "formats/gltf/meshopt.h"

#include "base/limits.h"
#include "base/text.h"
#include "formats/gltf/glb.h"
#include "math/vec.h"

#include <string.h>

enum {
    GROUP_SIZE = 16,
    BLOCK_BYTES = 8192,
    LARGEST_BLOCK = 256,
    LARGEST_STRIDE = 256,
    LEAST_TAIL = 32,
    FIFO_SIZE = 16,
    MOST_GROWTH = 64, /* two bits may stand for a group */
};

/* Reading past the end gives zeros, and is noticed afterwards. */
typedef struct stream {
    const uint8_t *data;
    size_t at, end;
} stream;

typedef struct elements {
    uint8_t *bytes;
    size_t count;
    int stride;
} elements;

static unsigned next_byte(stream *in) {
    return in->at++ < in->end ? in->data[in->at - 1] : 0;
}

static uint32_t next_varint(stream *in) {
    uint32_t value = 0;
    for (unsigned shift = 0, byte = 0x80; byte & 0x80 && shift < 32; shift += 7) {
        byte = next_byte(in);
        value |= (byte & 0x7F) << shift;
    }
    return value;
}

static uint32_t unzigzag(uint32_t value) {
    return value & 1 ? ~(value >> 1) : value >> 1;
}

/* Sixteen deltas of 0, 2, 4 or 8 bits. One of 2 or 4 with all bits set is a whole byte that follows the others. */
static void read_group(stream *in, unsigned form, uint8_t *deltas) {
    unsigned bits = form ? 1U << form : 0, mask = (1U << bits) - 1;
    stream packed = *in;
    in->at += GROUP_SIZE * bits / 8;
    for (unsigned i = 0, byte = 0; i < GROUP_SIZE; i++) {
        unsigned used = i * bits % 8;
        if (bits && used == 0) byte = next_byte(&packed);
        unsigned delta = byte >> (8 - bits - used) & mask;
        deltas[i] = (uint8_t)(bits && bits < 8 && delta == mask ? next_byte(in) : delta);
    }
}

static void decode_attributes(stream *in, elements out) {
    size_t stride = (size_t)out.stride, block = SN_MIN(BLOCK_BYTES / stride / GROUP_SIZE * GROUP_SIZE, LARGEST_BLOCK);
    const uint8_t *previous = in->data + in->end + SN_MAX(stride, LEAST_TAIL) - stride;
    for (size_t first = 0; first < out.count; first += block) {
        size_t count = SN_MIN(block, out.count - first), groups = (count + GROUP_SIZE - 1) / GROUP_SIZE;
        for (size_t place = 0; place < stride; place++) {
            uint8_t deltas[LARGEST_BLOCK] = {0}, value = previous[place];
            stream header = *in;
            in->at += (groups + 3) / 4;
            for (size_t group = 0, forms = 0; group < groups; group++, forms >>= 2) {
                if (group % 4 == 0) forms = next_byte(&header);
                read_group(in, forms & 3, deltas + group * GROUP_SIZE);
            }
            for (size_t i = 0; i < count; i++)
                out.bytes[(first + i) * stride + place] = value = (uint8_t)(value + unzigzag(deltas[i]));
        }
        previous = out.bytes + (first + count - 1) * stride;
    }
}

typedef struct fifo {
    uint32_t items[FIFO_SIZE];
    unsigned count;
} fifo;

static void push(fifo *queue, uint32_t item) {
    queue->items[queue->count++ % FIFO_SIZE] = item;
}

static uint32_t recent(const fifo *queue, unsigned age) {
    return queue->items[(queue->count - 1 - age) % FIFO_SIZE];
}

typedef struct triangle_decoder {
    stream *in;
    fifo edge_starts, edge_ends, vertices;
    uint32_t next, last;
} triangle_decoder;

static uint32_t stated_index(triangle_decoder *self) {
    return self->last += unzigzag(next_varint(self->in));
}

static void triangle_on_edge(triangle_decoder *self, unsigned code, uint32_t corners[3]) {
    unsigned third = code & 15;
    corners[0] = recent(&self->edge_starts, code >> 4);
    corners[1] = recent(&self->edge_ends, code >> 4);
    if (third > 0 && third < 13) {
        corners[2] = recent(&self->vertices, third);
        return;
    }
    corners[2] = third == 0    ? self->next++
                 : third == 15 ? stated_index(self)
                 : third == 13 ? --self->last
                               : ++self->last;
    push(&self->vertices, corners[2]);
}

static void free_triangle(triangle_decoder *self, unsigned code, uint32_t corners[3]) {
    bool is_in_table = code < 0xFE;
    unsigned others = is_in_table ? self->in->data[self->in->end + (code & 15)] : next_byte(self->in);
    const unsigned ways[3] = {code == 0xFF ? 15 : 0, others >> 4, others & 15};
    if (!is_in_table && others == 0) self->next = 0;
    for (int i = 0; i < 3; i++)
        corners[i] = ways[i] == 0    ? self->next++
                     : ways[i] == 15 ? stated_index(self)
                                     : recent(&self->vertices, ways[i] - 1);
    for (int i = 0; i < 3; i++)
        if (ways[i] == 0 || ways[i] == 15) push(&self->vertices, corners[i]);
}

static void decode_triangles(stream *in, elements out) {
    triangle_decoder self = {in};
    stream codes = *in;
    in->at += out.count / 3;
    for (size_t first = 0; first + 2 < out.count; first += 3) {
        unsigned code = next_byte(&codes);
        bool is_free = code >= 0xF0;
        uint32_t corners[3];
        (is_free ? free_triangle : triangle_on_edge)(&self, code, corners);
        for (size_t i = 0; i < 3; i++) {
            sn_gltf_store(out.bytes + (first + i) * (size_t)out.stride, out.stride, corners[i]);
            if (i == 0 && !is_free) continue;
            push(&self.edge_starts, corners[(i + 1) % 3]);
            push(&self.edge_ends, corners[i]);
        }
    }
}

static void decode_indices(stream *in, elements out) {
    uint32_t baselines[2] = {0};
    for (size_t i = 0; i < out.count; i++) {
        uint32_t code = next_varint(in);
        sn_gltf_store(out.bytes + i * (size_t)out.stride, out.stride, baselines[code & 1] += unzigzag(code >> 1));
    }
}

static int load_signed(const uint8_t *bytes, int size) {
    int value = (int)sn_gltf_load(bytes, size), range = 1 << (8 * size);
    return value >= range / 2 ? value - range : value;
}

static void store_normalized(uint8_t *bytes, int size, double value) {
    sn_gltf_store(bytes, size, (uint32_t)lround(sn_clamp(value, -1, 1) * ((1 << (8 * size - 1)) - 1)));
}

static void unfold_octahedron(uint8_t *element, int stride) {
    int size = stride / 4;
    double x = load_signed(element, size), y = load_signed(element + size, size);
    double z = load_signed(element + 2 * size, size) - fabs(x) - fabs(y), fold = fmin(z, 0);
    sn_vec3 direction = sn_v3_unit(sn_v3(x - copysign(fold, x), y - copysign(fold, y), z));
    for (int axis = 0; axis < 3; axis++)
        store_normalized(element + axis * size, size, direction.at[axis]);
}

static void restore_quaternion(uint8_t *element, int stride) {
    int size = stride / 4, mark = load_signed(element + 3 * size, size);
    double parts[4] = {0}, rest = 1;
    for (int i = 0; i < 3; i++) {
        parts[i + 1] = load_signed(element + i * size, size) / sqrt(2) / (mark | 3);
        rest -= parts[i + 1] * parts[i + 1];
    }
    parts[0] = sqrt(fmax(rest, 0));
    for (int i = 0; i < 4; i++)
        store_normalized(element + ((mark & 3) + i) % 4 * size, size, parts[i]);
}

static void apply_exponents(uint8_t *element, int stride) {
    for (uint8_t *number = element; number < element + stride; number += sizeof(float)) {
        float value = ldexpf((float)load_signed(number, 3), load_signed(number + 3, 1));
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        sn_gltf_store(number, sizeof bits, bits);
    }
}

static bool apply_filter(const char *name, elements out, sn_error *err) {
    void (*filter)(uint8_t * element, int stride) = NULL;
    if (sn_text_equal(name, "NONE")) return true;
    if (sn_text_equal(name, "OCTAHEDRAL") && (out.stride == 4 || out.stride == 8)) filter = unfold_octahedron;
    if (sn_text_equal(name, "QUATERNION") && out.stride == 8) filter = restore_quaternion;
    if (sn_text_equal(name, "EXPONENTIAL") && out.stride % 4 == 0) filter = apply_exponents;
    if (!filter) return sn_fail(err, SN_ERR_INPUT, "the filter \"%.40s\" is unknown, or not for this stride", name);
    for (size_t i = 0; i < out.count; i++)
        filter(out.bytes + i * (size_t)out.stride, out.stride);
    return true;
}

bool sn_gltf_meshopt_decode(sn_arena *arena, const json_t *settings, sn_bytes packed, sn_bytes *out, sn_error *err) {
    int count = sn_gltf_int(settings, "count", SN_NONE), stride = sn_gltf_int(settings, "byteStride", SN_NONE);
    bool suits_indices = stride == 2 || stride == 4;
    const struct {
        const char *name;
        uint8_t signature;
        int tail;
        bool fits;
        void (*decode)(stream *in, elements out);
    } modes[] = {
        {"ATTRIBUTES", 0xA0, SN_MAX(stride, LEAST_TAIL), stride > 0 && stride <= LARGEST_STRIDE, decode_attributes},
        {"TRIANGLES", 0xE1, FIFO_SIZE, suits_indices && count % 3 == 0, decode_triangles},
        {"INDICES", 0xD1, 4, suits_indices, decode_indices},
    };
    int mode = 0;
    while (mode < SN_COUNT(modes) && !sn_text_equal(modes[mode].name, sn_gltf_text(settings, "mode", "")))
        mode++;
    if (mode == SN_COUNT(modes) || !modes[mode].fits || count == SN_NONE)
        return sn_fail(err, SN_ERR_INPUT, "its mode, count and stride do not go together");
    size_t size = (size_t)count * (size_t)stride, tail = (size_t)modes[mode].tail;
    if (packed.size <= tail || size > MOST_GROWTH * packed.size || size >= SN_MAX_FILE_SIZE)
        return sn_fail(err, SN_ERR_INPUT, "its data is too short for %d elements", count);
    if (packed.data[0] != modes[mode].signature)
        return sn_fail(err, SN_ERR_INPUT, "its data is damaged, or of a version that sinew cannot read");
    stream in = {packed.data, 1, packed.size - tail};
    elements decoded = {SN_ARRAY(arena, uint8_t, size), (size_t)count, stride};
    modes[mode].decode(&in, decoded);
    if (in.at != in.end) return sn_fail(err, SN_ERR_INPUT, "its data is damaged");
    *out = (sn_bytes){decoded.bytes, size};
    return apply_filter(sn_gltf_text(settings, "filter", "NONE"), decoded, err);
}
