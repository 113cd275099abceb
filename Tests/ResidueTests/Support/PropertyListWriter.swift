import Foundation
import ResidueModel

/// Written by Foundation, which shares no code with our reader.
func binaryPlist(_ object: Any) throws -> Bytes {
  Bytes(try PropertyListSerialization.data(fromPropertyList: object, format: .binary, options: 0))
}

func xmlPlist(_ object: Any) throws -> Bytes {
  Bytes(try PropertyListSerialization.data(fromPropertyList: object, format: .xml, options: 0))
}

func keyedArchive(_ object: Any) throws -> Bytes {
  Bytes(try NSKeyedArchiver.archivedData(withRootObject: object, requiringSecureCoding: false))
}
