/* Recursive descent. After an error the parser stands at the file's end, so every loop stops by itself. */
#include "rig/language/syntax.h"

#include "base/limits.h"
#include "base/text.h"
#include "rig/language/tokens.h"

typedef struct parser {
    sn_arena *arena;
    const sn_token *at;
    int depth;
    bool has_failed;
    sn_error *err;
} parser;

enum { OR = 1, AND, NOT, COMPARISON, RANGE, SUM, PRODUCT, NEGATION, POWER };

static const struct {
    const char *sign;
    int strength;
} OPERATORS[] = {{"or", OR},         {"and", AND},      {"==", COMPARISON}, {"!=", COMPARISON}, {"<", COMPARISON},
                 {"<=", COMPARISON}, {">", COMPARISON}, {">=", COMPARISON}, {"..", RANGE},      {"+", SUM},
                 {"-", SUM},         {"*", PRODUCT},    {"/", PRODUCT},     {"%", PRODUCT},     {"^", POWER}};

static void refuse(parser *in, sn_place place, sn_status status, const char *cause) {
    static const sn_token stop = {SN_TOKEN_FILE_END, .text = ""};
    if (in->has_failed) return;
    sn_error_set(in->err, status, "%s", cause);
    sn_place_error(place, in->err);
    in->has_failed = true;
    in->at = &stop;
}

static void refuse_token(parser *in, const char *wanted) {
    const char *found = in->at->kind == SN_TOKEN_FILE_END   ? "the file ends"
                        : in->at->kind == SN_TOKEN_LINE_END ? "the line ends"
                                                            : sn_text_format(in->arena, "found \"%s\"", in->at->text);
    refuse(in, in->at->place, SN_ERR_INPUT, sn_text_format(in->arena, "expected %s, but %s", wanted, found));
}

static bool is_sign(const sn_token *token, const char *sign) {
    return token->kind == SN_TOKEN_SIGN && sn_text_equal(token->text, sign);
}

static bool accept(parser *in, const char *sign) {
    bool is_there = is_sign(in->at, sign);
    in->at += is_there;
    return is_there;
}

static void expect(parser *in, const char *sign) {
    if (!accept(in, sign)) refuse_token(in, sn_text_format(in->arena, "\"%s\"", sign));
}

/* `else` and `then` may start a line. */
static bool accept_on_any_line(parser *in, const char *sign) {
    if (in->at->kind == SN_TOKEN_LINE_END && is_sign(in->at + 1, sign)) in->at++;
    return accept(in, sign);
}

static void skip_line_end(parser *in) {
    in->at += in->at->kind == SN_TOKEN_LINE_END;
}

static const char *expect_word(parser *in) {
    if (in->at->kind == SN_TOKEN_WORD) return in->at++->text;
    refuse_token(in, "a name");
    return "";
}

/* A bracket that is never closed swallows the lines after it, so the error names where it was opened. */
static void close_bracket(parser *in, const char *sign, sn_place opened) {
    if (!accept(in, sign))
        refuse_token(in, sn_text_format(in->arena, "\"%s\" to close the bracket of line %d", sign, opened.line));
}

static bool descend(parser *in) {
    if (++in->depth > SN_MAX_RIG_NESTING)
        refuse(in, in->at->place, SN_ERR_LIMIT,
               sn_text_format(in->arena, "it is nested more than %d deep", SN_MAX_RIG_NESTING));
    return !in->has_failed;
}

static sn_expression *new_expression(parser *in, sn_expression_kind kind, sn_place place, const char *text) {
    return SN_COPY(in->arena, sn_expression, (&(sn_expression){kind, place, .text = text}), 1);
}

static sn_expression *parse_expression(parser *in, int least_strength);

static void add_item(parser *in, sn_expression *owner, int least_strength) {
    const sn_expression *item = parse_expression(in, least_strength);
    SN_PUSH(in->arena, owner->items, item);
}

static void parse_arguments(parser *in, sn_expression_list *arguments, sn_place opened) {
    while (!is_sign(in->at, ")") && !in->has_failed) {
        const char *label = in->at->kind == SN_TOKEN_WORD && is_sign(in->at + 1, ":") ? in->at->text : NULL;
        in->at += label ? 2 : 0;
        sn_expression *argument = parse_expression(in, OR);
        argument->label = label;
        SN_PUSH(in->arena, *arguments, argument);
        if (!accept(in, ",")) break;
    }
    close_bracket(in, ")", opened);
}

