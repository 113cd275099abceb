import Foundation
import ResidueKit

/// Secrets of several kinds, in the wrappings and stores that a scan has to get through.
enum GeneratedEvidence {
  static let canaries = ["a=Fa4ke&ä ho+rse", "pin=518042", "card=4111 1111 1111 1111"].compactMap {
    try? Canary.parse(argument: $0)
  }

  private static let document = """
    {"user": {"password": "Fake-Horse7", "email": "jane.fake@example.org", "memo": "Fa4ke&ä ho+rse"},
     "tokens": {"access": "FAKE0f4k3T0k3nFAKE9zq7Xw2B"}, "code": 518042, "paid": ["4111-1111-1111-1111"],
     "headers": [{"name": "Cookie", "value": "lang=en; sid=FAKE1f4k3C00k13FAKE9zq7Xw2B"}],
     "link": "https://example.com/in?pwd=Fake%2DMule8&x=1", "iban": "DE89370400440532013000"}
    """

  /// Python expressions over the document, by file name.
  private static let wrapped = [
    "plain.json": "s", "torn.json": "s[:-30]", "lines.jsonl": "json.dumps(d) + '\\n' + json.dumps([d])",
    "wide.txt": "s.encode('utf-16')", "latin.txt": "s.encode('latin-1')",
    "binary.plist": "plistlib.dumps(d, fmt=plistlib.FMT_BINARY)", "xml.plist": "plistlib.dumps(d)",
    "cut.plist": "plistlib.dumps(d, fmt=plistlib.FMT_BINARY)[:-60]",
    "form.txt": "urlencode(d['user'])", "table.csv": "'user,password\\nme,Fake-Horse7\\n'",
    "tree.xml": "'<a><pin>4821</pin><b name=\"token\" value=\"%s\"/></a>' % d['tokens']['access']",
    "parts.txt": "'--b\\r\\nContent-Disposition: form-data; name=\"a\"\\r\\n\\r\\n%s\\r\\n--b--\\r\\n' % s",
    "a.gz": "gzip.compress(b'first') + gzip.compress(v)",
    "cut.gz": "gzip.compress(v + bytes(range(256)))[:-40]",
    "a.zlib": "zlib.compress(v)", "a.deflate": "zlib.compress(v)[2:-4]",
    "a.xz": "__import__('lzma').compress(v)",
    "a.zip": "zipped('Library/Preferences/a.plist', plistlib.dumps({'useFaceID': True, 'd': v}))",
    "a.tgz": "gzip.compress(tarred('logs/a.log', b'start\\npassword = sunshine;\\n'))",
    "inside.bin": "bytes(range(64)) + gzip.compress(v) + bytes(5) + 'pin=4821 ok fine'.encode('utf-16-le')",
    "strings.bin": "bytes(9) + v + bytes([1, 2])", "padded.bin": "v + bytes(40)",
    "message.pb": "sized(18, sized(10, b'password') + sized(18, b'Fake-Horse7')) + sized(26, b'518042')",
    "frames.bin": "bytes([0, 0, 0, 0, 26]) + sized(18, b'to jane.fake@example.org')",
    "bytes.json": "json.dumps({'buffer': list(v)})",
    "key.plist": "plistlib.dumps({'aesKey': bytes(range(32))})",
    "keys.json": "json.dumps({'seen:jane.fake@example.org': {'kty': 'EC', 'd': 'FAKE0f4k3T0k3nFAKE9z'}})",
    "a.pdf": "b'%PDF-1.4\\n%\\0\\nstream\\n' + zlib.compress(b'BT [(4111 1111) -9 ( 1111 1111)] TJ ET')",
    "access_token.txt": "d['tokens']['access']", "for jane.fake@example.org/a.txt": "'idle'",
    "Logs/app.log": """
    '\\n'.join(['start', 'sent ' + base64.b64encode(v).decode(), 'idle', 'hex ' + v.hex(), 'body ' + json.dumps(s), \
    'go ' + quote(s), 'data <%s>' % v.hex(' ', -4), 'id_' + base64.b64encode(gzip.compress(v)).decode(), \
    'Authorization: Basic bWU6NTE4MDQy', 'sent Bearer FAKE2f4k3T0k3nFAKE9z', 'password=Fake-Horse7 ok', \
    'token=eyJhbGciOiJub25lIn0.' + base64.urlsafe_b64encode(v).decode().rstrip('=') + '.', ''])
    """,
  ]

  static func files() throws -> [String: Bytes] {
    let names = wrapped.keys.sorted()
    let contents = try python(names.map { "(lambda d: \(wrapped[$0] ?? ""))(json.loads(s))" }, on: document)
    precondition(contents.count == names.count)
    var files = Dictionary(uniqueKeysWithValues: zip(names.map { "Documents/" + $0 }, contents))
    files["Library/Preferences/com.example.bank.plist"] = try binaryPlist([
      "session": Data(keyedArchive(["refreshToken": "FAKE3f4k3T0k3nFAKE9z"]))
    ])
    let database = try SQLiteWriter(
      """
      CREATE TABLE setting(key TEXT, value); CREATE TABLE note(body);
      INSERT INTO setting VALUES ('user_pin', 4821), ('theme', 'dark');
      INSERT INTO note VALUES ('kept'), ('\(document)'), ('also kept');
      DELETE FROM note WHERE rowid = 2;
      """
    ).files(at: "Library/app.sqlite")
    files["Documents/copy.gz"] = try python(
      ["gzip.compress(v)"], onBytes: database["Library/app.sqlite"] ?? "")[0]
    return files.merging(database) { first, _ in first }
  }
}
