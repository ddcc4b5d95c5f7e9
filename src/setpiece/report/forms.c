/* The report as text, CSV and a page, all from one list of columns. */
#include "setpiece/report/report.h"

#include "base/layout.h"
#include "base/markup.h"
#include "base/number.h"
#include "base/text.h"

/* The files of these names beside this one, which the build turns into text. */
extern const char sn_embedded_report_page_css[], sn_embedded_report_page_js[];

typedef enum content { WORDS, NUMBER, BYTES } content;

typedef struct column {
    const char *key, *title;
    content holds;
    bool is_detail; /* text has no room for it */
} column;

enum { MOST_COLUMNS = 16, TABLE_COUNT = 4, PARTS_TABLE = 0, KIB = 1024 };

const char *const sn_report_table_names[] = {"setpieces", "instances", "textures", "bodies", NULL};

static const char *const table_titles[TABLE_COUNT] = {"Set pieces and timelines", "Instances", "Textures", "Bodies"};

static const column columns[TABLE_COUNT][MOST_COLUMNS] = {
    {{"path", "Path"},
     {"kind", "Kind", WORDS, true},
     {"file", "File", WORDS, true},
     {"timelines", "Timelines", NUMBER},
     {"animations", "Animations", NUMBER},
     {"emitters", "Emitters", NUMBER},
     {"triangles", "Triangles", NUMBER},
     {"bones", "Bones", NUMBER},
     {"bodies", "Bodies", NUMBER},
     {"asset_bytes", "Assets", BYTES},
     {"texture_bytes", "Textures", BYTES}},
    {{"file", "Asset"},
     {"count", "Count", NUMBER},
     {"triangles", "Triangles", NUMBER},
     {"total_triangles", "In all", NUMBER},
     {"lod_triangles", "By LOD"},
     {"vertices", "Vertices", NUMBER, true},
     {"materials", "Materials", NUMBER},
     {"bones", "Bones", NUMBER},
     {"binding", "Binding"},
     {"soft_percent", "Soft %", NUMBER},
     {"geometry_bytes", "Geometry", BYTES, true},
     {"pre_post_bytes", "Pre, post", BYTES, true},
     {"animation_bytes", "Animation", BYTES, true},
     {"collision_bytes", "Collision", BYTES, true},
     {"bytes", "Memory", BYTES}},
    {{"file", "Texture"},
     {"count", "Count", NUMBER},
     {"width", "Width", NUMBER},
     {"height", "Height", NUMBER},
     {"format", "Format"},
     {"bytes", "Memory", BYTES},
     {"crc32", "CRC-32"},
     {"users", "Users"}},
    {{"file", "Asset"},
     {"count", "Count", NUMBER},
     {"bodies", "Bodies", NUMBER},
     {"total_bodies", "In all", NUMBER},
     {"animated", "Animated", NUMBER},
     {"shapes", "Shapes", NUMBER},
     {"hulls", "Hulls", NUMBER},
     {"hull_vertices", "Hull vertices", NUMBER},
     {"mesh_shapes", "Mesh shapes", NUMBER},
     {"mesh_vertices", "Mesh vertices", NUMBER}},
};

static void add_value(sn_buffer *out, const json_t *value) {
    for (size_t i = 0; i < json_array_size(value); i++) {
        sn_buffer_add_text(out, i ? "; " : "");
        add_value(out, json_array_get(value, i));
    }
    if (json_is_string(value)) sn_buffer_add_text(out, json_string_value(value));
    if (json_is_number(value)) sn_json_write(out, value, false);
}

static const char *cell_text(sn_arena *arena, const json_t *row, const column *it) {
    sn_buffer text = {.arena = arena};
    add_value(&text, json_object_get(row, it->key));
    return sn_buffer_text(&text);
}

