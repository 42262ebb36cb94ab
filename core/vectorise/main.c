/* hexworld-vectorise: generates the kernels of a plugin's rules from their C. `hexworld build` and the Meson build run
 * it. It is a program of its own so that nothing else needs LLVM. */
#include <errno.h>
#include <ftw.h>
#include <getopt.h>
#include <string.h>

#include "base/atomic_file.h"
#include "vectorise/clang.h"
#include "vectorise/generate/generate.h"

static const char usage[] =
    "Usage: hexworld-vectorise [OPTION]... -o OUT.o SOURCE... -- COMPILER-FLAG...\n"
    "Writes an object file with the kernels of a plugin's rules, to link into the plugin.\n\n"
    "  --explain        print the lines that stay scalar, and why\n"
    "  --simd LIST      on x86, which of scalar, avx2 and avx512 to have; default: the last two\n"
    "  --function NAME  take this function as the one rule, and export NAME_kernels\n"
    "  --source         write the generated C, and no object\n";

typedef struct request {
    const char *output, *function, *simd;
    bool explain, source;
    char **sources, **flags;
    int source_count;
} request;

static int by_place(const void *one, const void *other) {
    const hex_scalar_line *a = one, *b = other;
    const int file = strcmp(a->file, b->file);
    return file ? file : a->line != b->line ? (a->line > b->line) - (a->line < b->line) : strcmp(a->reason, b->reason);
}

static void explain(const hex_translated_rule *rule) {
    const hex_scalar_line *lines = rule->lines.items;
    printf("%s: %s\n", rule->title,
           !rule->lines.count ? "all of it runs as vector code"
           : rule->is_scalar  ? "it stays scalar, since every call gets to"
                              : "it runs as vector code, but for the calls that get to");
    if (rule->lines.count) qsort(rule->lines.items, rule->lines.count, sizeof *lines, by_place);
    for (size_t i = 0; i < rule->lines.count; i++)
        if (!i || by_place(&lines[i - 1], &lines[i]))
            printf("  %s:%u: %s\n", lines[i].file, lines[i].line, lines[i].reason);
}

static bool write_kernels(const request *asked, const hex_translated_rules *rules, const char *triple,
                          const char *folder, hex_error *error) {
    unsigned variants = hex_variants_for(triple);
    static const char *const names[] = {"scalar", "avx2", "avx512"};
    const bool chooses = asked->simd && variants > 1;
    for (unsigned i = 0; chooses && i < HEX_COUNT(names); i++)
        variants = strstr(asked->simd, names[i]) ? variants | 1U << i : variants & ~(1U << i);
    if (!variants) return hex_fail(error, "there are no kernels for %s", triple);
    char *path = asked->source ? hex_copy_text(asked->output) : hex_format("%s/kernels.c", folder);
    char *symbol = hex_format("%s_kernels", asked->function ? asked->function : "hexworld");
    hex_atomic_file draft;
    bool done = hex_atomic_file_open(&draft, path, error);
    if (done) hex_generate(draft.file, rules, symbol, variants);
    done = done && hex_atomic_file_finish(&draft, hex_atomic_file_close(&draft, false, error), error);
    done = done && (asked->source || hex_compile_kernels(path, triple, variants, folder, asked->output, error));
    free(symbol);
    free(path);
    return done;
}

static bool vectorise(const request *asked, const char *folder, hex_error *error) {
    hex_texts bitcode = {0};
    hex_ir ir = {0};
    hex_translated_rules rules = {0};
    const bool done = hex_read_sources(asked->sources, asked->source_count, asked->flags, folder, &bitcode, error) &&
                      hex_ir_init(&ir, &bitcode, error) && hex_translate(&ir, asked->function, &rules, error) &&
                      write_kernels(asked, &rules, LLVMGetTarget(ir.module), folder, error);
    for (size_t i = 0; done && asked->explain && i < rules.count; i++) explain(&rules.items[i]);
    hex_translated_rules_finish(&rules);
    hex_ir_finish(&ir);
    hex_texts_finish(&bitcode);
    return done;
}

static bool read_options(request *asked, int count, char **arguments) {
    static const struct option options[] = {{"explain", no_argument, NULL, 'e'},
                                            {"simd", required_argument, NULL, 'i'},
                                            {"function", required_argument, NULL, 'f'},
                                            {"source", no_argument, NULL, 's'},
                                            {0}};
    int own = 0;
    while (own < count && strcmp(arguments[own], "--") != 0) own++;
    for (int option = 0; (option = getopt_long(own, arguments, "o:", options, NULL)) != -1;) {
        if (option == '?') return false;
        if (option == 'o') asked->output = optarg;
        if (option == 'f') asked->function = optarg;
        asked->explain |= option == 'e';
        if (option == 'i') asked->simd = optarg;
        asked->source |= option == 's';
    }
    asked->sources = arguments + optind;
    asked->source_count = own - optind;
    asked->flags = arguments + HEX_MIN(own + 1, count);
    return asked->output && asked->source_count > 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int main(int count, char **arguments) {
    request asked = {0};
    if (!read_options(&asked, count, arguments)) {
        fputs(usage, stderr);
        return 2;
    }
    hex_error error = {""};
    char *folder = hex_format("%s.XXXXXX", asked.output);
    const bool has_folder = mkdtemp(folder) || hex_fail(&error, "%s: %s", asked.output, strerror(errno));
    const bool done = has_folder && vectorise(&asked, folder, &error);
    if (has_folder) nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    if (!done) fprintf(stderr, "%s\n", error.text);
    free(folder);
    return !done;
}
