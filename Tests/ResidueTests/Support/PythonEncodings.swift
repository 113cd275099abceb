import Foundation
import ResidueFormats
import ResidueModel

/// Has Python's standard library transform `input`, as a second implementation of each encoding.
/// Each expression is in terms of the bytes `v` or the text `s`.
func python(_ expressions: [String], on input: String) throws -> [Bytes] {
  try python(expressions, onBytes: Bytes(utf8: input))
}

func python(_ expressions: [String], onBytes input: Bytes) throws -> [Bytes] {
  let script = """
    import base64, bz2, gzip, hashlib, html, io, json, lzma, plistlib, subprocess, sys, tarfile, zipfile, zlib
    from urllib.parse import quote, quote_plus, urlencode
    v = bytes.fromhex(sys.argv[1]); s = v.decode(errors="replace")
    def zipped(name, data, method=zipfile.ZIP_DEFLATED):
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w", method) as archive: archive.writestr(name, data)
        return out.getvalue()
    def tarred(name, data):
        out, info = io.BytesIO(), tarfile.TarInfo(name); info.size = len(data)
        with tarfile.open(fileobj=out, mode="w") as archive: archive.addfile(info, io.BytesIO(data))
        return out.getvalue()
    def piped(command, data): return subprocess.run(command, shell=True, input=data, capture_output=True, check=True).stdout
    def sized(tag, data): return bytes([tag, len(data)]) + data
    for expression in sys.argv[2:]:
        result = eval(expression)
        print((result.encode() if isinstance(result, str) else result).hex())
    """
  let process = Process()
  let output = Pipe()
  process.executableURL = URL(fileURLWithPath: "/usr/bin/env")
  process.arguments = ["python3", "-c", script, input.hex] + expressions
  process.standardOutput = output
  try process.run()
  let lines = Bytes(output.fileHandleForReading.readDataToEndOfFile()).trimmed.parts(separatedBy: 0x0A)
  process.waitUntilExit()
  return lines.compactMap(Hex.decode)
}
