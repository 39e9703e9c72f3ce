# shellcheck shell=bash
# Bash completion. The options and their values come from the program's own --help and --choices.

_hopscope() {
  local current=${COMP_WORDS[COMP_CWORD]} words command=()
  local commands='render figure stft resynth compare spectrum info measure levels indices find detect review count group track extract labels index synth backends'
  [[ $COMP_CWORD -lt 2 || " $commands " != *" ${COMP_WORDS[1]} "* ]] || command=("${COMP_WORDS[1]}")
  local previous=${COMP_WORDS[COMP_CWORD - 1]}
  [[ $previous != --* ]] || words=$("$1" --choices="$previous")
  if [[ -z ${words-} && $current == -* ]]; then
    words=$("$1" "${command[@]}" --help | sed -nE 's/^  (-.,)?(--[a-z0-9-]+).*/\2/p')
  elif [[ $COMP_CWORD -eq 1 ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$commands" -- "$current"; compgen -f -- "$current")
    return
  fi
  mapfile -t COMPREPLY < <(compgen -W "${words-}" -- "$current")
}
complete -o default -o filenames -F _hopscope hopscope
