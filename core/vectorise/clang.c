/* Puts clang's command lines together, and runs several at once. */
#include "vectorise/clang.h"

#include <fcntl.h>
#include <llvm/Config/llvm-config.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/child.h"

#define PRELUDE "hexworld-prelude.h"
#define TEXT_OF(number) #number
#define EXPANDED(number) TEXT_OF(number)

typedef struct run {
    hex_texts words;
    char *log;
    hex_child child; /* its id is 0 if it did not start */
} run;

static void add(run *clang, const char *word) { hex_texts_add(&clang->words, hex_copy_text(word)); }

static void add_words(run *clang, const char *words) {
    for (size_t size = 0; *words; words += size + (words[size] == ' ')) {
        size = strcspn(words, " ");
        hex_texts_add(&clang->words, hex_format("%.*s", (int)size, words));
    }
}

/* It would take a word that starts with '-' for a flag, and one with '@' for a file of flags. */
static void add_path(run *clang, const char *path) {
    hex_texts_add(&clang->words, hex_format("%s%s", path[0] == '-' || path[0] == '@' ? "./" : "", path));
}

/* LLVM reads no bitcode of a later release, so the clang of its own comes first. */
static void start(run *clang, const char *output, const char *folder) {
    static int serial;
    add(clang, "-o");
    add_path(clang, output);
    clang->log = hex_format("%s/%d.log", folder, serial++);
    char **arguments = hex_new(clang->words.count + 2, sizeof *arguments);
    memcpy(arguments + 1, clang->words.items, clang->words.count * sizeof *arguments);
    const int log = open(clang->log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    /* It joins the job, so that whoever ends the vectoriser's group ends it too. */
    hex_child_options options = {.arguments = arguments, .redirects = {{log, STDERR_FILENO}}, .joins_job = true};
    static char names[][16] = {"clang-" EXPANDED(LLVM_VERSION_MAJOR), "clang"};
    for (size_t i = 0; i < HEX_COUNT(names) && !clang->child.id; i++) {
        options.program = arguments[0] = names[i];
        hex_child_start(&clang->child, &options);
    }
    if (log >= 0) close(log);
    free(arguments);
}

static void read_first_error(const char *log, hex_error *error) {
    char line[512] = "";
    bool found = false;
    FILE *file = fopen(log, "re");
    while (file && !found && fgets(line, sizeof line, file)) found = strstr(line, "error");
    if (file) fclose(file);
    hex_error_set(error, "clang failed%s%.*s", found ? ": " : "", found ? (int)strcspn(line, "\n") : 0, line);
}

static bool finish(run *clang, hex_error *error) {
    const bool started = clang->child.id != 0;
    const int status = started && hex_child_wait(&clang->child, INFINITY, NULL) ? clang->child.status : -1;
    if (!started)
        hex_error_set(error, "there is no clang on the PATH");
    else if (status != 0)
        read_first_error(clang->log, error);
    hex_texts_finish(&clang->words);
    free(clang->log);
    return status == 0;
}

/* `execute` comes from another compiler, so a source that asks which reads it could mean two things.
 * This header makes that an error outside the system's headers. */
static void write_prelude(const char *folder) {
    static const char *const macros[] = {"__clang__",    "__clang_major__", "__llvm__",
                                         "__OPTIMIZE__", "__VERSION__",     "HEX_GNUC_"};
    char *path = hex_format("%s/" PRELUDE, folder);
    FILE *file = fopen(path, "we");
    /* Whether __GNUC__ is defined may be asked, but not its value. */
    if (file) fputs("#define __OPTIMIZE__ 1\n#undef __GNUC__\n#define __GNUC__ HEX_GNUC_\n#define HEX_GNUC_ 4\n", file);
    for (size_t i = 0; file && i < HEX_COUNT(macros); i++)
        fprintf(file, "#pragma clang deprecated(%s, \"a rule that asks for the compiler gets no kernel\")\n",
                macros[i]);
    if (file) fclose(file);
    free(path);
}

/* Warnings are the other compiler's business, and a standard is for one language. */
static bool applies(const char *flag, bool is_c) {
    if (strcmp(flag, "-w") == 0 || (strncmp(flag, "-W", 2) == 0 && strncmp(flag, "-Wp,", 4) != 0)) return false;
    return strncmp(flag, "-std=", 5) != 0 || is_c == !strstr(flag, "++");
}

bool hex_read_sources(char *const *sources, int count, char *const *flags, const char *folder, hex_texts *bitcode,
                      hex_error *error) {
    write_prelude(folder);
    for (int i = 0; i < count; i++) {
        run clang = {0};
        const char *ending = strrchr(sources[i], '.');
        const bool is_c = ending && strcmp(ending, ".c") == 0;
        if (!is_c) add(&clang, "-std=gnu++2a");
        for (char *const *flag = flags; *flag; flag++)
            if (applies(*flag, is_c)) add(&clang, *flag);
        add_words(&clang, "-c -emit-llvm -O0 -Xclang -disable-llvm-passes -gline-tables-only -fno-discard-value-names");
        add_words(&clang, "-fwrapv -ffp-contract=off -fno-sanitize=all -DHEX_VECTORISING_");
        add_words(&clang, "-Wno-everything -Werror=deprecated-pragma -Qunused-arguments -include " PRELUDE " -isystem");
        add_path(&clang, folder); /* so that -MMD does not list it */
        add_path(&clang, sources[i]);
        hex_texts_add(bitcode, hex_format("%s/%d.bc", folder, i));
        start(&clang, bitcode->items[i], folder);
        if (!finish(&clang, error)) return false;
    }
    return true;
}

unsigned hex_variants_for(const char *triple) {
    if (strncmp(triple, "x86_64", strlen("x86_64")) == 0) return 6;
    return strncmp(triple, "aarch64", strlen("aarch64")) == 0;
}

/* The first object has the list, and any portable kernels. The others' flags are those of tick/vector. */
bool hex_compile_kernels(const char *source, const char *triple, unsigned variants, const char *folder,
                         const char *output, hex_error *error) {
    const char *const flags[] = {variants & 1 ? "-DEXPORTS -DVARIANT=0" : "-DEXPORTS -O1 -fno-unroll-loops",
                                 "-DVARIANT=1 -mavx2 -mbmi -mbmi2 -mpopcnt -mlzcnt",
                                 "-DVARIANT=2 -mavx2 -mbmi -mbmi2 -mpopcnt -mlzcnt -mavx512f -mavx512bw -mavx512vl"};
    run parts[HEX_COUNT(flags)] = {0}, link = {0};
    const size_t count = variants > 1 ? HEX_COUNT(flags) : 1;
    for (size_t i = 0; i < count; i++) {
        if (i && !(variants >> i & 1)) continue;
        char *object = count > 1 ? hex_format("%s/%zu.o", folder, i) : hex_copy_text(output);
        add_words(&parts[i],
                  "-c -O2 -fPIC -fwrapv -fno-strict-aliasing -ffreestanding -fno-vectorize -fno-slp-vectorize");
        add_words(&parts[i], "-fbracket-depth=4096 -fno-addrsig -w");
        add_words(&parts[i], flags[i]);
        hex_texts_add(&parts[i].words, hex_format("--target=%s", triple));
        add_path(&parts[i], source);
        start(&parts[i], object, folder);
        add_path(&link, object);
        free(object);
    }
    bool made = true;
    for (size_t i = 0; i < count; i++) made &= !parts[i].log || finish(&parts[i], error);
    if (!made || count == 1) {
        hex_texts_finish(&link.words);
        return made;
    }
    add_words(&link, "-r -nostdlib");
    hex_texts_add(&link.words, hex_format("--target=%s", triple));
    start(&link, output, folder);
    return finish(&link, error);
}
