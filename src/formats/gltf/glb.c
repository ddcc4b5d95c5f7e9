#include "formats/gltf/glb.h"

#include <string.h>

enum { WORD = 4, HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8, VERSION_AT = 4, LENGTH_AT = 8, VERSION = 2 };

static const char json_type[WORD] = {'J', 'S', 'O', 'N'};
static const char data_type[WORD] = {'B', 'I', 'N', 0};

static bool next_chunk_is(sn_bytes rest, const char *type) {
    return rest.size >= CHUNK_HEADER_SIZE && memcmp(rest.data + WORD, type, WORD) == 0;
}

static bool take_chunk(sn_bytes *rest, sn_bytes *chunk, const char *what, sn_error *err) {
    size_t size = sn_gltf_load(rest->data, WORD), left = rest->size - CHUNK_HEADER_SIZE;
    if (size > left)
        return sn_fail(err, SN_ERR_INPUT, "the file is cut short: its %s chunk has %zu of %zu bytes", what, left, size);
    *chunk = (sn_bytes){rest->data + CHUNK_HEADER_SIZE, size};
    *rest = (sn_bytes){chunk->data + size, left - size};
    return true;
}

bool sn_glb_split(sn_bytes file, sn_glb *out, sn_error *err) {
    *out = (sn_glb){0};
    if (file.size < HEADER_SIZE) return sn_fail(err, SN_ERR_INPUT, "the file is cut short within its GLB header");
    unsigned version = sn_gltf_load(file.data + VERSION_AT, WORD);
    size_t length = sn_gltf_load(file.data + LENGTH_AT, WORD);
    if (version != VERSION)
        return sn_fail(err, SN_ERR_INPUT, "this is GLB version %u; export it again as glTF 2.0", version);
    if (length > file.size)
        return sn_fail(err, SN_ERR_INPUT, "the file is cut short: it has %zu of %zu bytes", file.size, length);

    sn_bytes rest = {file.data + HEADER_SIZE, length > HEADER_SIZE ? length - HEADER_SIZE : 0};
    if (!next_chunk_is(rest, json_type)) return sn_fail(err, SN_ERR_INPUT, "the GLB does not start with a JSON chunk");
    if (!take_chunk(&rest, &out->json, "JSON", err)) return false;
    if (next_chunk_is(rest, data_type) && !take_chunk(&rest, &out->data, "binary", err)) return false;
    if (rest.size >= CHUNK_HEADER_SIZE) out->other_chunks = rest;

    /* Some exporters pad the JSON with zeros in place of spaces. */
    while (out->json.size > 0 && out->json.data[out->json.size - 1] == 0)
        out->json.size--;
    return true;
}

static size_t chunk_size(sn_bytes content) {
    return content.size > 0 ? CHUNK_HEADER_SIZE + sn_gltf_aligned(content.size) : 0;
}

static uint8_t *put_chunk(uint8_t *at, const char *type, sn_bytes content, uint8_t padding) {
    if (content.size == 0) return at;
    size_t padded = sn_gltf_aligned(content.size);
    sn_gltf_store(at, WORD, (uint32_t)padded);
    memcpy(at + WORD, type, WORD);
    memcpy(at + CHUNK_HEADER_SIZE, content.data, content.size);
    memset(at + CHUNK_HEADER_SIZE + content.size, padding, padded - content.size);
    return at + chunk_size(content);
}

sn_bytes sn_glb_join(sn_arena *arena, const sn_glb *glb) {
    size_t size = HEADER_SIZE + chunk_size(glb->json) + chunk_size(glb->data) + glb->other_chunks.size;
    uint8_t *file = SN_ARRAY_UNSET(arena, uint8_t, size + 1);
    sn_gltf_store(file, WORD, sn_gltf_load((const uint8_t *)SN_GLB_MAGIC, WORD));
    sn_gltf_store(file + VERSION_AT, WORD, VERSION);
    sn_gltf_store(file + LENGTH_AT, WORD, (uint32_t)size);
    uint8_t *at = put_chunk(file + HEADER_SIZE, json_type, glb->json, ' ');
    at = put_chunk(at, data_type, glb->data, 0);
    if (glb->other_chunks.size > 0) memcpy(at, glb->other_chunks.data, glb->other_chunks.size);
    file[size] = 0;
    return (sn_bytes){file, size};
}
