# `cc` in PowerShell. It is a script, since a function always counts as a success for `&&`, `||` and `$?`.
$program = 'agentcc'
if ($args.Count -gt 0 -and -not (Test-AgentccCommand $args[0])) {
  $program = @(Get-Command cc -CommandType Application -ErrorAction Stop)[0]
}
if ($MyInvocation.ExpectingInput) { $input | & $program @args } else { & $program @args }
exit $LASTEXITCODE
