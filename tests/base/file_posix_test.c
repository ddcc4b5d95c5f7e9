/* NOLINTNEXTLINE(bugprone-reserved-identifier): POSIX has programs define this name */
#define _XOPEN_SOURCE 700

#include "base/file.h"

#include "base/text.h"
#include "support/check.h"
#include "support/temporary_folder.h"

#include <dirent.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static bool try_write(const temporary_folder *folder, const char *name, const char *text, sn_error *err) {
    return sn_files_write(folder->arena, &(sn_file){path_inside(folder, name), sn_bytes_of_text(text)}, 1, err);
}

static void put(const temporary_folder *folder, const char *name, const char *text) {
    sn_error err;
    assert_ok(try_write(folder, name, text, &err), err);
}

static const char *content(const temporary_folder *folder, const char *name) {
    sn_error err;
    sn_bytes bytes;
    assert_ok(sn_file_read(folder->arena, path_inside(folder, name), &bytes, &err), err);
    return (const char *)bytes.data;
}

/* Hidden ones too, so that a forgotten temporary shows. */
static int count_entries(const temporary_folder *folder) {
    DIR *listing = opendir(folder->path);
    require(listing, "cannot list %s", folder->path);
    int count = 0;
    while (readdir(listing))
        count++;
    closedir(listing);
    return count - 2;
}

static void writes_into_new_folders_and_reads_back(void **state) {
    put(*state, "Grüße 走る/deep/é.fbx", "first");
    put(*state, "Grüße 走る/deep/é.fbx", "second");
    put(*state, "empty", "");
    assert_string_equal(content(*state, "Grüße 走る/deep/é.fbx"), "second");
    assert_string_equal(content(*state, "empty"), "");
    sn_file_info info;
    assert_true(sn_file_stat(path_inside(*state, "Grüße 走る/deep/é.fbx"), &info));
    assert_true(info.size == 6 && !info.is_folder && !info.is_read_only);
    assert_false(sn_file_stat(path_inside(*state, "absent"), &info));
    assert_int_equal(count_entries(*state), 2);
}

static void keeps_permissions_and_refuses_read_only(void **state) {
    const char *path = path_inside(*state, "clip");
    put(*state, "clip", "first");
    chmod(path, 0662);
    put(*state, "clip", "second");
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0662);

    chmod(path, 0444);
    sn_error err;
    assert_false(try_write(*state, "clip", "third", &err));
    assert_contains(err.message, "clip: is read-only");
    assert_string_equal(content(*state, "clip"), "second");
}

static void writes_through_links(void **state) {
    const temporary_folder *folder = *state;
    assert_int_equal(symlink("store/real", path_inside(folder, "link")), 0);
    put(folder, "link", "first");
    put(folder, "link", "second");
    assert_string_equal(content(folder, "store/real"), "second");
    assert_true(sn_file_same(path_inside(folder, "link"), path_inside(folder, "store/./real")));
    assert_false(sn_file_same(path_inside(folder, "absent"), path_inside(folder, "absent")));
    assert_true(sn_text_ends_with_folded(sn_file_resolve(folder->arena, path_inside(folder, "link")), "/store/real"));

    sn_error err;
    assert_int_equal(symlink("loop", path_inside(folder, "loop")), 0);
    assert_false(try_write(folder, "loop", "text", &err));
}

static void refuses_what_is_not_a_file(void **state) {
    const temporary_folder *folder = *state;
    assert_int_equal(mkfifo(path_inside(folder, "pipe"), 0600), 0);
    assert_int_equal(mkdir(path_inside(folder, "folder"), 0700), 0);
    const char *names[] = {"pipe", "folder", "pipe/below", "absent/"};
    for (int row = 0; row < SN_COUNT(names); row++) {
        sn_error err;
        sn_bytes bytes;
        assert_false(sn_file_read(folder->arena, path_inside(folder, names[row]), &bytes, &err));
        assert_contains(err.message, names[row]);
        assert_false(try_write(folder, names[row], "text", &err));
        assert_contains(err.message, names[row]);
    }
    assert_int_equal(count_entries(folder), 2);
}

static void refuses_a_file_past_the_limit(void **state) {
    const temporary_folder *folder = *state;
    put(folder, "huge", "");
    assert_int_equal(truncate(path_inside(folder, "huge"), (off_t)SN_MAX_FILE_SIZE + 1), 0);
    sn_error err;
    sn_bytes bytes;
    assert_false(sn_file_read(folder->arena, path_inside(folder, "huge"), &bytes, &err));
    assert_int_equal(err.status, SN_ERR_LIMIT);
}

static void a_write_that_fails_halfway_changes_nothing(void **state) {
    const temporary_folder *folder = *state;
    put(folder, "clip", "old");
    const sn_file files[] = {{path_inside(folder, "clip"), sn_bytes_of_text("new")},
                             {path_inside(folder, "events"), sn_bytes_of_text("more than the limit allows")}};
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){8, usual.rlim_max});
    sn_error err;
    bool written = sn_files_write(folder->arena, files, 2, &err);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(written);
    assert_contains(err.message, "events: cannot write");
    assert_string_equal(content(folder, "clip"), "old");
    assert_int_equal(count_entries(folder), 1);
}

static const char *listed(const temporary_folder *folder, bool recursive) {
    sn_text_list names = {0};
    sn_error err;
    assert_ok(sn_folder_list(folder->arena, folder->path, recursive, &names, &err), err);
    return sn_text_join(folder->arena, names.items, names.count, names.count);
}

static void lists_files_in_byte_order(void **state) {
    const temporary_folder *folder = *state;
    const char *names[] = {"z", "sub/b", "sub/deep/a", "Z", ".hidden", ".git/c"};
    for (int row = 0; row < SN_COUNT(names); row++)
        put(folder, names[row], "");
    assert_int_equal(symlink(".", path_inside(folder, "again")), 0);
    assert_int_equal(symlink("z", path_inside(folder, "alias")), 0);
    assert_string_equal(listed(folder, false), "Z, alias, z");
    assert_string_equal(listed(folder, true), "Z, alias, sub/b, sub/deep/a, z");
    sn_error err;
    assert_false(sn_folder_list(folder->arena, path_inside(folder, "absent"), true, &(sn_text_list){0}, &err));
    assert_contains(err.message, "absent");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(writes_into_new_folders_and_reads_back),
        folder_test(keeps_permissions_and_refuses_read_only),
        folder_test(writes_through_links),
        folder_test(refuses_what_is_not_a_file),
        folder_test(refuses_a_file_past_the_limit),
        folder_test(a_write_that_fails_halfway_changes_nothing),
        folder_test(lists_files_in_byte_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
