# shellcheck shell=bash
# Bash completion. The option names come from the program's own --help.

_hopscope() {
  local current=${COMP_WORDS[COMP_CWORD]} words command=()
  local commands='render stft info measure labels synth backends'
  [[ $COMP_CWORD -lt 2 || " $commands " != *" ${COMP_WORDS[1]} "* ]] || command=("${COMP_WORDS[1]}")
  case ${COMP_WORDS[COMP_CWORD - 1]} in
    --window) words='rectangular bartlett hann hamming blackman blackman-harris nuttall flattop welch parzen kaiser
      gaussian tukey chebyshev' ;;
    --method) words='stft reassigned multitaper multires' ;;
    --scale) words='linear log mel bark erb' ;;
    --colormap) words='magma inferno viridis cividis turbo gray gray_r' ;;
    --preset) words='speech-wideband speech-narrowband music birds bats low-frequency' ;;
    --channel) words='1 2 mix side all' ;;
    --pool) words='max mean' ;;
    --unit) words='dbfs psd' ;;
    --theme) words='light dark' ;;
    --backend) words='auto cuda cpu' ;;
    --format) words='audacity raven csv' ;;
    *)
      if [[ $current == -* ]]; then
        words=$("$1" "${command[@]}" --help | sed -nE 's/^  (-.,)?(--[a-z0-9-]+).*/\2/p')
      elif [[ $COMP_CWORD -eq 1 ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$commands" -- "$current"; compgen -f -- "$current")
        return
      fi
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "${words-}" -- "$current")
}
complete -o default -o filenames -F _hopscope hopscope
