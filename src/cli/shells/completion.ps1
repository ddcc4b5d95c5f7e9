# Completion for sinew in PowerShell. It asks the program.

Register-ArgumentCompleter -Native -CommandName sinew, sinew.exe -ScriptBlock {
    param($typed, $command, $cursor)
    $words = @($command.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object {
        if ($_ -is [System.Management.Automation.Language.StringConstantExpressionAst]) { $_.Value } else { $_.Extent.Text }
    })
    $current = $typed.Trim("`"'")
    $flag = if ($current -match '^--[^=]*=') { $Matches[0] } else { '' }
    $arguments = @('--complete') + @($words | Select-Object -Skip 1) + ":$current"

    $encoding = [Console]::OutputEncoding
    try {
        [Console]::OutputEncoding = [System.Text.UTF8Encoding]::new($false)
        $lines = @(& $words[0] @arguments)
    } finally {
        [Console]::OutputEncoding = $encoding
    }

    foreach ($line in $lines | Select-Object -Skip 1) {
        $name, $help = $line -split "`t", 2
        $text = $flag + $name
        if ($text -match '[^\w./=-]') {
            $text = "'" + [System.Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($text) + "'"
        }
        [System.Management.Automation.CompletionResult]::new($text, $name, 'ParameterValue', $(if ($help) { $help } else { $name }))
    }
    # Where there is no result at all, PowerShell offers files by itself.
    if ($lines[0] -in 'files', 'folders' -and -not $flag) {
        [System.Management.Automation.CompletionCompleters]::CompleteFilename($typed) |
            Where-Object { $lines[0] -eq 'files' -or $_.ResultType -eq 'ProviderContainer' }
    }
}