static sn_expression *parse_parentheses(parser *in, sn_place opened) {
    sn_expression *first = parse_expression(in, OR),
                  *vector = new_expression(in, SN_EXPRESSION_OPERATOR, opened, "vector");
    SN_PUSH(in->arena, vector->items, first);
    while (accept(in, ","))
        add_item(in, vector, OR);
    close_bracket(in, ")", opened);
    if (vector->items.count == 1) return first;
    if (vector->items.count != 3) refuse(in, opened, SN_ERR_INPUT, "a vector has three numbers; a list goes in [ ]");
    return vector;
}

static sn_expression *parse_list(parser *in, sn_place opened) {
    sn_expression *list = new_expression(in, SN_EXPRESSION_LIST, opened, NULL);
    while (!is_sign(in->at, "]") && !in->has_failed) {
        add_item(in, list, OR);
        if (!accept(in, ",")) break;
    }
    if (list->items.count == 1 && accept(in, "for")) {
        *list = (sn_expression){SN_EXPRESSION_COMPREHENSION, opened, .subject = list->items.items[0]};
        list->text = expect_word(in);
        expect(in, "in");
        add_item(in, list, OR);
        if (accept(in, "if")) add_item(in, list, OR);
    }
    close_bracket(in, "]", opened);
    return list;
}

static sn_expression *parse_choice(parser *in, sn_place place) {
    sn_expression *choice = new_expression(in, SN_EXPRESSION_CHOICE, place, "if");
    add_item(in, choice, OR);
    if (!accept_on_any_line(in, "then")) refuse_token(in, "\"then\"");
    add_item(in, choice, OR);
    if (!accept_on_any_line(in, "else")) refuse_token(in, "\"else\"");
    add_item(in, choice, OR);
    return choice;
}

static sn_expression *parse_atom(parser *in) {
    const sn_token *token = in->at;
    if (accept(in, "(")) return parse_parentheses(in, token->place);
    if (accept(in, "[")) return parse_list(in, token->place);
    sn_expression *atom = new_expression(in, SN_EXPRESSION_NAME, token->place, token->text);
    atom->number = token->number;
    if (token->kind == SN_TOKEN_NUMBER) atom->kind = SN_EXPRESSION_NUMBER;
    if (token->kind == SN_TOKEN_TEXT) atom->kind = SN_EXPRESSION_TEXT;
    if (token->kind > SN_TOKEN_TEXT)
        refuse_token(in, "a value");
    else
        in->at++;
    return atom;
}

/* After a declared name, a bracket opens its fields and is no call. */
static sn_expression *parse_selectors(parser *in, sn_expression *subject, bool may_call) {
    for (;;) {
        sn_place place = in->at->place;
        bool is_member = accept(in, ".");
        if (!is_member && !accept(in, "[")) return subject;
        sn_expression *selector =
            new_expression(in, is_member ? SN_EXPRESSION_MEMBER : SN_EXPRESSION_INDEX, in->at->place, NULL);
        selector->subject = subject;
        if (is_member) {
            selector->text = expect_word(in);
            if (may_call && accept(in, "(")) {
                selector->kind = SN_EXPRESSION_CALL;
                parse_arguments(in, &selector->items, place);
            }
        } else {
            add_item(in, selector, OR);
            close_bracket(in, "]", place);
        }
        subject = selector;
    }
}

static sn_expression *parse_operand(parser *in) {
    const sn_token *first = in->at;
    if (accept(in, "if")) return parse_choice(in, first->place);
    if (accept(in, "-") || accept(in, "not")) {
        sn_expression *unary = new_expression(in, SN_EXPRESSION_OPERATOR, first->place, first->text);
        add_item(in, unary, first->text[0] == '-' ? NEGATION : NOT);
        return unary;
    }
    sn_expression *atom = parse_atom(in);
    if (first->kind == SN_TOKEN_WORD && accept(in, "(")) {
        atom->kind = SN_EXPRESSION_CALL;
        parse_arguments(in, &atom->items, first->place);
    }
    return parse_selectors(in, atom, true);
}

static int strength_of(const sn_token *token) {
    for (int i = 0; i < SN_COUNT(OPERATORS); i++)
        if (is_sign(token, OPERATORS[i].sign)) return OPERATORS[i].strength;
    return 0;
}

/* A line that ends where a value is still owed goes on in the next. */
static sn_expression *parse_expression(parser *in, int least_strength) {
    skip_line_end(in);
    sn_expression *left = descend(in) ? parse_operand(in) : new_expression(in, SN_EXPRESSION_NUMBER, in->at->place, "");
    for (int strength; (strength = strength_of(in->at)) >= least_strength;) {
        sn_expression *joined = new_expression(in, SN_EXPRESSION_OPERATOR, in->at->place, in->at->text);
        in->at++;
        SN_PUSH(in->arena, joined->items, left);
        add_item(in, joined, strength == POWER ? NEGATION : strength + 1);
        left = joined;
    }
    in->depth--;
    return left;
}

