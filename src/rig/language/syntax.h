/* A rig file as a tree. docs/rig-language.md gives the grammar. */
#pragma once

#include "base/buffer.h"
#include "base/list.h"

typedef struct sn_rig_file {
    const char *name;
    bool is_main, is_stock;
} sn_rig_file;

typedef struct sn_place {
    const sn_rig_file *file;
    int line, column; /* from 1; a column counts characters */
} sn_place;

typedef enum sn_expression_kind {
    SN_EXPRESSION_NUMBER,
    SN_EXPRESSION_TEXT,
    SN_EXPRESSION_NAME,
    SN_EXPRESSION_MEMBER,        /* subject.text */
    SN_EXPRESSION_INDEX,         /* subject[items[0]] */
    SN_EXPRESSION_CALL,          /* text(items), or subject.text(items) */
    SN_EXPRESSION_OPERATOR,      /* text is its sign; also (x, y, z), as "vector" */
    SN_EXPRESSION_LIST,          /* [items] */
    SN_EXPRESSION_COMPREHENSION, /* [subject for text in items[0] if items[1]] */
    SN_EXPRESSION_CHOICE,        /* if items[0] then items[1] else items[2] */
} sn_expression_kind;

typedef struct sn_expression sn_expression;
typedef SN_LIST(const sn_expression *) sn_expression_list;

struct sn_expression {
    sn_expression_kind kind;
    sn_place place;
    double number;
    const char *text;
    const char *label; /* of an argument that is given by name, or NULL */
    const sn_expression *subject;
    sn_expression_list items;
};

typedef enum sn_statement_kind {
    SN_STATEMENT_DEFINE,   /* target = value */
    SN_STATEMENT_FUNCTION, /* word(arguments) = value */
    SN_STATEMENT_PART,     /* part word(arguments) { body } */
    SN_STATEMENT_DECLARE,  /* word target(arguments) = value, or with { body } */
    SN_STATEMENT_FOR,      /* for word in value { body } */
    SN_STATEMENT_IF,       /* if value { body } else { otherwise } */
    SN_STATEMENT_USE,      /* use "word" */
} sn_statement_kind;

typedef struct sn_statement sn_statement;
typedef SN_LIST(const sn_statement *) sn_block;

struct sn_statement {
    sn_statement_kind kind;
    sn_place place;
    const char *word;
    const sn_expression *target, *value;
    sn_expression_list arguments; /* of a function or part: names, and labelled defaults */
    sn_block body, otherwise;
};

/* `text` is UTF-8, followed by a zero byte. */
bool sn_rig_parse(sn_arena *arena, const sn_rig_file *file, sn_bytes text, sn_block *out, sn_error *err);

/* Puts the line and column in front of the message, and the file too unless it is the main one. */
void sn_place_error(sn_place place, sn_error *err);
