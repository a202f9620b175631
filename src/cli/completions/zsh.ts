import { shellWord } from "../../system/text.ts";
import type { Choice, Offer, Offers } from "./offers.ts";

const ACTIONS = { files: "_files", folders: "_files -/", programs: "_proofloop_programs" };

const described = ({ word, description }: Choice): string => shellWord(description ? `${word}:${description}` : word);

const action = (offer: Offer): string =>
  typeof offer === "string" ? ACTIONS[offer] : ["_proofloop_choices", ...offer.map(described)].join(" ");

export const zsh = (offers: Offers): string => `#compdef proofloop
# Save it as _proofloop in a folder of $fpath, or after compinit: eval "$(proofloop completions zsh)"
_proofloop_offer() {
  case $1 in
${[...offers].map(([key, offer]) => `    ${shellWord(key)}) offer=(${action(offer)}) ;;`).join("\n")}
    *) return 1 ;;
  esac
}

_proofloop_choices() {
  local -a choices=("$@")
  _describe proofloop choices
}

_proofloop_programs() {
  if [[ $PREFIX == */* ]]; then _files; else _command_names -e; fi
}

_proofloop() {
  local command=proofloop position=0 flag= dashes= word
  local -a offer
  for word in "\${(@)words[2,CURRENT-1]}"; do
    if [[ -n $flag ]]; then flag=
    elif [[ -n $dashes ]]; then position=$((position + 1))
    elif [[ $word == -- ]]; then dashes=1
    elif [[ $word == -* ]]; then _proofloop_offer "$command $word" && flag=$word
    elif ((position == 0)) && _proofloop_offer "$command $word :flags"; then command="$command $word"
    elif [[ "$command $word" != "proofloop help" ]]; then position=$((position + 1))
    fi
  done
  if [[ -z $flag$dashes && $PREFIX == --*=* ]]; then
    flag=\${PREFIX%%=*}
    compset -P 1 '*='
  fi
  if [[ -n $flag ]]; then _proofloop_offer "$command $flag"
  elif [[ $PREFIX == -* && -z $dashes ]]; then _proofloop_offer "$command :flags"
  else _proofloop_offer "$command :$position" || _proofloop_offer "$command :rest"
  fi && "\${offer[@]}"
}

if [[ \${funcstack[1]-} == _proofloop ]]; then _proofloop "$@"; else compdef _proofloop proofloop; fi`;
