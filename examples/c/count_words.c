/* C calls Ruby:
 *
 *   solder build --emit obj words.rb
 *   arm-linux-gnueabihf-gcc count_words.c words.o -o count_words
 *   qemu-arm -L /usr/arm-linux-gnueabihf count_words
 */
#include <stdio.h>

#include "words.h"

static const solder_error *report(const char *text) {
    const solder_error *error;
    solder_object tally = SOLDER_NIL, word = SOLDER_NIL;
    const char *bytes;
    size_t length;
    int count;

    if (!(error = words_tally(text, &tally)) && !(error = words_send(tally, "commonest", 0, NULL, &word)) &&
        !(error = words_bytes(word, &bytes, &length)) && !(error = words_count(tally, bytes, &count)))
        printf("\"%.*s\" comes %d times\n", (int)length, bytes, count);
    words_release(word);
    words_release(tally);
    return error;
}

int main(void) {
    const char *texts[] = {"The cat saw the dog, and the dog ran.", "..."};
    for (int index = 0; index < 2; index++) {
        const solder_error *error = report(texts[index]);
        if (error) printf("%s: %s\n", error->class_name, error->message);
    }
    return 0;
}
