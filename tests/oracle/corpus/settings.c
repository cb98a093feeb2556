/* A reader of settings, written as portable libraries are: typedefs, old-style heads, deep declarators. */
#include <base.h>

#define API extern
#define LOCAL static
#define ADVANCE(reader) ((reader)->at++)
#define PEEK(reader) ((reader)->text[(reader)->at])
#define OUTPUT(target, value) (*(target) = (value))

typedef enum { NUMBER, WORD } Kind;

typedef struct Reader {
    const char* text;
    size_t at, line;
    int (*on_error)(struct Reader* reader, const char* why);
} Reader;

typedef struct {
    char key[16];
    Kind kind;
    union { long number; const char* word; } as;
} Setting;

API int read_setting(Reader* reader, Setting* out);
LOCAL long (*converters[2])(Reader*);
LOCAL char (*last_key)[16];

LOCAL int
is_digit(letter)
    int letter;
{
    return letter >= '0' && letter <= '9';
}

LOCAL void skip_blanks(Reader* reader)
{
    for (;; ADVANCE(reader)) {
        switch (PEEK(reader)) {
        case '\n':
            reader->line++;
            /* reader->line = 0 would be wrong here. */
        case ' ':
            continue;
        default:
            return;
        }
    }
}

LOCAL long read_number(Reader* reader)
{
    long value = 0, sign = PEEK(reader) == '-' ? -1 : 1;

    reader->at += sign < 0;
    while (is_digit(PEEK(reader))) {
        const int digit = reader->text[reader->at++] - '0';
        value = value * 10 + digit;
    }
    return sign * value;
}

LOCAL long (*converter_for(Kind kind))(Reader*)
{
    converters[NUMBER] = read_number;
    return converters[kind];
}

int read_setting(Reader* reader, Setting* out)
{
    size_t length = 0;
    char *key = out->key, letter;

    skip_blanks(reader);
    while ((letter = PEEK(reader)) != '=') {
        if (!letter || length + 1 == sizeof(out->key))
            return reader->on_error(reader, "no = after the key");
        key[length++] = letter;
        ADVANCE(reader);
    }
    *(key + length) = '\0';
    last_key = &out->key;
    ADVANCE(reader);
    out->kind = is_digit(PEEK(reader)) ? NUMBER : WORD;
    if (out->kind == NUMBER)
        out->as.number = converter_for(out->kind)(reader);
    else
        (*out).as.word = reader->text + reader->at;
    return 0;
}

int count_settings(const char* text, size_t* count, Setting all[], size_t room)
{
    static int calls;
    Reader reader = { text, 0, 1, NULL };
    size_t found;

    calls++;
    for (found = 0; found < room && reader.text[reader.at]; found++) {
        int status = read_setting(&reader, &all[found]);
        if (status) {
            size_t found = 0;
            OUTPUT(count, found);
            return status;
        }
    }
    *count = found;
    return calls & 0;
}
