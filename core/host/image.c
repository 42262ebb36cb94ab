/* Reads a plugin's file and makes it fit to load: `dlopen` dies of SIGBUS on one that is cut short. */
#include "host/image.h"

#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

#include "base/file.h"
#include "base/mix.h"

enum { MAX_PLUGIN_BYTES = 256 << 20 };

extern const ElfW(Ehdr) __ehdr_start; /* NOLINT(bugprone-reserved-identifier): the linker's name for our own header */

static bool holds(const hex_bytes *bytes, uint64_t offset, uint64_t size) {
    return offset <= bytes->count && size <= bytes->count - offset;
}

static bool is_whole(const hex_bytes *bytes, const ElfW(Ehdr) * header) {
    ElfW(Phdr) segment;
    if (!holds(bytes, header->e_shoff, (uint64_t)header->e_shnum * header->e_shentsize) ||
        !holds(bytes, header->e_phoff, header->e_phnum * sizeof segment))
        return false;
    for (size_t i = 0; i < header->e_phnum; i++) {
        memcpy(&segment, bytes->items + header->e_phoff + i * sizeof segment, sizeof segment);
        if (!holds(bytes, segment.p_offset, segment.p_filesz)) return false;
    }
    return true;
}

static bool check_elf(const hex_bytes *bytes, hex_error *error) {
    ElfW(Ehdr) header;
    if (bytes->count == 0) return hex_fail(error, "is empty, or still being written");
    if (memcmp(bytes->items, ELFMAG, HEX_MIN(bytes->count, SELFMAG)) != 0)
        return hex_fail(error, "is not a shared library; make one with `hexworld build`");
    if (bytes->count < sizeof header) return hex_fail(error, "is cut short, or still being written");
    memcpy(&header, bytes->items, sizeof header);
    if (header.e_machine != __ehdr_start.e_machine || header.e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS])
        return hex_fail(error, "was built for another kind of machine; rebuild it");
    if (header.e_type != ET_DYN) return hex_fail(error, "is not a shared library; make one with `hexworld build`");
    return is_whole(bytes, &header) || hex_fail(error, "is cut short, or still being written");
}

/* Makes a plugin's own names mean its own code, whatever flags it was built with. Otherwise a function named `step`
 * would lose to the C library's, and C++'s "unique" symbols would keep an old version loaded and in use. */
static void protect_table(hex_bytes *bytes, const ElfW(Shdr) * table) {
    ElfW(Sym) symbol;
    for (size_t i = 0; i < table->sh_size / sizeof symbol; i++) {
        unsigned char *place = bytes->items + table->sh_offset + i * sizeof symbol;
        memcpy(&symbol, place, sizeof symbol);
        if (symbol.st_shndx == SHN_UNDEF) continue;
        if (ELF64_ST_VISIBILITY(symbol.st_other) == STV_DEFAULT) symbol.st_other |= STV_PROTECTED;
        if (ELF64_ST_BIND(symbol.st_info) == STB_GNU_UNIQUE)
            symbol.st_info = ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(symbol.st_info));
        memcpy(place, &symbol, sizeof symbol);
    }
}

/* False if there is no such section. Its size is 0 unless the file holds all of it. */
static bool read_section(const hex_bytes *bytes, size_t index, ElfW(Shdr) * section) {
    ElfW(Ehdr) header;
    memcpy(&header, bytes->items, sizeof header);
    if (header.e_shentsize != sizeof *section || index >= header.e_shnum) return false;
    memcpy(section, bytes->items + header.e_shoff + index * sizeof *section, sizeof *section);
    if (!holds(bytes, section->sh_offset, section->sh_size)) section->sh_offset = section->sh_size = 0;
    return true;
}

static void protect_symbols(hex_bytes *bytes) {
    ElfW(Shdr) section;
    for (size_t i = 0; read_section(bytes, i, &section); i++)
        if (section.sh_type == SHT_DYNSYM) protect_table(bytes, &section);
}

const unsigned char *hex_image_section(const hex_image *image, const char *name, size_t *size) {
    const hex_bytes *bytes = &image->bytes;
    const size_t length = strlen(name) + 1;
    ElfW(Ehdr) header;
    ElfW(Shdr) names, section;
    memcpy(&header, bytes->items, sizeof header);
    if (!read_section(bytes, header.e_shstrndx, &names)) return NULL;
    for (size_t i = 0; read_section(bytes, i, &section); i++) {
        if (section.sh_name + length > names.sh_size ||
            memcmp(bytes->items + names.sh_offset + section.sh_name, name, length) != 0)
            continue;
        *size = section.sh_size;
        return bytes->items + section.sh_offset;
    }
    return NULL;
}

bool hex_image_init(hex_image *image, const char *path, hex_error *error) {
    struct stat status;
    *image = (hex_image){0};
    if (!hex_read_file(path, MAX_PLUGIN_BYTES, &image->bytes, &status, error) || !check_elf(&image->bytes, error)) {
        hex_image_finish(image);
        return false;
    }
    protect_symbols(&image->bytes);
    const XXH128_hash_t hash = XXH3_128bits(image->bytes.items, image->bytes.count);
    snprintf(image->digest.text, sizeof image->digest.text, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    const uint64_t stamp = hex_mix(hex_mix(hash.low64, status.st_ino), (uint64_t)status.st_mtim.tv_sec);
    image->stamp = hex_mix(stamp, (uint64_t)status.st_mtim.tv_nsec) | 1;
    return true;
}

void hex_image_finish(hex_image *image) {
    free(image->bytes.items);
    *image = (hex_image){0};
}
