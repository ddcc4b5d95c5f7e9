#include "base/number.h"

#include "base/text.h"

#include <assert.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The C library is used only on text without a decimal point, which is the one thing that a locale changes. */

enum {
    LARGEST_EXACT_POWER = 22, /* of ten, in a double */
    DIGITS_IN_UINT64 = 19,
    DECIDING_DIGITS = 768, /* no tie between two doubles has more */
    EXPONENT_CAP = 1 << 30,
    MOST_DECIMALS = 9,
    MOST_LEADING_ZEROS = 5, /* after the point, before an exponent is used */
    NUMBER_TEXT_SIZE = 40,
    LONGEST_SHORT_DECIMAL = 20, /* bytes that parse_short_decimal may look at */
};

static const double powers_of_ten[LARGEST_EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                              1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                              1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* digits * 10^exponent */
typedef struct decimal {
    uint64_t digits;
    int64_t exponent;
} decimal;

static bool is_exact_power(int64_t exponent) {
    return exponent >= -LARGEST_EXACT_POWER && exponent <= LARGEST_EXACT_POWER;
}

static double times_exact_power(double value, int64_t exponent) {
    return exponent < 0 ? value / powers_of_ten[-exponent] : value * powers_of_ten[exponent];
}

static double decimal_value(decimal number) {
    /* One operation on two exact operands rounds correctly. */
    if (number.digits <= (uint64_t)1 << DBL_MANT_DIG && is_exact_power(number.exponent))
        return times_exact_power((double)(int64_t)number.digits, number.exponent);
    char text[NUMBER_TEXT_SIZE * 2];
    snprintf(text, sizeof text, "%" PRIu64 "e%" PRId64, number.digits, number.exponent);
    return strtod(text, NULL);
}

/* As decimal_value, for any number of digits. A point among them is skipped. */
static double long_decimal_value(const char *digit, const char *end, int64_t exponent) {
    char text[DECIDING_DIGITS + NUMBER_TEXT_SIZE];
    size_t length = 0;
    bool dropped_some = false;
    for (; digit < end; digit++) {
        if (*digit == '.' || (*digit == '0' && length == 0)) continue;
        if (length < DECIDING_DIGITS) {
            text[length++] = *digit;
        } else {
            dropped_some |= *digit != '0';
            exponent++;
        }
    }
    snprintf(text + length, sizeof text - length, "%de%" PRId64, dropped_some, exponent - 1);
    return strtod(text, NULL);
}

static const char *read_sign(const char *text, const char *end, bool *negative) {
    *negative = text < end && *text == '-';
    return text < end && (*text == '-' || *text == '+') ? text + 1 : text;
}

/* Wraps past DIGITS_IN_UINT64 digits. */
static const char *read_digits(const char *text, const char *end, uint64_t *digits) {
    uint64_t value = *digits;
    for (; text < end && sn_ascii_is_digit(*text); text++)
        value = value * 10 + (uint64_t)(*text - '0');
    *digits = value;
    return text;
}

/* Adds the exponent at `text`, if there is one, and returns where it stops. */
static const char *read_exponent(const char *text, const char *end, int64_t *exponent) {
    if (text == end || sn_ascii_lower(*text) != 'e') return text;
    bool negative;
    const char *first = read_sign(text + 1, end, &negative), *digit = first;
    int64_t size = 0;
    for (; digit < end && sn_ascii_is_digit(*digit); digit++)
        if (size < EXPONENT_CAP) size = size * 10 + (*digit - '0');
    *exponent += negative ? -size : size;
    return digit == first ? text : digit;
}

#define EACH_BYTE(value) (0x0101010101010101U * (value))

/* Up to the first byte whose top bit is set; 8 if none is. */
static inline unsigned bytes_before_mark(uint64_t marks) {
#ifdef __GNUC__
    return marks ? (unsigned)__builtin_ctzll(marks) / 8 : 8;
#else
    uint64_t before = ((marks & (0 - marks)) - 1) >> 7 & EACH_BYTE((uint64_t)1);
    return (unsigned)(before * EACH_BYTE((uint64_t)1) >> 56);
#endif
}

/* Reads up to eight digits at once, as the bytes of one little-endian word, and returns their count. */
static inline unsigned read_digit_word(const char *text, uint64_t *value) {
    uint64_t word;
    memcpy(&word, text, sizeof word);
    word ^= EACH_BYTE((uint64_t)'0');
    /* A byte over 9 gets its top bit set. What it may carry reaches only the bytes after it. */
    uint64_t others = (word | (word + EACH_BYTE((uint64_t)0x76))) & EACH_BYTE((uint64_t)0x80);
    unsigned count = bytes_before_mark(others), half_shift = 4 * (8 - count);
    word = word << half_shift << half_shift;
    /* Neighbours join into twos, fours and the eight. */
    word = (word * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FFU;
    word = (word * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFFU;
    *value = word * ((uint64_t)10000 << 32 | 1) >> 32;
    return count;
}

/* The form that fills motion files, such as -12.345678, with no branch on its sign or length. NULL for any other. */
static inline const char *parse_short_decimal(const char *text, const char *end, double *out) {
    static const double signs[] = {1, -1};
    if (end - text < LONGEST_SHORT_DECIMAL) return NULL;
    bool negative = *text == '-';
    uint64_t whole, fraction;
    unsigned whole_count = read_digit_word(text + negative, &whole);
    const char *point = text + negative + whole_count;
    if (*point != '.' || whole_count == 0 || whole_count == 8) return NULL;
    unsigned decimals = read_digit_word(point + 1, &fraction);
    const char *stop = point + 1 + decimals;
    if (*stop >= '0') return NULL; /* it may go on, with digits or an exponent */
    /* Fifteen digits are exact, so only the division rounds. */
    double power = powers_of_ten[decimals];
    *out = ((double)(int64_t)whole * power + (double)(int64_t)fraction) / power * signs[negative];
    return stop;
}

static const char *parse_any_decimal(const char *text, const char *end, double *out) {
    bool negative;
    decimal number = {0};
    const char *first = read_sign(text, end, &negative);
    const char *last = read_digits(first, end, &number.digits);
    int64_t digit_count = last - first;
    if (last < end && *last == '.') {
        const char *fraction = last + 1;
        last = read_digits(fraction, end, &number.digits);
        digit_count += last - fraction;
        number.exponent = fraction - last;
    }
    if (digit_count == 0) return NULL;
    const char *stop = read_exponent(last, end, &number.exponent);
    double size =
        digit_count <= DIGITS_IN_UINT64 ? decimal_value(number) : long_decimal_value(first, last, number.exponent);
    if (size > DBL_MAX) return NULL;
    *out = negative ? -size : size;
    return stop;
}

const char *sn_parse_double(const char *text, const char *end, double *out) {
    const char *stop = parse_short_decimal(text, end, out);
    return stop ? stop : parse_any_decimal(text, end, out);
}

const char *sn_parse_int64(const char *text, const char *end, int64_t *out) {
    bool negative;
    const char *first = read_sign(text, end, &negative), *significant = first;
    while (significant < end && *significant == '0')
        significant++;
    uint64_t size = 0;
    const char *stop = read_digits(significant, end, &size);
    if (stop == first || stop - significant > DIGITS_IN_UINT64 || size > (uint64_t)INT64_MAX + negative) return NULL;
    *out = negative && size ? -(int64_t)(size - 1) - 1 : (int64_t)size;
    return stop;
}

/* Writes at least `width` digits backwards from `end`, and returns the first. */
static char *spell_digits(char *end, uint64_t value, int width) {
    char *first = end;
    for (; value || end - first < width; value /= 10)
        *--first = (char)('0' + value % 10);
    return first;
}

static void add_digits(sn_buffer *buffer, uint64_t value, int width) {
    char text[NUMBER_TEXT_SIZE], *end = text + sizeof text;
    const char *first = spell_digits(end, value, width);
    sn_buffer_add(buffer, first, (size_t)(end - first));
}

void sn_buffer_add_int(sn_buffer *buffer, int64_t value) {
    if (value < 0) sn_buffer_add_text(buffer, "-");
    add_digits(buffer, value < 0 ? 0 - (uint64_t)value : (uint64_t)value, 1);
}

/* `magnitude` is the power of ten of the first digit. */
static decimal round_to_digits(double size, int magnitude, int digit_count) {
    decimal number = {.exponent = magnitude - digit_count + 1};
    if (digit_count <= DBL_DIG && is_exact_power(number.exponent)) {
        number.digits = (uint64_t)llround(times_exact_power(size, -number.exponent));
        return number;
    }
    char text[NUMBER_TEXT_SIZE];
    snprintf(text, sizeof text, "%.*e", digit_count - 1, size);
    const char *letter = text;
    for (; *letter != 'e'; letter++)
        if (sn_ascii_is_digit(*letter)) number.digits = number.digits * 10 + (uint64_t)(*letter - '0');
    number.exponent = strtol(letter + 1, NULL, 10) - digit_count + 1;
    return number;
}

static bool reads_back(decimal number, double size, bool is_float) {
    double value = decimal_value(number);
    return is_float ? value < 0x1.ffffffp127 && (float)value == size : value == size;
}

/* Every decimal of up to DBL_DIG digits survives a trip through a normal double, so rounding to that many finds any
 * shorter form too, padded with zeros. Likewise for floats. */
static decimal shortest_decimal(double size, bool is_float) {
    bool is_normal = size >= (is_float ? FLT_MIN : DBL_MIN);
    int safe_digits = is_float ? FLT_DIG : DBL_DIG, enough_digits = is_float ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    int magnitude = (int)floor(log10(size)), digit_count = is_normal ? safe_digits : 1;
    decimal number = round_to_digits(size, magnitude, digit_count);
    while (digit_count < enough_digits && !reads_back(number, size, is_float))
        number = round_to_digits(size, magnitude, ++digit_count);
    for (; number.digits % 10 == 0; number.digits /= 10)
        number.exponent++;
    return number;
}

static void add_with_point(sn_buffer *buffer, const char *digits, int64_t count, int64_t before_point) {
    sn_buffer_add(buffer, digits, (size_t)before_point);
    if (before_point == count) return;
    sn_buffer_add_text(buffer, ".");
    sn_buffer_add(buffer, digits + before_point, (size_t)(count - before_point));
}

static void add_decimal(sn_buffer *buffer, decimal number) {
    char text[NUMBER_TEXT_SIZE], *end = text + sizeof text;
    const char *digits = spell_digits(end, number.digits, 1);
    int64_t count = end - digits, before_point = count + number.exponent;
    if (before_point > DBL_DIG || before_point < -MOST_LEADING_ZEROS) {
        add_with_point(buffer, digits, count, 1);
        sn_buffer_add_text(buffer, "e");
        sn_buffer_add_int(buffer, before_point - 1);
    } else if (before_point <= 0) {
        sn_buffer_add_text(buffer, "0.");
        add_digits(buffer, number.digits, (int)-number.exponent);
    } else if (before_point < count) {
        add_with_point(buffer, digits, count, before_point);
    } else {
        sn_buffer_add(buffer, digits, (size_t)count);
        sn_buffer_repeat(buffer, '0', (size_t)number.exponent);
    }
}

static void add_shortest(sn_buffer *buffer, double value, bool is_float) {
    if (signbit(value) && !isnan(value)) sn_buffer_add_text(buffer, "-");
    if (isfinite(value) && value != 0)
        add_decimal(buffer, shortest_decimal(fabs(value), is_float));
    else
        sn_buffer_add_text(buffer, value == 0 ? "0" : isnan(value) ? "nan" : "inf");
}

void sn_buffer_add_double(sn_buffer *buffer, double value) {
    add_shortest(buffer, value, false);
}

void sn_buffer_add_float(sn_buffer *buffer, float value) {
    add_shortest(buffer, value, true);
}

void sn_buffer_add_fixed(sn_buffer *buffer, double value, int decimals) {
    assert(decimals >= 0 && decimals <= MOST_DECIMALS);
    if (!isfinite(value)) {
        sn_buffer_add_double(buffer, value);
        return;
    }
    double whole = floor(fabs(value)), fraction = round((fabs(value) - whole) * powers_of_ten[decimals]);
    if (fraction == powers_of_ten[decimals]) {
        whole++;
        fraction = 0;
    }
    if (value < 0 && (whole > 0 || fraction > 0)) sn_buffer_add_text(buffer, "-");
    if (whole < powers_of_ten[DIGITS_IN_UINT64])
        add_digits(buffer, (uint64_t)whole, 1);
    else
        sn_buffer_format(buffer, "%.0f", whole);
    if (decimals == 0) return;
    sn_buffer_add_text(buffer, ".");
    add_digits(buffer, (uint64_t)fraction, decimals);
}
