# Bash completion for hexworld and hexworld-view. The words come from --help, so they are those of the program in use.
# shellcheck shell=bash

# The entries of the tables in a help text: "--ticks N", "--json", or a command or method such as "run".
_hexworld_entries() {
    "$@" --help 2>/dev/null | sed -nE 's/^  ([^ ]+( [^ ]+)*).*/\1/p'
}

# _hexworld_offer WORD... keeps those that begin with what is typed.
_hexworld_offer() {
    local word
    for word; do
        [[ $word == "$typed"* ]] && COMPREPLY+=("$word")
    done
}

# _hexworld_files PATTERN... offers the folders, and the files that match.
_hexworld_files() {
    local file pattern
    compopt -o filenames 2>/dev/null
    while IFS= read -r file; do
        for pattern; do
            # shellcheck disable=SC2053 # it is a pattern
            [[ -d ${file/#\~/$HOME} || $file == $pattern ]] && COMPREPLY+=("$file") && break
        done
    done < <(compgen -f -- "$typed")
}

# The words that the entries begin with: "pause, resume" has two, and "-o, --output FILE" gives the long one.
_hexworld_words() {
    local words
    mapfile -t words < <(sed -E 's/, /\n/g' <<<"$entries" | cut -d ' ' -f 1 | grep -E "$1")
    _hexworld_offer "${words[@]}"
}

_hexworld() {
    local typed=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} command=("${1/#\~/$HOME}") entries value
    COMPREPLY=()
    [[ $typed == = ]] && typed=
    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $1 == *-view ]] || ((COMP_CWORD == 1)) || command+=("${COMP_WORDS[1]}")
    entries=$(_hexworld_entries "${command[@]}")$'\n--help'
    ((COMP_CWORD > 1)) || [[ $1 == *-view ]] || entries+=$'\n--version'

    [[ $before =~ ^--?[a-z-]+$ ]] && value=$(sed -nE "s/^(-., )?$before(, --[a-z-]+)? ([^ ]+).*/\\3/p" <<<"$entries")
    if [[ -n ${value:-} ]]; then
        [[ $value =~ ^(FILE|PATH|CONFIG) ]] && _hexworld_files '*'
    elif [[ $typed == -* || $1 == *-view ]]; then
        _hexworld_words '^--'
    else
        case ${command[1]:-} in
        '' | ctl) _hexworld_words '^[a-z]' ;;
        new | worlds) ;;
        build) _hexworld_files '*.[cCoa]' '*.cc' '*.cpp' '*.cxx' '*.c++' ;;
        export | replay) _hexworld_files '*' ;;
        check) _hexworld_files '*.so' ;;
        rules) _hexworld_files '*.ini' '*.so' '*.[cC]' '*.cc' '*.cpp' '*.cxx' '*.c++' ;;
        *) _hexworld_files '*.ini' ;;
        esac
    fi
    return 0
}

complete -F _hexworld hexworld hexworld-view
