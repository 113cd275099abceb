import ResidueEssentials

/// Renders the tab-completion script for bash, zsh or fish from the program's commands and options.
struct CompletionScript {
  enum Shell: String, CaseIterable { case bash, zsh, fish }

  private let program: Program
  private let function: String

  init(_ program: Program) {
    self.program = program
    function = "_" + program.name.map { $0.isLetter || $0.isNumber ? String($0) : "_" }.joined()
  }

  func render(for shell: Shell) -> String {
    switch shell {
    case .bash: bash
    case .zsh: zsh
    case .fish: fish
    }
  }

  private var groups: [String] { program.firstWords.filter { !program.members(of: $0).isEmpty } }

  private func subcommands(of group: String) -> String {
    program.members(of: group).map { $0.words[1] }.joined(separator: " ")
  }

  private var bash: String {
    func offer(_ kind: ArgumentKind) -> String {
      switch kind {
      case .text: "words="
      case .path: "return"
      case .choice(let choices): "words='\(choices.joined(separator: " "))'"
      }
    }
    let commands = program.commands.map { command in
      let values = command.options.filter { $0.placeholder != nil }
      return """
            '\(command.name) '*)
              case $previous:$current in
        \(values.map { "        \($0.name):*) \(offer($0.kind)) ;;\n" }.joined())\
                *:-*) words='\(command.options.map(\.name).joined(separator: " "))' ;;
                *) \(offer(command.operands.kind)) ;;
              esac ;;
        """
    }
    let members = groups.map { "    '\($0) ') words='\(subcommands(of: $0))' ;;" }
    return """
      # With no reply, bash completes file names.
      \(function)() {
        local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]} typed='' words='' word
        for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do typed+="$word "; done
        if [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD-2]}; fi
        if [[ $current == = ]]; then current=; fi
        COMPREPLY=()
        case $typed in
          '') words='\(program.firstWords.joined(separator: " ")) --help --version' ;;
      \((members + commands).joined(separator: "\n"))
        esac
        while read -r word; do COMPREPLY+=("$word"); done < <(compgen -W "$words" -- "$current")
      }
      complete -o default -F \(function) \(program.name)
      """
  }

  private var zsh: String {
    func quoted(_ text: String) -> String { "'" + text.replacing("'", with: "'\\''") + "'" }
    func offer(_ kind: ArgumentKind) -> String {
      switch kind {
      case .text: " "
      case .path: "_files"
      case .choice(let choices): "(\(choices.joined(separator: " ")))"
      }
    }
    func menu(_ entries: [String]) -> String {
      "commands=(\(entries.map(quoted).joined(separator: " "))); _describe command commands ;;"
    }
    let commands = program.commands.map { command in
      let options = command.options.map { option in
        (option.repeats ? "*" : "") + option.name
          + (option.placeholder.map { "=[\(option.help)]:\($0):\(offer(option.kind))" } ?? "[\(option.help)]")
      }
      let operands = command.operands.count == 0...0 ? [] : ["*:argument:\(offer(command.operands.kind))"]
      return """
            '\(command.name) '*)
              shift \(command.words.count) words; (( CURRENT -= \(command.words.count) ))
              _arguments -S\((options + operands).map { " \\\n        " + quoted($0) }.joined()) ;;
        """
    }
    let members = groups.map { group in
      "    '\(group) ') " + menu(program.members(of: group).map { "\($0.words[1]):\($0.summary)" })
    }
    return """
      #compdef \(program.name)
      \(function)() {
        local -a commands
        case "${words[2,CURRENT-1]} " in
          ' ') \(menu(program.firstWords.map { "\($0):\(summary(of: $0))" }))
      \((members + commands).joined(separator: "\n"))
        esac
      }
      if [[ $funcstack[1] == \(function) ]]; then \(function) "$@"; else compdef \(function) \(program.name); fi
      """
  }

  private var fish: String {
    func quoted(_ text: String) -> String { "'" + text.replacing("'", with: "\\'") + "'" }
    func after(_ words: String, _ completion: String) -> String {
      "complete -c \(program.name) -n '\(function)_after \"\(words)\"' \(completion)"
    }
    func offer(_ kind: ArgumentKind) -> String {
      switch kind {
      case .text: "-f"
      case .path: "-F"
      case .choice(let choices): "-f -a '\(choices.joined(separator: " "))'"
      }
    }
    var lines = [
      "function \(function)_after",
      "    string match -q -- $argv[1] (string join ' ' -- (commandline -opc)[2..] '')\"\"",
      "end",
    ]
    lines += program.firstWords.map {
      "complete -c \(program.name) -n __fish_use_subcommand -f -a \($0) -d \(quoted(summary(of: $0)))"
    }
    for command in program.commands {
      if command.words.count > 1 {
        lines.append(after("\(command.words[0]) ", "-f -a \(command.words[1]) -d \(quoted(command.summary))"))
      }
      lines.append(after("\(command.name) *", offer(command.operands.kind)))
      lines += command.options.map { option in
        let value = option.placeholder == nil ? "" : " -r \(offer(option.kind))"
        return after("\(command.name) *", "-l \(option.name.dropFirst(2))\(value) -d \(quoted(option.help))")
      }
    }
    return lines.joined(separator: "\n")
  }

  private func summary(of word: String) -> String {
    program.command(startingWith: [word])?.summary ?? "Commands: \(subcommands(of: word))."
  }
}
