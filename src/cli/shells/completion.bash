# Completion for sinew in bash. It asks the program.

# Fills `words` with the line up to the cursor, without its quoting, and `quote` with the quote that is still open.
# COMP_WORDS would keep the quoting, and be split at = and : too.
_sinew_split() {
    local line=${COMP_LINE:0:COMP_POINT} word='' letter at
    for ((at = 0; at < ${#line}; at++)); do
        letter=${line:at:1}
        if [[ $letter == \\ && $quote != \' ]]; then
            at=$((at + 1))
            word+=${line:at:1}
        elif [[ $letter == "$quote" ]]; then
            quote=''
        elif [[ -z $quote && $letter == [\"\'] ]]; then
            quote=$letter
        elif [[ -n $quote || $letter != [[:space:]] ]]; then
            word+=$letter
        elif [[ -n $word ]]; then
            words+=("${word/#\~\//$HOME/}")
            word=''
        fi
    done
    words+=("$word")
}

_sinew() {
    local words=() quote='' paths='' name kept=''
    _sinew_split
    local count=${#words[@]}
    local current=${words[count - 1]}
    local value=${current#--*=}
    # Bash replaces only what follows the last = or :.
    [[ -z $quote && $value == *[=:]* ]] && kept=${value%"${value##*[=:]}"}
    COMPREPLY=()
    {
        read -r paths
        while IFS=$'\t\r' read -r name _; do COMPREPLY+=("${name#"$kept"}"); done
    } < <("${words[0]}" --complete "${words[@]:1:count-2}" ":$current" 2>/dev/null)

    if [[ $paths == files* && ${#COMPREPLY[@]} == 0 ]]; then
        compopt -o default
    elif [[ $paths == files* ]]; then
        compopt -o filenames
        while IFS= read -r name; do COMPREPLY+=("$name"); done < <(compgen -f -- "$2")
    elif [[ $paths == folders* ]]; then
        compopt -o dirnames
    else
        local at
        for at in "${!COMPREPLY[@]}"; do
            name=${COMPREPLY[at]}
            case $quote in
            \') name=${name//\'/\'\\\'\'} ;;
            \") name=${name//\\/\\\\} name=${name//\"/\\\"} name=${name//\$/\\\$} name=${name//\`/\\\`} ;;
            *) printf -v name %q "$name" ;;
            esac
            COMPREPLY[at]=$name
        done
    fi
}

complete -F _sinew sinew sinew.exe
