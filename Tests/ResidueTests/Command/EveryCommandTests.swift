import Testing

/// `.ci/run` repeats this with the packaged binary, where Foundation behaves differently.
@Suite struct EveryCommandTests {
  @Test func eachCommandInTheManualDoesItsWork() throws {
    let double = try DeviceDouble(
      DeviceDouble.Phone(log: ["May  8 17:19:55 iPhone Bank[311] <Notice>: started\n"]))
    let sample = CommandRunner.sample("clean")
    let app = "com.example.bank"
    let leaky = CommandRunner.sample("leaky-v1")
    let finding = try #require(
      double.residue("scan", leaky, "--no-ocr", "--json", "-").report().findings.first)
    let runs: KeyValuePairs<String, [String]> = [
      "scan": [sample, "--json", "a.json"] + ["html", "sarif", "junit"].flatMap { ["--\($0)", "a.\($0)"] },
      "diff": ["a.json", sample, "--markdown", "a.md"], "merge": ["a.json"],
      "logout": [leaky, sample, "--no-ocr", "--allow-gaps", "--fail-on", "never"],
      "show": [leaky, finding.fingerprint, "--no-ocr"], "search": [sample, "Fake-Horse-7"],
      "extract": [sample, "--out", "extracted"], "apps": [sample],
      "device list": [], "device apps": [], "device pull": ["--app", app, "--out", "pulled"],
      "device backup": ["--out", "backup"], "device log": ["--app", app, "--seconds", "1", "--out", "a.log"],
      "simulator list": [], "simulator pull": ["--app", app, "--out", "simulated"], "canaries": [],
      "rules": [], "carvers": [], "completions": ["bash"], "man": [], "help": [],
    ]
    var residue = double.residue
    try residue.installXcrun()
    for (command, arguments) in runs {
      let words = command.split(separator: " ").map(String.init)
      let outcome = try residue.run([CommandRunner.executable] + words + arguments)
      #expect(outcome.status == 0, "\(command): \(outcome.errors)")
    }
    let listed = try double.residue("help").output.matches(of: #/\n  ([a-z]+(?: [a-z]+)?)  /#).map {
      String($0.1)
    }
    #expect(Set(listed) == Set(runs.map(\.key)))
    #expect(
      try Set(double.residue.names()).isSuperset(of: ["a.html", "extracted", "pulled", "backup", "a.log"]))
  }
}
