/* replay PACK CALLS prints each call's answer. With a third argument it prints each one's word,
 * nanoseconds, and the bytes then in use. It fails if a live call allocates, or any byte is left.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "replayer.h"

static int fail(const char *message, const char *line) {
    fprintf(stderr, "%s: %.60s\n", message, line);
    return 1;
}

static int play(replayer *own, char *calls, const counter *counts, bool is_timed) {
    for (char *line = strtok(calls, "\r\n"); line; line = strtok(NULL, "\r\n")) {
        int64_t blocks = counts->blocks;
        if (replay_line(own, line)) {
            return fail(own->error.message, line);
        }
        if (own->is_live && counts->blocks != blocks) {
            return fail("a live call allocated", line);
        }
        if (is_timed) {
            int letters = (int)strcspn(line, " ");
            const char *word = !strncmp(line, "path -1", 7) ? "predict" : line;
            printf("%.*s %.0f %.0f", word == line ? letters : 7, word, own->nanoseconds,
                   (double)counts->bytes);
        }
        for (int at = 0; !is_timed && at < own->answer_count; at++) {
            printf("%.17g ", own->answer[at]);
        }
        putchar('\n');
    }
    return 0;
}

int main(int count, char **arguments) {
    if (count < 3) {
        return fail("usage", "replay PACK CALLS [time]");
    }
    static replayer own;
    size_t size = 0, text_size = 0;
    char *pack = read_file(arguments[1], &size), *calls = read_file(arguments[2], &text_size);
    counter counts = {0};
    pp_allocator allocator = counting_allocator(&counts);
    pp_model *model = NULL;
    double began = nanoseconds_now();
    pp_status status = pp_model_open(pack, size, &allocator, &model, &own.error);
    if (count > 3) {
        printf("open %.0f %.0f\n", nanoseconds_now() - began, (double)counts.bytes);
    }
    own.model = model;
    int failed = status ? fail(own.error.message, "open") : play(&own, calls, &counts, count > 3);
    replay_end(&own);
    pp_model_destroy(model);
    free(pack);
    free(calls);
    return failed || (counts.bytes && fail("memory was not given back", arguments[1]));
}
