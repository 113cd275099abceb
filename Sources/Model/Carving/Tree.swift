/// Nested values for a ``Field``. Rules examine every key, and a finding's location lists the keys that lead
/// to its value.
///
/// ```swift
/// Field("user", tree: .map([("token", .text(token))]))  // Reported at "user › token".
/// ```
public struct Tree {
  let value: Value

  /// Creates a text value.
  public static func text(_ text: String) -> Tree { Tree(value: .string(text)) }

  /// Creates a value from bytes in any format or encoding.
  public static func bytes(_ bytes: Bytes) -> Tree { Tree(value: .data(bytes)) }

  /// Creates an integer value.
  public static func integer(_ number: Int64) -> Tree { Tree(value: .integer(number)) }

  /// Creates a floating-point value.
  public static func real(_ number: Double) -> Tree { Tree(value: .real(number)) }

  /// Creates a Boolean value.
  public static func bool(_ flag: Bool) -> Tree { Tree(value: .bool(flag)) }

  /// Creates an ordered list.
  public static func list(_ items: [Tree]) -> Tree { Tree(value: .list(items.map(\.value))) }

  /// Creates a map. Use the app's own names as keys. Duplicate keys are allowed.
  public static func map(_ members: [(key: String, value: Tree)]) -> Tree {
    Tree(value: .map(members.map { Value.Member(Bytes(utf8: $0.key), $0.value.value) }))
  }
}
