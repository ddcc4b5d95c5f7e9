/* What src/base asks of the system about files. A function that fails leaves its reason with the system, until the next
 * call. One that takes no arena never unwinds. */
#pragma once

#include "base/file.h"

/* A descriptor, or a Windows handle, all of which fit. Programs that we start inherit none unasked. */
typedef int sn_handle;

enum { SN_NO_HANDLE = -1 };

typedef enum sn_failure { SN_FAILED_MISSING, SN_FAILED_EXISTS, SN_FAILED_OTHERWISE } sn_failure;

sn_failure sn_last_failure(void);

typedef struct sn_reason {
    char text[512];
} sn_reason;

sn_reason sn_last_reason(void);

/* "<path>: cannot <action>: <the system's reason>". Returns false. */
bool sn_fail_with_reason(sn_error *err, const char *path, const char *action);

typedef struct sn_file_status {
    sn_file_info info;
    bool is_regular;
    uint64_t volume, number[2]; /* together, they tell it from every other file */
    unsigned mode;              /* the permissions or attributes that a file which replaces it takes over */
} sn_file_status;

bool sn_file_status_of(const char *path, sn_file_status *out);

/* Whether we may put another file in the place of this one. */
typedef enum sn_consent { SN_MAY_REPLACE, SN_IS_READ_ONLY, SN_IS_HELD_OPEN } sn_consent;

sn_consent sn_consent_to_replace(const char *path);

typedef enum sn_opening {
    SN_OPEN_TO_READ,
    SN_OPEN_TO_APPEND,
    SN_OPEN_JOURNAL,     /* to append, lock and empty; it is made if need be */
    SN_OPEN_NEW,         /* to append; it must not exist */
    SN_OPEN_NEW_PRIVATE, /* likewise, for this user alone, and to map too */
} sn_opening;

sn_handle sn_open(const char *path, sn_opening opening);

/* As SN_OPEN_NEW, with another file's mode. */
sn_handle sn_open_successor(const char *path, unsigned mode);

/* Takes SN_NO_HANDLE too, and leaves that in its place. */
bool sn_close(sn_handle *handle);

/* Places for handles, which are closed when the arena is freed, if not before. */
sn_handle *sn_handles_new(sn_arena *arena, int count);
void sn_handles_close(sn_handle *handles, int count);

/* The count of bytes read: 0 at the end, and negative on failure. */
int64_t sn_read_at(sn_handle file, uint64_t offset, uint8_t *data, size_t size);

/* To the file's end, even if others write there too. */
bool sn_write_all(sn_handle file, sn_bytes content);

/* Waits until the disk has it. */
bool sn_flush(sn_handle file);
bool sn_truncate(sn_handle file);

/* False only if another has the lock, which goes with the handle and hinders no reader. */
bool sn_try_lock(sn_handle file);

/* All of the file, which may then be closed. An empty one gives no data. */
bool sn_map_file(sn_handle file, sn_bytes *out);
void sn_unmap_file(sn_bytes content);

/* In one step, replacing what is there. */
bool sn_rename(const char *from, const char *to);

bool sn_make_folder(const char *path, bool is_private);

/* Makes each folder that a separator in the path ends. */
bool sn_make_folders(char *path);

/* It must be empty. */
bool sn_remove_folder(const char *path);

typedef enum sn_entry_kind { SN_ENTRY_FILE, SN_ENTRY_FOLDER, SN_ENTRY_LINK_TO_FOLDER } sn_entry_kind;

/* Visits all but "." and "..", and what belongs to the system itself. The folder is closed with the arena. */
bool sn_folder_each(sn_arena *arena, const char *path, void (*visit)(void *context, const char *name, sn_entry_kind),
                    void *context);

/* A path to the file that a write must replace, so that a link to it stays a link. */
const char *sn_follow_links(sn_arena *arena, const char *path);
