/// Nested values for a ``Field``. Rules read each key, and reports give the keys that lead to a value.
public struct Tree {
  let value: Value

  /// Text.
  public static func text(_ text: String) -> Tree { Tree(value: .string(text)) }

  /// Bytes in any format or encoding.
  public static func bytes(_ bytes: Bytes) -> Tree { Tree(value: .data(bytes)) }

  /// A whole number.
  public static func integer(_ number: Int64) -> Tree { Tree(value: .integer(number)) }

  /// A number with a fraction.
  public static func real(_ number: Double) -> Tree { Tree(value: .real(number)) }

  /// A flag.
  public static func bool(_ flag: Bool) -> Tree { Tree(value: .bool(flag)) }

  /// Values in order.
  public static func list(_ items: [Tree]) -> Tree { Tree(value: .list(items.map(\.value))) }

  /// Values under the app's own names for them. A name may come twice.
  public static func map(_ members: [(key: String, value: Tree)]) -> Tree {
    Tree(value: .map(members.map { Value.Member(Bytes(utf8: $0.key), $0.value.value) }))
  }
}
