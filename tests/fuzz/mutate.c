/* Stands in for libFuzzer in the builds that the tests have anyway: PROGRAM COUNT DICTIONARY SEED...
 * It runs each seed, and then COUNT mutants of them, the same ones each time. The last is left in `last-input`. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/mix.h"
#include "target.h"

typedef HEX_ARRAY(hex_bytes) pieces;

static size_t draw(size_t bound) {
    static uint64_t draws;
    return bound ? hex_mix(0, ++draws) % bound : 0;
}

static hex_bytes read_whole(const char *path) {
    hex_bytes bytes = {0};
    FILE *file = fopen(path, "rb");
    FUZZ_REQUIRE(file && HEX_RESERVE(bytes, 1));
    for (int byte = 0; (byte = getc(file)) != EOF;) *HEX_PUSH(bytes) = (unsigned char)byte;
    fclose(file);
    return bytes;
}

/* Each word is in quotes, with \xHH, \" and \\ for escapes. */
static pieces read_words(const char *path) {
    hex_bytes text = read_whole(path);
    *HEX_PUSH(text) = 0;
    pieces words = {0};
    for (char *at = (char *)text.items; (at = strchr(at, '"')); at++) {
        hex_bytes word = {0};
        for (at++; *at != '"'; at++) {
            FUZZ_REQUIRE(*at);
            const bool is_number = *at == '\\' && *++at == 'x';
            *HEX_PUSH(word) = (unsigned char)(is_number ? strtol((char[]){at[1], at[2], 0}, NULL, 16) : *at);
            at += is_number ? 2 : 0;
        }
        *HEX_PUSH(words) = word;
    }
    free(text.items);
    return words;
}

/* Puts a word, a part of a seed, a byte or nothing in the place of some bytes. */
static void mutate(hex_bytes *input, const pieces *words, const pieces *seeds) {
    const hex_bytes *word = &words->items[draw(words->count)], *other = &seeds->items[draw(seeds->count)];
    const size_t at = draw(input->count + 1), from = draw(other->count), kind = draw(4);
    hex_bytes mutant = {0};
    HEX_RESERVE(mutant, 1);
    hex_bytes_add(&mutant, input->items, at);
    if (kind == 0) hex_bytes_add(&mutant, word->items, word->count);
    if (kind == 1) hex_bytes_add(&mutant, other->items + from, draw(other->count - from));
    if (kind == 2) *HEX_PUSH(mutant) = (unsigned char)draw(256);
    const size_t wanted = draw(2) ? mutant.count : at + draw(8), resume = HEX_MIN(wanted, input->count);
    hex_bytes_add(&mutant, input->items + resume, input->count - resume);
    free(input->items);
    *input = mutant;
}

/* The copy is exact, so that a read past its end is caught. */
static void run(const hex_bytes *input) {
    const int file = open("last-input", O_WRONLY | O_CREAT | O_CLOEXEC, 0666); /* O_TRUNC would wait for the disk */
    FUZZ_REQUIRE(write(file, input->items, input->count) == (ssize_t)input->count);
    FUZZ_REQUIRE(ftruncate(file, (off_t)input->count) == 0 && close(file) == 0);
    uint8_t *copy = hex_copy(input->items, input->count);
    LLVMFuzzerTestOneInput(copy, input->count);
    free(copy);
}

static void finish(pieces *all) {
    for (size_t i = 0; i < all->count; i++) free(all->items[i].items);
    free(all->items);
}

int main(int count, char **arguments) {
    FUZZ_REQUIRE(count > 3 && "there is a count, a dictionary and a seed");
    const long mutants = strtol(arguments[1], NULL, 10);
    pieces words = read_words(arguments[2]), seeds = {0};
    FUZZ_REQUIRE(words.count);
    for (int i = 3; i < count; i++) {
        const hex_bytes seed = read_whole(arguments[i]);
        run(&seed);
        *HEX_PUSH(seeds) = seed;
    }
    for (long i = 0; i < mutants; i++) {
        const hex_bytes *seed = &seeds.items[draw(seeds.count)];
        hex_bytes input = {hex_copy(seed->items, seed->count), seed->count, seed->count};
        for (size_t left = 1 + draw(3); left; left--) mutate(&input, &words, &seeds);
        run(&input);
        free(input.items);
    }
    printf("%zu seeds, %ld mutants\n", seeds.count, mutants);
    finish(&words);
    finish(&seeds);
    return 0;
}
