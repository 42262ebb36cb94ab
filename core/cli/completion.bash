# Bash completion for hexworld and hexworld-view. The program in use says what fits, by its tables of options.
# shellcheck shell=bash

# _hexworld_files TYPED PATTERNS offers the folders, and the files that match one of the patterns.
_hexworld_files() {
    local file pattern patterns
    IFS=' ' read -ra patterns <<<"$2"
    compopt -o filenames 2>/dev/null
    while IFS= read -r file; do
        for pattern in "${patterns[@]}"; do
            # shellcheck disable=SC2053 # it is a pattern
            [[ -d ${file/#\~/$HOME} || $file == $pattern ]] && COMPREPLY+=("$file") && break
        done
    done < <(compgen -f -- "$1")
}

_hexworld() {
    local typed=${COMP_WORDS[COMP_CWORD]} kind offer
    COMPREPLY=()
    [[ $typed == = ]] && typed=
    while IFS=' ' read -r kind offer; do
        case $kind in
        word) [[ $offer == "$typed"* ]] && COMPREPLY+=("$offer") ;;
        files) _hexworld_files "$typed" "$offer" ;;
        esac
    done < <("${1/#\~/$HOME}" __complete "${COMP_WORDS[@]:1:COMP_CWORD-1}" "$typed" 2>/dev/null)
    return 0
}

complete -F _hexworld hexworld hexworld-view
