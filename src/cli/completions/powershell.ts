import type { Offer, Offers } from "./offers.ts";

/** PowerShell takes curly quotes for straight ones. */
const quoted = (text: string): string => `'${text.replace(/['\u2018-\u201b]/g, "$&$&")}'`;

function entry(offer: Offer): string {
  if (typeof offer === "string") return quoted(offer);
  // A completion's tool tip may not be empty.
  const pairs = offer.map(({ word, description }) => `${quoted(word)} = ${quoted(description || word)}`);
  return `[ordered]@{ ${pairs.join("; ")} }`;
}

export const powershell = (offers: Offers): string =>
  `# Load it with: proofloop completions powershell | Out-String | Invoke-Expression
Register-ArgumentCompleter -Native -CommandName proofloop -ScriptBlock {
  param($typed, $line, $cursor)
  $offers = @{
${[...offers].map(([key, offer]) => `    ${quoted(key)} = ${entry(offer)}`).join("\n")}
  }
  $command = 'proofloop'; $position = 0; $flag = ''; $dashes = $false; $before = ''
  foreach ($element in $line.CommandElements | Select-Object -Skip 1 | Where-Object { $_.Extent.EndOffset -lt $cursor }) {
    $word = $element.Extent.Text
    if ($flag) { $flag = '' }
    elseif ($dashes) { $position++ }
    elseif ($word -eq '--') { $dashes = $true }
    elseif ($word -like '-*') { if ($offers.Contains("$command $word")) { $flag = $word } }
    elseif ($position -eq 0 -and $offers.Contains("$command $word :flags")) { $command = "$command $word" }
    elseif ("$command $word" -ne 'proofloop help') { $position++ }
  }
  if (-not ($flag -or $dashes) -and $typed -like '--*=*') {
    $flag, $typed = $typed -split '=', 2
    $before = "$flag="
  }
  $key = if ($flag) { $flag }
    elseif ($typed -like '-*' -and -not $dashes) { ':flags' }
    elseif ($offers.Contains("$command :$position")) { ":$position" }
    else { ':rest' }
  $offer = $offers["$command $key"]
  $completers = [System.Management.Automation.CompletionCompleters]
  $found = if ($offer -eq 'programs') { $completers::CompleteCommand($typed, '', 'Application') }
    elseif ($offer -eq 'files') { $completers::CompleteFilename($typed) }
    elseif ($offer -eq 'folders') { $completers::CompleteFilename($typed) | Where-Object ResultType -eq ProviderContainer }
    elseif ($offer) {
      $offer.Keys | Where-Object { $_.StartsWith($typed) } | ForEach-Object {
        [System.Management.Automation.CompletionResult]::new($_, $_, 'ParameterValue', $offer[$_])
      }
    }
  # Given nothing at all, PowerShell would offer files.
  if (-not $found) { return '' }
  $found | ForEach-Object {
    [System.Management.Automation.CompletionResult]::new($before + $_.CompletionText, $_.ListItemText, $_.ResultType, $_.ToolTip)
  }
}`;
