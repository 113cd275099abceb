import Testing

struct TemporaryFolderTests {
  @Test func aCompressedTarIsExpandedWhereTMPDIRSays() throws {
    var residue = try CommandRunner()
    let tar = try LibarchiveWriter("pax", filter: "bzip2").pack(["Documents/a.txt": "password=Fake-Horse-7"])
    try residue.scratch.write("app.tar.bz2", tar)
    residue.environment["TMPDIR"] = residue.scratch["missing"]
    #expect(try residue("scan", "app.tar.bz2").isRefusal(saying: "set TMPDIR"))
    residue.environment["TMPDIR"] = residue.scratch.path
    #expect(try residue("scan", "app.tar.bz2").status == 1)
  }
}
