# Completion for sinew in fish. It asks the program.

function __sinew_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor | string replace --regex '^~/' $HOME/)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l current (string unescape -- "$typed"; or string trim --chars "\"'" -- "$typed")
    set -l flag (string match --regex -- '^--[^=]*=' "$current")
    set -l lines ($words[1] --complete $words[2..] ":$current" 2>/dev/null)
    for line in $lines[2..]
        printf '%s%s\n' "$flag" $line
    end
    # For a command that does not exist, fish offers files.
    switch "$lines[1]"
        case files
            complete --do-complete "__sinew_no_command $typed"
        case folders
            complete --do-complete "__sinew_no_command $typed" | string match -- '*/'
    end
end

complete --command sinew --no-files --arguments '(__sinew_complete)'
