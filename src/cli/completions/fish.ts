import type { Offer, Offers } from "./offers.ts";

const ACTIONS = {
  files: "__fish_complete_path $typed",
  folders: "__fish_complete_directories $typed ''",
  programs: "complete --do-complete=$typed",
};

const quoted = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;

function action(offer: Offer): string {
  if (typeof offer === "string") return ACTIONS[offer];
  const pairs = offer.map(({ word, description }) => `${quoted(word)} ${quoted(description)}`);
  return pairs.length > 0 ? `printf '%s\\t%s\\n' ${pairs.join(" ")}` : "true";
}

export const fish = (offers: Offers): string => `# Save it as ~/.config/fish/completions/proofloop.fish
function __proofloop_offer --argument-names key typed
  switch $key
${[...offers].map(([key, offer]) => `    case ${quoted(key)}; ${action(offer)}`).join("\n")}
    case '*'; return 1
  end
  return 0
end

function __proofloop_knows --argument-names key
  __proofloop_offer $key '' >/dev/null
end

function __proofloop
  set -l command proofloop
  set -l position 0
  set -l flag
  set -l dashes
  set -l typed (commandline --current-token --cut-at-cursor)
  for word in (commandline --tokenize --current-process --cut-at-cursor)[2..]
    if set -q flag[1]; set flag
    else if set -q dashes[1]; set position (math $position + 1)
    else if test "$word" = --; set dashes 1
    else if string match -q -- '-*' $word; __proofloop_knows "$command $word"; and set flag $word
    else if test $position = 0; and __proofloop_knows "$command $word :flags"; set command "$command $word"
    else if test "$command $word" != 'proofloop help'; set position (math $position + 1)
    end
  end
  if set -q flag[1]
    __proofloop_offer "$command $flag" "$typed"
  else if set -q dashes[1]; or not string match -q -- '-*' "$typed"
    __proofloop_offer "$command :$position" "$typed"; or __proofloop_offer "$command :rest" "$typed"
  else if set -l parts (string split --max 1 -- = $typed)
    for line in (__proofloop_offer "$command $parts[1]" "$parts[2]"); printf '%s=%s\\n' $parts[1] $line; end
  else
    __proofloop_offer "$command :flags" "$typed"
  end
end

complete --command proofloop --erase
complete --command proofloop --no-files --arguments '(__proofloop)'`;
