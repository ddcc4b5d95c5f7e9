#include "base/path.h"
#include "base/text.h"
#include "base/win32.h"

#include <stddef.h>
#include <stdlib.h>
#include <wchar.h>
#include <xxhash.h>

enum {
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
    KEPT_ATTRIBUTES = FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_NOT_CONTENT_INDEXED,
    SYSTEMS_OWN = FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM,
    LARGEST_TRANSFER = 16 << 20, /* a network drive refuses much more at once */
    MOST_RETRIES = 10,
};

/* A virus scanner or the indexer holds a fresh file for a moment. The pauses double, and make a second in all. */
static bool should_retry(int *retries, bool even_if_denied) {
    DWORD code = GetLastError();
    bool may_pass = code == ERROR_SHARING_VIOLATION || (even_if_denied && code == ERROR_ACCESS_DENIED);
    if (!may_pass || *retries == MOST_RETRIES) return false;
    Sleep(1U << (*retries)++);
    return true;
}

/* Others may go on reading, writing and replacing it, as on any other system. */
static sn_handle open_file(const char *path, DWORD access, DWORD creation, DWORD flags) {
    wchar_t *wide = sn_wide_path(path);
    sn_handle file = SN_NO_HANDLE;
    for (int retries = 0; wide && file == SN_NO_HANDLE;) {
        file = sn_handle_of(CreateFileW(wide, access, SHARE_ALL, NULL, creation, flags, NULL));
        if (file == SN_NO_HANDLE && !should_retry(&retries, false)) break;
    }
    sn_wide_free(wide);
    return file;
}

