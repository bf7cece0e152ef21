# Completion for lucida. Commands and options are read from the program's own help.

_lucida() {
    local program=$1 typed=$2 previous=$3 command=() help words
    [[ $COMP_CWORD -gt 1 ]] && command=("${COMP_WORDS[1]}")
    [[ $COMP_CWORD -gt 2 && ${COMP_WORDS[1]} == plugin ]] && command+=("${COMP_WORDS[2]}")
    help=$("$program" "${command[@]}" --help 2>/dev/null)

    if [[ $typed == -* ]]; then
        words=$(grep -oE '^ +(-[A-Za-z],)?--[a-z-]+' <<<"$help" | grep -oE -- '--[a-z-]+')
    elif [[ $help == *Subcommands:* ]]; then
        words=$(sed -nE '/^Subcommands:/,$s/^  ([a-z]+) .*/\1/p' <<<"$help")
    elif [[ $previous == --integrator || $previous == --sampler ]]; then
        words=$("$program" plugins "${previous#--}" 2>/dev/null | sed -nE 's/^  ([^ ]+) .*/\1/p')
    elif [[ $previous == plugins ]]; then
        words=$("$program" plugins 2>/dev/null | sed -nE 's/^  ([^ ]+) .*/\1/p')
    elif [[ ${command[*]} == "plugin new" && $previous == new ]]; then
        words="primitive material camera integrator light texture"
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}

complete -o default -F _lucida lucida
