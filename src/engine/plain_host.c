#include "engine/plain_host.h"

static const sn_document *open_document(void *self, const char *path, sn_error *err) {
    sn_plain_host *plain = self;
    return sn_document_cache_open(&plain->documents, path, &plain->inputs, plain->notes, err);
}

static bool read_file(void *self, const char *path, bool required, sn_bytes *out, sn_error *err) {
    sn_plain_host *plain = self;
    return sn_load_file(&plain->inputs, path, required, out, err);
}

static bool go_on(void *self, double done, sn_error *err) {
    (void)self;
    (void)done;
    (void)err;
    return true;
}

static bool list_itself(void *self, const char *path, sn_text_list *files, sn_error *err) {
    (void)err;
    SN_PUSH(((sn_plain_host *)self)->inputs.arena, *files, path);
    return true;
}

sn_plain_host *sn_plain_host_new(sn_arena *arena, sn_notes *notes) {
    sn_plain_host *plain = SN_NEW(arena, sn_plain_host);
    *plain = (sn_plain_host){{plain, open_document, read_file, go_on, list_itself}, {arena}, {arena}, notes};
    return plain;
}