static sn_handle open_to_ask(const char *path) {
    return open_file(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
}

/* With links followed, in the letter case that it has on the disk, and without 8.3 names. Some virtual drives cannot
 * tell, and have no links either. */
static wchar_t *final_path(sn_handle file, const char *path) {
    DWORD size = GetFinalPathNameByHandleW(sn_native(file), NULL, 0, 0) + 1;
    wchar_t *found = size > 1 ? calloc(size, sizeof *found) : NULL;
    DWORD length = found ? GetFinalPathNameByHandleW(sn_native(file), found, size, 0) : 0;
    if (length > 0 && length < size) return found;
    free(found);
    return sn_wide_path(path);
}

/* Some network drives give every file the same number, and there its path has to do. */
static void identify(sn_handle file, const char *path, const BY_HANDLE_FILE_INFORMATION *facts, sn_file_status *out) {
    FILE_ID_INFO id;
    out->volume = facts->dwVolumeSerialNumber;
    out->number[0] = (uint64_t)facts->nFileIndexHigh << 32 | facts->nFileIndexLow;
    if (GetFileInformationByHandleEx(sn_native(file), FileIdInfo, &id, sizeof id))
        memcpy(out->number, &id.FileId, sizeof out->number);
    if (out->number[1] != 0 || (out->number[0] != 0 && out->number[0] != UINT64_MAX)) return;
    wchar_t *name = final_path(file, path);
    if (name) out->number[1] = XXH3_64bits(_wcslwr(name), wcslen(name) * sizeof *name);
    free(name);
}

bool sn_file_status_of(const char *path, sn_file_status *out) {
    sn_handle file = open_to_ask(path);
    if (file == SN_NO_HANDLE) return false;
    BY_HANDLE_FILE_INFORMATION facts = {0};
    bool is_on_disk = GetFileType(sn_native(file)) == FILE_TYPE_DISK;
    bool is_known = !is_on_disk || GetFileInformationByHandle(sn_native(file), &facts);
    bool is_folder = (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
    *out = (sn_file_status){.info = {.is_folder = is_folder,
                                     .is_read_only = !is_folder && (facts.dwFileAttributes & FILE_ATTRIBUTE_READONLY),
                                     .size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow,
                                     .modified_ns = sn_unix_nanoseconds(facts.ftLastWriteTime)},
                            .is_regular = is_on_disk && !is_folder,
                            .mode = facts.dwFileAttributes & KEPT_ATTRIBUTES};
    if (is_known) identify(file, path, &facts, out);
    sn_close(&file);
    return is_known;
}

/* Asked before any of a job's files is renamed, so that one which a program holds open does not split them. */
sn_consent sn_consent_to_replace(const char *path) {
    sn_handle file = open_file(path, DELETE, OPEN_EXISTING, 0);
    DWORD code = file == SN_NO_HANDLE ? GetLastError() : ERROR_SUCCESS;
    sn_close(&file);
    if (code == ERROR_SHARING_VIOLATION) return SN_IS_HELD_OPEN;
    return code == ERROR_ACCESS_DENIED ? SN_IS_READ_ONLY : SN_MAY_REPLACE;
}

const char *sn_file_resolve(sn_arena *arena, const char *path) {
    if (!*path) path = ".";
    sn_handle file = open_to_ask(path);
    wchar_t *found = file == SN_NO_HANDLE ? NULL : final_path(file, path);
    sn_close(&file);
    if (!found) return NULL;
    sn_arena *scratch = sn_arena_child(arena);
    sn_arena_defer(scratch, free, found);
    const char *resolved = sn_path_normalize(arena, sn_narrow(scratch, sn_without_prefix(found)));
    sn_arena_free(scratch);
    return resolved;
}

/* This also keeps the letter case of a name that exists, which version control goes by. */
const char *sn_follow_links(sn_arena *arena, const char *path) {
    const char *resolved = *path ? sn_file_resolve(arena, path) : NULL;
    return resolved ? resolved : path;
}

/* The temporary folder is the user's own already. */
sn_handle sn_open(const char *path, sn_opening opening) {
    static const struct {
        DWORD access, creation, flags;
    } ways[] = {[SN_OPEN_TO_READ] = {GENERIC_READ, OPEN_EXISTING, FILE_FLAG_SEQUENTIAL_SCAN},
                [SN_OPEN_TO_APPEND] = {FILE_GENERIC_WRITE & ~FILE_WRITE_DATA, OPEN_EXISTING, 0},
                [SN_OPEN_JOURNAL] = {GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS, 0},
                [SN_OPEN_NEW] = {GENERIC_WRITE, CREATE_NEW, 0},
                [SN_OPEN_NEW_PRIVATE] = {GENERIC_READ | GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_TEMPORARY}};
    return open_file(path, ways[opening].access, ways[opening].creation, ways[opening].flags);
}

sn_handle sn_open_successor(const char *path, unsigned mode) {
    return open_file(path, GENERIC_WRITE, CREATE_NEW, mode);
}

static OVERLAPPED at_offset(uint64_t offset) {
    OVERLAPPED place = {0};
    place.Offset = (DWORD)offset;
    place.OffsetHigh = (DWORD)(offset >> 32);
    return place;
}

int64_t sn_read_at(sn_handle file, uint64_t offset, uint8_t *data, size_t size) {
    OVERLAPPED place = at_offset(offset);
    DWORD count = 0;
    if (ReadFile(sn_native(file), data, (DWORD)SN_MIN(size, LARGEST_TRANSFER), &count, &place)) return count;
    return GetLastError() == ERROR_HANDLE_EOF ? 0 : -1;
}

bool sn_write_all(sn_handle file, sn_bytes content) {
    DWORD count = 0;
    for (size_t written = 0; written < content.size; written += count) {
        OVERLAPPED end = at_offset(UINT64_MAX);
        DWORD size = (DWORD)SN_MIN(content.size - written, LARGEST_TRANSFER);
        if (!WriteFile(sn_native(file), content.data + written, size, &count, &end)) return false;
    }
    return true;
}

bool sn_flush(sn_handle file) {
    return FlushFileBuffers(sn_native(file)) || GetLastError() == ERROR_INVALID_FUNCTION;
}

bool sn_truncate(sn_handle file) {
    return SetFilePointerEx(sn_native(file), (LARGE_INTEGER){.QuadPart = 0}, NULL, FILE_BEGIN) &&
           SetEndOfFile(sn_native(file));
}

/* Nobody can read a locked byte, so it is one that lies far past the end. */
bool sn_try_lock(sn_handle file) {
    OVERLAPPED place = at_offset((uint64_t)1 << 62);
    return LockFileEx(sn_native(file), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place) ||
           GetLastError() != ERROR_LOCK_VIOLATION;
}

bool sn_map_file(sn_handle file, sn_bytes *out) {
    LARGE_INTEGER size;
    if (!GetFileSizeEx(sn_native(file), &size)) return false;
    *out = (sn_bytes){NULL, (size_t)size.QuadPart};
    if (out->size == 0) return true;
    sn_handle mapping = sn_handle_of(CreateFileMappingW(sn_native(file), NULL, PAGE_READONLY, 0, 0, NULL));
    if (mapping != SN_NO_HANDLE) out->data = MapViewOfFile(sn_native(mapping), FILE_MAP_READ, 0, 0, 0);
    sn_close(&mapping);
    return out->data != NULL;
}

void sn_unmap_file(sn_bytes content) {
    UnmapViewOfFile(content.data);
}

/* NTFS can replace a file that others are reading, as another worker may be, but only when it is asked in this way. */
static bool rename_despite_readers(const wchar_t *from, const wchar_t *to) {
    enum { RENAME_WITH_FLAGS = 22, REPLACE = 1, AS_ON_POSIX = 2 }; /* older headers lack FileRenameInfoEx */
    DWORD earlier = GetLastError(), flags = REPLACE | AS_ON_POSIX;
    size_t name_size = wcslen(to) * sizeof *to, size = sizeof(FILE_RENAME_INFO) + name_size;
    FILE_RENAME_INFO *order = calloc(1, size);
    sn_handle file = sn_handle_of(CreateFileW(from, DELETE, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL));
    bool is_done = order && file != SN_NO_HANDLE;
    if (is_done) {
        memcpy(order, &flags, sizeof flags);
        order->FileNameLength = (DWORD)name_size;
        memcpy((char *)order + offsetof(FILE_RENAME_INFO, FileName), to, name_size + sizeof *to);
        is_done = SetFileInformationByHandle(sn_native(file), (FILE_INFO_BY_HANDLE_CLASS)RENAME_WITH_FLAGS, order,
                                             (DWORD)size);
    }
    sn_close(&file);
    free(order);
    SetLastError(earlier);
    return is_done;
}

bool sn_rename(const char *from, const char *to) {
    wchar_t *wide_from = sn_wide_path(from), *wide_to = wide_from ? sn_wide_path(to) : NULL;
    bool is_done = false;
    for (int retries = 0; wide_to && !is_done;) {
        is_done =
            MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING) || rename_despite_readers(wide_from, wide_to);
        if (!is_done && !should_retry(&retries, true)) break;
    }
    sn_wide_free(wide_from);
    sn_wide_free(wide_to);
    return is_done;
}

static bool remove_once(const wchar_t *path) {
    if (DeleteFileW(path)) return true;
    if (GetLastError() != ERROR_ACCESS_DENIED) return false;
    DWORD attributes = GetFileAttributesW(path),
          link_to_folder = FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT;
    if (attributes == INVALID_FILE_ATTRIBUTES) return false;
    if ((attributes & link_to_folder) == link_to_folder) return RemoveDirectoryW(path);
    return (attributes & FILE_ATTRIBUTE_READONLY) && SetFileAttributesW(path, attributes & ~FILE_ATTRIBUTE_READONLY) &&
           DeleteFileW(path);
}

bool sn_file_remove(const char *path) {
    wchar_t *wide = sn_wide_path(path);
    bool is_done = false;
    for (int retries = 0; wide && !is_done;) {
        is_done = remove_once(wide);
        if (!is_done && !should_retry(&retries, false)) break;
    }
    sn_wide_free(wide);
    return is_done;
}

bool sn_make_folder(const char *path, bool is_private) {
    (void)is_private;
    wchar_t *wide = sn_wide_path(path);
    bool is_done = wide && CreateDirectoryW(wide, NULL);
    sn_wide_free(wide);
    return is_done;
}

bool sn_remove_folder(const char *path) {
    wchar_t *wide = sn_wide_path(path);
    bool is_done = wide && RemoveDirectoryW(wide);
    sn_wide_free(wide);
    return is_done;
}

static void close_search(void *search) {
    FindClose(search);
}

/* A folder that OneDrive keeps is a reparse point too, but no link. */
static sn_entry_kind kind_of(const WIN32_FIND_DATAW *entry) {
    if (!(entry->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)) return SN_ENTRY_FILE;
    bool is_link =
        (entry->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) && IsReparseTagNameSurrogate(entry->dwReserved0);
    return is_link ? SN_ENTRY_LINK_TO_FOLDER : SN_ENTRY_FOLDER;
}

bool sn_folder_each(sn_arena *arena, const char *path, void (*visit)(void *context, const char *name, sn_entry_kind),
                    void *context) {
    wchar_t *folder = sn_wide_path(path);
    if (!folder) return false;
    sn_arena_defer(arena, free, folder);
    size_t length = wcslen(folder);
    wchar_t *pattern = wmemcpy(SN_ARRAY(arena, wchar_t, length + 3), folder, length);
    wmemcpy(pattern + length - (folder[length - 1] == '\\'), L"\\*", 2);

    WIN32_FIND_DATAW entry;
    HANDLE search =
        FindFirstFileExW(pattern, FindExInfoBasic, &entry, FindExSearchNameMatch, NULL, FIND_FIRST_EX_LARGE_FETCH);
    if (sn_handle_of(search) == SN_NO_HANDLE) return GetLastError() == ERROR_FILE_NOT_FOUND; /* an empty drive */
    sn_arena_defer(arena, close_search, search);
    do {
        bool is_left_out = (entry.dwFileAttributes & SYSTEMS_OWN) == SYSTEMS_OWN ||
                           wcscmp(entry.cFileName, L".") == 0 || wcscmp(entry.cFileName, L"..") == 0;
        if (!is_left_out) visit(context, sn_narrow(arena, entry.cFileName), kind_of(&entry));
    } while (FindNextFileW(search, &entry));
    return GetLastError() == ERROR_NO_MORE_FILES;
}