static void parse_statements(parser *in, sn_block *out);

static void parse_block(parser *in, sn_block *out) {
    skip_line_end(in);
    sn_place opened = in->at->place;
    expect(in, "{");
    if (descend(in)) parse_statements(in, out);
    in->depth--;
    close_bracket(in, "}", opened);
}

static void check_parameters(parser *in, const sn_expression_list *parameters) {
    for (int i = 0; i < parameters->count; i++)
        if (!parameters->items[i]->label && parameters->items[i]->kind != SN_EXPRESSION_NAME)
            refuse(in, parameters->items[i]->place, SN_ERR_INPUT, "a parameter is a name, or `name: default`");
}

static const sn_statement *parse_statement(parser *in);

static void parse_if(parser *in, sn_statement *out) {
    out->kind = SN_STATEMENT_IF;
    out->value = parse_expression(in, OR);
    parse_block(in, &out->body);
    if (!accept_on_any_line(in, "else")) return;
    if (!is_sign(in->at, "if")) {
        parse_block(in, &out->otherwise);
    } else if (descend(in)) {
        const sn_statement *next = parse_statement(in);
        SN_PUSH(in->arena, out->otherwise, next);
        in->depth--;
    }
}

static void parse_declaration(parser *in, sn_statement *out) {
    out->kind = SN_STATEMENT_DECLARE;
    out->word = in->at++->text;
    out->target = parse_selectors(in, parse_atom(in), false);
    sn_place opened = in->at->place;
    if (accept(in, "(")) parse_arguments(in, &out->arguments, opened);
    if (sn_text_equal(out->word, "part") && out->target->kind == SN_EXPRESSION_NAME) {
        *out = (sn_statement){SN_STATEMENT_PART, out->place, out->target->text, .arguments = out->arguments};
        check_parameters(in, &out->arguments);
        parse_block(in, &out->body);
    } else if (accept(in, "=")) {
        out->value = parse_expression(in, OR);
    } else if (is_sign(in->at, "{") || (in->at->kind == SN_TOKEN_LINE_END && is_sign(in->at + 1, "{"))) {
        parse_block(in, &out->body);
    }
}

static void parse_definition(parser *in, sn_statement *out) {
    out->target = parse_operand(in);
    expect(in, "=");
    out->value = parse_expression(in, OR);
    if (out->target->kind != SN_EXPRESSION_CALL || out->target->subject) return;
    *out = (sn_statement){SN_STATEMENT_FUNCTION, out->place, out->target->text, NULL, out->value, out->target->items};
    check_parameters(in, &out->arguments);
}

static const sn_statement *parse_statement(parser *in) {
    sn_statement *out = SN_NEW(in->arena, sn_statement);
    out->place = in->at->place;
    if (accept(in, "if")) {
        parse_if(in, out);
    } else if (accept(in, "for")) {
        out->kind = SN_STATEMENT_FOR;
        out->word = expect_word(in);
        expect(in, "in");
        out->value = parse_expression(in, OR);
        parse_block(in, &out->body);
    } else if (in->at->kind != SN_TOKEN_WORD) {
        refuse_token(in, "a name, or a word such as control or joint");
    } else if (sn_text_equal(in->at->text, "use") && in->at[1].kind == SN_TOKEN_TEXT) {
        *out = (sn_statement){SN_STATEMENT_USE, out->place, in->at[1].text};
        in->at += 2;
    } else if (in->at[1].kind == SN_TOKEN_WORD || in->at[1].kind == SN_TOKEN_NUMBER) {
        parse_declaration(in, out);
    } else {
        parse_definition(in, out);
    }
    return out;
}

static void parse_statements(parser *in, sn_block *out) {
    for (skip_line_end(in); in->at->kind != SN_TOKEN_FILE_END && !is_sign(in->at, "}"); skip_line_end(in)) {
        const sn_statement *statement = parse_statement(in);
        SN_PUSH(in->arena, *out, statement);
        if (in->at->kind < SN_TOKEN_LINE_END && !is_sign(in->at, "}")) refuse_token(in, "the line to end");
    }
}

bool sn_rig_parse(sn_arena *arena, const sn_rig_file *file, sn_bytes text, sn_block *out, sn_error *err) {
    parser in = {arena, sn_rig_tokens(arena, file, text, err), .err = err};
    if (!in.at) return false;
    *out = (sn_block){0};
    parse_statements(&in, out);
    if (in.at->kind != SN_TOKEN_FILE_END) refuse(&in, in.at->place, SN_ERR_INPUT, "this } closes nothing");
    return !in.has_failed;
}
