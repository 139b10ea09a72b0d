# bash completion for oozectl, which works out the choices itself.

_oozectl() {
	local words=() choices index word joined=

	# bash breaks words at = and :, which oozectl wants whole.
	for ((index = 1; index <= COMP_CWORD; index++)); do
		word=${COMP_WORDS[index]}
		if [[ ${#words[@]} -gt 0 && ($joined || $word == [=:]) ]]; then
			words[-1]+=$word
		else
			words+=("$word")
		fi
		joined=
		[[ $word == [=:] ]] && joined=yes
	done

	mapfile -t choices < <("$1" --complete "${words[@]}" 2>/dev/null)
	COMPREPLY=()
	case ${choices[0]-} in
	:files) compopt -o default 2>/dev/null ;;
	:command) mapfile -t COMPREPLY < <(compgen -c -- "$2") ;;
	*)
		for word in "${choices[@]}"; do
			word=${word%%$'\t'*}
			# bash replaces only what follows the last colon.
			[[ ${words[-1]} == *:* ]] && word=${word#"${words[-1]%:*}":}
			printf -v word %q "$word"
			COMPREPLY+=("$word")
		done
		;;
	esac
	return 0
}

complete -F _oozectl oozectl