static void add_text_row(sn_table *table, const column *it, const json_t *row) {
    for (; it->key; it++) {
        if (it->is_detail) continue;
        const char *text = row ? cell_text(table->arena, row, it) : it->title;
        if (!row && it->holds == BYTES) text = sn_text_format(table->arena, "%s KiB", text);
        if (row && it->holds == BYTES)
            sn_table_add_number(table, json_number_value(json_object_get(row, it->key)) / KIB, 1);
        else
            sn_table_add(table, *text ? text : "-");
    }
}

/* Of the set pieces and timelines it lists those that the reported part holds directly. */
static void add_text_table(sn_buffer *out, const json_t *report, int index) {
    const json_t *rows = json_object_get(report, sn_report_table_names[index]);
    char alignments[MOST_COLUMNS] = {0}, *next = alignments;
    for (const column *it = columns[index]; it->key; it++)
        if (!it->is_detail) *next++ = it->holds == WORDS ? 'l' : 'r';
    sn_table table = {.arena = out->arena, .columns = alignments};
    add_text_row(&table, columns[index], NULL);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (index != PARTS_TABLE || json_equal(json_object_get(row, "parent"), json_object_get(report, "within")))
            add_text_row(&table, columns[index], row);
    }
    if (index == PARTS_TABLE) {
        json_t *totals = sn_json_own(out->arena, json_copy(json_object_get(report, "totals")));
        json_object_set_new(totals, "path", json_string("In all"));
        add_text_row(&table, columns[index], totals);
    }
    bool is_empty = index != PARTS_TABLE && json_array_size(rows) == 0;
    sn_buffer_format(out, "%s%s%s\n", index ? "\n" : "", table_titles[index], is_empty ? ": none" : "");
    if (!is_empty) sn_table_write(out, &table, 2);
}

void sn_report_to_text(const json_t *report, sn_buffer *out) {
    sn_describe_level_problems(report, out);
    for (int table = 0; table < TABLE_COUNT; table++)
        add_text_table(out, report, table);
}

void sn_report_to_csv(const json_t *report, int table, sn_buffer *out) {
    const json_t *rows = json_object_get(report, sn_report_table_names[table]);
    sn_buffer_add_text(out, SN_CSV_START);
    for (const column *it = columns[table]; it->key; it++)
        sn_buffer_format(out, "%s%s", it->key, it[1].key ? "," : "\r\n");
    for (size_t i = 0; i < json_array_size(rows); i++)
        for (const column *it = columns[table]; it->key; it++) {
            const char *text = cell_text(out->arena, json_array_get(rows, i), it);
            (it->holds == WORDS ? sn_csv_add_text : sn_buffer_add_text)(out, text);
            sn_buffer_add_text(out, it[1].key ? "," : "\r\n");
        }
}

static json_t *tables_for_page(void) {
    static const char *const contents[] = {"words", "number", "bytes"};
    json_t *tables = json_array();
    for (int table = 0; table < TABLE_COUNT; table++) {
        json_t *list = json_array();
        for (const column *it = columns[table]; it->key; it++)
            json_array_append_new(
                list, json_pack("{ss ss ss}", "key", it->key, "title", it->title, "holds", contents[it->holds]));
        json_array_append_new(tables, json_pack("{ss ss so}", "name", sn_report_table_names[table], "title",
                                                table_titles[table], "columns", list));
    }
    return tables;
}

void sn_report_to_html(const json_t *report, sn_buffer *out) {
    sn_buffer text = {.arena = out->arena};
    sn_report_to_text(report, &text);
    sn_html_begin(out,
                  sn_text_format(out->arena, "Set pieces of %s", json_string_value(json_object_get(report, "level"))),
                  sn_embedded_report_page_css);
    sn_buffer_add_text(out, "<main><pre>");
    sn_html_add_text(out, sn_buffer_text(&text));
    sn_buffer_add_text(out, "</pre></main>\n<script id=data type=application/json>");
    sn_html_add_data(out, sn_json_own(out->arena, json_pack("{so sO}", "tables", tables_for_page(), "report", report)));
    sn_buffer_format(out, "</script>\n<script>\n%s</script>\n", sn_embedded_report_page_js);
}
