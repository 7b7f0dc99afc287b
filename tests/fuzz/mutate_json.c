/* Works on the text, which is several times faster than a tree, and takes any bytes. */
#include "fuzz/mutate.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_VALUES = 2048,
    DEEPEST = 32,
    LONGEST_PART = 1024
};

/* A member of an object or an item of an array, whose `key` is then its `begin`. */
typedef struct Value {
    uint32_t key, begin, end;
} Value;

typedef struct Outline {
    Bytes text;
    size_t count;
    Value values[MOST_VALUES];
} Outline;

static const char *const NUMBERS[] = {
    "0",          "1",          "2",          "3",      "4",     "5",     "6",      "-1",    "-0",
    "0.5",        "0.999999",   "31",         "32",     "180",   "255",   "256",    "1023",  "5120",
    "5121",       "5122",       "5123",       "5124",   "5125",  "5126",  "32768",  "65535", "16777217",
    "2147483647", "4294967295", "4294967296", "9.1e15", "1e6",   "1e13",  "1e19",   "1e30",  "3.4e38",
    "-3.4e38",    "1e300",      "1e-6",       "1e-20",  "1e-38", "1e-44", "1e-160", "1e-320"};
static const char *const OTHERS[] = {"null", "true", "false",  "0",   "\"\"", "\"%s%n\"",
                                     "[]",   "{}",   "[null]", "[0]", "[{}]"};

static uint32_t scalar_end(Bytes text, uint32_t at) {
    if (text.data[at] != '"') {
        while (at < text.size && !strchr(",:]}", text.data[at]))
            at++;
        return at;
    }
    for (at++; at < text.size && text.data[at] != '"'; at++)
        at += text.data[at] == '\\' && at + 1 < text.size;
    return at + (at < text.size);
}

static void outline_text(Bytes text, Outline *outline) {
    Value *open[DEEPEST];
    size_t depth = 0;
    uint32_t key = 0;
    outline->text = text;
    outline->count = 0;
    for (uint32_t at = 0; at < text.size && outline->count < MOST_VALUES && depth < DEEPEST; at++) {
        uint8_t c = text.data[at];
        if ((c == ']' || c == '}') && depth)
            open[--depth]->end = at + 1;
        if (c <= ' ' || strchr(",:]}", c))
            continue;
        bool opens = c == '[' || c == '{';
        uint32_t end = opens ? at + 1 : scalar_end(text, at);
        if (!opens && end < text.size && text.data[end] == ':') {
            key = at;
        } else {
            outline->values[outline->count++] = (Value){key ? key : at, at, end};
            key = 0;
        }
        if (opens)
            open[depth++] = &outline->values[outline->count - 1];
        at = end - 1;
    }
}

/* The next value from a random place that begins with one of the `starts`, or failing that any. */
static Value pick_value(Mutation *mutation, const Outline *outline, const char *starts) {
    size_t first = mutation_pick(mutation, outline->count);
    for (size_t i = 0; starts && i < outline->count; i++) {
        Value value = outline->values[(first + i) % outline->count];
        if (strchr(starts, outline->text.data[value.begin]))
            return value;
    }
    return outline->values[first];
}

static void set_value(Mutation *mutation, Value value, const char *text) {
    mutation_replace(mutation, value.begin, value.end, text, strlen(text));
}

static void nudge_number(Mutation *mutation, Value value) {
    static const double FACTORS[] = {-1, 0.1, 0.5, 0.9, 1.1, 2, 10, 1e3, 1e-3}, STEPS[] = {-4, -2, -1, 1, 2, 4};
    char text[32];
    snprintf(text, sizeof text, "%.*s", (int)(value.end - value.begin), mutation->data + value.begin);
    double number = strtod(text, NULL);
    snprintf(text, sizeof text, "%.10g",
             mutation_pick(mutation, 2) ? number + MUTATION_PICK(mutation, STEPS)
                                        : number * MUTATION_PICK(mutation, FACTORS));
    set_value(mutation, value, text);
}

static void drop_value(Mutation *mutation, Value value) {
    bool comma_after = value.end < mutation->size && mutation->data[value.end] == ',';
    size_t before = value.key;
    while (before > 0 && isspace(mutation->data[before - 1]))
        before--;
    bool comma_before = !comma_after && before > 0 && mutation->data[before - 1] == ',';
    mutation_replace(mutation, before - comma_before, value.end + comma_after, "", 0);
}

static void copy_part(Mutation *mutation, size_t begin, size_t end, const char *prefix, Bytes text, size_t from,
                      size_t to) {
    char part[LONGEST_PART];
    int size = snprintf(part, sizeof part, "%s%.*s", prefix, (int)(to - from), text.data + from);
    if (size < LONGEST_PART)
        mutation_replace(mutation, begin, end, part, (size_t)size);
}

static bool same_key(const Outline *a, Value first, const Outline *b, Value second) {
    return first.begin - first.key == second.begin - second.key &&
           memcmp(a->text.data + first.key, b->text.data + second.key, first.begin - first.key) == 0;
}

/* A value that has the same key in both files shows where the member after it would mean something. */
static void graft(Mutation *mutation, const Outline *own, const Outline *donor) {
    Value place = pick_value(mutation, own, NULL);
    size_t first = mutation_pick(mutation, donor->count), twin = first;
    for (size_t i = 0; i < donor->count && !same_key(own, place, donor, donor->values[twin]); i++)
        twin = (first + i) % donor->count;
    Value part = donor->values[twin];
    if (mutation_pick(mutation, 2)) {
        copy_part(mutation, place.begin, place.end, "", donor->text, part.begin, part.end);
        return;
    }
    while (twin + 1 < donor->count && donor->values[twin].key < part.end)
        twin++;
    part = donor->values[twin];
    if ((part.key == part.begin) == (place.key == place.begin))
        copy_part(mutation, place.end, place.end, ",", donor->text, part.key, part.end);
}

static void change_string(Mutation *mutation, const Outline *own) {
    Value value = pick_value(mutation, own, "\""), other = pick_value(mutation, own, "\"");
    uint8_t text[LONGEST_PART];
    size_t size = value.end - value.begin;
    if (!mutation->blind || size < 3 || size > sizeof text || mutation_pick(mutation, 2)) {
        copy_part(mutation, value.begin, value.end, "", own->text, other.begin, other.end);
        return;
    }
    memcpy(text, mutation->data + value.begin + 1, size - 2);
    mutation_replace(mutation, value.begin + 1, value.end - 1, text, mutation->blind(text, size - 2, sizeof text));
}

void mutate_json(Mutation *mutation) {
    static Outline own, donor;
    static const char DIGITS[] = "-0123456789";
    outline_text((Bytes){mutation->data, mutation->size}, &own);
    outline_text(mutation->donor, &donor);
    size_t choice = mutation_pick(mutation, 16);
    if (!own.count || choice == 0) {
        mutate_bytes(mutation);
        return;
    }
    Value any = pick_value(mutation, &own, NULL);
    if (donor.count && choice <= 4)
        graft(mutation, &own, &donor);
    else if (choice <= 7)
        set_value(mutation, pick_value(mutation, &own, DIGITS), MUTATION_PICK(mutation, NUMBERS));
    else if (choice <= 11)
        nudge_number(mutation, pick_value(mutation, &own, DIGITS));
    else if (choice == 12)
        set_value(mutation, any, MUTATION_PICK(mutation, OTHERS));
    else if (choice == 13)
        drop_value(mutation, any);
    else if (choice == 14)
        copy_part(mutation, any.end, any.end, ",", own.text, any.key, any.end);
    else
        change_string(mutation, &own);
}
