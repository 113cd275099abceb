import Testing

@Suite struct SystemConfigurationTests {
  @Test func anOpenSSLConfigurationWithoutHashesDoesNotHideAHashedCanary() throws {
    var residue = try CommandRunner()
    let configuration =
      "openssl_conf = init\n[init]\nproviders = list\n[list]\nbase = base\n[base]\nactivate = 1\n"
    residue.environment["OPENSSL_CONF"] = try residue.scratch.write("openssl.cnf", text: configuration)
    // The MD5 of the canary.
    try residue.scratch.write("app/a.txt", "f08f4e2db81651ea0fc651d1e4c4f133")
    let report = try residue("scan", "app", "--canary", "a=fake-canary", "--json", "-").report()
    #expect(report.findings.map(\.canary) == ["a"])
  }
}
