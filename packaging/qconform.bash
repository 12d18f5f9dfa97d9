# shellcheck shell=bash
# Bash completion for qconform. Commands and options are read from the program's own help.

_qconform_commands() {
    "$1" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p'
}

# _qconform_values PROGRAM OPTION PLACEHOLDER WORD
_qconform_values() {
    case $2:$3 in
    --fault:*) compgen -W "$("$1" selftest --list | cut -d " " -f 1)" -- "$4" ;;
    *:SUITE) compgen -W 'smoke standard full' -- "$4" ;;
    --shapes-as:*) compgen -W 'conv deconv matmul ip' -- "$4" ;;
    *:DIR | *:OLD) compgen -d -- "$4" ;;
    *:FILE | *:MANIFEST | *:LIBRARY | *:PATH) compgen -f -- "$4" ;;
    esac
}

# _qconform_arguments PROGRAM COMMAND WORD
_qconform_arguments() {
    case $2 in
    help) compgen -W "$(_qconform_commands "$1")" -- "$3" ;;
    report | diff | explain) compgen -d -- "$3" ;;
    import) compgen -f -- "$3" ;;
    selftest) _qconform_values "$1" --fault NAME "$3" ;;
    esac
}

# _qconform_matches PROGRAM WORD PREVIOUS-WORD
_qconform_matches() {
    local program=$1 word=$2 option=$3 command=${COMP_WORDS[1]} help placeholder
    if [ "$COMP_CWORD" = 1 ]; then
        compgen -W "$(_qconform_commands "$program") --help --version" -- "$word"
        return
    fi
    # Bash splits --option=value at the sign.
    [ "$option" != = ] || option=${COMP_WORDS[COMP_CWORD - 2]}
    help=$("$program" help "$command") || return
    placeholder=$(awk -v option="$option" \
        '/^  --[a-z-]+ [[A-Z]/ && $1 == option { print $2 }' <<<"$help")
    if [ -n "$placeholder" ]; then
        _qconform_values "$program" "$option" "$placeholder" "$word"
    elif [[ $word == -* ]]; then
        compgen -W "$(sed -n 's/^  \(--[a-z-]*\).*/\1/p' <<<"$help")" -- "$word"
    else
        _qconform_arguments "$program" "$command" "$word"
    fi
}

_qconform() {
    mapfile -t COMPREPLY < <(_qconform_matches "${1/#\~/$HOME}" "$2" "$3" 2>/dev/null)
}

complete -o filenames -F _qconform qconform
