import { shellWord } from "../../system/text.ts";
import type { Offer, Offers } from "./offers.ts";

const ACTIONS = { files: "-f", folders: "-d", programs: "-c" };

const compgen = (offer: Offer): string =>
  typeof offer === "string" ? ACTIONS[offer] : `-W ${shellWord(offer.map(({ word }) => word).join(" "))}`;

/** Keeps to what macOS's bash 3.2 has, but for `compopt`, and needs no bash-completion. */
export const bash = (offers: Offers): string => `# Load it with: eval "$(proofloop completions bash)"
_proofloop_offer() {
  case $1 in
${[...offers].map(([key, offer]) => `    ${shellWord(key)}) offer=(${compgen(offer)}) ;;`).join("\n")}
    *) return 1 ;;
  esac
}

_proofloop() {
  local command=proofloop position=0 flag= dashes= word offer typed=\${COMP_WORDS[COMP_CWORD]}
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    # Bash splits --flag=value into three words.
    if [[ $flag ]]; then [[ $word == = ]] || flag=
    elif [[ $dashes ]]; then position=$((position + 1))
    elif [[ $word == -- ]]; then dashes=1
    elif [[ $word == -* ]]; then _proofloop_offer "$command $word" && flag=$word
    elif ((position == 0)) && _proofloop_offer "$command $word :flags"; then command="$command $word"
    elif [[ "$command $word" != "proofloop help" ]]; then position=$((position + 1))
    fi
  done
  COMPREPLY=()
  [[ $typed == = ]] && typed=
  if [[ $flag ]]; then _proofloop_offer "$command $flag"
  elif [[ $typed == -* && ! $dashes ]]; then _proofloop_offer "$command :flags"
  else _proofloop_offer "$command :$position" || _proofloop_offer "$command :rest"
  fi || return 0
  [[ \${offer[0]} == -W ]] || compopt -o filenames 2>/dev/null
  while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen "\${offer[@]}" -- "$typed")
}

complete -F _proofloop proofloop`;
