import { join } from "node:path";
import { packageRoot } from "../../package.js";
import { unicodeEscape } from "../../syntax/unicode-escape.js";

export type Shell = "bash" | "zsh" | "fish" | "powershell";

/** Not `--version` or `-v`, which people ask the C compiler. */
const HELP_WORDS = ["help", "--help", "-h"];

/**
 * The code that defines `cc` and the completions. With no shell named it serves both bash and zsh, since $SHELL says
 * only which one the user logs in with.
 */
export function shellScript(shell: Shell | undefined, commands: string[]): string {
  const words = [...commands, ...HELP_WORDS];
  if (shell === "fish") return fish(words);
  if (shell === "powershell") return powershell(words);
  const either = `if [ -n "\${ZSH_VERSION-}" ]; then\n${ZSH}else\n${BASH}fi\n`;
  return shFunction(words) + (shell === undefined ? either : { bash: BASH, zsh: ZSH }[shell]);
}

function shFunction(words: string[]): string {
  return `function _agentcc_owns {
  case $1 in ${words.join("|")}) return 0 ;; *) return 1 ;; esac
}
function cc {
  if [ $# -eq 0 ] || _agentcc_owns "$1"; then command agentcc "$@"; else command cc "$@"; fi
}
`;
}

const BASH = `function _agentcc {
  local line=\${COMP_LINE:0:COMP_POINT} word rest
  # bash breaks words at a colon, and replaces only what follows it.
  local typed=\${line##* }
  while IFS=$'\\t' read -r word rest; do
    COMPREPLY+=("\${word#"\${typed%"$2"}"}")
  done < <(command agentcc shell-init --complete "$line=" 2>/dev/null)
}
function _agentcc_take_cc {
  local spec
  spec=$(complete -p cc 2>/dev/null) || :
  case $spec in
    *" -F _agentcc_cc "*) ;;
    *" -F "*) spec=\${spec#* -F }; _agentcc_c=\${spec%% *} ;;
  esac
  complete -o default -F _agentcc_cc cc
}
function _agentcc_cc {
  COMPREPLY=()
  if [ "$COMP_CWORD" -gt 1 ] && _agentcc_owns "\${COMP_WORDS[1]}"; then _agentcc "$@"; return; fi
  # bash-completion loads the C compiler's completion on demand, and that takes cc back.
  if [ -z "\${_agentcc_c+set}" ]; then
    _agentcc_c=
    if declare -F _comp_load >/dev/null; then _comp_load cc
    elif declare -F __load_completion >/dev/null; then __load_completion cc; fi
    _agentcc_take_cc
  fi
  if [ -n "$_agentcc_c" ]; then "$_agentcc_c" "$@"; fi
  if [ "$COMP_CWORD" -gt 1 ] || [[ $2 == -* ]]; then return; fi
  if [ \${#COMPREPLY[@]} -eq 0 ]; then
    local file
    while IFS= read -r file; do COMPREPLY+=("$file"); done < <(compgen -f -- "$2")
    if [ \${#COMPREPLY[@]} -gt 0 ]; then compopt -o filenames 2>/dev/null; fi
  fi
  _agentcc "$@"
}
complete -o default -F _agentcc agentcc
_agentcc_take_cc
`;

const ZSH = `function _agentcc {
  local line
  local -a found
  command agentcc shell-init --complete "\${words[1,CURRENT-1]} $PREFIX=" 2>/dev/null | while IFS= read -r line; do
    line=\${\${line//:/\\\\:}/$'\\t'/:}
    found+=("\${line%:}")
  done
  if [ \${#found} -gt 0 ]; then _describe agentcc found; else _files; fi
}
function _agentcc_cc {
  if [ $CURRENT -gt 2 ] && _agentcc_owns "\${words[2]}"; then _agentcc; return; fi
  local before=\${compstate[nmatches]}
  if [ $CURRENT -eq 2 ] && [[ $PREFIX != -* ]]; then _agentcc; fi
  eval "\${_agentcc_c:-_files}"
  [ \${compstate[nmatches]} -gt $before ]
}
if whence compdef >/dev/null; then
  if [ "\${_comps[cc]-}" != _agentcc_cc ]; then _agentcc_c=\${_comps[cc]-}; fi
  compdef _agentcc agentcc
  compdef _agentcc_cc cc
fi
`;

function fish(words: string[]): string {
  return `function __agentcc_owns
    contains -- "$argv[1]" ${words.join(" ")}
end
function cc --description 'agentcc for its own commands, and the C compiler for anything else'
    if test (count $argv) -eq 0; or __agentcc_owns $argv[1]
        command agentcc $argv
    else
        command cc $argv
    end
end
function __agentcc_complete
    set -l words (commandline -opc | string escape) (commandline -ct)
    command agentcc shell-init --complete "$words=" 2>/dev/null | string match -r '.+'
    or __fish_complete_path (commandline -ct)
end
complete -c agentcc -f -a '(__agentcc_complete)'
complete -c cc -n 'test (count (commandline -opc)) -eq 1; and not string match -q -- "-*" (commandline -ct)' -a '(__agentcc_complete)'
complete -c cc -n '__agentcc_owns (commandline -opc)[2]' -f -a '(__agentcc_complete)'
`;
}

function powershell(words: string[]): string {
  return `function global:Test-AgentccCommand([string]$Word) {
  @(${words.map((word) => `'${word}'`).join(", ")}) -ccontains $Word
}
Set-Alias -Scope Global cc ${powershellText(join(packageRoot, "dist", "cc.ps1"))}
Register-ArgumentCompleter -Native -CommandName agentcc, cc -ScriptBlock {
  param($word, $ast, $cursor)
  $length = $cursor - $ast.Extent.StartOffset
  $line = $ast.Extent.Text.PadRight($length).Substring(0, $length)
  $null, $first, $rest = $line -split '\\s+'
  if ($ast.GetCommandName() -eq 'cc' -and ($word -like '-*' -or $null -ne $rest) -and -not (Test-AgentccCommand $first)) { return }
  agentcc shell-init --complete "$line=" 2>$null | ForEach-Object {
    $text, $about = $_ -split "\`t"
    [System.Management.Automation.CompletionResult]::new($text, $text, 'ParameterValue', "$text $about")
  }
}
`;
}

/** In ASCII, since PowerShell on Windows reads a program's output in the console's code page. */
function powershellText(text: string): string {
  return `(ConvertFrom-Json '${JSON.stringify(text).replace(/[^ -~]|'/g, unicodeEscape)}')`;
}
