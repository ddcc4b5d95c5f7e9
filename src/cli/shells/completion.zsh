#compdef sinew
# Completion for sinew in zsh. It asks the program.

_sinew() {
    local -a typed lines names
    local line result=1
    typed=("${(@Q)words[1,CURRENT-1]}")
    typed=("${(@)typed/#\~\//$HOME/}")
    lines=("${(@f)$($typed[1] --complete "${(@)typed[2,-1]}" ":${(Q)PREFIX}" 2>/dev/null)}")
    [[ $PREFIX == --*=* ]] && compset -P 1 '*='
    for line in "${(@)lines[2,-1]}"; do
        names+=("${${${line%%$'\t'*}//\\/\\\\}//:/\\:}:${line#*$'\t'}")
    done
    _describe -t names name names && result=0
    case $lines[1] in
    files) _files && result=0 ;;
    folders) _files -/ && result=0 ;;
    esac
    return result
}

# This file is either the body of the function, found on $fpath, or else it is sourced.
if [[ $funcstack[1] == _sinew ]]; then _sinew "$@"; else compdef _sinew sinew; fi
